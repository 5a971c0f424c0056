"""Checkpoints: a run that is stopped, killed or damaged ends as an undisturbed one does."""

import os
import random
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import LAUNCHER, PROGRAM
from outputs import (
    EDITS,
    GRID,
    attributes,
    data_offset,
    datasets,
    edit,
    files,
    flip_bit,
    kept,
    noisy_case,
    report,
    results,
    series,
    snapshots,
    velocity,
)

ENDLESS = ("time.end=1e6", "time.step=0.01", "output.fields_every=never")


def forget_its_end(out):
    """As if the launch had been killed just before it ended."""
    (out / "report.yaml").unlink()
    (out / ".whorl.status").unlink()


def undisturbed(whorl, case, *overrides, ranks=None):
    whorl("run", case, *overrides, "output.directory=whole", ranks=ranks)
    return results(whorl.folder / "whole")


def wait_for(path, process):
    deadline = time.monotonic() + 100
    while not path.exists():
        assert process.poll() is None and time.monotonic() < deadline
        time.sleep(0.001)


@pytest.mark.parametrize("precision", ["double", "single"])
def test_restarts_on_other_rank_counts_give_the_same_bits(whorl, device, precision):
    case = noisy_case(whorl, device, output={"series_every": 0.03})
    expected = undisturbed(whorl, case, f"precision={precision}")
    out = whorl.folder / "out"
    for launch, ranks in enumerate((2, 5), start=1):
        whorl("run", case, f"precision={precision}", "time.max_steps=7", ranks=ranks, status=3)
        assert (report(out)["status"], report(out)["steps"]) == ("stopped", 7 * launch)
    (whorl.folder / "start.h5").unlink()
    assert "resuming" in whorl("run", case, f"precision={precision}", ranks=3).stdout
    assert results(out) == expected


@pytest.mark.gpu
def test_a_run_moves_between_devices(whorl):
    case = noisy_case(whorl, "gpu")
    undisturbed(whorl, case)
    whorl("run", case, "time.max_steps=3", status=3)
    whorl("run", case, "time.max_steps=3", "device=cpu", status=3)
    whorl("run", case)
    ends = [velocity(snapshots(whorl.folder / name)[-1]) for name in ("out", "whole")]
    # Three steps of five stages, each a few roundings apart, and little growth in so short a run.
    assert abs(ends[0] - ends[1]).max() < 1e-13


def test_a_finished_run_says_so_and_a_later_end_extends_it(whorl):
    case = noisy_case(whorl, output={"statistics_every": 0.2})
    expected = undisturbed(whorl, case)
    out = whorl.folder / "out"
    whorl("run", case, "time.end=0.4")
    before = files(out)
    assert "already finished" in whorl("run", case, "time.end=0.4", ranks=2).stdout
    assert files(out) == before
    whorl("run", case)
    assert results(out) == expected

    for lose in (forget_its_end, lambda out: (out / "report.yaml").unlink()):
        lose(out)
        whorl("run", case)
        assert results(out) == expected
        assert (report(out)["status"], report(out)["steps_this_launch"]) == ("finished", 0)


def test_the_report_does_not_decide_whether_a_run_has_finished(whorl):
    case = noisy_case(whorl, output={"checkpoint_every": "never"})
    out = whorl.folder / "out"
    whorl("run", case, "time.max_steps=2", status=3)
    (out / "report.yaml").write_text("status: finished\ntime: 0.6\n")
    assert "resuming" in whorl("run", case).stdout

    (out / "report.yaml").write_text("status: failed\nnote: [")
    assert "already finished" in whorl("run", case).stdout
    (out / "report.yaml").unlink()
    assert "already finished" in whorl("run", case).stdout


def test_changed_physics_is_refused_with_the_way_to_branch(whorl):
    case = noisy_case(whorl)
    whorl("run", case, "time.max_steps=3", status=3)
    out = whorl.folder / "out"
    edited = out / "case.yaml"
    edited.write_text(edited.read_text().replace("viscosity: 0.01", "viscosity: 0.02"))
    before = files(out)
    message = whorl.refuses("run", edited, words="physics.viscosity", ranks=2)
    whorl.refuses("run", case, "time.end=1e-6", words="time.end")
    assert files(out) == before
    way = [word for word in message.split() if word.startswith("initial.")]
    whorl("run", edited, "output.directory=branch", "time.max_steps=never", *way)
    assert series(whorl.folder / "branch")["energy"][0] == series(out)["energy"][-1]


