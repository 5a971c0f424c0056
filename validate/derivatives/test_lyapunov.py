"""output.lyapunov, against exact exponents, and through restarts and sweeps."""

import re

import h5py
import numpy as np
import pytest
from outputs import results, series, sweep_results

OUTPUT = {"directory": "out", "statistics_every": "never"}
FORCED = {
    "problem": "flow",
    "grid": [16, 20, 18],
    "initial": {"kind": "taylor-green", "noise": 0.5},
    "physics": {"viscosity": 0.02, "scalars": [{"name": "dye", "gradient": [1, 0, 0]}]},
    "forcing": {"kind": "constant-power", "power": 0.1},
    "time": {"end": 0.3},
    "output": OUTPUT | {"lyapunov": 2, "series_every": 0.25},
}
CHANNEL = {name: FORCED[name] for name in ("problem", "grid", "time", "output")} | {
    "walls": {"bulk_velocity": 1, "gradients": {"dye": [1, 1]}},
    "initial": {"kind": "laminar", "noise": 0.2},
    "physics": {"viscosity": 0.02, "scalars": [{"name": "dye"}]},
}


def exponents(whorl, count):
    rows = series(whorl.folder / "out")
    return np.array([rows[f"lyapunov_{i + 1}"] for i in range(count)])


def test_a_laminar_flows_exponents_are_its_decay_rates(whorl, device):
    """The flow is steady, so only the tangents that it carries can choose the step."""
    case = whorl.case(
        problem="flow",
        device=device,
        grid=[16, 16],
        box=["3pi", "2pi"],
        initial={"kind": "formula", "fields": {"u": "1", "v": "0.5"}},
        physics={"viscosity": 0.2},
        time={"end": 120},
        output=OUTPUT | {"lyapunov": 4, "series_every": 30},
    )
    whorl("run", case)
    # A step's error of 2e-4, in steps of about 0.2, is at most 1e-3 in a rate. Its size errs less.
    expected = -0.2 * np.array([4 / 9, 4 / 9, 1, 1])
    assert exponents(whorl, 4)[:, -1] == pytest.approx(expected, rel=1e-3)


def test_between_walls_too(whorl, device):
    """Plane averages decay at ν (n π/Lx)², and in so short a box all waves faster."""
    case = whorl.case(
        problem="flow",
        device=device,
        grid=[32, 16],
        box=[2, 0.5],
        walls={"speed": [-0.1, 0.1]},
        physics={"viscosity": 0.05},
        time={"end": 60},
        output=OUTPUT | {"lyapunov": 2, "series_every": 15},
    )
    whorl("run", case)
    expected = -0.05 * (np.pi / 2) ** 2 * np.array([1, 4])
    assert exponents(whorl, 2)[:, -1] == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("term", "exponent"), [("0.3*c", 0.3), ("0.3*sin(c)", 0.3), ("0.1*advect(c)", -0.5)]
)
def test_a_mean_counts_if_a_typed_term_can_change_it(whorl, term, exponent):
    case = whorl.case(
        problem="flow",
        device="cpu",
        grid=[8, 8],
        initial={"kind": "rest"},
        physics={"viscosity": 0.5, "scalars": [{"name": "c"}]},
        equations={"c": term},
        time={"end": 40},
        output=OUTPUT | {"lyapunov": 1, "series_every": 20},
    )
    whorl("run", case)
    assert exponents(whorl, 1)[0, -1] == pytest.approx(exponent, rel=1e-3)


def test_a_tangent_does_not_sink_into_the_rounding_of_another(whorl):
    case = whorl.case(
        problem="equations",
        device="cpu",
        precision="single",
        grid=[2, 2],
        fields=dict.fromkeys("AB", "scalar"),
        equations={"A": "-A", "B": "-25*B"},
        time={"end": 10},
        output=OUTPUT | {"lyapunov": 2, "series_every": 5},
    )
    whorl("run", case)
    assert exponents(whorl, 2)[:, -1] == pytest.approx([-1, -25], rel=1e-5)
    said = whorl("run", case, "output.lyapunov=3", "--fresh", status=1).stderr
    assert "tangent 3 is lost in rounding" in said


