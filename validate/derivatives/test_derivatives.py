"""jvp and vjp, against Taylor's theorem, each other and exact solutions: derivative_scenes.py."""

import importlib.util
import os
import re
from pathlib import Path

import pytest
from conftest import ROOT

SCENES = Path(__file__).with_name("derivative_scenes.py")
EXAMPLES = ROOT / "examples/derivatives"
needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs PyTorch")


def seeded(scene, device):
    """On a GPU, each system compiles three stages of its own."""
    count = int(os.environ.get("WHORL_RANDOM_SYSTEMS", 4 if device == "gpu" else 12))
    return [f"{scene}:{seed}" for seed in range(count)]


def test_each_built_in_physics(whorl, device):
    whorl.python(SCENES, device, "each_physics", "single:waves", "single:sealed", "hardly_viscous")


def test_random_systems(whorl, device):
    whorl.python(SCENES, device, "edges", *seeded("random_system", device))


def test_random_systems_between_walls(whorl, device):
    whorl.python(SCENES, device, *seeded("random_walls", device))


def test_chosen_steps_chains_and_refusals(whorl, device):
    whorl.python(
        SCENES,
        device,
        "chosen_steps",
        "waves_at_rest",
        "hidden_rates",
        "silent_terms",
        "substeps_between_walls",
        "slopes_of_numbers",
        "recovery",
        "chain:power",
        "chain:channel",
        "refusals",
        "ctrl_c",
    )


def test_the_bits_depend_neither_on_the_ranks_nor_on_what_is_stored(whorl, device):
    whorl.python(SCENES, device, "bits:alone")
    whorl.python(SCENES, device, "bits:shared", ranks=2)
    alone, shared = (
        sorted(line for file in whorl.folder.glob(name) for line in file.read_text().splitlines())
        for name in ("alone.*", "shared.*")
    )
    assert alone == shared != []


@needs_torch
def test_pytorch_differentiates_chained_calls(whorl, device):
    whorl.python(SCENES, device, "on_torch:waves", "on_torch:sealed")


def example(whorl, name, *arguments):
    """Gives the last number that it printed after some words."""
    said = whorl.python(EXAMPLES / f"{name}.py", *map(str, arguments))
    return lambda words: float(re.findall(words + r" (-?[.\d]+(?:e[-+]\d+)?)", said)[-1])


def test_the_example_recovers_a_viscosity_and_a_start(whorl):
    after = example(whorl, "assimilate", 16)
    assert after("viscosity") == pytest.approx(0.02, rel=1e-4)
    assert after("of the start") < 1e-4


@needs_torch
def test_the_example_trains_a_closure(whorl):
    assert example(whorl, "closure", 2)("error is") < 0.8


def test_the_example_finds_the_optimal_growth(whorl):
    assert example(whorl, "optimal_growth", 32)("growth") == pytest.approx(1184.6, rel=1e-3)


def test_the_example_finds_nagatas_equilibrium(whorl):
    """This grid errs by 1%. check_examples.py takes one that does not."""
    after = example(whorl, "nagata", 20, 10, 12)
    assert after("with a dissipation of") == pytest.approx(1.56173, rel=1e-2)
    assert after("eigenvalue") > 0
