"""Each wall's conditions, against exact solutions."""

import numpy as np
import outputs
import pytest
from chebyshev import derivative, points, run, snapshot, volume_mean

EPSILON = {"double": 2.0**-52, "single": 2.0**-23}


def values_of(formula, grid, box, t):
    axes = [np.arange(n) * length / n for n, length in zip(grid, box, strict=True)]
    axes[0] = box[0] * (1 + points(grid[0])) / 2
    places = dict(zip("xyz", np.meshgrid(*axes, indexing="ij"), strict=False))
    return eval(formula, {**vars(np), **places, "t": t}) + 0 * places["x"]


def error_of(out, exact, case):
    return max(
        np.abs(
            values - values_of(exact[name], case["grid"], case["box"], case["time"]["end"])
        ).max()
        for name, values in snapshot(out).items()
    )


def on_wall(formula, x):
    return formula.replace("(x", f"({x}").replace("*x", f"*{x}")


def start_of(exact):
    fields = {name: formula.replace("*t", "*0") for name, formula in exact.items()}
    return {"kind": "formula", "fields": fields}


def last_row(out):
    return {name: column[-1] for name, column in outputs.series(out).items()}


def errors_of_steps(whorl, case, exact, steps):
    sweep = run(whorl, **case, sweep={"time.step": steps})
    folders = sorted(folder for folder in sweep.iterdir() if folder.is_dir())
    folders.sort(key=lambda folder: last_row(folder)["step"])
    return [error_of(folder, exact, case) for folder in folders], folders


def test_a_stokes_layer_is_of_second_order(whorl, device):
    """One wall slides and the other pulls. A scalar has the same layer, the other way round."""
    layer = "exp(-2*x)*cos(4*t - 2*x)"
    slope = "2*exp(-2*x)*(sin(4*t - 2*x) - cos(4*t - 2*x))"
    exact = {"u": "0", "v": layer, "dye": layer}
    case = {
        "grid": [24, 4],
        "box": [1, 1],
        "device": device,
        "walls": {
            "kind": ["no-slip", "free-slip"],
            "values": {"v": ["cos(4*t)", None], "dye": [None, on_wall(layer, 1)]},
            "gradients": {"v": [None, on_wall(slope, 1)], "dye": [on_wall(slope, 0), None]},
        },
        "physics": {"viscosity": 0.5, "scalars": [{"name": "dye"}]},
        "initial": start_of(exact),
        "time": {"end": 1},
    }
    errors, folders = errors_of_steps(whorl, case, exact, [0.02, 0.01])
    assert errors[0] < (4 * 0.02) ** 2 / 12  # the trapezoidal rule's, for a whole step
    assert errors[0] / errors[1] == pytest.approx(4, rel=0.1)
    for folder, step in zip(folders, [0.02, 0.01], strict=True):
        series = outputs.series(folder)
        for residual, sink in (
            ("budget_residual", "dissipation"),
            ("dye_residual", "dye_dissipation"),
        ):
            assert np.abs(series[residual]).max() < (2 * 4 * step) ** 2 / 12 * series[sink].max()


def vortices(dimensions):
    """Taylor and Green's, which a stream carries. The walls cut through them at odd places. Along
    the walls their wavevector is (1, 0) or (0.6, 0.8)."""
    ky, kz = (1, 0) if dimensions == 2 else (0.6, 0.8)
    phase = f"({ky}*(y - 0.7*t){' + 0.8*z' if kz else ''})"
    cosine, sine = (f"{f}{phase}*exp(-0.2*t)" for f in ("cos", "sin"))
    exact = {
        "u": f"sin(x + 0.4)*{cosine}",
        "v": f"0.7 - {ky}*cos(x + 0.4)*{sine}",
        "dye": f"sin(x + 0.4)*{sine}",
    }
    gradients = {"v": [None, f"{ky}*sin(1.9)*{sine}"], "dye": [f"cos(0.4)*{sine}", None]}
    if kz:
        exact["w"] = f"-{kz}*cos(x + 0.4)*{sine}"
        gradients["w"] = [None, f"{kz}*sin(1.9)*{sine}"]
    values = {name: [on_wall(exact[name], 0), on_wall(exact[name], 1.5)] for name in exact}
    for name, pair in gradients.items():
        values[name][pair[0] is None] = None
    case = {
        "grid": [21, 8, 8][:dimensions],
        "box": [1.5, 2 * np.pi / ky, 2 * np.pi / 0.8][:dimensions],
        "walls": {"kind": ["no-slip", "free-slip"], "values": values, "gradients": gradients},
        "physics": {"viscosity": 0.1, "scalars": [{"name": "dye"}]},
        "initial": start_of(exact),
        "time": {"end": 0.5},
    }
    return case, exact


