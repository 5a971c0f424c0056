"""What keeps a wrong flow from passing for a right one."""

import re

import numpy as np
import outputs
import pytest

TAYLOR_GREEN = {"initial": {"kind": "taylor-green"}, "physics": {"viscosity": 0.002}}
POWER = "forcing={kind: constant-power, power: 0.1}"


def small_case(whorl, **sections):
    settings = {"grid": 12, "device": "cpu", "time": {"end": 1}, "output": {"directory": "out"}}
    return whorl.case(problem="flow", **{**settings, **TAYLOR_GREEN, **sections})


@pytest.mark.parametrize(
    "overrides",
    [
        ["time.step=4", "time.end=8", "output.series_every=never"],
        ["time.step=4", "time.end=20", "output.checkpoint_every=never"],
        ["time.step=4", "time.end=60", POWER, "physics.viscosity=0.03"],
        ["time.step=0.1", "time.end=0.2", "physics.rotation=[0, 0, 40]"],
        ["time.step=0.5", "time.scheme=rk3", "physics.magnetic.mean=[0, 0, 5]"],
        ["time.step=2", "time.end=20", "dealias=phase-shift"],
        ["time.step=0.1", "physics.buoyancy.frequency=45"],
    ],
)
def test_a_fixed_step_that_ruins_the_flow_stops_the_run(whorl, tmp_path, overrides):
    stopped = whorl("run", small_case(whorl), *overrides, status=1).stderr
    assert re.search(r"has ruined .* at t = .* CFL number of .* time\.step below", stopped)
    if "output.series_every=never" not in overrides and POWER not in overrides:
        assert outputs.series(tmp_path / "out")["energy"].max() <= 0.125 * 1.01
    assert outputs.report(tmp_path / "out")["status"] == "failed"


def test_a_scalar_that_grows_alone_stops_the_run(whorl, tmp_path):
    """A uniform stream stays as it is under any step, but the noise that it carries does not."""
    shape = (8, 8, 8)
    dye = 300 + np.random.default_rng(0).normal(size=shape)
    rest = np.zeros(shape)
    outputs.write_datasets(tmp_path / "start.h5", u=rest + 1, v=rest, w=rest, dye=dye)
    physics = {"viscosity": 1, "scalars": [{"name": "dye", "diffusivity": 0}]}
    case = small_case(whorl, grid=8, initial={"kind": "file", "path": "start.h5"}, physics=physics)
    stopped = whorl("run", case, "time={step: 1.9, end: 3.8}", status=1, ranks=2)
    assert "has ruined dye" in stopped.stderr


def test_a_smaller_step_goes_on_from_the_last_good_checkpoint(whorl, tmp_path, device):
    output = {"directory": "out", "checkpoint_every": "step"}
    case = small_case(whorl, grid=24, device=device, time={"end": 8, "step": 1.25}, output=output)
    whorl("run", case, status=1)
    before = outputs.series(tmp_path / "out")
    assert len(before["time"]) > 2
    assert before["energy"].max() == 0.125
    assert "resuming" in whorl("run", case, "time.step=0.4", "output.checkpoint_every=8").stdout
    energy = outputs.series(tmp_path / "out")["energy"]
    assert energy.max() == 0.125 > energy[-1]


@pytest.mark.parametrize(
    "overrides",
    [
        ["forcing={kind: constant-power, power: 1e4}", "time.end=0.03"],
        ["forcing={kind: constant-energy, energy: 50}", "physics.viscosity=20", "time.end=0.1"],
        ["forcing={kind: random, power: 1, band: [3, 4]}", "physics.viscosity=20", "time.end=3"],
        ["physics.scalars=[{name: dye, gradient: [1e6, 0, 0]}]", "time.cfl=2", "time.end=5"],
        ["physics.magnetic.mean=[0, 3, 20]", "precision=single"],
        ["physics.buoyancy.frequency=8", "physics.viscosity=0", "time.scheme=rk3"],
        ["physics.viscosity=0", "precision=single", "time.end=20"],
        ["physics.hyperviscosity={order: 8, coefficient: 1e-4}", "time.cfl=2", "time.end=9"],
        ["initial.kind=abc", "physics.viscosity=30", "precision=single", "time={step: 1, end: 20}"],
    ],
)
def test_a_stable_flow_raises_no_alarm(whorl, overrides):
    whorl("run", small_case(whorl), *overrides)


def test_the_aliases_of_an_inviscid_flow_are_named_but_raise_no_alarm(whorl, tmp_path):
    inviscid = {"initial": {"kind": "spectrum"}, "physics": {"viscosity": 0}}
    case = small_case(whorl, dealias="phase-shift", time={"end": 15, "scheme": "rk3"}, **inviscid)
    assert whorl("run", case).stdout.count("aliases") == 1
    energy = outputs.series(tmp_path / "out")["energy"]
    assert energy[-1] > 1.01 * energy[0]
    assert "aliases" in whorl("plan", case).stdout


