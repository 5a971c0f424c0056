"""Runs that go on with other settings, from another's time, or after a failure."""

import shutil
import signal
import time

import pytest
from outputs import attributes, datasets, files, noisy_case, report, results, series, snapshots

FOLDERS = ("fields", "slices")
INTERVALS = ("series", "statistics", *FOLDERS)
# Binary fractions, so that every step and every output falls on an exact time.
FIXED = ("time.step=0.03125", "time.end=1")


def every(interval):
    return [f"output.{name}_every={interval}" for name in INTERVALS]


def times(out):
    """The times of each output's records."""
    found = {name: [] for name in INTERVALS}
    for name in FOLDERS:
        paths = sorted((out / name).glob("*.h5"))
        assert [path.stem for path in paths] == [f"{n:06}" for n in range(len(paths))]
        found[name] = [attributes(path)["time"] for path in paths]
    if (out / "series.csv").exists():
        found["series"] = list(series(out)["time"])
    if (out / "statistics.h5").exists():
        found["statistics"] = list(datasets(out / "statistics.h5")["time"])
    return found


def changes(out):
    return [tuple(change.values()) for change in report(out).get("changes", [])]


def roll_back_to(out, checkpoint):
    """As if a launch had been killed before it wrote a checkpoint."""
    (out / "checkpoint.h5").write_bytes(checkpoint)
    for name in ("checkpoint.previous.h5", "report.yaml", ".whorl.status"):
        (out / name).unlink()


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        (0.125, 0.5, [0, 0.125, 0.25, 0.375, 0.5, 1]),
        (0.25, 0.375, [0, 0.25, 0.375, 0.75, 1]),
        ("never", 0.25, [0.5, 0.75, 1]),
        (0.25, "never", [0, 0.25]),
        ("never", "never", []),
    ],
)
def test_outputs_follow_the_interval_of_each_launch(whorl, first, then, expected):
    case = noisy_case(whorl)
    out = whorl.folder / "out"
    whorl("run", case, *FIXED, *every(first), "time.max_steps=12", status=3)
    checkpoint = (out / "checkpoint.h5").read_bytes()
    whorl("run", case, *FIXED, *every("step"), "time.max_steps=3", status=3)
    roll_back_to(out, checkpoint)
    whorl("run", case, *FIXED, *every(then))
    assert times(out) == dict.fromkeys(INTERVALS, expected)
    keys = [f"output.{name}_every" for name in INTERVALS if first != then]
    assert sorted(changes(out)) == [(0.375, 12, key, first, then) for key in sorted(keys)]


@pytest.mark.parametrize(("start", "expected"), [(0.3, [0.3, 0.4, 0.45]), (0.31, [0.4, 0.45])])
def test_output_from_skips_earlier_records_and_changes_no_other(whorl, start, expected):
    command = ("run", noisy_case(whorl), "time.end=0.45", *every(0.1))
    out, whole = whorl.folder / "out", whorl.folder / "whole"
    whorl(*command, "output.directory=whole")
    whorl(*command, f"output.from={start}", "time.max_steps=5", status=3)
    assert not any(times(out)[name] for name in ("statistics", *FOLDERS))
    whorl(*command, f"output.from={start}")
    assert times(out) == {**dict.fromkeys(INTERVALS, expected), "series": times(whole)["series"]}
    last = f"fields/{len(expected) - 1:06}.h5"
    assert results(out)[last] == results(whole)["fields/000005.h5"]


def test_each_change_of_step_and_force_acts_from_its_time_and_is_recorded(whorl):
    case = noisy_case(whorl, forcing={"kind": "random", "power": 0.3, "band": [1, 4]})
    out = whorl.folder / "out"
    whorl("run", case, *FIXED, "time.max_steps=4", "output.fields_every=ends", status=3)
    again = (out / "case.yaml", "time.step=0.015625", "forcing.until=0.25")
    whorl("run", *again, "time.max_steps=16", status=3)
    whorl("run", out / "case.yaml", "time.cfl=0.2", "time.max_steps=never", ranks=2)
    rows = series(out)
    assert list(rows["time_step"][1:21]) == [0.03125] * 4 + [0.015625] * 16
    assert 0.15 < rows["cfl"][21:].max() <= 0.2 * (1 + 1e-6)
    assert rows["injection"][1:13].all() and not rows["injection"][13:].any()
    assert changes(out) == [
        (0.125, 4, "forcing.until", "never", 0.25),
        (0.125, 4, "time.step", 0.03125, 0.015625),
        (0.375, 20, "time.step", 0.015625, None),
        (0.375, 20, "time.cfl", None, 0.2),
    ]
    line = "# changed: {time: 0.125, step: 4, key: time.step, from: 0.03125, to: 0.015625}\n"
    assert line in (out / "case.yaml").read_text()
    assert line.encode() in attributes(snapshots(out)[-1])["case"]

    before = files(out)
    said = whorl("run", out / "case.yaml", "time.cfl=0.1").stdout
    assert "warning: time.cfl is 0.1, but was 0.2" in said and files(out) == before
    whorl("run", out / "case.yaml", "--fresh", "time.end=0.1")
    assert "changed" not in (out / "case.yaml").read_text()


