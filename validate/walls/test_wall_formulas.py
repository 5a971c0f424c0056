"""A case's own equations and quantities between walls, and the minimum-dissipation model."""

import re

import h5py
import numpy as np
import outputs
import pytest
from chebyshev import derivative, everything, points, run, snapshot, volume_mean

BOX = [1.5, 3, 2.5]


def gap(n, width=BOX[0]):
    return width * (1 + points(n)) / 2


def statistics(out):
    with h5py.File(out / "statistics.h5") as file:
        names = []
        file.visit(names.append)
        return {name: file[name][()] for name in names if isinstance(file[name], h5py.Dataset)}


def measured_flow(whorl, name, grid, **settings):
    """Its fields are polynomials of low degree, so that their products lose nothing to the cut."""
    return run(
        whorl,
        name,
        grid=grid,
        box=BOX[: len(grid)],
        walls={"speed": [0, 1], "values": {"dye": [0, 0]}},
        physics={"viscosity": 0.1, "scalars": [{"name": "dye"}]},
        definitions={
            "slopes": "dx(dye)*dx(dx(v)) + x*dy(dx(dye)) + lap(lap(dye))/100",
            "nested": "v*dx(x*dye^2) + lap(v*dye)",
        },
        initial={
            "kind": "formula",
            "fields": {"v": "(x/1.5)^3", "dye": "x^2*(1.5 - x)*(0.3 + sin(2pi*y/3))"},
        },
        time={"end": 0.01, "step": 0.01},
        output={
            "statistics_every": "ends",
            "fields_extra": ["slopes", "nested"],
            "means": ["slopes", "nested"],
            "extremes": ["nested"],
            "profiles": ["nested", "dye"],
            "spectra": ["nested", "dye"],
            "histograms": {
                "share": {"of": ["dye"], "range": [[-1, 1]], "bins": 5},
                "given": {"of": ["dye"], "range": [[-0.3, 0.6]], "bins": 3, "average": "nested"},
            },
        },
        **settings,
    )


@pytest.mark.parametrize("grid", [[16, 32, 16], [18, 40]], ids=["3d", "2d"])
def test_quantities_are_numpys(whorl, device, grid):
    out = measured_flow(whorl, "out", grid, device=device)
    fields = snapshot(out, 0)
    v, dye = fields["v"], fields["dye"]
    x = gap(grid[0]).reshape(-1, *[1] * (len(grid) - 1))

    def d(field, *axes):
        return d(derivative(field, axes[0], BOX), *axes[1:]) if axes else field

    def lap(field):
        return sum(d(field, axis, axis) for axis in range(len(grid)))

    exact = {
        "slopes": d(dye, 0) * d(v, 0, 0) + x * d(dye, 0, 1) + lap(lap(dye)) / 100,
        "nested": v * d(x * dye**2, 0) + lap(v * dye),
    }
    # The fourth derivative of T_n is n⁸/105 at a wall, and NumPy's has every degree's rounding.
    bound = 2.0**-52 * grid[0] ** 8 / 105 * (2 / BOX[0]) ** 4 / 100
    series, rows = outputs.series(out), statistics(out)
    for name, values in exact.items():
        assert np.abs(fields[name] - values).max() < bound, name
        assert series[f"{name}_mean"][0] == pytest.approx(volume_mean(values), abs=bound)
    nested = fields["nested"]
    close = {"abs": 1e-13}
    assert series["nested_max"][0] == nested.max()
    assert rows["position"] == pytest.approx(x.ravel())
    for name in ("nested", "dye"):
        profile = fields[name].reshape(grid[0], -1).mean(axis=1)
        assert rows[f"profiles/{name}"][0] == pytest.approx(profile, **close)
        waves = np.fft.rfft(fields[name].reshape(*grid[:2], -1)[..., 0], norm="forward")
        spectrum = rows[f"spectra_y/{name}"][0]
        powers = 2 * abs(waves[:, 1 : spectrum.shape[1]]) ** 2
        assert spectrum[:, 1:] == pytest.approx(powers, abs=1e-11)
    bins = [(low <= dye) & (dye < low + 0.4) for low in np.linspace(-1, 0.6, 5)]
    assert rows["histograms/share"][0] == pytest.approx(list(map(volume_mean, bins)), **close)
    bins = [(low <= dye) & (dye < low + 0.3) for low in (-0.3, 0, 0.3)]
    means = [volume_mean(inside * nested) / volume_mean(inside) for inside in bins]
    assert rows["histograms/given"][0] == pytest.approx(means, **close)


