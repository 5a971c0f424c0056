"""Particles between walls."""

import h5py
import numpy as np
import pytest
from numpy.polynomial import chebyshev
from outputs import datasets, fields, results, snapshots, write_datasets
from particle_files import fourier_sum, last_family, particle_files, read_family
from scipy.integrate import solve_ivp

BOX = (2.0, 3.0, 5.0)
SIZES = (4, 6, 8)
FLOW = {
    "problem": "flow",
    "grid": [12, 8],
    "box": list(BOX[:2]),
    "walls": {"kind": "no-slip"},
    "physics": {"viscosity": 0.01},
    "time": {"end": 0},
}


def run(whorl, name, particles, *overrides, ranks=None, **settings):
    case = whorl.case(**{**FLOW, "particles": particles, **settings})
    outputs = (f"output.directory={name}", "output.fields_every=ends")
    whorl("run", case, *outputs, *overrides, ranks=ranks)
    return whorl.folder / name


def planes(count):
    return 1 - np.cos(np.pi * (np.arange(count) + 0.5) / count)


def series_sum(field, positions, along=None):
    """A field on a grid, or its derivative along an axis, from its Chebyshev and Fourier series."""
    inner = along - 1 if along else None
    lines = [fourier_sum(plane, BOX[1 : field.ndim], positions[:, 1:], inner) for plane in field]
    terms = chebyshev.chebfit(planes(len(field)) - 1, lines, len(field) - 1)
    return chebyshev.chebval(positions[:, 0] - 1, chebyshev.chebder(terms, along == 0), False)


def stream(dimensions):
    """Free of divergence, at rest on the walls, and no polynomial."""
    phase = "2*pi*y/3" + "+2*pi*z/5" * (dimensions == 3)
    u, v = f"sin(pi*x/2)^2*cos({phase})", f"-0.75*sin(pi*x)*sin({phase})+x*(2-x)*exp(x-1)"
    return {"kind": "formula", "fields": {"u": u, "v": v}}


@pytest.mark.parametrize("grid", [[20, 16, 16], [20, 16]], ids=["3d", "2d"])
def test_each_interpolation_has_its_order_up_to_the_walls(whorl, device, grid):
    across = np.concatenate([[0, 2, 1e-9, 2 - 1e-9], planes(20), planes(157)])
    positions = np.random.default_rng(1).random((len(across), len(grid))) * BOX[: len(grid)]
    positions[:, 0] = across
    probes = {"positions": positions.tolist(), "fixed": True}
    families = [{"name": f"p{size}", "interpolation": size, **probes} for size in SIZES]
    settings = {"box": list(BOX[: len(grid)]), "initial": stream(len(grid)), "device": device}
    errors = []
    for factor in (1, 2):
        out = run(whorl, f"x{factor}", families, grid=[factor * n for n in grid], **settings)
        flow = fields(snapshots(out)[0])
        exact = np.transpose([series_sum(flow[name], positions) for name in "uvw"[: len(grid)]])
        found = np.array([last_family(out, f"p{size}")["fluid_velocity"] for size in SIZES])
        assert not found[:, :2, 0].any(), "no fluid passes a wall"
        errors.append(np.linalg.norm(found - exact, axis=(1, 2)))
    assert np.log2(errors[0] / errors[1]) == pytest.approx(SIZES, abs=0.4)


def test_records_are_the_fields_at_the_particles(whorl, device):
    initial = stream(3)
    initial["fields"]["dye"] = "x/2+x*(2-x)*cos(2*pi*z/5)"
    out = run(
        whorl,
        "out",
        [{"name": "all", "count": 40, "record": ["gradient", "vorticity", "dye", "shear"]}],
        "particles.all.interpolation=8",
        "physics.scalars=[{name: dye}]",
        "walls.values.dye=[0, 1]",
        "definitions.shear=dx(v)",
        "output.fields_extra=[vorticity]",
        grid=[64, 24, 24],
        box=list(BOX),
        initial=initial,
        device=device,
    )
    flow, found = fields(snapshots(out)[0]), last_family(out, "all")
    # 8 points err by 1e-3 (k Δx)^8 of a wave: 2e-8 along y and z, and 4e-10 along x.
    error = 3 * 4e-8
    for name in ("dye", "vorticity_x", "vorticity_y", "vorticity_z"):
        assert abs(found[name] - series_sum(flow[name], found["position"])).max() < 2 * error
    for i, j in np.ndindex(3, 3):
        exact = series_sum(flow["uvw"[i]], found["position"], along=j)
        assert abs(found["gradient"][:, i, j] - exact).max() < error
    assert found["shear"] == pytest.approx(found["gradient"][:, 1, 0], abs=1e-11)


