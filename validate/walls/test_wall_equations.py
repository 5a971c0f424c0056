"""A flow between walls obeys its equations and its conditions, to the method's order."""

import re

import numpy as np
import outputs
import pytest
from chebyshev import at, derivative, everything, points, run, snapshot

EPSILON = {"double": 2.0**-52, "single": 2.0**-23}


@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("drive", [{"pressure_gradient": 0.6}, {"bulk_velocity": 2.5}])
def test_laminar_profiles_stay_steady(whorl, device, precision, drive):
    out = run(
        whorl,
        grid=[16, 16, 16],
        box=[2, 3, 3],
        device=device,
        precision=precision,
        walls={"speed": [-1, 2], "values": {"buoyancy": [1, 3]}, **drive},
        physics={"viscosity": 0.1, "buoyancy": {"diffusivity": 0.2}},
        time={"end": 0.5, "step": 0.025},
    )
    x = 1 + points(16)[:, None, None]
    exact = {"u": 0, "v": -1 + 1.5 * x + 3 * x * (2 - x), "w": 0, "buoyancy": 1 + x}
    bound = 60 * 4 * EPSILON[precision]  # a rounding in each stage, of values up to 4
    for name, values in snapshot(out).items():
        assert np.abs(values - exact[name]).max() < bound, name
    last = {name: column[-1] for name, column in outputs.series(out).items()}
    expected = {
        "bulk_velocity": 2.5,
        "pressure_gradient": 0.6,
        "friction_velocity": 0.6**0.5,
        "reynolds_tau": 0.6**0.5 / 0.1,
        "nusselt": 1,
        "dissipation": 0.1 * (1.5**2 + 12),
        "injection": 0.1 * (1.5**2 + 12),
    }
    assert {name: last[name] for name in expected} == pytest.approx(expected, rel=10 * bound)


@pytest.mark.parametrize("grid", [[23, 12, 10], [48, 64]], ids=["3d", "2d"])
@pytest.mark.parametrize("kind", ["no-slip", "free-slip"])
def test_divergence_and_wall_conditions_hold_to_rounding(whorl, device, grid, kind):
    """From a start that has neither."""
    box, speed = [1.5, 3, 2][: len(grid)], [-1, 2] if kind == "no-slip" else [0, 0]
    out = run(
        whorl,
        grid=grid,
        box=box,
        device=device,
        walls={"kind": kind, "speed": speed, "bulk_velocity": 0.7, "values": {"dye": [3, -1]}},
        physics={"viscosity": 0.01, "scalars": [{"name": "dye"}]},
        initial={"kind": "formula", "fields": {"u": "cos(2pi*y/3)", "v": "x"}, "noise": 1},
        time={"end": 0.05},
    )
    for number in (0, -1):
        fields = snapshot(out, number)
        u, *along = (fields[name] for name in "uvw"[: len(grid)])
        # Each derivative of a polynomial may magnify its rounding by the degree squared.
        size = 8 * max(np.abs(values).max() for values in fields.values())
        bounds = [size * EPSILON["double"] * grid[0] ** (2 * order + 1) for order in (0, 1)]
        divergence = sum(derivative(c, axis, box) for axis, c in enumerate([u, *along]))
        assert np.abs(divergence).max() < bounds[1]
        assert np.abs(at(u, [-1, 1])).max() < bounds[0]
        assert np.abs(at(fields["dye"], [-1, 1]).T - [3, -1]).max() < bounds[0]
        order = int(kind == "free-slip")
        for values, ends in zip(along, [speed, [0, 0]], strict=False):
            assert np.abs(at(values, [-1, 1], order).T - ends).max() < bounds[order]
    assert outputs.series(out)["bulk_velocity"] == pytest.approx(0.7, abs=1e-14)