def test_a_typed_scalar_and_buoyancy_are_the_built_in_ones(whorl, device):
    """The copy's advection is in another form, and its diffusion in two parts."""
    built_in = everything(device=device, forcing={"kind": "none"})
    typed = everything(
        device=device,
        forcing={"kind": "none"},
        physics={"viscosity": 0.03, "rotation": built_in["physics"]["rotation"]},
        fields={"heat": "scalar", "dye": "scalar"},
        equations={
            "velocity": "[heat, 0, 0] + 0.02*lap(velocity)",
            "heat": "-advect(heat) + 0.04*lap(heat)",
            "dye": "-div(velocity*dye - 0.05*grad(dye)) + 0.02*lap(dye)",
        },
    )
    typed["walls"]["values"] = {"heat": [1, 0], "dye": [-1, 2]}
    for case in (built_in, typed):
        case["initial"] = {"kind": "rest", "noise": 0.3}
    expected, found = snapshot(run(whorl, "a", **built_in)), snapshot(run(whorl, "b", **typed))
    found["buoyancy"] = found.pop("heat")
    for name, values in expected.items():
        assert np.abs(found[name] - values).max() < 1e-12, name


STEADY = {
    "drag": (
        {"physics": {"viscosity": 1, "drag": 4}, "walls": {"pressure_gradient": 4}},
        {"v": lambda x: 1 - np.cosh(2 * x - 1) / np.cosh(1)},
    ),
    "tilted gravity": (
        {
            "physics": {"viscosity": 1, "buoyancy": {"diffusivity": 1}},
            "walls": {"values": {"buoyancy": [0.5, -0.5]}},
            "equations": {"velocity": "buoyancy*[cos(1) - 1, sin(1)]"},
        },
        {"v": lambda x: np.sin(1) * x * (1 - x) * (1 - 2 * x) / 12},
    ),
    "settling": (
        {"equations": {"c": "lap(c) + 2*dx(c)"}},
        {"c": lambda x: 1 + np.expm1(-2 * x) / np.expm1(-2)},
    ),
    "nonlinear diffusion": (
        {"equations": {"c": "lap(c) + lap(c^2)/100"}},
        {"c": lambda x: np.sqrt(2601 + 103 * x) - 50},
    ),
    "a source": (
        {"equations": {"c": "dx(dx(c)) + 2 - 6*x"}},
        {"c": lambda x: 1 + x - x**2 + x**3},
    ),
    "a mean gradient": (
        {
            "physics": {"viscosity": 1, "scalars": [{"name": "c", "gradient": [0, 6]}]},
            "walls": {"speed": [0, 1], "values": {"c": [1, 2]}},
        },
        {"c": lambda x: 1 + x**3},
    ),
}


@pytest.mark.parametrize("name", STEADY)
def test_the_default_step_reaches_exact_steady_states(whorl, name):
    """The slowest decay is at a rate of π², which leaves e⁻²⁹. The explicit diffusion is so
    weak that any step is stable."""
    case, exact = STEADY[name]
    usual = {"physics": {"viscosity": 1}, "walls": {"values": {"c": [1, 2]}}}
    if "c" in case.get("equations", {}):
        usual["fields"] = {"c": "scalar"}
    out = run(
        whorl,
        grid=[24, 4],
        box=[1, 1],
        initial={"kind": "rest"},
        time={"end": 3},
        output={"series_every": 0.02},
        **{**usual, **case},
    )
    for field, profile in exact.items():
        assert np.abs(snapshot(out)[field].T - profile(gap(24, 1))).max() < 1e-8
    series = outputs.series(out)
    for column in series:
        if column.endswith("residual"):
            assert abs(series[column][-1]) < 1e-6, column


def test_a_field_without_diffusion_has_no_condition(whorl, device):
    """Couette flow shears a wave and stretches a vector, up to the walls."""
    out = run(
        whorl,
        grid=[32, 16],
        box=[1, "2pi"],
        device=device,
        walls={"speed": [0, 1]},
        physics={"viscosity": 1},
        fields={"c": "scalar", "line": "vector"},
        equations={"c": "-advect(c) + cos(t)", "line": "dot(grad(velocity), line)"},
        initial={"kind": "laminar", "fields": {"c": "sin(y)", "line": "[1 + x, 0]"}},
        time={"end": 1, "step": 0.01},
    )
    x, y = np.meshgrid(gap(32, 1), np.arange(16) * np.pi / 8, indexing="ij")
    fields = snapshot(out)
    assert np.abs(fields["c"] - np.sin(y - x) - np.sin(1)).max() < 100 * 0.01**4 / 24 * 2
    assert np.abs(fields["line_y"] - (1 + x)).max() < 1e-11