@pytest.mark.parametrize(
    ("grid", "drive"), [([48, 16, 8], "bulk_velocity"), ([48, 16], "pressure_gradient")]
)
def test_the_acceleration_is_the_rate_of_a_tracers_velocity(whorl, device, grid, drive):
    step, values = 0.005, {"u": ["0.1*sin(2pi*y/3 - 2*t)", 0], "v": ["sin(t)", None]}
    places = np.random.default_rng(2).uniform(0.05, 1.95, (20, len(grid)))
    out = run(
        whorl,
        "out",
        [{"name": "all", "positions": places.tolist(), "record": ["acceleration"]}],
        "particles.all.interpolation=8",
        grid=grid,
        box=list(BOX[: len(grid)]),
        device=device,
        walls={"kind": ["no-slip", "free-slip"], drive: 0.5, "values": values},
        physics={"viscosity": 0.2, "drag": 0.3},
        time={"end": 22 * step, "step": step},
        output={"particles_every": step},
    )
    before, now, after = (read_family(path, "all") for path in particle_files(out)[-3:])
    rate = (after["velocity"] - before["velocity"]) / (2 * step)
    # A central difference errs by about (step/age)²/6 = 4e-4 of the start's transients.
    assert abs(now["acceleration"] - rate).max() < 1e-3 * abs(rate).max()


def test_tracers_cross_the_gap_with_the_fluid_that_the_walls_pass(whorl, device):
    across = np.array([0, 1e-3, 0.02, 0.5, 1.95, 2])
    positions = [[x, 1] for x in across.tolist()]
    out = run(
        whorl,
        "out",
        [{"name": "all", "positions": positions}],
        walls={"values": {"u": [-0.1, -0.1]}},
        time={"end": 1, "step": 0.25},
        device=device,
    )
    found = last_family(out, "all")
    assert found["fluid_velocity"][:, 0] == pytest.approx(-0.1, abs=1e-14)
    assert found["position"][:, 0] == pytest.approx(np.maximum(across - 0.1, 0), abs=1e-14)


# Rolls between free-slip walls, which only decay.
VISCOSITY = 1e-4
ROLLS = {
    "grid": [32, 32],
    "box": [np.pi, 2 * np.pi],
    "walls": {"kind": "free-slip"},
    "physics": {"viscosity": VISCOSITY},
    "initial": {"kind": "formula", "fields": {"u": "sin(x)*cos(y)", "v": "-cos(x)*sin(y)"}},
}
RADIUS, GRAVITY = 0.2, np.array([-3, 0.5])


def rolls(time, position):
    x, y = position
    return np.exp(-2 * VISCOSITY * time) * np.array([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y)])


def integrated(rate, time, state, **options):
    return solve_ivp(rate, (time, 1), state, "DOP853", rtol=1e-11, atol=1e-11, **options)


def exact_fall(start, sticks):
    """The position and the velocity at t = 1, for a response time of 1, and the impacts."""

    def rate(time, state):
        return [*state[2:], *(rolls(time, state[:2]) - state[2:] + GRAVITY)]

    def height(_, state):
        return state[0] - RADIUS

    height.terminal, height.direction = True, -1
    time, state, impacts = 0, np.array([*start, *rolls(0, start)]), 0
    while (path := integrated(rate, time, state, events=height, max_step=0.05)).status == 1:
        time, state, impacts = path.t[-1], path.y[:, -1] * [1, 1, -1, 1], impacts + 1
        if sticks:
            return [*state[:2], 0, 0, 1]
    return [*path.y[:, -1], impacts]


def test_paths_keep_their_order_in_time_through_impacts(whorl, device):
    """An impact's error depends on where in a step it falls, so the order takes four halvings."""
    starts = [0.35, 0] + np.random.default_rng(2).random((40, 2)) * [0.5, 2 * np.pi]
    start = {"positions": starts.tolist(), "interpolation": 8}
    heavy = {"response_time": 1, "radius": RADIUS, "gravity": GRAVITY.tolist(), **start}
    families = [{"name": "tracers", **start}]
    families += [{"name": kind, "at_wall": kind, **heavy} for kind in ("bounce", "stick")]
    outs = [
        run(whorl, f"n{n}", families, time={"end": 1, "step": 1 / n}, device=device, **ROLLS)
        for n in (4, 64)
    ]

    def order(name, quantity, exact):
        coarse, fine = (np.linalg.norm(last_family(out, name)[quantity] - exact) for out in outs)
        return np.log2(coarse / fine) / 4

    paths = [integrated(rolls, 0, each).y[:, -1] for each in starts]
    assert order("tracers", "position", paths) == pytest.approx(3, abs=0.25)
    bounced, stuck = (np.array([exact_fall(s, sticks) for s in starts]) for sticks in (False, True))
    assert bounced[:, 4].mean() > 1 and stuck[:, 4].mean() > 0.8
    assert order("bounce", "position", bounced[:, :2]) > 1.75
    assert order("bounce", "velocity", bounced[:, 2:4]) > 1.75
    assert order("stick", "position", stuck[:, :2]) > 1.75
    assert not last_family(outs[0], "stick")["velocity"][stuck[:, 4] == 1].any()


