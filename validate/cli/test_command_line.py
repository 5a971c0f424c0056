"""Help, options, bad input and `whorl plan`."""

import re

import pytest
import yaml

ROUNDTRIP = {"problem": "roundtrip", "grid": 8, "device": "cpu"}
FLOW = {
    "problem": "flow",
    "grid": 8,
    "initial": {"kind": "taylor-green"},
    "physics": {"reynolds": 1e5},
    "time": {"end": 0.1},
}
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def figure(text, pattern):
    return float(re.search(pattern, text)[1])


def test_help_and_version(whorl):
    assert "whorl plan CASE.yaml" in whorl("--help").stdout
    assert "--group-size" in whorl("run", "--help").stdout
    assert re.match(r"whorl \d+\.\d+\.\d+ ", whorl("--version").stdout)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([], "no command"),
        (["walk"], "unknown command walk"),
        (["plan"], "no case file"),
        (["plan", "none.yaml"], "cannot read none.yaml: No such file"),
        (["plan", "."], "cannot read .: Is a directory"),
        (["plan", "/dev/zero"], "the limit is 1 MiB"),
        (["plan", "case.yaml", "other.yaml"], 'expected KEY=VALUE, not "other.yaml"'),
        (["plan", "case.yaml", "--rank=2"], "unknown option --rank=2"),
        (["plan", "case.yaml", "--ranks"], "--ranks needs a value"),
        (["plan", "case.yaml", "--ranks", "0"], "--ranks must be"),
        (["plan", "case.yaml", "--gpu-memory", "big"], "--gpu-memory must be"),
        (["run", "case.yaml", "--index", "0"], "--index is for a sweep"),
    ],
)
def test_bad_arguments(whorl, arguments, words):
    whorl.case(**ROUNDTRIP)
    whorl.refuses(*arguments, words=words)


@pytest.mark.parametrize(
    "text, words",
    [
        ("grid: " + "[" * 200_000, "nested more than"),
        ("grid: [" + ",".join(f"&a{i} 1" for i in range(90_000)) + "]", "anchors"),
    ],
    ids=["depth", "anchors"],
)
def test_files_past_the_limits(whorl, tmp_path, text, words):
    (tmp_path / "case.yaml").write_text(text)
    whorl.refuses("plan", "case.yaml", words=words)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["walk"], "unknown command"),
        (["plan", "case.yaml", "grid=0"], "grid must be"),
        (["run", "case.yaml", "gird=8"], "did you mean grid?"),
        (["run", "case.yaml", "device=gpu"], "device is gpu, but there is no GPU here"),
        (["run", "case.yaml", "grid=32768"], "GiB of memory on each of 3 ranks"),
        (["run", "case.yaml", "output.directory=case.yaml/below"], "output.directory"),
    ],
)
def test_several_ranks_give_one_message_and_write_nothing(whorl, tmp_path, arguments, words):
    whorl.case(**ROUNDTRIP)
    whorl.refuses(*arguments, words=words, ranks=3, env=NO_GPU)
    assert [path.name for path in tmp_path.iterdir()] == ["case.yaml"]


def test_auto_says_what_it_took(whorl, tmp_path, device):
    case = whorl.case(problem="roundtrip", grid=8)
    out = whorl("run", case, ranks=2, env=NO_GPU if device == "cpu" else None).stdout
    assert out.count(f"auto took the {device}") == 1
    assert yaml.safe_load((tmp_path / "output/case/report.yaml").read_text())["device"] == device


def test_too_large_a_grid_is_told_what_would_fit(whorl, device):
    case = whorl.case(**FLOW, device=device)
    err = whorl.refuses("run", case, "grid=8192", words="8192³ flow needs", ranks=2)
    assert ("but GPU " if device == "gpu" else "but host ") in err
    assert re.search(r"It fits on \d+ ranks .* with precision=single|No number of", err)


def test_case_yaml_runs_again_from_elsewhere(whorl, tmp_path):
    whorl("run", whorl.case("cases/first.yaml", **FLOW, device="cpu"), "output.directory=a: #b")
    first = tmp_path / "a: #b"
    used = yaml.safe_load((first / "case.yaml").read_text())
    assert used["physics"]["viscosity"] == 1e-5
    assert (used["time"]["cfl"], used["time"]["scheme"], used["precision"]) == (
        2.1,
        "rk4",
        "double",
    )
    whorl("run", first / "case.yaml", "output.directory=again")
    assert (tmp_path / "again/series.csv").read_text() == (first / "series.csv").read_text()


@pytest.mark.parametrize("settings", [ROUNDTRIP, FLOW], ids=["roundtrip", "flow"])
def test_plan_gives_the_memory_that_a_run_takes(whorl, tmp_path, settings, device):
    case = whorl.case(**{**settings, "grid": [48, 32, 64], "device": device})
    plan = whorl("plan", case, "--ranks", 2).stdout
    whorl("run", case, ranks=2)
    report = yaml.safe_load((tmp_path / "output/case/report.yaml").read_text())
    # The plan has three digits.
    assert (
        0 < report["peak_memory_gib"]["device"]["max"] <= 1.005 * figure(plan, r"([\d.]+) GiB per")
    )


@pytest.mark.parametrize(
    "end, step, every, steps",
    [(0.28, 0.04, "step", 7), (0.25, 0.04, 0.1, 8), (0.3, 1, 0.05, 6), (0, 1, 0.05, 0)],
)
def test_plan_counts_the_steps_that_a_run_takes(whorl, tmp_path, end, step, every, steps):
    case = whorl.case(
        **{**FLOW, "time": {"end": end, "step": step}}, output={"series_every": every}
    )
    assert figure(whorl("plan", case).stdout, r"steps: +(\d+)") == steps
    whorl("run", case)
    assert yaml.safe_load((tmp_path / "output/case/report.yaml").read_text())["steps"] == steps


def test_plan_of_a_round_trip(whorl):
    plan = whorl("plan", whorl.case(problem="roundtrip", grid=1024), "--gpu-memory=80").stdout
    assert 16 <= figure(plan, r"([\d.]+) GiB per rank") <= 1.1 * 16
    assert figure(plan, r"disk: +([\d.]+) GiB") == 32
    assert "fewest GPUs: 1 of 80 GiB" in plan


def test_plan_of_a_flow(whorl):
    case = whorl.case(**FLOW, output={"fields_every": 0.04})
    plan = whorl("plan", case, "grid=[2048, 2048, 1024]", "--gpu-memory", 40).stdout
    assert "4 snapshots of 96.0 GiB" in plan
    assert "kmax = 341," in plan
    fewest = int(figure(plan, r"fewest GPUs: (\d+)"))
    needs = [
        figure(
            whorl("plan", case, "grid=[2048, 2048, 1024]", "--ranks", n).stdout, r"(\S+) GiB per"
        )
        for n in (fewest - 1, fewest)
    ]
    assert needs[0] > 40 - 1.5 >= needs[1]
