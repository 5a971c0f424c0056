"""Forced flows and the series, from the command line."""

import re

import numpy as np
import outputs
import pytest
import yaml
from spectral import EPSILON, Box, modes_of

FORCES = {
    "constant-power": {"power": 0.3},
    "constant-energy": {},
    "random": {"power": 0.3, "correlation_time": 0.2},
}


def forced_case(whorl, kind, device="cpu", **sections):
    forcing = {"kind": kind, "band": [1, 3.3], **FORCES[kind], **sections.pop("forcing", {})}
    return outputs.noisy_case(whorl, device, forcing=forcing, **sections)


@pytest.mark.parametrize("kind", FORCES)
def test_a_restart_on_other_ranks_keeps_the_bits(whorl, tmp_path, device, kind):
    case = forced_case(whorl, kind, device, forcing={"until": 0.5}, time={"cfl": 0.2})
    whorl("run", case, "output.directory=whole")
    steps = outputs.report(tmp_path / "whole")["steps"]
    assert steps > 12
    whorl("run", case, f"time.max_steps={steps // 2}", ranks=2, status=3)
    whorl("run", case, ranks=5)
    assert outputs.results(tmp_path / "out") == outputs.results(tmp_path / "whole")
    series = outputs.series(tmp_path / "out")
    assert list(series["step"]) == list(range(steps + 1))
    assert 0.5 in series["time"]
    assert list(series["injection"] != 0) == list(series["time"] <= 0.5)


@pytest.mark.parametrize("kind", FORCES)
def test_the_columns_alone_close_the_budget(whorl, tmp_path, device, kind):
    case = forced_case(whorl, kind, device, physics={"viscosity": 0.02}, time={"end": 0.2})
    errors = []
    for step in (0.01, 0.005):
        whorl("run", case, f"time.step={step}", "--fresh")
        series = outputs.series(tmp_path / "out")
        loss = series["dissipation"]
        lost = step / 3 * (loss[:-2:2] + 4 * loss[1::2] + loss[2::2]).sum()
        gained = (series["injection"] * series["time_step"]).sum()
        change = series["energy"][-1] - series["energy"][0]
        errors.append((change - gained + lost, series["budget_residual"][1]))
    (coarse, coarse_residual), (fine, fine_residual) = np.abs(errors)
    assert coarse_residual / fine_residual > 2**3.5
    if kind == "random":
        # Simpson's rule meets a kink at every step, and errs by step/6 × step × its size.
        kink = 2 * 0.02 * 3.3**2 * np.abs(np.diff(series["injection"])).max()
        assert fine < 20 * 0.005**2 / 6 * kink
    else:
        assert coarse / fine > 2**3.5


def test_the_injection_is_the_mean_since_the_row_before(whorl, tmp_path):
    case = forced_case(whorl, "random", time={"end": 0.2})
    whorl("run", case, "time.step=0.0125", "output.directory=steps")
    rows = ("time.step=0.0125", "output.series_every=0.1")
    whorl("run", case, *rows, "time.max_steps=3", status=3)
    whorl("run", case, *rows)
    each = outputs.series(tmp_path / "steps")["injection"]
    expected = [each[0], each[1:9].mean(), each[9:].mean()]
    # A landing moves a step's length by a rounding or two.
    assert outputs.series(tmp_path / "out")["injection"] == pytest.approx(expected, rel=1e-12)


def test_sources_enter_each_budget_and_go_through_a_restart(whorl, tmp_path, device):
    """Every field varies along y alone and every vector points along x, so all is linear."""
    names = ("u", "bx", "drag")
    case = whorl.case(
        problem="flow",
        grid=[6, 8],
        device=device,
        initial={"kind": "formula", "fields": {"u": "0"}},
        physics={
            "viscosity": 0.1,
            "drag": 0.2,
            "magnetic": {"diffusivity": 0.3},
            "scalars": [{"name": "drag", "diffusivity": 0.5}],
        },
        forcing={
            "kind": "formula",
            "fields": dict.fromkeys(names, "sin(y)"),
            "modulation": "exp(-t)",
        },
        time={"end": 1, "step": 0.02},
        output={"directory": "out", "series_every": 0.5},
    )
    whorl("run", case, "output.directory=whole")
    whorl("run", case, "time.max_steps=33", status=3)
    whorl("run", case, ranks=2)
    assert outputs.results(tmp_path / "out") == outputs.results(tmp_path / "whole")

    # An amplitude that is damped at the rate d is (exp(-d t) - exp(-t)) / (1 - d).
    def work(d, t):
        return (np.exp(-2 * t) / 2 - np.exp(-(1 + d) * t) / (1 + d)) / (1 - d) / 2

    def mean_power(d):
        return (work(d, 1) - work(d, 0.5)) / 0.5

    def mean_square(d):
        return ((np.exp(-d) - np.exp(-1)) / (1 - d)) ** 2 / 2

    expected = {
        "injection": mean_power(0.3),
        "magnetic_injection": mean_power(0.3),
        "drag_injection": 2 * mean_power(0.5),
        "drag_dissipation": 2 * 0.5 * mean_square(0.5),
        "drag_dissipation_": 0.2 * mean_square(0.3),
    }
    series = outputs.series(tmp_path / "out")
    # No rate is above 2.
    assert {name: series[name][-1] for name in expected} == pytest.approx(expected, rel=0.04**4)