@pytest.mark.parametrize("dimensions", [2, 3])
def test_vortices_pass_through_the_walls(whorl, device, dimensions):
    case, exact = vortices(dimensions)
    errors, folders = errors_of_steps(whorl, case | {"device": device}, exact, [0.02, 0.01])
    assert errors[0] < (0.7 * 0.02) ** 2
    assert errors[0] / errors[1] > 3.6
    row, fields = last_row(folders[1]), snapshot(folders[1])
    velocity = [fields[name] for name in "uvw"[:dimensions]]
    slopes = np.array(
        [[derivative(c, axis, case["box"]) for axis in range(dimensions)] for c in velocity]
    )
    spin = ((slopes - slopes.swapaxes(0, 1)) ** 2).sum(axis=(0, 1))
    assert row["enstrophy"] == pytest.approx(volume_mean(spin) / 4, rel=1e-9)
    assert abs(row["budget_residual"]) < 0.01**2 * row["dissipation"]
    assert abs(row["dye_residual"]) < 0.01**2 * row["dye_dissipation"]


def test_a_formula_of_t_that_is_steady_until_the_end_has_the_steady_series(whorl):
    """What it does after the end, a jump to no value at all, must not show."""
    rows = [
        last_row(
            run(
                whorl,
                name,
                grid=[16, 8],
                box=[1, "2pi"],
                walls={"values": {"u": [f"0.3*sin(y){more}", 0], "dye": ["1 + sin(y)", 0]}},
                physics={"viscosity": 0.1, "scalars": [{"name": "dye"}]},
                time={"end": 0.5, "step": 0.125},
            )
        )
        for name, more in [("steady", ""), ("timed", " + (t > 0.5 ? sqrt(-t) : 0)")]
    ]
    for name in ("injection", "dye_production"):
        assert rows[1][name] == pytest.approx(rows[0][name], rel=1e-10)


@pytest.mark.parametrize(
    ("formula", "status", "words"),
    [
        ("sin(t)*sin(7*y)", 2, "100% of its variance would be aliased"),
        ("sin(3*y - t)", 2, "nothing of it is left"),
        ("y", 0, "is not periodic along y"),
    ],
)
def test_a_pattern_that_the_wall_cannot_hold_is_named(whorl, formula, status, words):
    case = whorl.case(
        problem="flow",
        grid=[12, 8],
        walls={"values": {"v": [None, formula]}},
        physics={"viscosity": 0.1},
        time={"end": 0.01},
    )
    done = whorl("run", case, status=status)
    assert words in done.stdout + done.stderr and "on the upper wall" in done.stdout + done.stderr


@pytest.mark.parametrize("precision", ["double", "single"])
def test_uniform_suction_keeps_its_profiles(whorl, device, precision):
    layer = "(1 - exp(-4*x))/(1 - exp(-4))"
    exact = {"u": "-0.4", "v": layer, "w": "0", "dye": "1 + exp(-2*x)"}
    case = {
        "grid": [32, 4, 4],
        "box": [1, 1, 1],
        "device": device,
        "precision": precision,
        "walls": {
            "values": {"u": [-0.4, -0.4], "v": [0, 1], "dye": [None, "1 + exp(-2)"]},
            "gradients": {"dye": [-2, None]},
        },
        "physics": {"viscosity": 0.1, "scalars": [{"name": "dye", "diffusivity": 0.2}]},
        "time": {"end": 0.2, "step": 0.01},
    }
    out = run(whorl, **case)
    # Of values up to 2: a rounding in each stage, and the start's, which its slope magnifies.
    bound = 2 * (60 * EPSILON[precision] + 21**2 * EPSILON["double"])
    assert error_of(out, exact, case) < bound
    stress = 0.4 / (1 - np.exp(-4))
    expected = {
        "friction_velocity_lower": stress**0.5,
        "friction_velocity_upper": (stress * np.exp(-4)) ** 0.5,
        "dye_flux_lower": 0.4,
        "dye_flux_upper": 0.4 * np.exp(-2),
    }
    row = last_row(out)
    assert {name: row[name] for name in expected} == pytest.approx(expected, abs=21**2 * bound)
    assert row["injection"] == pytest.approx(row["dissipation"], abs=21**2 * bound)
    assert row["dye_production"] == pytest.approx(row["dye_dissipation"], abs=21**2 * bound)