def test_every_term_is_that_of_the_equations(whorl):
    """NumPy takes the curl of the momentum equation, which leaves no pressure."""
    step, end = 1e-3, 0.15
    case = everything(grid=[72, 10, 10], time={"end": end, "step": step})
    output = {"from": end - 2.5 * step, "fields_every": step, "fields_extra": ["vorticity"]}
    out = run(whorl, **case, output=output)
    before, now, after = (snapshot(out, number) for number in (-3, -2, -1))
    box = case["box"]
    x, y, z = np.meshgrid(
        0.75 * (1 + points(72)), np.arange(10) * 0.3, np.arange(10) * 0.25, indexing="ij"
    )
    u = np.array([now[name] for name in "uvw"])
    gain = np.cos(3 * (end - step))

    def unexplained(name, diffusivity):
        slopes = [derivative(now[name], axis, box) for axis in range(3)]
        diffusion = sum(derivative(slopes[axis], axis, box) for axis in range(3))
        change = (after[name] - before[name]) / (2 * step)
        modes = np.fft.fft2(change + sum(u * slopes) - diffusivity * diffusion)
        modes[:, 4:-3] = modes[:, :, 4:-3] = 0
        return np.fft.ifft2(modes).real

    def curl(f):
        pairs = [(1, 2), (2, 0), (0, 1)]
        return np.array([derivative(f[b], a, box) - derivative(f[a], b, box) for a, b in pairs])

    force = gain * np.array(
        [np.sin(2 * np.pi * y / 3), x * np.cos(2 * np.pi * z / 2.5) + 0.1, x**2]
    )
    force -= 2 * np.cross(case["physics"]["rotation"], u, axisb=0, axisc=0)
    force[0] += now["buoyancy"]
    force[1] += 0.2
    gradient = np.array([unexplained(name, 0.05) for name in "uvw"]) - force
    errors = [
        curl(gradient),
        gradient[1:].mean(axis=(2, 3), keepdims=True),
        unexplained("buoyancy", 0.04),
        unexplained("dye", 0.07) - gain * x * (1.5 - x),
    ]
    # Next to a wall the stages leave a layer of lower order. Elsewhere the error is step² times the
    # terms' curvature in time, which is some 10 times their size. Their curl's size is 10.
    inner = np.abs(points(72)) < 0.8
    for error, size in zip(errors, [10, 1, 1, 1], strict=True):
        assert np.abs(error[..., inner, :, :]).max() < 100 * step**2 * size
    vorticity = [now[f"vorticity_{axis}"] for axis in "xyz"]
    assert np.abs(curl(u) - vorticity).max() < 1e-10


def test_errors_fall_spectrally_in_space(whorl):
    """A force holds a steady roll, with the stream function g(x) sin(y), against its own advection
    and the viscosity. With poles near the gap, its series ends only geometrically."""
    x = np.polynomial.Polynomial([-1, 1])
    numerator, denominator = (1 - x**2) ** 2, 1 + 4 * x**2
    g = []
    for power in range(1, 5):
        text = " + ".join(f"({c})*x^{n}" for n, c in enumerate(numerator.coef))
        g.append(f"(({text})/(1 + 4*(x - 1)^2)^{power})")
        numerator = numerator.deriv() * denominator - power * numerator * denominator.deriv()
    force = {
        "u": f"{g[0]}*{g[1]} - 0.5*({g[2]} - {g[0]})*cos(y)",
        "v": f"({g[1]}^2 - {g[0]}*{g[2]})*sin(y)*cos(y) + 0.5*({g[3]} - {g[1]})*sin(y)",
    }
    errors = []
    for nx in (25, 49, 73):
        out = run(
            whorl,
            f"n{nx}",
            grid=[nx, 8],
            box=[2, "2pi"],
            walls={"kind": "no-slip"},
            physics={"viscosity": 0.5},
            forcing={"kind": "formula", "fields": force},
            time={"end": 8, "step": 0.02},
        )
        profile = (1 - points(nx) ** 2) ** 2 / (1 + 4 * points(nx) ** 2)
        exact = np.outer(profile, np.cos(np.arange(8) * np.pi / 4))
        errors.append(np.abs(snapshot(out)["u"] - exact).max())
    # Poles at ±i/2 take a factor of the golden ratio off each degree, and each grid adds 16.
    assert np.log(errors[:-1]) - np.log(errors[1:]) == pytest.approx(
        [16 * np.log(1.618)] * 2, rel=0.1
    )