def test_a_field_without_diffusion_may_leave_or_stop_at_a_wall(whorl):
    """It settles at the speed 1 - x, and so only leaves."""
    case = {
        "grid": [16, 4],
        "box": [1, 1],
        "walls": {"gradients": {"dye": [0, 0]}},
        "physics": {"viscosity": 1, "scalars": [{"name": "dye"}]},
        "fields": {"c": "scalar", "b": "scalar"},
        "initial": {"fields": {"c": "1 - x"}},
        "time": {"end": 1, "step": 0.01},
    }
    stopped = "dx(c) - dot(velocity, grad(b)) + dx(sin(pi*x)*b^2) - div(b*grad(dye))"
    out = run(whorl, equations={"c": "dx((1 - x)*c)", "b": f"0.01*({stopped})"}, **case)
    assert np.abs(snapshot(out)["c"].T - (1 - gap(16, 1)) * np.exp(-2)).max() < 1e-6
    wave = whorl.case(problem="flow", equations={"c": "dx(b)", "b": "dx(c)"}, **case)
    whorl.refuses("plan", wave, words="in through the lower wall")


def test_a_stiff_explicit_term_leaves_little_noise(whorl):
    """Most of the diffusion is explicit, so the step stays at the limit of its stability."""
    out = run(
        whorl,
        grid=[24, 4],
        box=[1, 1],
        walls={"kind": "no-slip"},
        physics={"viscosity": 1},
        fields={"c": "scalar"},
        equations={"c": "lap(c)/10 + (0.9 + 0*t)*lap(c)"},
        initial={"kind": "rest", "fields": {"c": "sin(pi*x)"}},
        time={"end": 0.1},
        output={"extremes": ["c"]},
    )
    series = outputs.series(out)
    exact = np.exp(-(np.pi**2) * series["time"]) * np.sin(np.pi * gap(24, 1)).max()
    assert series["c_max"] == pytest.approx(exact, rel=4 * 2e-4)  # a step beyond is taken back


def test_a_field_that_grows_from_zero_keeps_the_loose_tolerance(whorl):
    """It grows as t², and an eighth of the tolerance allows its mean a step of 0.07 t. That makes
    15 steps for each of 14 e-folds of t."""
    out = run(
        whorl,
        grid=[16, 4],
        walls={"gradients": {"c": [0, 0]}},
        physics={"viscosity": 1},
        fields={"c": "scalar"},
        equations={"c": "lap(c) + t*(2 + cos(x/2))"},
        time={"end": 1},
    )
    series = outputs.series(out)
    assert series["c_mean"][-1] == pytest.approx(1, rel=1e-10)
    assert series["step"][-1] < 300


@pytest.mark.parametrize(
    ("name", "value", "rate"), [("c", "exp(-t)", "-c"), ("v", "sin(2*t)", "2*cos(2*t)")]
)
def test_a_uniform_field_that_follows_its_walls_takes_few_steps(whorl, name, value, rate):
    """All its variation in space is the step's error."""
    out = run(
        whorl,
        grid=[32, 4],
        box=[2, 1],
        walls={"values": {"c": [1, 1]} | {name: [value, value]}},
        physics={"viscosity": 0.1, "scalars": [{"name": "c"}]},
        equations={name: rate},
        initial={"kind": "rest", "fields": {"c": "1"}},
        time={"end": 2, "max_steps": 150},
    )
    exact = np.exp(-2) if name == "c" else np.sin(4)
    assert snapshot(out)[name] == pytest.approx(exact, rel=2e-4)


def test_plan_describes_the_equations(whorl):
    said = whorl("plan", whorl.case(problem="flow", **stirred())).stdout
    assert "implicit in c: 0.05*lap(c)" in said


def test_scalars_without_terms_of_their_own_leave_room_in_the_budgets(whorl):
    names = [f"f{i}" for i in range(21)]
    case = whorl.case(
        problem="flow",
        grid=12,
        walls={"kind": "no-slip"},
        physics={"viscosity": 0.1, "scalars": [{"name": "dye"}]},
        fields=dict.fromkeys(names, "scalar"),
        equations=dict.fromkeys(names, "u"),
        time={"end": 1},
    )
    assert "implicit in f20: nothing" in whorl("plan", case).stdout


