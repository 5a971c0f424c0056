"""whorl.Flow and whorl.fft. They start MPI, so they run in processes of their own: scenes.py."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import LAUNCHER, PROGRAM
from outputs import noisy_case, report, results

SCENES = Path(__file__).with_name("scenes.py")


def python(whorl, *arguments, ranks=None, status=0):
    done = subprocess.run(
        [*([*LAUNCHER, str(ranks)] if ranks else []), sys.executable, *arguments],
        cwd=whorl.folder,
        env={**os.environ, "PYTHONPATH": str(Path(PROGRAM).parent / "python")},
        capture_output=True,
        text=True,
        timeout=100,
        check=False,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"no {module}")


@pytest.mark.parametrize("ranks", [None, 3])
def test_a_driven_flow_has_the_bits_and_the_files_of_whorl_run(whorl, device, ranks):
    force = {"kind": "random", "power": 0.3, "band": [1, 4]}
    whorl("run", noisy_case(whorl, device, forcing=force, output={"series_every": 0.15}))
    python(whorl, SCENES, device, "bits", "writing", ranks=ranks)
    assert results(whorl.folder / "driven") == results(whorl.folder / "out")
    assert report(whorl.folder / "driven")["status"] == "finished"


@pytest.mark.parametrize("ranks", [None, 3])
def test_fields_forces_mistakes_and_the_transform(whorl, device, ranks):
    scenes = (
        "setting",
        "at_rest",
        "new_start",
        "forcing",
        "other_solvers",
        "bad_input",
        "interrupt",
        "transform",
    )
    python(whorl, SCENES, device, *scenes, ranks=ranks)


@needs("mpi4py")
def test_flows_on_their_own_communicators(whorl):
    python(whorl, SCENES, "cpu", "communicators", ranks=3)


def test_an_exception_on_one_rank_ends_the_launch(whorl):
    noisy_case(whorl)
    script = """import whorl
with whorl.Flow("case.yaml") as flow:
    assert flow.slab.start == 0, "a fault of its own"
    flow.advance()"""
    assert "a fault of its own" in python(whorl, "-c", script, ranks=2, status=1)


@pytest.mark.gpu
@needs("torch")
@pytest.mark.parametrize("scene", ["on_torch", "leaks"])
def test_on_the_gpu(whorl, scene):
    python(whorl, SCENES, "gpu", scene)


@pytest.mark.parametrize(
    "library", ["numpy", pytest.param("torch", marks=[pytest.mark.gpu, needs("torch")])]
)
def test_the_feedback_examples_hold_the_energy(whorl, root, library):
    said = python(whorl, root / f"examples/python/feedback_{library}.py", "12")
    # The first error, 0.025, has fallen by e^8. What is left comes of holding the force for a step,
    # in which the dissipation, under 0.03, changes by less than 2%: 0.5 × 0.03 × 0.02.
    assert float(re.search(r"energy (\S+),", said)[1]) == pytest.approx(0.1, abs=3e-4)
