"""A sweep's like runs step together, and each keeps the bits that it has alone."""

import csv

import pytest
from outputs import sweep_results

FORCED = {
    "problem": "flow",
    "grid": 16,
    "initial": {"kind": "spectrum"},
    "physics": {"viscosity": 0.02},
    "forcing": {"kind": "constant-power", "power": 0.1},
    "time": {"end": 0.6},
    "output": {"fields_every": 0.25, "series_every": 0.1},
}
STUDIES = {
    "forced": FORCED | {"sweep": {"initial.seed": [1, 2, 3], "time.end": [0.3, 1]}},
    "two-forms": FORCED
    | {
        "grid": [32, 48],
        "forcing": {"kind": "random", "power": 0.1},
        "precision": "single",
        "sweep": {"initial.seed": [1, 2, 3], "dealias": ["two-thirds", "phase-shift"]},
    },
    "typed": FORCED
    | {
        "parameters": {"a": 1},
        "fields": {"c": "scalar"},
        "equations": {"c": "-advect(c) + lap(c)/50 + a*sin(x + t) - c*gaussian(c^2, 1)"},
        "sweep": {"parameters.a": [0.5, 1, 2, 4, 8]},
    },
    "walls": {
        "problem": "flow",
        "grid": [24, 16, 16],
        "initial": {"noise": 0.01},
        "physics": {"convection": {"rayleigh": 1e3}},
        "time": {"end": 0.3},
        "sweep": {"physics.convection.rayleigh": [1e3, 2e3, 3e3, 5e3]},
    },
}


def alone(whorl, case, folder):
    """The results of a sweep's runs, made in turn."""
    assert "a batch of" not in whorl("run", case, "output.directory=out", "--batch", 1).stdout
    return sweep_results(folder.rename(folder.with_name("alone")))


def statuses(folder):
    with open(folder / "sweep.csv", newline="") as file:
        return [row["status"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("name", STUDIES)
def test_each_run_keeps_its_bits(whorl, tmp_path, device, name):
    case = whorl.case(**STUDIES[name], device=device)
    expected = alone(whorl, case, tmp_path / "out")
    assert "at a time" in whorl("run", case, "output.directory=out", "--batch", 4).stdout
    assert sweep_results(tmp_path / "out") == expected


def test_a_gpu_takes_batches_by_default_and_a_cpu_does_not(whorl, device):
    said = whorl("run", whorl.case(**STUDIES["forced"], device=device), "time.end=0.3").stdout
    assert ("a batch of 3 runs, 3 at a time" in said) == (device == "gpu")


def test_a_run_that_blows_up_keeps_its_own_message_and_spares_the_others(whorl, tmp_path, device):
    sweep = [{"time.step": step, "time.end": 20 * step} for step in (0.01, 50, 0.02, 60)]
    case = whorl.case(**FORCED | {"output": {"directory": "out"}}, device=device, sweep=sweep)
    errors = whorl("run", case, "--batch", 4, status=1).stderr.splitlines()
    assert statuses(tmp_path / "out") == ["finished", "failed", "finished", "failed"]
    for step in 50, 60:
        (line,) = (line for line in errors if f"time.step-{step}:" in line)
        assert f"not finite at t = {2 * step}." in line


def test_a_stopped_batch_goes_on_to_the_same_bits(whorl, tmp_path, device):
    case = whorl.case(**STUDIES["forced"], device=device)
    expected = alone(whorl, case, tmp_path / "out")
    whorl("run", case, "output.directory=out", "time.max_steps=3", "--batch", 4, status=3)
    assert statuses(tmp_path / "out") == ["stopped"] * 4 + ["pending"] * 2
    whorl("run", case, "output.directory=out", "--batch", 5)
    assert sweep_results(tmp_path / "out") == expected


def test_the_plan_gives_the_batches_and_why_a_run_goes_in_turn(whorl):
    case = whorl.case(
        **FORCED, sweep={"grid": [32, 14, 512], "initial.seed": {"from": 1, "to": 70}}
    )
    plan = whorl("plan", case).stdout
    assert "70 runs, from index 0 on: 64 step together, in " in plan
    assert "70 runs, from index 70 on: in turn, since they run on cuFFT's plans" in plan
    assert "70 runs, from index 140 on: in turn, since one of them fills a GPU" in plan
    assert "8 step together" in whorl("plan", case, "grid=32", "--batch", 8).stdout
    assert "give --group-size 1" in whorl("plan", case, "grid=32", "--ranks", 2).stdout
