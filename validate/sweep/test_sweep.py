"""Sweeps: their folders, their table, and what they survive."""

import csv
import re
import shutil
import signal
import time

import h5py
import numpy as np
import pytest
import yaml

FLOW = {
    "problem": "flow",
    "initial": {"kind": "taylor-green"},
    "physics": {"viscosity": 1},
    "time": {"end": 0.5},
    "output": {"directory": "study", "fields_every": "ends"},
}
AXES = {"physics.reynolds": [50, 400], "grid": [12, 16]}
ROUNDTRIPS = {"problem": "roundtrip", "grid": 8, "device": "cpu", "output": {"directory": "study"}}


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def table(tmp_path):
    return read_csv(tmp_path / "study/sweep.csv")


def statuses(tmp_path):
    return [row["status"] for row in table(tmp_path)]


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("*/**/*.*")}


def results(folder):
    with h5py.File(folder / "fields/000001.h5") as file:
        return (folder / "series.csv").read_text(), [file[name][...].tobytes() for name in "uvw"]


def assert_equals_single_runs(whorl, tmp_path, *overrides):
    single = whorl.case("single.yaml", **FLOW)
    rows = table(tmp_path)
    assert [(row["physics.reynolds"], row["grid"]) for row in rows] == [
        (reynolds, grid) for reynolds in ("50", "400") for grid in ("12", "16")
    ]
    for row in rows:
        swept = [f"{key}={row[key]}" for key in AXES]
        whorl("run", single, *swept, *overrides, "output.directory=single", "--fresh")
        assert row["status"] == "finished"
        assert results(tmp_path / "study" / row["directory"]) == results(tmp_path / "single")
        last = read_csv(tmp_path / "single/series.csv")[-1]
        for name in ("energy", "dissipation"):
            assert float(row[name]) == float(last[name])


def test_two_groups_give_the_bits_of_single_runs(whorl, tmp_path, device):
    whorl("run", whorl.case(**FLOW, device=device, sweep=AXES), "--group-size", 2, ranks=4)
    assert_equals_single_runs(whorl, tmp_path, f"device={device}")


def start_and_wait_for_a_checkpoint(whorl, tmp_path, *arguments):
    launch = whorl.start("run", *arguments, "--group-size", 1, ranks=2)
    while not any(tmp_path.glob("study/*/checkpoint.h5")):
        assert launch.poll() is None, launch.communicate()
        time.sleep(0.002)
    return launch


# Long enough that the first checkpoint comes hundreds of steps before any run's end.
LONG = ["device=cpu", "time.end=3", "time.step=0.01", "output.checkpoint_every=0.2"]


def test_it_survives_being_killed(whorl, tmp_path):
    case = whorl.case(**FLOW, sweep=AXES)
    whorl.kill(start_and_wait_for_a_checkpoint(whorl, tmp_path, case, *LONG))
    assert "pending" in statuses(tmp_path)
    whorl("run", case, *LONG, "--group-size", 1, ranks=2)
    assert_equals_single_runs(whorl, tmp_path, *LONG)


def test_a_signal_stops_every_group(whorl, tmp_path):
    case = whorl.case(**FLOW, sweep=AXES)
    launch = start_and_wait_for_a_checkpoint(whorl, tmp_path, case, *LONG, "time.end=1000")
    launch.send_signal(signal.SIGUSR1)
    launch.communicate(timeout=120)
    assert launch.returncode == 3
    assert set(statuses(tmp_path)) == {"stopped", "pending"}


def test_a_rerun_does_only_what_is_new(whorl, tmp_path):
    case = whorl.case(**FLOW, device="cpu", sweep={"physics.reynolds": [50], "grid": [12]})
    whorl("run", case)
    before = stamps(tmp_path / "study")
    assert "already finished" in whorl("run", case).stdout

    whorl.case(**FLOW, device="cpu", sweep={"grid": [8, 12], "physics.reynolds": ["5e1"]})
    whorl("run", case)
    assert before.items() < stamps(tmp_path / "study").items()
    assert statuses(tmp_path) == ["finished"] * 2

    whorl("run", case, "time.end=0.75")
    for row in table(tmp_path):
        series = read_csv(tmp_path / "study" / row["directory"] / "series.csv")
        assert float(series[-1]["time"]) == 0.75
        assert float(series[-1]["energy"]) == float(row["energy"])