def test_the_exponents_of_lorenzs_equations_add_up_to_their_divergence(whorl):
    case = whorl.case(
        problem="equations",
        device="cpu",
        grid=[2, 2],
        fields=dict.fromkeys("ABC", "scalar"),
        equations={"A": "10*(B - A)", "B": "A*(28 - C) - B", "C": "A*B - 8/3*C"},
        initial={"fields": {"A": "-6", "B": "-7", "C": "22"}},
        time={"end": 20},
        output=OUTPUT | {"lyapunov": 3, "series_every": 10},
    )
    whorl("run", case)
    found = exponents(whorl, 3)[:, -1]
    assert found.sum() == pytest.approx(-41 / 3, rel=1e-3)
    assert found[0] > 0 > found[2]


@pytest.mark.parametrize("settings", [FORCED, CHANNEL], ids=["box", "walls"])
def test_a_restart_on_other_ranks_gives_the_same_bits(whorl, device, settings):
    command = "run", whorl.case(**settings, device=device)
    whorl(*command, "output.directory=whole")
    whorl(*command, "time.max_steps=5", ranks=3, status=3)
    assert series(whorl.folder / "out")["step"][-1] < 5, "it must stop between two rows"
    whorl.refuses(*command, "output.lyapunov=1", words="output.lyapunov")
    whorl(*command)
    assert results(whorl.folder / "out") == results(whorl.folder / "whole")
    assert exponents(whorl, 2)[:, 1:].all()


def test_a_batch_gives_the_bits_of_single_runs(whorl, device):
    case = whorl.case(**FORCED, device=device, sweep={"forcing.power": [0.1, 0.3]})
    whorl("run", case, "grid=[16, 20]", "physics.scalars=[]")
    whorl(
        "run", case, "grid=[16, 20]", "physics.scalars=[]", "--batch", 1, "output.directory=alone"
    )
    assert sweep_results(whorl.folder / "out") == sweep_results(whorl.folder / "alone")


@pytest.mark.parametrize("settings", [FORCED, CHANNEL], ids=["box", "walls"])
def test_tangents_leave_the_flow_and_its_statistics_alone(whorl, device, settings):
    case = whorl.case(**settings, device=device)
    words = "time.step=0.05", "output.statistics_every=0.1", "output.fields_extra=[pressure]"
    whorl("run", case, *words)
    whorl("run", case, *words, "output.lyapunov=0", "output.directory=plain")
    for name, values in series(whorl.folder / "plain").items():
        if name != "step_error":
            assert series(whorl.folder / "out")[name] == pytest.approx(values, abs=1e-12), name
    with (
        h5py.File(whorl.folder / "out/statistics.h5") as found,
        h5py.File(whorl.folder / "plain/statistics.h5") as plain,
    ):
        for name, item in plain.items():
            if isinstance(item, h5py.Dataset):
                assert found[name][()] == pytest.approx(item[()], abs=1e-11, nan_ok=True), name


def test_plan_counts_the_tangents_work_and_bench_leaves_them_out(whorl):
    def costs(count):
        words = "grid=64", "physics.scalars=[]", "equations.u=-u", f"output.lyapunov={count}"
        said = whorl("plan", whorl.case(**FORCED), *words).stdout
        return np.array([re.search(rf"{w} (\S+)", said)[1] for w in ("estimated", "moves")], float)

    assert costs(1) == pytest.approx(2 * costs(0), rel=0.01)  # they have up to three digits
    assert "checks: passed" in whorl("bench", "grid=8", "device=cpu", "output.lyapunov=1").stdout


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("forcing={kind: constant-energy}", "a constant-energy force has no derivative"),
        ("physics.les.model=spectral", "the spectral model has no derivative"),
        ("particles=[{name: dust, count: 3}]", "particles has no derivative"),
        ("output.lyapunov=8", "room for up to 7"),
    ],
)
def test_what_has_no_tangent_is_refused(whorl, setting, words):
    whorl.refuses("plan", whorl.case(**FORCED), setting, words=words)