@pytest.mark.parametrize("only", ["statistics", "fields", "slices"])
def test_an_edited_case_yaml_is_another_case_without_a_checkpoint_too(whorl, only):
    output = {f"{name}_every": "never" for name in ("checkpoint", "statistics", "fields")}
    whorl("run", noisy_case(whorl, output={**output, f"{only}_every": "ends"}))
    edited = whorl.folder / "out/case.yaml"
    edited.write_text(edited.read_text().replace("viscosity: 0.01", "viscosity: 0.02"))
    whorl.refuses("run", edited, words="physics.viscosity is 0.02, but was 0.01")


def test_a_run_that_starts_again_says_so_and_never_removes_its_start(whorl):
    case = noisy_case(whorl, output={"checkpoint_every": "never", "statistics_every": "never"})
    assert "starts again" not in whorl("run", case).stdout
    out = whorl.folder / "out"
    forget_its_end(out)
    assert "starts again" in whorl("run", case).stdout

    forget_its_end(out)
    snapshots(out)[0].unlink()
    edited = out / "case.yaml"
    edited.write_text(edited.read_text().replace("start.h5", "out/fields/000003.h5"))
    before = files(out)
    whorl.refuses("run", edited, words="000003.h5, which it would remove")
    assert files(out) == before


def test_a_checkpoint_of_a_newer_format_is_refused(whorl):
    case = noisy_case(whorl, output={"checkpoint_every": "step"})
    whorl("run", case, "time.max_steps=3", status=3)
    with h5py.File(whorl.folder / "out/checkpoint.h5", "r+") as file:
        file.attrs["format_version"] += 1
    before = files(whorl.folder)
    whorl.refuses("run", case, words="checkpoint.h5 has format version 3, which is newer", ranks=2)
    start = ("initial.kind=checkpoint", "initial.path=out/checkpoint.h5", "output.directory=new")
    whorl.refuses("run", case, *start, words="newer")
    assert files(whorl.folder) == before