def test_bounces_are_exact_in_still_fluid_and_end_at_rest(whorl, device):
    """The ball falls by 1/2 in a time of 1, and bounces up to twice in a step."""
    start = {"positions": [[1.25, 1]], "radius": 0.25}
    families = [
        {"name": "ball", "response_time": 1e15, "gravity": [1, 0], **start},
        {"name": "grain", "response_time": 0.1, "gravity": [-9, 0.1], **start},
    ]
    out = run(whorl, "out", families, time={"end": 20.5, "step": 3.3}, device=device)
    ball, grain = (last_family(out, name) for name in ("ball", "grain"))
    assert ball["position"][0] == pytest.approx([1.25 + 0.5**2 / 2, 1], abs=1e-8)
    assert ball["velocity"][0] == pytest.approx([0.5, 0], abs=1e-8)
    assert grain["position"][0] == pytest.approx([0.25, 1 + 0.01 * (20.5 - 0.1)], abs=1e-12)
    assert grain["velocity"][0] == pytest.approx([0, 0.01], abs=1e-12)


def test_dust_settles_out_of_the_concentration_onto_a_wall(whorl, device):
    count, radius, speed = 20000, 0.1, 0.5
    dust = {"count": count, "response_time": 1e-9, "radius": radius, "at_wall": "stick", "from": 1}
    families = [
        {"name": side, "gravity": [sign * speed / 1e-9, 0], "interpolation": 4, **dust}
        for side, sign in (("lower", -1), ("upper", 1))
    ]
    settings = {"time": {"end": 3, "step": 1}, "output": {"statistics_every": 1}}
    out = run(whorl, "out", families, device=device, **settings)
    found = datasets(out / "statistics.h5")
    edges = 2 * np.cumsum([0, *found["weights"]])
    for side, other in (("lower", "upper"), ("upper", "lower")):
        concentration, stuck, none = (
            found[f"particles/{side}/{name}"][1:]
            for name in ("concentration", f"stuck_{side}", f"stuck_{other}")
        )
        assert np.isnan(found[f"particles/{side}/concentration"][0]).all(), "before the release"
        expected = np.arange(3) * speed / (2 - 2 * radius)
        assert stuck == pytest.approx(expected, abs=2 / count**0.5) and not none.any()
        assert concentration @ found["weights"] + stuck == pytest.approx([1, 1, 1])
        last = last_family(out, side)
        free = last["position"][last["velocity"][:, 0] != 0, 0]
        shares = np.histogram(free, edges)[0] / count
        assert concentration[-1] == pytest.approx(shares / found["weights"])
        assert abs(last["position"][:, 0] - 1).max() == pytest.approx(1 - radius, abs=1e-15)


@pytest.mark.parametrize("step", [None, 2.5], ids=["chosen", "far-too-long"])
def test_tracers_stay_in_the_gap_and_off_the_walls(whorl, device, step):
    """The rolls press them against the walls. A step of 2.5 would take some through."""
    count = 4000
    settings = ROLLS | {"grid": [12, 12], "time": {"end": 20 if step is None else 5}}
    families = [{"name": "tracers", "count": count, "interpolation": 4}]
    overrides = [f"time.step={step}"] if step else []
    out = run(whorl, "out", families, *overrides, "precision=single", device=device, **settings)
    x = np.sort(last_family(out, "tracers")["position"][:, 0]) / np.pi
    assert 0 < x[0] and x[-1] < 1
    if step is None:
        assert abs(x - np.arange(count) / count).max() < 2 / count**0.5
        assert (np.minimum(x, 1 - x) < 0.005).sum() < 40 + 4 * 40**0.5


