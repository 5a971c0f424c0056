"""Choices that a case may combine: the one-half rule with the rest, and the subgrid models."""

import numpy as np
import outputs
import pytest


def short_case(whorl, device, **settings):
    defaults = {"problem": "flow", "device": device, "time": {"end": 0.04, "step": 0.01}}
    return whorl.case(**{**defaults, "output": {"directory": "out"}, **settings})


@pytest.mark.parametrize("walls", [False, True])
def test_one_half_is_two_thirds_on_the_same_modes(whorl, device, walls):
    """Both are exact for quadratic terms, and 21 and 16 points both retain |m| <= 5."""
    fields = {"velocity": "curl((x*(2pi - x)/10)^2*sin(y))"} if walls else {"u": "sin(y + cos(x))"}
    case = short_case(
        whorl,
        device,
        grid=[16, 16],
        initial={"kind": "formula", "fields": fields},
        physics={"viscosity": 0.1},
        **({"walls": {"kind": "no-slip"}} if walls else {}),
    )
    whorl("run", case, "time.end=0", "output.directory=start")
    branch = "run", case, "initial.kind=checkpoint", "initial.path=start/checkpoint.h5"
    whorl(*branch)
    whorl(*branch, "dealias=one-half", "grid=[21, 21]", "output.directory=half")
    whole, half = (
        outputs.datasets(whorl.folder / run / "checkpoint.h5") for run in ("out", "half")
    )
    # A few epsilons a stage. A derivative across the gap magnifies them by the degree squared.
    rounding = 1e-14 * (10**2 if walls else 1)
    for name in ("modes/u", "modes/v"):
        assert np.abs(whole[name] - half[name]).max() < rounding


def test_a_coarse_snapshot_keeps_the_modes_of_the_cases_rule(whorl, device):
    case = short_case(
        whorl,
        device,
        grid=[32, 32],
        dealias="one-half",
        initial={"kind": "formula", "fields": {"u": "sin(3*y) + sin(4*y)"}},
        physics={"viscosity": 0},
    )
    whorl("run", case, "output.fields_grid=[16, 16]", "output.fields_every=ends")
    u = outputs.datasets(outputs.snapshots(whorl.folder / "out")[0])["u"]
    assert np.abs(u - np.sin(3 * np.arange(16) * np.pi / 8)).max() < 1e-14


@pytest.mark.parametrize(
    ("model", "grid"), [("smagorinsky", [16, 64]), ("smagorinsky", [16, 64, 16]), ("spectral", 16)]
)
def test_a_model_drains_the_velocity_and_not_the_magnetic_field(whorl, device, model, grid):
    """Both fields point along x and vary along y, so neither acts on the other."""
    wave = 5 if model == "spectral" else 1
    case = short_case(
        whorl,
        device,
        grid=grid,
        initial={"kind": "formula", "fields": {"u": f"sin({wave}*y)", "bx": "sin(5*y)"}},
        physics={"viscosity": 0, "les": {"model": model}, "magnetic": {"diffusivity": 0.1}},
    )
    whorl("run", case)
    series = outputs.series(whorl.folder / "out")
    if model == "smagorinsky":  # (C Δ)² ⟨|du/dy|³⟩, which 64 points sum to within 64⁻⁴ × 100
        drain = (0.139 * np.pi / 5) ** 2 * 4 / (3 * np.pi)
    else:  # the shell of kmax holds all the energy
        drain = (0.267 + 9.21 * np.exp(-3.03)) * np.sqrt(0.25 / 5) * 5**2 / 2
    assert series["les_dissipation"][0] == pytest.approx(drain, rel=1e-5)
    assert series["energy"][-1] < series["energy"][0]
    assert series["magnetic_energy"] == pytest.approx(np.exp(-5 * series["time"]) / 4, rel=1e-13)