DAMAGE = {
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "empty": lambda path: os.truncate(path, 0),
    "missing": Path.unlink,
    "mode": lambda path: flip_bit(path, data_offset(path, "modes/w") + 800),
    "count": lambda path: flip_bit(path, data_offset(path, "written/series")),
    "case": lambda path: flip_bit(path, path.read_bytes().index(b"viscosity: 0.01") + 14, 1),
    "name": lambda path: flip_bit(path, path.read_bytes().index(b"last_cfl")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkpoint_is_named_and_the_one_before_is_used(whorl, damage):
    case = noisy_case(whorl, output={"checkpoint_every": 0.3, "fields_every": 0.1})
    whorl("run", case, "output.directory=out")
    out = whorl.folder / "out"
    expected = results(out)
    forget_its_end(out)
    DAMAGE[damage](out / "checkpoint.h5")
    done = whorl("run", case, "time.max_steps=1", ranks=2, status=3)
    assert "out/checkpoint.h5" in done.stdout.split("warning:")[1].splitlines()[0]
    assert "HDF5" not in done.stderr
    assert attributes(out / "checkpoint.previous.h5")["time"] == 0.3
    assert len(snapshots(out)) == 7
    whorl("run", case)
    assert results(out) == expected


def test_with_no_whole_checkpoint_a_run_does_not_start_over(whorl):
    case = noisy_case(whorl)
    whorl("run", case, "time.max_steps=3", status=3)
    DAMAGE["mode"](whorl.folder / "out/checkpoint.h5")
    before = files(whorl.folder)
    whorl.refuses("run", case, words="checkpoint.h5 is damaged")
    assert files(whorl.folder) == before


def signalled(whorl):
    """The environment for a signal at a launch's Nth change of a name in out/, given N."""
    preload = whorl.preload("simulation/signal_at.c")
    return lambda at, number=signal.SIGKILL: {
        **preload,
        "SIGNAL_FOLDER": "out/",
        "SIGNAL_AT": str(at),
        "SIGNAL_NUMBER": str(int(number)),
    }


def test_killed_runs_finish_as_an_undisturbed_one_whatever_is_done_to_the_series(whorl, device):
    """validate/cluster/check_kills.py does the same at random moments, and on several ranks."""
    output = dict.fromkeys(("fields_every", "slices_every"), 0.05)
    output |= {"statistics_every": "step", "checkpoint_every": 0.1}
    case = noisy_case(whorl, device, output=output, forcing={"kind": "random", "power": 0.3})
    expected = undisturbed(whorl, case, ranks=2)
    out = whorl.folder / "out"
    at = signalled(whorl)
    dice = random.Random(4)
    edited = []
    for how in EDITS:
        whorl("run", case, env=at(dice.randint(20, 40)), status=-signal.SIGKILL)
        edited += edit(out / "series.csv", how)
    whorl("run", case, ranks=2)
    assert results(out) == expected
    assert sorted(kept(out)) == sorted(edited)


def test_sigterm_stops_a_run_with_a_checkpoint(whorl):
    case = noisy_case(whorl, output={"fields_every": 0.05})
    expected = undisturbed(whorl, case)
    out = whorl.folder / "out"
    assert (
        "SIGTERM" in whorl("run", case, env=signalled(whorl)(40, signal.SIGTERM), status=3).stderr
    )
    assert datasets(out / "checkpoint.h5")["steps"] == series(out)["step"][-1] > 0
    assert "resuming" in whorl("run", case).stdout
    assert results(out) == expected


def killed_without_a_checkpoint(whorl):
    case = noisy_case(whorl, output={"fields_every": 0.1, "statistics_every": 0.1})
    whorl("run", case)
    out = whorl.folder / "out"
    whole = results(out)
    forget_its_end(out)
    (out / "checkpoint.h5").unlink()
    return case, out, whole


def test_records_stay_until_a_rerun_has_made_them_again(whorl):
    case, out, whole = killed_without_a_checkpoint(whorl)
    whorl("run", case, "time.max_steps=1", status=3)
    found = results(out)
    assert all(found[name] == whole[name] for name in whole if name.startswith("fields/"))
    assert found["ahead/series-0.6.csv"] == whole["series.csv"]
    assert found["ahead/statistics-0.6.h5"] == whole["statistics.h5"]
    assert list(series(out)["step"]) == [0, 1]
    whorl("run", case)
    assert results(out) == whole


@pytest.mark.parametrize(
    ("change", "times", "first"),
    [
        ("time.end=0.2", [0, 0.1, 0.2], 3),
        ("time.end=0.15", [0, 0.1, 0.15], 2),
        ("output.fields_every=0.3", [0, 0.3, 0.6], 1),
    ],
)
def test_snapshots_that_a_rerun_does_not_make_again_move_aside(whorl, change, times, first):
    case, out, whole = killed_without_a_checkpoint(whorl)
    whorl("run", case, change)
    assert [attributes(path)["time"] for path in snapshots(out)] == times
    found = results(out)
    for number in range(first, 7):
        assert found[f"ahead/fields-{number:06}.h5"] == whole[f"fields/{number:06}.h5"]
    whorl("run", case, "--fresh", "time.end=0")
    assert not (out / "ahead").exists()


@pytest.mark.parametrize("item", ["modes/dye", "force/x", "written/fields", "last_step"])
def test_a_checkpoint_that_lacks_an_item_is_refused(whorl, item):
    physics = {"scalars": [{"name": "dye"}]}
    case = noisy_case(whorl, physics=physics, forcing={"kind": "random", "power": 1})
    whorl("run", case, "time.max_steps=1", status=3)
    with h5py.File(whorl.folder / "out/checkpoint.h5", "r+") as file:
        del file[item]
    before = files(whorl.folder)
    whorl.refuses("run", case, words=f"out/checkpoint.h5 has no dataset /{item}")
    assert files(whorl.folder) == before


def test_a_run_keeps_the_defaults_that_it_began_with_but_not_what_was_given(whorl):
    """Marking a given key as a default makes the run one that began under another default."""
    case = noisy_case(whorl, physics={"les": {"model": "smagorinsky"}})
    given = "physics.les.constant=0.3"
    expected = undisturbed(whorl, case, given)
    whorl("run", case, given, "time.max_steps=1", status=3)
    whorl.refuses("run", case, words="physics.les.constant")
    with h5py.File(whorl.folder / "out/checkpoint.h5", "r+") as file:
        text = file.attrs["case"].decode()
        file.attrs["case"] = text.replace("# defaults:", "# defaults: physics.les.constant")
    whorl.refuses("run", case, "physics.les.constant=0.2", words="physics.les.constant")
    said = whorl("run", case, "time.max_steps=1", ranks=2, status=3).stdout
    assert "physics.les.constant stays 0.3" in said
    whorl("run", "out/case.yaml", status=3)
    whorl("run", case)
    assert results(whorl.folder / "out") == expected


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_live_run_holds_its_directory_and_sigusr1_stops_it(whorl, ranks):
    case = noisy_case(whorl)
    out = whorl.folder / "out"
    process = whorl.start("run", case, *ENDLESS, "output.checkpoint_every_wall=0.1s", ranks=ranks)
    wait_for(out / "checkpoint.h5", process)
    whorl.refuses("run", case, *ENDLESS, *(["--fresh"] if ranks else []), words="another run")
    process.send_signal(signal.SIGUSR1)
    _, said = process.communicate(timeout=100)
    assert process.returncode == 3 and "SIGUSR1" in said
    steps = datasets(out / "checkpoint.h5")["steps"]
    assert list(series(out)["step"]) == list(range(steps + 1))


def interrupt(process):
    """As a terminal does on Ctrl-C."""
    os.killpg(process.pid, signal.SIGINT)


def test_ctrl_c_writes_a_checkpoint_even_if_it_has_ended_the_reader_of_the_output(whorl):
    out = whorl.folder / "out"
    process = whorl.start("run", noisy_case(whorl), *ENDLESS)
    wait_for(out / "series.csv", process)
    # A terminal signals both at once, so the run may not print between its reader's end and Ctrl-C.
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    process.stdout.close()
    process.stderr.close()
    interrupt(process)
    process.send_signal(signal.SIGCONT)
    assert process.wait(timeout=100) == 3
    assert "SIGINT" in report(out)["message"]
    assert datasets(out / "checkpoint.h5")["steps"] == series(out)["step"][-1]


def test_a_second_ctrl_c_ends_at_once(whorl):
    """The spectrum's table is an empty pipe, so the first has no step's end to stop at."""
    case = noisy_case(whorl, initial={"kind": "spectrum", "path": "table.txt"})
    os.mkfifo(whorl.folder / "table.txt")
    process = whorl.start("run", case)
    with open(whorl.folder / "table.txt", "w"):
        interrupt(process)
        assert "Ctrl-C again" in process.stderr.readline() + process.stderr.readline()
        interrupt(process)
        assert process.wait(timeout=100) == -signal.SIGINT


def fake_squeue(whorl, answer):
    path = whorl.folder / "squeue"
    path.write_text(f'#!/bin/sh\n[ "$*" = "-h -j 77 -o %L" ] && echo {answer}\n')
    path.chmod(0o755)
    path = f"{whorl.folder}:{os.environ['PATH']}"
    return {"SLURM_JOB_ID": "77", "SLURM_JOB_END_TIME": "", "PATH": path}


@pytest.mark.parametrize("source", ["key", "end time", "squeue"])
def test_a_wall_limit_stops_a_run(whorl, source):
    limit = ["time.wall_limit=1s"] if source == "key" else []
    env = {
        "key": {},
        "end time": {"SLURM_JOB_END_TIME": str(int(time.time()) + 2)},
        "squeue": fake_squeue(whorl, "0:01"),
    }[source]
    said = whorl("run", noisy_case(whorl), *ENDLESS, *limit, env=env, status=3).stderr
    assert "time.wall_limit" in said
    out = whorl.folder / "out"
    assert datasets(out / "checkpoint.h5")["steps"] == report(out)["steps"] > 0


@pytest.mark.parametrize("answer", ["1-00:00:00", "UNLIMITED"])
def test_a_job_with_time_to_spare_finishes(whorl, answer):
    whorl("run", noisy_case(whorl), env=fake_squeue(whorl, answer))


@pytest.mark.parametrize("full_at", ["checkpoint", "series", "statistics"])
def test_a_full_disk_leaves_the_last_checkpoint_whole(whorl, full_at):
    """The disk is a small tmpfs, in a mount namespace that ends with the command."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o size=1m none small"
    (whorl.folder / "small").mkdir()
    probe = shutil.which("unshare") and subprocess.run(
        [*private, mount], cwd=whorl.folder, capture_output=True, check=False
    )
    if not probe or probe.returncode != 0:
        pytest.skip("cannot mount a small disk here")

    output = {"series_every": "step" if full_at == "series" else "ends", "fields_every": "never"}
    output["statistics_every"] = 0.5 if full_at == "statistics" else "never"
    case = noisy_case(whorl, output=output, time={"end": 2, "cfl": 0.05})
    expected = undisturbed(whorl, case)
    whorl("run", case, "time.max_steps=3", status=3)
    saved = (whorl.folder / "out/checkpoint.h5").read_bytes()
    script = f"""{mount} && cp -r out small/ && rm -r out
        cat /dev/zero >small/filler; truncate -s -20K small/filler
        "$@" output.directory=small/out; status=$?
        cp -r small/out . && exit $status"""
    command = [*private, script, "sh", *LAUNCHER, "2", PROGRAM, "run", case]
    done = subprocess.run(
        command, cwd=whorl.folder, capture_output=True, text=True, timeout=100, check=False
    )
    assert done.returncode == 1 and "HDF5" not in done.stderr
    assert f"small/out/{full_at}" in done.stderr and "No space left" in done.stderr
    assert (whorl.folder / "out/checkpoint.h5").read_bytes() == saved
    whorl("run", case)
    assert results(whorl.folder / "out") == expected


def modes_in(path, cuts):
    """A snapshot's Fourier coefficients with |m| <= cuts, in a checkpoint's layout."""
    field = velocity(path).astype(float)
    modes = np.fft.rfftn(field, axes=(1, 2, 3)) / field[0].size
    mx = [*range(cuts[0] + 1), *range(-cuts[0], 0)]
    my = [sign * m for m in range(1, cuts[1] + 1) for sign in (1, -1)] + [0]
    return modes[np.ix_(range(3), mx, my, range(cuts[2] + 1))].transpose(0, 2, 1, 3)


@pytest.mark.parametrize(
    ("grid", "precision"),
    [((20, 16, 15), "double"), ((7, 18, 8), "single"), ((12, 4, 24), "double")],
)
def test_a_checkpoint_starts_a_run_on_another_grid(whorl, device, grid, precision):
    case = noisy_case(whorl, device)
    whorl("run", case, ranks=2)
    start = ("initial.kind=checkpoint", "initial.path=out/checkpoint.h5", "output.directory=new")
    whorl.refuses("run", case, *start, "box=1", words="box")
    done = whorl("run", case, *start, f"grid={list(grid)}", f"precision={precision}", ranks=3)
    assert "a checkpoint of t = 0.6 on" in done.stdout

    cuts = [(min(pair) - 1) // 3 for pair in zip(GRID, grid, strict=True)]
    old, new = snapshots(whorl.folder / "out")[-1], snapshots(whorl.folder / "new")[0]
    rounding = 10 * np.finfo(velocity(new).dtype).eps  # on coefficients and an energy below 1
    shared = modes_in(old, cuts)
    assert abs(modes_in(new, cuts) - shared).max() < rounding
    energy = np.sum(abs(shared) ** 2) - np.sum(abs(shared[..., 0]) ** 2) / 2
    rows = series(whorl.folder / "new")
    assert (rows["step"][0], rows["time"][0]) == (0, 0)
    assert rows["energy"][0] == pytest.approx(energy, abs=rounding)


def test_a_checkpoint_has_the_layout_in_the_manual(whorl):
    whorl("run", noisy_case(whorl), ranks=2)
    stored = datasets(whorl.folder / "out/checkpoint.h5")
    expected = modes_in(snapshots(whorl.folder / "out")[-1], [(n - 1) // 3 for n in GRID])
    found = np.array([stored[f"modes/{name}"] for name in "uvw"])
    assert abs(found - expected).max() < 10 * np.finfo(float).eps


def test_a_checkpoint_names_the_axes_of_all_its_arrays(whorl):
    whorl("run", noisy_case(whorl, forcing={"kind": "random", "power": 1, "band": [1, 4]}), ranks=2)
    out = whorl.folder / "out"
    with h5py.File(out / "checkpoint.h5") as file:
        for name in datasets(out / "checkpoint.h5"):
            labelled = all(len(axis) == 1 for axis in file[name].dims)
            assert labelled or h5py.h5ds.is_scale(file[name].id), name
        assert file["force/x"].dims[0][0].name == "/force/my"
        my, mx, mz = (axis[0][:].astype(int) for axis in file["modes/u"].dims)
        u = datasets(snapshots(out)[-1])["u"]
        expected = np.fft.fftn(u)[np.ix_(mx, my, mz)].transpose(1, 0, 2) / u.size
        assert abs(file["modes/u"][:] - expected).max() < 10 * np.finfo(float).eps