def stirred(**changes):
    case = everything(
        fields={"c": "scalar"},
        equations={
            "c": "-advect(c) + 0.05*lap(c) + dy(dy(c))/50 + c*dx(c*v)/5 + sin(3*t)*dx(dye)",
            "w": "c*dz(c) - x*w",
        },
        **changes,
    )
    case["physics"] |= {"drag": 0.3, "les": {"model": "amd"}}
    case["physics"]["scalars"][0]["gradient"] = [0, 0.5, 0]
    return case


def test_typed_runs_keep_their_bits_on_other_rank_counts(whorl, device):
    case = stirred(device=device, grid=[16, 16, 16], time={"end": 0.004})
    case["initial"] = {"noise": 0.3, "fields": {"c": "sin(2pi*x/3)*(1 + cos(2pi*y/3))"}}
    alone = run(whorl, "alone", **case)
    run(whorl, "shared", ranks=3, status=3, **case | {"time": {"end": 0.004, "max_steps": 3}})
    shared = run(whorl, "shared", ranks=2, **case)
    assert (alone / "series.csv").read_text() == (shared / "series.csv").read_text()
    for name, values in snapshot(alone).items():
        assert np.array_equal(values, snapshot(shared)[name]), name


def test_every_term_has_its_work_in_the_budgets(whorl):
    """Leaving out any one of them would be ten times the residual."""
    series = outputs.series(run(whorl, **stirred(time={"end": 0.11, "step": 0.005})))
    budgets = {
        "budget_residual": ["drag_dissipation", "les_dissipation", "equations_work"],
        "dye_residual": ["dye_les_dissipation", "dye_production"],
        "c_residual": ["c_work"],
    }
    for residual, works in budgets.items():
        assert 10 * abs(series[residual][-1]) < min(abs(series[name][-1]) for name in works)


@pytest.mark.parametrize("has_walls", [True, False], ids=["walls", "box"])
def test_the_minimum_dissipation_model_is_rozemas(whorl, device, has_walls):
    """Its viscosity, as a field, is typed too: that run then takes the same steps."""
    grid, modes = [16, 18, 20], np.array([11, 11, 13])
    case = {
        "grid": grid,
        "box": BOX,
        "device": device,
        "initial": {"kind": "rest", "noise": 1},
        "time": {"end": 0.02, "step": 0.01},
        **({"walls": {"speed": [0, 1]}} if has_walls else {}),
    }
    out = run(whorl, physics={"viscosity": 0.01, "les": {"model": "amd"}}, **case)
    squares = [f"{(side / count) ** 2 / 12}" for side, count in zip(BOX, modes, strict=True)]
    squares[0] += "*(pi/1.5)^2*x*(1.5 - x)" * has_walls
    sums = " + ".join(
        f"{square}*dot(d{axis}(velocity), dot(S, d{axis}(velocity)))"
        for square, axis in zip(squares, "xyz", strict=True)
    )
    typed = run(
        whorl,
        "typed",
        physics={"viscosity": 0.01},
        definitions={
            "S": "(grad(velocity) + transpose(grad(velocity)))/2",
            "eddy": f"max(-({sums}), 0)/norm(grad(velocity))^2",
        },
        equations={"velocity": "div(2*eddy*S)"},
        **case,
    )
    for name, values in snapshot(out).items():
        assert np.abs(values - snapshot(typed)[name]).max() < 1e-12
    loss = outputs.series(out)["les_dissipation"]
    assert loss == pytest.approx(-outputs.series(typed)["equations_work"], rel=1e-10)
    assert loss.min() > 1e-2


def test_the_minimum_dissipation_model_leaves_a_laminar_flow_alone(whorl):
    physics = {"viscosity": 0.01, "les": {"model": "amd"}}
    out = run(whorl, grid=12, walls={"bulk_velocity": 1}, physics=physics, time={"end": 1})
    series = outputs.series(out)
    assert np.abs(series["les_dissipation"]).max() < 1e-14
    assert series["energy"] == pytest.approx(0.6, abs=1e-13)