def test_a_run_that_blows_up_does_not_stop_the_rest(whorl, tmp_path):
    unstable = {"physics.viscosity": 0, "time.step": 50, "time.end": 5000}
    case = whorl.case(**FLOW, device="cpu", grid=12, sweep=[unstable, {"time.step": 0.25}])
    assert "1 of 2 runs failed" in whorl("run", case, ranks=2, status=1).stderr
    assert statuses(tmp_path) == ["failed", "finished"]
    assert [row["time.end"] for row in table(tmp_path)] == ["5000", "0.5"]


def test_a_run_that_gains_energy_fails_and_goes_on_with_a_smaller_step(whorl, tmp_path):
    case = whorl.case(**FLOW, device="cpu", grid=16, sweep={"physics.viscosity": [0.001, 1]})
    whorl("run", case, "time.step=2", "time.end=6", status=1)
    assert statuses(tmp_path) == ["failed", "finished"]
    before = stamps(tmp_path / "study")
    whorl("run", case, "time.step=0.25", "time.end=6")
    assert statuses(tmp_path) == ["finished"] * 2
    assert float(table(tmp_path)[0]["energy"]) < 0.125
    kept = before.items() & stamps(tmp_path / "study").items()
    assert {path for path, _ in kept} >= set((tmp_path / "study/physics.viscosity-1").glob("*.*"))


def test_an_unusable_checkpoint_is_found_first(whorl, tmp_path):
    case = whorl.case(**FLOW, device="cpu", sweep={"grid": [8, 12]})
    whorl("run", case, "--index", 1, "time.max_steps=1", "time.step=0.1", status=3)
    whorl.refuses("run", case, "time.end=0.05", words="already at t = 0.1")
    (tmp_path / "study/grid-12/checkpoint.h5").write_text("spoiled")
    whorl.refuses("run", case, words="grid-12: no checkpoint is whole", ranks=2)
    assert not (tmp_path / "study/grid-8").exists()


def test_a_run_stays_finished_without_its_report(whorl, tmp_path):
    case = whorl.case(**FLOW, device="cpu", sweep={"grid": [8]})
    whorl("run", case, "output.checkpoint_every=never")
    (tmp_path / "study/grid-8/report.yaml").unlink()
    before = stamps(tmp_path / "study")
    assert "already finished" in whorl("run", case).stdout
    assert stamps(tmp_path / "study") == before and statuses(tmp_path) == ["finished"]


def test_a_finished_runs_deleted_series_comes_back(whorl, tmp_path):
    case = whorl.case(**FLOW, device="cpu", sweep={"grid": [8, 12]})
    whorl("run", case)
    paths = list(tmp_path.glob("study/*/series.csv"))
    before = [path.read_bytes() for path in paths]
    for path in paths:
        path.unlink()
    assert "already finished" in whorl("run", case, "--group-size", 1, ranks=2).stdout
    assert len(paths) == 2 and [path.read_bytes() for path in paths] == before


def test_twenty_tasks_start_at_once(whorl, tmp_path):
    case = whorl.case(**FLOW, device="cpu", grid=4, sweep={"initial.seed": list(range(20))})
    tasks = [whorl.start("run", case, "--index", index, "--fresh") for index in range(20)]
    assert [(task.communicate(timeout=200)[1], task.returncode) for task in tasks] == [("", 0)] * 20
    assert statuses(tmp_path) == ["finished"] * 20


def test_tasks_of_a_job_array_share_one_table(whorl, tmp_path):
    case = whorl.case(**ROUNDTRIPS, sweep={"grid": [6, [4, 6, 8], 10]})
    tasks = [whorl.start("run", case, "--index", index) for index in (0, 1)]
    assert [(task.communicate(timeout=120)[1], task.returncode) for task in tasks] == [("", 0)] * 2
    rows = table(tmp_path)
    assert list(rows[0]) == ["directory", "status", "grid", "max_error"]
    assert [row["directory"] for row in rows] == ["grid-6", "grid-4x6x8", "grid-10"]
    assert statuses(tmp_path) == ["finished", "finished", "pending"]
    assert rows[1]["grid"] == "[4, 6, 8]"
    assert 0 < float(rows[1]["max_error"]) < 1e-14


def test_another_case_is_refused_unless_fresh(whorl, tmp_path):
    case = whorl.case(**ROUNDTRIPS, initial={"kind": "noise"}, sweep={"grid": [4, 6]})
    whorl("run", case)
    (tmp_path / "study/grid-4/notes.txt").write_text("mine")
    before = stamps(tmp_path / "study")
    whorl.refuses("run", case, "precision=single", words="precision is single, but was double")
    whorl.refuses("run", case, "precision=single", words="With --index 0, --fresh spares")
    whorl("run", case)
    assert stamps(tmp_path / "study") == before
    whorl("run", case, "precision=single", "--fresh")
    assert all(float(row["max_error"]) > 1e-10 for row in table(tmp_path))
    assert (tmp_path / "study/grid-4/notes.txt").read_text() == "mine"


