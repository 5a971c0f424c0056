"""Scenes, as in scenes.py, of whorl.Ensemble. They ask for batches, which a CPU would not make."""

import warnings

import numpy as np
import pytest
import whorl
from scenes import DEVICE, ROUNDING, play, refused

VISCOSITIES = np.array([0.1, 0.2, 0.3, 0.4, 0.5])
DECAY = {
    "problem": "flow",
    "grid": [16, 24],
    "device": DEVICE,
    "parameters": {"nu": 0.1},
    "initial": {"kind": "formula", "fields": {"u": "sin(y)"}},
    "physics": {"viscosity": "nu"},
    "time": {"end": 1, "step": 0.125},
    "sweep": {"parameters.nu": VISCOSITIES},
}


def assert_decayed(ensemble, exponents):
    expected = np.exp(-exponents)[:, None, None] * np.sin(ensemble.coordinates[1])
    assert np.allclose(ensemble.get("u"), expected, 0, ROUNDING)
    assert np.allclose(ensemble.means["energy"], np.exp(-2 * exponents) / 4, 0, ROUNDING)


def decay():
    for batch in 1, 4:
        with whorl.Ensemble(DECAY, batch=batch) as ensemble:
            assert ensemble.shape == (5, 16, 24) and ensemble.runs[1] == "parameters.nu-0.2"
            assert ensemble.swept == {"parameters.nu": list(VISCOSITIES)}
            ensemble.step()
            ensemble[3].step()
            assert list(ensemble.steps) == [1, 1, 1, 2, 1]
            ensemble.advance(0.5)
            assert_decayed(ensemble, VISCOSITIES / 2)
            ensemble.set_parameters(nu=VISCOSITIES[::-1])
            ensemble.advance()
            assert_decayed(ensemble, np.full(5, 0.3))

            wave = np.sin(ensemble[0].coordinates[1])
            ensemble.set(u=wave)
            ensemble.time = 0
            ensemble.set_parameters(nu=0)
            ensemble.set_force(u=np.arange(5)[:, None, None] * wave)
            ensemble.advance()
            assert_decayed(ensemble, -np.log1p(np.arange(5)))
            first = ensemble[0]
        with refused("closed"):
            first.step()


def writing():
    """test_flow.py compares driven/ with what `whorl run` made of case.yaml."""
    options = {"overrides": ["output.directory=driven"], "write": True, "batch": 4}
    with whorl.Ensemble("case.yaml", **options) as ensemble:
        ensemble.advance(0.2)
    with whorl.Ensemble("case.yaml", **options) as ensemble:
        assert np.all(ensemble.time == 0.2)
        ensemble.advance()


def blow_up():
    steps = {"time.step": [0.01, 50, 0.02]}
    case = DECAY | {"initial": {"kind": "spectrum"}, "physics": {"viscosity": 1e-6}}
    with whorl.Ensemble(case | {"sweep": steps, "time": {"end": 1e4}}, batch=3) as ensemble:
        warnings.simplefilter("ignore")
        for _ in range(8):
            try:
                ensemble.step()
            except whorl.Error as error:
                assert "1 of 3 runs failed, and the others went on. time.step-50: " in str(error)
        assert ensemble.steps[0] == ensemble.steps[2] == 8 > ensemble.steps[1]
        assert list(np.isnan(ensemble.means["energy"])) == [False, True, False]
        ensemble[1].set(u=np.zeros(ensemble.grid), v=np.zeros(ensemble.grid))
        ensemble.step()


def mistakes():
    with refused("share a grid and a precision"):
        whorl.Ensemble(DECAY | {"sweep": {"grid": [[16, 16], [16, 32]]}})
    with refused("takes a case with a sweep"):
        whorl.Ensemble({key: DECAY[key] for key in DECAY if key != "sweep"})
    with refused("an ensemble does"):
        whorl.Flow(DECAY)
    coarse = DECAY | {"initial": {"kind": "spectrum"}, "sweep": {"parameters.nu": [1, 1e-5]}}
    with pytest.warns(UserWarning, match="^parameters.nu-1.0e-05: .*not resolved"):
        with whorl.Ensemble(coarse, batch=2) as ensemble:
            ensemble.step()
    with whorl.Ensemble(DECAY, batch=5) as ensemble:
        with refused("u is for 4 runs, but the ensemble has 5"):
            ensemble.set(u=np.zeros((4, 16, 24)))
        with refused("out must be an array of the shape"):
            ensemble.get("u", np.zeros((16, 24)))
        ensemble[2].advance(0.5)
        with refused("parameters.nu-0.3: until is 0.25"):
            ensemble.advance(0.25)
        assert list(ensemble.time) == [0, 0, 0.5, 0, 0]


def on_ranks():
    with refused("an ensemble takes one rank"):
        whorl.Ensemble(DECAY)


def tensors():
    import torch

    with whorl.Ensemble(DECAY) as ensemble:
        u = torch.empty(ensemble.shape, dtype=torch.float64, device=f"cuda:{ensemble.gpu}")
        ensemble.get("2*u", out=u)
        ensemble.set(u=u)
        ensemble.advance()
        assert_decayed(ensemble, VISCOSITIES - np.log(2))


play(globals())