def test_the_series_equals_numpy(whorl, tmp_path, device):
    whorl("run", forced_case(whorl, "constant-power", device), ranks=2)
    row = {name: column[-1] for name, column in outputs.series(tmp_path / "out").items()}
    u = modes_of(outputs.velocity(outputs.snapshots(tmp_path / "out")[-1]))
    k = Box(outputs.GRID, outputs.BOX).k
    size = np.linalg.norm(k, axis=0)
    vorticity = 1j * np.cross(k, u, axis=0)
    energies = (abs(u) ** 2).sum(axis=0)[size > 0] / 2
    speed = np.sqrt(2 * energies.sum() / 3)
    dissipation = 0.01 * (abs(vorticity) ** 2).sum()
    taylor = np.sqrt(15 * 0.01 * speed**2 / dissipation)
    eta = (0.01**3 / dissipation) ** 0.25
    expected = {
        "injection": 0.3,
        "dissipation": dissipation,
        "helicity": (u * vorticity.conj()).real.sum(),
        "integral_scale": np.pi / (2 * speed**2) * (energies / size[size > 0]).sum(),
        "taylor_scale": taylor,
        "reynolds_lambda": speed * taylor / 0.01,
        "kolmogorov_scale": eta,
        "kmax_eta": eta * 4 * 2 * np.pi / 5,
    }
    # Sums of 1680 terms near 1 in all, each rounded.
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1680 * EPSILON)
    assert 0 < row["divergence"] < 4 * EPSILON


def test_scales_that_a_flow_lacks_are_zero(whorl, tmp_path):
    rest = {name: np.zeros(outputs.GRID) for name in "uvw"}
    case = forced_case(whorl, "random", physics={"viscosity": 0})
    outputs.write_datasets(tmp_path / "start.h5", **rest)
    assert "warning" not in whorl("run", case).stdout
    series = outputs.series(tmp_path / "out")
    assert np.isfinite(list(series.values())).all()
    assert series["taylor_scale"][0] == 0 < series["taylor_scale"][-1]
    assert not series["reynolds_lambda"].any()
    assert series["time_step"].max() <= 0.3 * 0.2 / 4


def test_kmax_eta_sets_the_viscosity_and_plan_foretells_the_flow(whorl, tmp_path, root):
    case = root / "config" / "forced.yaml"
    small = ("grid=32", "device=cpu", "precision=single", "output.directory=out")
    plan = whorl("plan", case, *small).stdout
    whorl("run", case, *small, "time.end=50", "output.series_every=0.5")
    used = yaml.safe_load((tmp_path / "out" / "case.yaml").read_text())
    assert used["physics"]["viscosity"] == pytest.approx((0.1 * (1.5 / 10) ** 4) ** (1 / 3))
    series = outputs.series(tmp_path / "out")
    mean = {name: column[series["time"] > 10].mean() for name, column in series.items()}
    # The energy, near 0.45, drifts by less than 0.2 while the force does 4 of work.
    assert mean["dissipation"] == pytest.approx(0.1, rel=0.05)
    # The manual promises a fifth.
    reynolds, turnover = map(float, re.search(r"Reλ near (\S+),.* time near (\S+),", plan).groups())
    assert mean["reynolds_lambda"] == pytest.approx(reynolds, rel=0.2)
    speed = np.sqrt(2 * mean["energy"] / 3)
    assert mean["integral_scale"] / speed == pytest.approx(turnover, rel=0.2)


def test_too_low_a_resolution_is_named_once(whorl):
    case = outputs.noisy_case(whorl)
    assert whorl("run", case, ranks=2).stdout.count("warning: kmax·η") == 1
    assert "kmax·η" not in whorl("run", case, "physics.viscosity=1", "--fresh").stdout


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        (["forcing.band=[1.1, 1.3]"], "forcing.band [1.1, 1.3] has no modes"),
        (["forcing.band=[0, 0.5]"], "has no modes"),
        (["forcing.band=[50, 60]"], "has no modes"),
        (["box=1"], "forcing.band [1, 2] has no modes"),
        (["forcing.band=[2, 1]"], "forcing.band must be"),
        (["forcing.band=2"], "forcing.band must be"),
        (["forcing.band=[3, 4]"], "forcing.band [3, 4] has no energy"),
        (["forcing.band=[1, 1]", "forcing.kind=constant-energy"], "has no energy"),
        (["forcing.power=-1"], "forcing.power must be"),
        (["forcing.until=-1"], "forcing.until must be"),
        (["forcing.kind=random", "forcing.correlation_time=0"], "forcing.correlation_time must"),
        (["physics.kmax_eta=1.5", "forcing.kind=random"], "physics.kmax_eta needs"),
        (["physics.kmax_eta=1e100"], "physics.kmax_eta gives no"),
    ],
)
def test_bad_forcing_is_refused_and_changes_nothing(whorl, tmp_path, overrides, words):
    case = whorl.case(
        problem="flow",
        grid=16,
        initial={"kind": "taylor-green"},
        physics={"viscosity": 0.1},
        forcing={"kind": "constant-power", "power": 0.1},
        time={"end": 0.1},
    )
    before = outputs.files(tmp_path)
    whorl.refuses("run", case, *overrides, words=words, ranks=2 if "energy" in words else None)
    assert outputs.files(tmp_path) == before


def test_a_refused_fresh_start_keeps_the_results(whorl, tmp_path):
    case = forced_case(whorl, "constant-power")
    whorl("run", case)
    before = outputs.results(tmp_path / "out")
    other = ("initial.kind=abc", "forcing.band=[4, 5]")
    whorl.refuses("run", case, *other, "--fresh", words="has no energy")
    assert outputs.results(tmp_path / "out") == before