def test_swept_text_stays_text(whorl, tmp_path):
    names = ['=1+1,"x".h5', "a/start.h5", "b/start.h5", "$(touch x) é.h5", "n" * 200 + ".h5"]
    with h5py.File(tmp_path / "start.h5", "w") as file:
        file["field"] = np.ones((8, 8, 8), complex)
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(tmp_path / "start.h5", tmp_path / name)
    whorl("run", whorl.case(**ROUNDTRIPS, initial={"kind": "file"}, sweep={"initial.path": names}))
    rows = table(tmp_path)
    assert [row["initial.path"] for row in rows] == ["'" + names[0], *names[1:]]
    folders = {path.parent.name for path in tmp_path.glob("study/*/report.yaml")}
    assert folders == {row["directory"] for row in rows}
    assert len(folders) == len(names)


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["sweep.grid=[8, 32768]"], "grid-32768: grid: a 32768³ round trip needs"),
        (["sweep=[{}, {initial: {kind: file, path: none.h5}}]"], "none.h5"),
        (["--index", 2], "runs are 0 to 1"),
        (["--group-size", 3], "does not divide"),
    ],
)
def test_the_whole_study_is_checked_first(whorl, tmp_path, arguments, words):
    case = whorl.case(**ROUNDTRIPS, sweep={"grid": [4, 6]})
    whorl.refuses("run", case, *arguments, words=words, ranks=2)
    assert not (tmp_path / "study").exists()


def test_a_pipeline_that_cannot_serve_a_run_is_found_first(whorl, tmp_path):
    case = whorl.case(**FLOW, grid=8, device="cpu", sweep={"pipeline": ["library", "fused"]})
    whorl.refuses("run", case, words="pipeline-fused: pipeline: fused")
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize("kind", ["constant-power", "constant-energy"])
def test_a_band_with_no_energy_is_found_first(whorl, tmp_path, device, kind):
    sweep = {"forcing.band": [[1, 2], [2, 3]]}
    case = whorl.case(
        **FLOW, grid=8, device=device, forcing={"kind": kind, "power": 1}, sweep=sweep
    )
    whorl.refuses("run", case, "--group-size", 2, words="[2, 3] has no energy to amplify", ranks=4)
    assert not (tmp_path / "study").exists()
    whorl("run", case, "forcing.band=[1, 2]")
    assert statuses(tmp_path) == ["finished"]


def test_one_index_names_its_run_and_the_table_has_scalars_as_given(whorl, tmp_path):
    scalars = [[{"name": "dye"}], [{"name": "dye", "diffusivity": 2}]]
    case = whorl.case(**FLOW, grid=8, device="cpu", sweep={"physics.scalars": scalars})
    said = whorl("run", case, "--index", 1).stdout
    rows = table(tmp_path)
    assert said.splitlines()[-1].startswith(rows[1]["directory"] + " has finished")
    assert [row["physics.scalars"] for row in rows] == [
        '[{name: "dye", gradient: [0, 0, 0]}]',
        '[{name: "dye", diffusivity: 2, gradient: [0, 0, 0]}]',
    ]


def test_fresh_keeps_a_case_file_at_the_top(whorl):
    case = whorl.case("study/case.yaml", **ROUNDTRIPS, sweep={"grid": [4]})
    whorl("run", case)
    whorl("run", case, "--fresh")
    assert "sweep" in case.read_text()