@pytest.mark.parametrize("start", ["laminar", "rest"])
def test_an_open_channel_under_a_stress(whorl, device, start):
    """From rest, its slowest mode falls by exp(-π² t/4), to 2e-13."""
    exact = {"u": "0", "v": "5*x - 1.5*x*x", "w": "-x"}
    case = {
        "grid": [12, 4, 4],
        "box": [1, 1, 1],
        "device": device,
        "walls": {
            "kind": ["no-slip", "free-slip"],
            "pressure_gradient": 3,
            "gradients": {"v": [None, 2], "w": [None, -1]},
        },
        "physics": {"viscosity": 1},
        "initial": {"kind": start},
        "time": {"end": 12 if start == "rest" else 0.1, "step": 0.02},
    }
    out = run(whorl, **case)
    assert error_of(out, exact, case) < 1e-11
    expected = {
        "friction_velocity_lower": 26**0.25,
        "friction_velocity_upper": 5**0.25,
        "injection": 14,
        "dissipation": 14,
    }
    row = last_row(out)
    assert {name: row[name] for name in expected} == pytest.approx(expected, rel=1e-10)


def test_a_heated_slot_has_a_cubic_profile(whorl, device):
    """Gravity is along the walls, and the heat is a field of the case's own."""
    exact = {"u": "0", "v": "x*(1 - x)*(1 - 2*x)", "T": "0.5 - x"}
    case = {
        "grid": [12, 4],
        "box": [1, 1],
        "device": device,
        "fields": {"T": "scalar"},
        "equations": {"T": "2*lap(T) - advect(T)", "v": "12*T"},
        "walls": {"values": {"T": [None, -0.5]}, "gradients": {"T": [-1, None]}},
        "physics": {"viscosity": 1},
        "time": {"end": 3, "step": 0.02},
    }
    out = run(whorl, **case)
    assert error_of(out, exact, case) < 1e-12  # exp(-π² t) is 1.4e-13
    row = last_row(out)
    assert [row["T_flux_lower"], row["T_flux_upper"]] == pytest.approx([2, 2], rel=1e-12)


STIRRED = "0.02*lap({0}) - advect({0})"


def stirred_dyes(whorl, device, terms, gradients, **settings):
    """On a grid that is too coarse for a mean to be kept by accuracy alone."""
    names = ["dye", *terms]
    out = run(
        whorl,
        grid=[16, 12, 12],
        box=[1, 2, 2],
        device=device,
        fields=dict.fromkeys(terms, "scalar"),
        equations={name: f"{STIRRED.format(name)} + {text}" for name, text in terms.items()},
        walls={"kind": ["no-slip", "free-slip"], "gradients": dict.fromkeys(names, gradients)},
        physics={"viscosity": 0.02, "scalars": [{"name": "dye"}]},
        initial={"noise": 0.5, "fields": dict.fromkeys(names, "1 + cos(pi*x)*cos(pi*y)^2/2")},
        time={"end": 0.4, "step": 0.01},
        **settings,
    )
    first, last = snapshot(out, 0), snapshot(out)
    return {name: volume_mean(last[name].astype(float) - first[name]) for name in names}


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_sealed_dye_is_conserved_to_rounding(whorl, device, precision):
    terms = {
        "a": "dx(sin(pi*x)*a^2)/5",
        "b": "div(0.002*b^2*grad(b) - velocity*b^2)",
        "c": "dx(x*(1 - x)*cos(t)*exp(c))/5 + dy(a*c)/5",
    }
    for name, gain in stirred_dyes(whorl, device, terms, [0, 0], precision=precision).items():
        assert abs(gain) < 120 * EPSILON[precision], name  # a rounding in each stage


def test_a_mean_gains_what_passes_through_the_walls(whorl, device):
    """The last flux is zero at first, and then passes the upper wall."""
    terms = {"a": "0.25", "b": "dx(t*x*(1 + 1e-12*b^2))"}
    gains = stirred_dyes(whorl, device, terms, [-1, "2 + cos(pi*z)"])
    diffused = 0.02 * 3 * 0.4
    assert gains["dye"] == pytest.approx(diffused, abs=120 * EPSILON["double"])
    assert gains["a"] == pytest.approx(diffused + 0.25 * 0.4, abs=120 * EPSILON["double"])
    assert gains["b"] == pytest.approx(diffused + 0.4**2 / 2, rel=0.01)


@pytest.mark.parametrize(
    ("walls", "critical", "wavenumber"),
    [
        ({"kind": ["no-slip", "free-slip"]}, 1100.65, 2.682),
        ({"gradients": {"buoyancy": [-1, -1]}}, 747.779, 1),
        ({"gradients": {"buoyancy": [-1, -1]}}, 846.031, 2),
    ],
)
def test_convection_sets_in_at_the_eigenvalue(whorl, device, walls, critical, wavenumber):
    """Of the linear problem, to the digits given."""
    rayleighs = [critical * (1 - 1e-4), critical * (1 + 1e-4)]
    sweep = run(
        whorl,
        grid=[24, 4],
        box=[1, 2 * np.pi / wavenumber],
        device=device,
        walls=walls,
        initial={"noise": 1e-6},
        time={"end": 80, "step": 0.4},
        output={"series_every": 40},
        sweep={"physics.convection.rayleigh": rayleighs},
    )
    energies = [
        outputs.series(folder)["energy"] for folder in sorted(sweep.glob("*/")) if folder.is_dir()
    ]
    growth = [np.log(energy[2] / energy[1]) for energy in energies]
    assert growth[0] < 0 < growth[1]
    assert np.interp(0, growth, rayleighs) == pytest.approx(critical, abs=0.005)


