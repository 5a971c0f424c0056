"""Interpolation, paths and records, against exact sums and known solutions."""

import itertools

import numpy as np
import pytest
from outputs import fields, snapshots, write_datasets
from particle_files import fourier_sum, last_family, particle_files, read_family

BOX = (2.0, 3.0, 5.0)
SIZES = (4, 6, 8)


def run(whorl, name, particles, *overrides, ranks=None, **settings):
    settings = {"physics": {"viscosity": 0.01}, "time": {"end": 0}, **settings}
    case = whorl.case(problem="flow", particles=particles, **settings)
    outputs = (f"output.directory={name}", "output.fields_every=ends")
    whorl("run", case, *outputs, *overrides, ranks=ranks)
    return whorl.folder / name


def probes(whorl, grid, **keys):
    """One family for each size: anywhere, on each plane, at the box's edges and far outside."""
    box = np.array(BOX[: len(grid)])
    anywhere = np.random.default_rng(3).random((60, len(grid)))
    planes = anywhere[: grid[0]].copy()
    planes[:, 0] = np.arange(grid[0]) / grid[0]
    edges = np.outer([0, 1, -1, -1e-17, 1 - 1e-16, 1e-300], np.ones(len(grid)))
    far = anywhere[:4] + np.array([[7], [-13], [1e9], [-1e15]])
    positions = np.vstack([anywhere, planes, edges, far]) * box
    write_datasets(whorl.folder / "probes.h5", position=positions)
    family = {"path": "probes.h5", "fixed": True, **keys}
    return positions, [{"name": f"p{size}", "interpolation": size, **family} for size in SIZES]


