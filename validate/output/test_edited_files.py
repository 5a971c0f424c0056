"""Outputs that a user has changed, and what it costs to keep them safe."""

import itertools
import os
import re
import shutil
import signal
import time
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from outputs import (
    EDITS,
    GRID,
    datasets,
    edit,
    flip_bit,
    kept,
    noisy_case,
    results,
    series,
    snapshots,
)


def stopped(whorl, **output):
    case = noisy_case(whorl, output=output)
    whorl("run", case, "time.max_steps=6", status=3)
    return case, whorl.folder / "out"


def test_a_series_is_set_aside_whole_and_written_again_whatever_was_done_to_it(whorl):
    case, out = stopped(whorl)
    edited = []
    for how in EDITS:
        edited += edit(out / "series.csv", how)
        said = whorl("run", case, "time.max_steps=1", status=3).stdout
        assert ("is kept as" in said) == (how != "delete")
    whorl("run", case)
    edited += edit(out / "series.csv", "note")
    assert "already finished" in whorl("run", case, ranks=2).stdout
    whorl("run", case, "output.directory=whole")
    assert results(out) == results(whorl.folder / "whole")
    names = ["series.edited.csv", *(f"series.edited-{i}.csv" for i in range(2, len(edited) + 1))]
    assert [(out / name).read_bytes() for name in names] == edited


def test_a_series_whose_journal_is_lost_is_kept_and_the_loss_is_said(whorl):
    case, out = stopped(whorl)
    rows = (out / "series.csv").read_bytes()
    (out / "series.rows").unlink()
    assert "series.rows has lost 7 of its 7 rows" in whorl("run", case).stdout
    assert kept(out) == [rows] and series(out)["step"][0] == 7


def test_text_files_with_a_users_notes_are_kept_and_no_others(whorl):
    case, out = stopped(whorl)
    whorl("run", case, "time.max_steps=1", status=3)
    assert kept(out) == []
    edited = [edit(out / name, "note")[0] for name in ("case.yaml", "report.yaml", "fields.xdmf")]
    whorl("run", case)
    assert sorted(kept(out)) == sorted(edited)

    sweep = "run", case, "output.directory=top", "time.end=0"
    whorl(*sweep, "sweep.initial.seed=[1]")
    edited = edit(whorl.folder / "top/sweep.csv", "spreadsheet")
    whorl(*sweep, "sweep.initial.seed=[1, 2]")
    assert kept(whorl.folder / "top") == edited


def test_files_that_are_deleted_during_a_run_come_back(whorl):
    case = noisy_case(whorl, time={"end": 1e6})
    process = whorl.start("run", case, "time.step=0.05")
    out = whorl.folder / "out"
    for name, count in (("series.csv", 2), ("fields.xdmf", 4)):
        while len(snapshots(out)) < count or not (out / name).exists():
            assert process.poll() is None
            time.sleep(0.01)
        (out / name).unlink()
    process.send_signal(signal.SIGUSR1)
    errors = process.communicate(timeout=100)[1]
    assert process.returncode == 3, errors
    steps = series(out)["step"]
    assert list(steps) == list(range(1 + datasets(out / "checkpoint.h5")["steps"]))
    grids = ElementTree.parse(out / "fields.xdmf").findall("Domain/Grid/Grid")
    assert len(grids) == len(snapshots(out))


@pytest.mark.parametrize("name", ["series.csv", "series.rows", "fields.xdmf", "particles.xdmf"])
def test_a_file_comes_back_whenever_it_is_deleted(whorl, name):
    output = {"fields_every": "step", "particles_every": "step", "statistics_every": "never"}
    case = noisy_case(whorl, time={"end": 0.04}, output=output)
    run = "run", case, "time.step=0.02", "particles=[{name: tracers, count: 3}]"
    whorl(*run)
    expected = results(whorl.folder / "out")
    preload = {**whorl.preload("output/vanish.c"), "VANISH_PATH": f"out/{name}"}
    for use in itertools.count(1):
        shutil.rmtree(whorl.folder / "out")
        if "vanished" not in whorl(*run, env={**preload, "VANISH_AT": str(use)}).stderr:
            break
        assert results(whorl.folder / "out") == expected, f"deleted before use {use}"
    assert use > 2


