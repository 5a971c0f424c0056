"""Cases whose files and folders are copied, renamed or deleted."""

import shutil

import outputs
import pytest

FLOW = {
    "problem": "flow",
    "grid": 8,
    "device": "cpu",
    "initial": {"kind": "taylor-green"},
    "physics": {"viscosity": 0.1},
    "time": {"end": 0.4, "step": 0.1},
}


def test_a_copied_runs_case_never_touches_the_original(whorl):
    whorl("run", whorl.case("tg.yaml", **FLOW), "output.directory=run #1")
    original = whorl.folder / "run #1"
    before = outputs.files(original)
    shutil.copytree(original, whorl.folder / "B")
    whorl.refuses("run", "B/case.yaml", "time.end=1", words="lies in a run's directory")
    whorl.refuses("run", "B/case.yaml", "--fresh", words="lies in a run's directory")
    whorl("run", "B/case.yaml", "output.directory=B", "time.end=0.5")
    assert outputs.files(original) == before

    # A copy that is no run's keeps its directory.
    (whorl.folder / "mine").mkdir()
    shutil.copy(original / "case.yaml", whorl.folder / "mine")
    whorl("run", "mine/case.yaml", "time.end=0.6")
    assert outputs.report(original)["time"] == 0.6


@pytest.mark.parametrize("change", ["deleted", "renamed"])
def test_a_branch_goes_on_without_its_parent(whorl, change):
    project = whorl.folder = whorl.folder / "project"
    whorl("run", whorl.case("tg.yaml", **FLOW), "output.directory=runs/parent")
    branch = ["run", "tg.yaml", "output.directory=runs/branch", "initial.kind=checkpoint"]
    parent = "initial.path=runs/parent/checkpoint.h5"
    whorl(*branch, parent, "initial.time=keep", "time.end=0.8", "time.max_steps=2", status=3)
    shutil.copytree(project / "runs/parent", project / "runs/other")
    if change == "deleted":
        shutil.rmtree(project / "runs/parent")
    else:
        whorl.folder = project.rename(project.with_name("renamed"))
    branch += ["initial.time=keep", "time.end=0.8"]
    whorl.refuses(*branch, "initial.path=runs/other/checkpoint.h5", words="another case")
    assert "at step 2 and t = 0.6" in whorl(*branch, parent).stdout
