"""Format 1 opens whole. Whorl 0.1 wrote run/format-1 and run/kinds: never regenerate them."""

import itertools
import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
import yaml
from outputs import attributes, datasets, files, resaved, results, series, snapshots

STORED = Path(__file__).parent.parent / "run"
KINDS = ["format-1", "kinds/plane", "kinds/sphere", "kinds/particles", "kinds/walls"]
GO_ON = "run", "out/case.yaml", "time.max_steps=never"


def stored(whorl, kind="format-1", to="out"):
    shutil.rmtree(whorl.folder / to, ignore_errors=True)
    return shutil.copytree(STORED / kind, whorl.folder / to)


def as_format_1(path, *lacking):
    """Makes a file of today's one that an early build might have written."""
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] = 1
        file.attrs["case"] = file.attrs["case"].decode().split("# defaults:")[0]
        for name in lacking:
            del (file if name in file else file.attrs)[name]


@pytest.mark.parametrize("kind", KINDS)
def test_a_stopped_run_goes_on(whorl, kind):
    out = stored(whorl, kind)
    assert "at step 3" in whorl(*GO_ON, ranks=2 if kind == "format-1" else None).stdout
    whorl(*GO_ON, "output.directory=whole")
    assert attributes(out / "checkpoint.h5")["format_version"] == 2
    for name in ("series.csv", "case.yaml"):
        assert (out / "format-1" / name).read_bytes() == (STORED / kind / name).read_bytes()
    assert not list(out.glob("*.edited*"))

    old, new, whole = series(STORED / kind), series(out), series(whorl.folder / "whole")
    assert list(new) == list(whole)
    for name, values in new.items():
        np.testing.assert_array_equal(values[:4], old.get(name, np.nan), name)
    # Another release or machine rounds differently, by a few eps in each of 15 stages.
    for name in ("step", "time", "energy", "enstrophy"):
        assert new[name] == pytest.approx(whole[name], rel=1e-13, abs=0)
    resumed = datasets(out / "checkpoint.h5")
    for name, values in datasets(whorl.folder / "whole/checkpoint.h5").items():
        if name.startswith(("modes/", "particles/")):
            # As above, on values below 10.
            assert resumed[name] == pytest.approx(values, rel=0, abs=1e-12), name


@pytest.mark.parametrize(
    ("key", "formula", "differs"),
    [
        ("fields.u", "4pi^2*sin(y)", True),
        ("fields.u", "(a && a) ? sin(y) : cos(y)", True),
        ("modulation", "0 < t < 1", True),
        ("modulation", "(0 < t && a) + (2*a || 0) + t/2pi + 1/pi^2", False),
    ],
)
def test_a_force_never_changes_its_meaning_in_silence(whorl, key, formula, differs):
    shutil.copy(STORED / "kinds/plane/case.yaml", whorl.folder)
    force = "forcing={kind: formula, fields: {u: sin(y)}}", "parameters.a=0.5"
    whorl("run", "case.yaml", *force, f"forcing.{key}={formula}", status=3)
    as_format_1(whorl.folder / "out/checkpoint.h5")
    if differs:
        whorl.refuses(*GO_ON, words=f"{formula}, to which Whorl 0.1 gave other values")
    else:
        assert "at step 3" in whorl(*GO_ON).stdout


def test_a_run_goes_on_with_the_defaults_of_format_1(whorl):
    out = stored(whorl)
    settings = yaml.safe_load((out / "case.yaml").read_text())
    settings["physics"]["les"] = {"model": "smagorinsky"}
    del settings["time"]["step"]
    case = whorl.case(**settings)
    settings["physics"]["les"]["constant"] = 0.17
    settings["time"]["cfl"] = 1.2
    with h5py.File(out / "checkpoint.h5", "r+") as file:
        file.attrs["case"] = yaml.safe_dump(settings)
    whorl("run", case, "time.max_steps=never")
    used = yaml.safe_load((out / "case.yaml").read_text())
    assert (used["physics"]["les"]["constant"], used["time"]["cfl"]) == (0.17, 1.2)
    assert "already finished" in whorl("run", case).stdout


def test_a_run_goes_on_with_noise_that_a_new_one_would_drop(whorl):
    out = stored(whorl, "kinds/walls")
    settings = yaml.safe_load((out / "case.yaml").read_text())
    settings["initial"]["kind"] = "formula"
    said = whorl("run", whorl.case(**settings), "initial.kind=laminar", "time.max_steps=never")
    assert "initial.noise stays 0.1" in said.stdout and "at step 3" in said.stdout


def test_a_branch_goes_on_with_the_formulas_that_it_ignored(whorl):
    settings = yaml.safe_load((stored(whorl, to="parent") / "case.yaml").read_text())
    settings["initial"] = {"kind": "checkpoint", "path": "parent/checkpoint.h5"}
    case = whorl.case(**settings)
    whorl("run", case, status=3)
    whorl.refuses("run", case, "initial.fields.u=sin(y)", words="initial.fields is")
    as_format_1(whorl.folder / "out/checkpoint.h5")
    whorl("run", case, "initial.fields.u=sin(y)", "time.max_steps=1", status=3)
    assert "at step 4" in whorl("run", case, "initial.fields.u=sin(y)").stdout