def test_plan_says_what_each_field_will_bear(whorl):
    physics = {"viscosity": 0.1, "scalars": [{"name": "salt", "diffusivity": 0.001}]}
    said = whorl("plan", small_case(whorl, grid=31, physics=physics), POWER).stdout
    # kmax is 10. The dissipation may reach ν³ kmax⁴, and for the scalar ν D² kmax⁴.
    assert re.findall(r"the dissipation is at most (\S+)", said) == ["10", "0.001"]
    assert said.count("warning") == said.count("salt will not be resolved") == 1


def test_rounding_alone_raises_no_alarm(whorl, tmp_path):
    """Transforms of 7 and 11 points round a uniform field."""
    shape = (7, 11, 7)
    rest = np.zeros(shape)
    outputs.write_datasets(tmp_path / "start.h5", u=rest, v=rest, w=rest, dye=rest + 300)
    physics = {"viscosity": 0, "magnetic": {"mean": [1, 2, 3]}, "scalars": [{"name": "dye"}]}
    start = {"kind": "file", "path": "start.h5"}
    case = small_case(whorl, grid=list(shape), initial=start, physics=physics, precision="single")
    whorl("run", case, "time.end=3")
    whorl("run", case, "time.end=3", POWER, "forcing.kind=random", "--fresh")


def test_a_scalar_is_resolved_by_batchelors_or_corrsins_scale(whorl, tmp_path):
    scalars = [
        {"name": "salt", "diffusivity": 0.002 / 16, "gradient": [1, 0, 0]},
        {"name": "heat", "diffusivity": 0.002 * 2, "gradient": [1, 0, 0]},
        {"name": "metal", "diffusivity": 1, "gradient": [1, 0, 0]},
    ]
    case = small_case(whorl, physics={"viscosity": 0.002, "scalars": scalars}, time={"end": 0.01})
    said = whorl("run", case).stdout
    found = dict(re.findall(r"warning: (\w+) is not resolved .* scale is ([\d.]+),", said))
    kmax_eta = outputs.series(tmp_path / "out")["kmax_eta"][-1]
    expected = {"salt": kmax_eta / 16**0.5, "heat": kmax_eta * 2**0.75}
    assert {name: float(text) for name, text in found.items()} == pytest.approx(expected, abs=1e-3)


def test_a_hyperviscous_run_checks_its_fields_and_reports_its_dissipation(whorl, tmp_path):
    physics = {
        "viscosity": 0,
        "hyperviscosity": {"order": 4, "coefficient": 1e-9},
        "scalars": [{"name": "dye", "gradient": [0, 1, 0]}],
    }
    case = small_case(whorl, physics=physics, time={"end": 0.1})
    said = whorl("run", case).stdout
    assert said.count("the velocity is not resolved") == said.count("dye has no diffusion") == 1
    shown = float(re.findall(r"dissipation (\S+),", said)[-1])
    lost = outputs.series(tmp_path / "out")["hyperviscous_dissipation"][-1]
    assert shown == pytest.approx(lost, rel=1e-5)
    enough = ("physics.hyperviscosity.coefficient=1e-3", "physics.scalars=[]")
    assert "warning" not in whorl("run", case, *enough, "--fresh").stdout


def test_a_coarse_axis_is_named_and_a_flat_one_is_not(whorl, tmp_path):
    case = small_case(whorl, initial={"kind": "spectrum"}, time={"end": 0})
    assert "far coarser along y" in whorl("run", case, "grid=[24, 4, 24]").stdout
    flat = whorl("run", case, "grid=[24, 24, 1]", "--fresh").stdout
    assert "coarser" not in flat
    assert "warning: kmax·η" in flat


def test_a_decay_that_single_precision_loses_is_named(whorl):
    case = small_case(whorl, grid=6, initial={"kind": "abc"}, time={"end": 0.02, "step": 0.002})
    slow = "physics.viscosity=2e-6"
    assert whorl("run", case, slow, "precision=single").stdout.count("round away the decay") == 1
    assert "round away" not in whorl("run", case, slow, "--fresh").stdout
    for step in ("time.step=0.002", "time={end: 0.02}"):
        assert "round away" not in whorl("run", case, "precision=single", step, "--fresh").stdout
    branch = "initial={kind: checkpoint, path: out/checkpoint.h5, time: keep}"
    later = (branch, "time.end=0.04", "time.cfl=1", "output.directory=branch")
    assert "round away" not in whorl("run", case, "precision=single", *later).stdout


def test_the_residual_is_not_measured_on_a_sliver(whorl, tmp_path):
    output = {"directory": "out", "fields_every": 0.5}
    time = {"end": 0.7, "step": 0.0499999}
    whorl("run", small_case(whorl, precision="single", time=time, output=output))
    series = outputs.series(tmp_path / "out")
    assert series["time_step"][11] < 2e-6
    residual = series["budget_residual"]
    assert residual[10] == residual[11] != residual[12] == residual[13]
    # Each of five stages rounds the energy, which is 0.125.
    assert abs(residual).max() < 5 * 2**-23 * 0.125 / 0.05