FALLING = {"count": 60, "response_time": 0.3, "radius": 0.05, "gravity": [-8, 0]}
FAMILIES = [
    {"name": "tracers", "count": 201, "record": ["gradient", "v"]},
    {"name": "sand", "interpolation": 8, **FALLING},
    {"name": "dust", "at_wall": "stick", "interpolation": 4, **FALLING},
    {"name": "probe", "count": 1, "fixed": True},
]
CHANNEL = FLOW | {
    "walls": {"bulk_velocity": 1},
    "initial": {"kind": "laminar", "noise": 0.3},
    "time": {"end": 0.6, "step": 0.05},
    "output": {"particles_every": 0.2, "statistics_every": 0.2},
    "particles": FAMILIES,
}
# On a GPU, the second takes the fused path. Of 4 ranks on 10 planes, one has a single plane.
KINDS = {"2d": ["grid=[10, 16]", "precision=single"], "3d": ["grid=[32, 16, 16]", "box=[2, 3, 5]"]}


@pytest.mark.parametrize("kind", KINDS)
def test_ranks_restarts_and_branches_keep_the_bits(whorl, device, kind):
    falling = [f"particles.{name}.gravity=[-8, 0, 0]" for name in ("sand", "dust")]
    command = ("run", whorl.case(**CHANNEL, device=device), *KINDS[kind], *falling)
    out, whole, branch = (whorl.folder / name for name in ("out", "whole", "branch"))
    whorl(*command, "output.directory=whole")
    whorl(*command, "output.directory=out", "time.max_steps=8", ranks=4, status=3)
    assert datasets(out / "statistics.h5")["particles/dust/stuck_lower"][-1] > 0
    initial = "initial={kind: checkpoint, path: out/checkpoint.h5, time: keep}"
    whorl(*command, "output.directory=branch", initial)
    whorl(*command, "output.directory=out", ranks=2)
    assert results(out) == results(whole)
    ours, theirs = (last_family(each, "dust") for each in (branch, whole))
    assert ((ours["velocity"] == 0) == (theirs["velocity"] == 0)).all()
    assert ours["position"] == pytest.approx(theirs["position"], abs=1e-4)
    with h5py.File(particle_files(out)[0]) as file:
        assert file["dust"].attrs["radius"] == FALLING["radius"]
    assert read_family(particle_files(out)[0], "dust")["position"][:, 0].min() > FALLING["radius"]


def test_what_has_stuck_stays_so_in_a_branch_with_a_smaller_radius(whorl, device):
    dust = {"name": "dust", "at_wall": "stick", **FALLING}
    settings = {"initial": {"kind": "rest"}, "time": {"end": 0.6}, "device": device}
    before = last_family(run(whorl, "out", [dust], **settings), "dust")["position"]
    stuck = before[:, 0] == FALLING["radius"]
    settings["initial"] = {"kind": "checkpoint", "path": "out/checkpoint.h5"}
    lifted = dust | {"radius": 0.01, "gravity": [1, 1]}
    after = last_family(run(whorl, "branch", [lifted], **settings), "dust")["position"]
    assert stuck.any()
    assert (after[stuck] == [[0.01, y] for y in before[stuck, 1]]).all()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("tracers.positions=[[1, 1], [2.1, 1]]", "point 2, x is 2.1, but must be from 0 to 2"),
        ("sand.positions=[[0.01, 1]]", "from 0.05 to 1.95, a radius from the walls"),
        ("tracers.path=out.csv", "out.csv:3: x is -0.5"),
        ("tracers.path=out.h5", "/position[9000], x is 3"),
        ("tracers.radius=0.1", "tracers.radius needs a response_time"),
        ("probe.at_wall=stick", "probe.at_wall needs a response_time"),
        ("sand.at_wall=slide", "bounce or stick"),
        ("sand.radius=1", "the walls are only 2 apart"),
    ],
)
def test_what_cannot_be_is_refused_before_any_work(whorl, change, words):
    (whorl.folder / "out.csv").write_text("x,y\n1,7\n-0.5,1\n")
    write_datasets(whorl.folder / "out.h5", position=[[1.0, 7]] * 9000 + [[3, 1]])
    case = whorl.case(**CHANNEL)
    whorl.refuses("run", case, "output.directory=out", f"particles.{change}", words=words)
    assert not (whorl.folder / "out").exists()


def test_a_periodic_box_refuses_a_radius(whorl):
    box = {key: value for key, value in CHANNEL.items() if key != "walls"}
    case = whorl.case(**box | {"initial": {"kind": "taylor-green"}})
    whorl.refuses("run", case, words="particles.sand.radius needs walls")