def test_a_series_from_a_spreadsheet_is_read_and_any_other_is_kept(whorl):
    header, *rows = (STORED / "format-1/series.csv").read_bytes().splitlines(keepends=True)
    out = stored(whorl)
    whorl(*GO_ON)
    expected = (out / "series.csv").read_text().splitlines()
    for text, lost in [
        (resaved(header + b"".join(reversed(rows))), 0),
        (header + b"".join(rows) + b"4,0.2,0.12,0.37,0.007,0,0.05,0.0", 0),
        (header + rows[0].replace(b"0.125", b"#REF!") + b"".join(rows[1:]), 1),
        (b"\xff\xfe" + header, 4),
    ]:
        (stored(whorl) / "series.csv").write_bytes(text)
        said = whorl(*GO_ON).stdout
        assert (out / "format-1/series.csv").read_bytes() == text
        assert (out / "series.csv").read_text().splitlines()[1:] == expected[1 + lost :]
        assert (f"has lost {lost} of its 4 rows" in said) == (lost > 0)


def test_a_kill_at_any_point_of_a_migration_loses_nothing(whorl):
    def outcome():
        found = results(out)
        return {name: found[name] for name in found if not name.startswith("format-1/")}

    out = stored(whorl)
    whorl(*GO_ON)
    expected = outcome()
    env = {**whorl.preload("simulation/signal_at.c"), "SIGNAL_FOLDER": "out/"}
    for at in itertools.count(1):
        stored(whorl)
        whorl(*GO_ON, env={**env, "SIGNAL_AT": str(at)}, status=-signal.SIGKILL)
        is_past = "# defaults:" in (out / "case.yaml").read_text()
        whorl(*GO_ON)
        assert outcome() == expected, at
        contents = [path.read_bytes() for path in out.rglob("series*.csv")]
        assert (STORED / "format-1/series.csv").read_bytes() in contents, at
        if is_past:
            break
    assert at > 5


@pytest.mark.parametrize("kind", KINDS)
def test_check_and_a_branch_change_nothing(whorl, kind):
    out = stored(whorl, kind)
    before = files(out)
    assert "format 1" in whorl("check", "out/checkpoint.h5").stdout
    branch = "initial.kind=checkpoint", "initial.path=out/checkpoint.h5", "initial.noise=0"
    whorl(*GO_ON, *branch, "output.directory=new", "time.end=0")
    assert files(out) == before
    # Sums of under a thousand terms.
    energy = pytest.approx(series(out)["energy"][-1], rel=1e-13)
    assert series(whorl.folder / "new")["energy"][0] == energy


def test_files_of_the_two_formats_compare(whorl):
    stored(whorl)
    whorl("run", "out/case.yaml", "output.directory=new", status=3)
    check = "check", "new/checkpoint.h5", "--against", "out/checkpoint.h5", "--tolerance", 1e-13
    assert "not compared" in whorl(*check).stdout
    with h5py.File(whorl.folder / "out/checkpoint.h5", "r+") as file:
        del file["modes/w"]
    assert "no dataset /modes/w" in whorl(*check, status=1).stderr


def test_snapshots_and_statistics_of_an_early_build_go_on(whorl):
    every = "output.fields_every=step", "output.statistics_every=step"
    stored(whorl, to="first")
    whorl("run", "first/case.yaml", *every, "output.directory=out", status=3)
    out = whorl.folder / "out"
    lattice = [f"{name}_{axis}" for name in ("first", "points", "spacing") for axis in "xyz"]
    as_format_1(snapshots(out)[0], *lattice)
    as_format_1(out / "statistics.h5", "helicity_spectrum")
    as_format_1(out / "checkpoint.h5")
    (out / "series.rows").unlink()
    whorl(*GO_ON)
    assert (out / "fields.xdmf").read_text().count('Dimensions="8 8 8"/>') == 7
    helicity = datasets(out / "statistics.h5")["helicity_spectrum"]
    assert np.isnan(helicity[:4]).all() and np.isfinite(helicity[4:]).all()
    assert len(helicity) == 7 and not list(out.glob("*.edited*"))
    whorl("check", "out/statistics.h5", "--against", "out/statistics.h5")
    start = "initial.kind=file", "initial.path=out/fields/000000.h5"
    whorl(*GO_ON, *start, "output.directory=new", "time.end=0")


@pytest.mark.parametrize("sweep", [[], ["sweep.initial.seed=[1]"]])
def test_a_finished_run_is_known_by_its_report_and_fresh_removes_its_pictures(whorl, sweep):
    case = shutil.copy(STORED / "format-1/case.yaml", whorl.folder)
    run = stored(whorl, to="out/initial.seed-1" if sweep else "out")
    (run / "report.yaml").write_text("status: finished\ntime: 0.15000000000000002\n")
    for name in ("series.png", "mine.png"):
        (run / name).touch()
    before = files(run)
    assert "already finished" in whorl("run", case, *sweep, "time.end=0.15").stdout
    assert files(run) == before
    whorl("run", case, *sweep, "time.end=0", "--fresh")
    assert [path.name for path in run.glob("*.png")] == ["mine.png"]
