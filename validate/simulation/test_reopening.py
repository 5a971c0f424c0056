"""Runs that a program has written through the library, and opens again."""

import os
import subprocess
import sys
from pathlib import Path

from conftest import PROGRAM, ROOT
from outputs import attributes, files, kept, noisy_case, report, results, series


def drive(whorl, *lines):
    opening = "import whorl", "with whorl.Flow('case.yaml', write=True) as flow:"
    subprocess.run(
        [sys.executable, "-c", "\n".join([*opening, *(f"    {line}" for line in lines)])],
        cwd=whorl.folder,
        env={**os.environ, "PYTHONPATH": f"{Path(PROGRAM).parent / 'python'}:{ROOT / 'validate'}"},
        timeout=100,
        check=True,
    )


def test_a_flow_that_went_past_its_end_opens_again(whorl):
    noisy_case(whorl, time={"end": 0.05})
    drive(whorl, "flow.advance(0.1)")
    drive(whorl, "assert flow.time == 0.1", "flow.advance(0.15)")
    assert series(whorl.folder / "out")["time"][-1] == 0.15


def test_a_call_returns_with_its_files_on_the_disk(whorl):
    noisy_case(whorl, output={"fields_every": 0.05, "checkpoint_every": 0.05})
    drive(
        whorl,
        "import outputs, pathlib",
        "out = pathlib.Path('out')",
        "flow.advance(0.1)",
        "assert len(outputs.snapshots(out)) == 3 and not list(out.rglob('*.part'))",
        "assert outputs.attributes(out / 'checkpoint.h5')['time'] == 0.1",
    )


def test_only_a_program_goes_on_with_a_run_that_set_force_drove(whorl):
    case = noisy_case(whorl)
    out = whorl.folder / "out"
    drive(whorl, "flow.step()", "flow.set_force(u=flow.get('u'))", "flow.step()")
    assert b"step: 1, key: set_force" in attributes(out / "checkpoint.h5")["case"]
    before = files(out)
    whorl.refuses("run", case, words="drove with set_force", ranks=2)
    assert files(out) == before
    drive(whorl, "assert flow.steps == 2", "flow.set_force(u=flow.get('u'))", "flow.step()")
    assert [change["key"] for change in report(out)["changes"]] == ["set_force"]
    whorl.refuses("run", case, words="drove with set_force")
    branch = "initial.kind=checkpoint", "initial.path=out/checkpoint.h5", "output.directory=new"
    whorl("run", case, *branch, "time.max_steps=1", status=3)
    whorl("run", case, *branch, "time.max_steps=1", status=3)


def test_edits_of_the_series_between_two_steps_are_kept_and_cost_no_row(whorl):
    whorl("run", noisy_case(whorl), "output.directory=whole")
    drive(
        whorl,
        "import outputs, pathlib",
        "out, edited = pathlib.Path('out'), []",
        "for how in outputs.EDITS: flow.step(); edited += outputs.edit(out / 'series.csv', how)",
        "flow.advance()",
        "assert sorted(outputs.kept(out)) == sorted(edited)",
    )
    assert len(kept(whorl.folder / "out")) == 6
    assert results(whorl.folder / "out") == results(whorl.folder / "whole")
