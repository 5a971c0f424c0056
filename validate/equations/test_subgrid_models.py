"""A step under each subgrid model, against the same step in NumPy."""

import numpy as np
import outputs
import pytest
from spectral import Box, assert_close

GRID, LENGTHS = [16, 20, 18], [5.0, 7.0, 6.0]
NAMES = ["u", "v", "w", "dye"]
STEP, VISCOSITY, CONSTANT, PRANDTL = 0.02, 0.003, 0.2, 0.7
BOX = Box(GRID, LENGTHS)
K = np.linalg.norm(BOX.k, axis=0)
KMAX = min((n - 1) // 3 * 2 * np.pi / length for n, length in zip(GRID, LENGTHS, strict=True))
SHARES = np.array([1, 1, 1, 1 / PRANDTL]).reshape(-1, 1, 1, 1)


def smagorinsky(fields):
    """The subgrid fluxes [field][axis], and each field's loss."""
    gradient = BOX.gradient(fields)
    strain = (gradient[:3] + gradient[:3].swapaxes(0, 1)) / 2
    eddy = (CONSTANT * np.pi / KMAX) ** 2 * np.sqrt(2 * (strain**2).sum(axis=(0, 1)))
    fluxes = -eddy * np.concatenate([2 * strain, gradient[3:] / PRANDTL])
    return fluxes, -(fluxes * gradient).sum(axis=1).mean(axis=(1, 2, 3))


def spectral_damping(fields):
    energy = BOX.density(fields[:3], fields[:3])[int(KMAX / BOX.width + 0.5)] / 2
    shape = 0.267 + 9.21 * np.exp(-3.03 * KMAX / np.where(K > 0, K, 1))
    return SHARES * shape * np.sqrt(energy / KMAX) * K**2


def one_step(fields, model):
    """Williamson's third-order scheme, with an integrating factor."""
    damping = VISCOSITY * K**2 + (spectral_damping(fields) if model == "spectral" else 0)
    state, rate = BOX.modes(fields), 0
    for a, b, span in (0, 1 / 3, 1 / 3), (-5 / 9, 15 / 16, 5 / 12), (-153 / 128, 8 / 15, 1 / 4):
        now = BOX.points(state)
        fluxes = now[:, None] * now[:3] + (smagorinsky(now)[0] if model == "smagorinsky" else 0)
        term = -1j * (BOX.k * BOX.modes(fluxes)).sum(axis=1)
        term[:3] -= BOX.k * (BOX.k * term[:3]).sum(axis=0) / np.where(K > 0, K, 1) ** 2
        decay = np.exp(-damping * span * STEP)
        rate = a * rate + term
        state, rate = decay * (state + b * STEP * rate), decay * rate
    return BOX.points(state)


@pytest.mark.parametrize("model", ["smagorinsky", "spectral"])
def test_a_step_and_its_dissipation_agree_with_numpy(whorl, tmp_path, device, model):
    noise = np.random.default_rng(5).normal(size=(len(NAMES), *GRID))
    outputs.write_datasets(tmp_path / "start.h5", **dict(zip(NAMES, noise, strict=True)))
    les = {"model": model, "constant": CONSTANT, "prandtl": PRANDTL}
    case = whorl.case(
        problem="flow",
        grid=GRID,
        box=LENGTHS,
        device=device,
        initial={"kind": "file", "path": "start.h5"},
        physics={"viscosity": VISCOSITY, "scalars": [{"name": "dye"}], "les": les},
        time={"end": STEP, "step": STEP, "scheme": "rk3"},
        output={"directory": "out", "fields_every": "ends"},
    )
    whorl("run", case, ranks=2)
    first, last = (
        np.array([outputs.fields(path)[name] for name in NAMES])
        for path in outputs.snapshots(tmp_path / "out")
    )
    assert_close(last, one_step(first, model), "the fields")

    for row, fields in enumerate([first, last]):
        squares = abs(BOX.modes(fields)) ** 2
        losses = (
            smagorinsky(fields)[1]
            if model == "smagorinsky"
            else (spectral_damping(fields) * squares).sum(axis=(1, 2, 3))
        )
        series = outputs.series(tmp_path / "out")
        assert_close(series["les_dissipation"][row], losses[:3].sum(), "the energy's loss")
        molecular = VISCOSITY * (K**2 * squares[3]).sum()
        assert_close(series["dye_dissipation"][row], 2 * (losses[3] + molecular), "the variance's")