@pytest.mark.parametrize(
    "sweep, words",
    [
        ({"physics.reynold": [1]}, "unknown key physics.reynold; did you mean physics.reynolds?"),
        ({"grid": []}, "the list for grid is empty"),
        ({"grid": 8}, "grid needs a list"),
        ({"forcing": [{"kind": "none"}]}, "forcing is a section"),
        ({}, "sweep is empty"),
        ([], "sweep is empty"),
        ([8, 16], "a combination must be"),
        ([{"sweep": {"grid": [8]}}], "another sweep"),
        ({"grid": [8, "8.0"]}, "grid-8 twice"),
        ({"grid": [8, 0]}, "grid must be"),
        ({"output.directory": ["a", "b"]}, "cannot be swept"),
        ({"time.step": [1], "time.cfl": [1]}, "alternatives"),
        ({"grid": list(range(4, 105)), "time.end": list(range(100))}, "10100 runs"),
        ({"initial.seed": {"from": 0, "to": 10**12}}, "1000000000001 runs, but the limit"),
        ({"time.end": {"from": 0, "to": 1, "count": 1e300}}, "1e+300 runs, but the limit"),
        ({"time.end": {"from": 0.5, "to": 2}}, "range of time.end: it needs a count"),
        ({"time.end": {"from": 1}}, "needs both from and to"),
        ({"time.end": {"from": 1, "to": 2, "step": 1}}, 'but not "step"'),
        ({"time.end": {"from": 1, "to": 2, "count": 1}}, "count must be a whole number from 2"),
        ({"time.end": {"from": 1, "to": 2, "count": 2.5}}, "count must be a whole number"),
        ({"time.end": {"from": 1, "to": 2, "spacing": "log"}}, "a spacing needs a count"),
        ({"time.end": {"from": 1, "to": 2, "count": 3, "spacing": "odd"}}, "linear or log"),
        ({"time.end": {"from": 0, "to": 2, "count": 3, "spacing": "log"}}, "cross zero"),
        ({"time.end": {"from": 1, "to": "late"}}, "to must be a number"),
        ({"grid": {"from": [8, 8], "to": [9, 9]}}, "from must be one number"),
        ({"grid": {"from": 8, "to": 9, "count": 3}}, '"8.5"'),
        ({"parameters.a": [2, 3], "time.end": {"from": 1, "to": "a"}}, "a parameter that is swept"),
    ],
)
def test_bad_sweeps(whorl, sweep, words):
    whorl.refuses("plan", whorl.case(**FLOW, grid=8, sweep=sweep), words=words)


def planned(whorl, *words, **settings):
    """The runs' folders, in their order."""
    plan = whorl("plan", whorl.case(**FLOW, grid=8, **settings), *words).stdout
    return re.findall(r"^ *\d+ .* (\S+)$", plan, re.M)


@pytest.mark.parametrize(
    "key, given, values",
    [
        ("initial.seed", f"from: {2**62 + 1}, to: {2**62 + 2}", [2**62 + 1, 2**62 + 2]),
        ("grid", "From: 8, To: 64, count: 4, spacing: LOG", [8, 16, 32, 64]),
        ("parameters.to", "from: 1, to: -1", [1, 0, -1]),
        ("parameters.a", "from: -0.3, to: 0.2, count: 6", [-0.3, -0.2, -0.1, 0, 0.1, 0.2]),
        ("time.end", "from: 1/3, to: c/6, count: 3", [1 / 3, 0.5, 2 / 3]),
        (
            "time.end",
            "from: 0.1, to: 10, count: 5, spacing: log",
            [0.1, 0.316227766016838, 1, 3.16227766016838, 10],
        ),
        ("particles.dust.count", "from: 1, to: 2", [1, 2]),
    ],
)
def test_a_range_is_the_list_of_its_values(whorl, key, given, values):
    settings = {"parameters": {"b": 2, "c": "2*b"}, "particles": [{"name": "dust", "count": 5}]}
    names = planned(whorl, f"sweep.{key}={{{given}}}", **settings)
    assert names == [f"{key}-{value}" for value in values]
    assert planned(whorl, sweep={key: yaml.safe_load(f"{{{given}}}")}, **settings) == names


def test_names_and_maps_are_not_taken_for_ranges(whorl):
    names = planned(whorl, sweep={"parameters": {"from": [1], "to": [2, 3]}})
    assert names == [f"parameters.from-1_parameters.to-{to}" for to in (2, 3)]
    maps = [{"of": ["u"], "range": [[-1, 1]], "bins": bins} for bins in (4, 8)]
    assert len(planned(whorl, sweep={"output.histograms.h": maps})) == 2
    whorl.refuses("plan", "case.yaml", f"sweep.output.histograms.h={maps[0]}", words="in a list")


def test_plan_lists_the_runs_and_an_override_pins_a_key(whorl):
    case = whorl.case(**FLOW, sweep=AXES)
    plan = whorl("plan", case, "time.step=0.1").stdout
    assert "a sweep of 4 runs" in plan
    assert "grid-16_physics.reynolds-400" in plan
    assert f"work of {2 * (12**3 + 16**3) * 5 * 5:.2e}" in plan
    pinned = whorl("plan", case, "physics.viscosity=0.5").stdout
    assert "a sweep of 2 runs" in pinned
    assert "grid-12_physics.viscosity-0.5" in pinned
