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
from outputs import GRID, datasets, files, noisy_case, results, series, snapshots


def stopped(whorl, **output):
    case = noisy_case(whorl, output=output)
    whorl("run", case, "time.max_steps=6", status=3)
    return case, whorl.folder / "out"


def test_a_series_from_a_spreadsheet_goes_on_and_one_in_doubt_changes_nothing(whorl):
    case, out = stopped(whorl)
    path = out / "series.csv"
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([header, *rows]).replace(".", ",") + "\n")
    before = files(out)
    whorl.refuses("run", case, words="line 2 is not a row", ranks=2)
    assert files(out) == before

    text = "\r\n".join([header, *reversed(rows)]).replace(",", ";").replace(".", ",")
    path.write_text(text, encoding="utf-8-sig")
    whorl("run", case)
    whorl("run", case, "output.directory=whole")
    assert results(out) == results(whorl.folder / "whole")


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


@pytest.mark.parametrize("name", ["series.csv", "fields.xdmf", "particles.xdmf"])
def test_a_file_comes_back_whenever_it_is_deleted(whorl, name):
    output = {"fields_every": "step", "particles_every": "step", "statistics_every": "never"}
    case = noisy_case(whorl, time={"end": 0.04}, output=output)
    run = "run", case, "time.step=0.02", "particles=[{name: tracers, count: 3}]"
    whorl(*run)
    expected = results(whorl.folder / "out")
    preload = {
        "LD_PRELOAD": str(whorl.library("output/vanish.c")),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        "VANISH_PATH": f"out/{name}",
    }
    for use in itertools.count(1):
        shutil.rmtree(whorl.folder / "out")
        if "vanished" not in whorl(*run, env={**preload, "VANISH_AT": str(use)}).stderr:
            break
        assert results(whorl.folder / "out") == expected, f"deleted before use {use}"
    assert use > 3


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


def test_what_a_user_adds_to_hdf5_files_is_kept(whorl):
    case, out = stopped(whorl, statistics_every="step")
    for path in (out / "statistics.h5", snapshots(out)[0]):
        with h5py.File(path, "r+") as file:
            file["a note"] = "text"
            file["fit/slope"] = [1.0, 2.0]
            file["fit"].attrs["by"] = file.attrs["author"] = "me"
            file["spéed 速𝜔<&>"] = file["bell\a"] = file[b"caf\xe9"] = np.ones(GRID)
            file["alias"] = h5py.SoftLink("/fit/slope")
    with h5py.File(out / "statistics.h5", "r+") as file:
        file["energy"].attrs["units"] = "J/kg"
        file.create_dataset("model", data=file["k"][()] ** 2, compression="lzf")
        file["elsewhere"] = h5py.ExternalLink("gone.h5", "/data")
        file["model"].dims[0].attach_scale(file["k"])
    whorl("run", case)

    with h5py.File(out / "statistics.h5") as file:
        assert list(file["time"]) == list(series(out)["time"])
        assert file["a note"][()] == b"text" and list(file["alias"]) == [1, 2]
        assert file["fit"].attrs["by"] == file.attrs["author"] == "me"
        assert file["energy"].attrs["units"] == "J/kg"
        assert list(file["model"]) == list(file["k"][()] ** 2)
        assert file.get("elsewhere", getlink=True).filename == "gone.h5"
        assert file["model"].dims[0][0] == file["k"]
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
    assert found == (expected if checkpoint else {})