def lagrange(field, positions, size):
    """The textbook's formula, point by point."""
    nodes = np.arange(size) - (size // 2 - 1)
    found = []
    for position in positions:
        values = field
        for x, n, length in zip(position, field.shape, BOX, strict=False):
            cell, fraction = divmod(np.fmod(x, length) * n / length, 1)
            weights = [
                np.prod((fraction - nodes[nodes != i]) / (i - nodes[nodes != i])) for i in nodes
            ]
            values = np.tensordot(weights, values[(int(cell) + nodes) % n], 1)
        found.append(values)
    return np.array(found)


@pytest.mark.parametrize(
    ("grid", "ranks", "precision"), [([9, 11, 14], 4, "double"), ([16, 8], 3, "single")]
)
def test_interpolation_is_lagranges(whorl, device, grid, ranks, precision):
    """Of 4 ranks on 9 planes, the last has none, and a stencil can reach all the others."""
    positions, families = probes(whorl, grid)
    initial = {"kind": "formula", "fields": {"u": "0.3"}, "noise": 1}
    box = list(BOX[: len(grid)])
    settings = {"grid": grid, "box": box, "initial": initial, "precision": precision}
    out = run(whorl, "out", families, ranks=ranks, device=device, **settings)
    flow = fields(snapshots(out)[0])
    for size in SIZES:
        found = last_family(out, f"p{size}")
        assert (found["position"] == positions).all()
        assert not found["velocity"].any()
        for values, name in zip(found["fluid_velocity"].T, "uvw", strict=False):
            # A fraction of a cell has 47 bits, or a float's 24, and each axis adds its error.
            rounding = 20 * 2.0 ** (-47 if precision == "double" else -24) * abs(flow[name]).max()
            assert abs(values - lagrange(flow[name], positions, size)).max() < rounding


@pytest.mark.parametrize("grid", [[16, 20, 24], [16, 20]], ids=["3d", "2d"])
def test_each_interpolation_has_its_order(whorl, device, grid):
    z = "+2*pi*z/5" if len(grid) == 3 else ""
    waves = {"u": f"sin(pi*x+2*pi*y/3{z})", "v": f"cos(pi*x-4*pi*y/3{z})"}
    box = list(BOX[: len(grid)])
    settings = {"box": box, "initial": {"kind": "formula", "fields": waves}, "device": device}
    positions, families = probes(whorl, grid)
    outs = [run(whorl, f"x{i}", families, grid=[i * n for n in grid], **settings) for i in (1, 2)]
    flow = fields(snapshots(outs[0])[0])
    exact = np.array([fourier_sum(flow[name], box, positions) for name in "uvw"[: len(grid)]]).T
    for size in SIZES:
        found = [last_family(out, f"p{size}")["fluid_velocity"] for out in outs]
        coarse, fine = (np.linalg.norm(values - exact) for values in found)
        assert np.log2(coarse / fine) == pytest.approx(size, abs=0.3)


# A Beltrami flow, which only decays. On 8 points, interpolation errs by about 1e-8.
VISCOSITY = 0.5
ABC = {"u": "0.5*sin(z)+0.3*cos(y)", "v": "0.4*sin(x)+0.5*cos(z)", "w": "0.3*sin(y)+0.4*cos(x)"}
STARTS = 2 * np.pi * np.random.default_rng(4).random((30, 3))
GRAVITY = [0.2, 0, -0.5]


def abc(position, time):
    x, y, z = position.T
    names = {"x": x, "y": y, "z": z, "sin": np.sin, "cos": np.cos}
    return np.exp(-VISCOSITY * time) * np.array([eval(ABC[name], names) for name in "uvw"]).T


def exact_paths(response_time=0, steps=400):
    """Positions and velocities at t = 1, by the classical Runge-Kutta scheme in tiny steps."""

    def rate(state, time):
        u = abc(state[0], time)
        if response_time == 0:
            return np.array([u, 0 * u])
        return np.array([state[1], (u - state[1]) / response_time + GRAVITY])

    state, h = np.array([STARTS, abc(STARTS, 0)]), 1 / steps
    for time in h * np.arange(steps):
        a = rate(state, time)
        b = rate(state + h / 2 * a, time + h / 2)
        c = rate(state + h / 2 * b, time + h / 2)
        state = state + h / 6 * (a + 2 * b + 2 * c + rate(state + h * c, time + h))
    return state


def in_abc(whorl, device, step, families, *overrides):
    start = {"positions": STARTS.tolist(), "interpolation": 8}
    return run(
        whorl,
        f"step-{step}",
        [{**family, **start} for family in families],
        *overrides,
        grid=32,
        device=device,
        initial={"kind": "formula", "fields": ABC},
        physics={"viscosity": VISCOSITY},
        time={"end": 1, "step": step},
    )


@pytest.mark.parametrize(
    ("scheme", "dealias", "order"),
    [("rk4", "two-thirds", 4), ("rk3", "two-thirds", 3), ("rk4", "phase-shift", 4)],
)
def test_paths_have_their_order_in_time(whorl, device, scheme, dealias, order):
    times = {"light": 0.3, "heavy": 30}
    families = [{"name": "tracers"}]
    families += [{"name": k, "response_time": v, "gravity": GRAVITY} for k, v in times.items()]
    overrides = (f"time.scheme={scheme}", f"dealias={dealias}")
    outs = [in_abc(whorl, device, step, families, *overrides) for step in (0.25, 0.125)]

    def measured(name, quantity, exact):
        coarse, fine = (np.linalg.norm(last_family(out, name)[quantity] - exact) for out in outs)
        return np.log2(coarse / fine)

    assert measured("tracers", "position", exact_paths()[0]) == pytest.approx(order, abs=0.25)
    for name, response_time in times.items():
        position, velocity = exact_paths(response_time)
        assert measured(name, "position", position) > 2
        assert measured(name, "velocity", velocity) > 2


def test_particles_with_little_inertia_follow_tracers(whorl, device):
    step = 0.1
    response_time = step / 1000
    families = [{"name": "tracers"}, {"name": "dust", "response_time": response_time}]
    out = in_abc(whorl, device, step, [*families, {"name": "none", "response_time": 1e-300}])
    tracers, dust, none = (last_family(out, name) for name in ("tracers", "dust", "none"))
    # They lag by the response time times their change of velocity, which is less than 1.
    assert 0.05 < abs(dust["position"] - tracers["position"]).max() / response_time < 1
    assert abs(none["position"] - tracers["position"]).max() < 1e-13
    # The velocity errs by a small part of step² u'', and u'' is less than 1.
    assert abs(dust["velocity"] - dust["fluid_velocity"]).max() < step**2 / 20


@pytest.mark.parametrize("scheme", ["rk4", "rk3"])
def test_heavy_particles_settle_exactly(whorl, device, scheme):
    times = [1e-5, 0.03, 0.1, 2, 1e12]
    wind, gravity, end = np.array([0.3, -0.2]), np.array([0.5, -9.0]), 0.7
    start = {"positions": [[1, 2]], "gravity": gravity.tolist()}
    out = run(
        whorl,
        "out",
        [{"name": f"p{i}", "response_time": time, **start} for i, time in enumerate(times)],
        grid=[8, 8],
        device=device,
        initial={"kind": "formula", "fields": {"u": "0.3", "v": "-0.2"}},
        time={"end": end, "step": 0.1, "scheme": scheme},
    )
    for i, time in enumerate(times):
        speed = -time * np.expm1(-end / time)
        fallen = time * (end - speed) if time < 1e6 else end**2 / 2
        found = last_family(out, f"p{i}")
        assert found["velocity"][0] == pytest.approx(wind + gravity * speed, abs=1e-11)
        assert found["position"][0] == pytest.approx(
            [1, 2] + wind * end + gravity * fallen, abs=1e-11
        )


@pytest.mark.parametrize("dimensions", [3, 2])
def test_records_are_the_fields_at_the_particles(whorl, device, dimensions):
    """Every term acts, and the acceleration is the rate at which a tracer's velocity changes."""
    z = "z" if dimensions == 3 else "1"
    waves = {"u": f"sin(y+{z})", "v": f"0.5*cos(x-{z})", "bx": "0.4*cos(y)"}
    waves |= {"buoyancy": "sin(x+y)", "dye": f"cos(x)*sin(y+{z})"}
    physics = {"viscosity": 0.1, "drag": 0.2, "buoyancy": {"frequency": 1}}
    physics |= {"magnetic": {"diffusivity": 0.1}, "scalars": [{"name": "dye"}]}
    if dimensions == 3:
        physics["rotation"] = [0.1, 0.2, 0.3]
    record = ["acceleration", "gradient", "dye", "bx", "vorticity", "pressure"]
    step = 1e-4
    out = run(
        whorl,
        "out",
        [{"name": "plain", "count": 5}, {"name": "all", "count": 40, "record": record}],
        "particles.all.interpolation=8",
        grid=[32] * dimensions,
        device=device,
        initial={"kind": "formula", "fields": waves},
        physics=physics,
        forcing={"kind": "formula", "fields": {"u": "cos(y)"}, "modulation": "1+t"},
        time={"end": 2 * step, "step": step},
        output={"particles_every": step, "fields_extra": ["vorticity", "pressure"]},
    )
    before, middle, found = (read_family(path, "all") for path in particle_files(out))
    assert not set(last_family(out, "plain")) & set(record)
    # Products have |m| = 2, for which 8 points err by 1e-3 (2 Δx)^8 = 6e-7 on each axis.
    error = 3e-6
    change = (found["velocity"] - before["velocity"]) / (2 * step)
    assert abs(change).max() > 1
    assert abs(middle["acceleration"] - change).max() < error
    flow, box = fields(snapshots(out)[-1]), [2 * np.pi] * dimensions
    for name in {"dye", "bx", "pressure"} | {name for name in flow if "vorticity" in name}:
        assert abs(found[name] - fourier_sum(flow[name], box, found["position"])).max() < error
    for i, j in itertools.product(range(dimensions), repeat=2):
        exact = fourier_sum(flow["uvw"[i]], box, found["position"], along=j)
        assert abs(found["gradient"][:, i, j] - exact).max() < error