@pytest.mark.parametrize("drive", [{"pressure_gradient": 0.2}, {"bulk_velocity": 0.6}])
def test_errors_and_budget_residuals_fall_at_second_order_in_time(whorl, drive):
    case = everything(grid=[64, 4, 4], initial={"kind": "laminar", "noise": 0.05})
    del case["walls"]["pressure_gradient"]
    case["walls"] |= drive
    # The profile without rotation is far from steady with it, so the errors in time stand out.
    unrotated = {"physics": {**case["physics"], "rotation": [0, 0, 0]}, "time": {"end": 0}}
    run(whorl, "start", **{**case, **unrotated})
    case["initial"] = {"kind": "checkpoint", "path": "start/checkpoint.h5"}
    fields, residuals = [], []
    for steps in (10, 20, 40):
        case["time"] = {"end": 0.2, "step": 0.2 / steps}
        fields.append(snapshot(run(whorl, f"steps{steps}", **case)))
    for name in fields[0]:
        coarse, fine = (np.std(fields[i][name] - fields[i + 1][name]) for i in (0, 1))
        assert np.log2(coarse / fine) > 1.9, name

    case["initial"] = {"kind": "checkpoint", "path": "steps40/checkpoint.h5", "time": "keep"}
    for step in (0.004, 0.002):
        case["time"] = {"end": 0.2 + step, "step": step}
        series = outputs.series(run(whorl, f"audit{step}", **case))
        residuals.append([series[f"{name}_residual"][-1] for name in ("budget", "buoyancy", "dye")])
    assert np.log2(np.divide(*residuals)) == pytest.approx([2] * 3, abs=0.2), residuals


@pytest.mark.gpu
@pytest.mark.parametrize("precision", ["double", "single"])
@pytest.mark.parametrize("grid", [[32, 16, 16], [144, 20, 24], [512, 16, 16], [29, 16, 12]])
def test_a_gpu_agrees_with_the_cpu(whorl, precision, grid):
    case = everything(grid=grid, precision=precision, time={"end": 0.01, "step": 0.002})
    output = {"fields_extra": ["vorticity"], "statistics_every": "ends"}
    cpu, gpu = (run(whorl, kind, **case, device=kind, output=output) for kind in ("cpu", "gpu"))
    assert outputs.report(gpu)["pipeline"] == ("library" if grid[0] == 29 else "fused")
    # Each of 15 stages rounds the state, and its sweeps add up nx roundings in double. A derivative
    # along x may magnify that by nx².
    bound = 15 * 8 * (EPSILON[precision] + grid[0] * EPSILON["double"])
    for read in (snapshot, lambda out: outputs.datasets(out / "statistics.h5")):
        ours, theirs = read(cpu), read(gpu)
        for name, values in ours.items():
            slope = grid[0] ** 2 if re.search("vorticity|shear|pressure_variance", name) else 1
            error = np.abs(theirs[name] - values)
            # A ratio of moments errs by the field's error over its deviation, times the order. On a
            # wall, where that vanishes, the next point's stands in.
            if moment := re.fullmatch("profiles/(.*)_(skewness|flatness)", name):
                variance = moment[1] * 2 if moment[1] in "uvw" else f"{moment[1]}_variance"
                deviation = np.sqrt(np.abs(ours[f"profiles/{variance}"]))
                deviation[:, [0, -1]] = deviation[:, [1, -2]]
                error *= deviation / 4
            assert error.max() < bound * slope, name