def test_a_branch_keeps_its_time_and_outlives_its_parent_and_its_folder(whorl):
    case = noisy_case(whorl)
    whorl("run", case, *FIXED, "time.end=0.375", "output.directory=project/parent")
    shutil.copy(case, whorl.folder / "project")
    start = ("initial.kind=checkpoint", "initial.path=parent/checkpoint.h5", "initial.time=keep")
    branch = ("run", "case.yaml", *FIXED, *start, *every(0.25))
    whorl.folder /= "project"
    whorl(*branch, "output.directory=whole")
    expected = results(whorl.folder / "whole")
    assert times(whorl.folder / "whole") == dict.fromkeys(INTERVALS, [0.375, 0.5, 0.75, 1])

    whorl(*branch, "time.max_steps=5", status=3)
    whorl.folder = whorl.folder.rename(whorl.folder.with_name("renamed"))
    whorl(*branch, "time.max_steps=5", status=3)
    shutil.rmtree(whorl.folder / "parent")
    whorl(*branch)
    assert results(whorl.folder / "out") == expected and not changes(whorl.folder / "out")


@pytest.mark.parametrize(("folder", "ranks"), [("fields", None), ("slices", 2)])
def test_a_failed_output_leaves_a_checkpoint_and_is_made_up_for(whorl, folder, ranks):
    case = noisy_case(whorl, forcing={"kind": "random", "power": 0.3, "band": [1, 4]})
    command = ("run", case, *FIXED, *every(0.25))
    out = whorl.folder / "out"
    process = whorl.start(*command, "time.end=1e6", ranks=ranks)
    while not (out / folder / "000001.h5").exists():
        assert process.poll() is None
        time.sleep(0.001)
    whorl.signal_all(process, signal.SIGSTOP)  # or the run might make the folder anew
    aside = (out / folder).rename(whorl.folder / "aside")
    (out / folder).write_text("a file in the folder's place")
    whorl.signal_all(process, signal.SIGCONT)
    said = process.communicate(timeout=100)[1]
    assert process.returncode == 1 and f"out/{folder}" in said and "from a checkpoint" in said
    failed_at = report(out)["time"]
    assert attributes(out / "checkpoint.h5")["time"] == failed_at

    (out / folder).unlink()
    aside.rename(out / folder)
    whorl(*command, f"time.end={failed_at + 0.25}")
    whorl(*command, f"time.end={failed_at + 0.25}", "output.directory=whole")
    assert results(out) == results(whorl.folder / "whole")


@pytest.mark.parametrize("checkpoints", ["step", "ends"])
def test_a_run_that_blows_up_goes_on_with_a_smaller_step(whorl, device, checkpoints):
    """It has no force, so a state with more energy than the start's is wrong."""
    case = whorl.case(
        problem="flow",
        grid=16,
        device=device,
        initial={"kind": "taylor-green"},
        physics={"viscosity": 0.001},
        time={"step": 1.8, "end": 6},
        output={"directory": "out", "checkpoint_every": checkpoints, "series_every": "ends"},
    )
    out = whorl.folder / "out"
    assert "time.step" in whorl("run", case, status=1).stderr
    kept = sorted(out.glob("checkpoint*.h5"))
    assert bool(kept) == (checkpoints == "step")
    for path in kept:
        squares = sum(abs(datasets(path)[f"modes/{name}"]) ** 2 for name in "uvw")
        assert squares.sum() - squares[..., 0].sum() / 2 < 0.125
    said = whorl("run", case, "time.step=0.125", "output.checkpoint_every=ends").stdout
    assert ("resuming" if kept else "starts again") in said
    assert series(out)["time"][-1] == 6 and series(out)["energy"][-1] < 0.125