@pytest.mark.parametrize(
    "flux", ["exp(-((t - 7)/0.05)^2)/sqrt(pi)", "(7 < t < 7.05)*(1 + cos(2pi*y))"]
)
def test_the_chosen_step_finds_a_pulse_on_a_wall(whorl, device, flux):
    out = run(
        whorl,
        grid=[24, 4],
        box=[1, 1],
        device=device,
        walls={"gradients": {"dye": [0, flux]}},
        physics={"viscosity": 1, "scalars": [{"name": "dye"}]},
        time={"end": 20},
        output={"series_every": 20},
    )
    assert volume_mean(snapshot(out)["dye"]) == pytest.approx(0.05, rel=1e-3)
    assert last_row(out)["step"] < 1000


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_chosen_step_follows_a_wave_on_the_walls(whorl, device, precision):
    """No step may turn it by over 0.16. The thin cells at the walls would ask for 230 steps."""
    case, exact = vortices(2)
    case |= {"device": device, "precision": precision, "time": {"end": 2}}
    out = run(whorl, **case)
    assert error_of(out, exact, case) < 0.16**2 / 12
    assert last_row(out)["step"] < 100


def test_the_bits_survive_restarts_on_other_rank_counts(whorl, device):
    case, _ = vortices(3)
    case["physics"]["scalars"].append({"name": "ink"})
    case["walls"]["gradients"]["ink"] = ["1 + sin(0.8*z)", 0]
    case["time"]["end"] = 1
    case |= {"device": device, "output": {"series_every": 0.1}}
    whole = run(whorl, "whole", **case)
    case["time"]["max_steps"] = int(last_row(whole)["step"] * 3 // 4)
    run(whorl, "parts", **case, ranks=3, status=3)
    assert outputs.results(run(whorl, "parts", **case, ranks=2)) == outputs.results(whole)


def test_a_batch_of_unlike_conditions_has_the_bits_of_its_runs_alone(whorl, device):
    case = whorl.case(
        problem="flow",
        grid=[32, 32],
        box=[1, "2pi"],
        device=device,
        walls={"values": {"u": ["sin(y - t)/10", 0]}},
        physics={"viscosity": 0.1, "scalars": [{"name": "dye"}]},
        time={"end": 0.1, "step": 0.02},
        sweep={"walls.gradients.dye": [[1, 1], ["t*cos(y)", None], [None, 2]]},
    )
    for batch in "13":
        whorl("run", case, f"output.directory={batch}", "--batch", batch)
    assert outputs.sweep_results(whorl.folder / "3") == outputs.sweep_results(whorl.folder / "1")


@pytest.mark.parametrize(
    ("walls", "words"),
    [
        ({"values": {"u": [1, 0]}}, "walls.values.u: there is a net inflow"),
        ({"values": {"u": ["t*sin(y)^2", 0]}}, "walls.values.u: there is a net inflow"),
        ({"values": {"u": ["sign(sin(y))", 0]}}, "the mean of u over the grid's points is"),
        ({"gradients": {"u": [0, 0]}}, "u takes only values"),
        ({"gradients": {"v": [1, None]}}, "a no-slip wall takes no gradient"),
        ({"kind": "free-slip", "values": {"v": [None, 1]}}, "a free-slip wall takes no value"),
        ({"speed": [1, 0], "values": {"v": [2, None]}}, "walls.speed moves it too"),
        ({"values": {"dye": [1, 0]}, "gradients": {"dye": [None, 0]}}, "gives it a value there"),
        ({"values": {"age": [1, None]}}, "age has no diffusion, and so takes no condition"),
        ({"values": {"w": [1, 0]}}, "walls.values.w: "),
        ({"values": {"dye": ["x", 0]}}, "walls.values.dye, on the lower wall"),
        ({"values": {"dye": [0, "log(y)"]}}, "on the upper wall, is not finite"),
    ],
)
def test_conditions_that_cannot_hold_are_refused(whorl, walls, words):
    case = whorl.case(
        problem="flow",
        grid=[12, 8],
        walls=walls,
        fields={"age": "scalar"},
        equations={"age": "1 - advect(age)"},
        physics={"viscosity": 1, "scalars": [{"name": "dye"}]},
        time={"end": 1},
    )
    whorl.refuses("plan", case, words=words)