def test_statistics_that_vanish_at_any_moment_are_reported_and_the_run_goes_on(whorl):
    case = noisy_case(whorl, time={"end": 1e6}, output={"statistics_every": "step"})
    out = whorl.folder / "out"
    process = whorl.start("run", case, "time.step=0.05")
    while (count := len(snapshots(out))) < 12:
        assert process.poll() is None
        if count < 10:
            (out / "statistics.h5").unlink(missing_ok=True)
        time.sleep(0.002)
    process.send_signal(signal.SIGUSR1)
    said = process.communicate(timeout=100)[0]
    assert process.returncode == 3
    rows = len(datasets(out / "statistics.h5")["time"])
    lost = sum(map(int, re.findall(r"has lost (\d+) of", said)))
    assert 0 < lost == 1 + datasets(out / "checkpoint.h5")["steps"] - rows


ADDITIONS = [
    lambda file: file.update({"a note": "text"}),
    lambda file: file.create_group("empty"),
    lambda file: file.attrs.update(author="me"),
    lambda file: file[next(iter(file))].attrs.update(units="J/kg"),
    lambda file: file.update(elsewhere=h5py.ExternalLink("gone.h5", "/data")),
]


def test_hdf5_files_that_a_user_has_added_to_are_kept_whole(whorl):
    case, out = stopped(whorl, statistics_every="step", fields_every="step")
    with h5py.File(snapshots(out)[0], "r+") as file:
        file["a note"] = "text"
        file["spéed 速𝜔<&>"] = file["bell\a"] = file[b"caf\xe9"] = np.ones(GRID)
    whorl("run", case, "time.max_steps=1", status=3)
    (out / "checkpoint.h5").unlink()  # so that the last snapshot is made again
    edited = []
    for number, add in enumerate(ADDITIONS):
        others = [snapshots(out)[-1], out / "checkpoint.previous.h5"] if number == 0 else []
        for path in [out / "statistics.h5", *others]:
            with h5py.File(path, "r+") as file:
                add(file)
            edited.append(path.read_bytes())
        whorl("run", case, "time.max_steps=2", status=3)
    assert sorted(kept(out)) == sorted(edited)
    assert list(datasets(out / "statistics.h5")["time"]) == list(series(out)["time"])
    grids = ElementTree.parse(out / "fields.xdmf").findall("Domain/Grid/Grid")
    assert len(grids) == len(snapshots(out))
    shown = {item.get("Name") for item in grids[0].findall("Attribute")}
    assert shown == {"u", "v", "w", "velocity", "spéed 速𝜔<&>"}


def bytes_written(whorl, *arguments):
    """The count is there until the process has been waited for."""
    process = whorl.start(*arguments)
    os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
    counts = Path(f"/proc/{process.pid}/io").read_text().split()
    assert process.wait() == 0
    return int(counts[counts.index("wchar:") + 1])


def test_ten_times_the_rows_write_at_most_twelve_times_the_bytes(whorl):
    output = {"statistics_every": "step", "fields_every": "never", "checkpoint_every": 0.01}
    case = noisy_case(whorl, output=output)
    few, many = (
        bytes_written(whorl, "run", case, "time.step=0.001", f"time.end={end}", "--fresh")
        for end in (0.04, 0.4)
    )
    assert len(datasets(whorl.folder / "out/statistics.h5")["time"]) == 401
    assert (whorl.folder / "out/statistics.h5").stat().st_size < many <= 12 * few


@pytest.mark.parametrize("checkpoint", ["checkpoint.previous.h5", None])
def test_outputs_that_are_turned_off_still_roll_back(whorl, checkpoint):
    case, out = stopped(whorl, statistics_every="step", slices_every=0.05, fields_every=0.05)
    at_checkpoint = results(out)
    whorl("run", case, "time.max_steps=4", status=3)
    (out / "checkpoint.h5").unlink()
    if not checkpoint:
        (out / "checkpoint.previous.h5").unlink()
    names = ("series", "fields", "statistics", "slices")
    whorl("run", case, *(f"output.{name}_every=never" for name in names))
    expected, found = (
        {name: content for name, content in held.items() if name.startswith(names)}
        for held in (at_checkpoint, results(out))
    )
    assert ("series.csv" in found) == bool(checkpoint)
    del expected["series.rows"], found["series.rows"]
    assert found == (expected if checkpoint else {})


def test_the_rows_beyond_a_damaged_one_are_kept(whorl):
    case, out = noisy_case(whorl), whorl.folder / "out"
    whorl("run", case)
    columns, journal = series(out), out / "series.rows"
    rows = len(columns["time"])
    flip_bit(journal, journal.stat().st_size - 8 * (len(columns) + 1) * (rows - 1))
    damaged = journal.read_bytes()
    (out / "series.csv").unlink()
    assert "series.rows is damaged in row 2" in whorl("run", case).stdout
    assert (out / "series.rows.damaged").read_bytes() == damaged
    assert list(series(out)["time"]) == [0]
    assert "damaged" not in whorl("run", case).stdout