@pytest.mark.parametrize(
    "kind", [["no-slip", "free-slip"], ["free-slip", "no-slip"], "free-slip"], ids=str
)
def test_the_minimum_dissipation_model_passes_nothing_through_a_free_wall(whorl, kind):
    stress = [2, 5] if kind == "free-slip" else [5 if k == "free-slip" else None for k in kind]
    out = run(
        whorl,
        grid=[16, 10, 10],
        box=BOX,
        walls={"kind": kind, "gradients": {"v": stress, "dye": [2, 5]}},
        physics={"viscosity": 0.01, "scalars": [{"name": "dye"}], "les": {"model": "amd"}},
        initial={"noise": 1},
        time={"end": 0.02, "step": 0.01},
        output={"means": ["dye"]},
    )
    series = outputs.series(out)
    assert series["les_dissipation"].min() > 1e-2
    for name in ["dye_mean"] + ["bulk_velocity"] * (kind == "free-slip"):
        assert np.diff(series[name]) == pytest.approx(0.01 * 0.01 * 3 / BOX[0], abs=1e-14)


@pytest.mark.parametrize("kind", ["no-slip", "free-slip"])
def test_a_held_stream_under_a_drag_and_a_typed_push_is_brinkmans(whorl, device, kind):
    drag, push, layers = 0.4, 0.3, np.sqrt(0.4 / 0.1) * BOX[0] / 2
    out = run(
        whorl,
        grid=[32, 4],
        box=BOX[:2],
        device=device,
        walls={"kind": kind, "bulk_velocity": 1},
        physics={"viscosity": 0.1, "drag": drag},
        equations={"v": str(push)},
        time={"end": 0.2, "step": 0.1},
    )
    series = outputs.series(out)
    deficit = np.tanh(layers) / layers * (kind == "no-slip")
    assert series["pressure_gradient"] == pytest.approx(drag / (1 - deficit) - push, abs=1e-10)
    assert np.abs(series["budget_residual"]).max() < 1e-10


def test_the_nusselt_numbers_of_steady_rolls_agree_under_a_drag(whorl):
    out = run(
        whorl,
        grid=[24, 16],
        box=[1, 2],
        physics={"convection": {"rayleigh": 4000}, "drag": 0.1},
        initial={"noise": 0.1},
        time={"end": 120},
        output={"series_every": "ends"},
    )
    series = outputs.series(out)
    assert series["nusselt"][-1] > 1.4
    for name in ("flux", "viscous", "thermal"):
        assert series[f"nusselt_{name}"][-1] == pytest.approx(series["nusselt"][-1], rel=1e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("equations.c=-lap(lap(c))", "c has 4 derivatives along x"),
        ("equations.c=lap(c) + dx(c*lap(c))", "c has 3 derivatives along x"),
        ("equations.c=lap(c^3)", "c must diffuse"),
        ("equations.c=-lap(c)", "c must diffuse"),
        ("equations.c=(1 + t)*lap(c)", "c must diffuse"),
        ("equations.velocity=-lap(velocity)", "the velocity must diffuse"),
        ("equations.c=-advect(c) walls.values.u=[1,1]", "fluid passes the walls, so c must"),
        ("equations.c=-advect(c) + 0.1*dx(c)", "carry c in through the upper wall, so it must"),
        ("equations.c=-dx((1 - x)*c)", "carry c in through the lower wall"),
        ("equations.c=-c*dx(c)", "carry c in through"),
        ("equations.c=sin(t)*x*dx(c)", "carry c in through the upper wall"),
        ("equations.c=abs(dx(dy(c)))", "carry c in through"),
        ("equations.c=v*dx(c) walls.speed=[0,-1]", "carry c in through the upper wall"),
        ("equations.c=invlap(c)", "invlap needs a periodic box"),
        ("equations.c=c*fraclap(c, 0.5)", "fraclap needs a periodic box"),
        ("definitions.q=gaussian(c, 1)", "gaussian needs a periodic box"),
        ("definitions.q=dx(lap(lap(c)))", "up to 4 derivatives along x"),
        ("fields.c=solenoidal", "fields does not combine with walls if one is solenoidal"),
        ("physics.les.model=smagorinsky", "unless its model is amd"),
        ("output.profiles=[uv]", "has a profiles/uv of its own"),
    ],
)
def test_what_walls_cannot_take_is_refused_by_name(whorl, change, words):
    case = whorl.case(
        problem="flow",
        grid=12,
        walls={"kind": "no-slip"},
        physics={"viscosity": 0.1},
        fields={"c": "scalar"},
        definitions={"q": "u", "uv": "u*v"},
        time={"end": 1},
        output={"means": ["q"], "statistics_every": 1},
    )
    whorl.refuses("plan", case, *re.split(r" (?=walls)", change), words=words)
