"""What test_derivatives.py runs on each rank: python3 derivative_scenes.py DEVICE SCENE..."""

import hashlib
import os
import signal
import sys
import threading
import time
import warnings
from pathlib import Path

import numpy as np
import pytest
import whorl

sys.path[:0] = [str(Path(__file__).parents[1] / folder) for folder in ("", "compiler")]

DEVICE = sys.argv[1]
CUBE, SQUARE = ([16, 20, 18], [20, 48]) if DEVICE == "gpu" else ([10, 12, 9], [20, 18])
BOX = [7, 9, 8]
GAP = 2  # across a wider one, the solves' own rounding would be over 1e-11
BAND = {"band": [0.5, 1.6]}

# Each number that is a formula has its gradient checked too.
PHYSICS = {
    "plain": {"physics": {"viscosity": "0.05/a^2"}, "time": {"scheme": "rk3"}},
    "waves": {
        "physics": {
            "rotation": ["a", 0.3, "b"],
            "buoyancy": {"frequency": "2*a", "diffusivity": "0.1*a"},
            "scalars": [{"name": "dye", "diffusivity": "-b/9", "gradient": [0, "b", 1]}],
        }
    },
    "magnetic": {"physics": {"magnetic": {"diffusivity": "a/9", "mean": [0.2, "b", 0]}}},
    "stiff": {
        "grid": SQUARE,
        "physics": {
            "drag": "zero + b^2",
            "hyperviscosity": {"order": 3, "coefficient": "a"},
            "hypoviscosity": {"order": 1, "coefficient": "a/3"},
        },
    },
    "from zero": {"physics": {"drag": "2*zero", "rotation": [0, 0, "zero"]}},
    "smagorinsky": {
        "physics": {
            "les": {"model": "smagorinsky", "constant": "a/2", "prandtl": "-b"},
            "scalars": [{"name": "dye"}],
        }
    },
    "amd": {"physics": {"les": {"model": "amd"}}},
    "power": {"forcing": {"kind": "constant-power", "power": "a", "until": 0.03, **BAND}},
    "flat power": {"grid": SQUARE, "forcing": {"kind": "constant-power", "power": "a", **BAND}},
    "random": {"forcing": {"kind": "random", "power": 2, **BAND}, "dealias": "phase-shift"},
    "formula": {
        "grid": SQUARE,
        "forcing": {"kind": "formula", "fields": {"u": "sin(2*pi*y/9)"}, "modulation": "cos(30*t)"},
    },
}


MIXED = ["no-slip", "free-slip"]
WALLS = {
    "channel": {"walls": {"pressure_gradient": "a"}, "physics": {"viscosity": "0.05/a^2"}},
    "bulk": {"walls": {"bulk_velocity": 1, "speed": [-1, 2]}, "physics": {"viscosity": "a"}},
    "convection": {
        "grid": SQUARE,
        "walls": {"kind": MIXED, "gradients": {"buoyancy": [None, -1]}},
        "physics": {"buoyancy": {"diffusivity": "a/9"}},
    },
    "sealed": {
        "walls": {"kind": "free-slip", "gradients": {"dye": [1, -2]}},
        "physics": {
            "viscosity": "a/9",
            "rotation": ["b", 0, "a"],
            "scalars": [{"name": "dye", "diffusivity": "-b/9"}],
        },
        "equations": {"dye": "a*dye*v + zero*u^2"},
    },
    "blowing": {
        "walls": {
            "kind": MIXED[::-1],
            "values": {"u": [None, "sin(2*pi*y/9 - 30*t)"], "w": [None, "cos(20*t)"]},
        },
        "physics": {"les": {"model": "amd", "constant": "a/9"}},
    },
}
for own in WALLS.values():
    own["walls"].setdefault("kind", "no-slip")


def case_of(name):
    own = (PHYSICS | WALLS)[name]
    grid = own.get("grid", CUBE)
    return own | {
        "problem": "flow",
        "grid": grid,
        "box": [GAP if name in WALLS else BOX[0], *BOX[1 : len(grid)]],
        "device": DEVICE,
        "parameters": {"a": 0.7, "b": -1.3, "zero": 0},
        "initial": {"kind": "rest" if name in WALLS else "taylor-green"},
        "physics": {"viscosity": 0.05} | own.get("physics", {}),
        "time": {"end": 0.05, "step": 0.02} | own.get("time", {}),
    }


def noise(flow, seed):
    """It is neither dealiased nor free of divergence."""
    draw = np.random.default_rng(seed)
    return {name: draw.normal(size=flow.grid)[flow.slab].astype(flow.dtype) for name in flow.fields}


def state(flow):
    return {name: flow.get(name) for name in flow.fields}


def dot(a, b):
    return sum(np.vdot(a[name].astype(float), b[name]) for name in a)


def norm(a):
    return np.sqrt(dot(a, a))


def plus(a, share, b):
    return {name: a[name] + share * b[name] for name in a}


def started(case, fields=None, force=None, **parameters):
    """A new flow, so that a random force and the phase shifts are the same each time."""
    flow = whorl.Flow(case)
    flow.set_parameters(**parameters)
    flow.set(**(fields or noise(flow, 0)))
    flow.set_force(**(force or {}))
    return flow


def ended(*start, **parameters):
    with started(*start, **parameters) as flow:
        flow.advance()
        return state(flow)


def assert_second_order(remainder, size, what):
    """An error in a slope would leave a first-order part on both sides, which falls only tenfold.
    One side may cross a kink, such as amd's at no viscosity. Rounding is 1e-13 of the values, and
    up to ten times that in the solves between walls."""
    for side in 1, -1:
        long, short = remainder(side * 1e-4), remainder(side * 1e-5)
        if short < long / 80 + 1e-12 * size:
            return
    pytest.fail(f"{what}: {long} falls only to {short}")


def check_derivatives(case, fields=None):
    with started(case, fields) as flow:
        fields, force = state(flow), noise(flow, 1)
        change, weights, push = noise(flow, 2), noise(flow, 3), noise(flow, 4)
        values = dict(flow.parameters)
    with started(case, fields, force) as flow:
        tangent = flow.jvp(change)
        end = state(flow)
    with started(case, fields, force) as flow:
        gradient = flow.vjp()(weights)
        assert norm(plus(state(flow), -1, end)) < 1e-13 * norm(end)

    def missed(e):
        moved = ended(case, plus(fields, e, change), force)
        return norm(plus(plus(moved, -1, end), -e, tangent))

    assert_second_order(missed, norm(end), "fields")
    forward, backward = dot(weights, tangent), dot(gradient.fields, change)
    assert abs(forward - backward) < 1e-11 * abs(forward), (forward, backward)

    def loss_missed(slope, *start, **parameters):
        return abs(dot(weights, plus(ended(case, *start, **parameters), -1, end)) - slope)

    slope = dot(gradient.force, push)
    assert_second_order(
        lambda e: loss_missed(e * slope, fields, plus(force, e, push)), norm(end), "force"
    )
    for name, value in values.items():
        slope = gradient.parameters[name]
        assert_second_order(
            lambda e, n=name, v=value, s=slope: loss_missed(e * s, fields, force, **{n: v + e}),
            norm(end),
            name,
        )


def physics(name):
    check_derivatives(case_of(name))


def each_physics():
    for name in PHYSICS | WALLS:
        print(name, flush=True)
        physics(name)


def random_system(seed):
    from test_random_systems import PARAMETERS, VISCOSITY, System

    seed = int(seed)
    system = System(seed, SQUARE if seed % 2 else CUBE)
    step = 100 * float(system.step)
    case = {
        "problem": "flow" if "velocity" in system.kinds else "equations",
        "grid": system.grid,
        "box": system.box,
        "device": DEVICE,
        "dealias": "phase-shift" if seed % 8 == 5 else system.rule,
        "parameters": PARAMETERS,
        "fields": system.own,
        "equations": {
            name: " + ".join(text for text, _ in terms).replace(", a)", ", 0.7)")
            for name, terms in system.terms.items()
        },
        "time": {"end": 2 * step, "step": step, "scheme": "rk3" if seed % 3 else "rk4"},
    }
    if "velocity" in system.kinds:
        case |= {"physics": {"viscosity": VISCOSITY}, "initial": {"kind": "rest"}}
    check_derivatives(case, system.datasets(system.start))


def random_walls(seed):
    """Random conditions and terms. Only c diffuses, so d takes no second derivative along x."""
    draw = np.random.default_rng(int(seed))
    pick = lambda *options: options[draw.integers(len(options))]  # noqa: E731

    def term():
        factors = "c", "d", "u", "v", "dx(c)", "dx(v)", "dy(d)", "dy(c*u)", "dx(c*v)", "x", "cos(t)"
        function = pick("", "tanh", "sin")
        product = (
            f"{pick('a', 'b', '(a + zero)')}*{pick(*factors)}*{function}({pick(*factors, 'a')})"
        )
        return f"{pick('', 'dx', 'dy')}({product})/200"

    walls = {"kind": [pick(*MIXED), pick(*MIXED)], "values": {"c": [None, None]}}
    walls["gradients"] = {"c": [None, None]}
    for wall in 0, 1:
        walls[pick("values", "gradients")]["c"][wall] = pick(0, 1, "sin(2*pi*y/9 + t)")
    equations = {name: " + ".join(term() for _ in range(3)) for name in "cduv"}
    equations["d"] = f"x*({GAP} - x)*({equations['d']})"  # nothing may carry it in
    equations["c"] += f" - advect(c) + a*{pick('lap(c)', 'dx(dx(c))')}/9"
    case = case_of(pick("channel", "convection")) | {"walls": walls, "equations": equations}
    check_derivatives(case | {"fields": dict.fromkeys("cd", "scalar")})


def hardly_viscous():
    """The solves then get some diffusion that is not the viscosity's, and round the loss by 1e-7.
    That is 1e-4 of its rise, and a slope that forgot that diffusion would err by 5%."""
    case = case_of("convection") | {
        "physics": {"viscosity": "4e-6*a"},
        "walls": {"kind": "no-slip"},
    }
    case["time"]["end"] = 0.04
    with started(case) as flow:
        weights = noise(flow, 3)
        slope = flow.vjp()(weights).parameters["a"]
    rise = dot(weights, plus(ended(case, a=1.2), -1, ended(case, a=0.2)))
    assert abs(slope - rise) < 1e-3 * abs(rise), (slope, rise)


def typed(equations, start, grid=SQUARE, **more):
    return {
        "problem": "equations",
        "grid": grid,
        "device": DEVICE,
        "parameters": {"a": 0.7},
        "fields": dict.fromkeys(equations, "scalar"),
        "equations": equations,
        "initial": {"fields": start},
        "time": {"end": 0.04, "step": 0.02},
    } | more


def edges():
    """A dropped branch that is NaN, the tip of a norm, and a loss that stays explicit."""
    equations = {
        "c": "c > 0 ? a*sqrt(c)*d + log(c + 1) : 0",
        "d": "norm([max(c, 0), max(d, 0)]) + a*(e - d)",
        "e": "a*(d - e)",
    }
    check_derivatives(typed(equations, {}))


def chosen_steps():
    """c' = a c - c³ rises from 0.01, where steps grow long and are taken back."""
    case = typed({"c": "a*c - c^3"}, {"c": "0.01"}, time={"end": 9, "tolerance": 1e-6})

    def exact(c, a):
        return (1 / a + (1 / c**2 - 1 / a) * np.exp(-18 * a)) ** -0.5

    by_start, by_a = exact(0.01 + 1e-20j, 0.7).imag * 1e20, exact(0.01, 0.7 + 1e-20j).imag * 1e20
    with whorl.Flow(case) as flow:
        ones = {"c": np.ones(flow.shape)}
        # Some hundred steps, each within the tolerance.
        assert np.allclose(flow.jvp(ones)["c"], by_start, rtol=1e-4, atol=0)
    with whorl.Flow(case) as flow:
        gradient = flow.vjp()(ones)
        assert np.allclose(gradient.fields["c"], by_start, rtol=1e-4, atol=0)
        assert np.isclose(gradient.parameters["a"], by_a * ones["c"].size, rtol=1e-4, atol=0)


def waves_at_rest():
    """The flow has no error of its own to choose the steps by. An inertial wave turns by 2 Ω t."""
    case = case_of("plain") | {"initial": {"kind": "rest"}, "time": {"end": 5}}
    case["physics"] = {"viscosity": 0, "rotation": [0, 0, 1]}
    with whorl.Flow(case) as flow:
        wave = np.cos(2 * np.pi * flow.coordinates[2] / BOX[2])
        change = flow.jvp({"u": wave})
        flow.time = 0
        gradient = flow.vjp()({"u": wave}).fields
    for found, sign in (change, -1), (gradient, 1):  # 40 steps, each of fifth order
        assert abs(found["u"] - np.cos(10) * wave).max() < 1e-3
        assert abs(found["v"] - sign * np.sin(10) * wave).max() < 1e-3


def hidden_rates():
    """Each state is steady, so its steps see nothing of what a wave cos(5 x) would do on it.
    Nor may the larger weight of a mean or of another field hide that."""
    fluid = {"problem": "flow", "grid": SQUARE, "device": DEVICE, "time": {"end": 5}}
    stream = {"initial": {"kind": "formula", "fields": {"u": "1"}}, "physics": {"viscosity": 0}}
    pendulum = {"c": "3*d", "d": "-3*sin(c)", "e": "0"}
    for case, name, means, exact in (
        (typed({"c": "c*(1 - c)"}, {"c": "1"}, time={"end": 5}), "c", {}, np.exp(-5)),
        (typed({"c": "sin(c)"}, {}, time={"end": 5}), "c", {}, np.exp(5)),
        (typed(pendulum, {}, time={"end": 5}), "c", {"e": 1e4}, np.cos(15)),
        (fluid | stream, "v", {"v": 100}, np.cos(25)),
    ):
        with whorl.Flow(case) as flow:
            wave = {name: np.cos(5 * flow.coordinates[0]) + np.zeros(flow.shape)}
            weights = wave | {other: mean + wave[name] for other, mean in means.items()}
            found = dot(wave, flow.vjp()(weights).fields) / dot(wave, wave)
        # Up to 60 substeps, each within the tolerance.
        assert found == pytest.approx(exact, rel=60 * 2e-4)
    case = fluid | {"initial": {"kind": "rest"}, "physics": {"viscosity": 0.1}}
    with whorl.Flow(case | {"parameters": {"A": 0}, "equations": {"v": "A*cos(5*x)"}}) as flow:
        gradient = flow.vjp()(wave)
    exact = dot(wave, wave) * (1 - np.exp(-12.5)) / 2.5
    assert [dot(wave, gradient.force), gradient.parameters["A"]] == pytest.approx([exact] * 2, 2e-4)


def silent_terms():
    """The terms of a parameter that is zero leave nothing in the state for the steps to follow."""
    for term, exact in ("a*sin(20*t)", (1 - np.cos(20)) / 20), ("a*c^2", (1 - np.exp(-10)) / 10):
        case = typed({"c": "-5*c", "d": term}, {"c": "1"}, time={"end": 1}, parameters={"a": 0})
        with whorl.Flow(case) as flow:
            slope = flow.vjp()({"d": np.ones(flow.shape)}).parameters["a"]
            assert flow.parameters["a"] == 0 == flow.get("d").max()
            assert slope / np.prod(flow.grid) == pytest.approx(exact, rel=5 * 2e-4)  # 5 e-folds


def substeps_between_walls():
    """The slowest mode of a fluid at rest decays at ν (π/gap)²."""
    case = case_of("convection") | {"walls": {"kind": "no-slip"}, "time": {"end": 20}}
    with whorl.Flow(case | {"physics": {"viscosity": 0.1}}) as flow:
        mode = {"v": np.sin(np.pi * flow.coordinates[0] / GAP) + np.zeros(flow.shape)}
        found = dot(mode, flow.vjp()(mode).fields) / dot(mode, mode)
    assert found == pytest.approx(np.exp(-2 * (np.pi / GAP) ** 2), rel=0.04 / 16 * 5)  # 5 e-folds


def slopes_of_numbers():
    """A number that is mostly a constant, one that is all its parameter, a jump and a kink."""

    def slope(viscosity, a):
        case = case_of("stiff") | {"parameters": {"a": a}, "physics": {"viscosity": viscosity}}
        with started(case) as flow:
            return flow.vjp()(noise(flow, 3)).parameters["a"]

    exact = slope("a", 0.05)
    for viscosity, a, factor in (
        ("0.05*exp(a)", 1e-12, 0.05),
        ("0.05*exp(1e6*a)", 1e-20, 5e4),
        ("5e-14/a", 1e-12, -5e10),
        ("5e-8/(a + 1e-6)", 0, -5e4),
        ("0.05 + (exp(0.3*a) - 1)", 0, 0.3),
        ("0.05 - 1e-6 + max(a, 0)", 1e-6, 1),
        ("a >= 1 ? 0.05 : 0.1", 1, 0),
        ("0.05 + abs(a)", 0, 0),
    ):
        assert slope(viscosity, a) == pytest.approx(factor * exact, rel=1e-7), viscosity


def digest(flow, gradient):
    """Of each plane, so that any ranks can be compared."""
    arrays = [*gradient.fields.values(), *gradient.force.values()]
    for plane in range(flow.shape[0]):
        data = b"".join(array[plane].tobytes() for array in arrays)
        numbers = repr(dict(gradient.parameters)).encode()
        yield f"{flow.slab.start + plane} {hashlib.sha1(data + numbers).hexdigest()}"


def bits(label):
    """Leaves the gradients' digests in a file for each rank. Memory for 0, 3 and all states."""
    random = case_of("random") | {"equations": {"u": "-a*u^3"}, "time": {"end": 0.03}}
    lines = []
    fixed = [case_of(name) | {"time": {"end": 0.1, "step": 0.01}} for name in ("power", "blowing")]
    for case in random, *fixed, case_of("sealed") | {"time": {"end": 0.03}}:
        found = []
        for states in (0, 3.5, None) if label == "alone" else (3.5,):
            with started(case) as flow:
                flow.set_force(u=noise(flow, 1)["u"])
                change = flow.jvp(noise(flow, 2), until=0.02)
                pullback = flow.vjp(memory=states and states * 8 * np.prod(flow.grid) * 3)
                found += [list(digest(flow, pullback(change))) for _ in range(1 + (states != 0))]
        assert all(each == found[0] for each in found)
        lines += found[0]
    Path(f"{label}.{flow.slab.start}.bits").write_text("\n".join(lines))


def chain(name):
    """Each call has its own force, parameters and walls, and is called after those have changed."""
    case = case_of(name)

    def advanced(method, push=0, nudge=0):
        flow = started(case)
        results = []
        for i, until in enumerate((0.04, 0.08)):
            flow.set_force(**plus(noise(flow, 5 + i), push * (i == 0), noise(flow, 4)))
            flow.set_parameters(a=1 + i + nudge * (i == 0))
            if name in WALLS:
                wave = np.cos(2 * np.pi * flow.coordinates[1][0] / BOX[1])
                flow.set_wall(**{"uw"[i]: (wave, None)})
            results += [getattr(flow, method)(until), state(flow)]
        return flow, results

    def loss(*changes):
        with advanced("advance", *changes)[0] as other:
            return dot(weights, state(other))

    flow, (first, _, second, end) = advanced("vjp")
    weights = noise(flow, 3)
    flow.set_force()
    if name in WALLS:
        flow.set_wall()
    gradient = first(second(weights).fields)
    assert all(np.array_equal(end[name], flow.get(name)) for name in end)
    size, here = norm(end), dot(weights, end)
    slope = dot(gradient.force, noise(flow, 4))
    assert_second_order(lambda e: abs(loss(e, 0) - here - e * slope), size, "force")
    slope = gradient.parameters["a"]
    assert_second_order(lambda e: abs(loss(0, e) - here - e * slope), size, "a")
    flow.advance(0.1)
    with advanced("advance")[0] as plain:
        plain.set_force()
        if name in WALLS:
            plain.set_wall()
        plain.advance(0.1)
        assert all(np.array_equal(plain.get(name), flow.get(name)) for name in end)


def single(name):
    found = []
    for precision in "double", "single":
        with started(case_of(name) | {"precision": precision}) as flow:
            change = flow.jvp(noise(flow, 2))
            gradient = flow.vjp(0.1)(change)
            found.append((gradient.fields, gradient.parameters["a"]))
    # A hundred roundings of a float.
    assert norm(plus(found[0][0], -1, found[1][0])) < 1e-5 * norm(found[0][0])
    assert abs(found[0][1] - found[1][1]) < 1e-5 * abs(found[0][1])


def refusals():
    def refused(words):
        return pytest.raises(whorl.InputError, match=words)

    for words, more in {
        "particles": {"particles": [{"name": "dust", "count": 4}]},
        "constant-energy": {"forcing": {"kind": "constant-energy", **BAND}},
        "spectral model": {"physics": {"viscosity": 0.1, "les": {"model": "spectral"}}},
        "output.lyapunov": {"output": {"lyapunov": 1}},
    }.items():
        with whorl.Flow(case_of("plain") | more) as flow:
            with refused(words):
                flow.jvp({})
            with refused(words):
                flow.vjp()
    sweep = {"sweep": {"physics.viscosity": [0.1, 0.2]}}
    with whorl.Ensemble(case_of("plain") | sweep) as ensemble, refused("ensemble"):
        ensemble[0].jvp({})

    case = case_of("plain") | {
        "parameters": {"a": 0.7, "F": 1, "s": 0.5, "L": 7, "n": 3, "one": 1},
        "box": ["L", 9, 8],
        "initial": {"kind": "taylor-green", "noise": 0.1, "seed": "n"},
        "physics": {"viscosity": "a", "drag": "1 - one"},
        "forcing": {"kind": "formula", "fields": {"u": "F*sin(2*pi*y/9)"}},
        "equations": {"velocity": "-fraclap(velocity, s)"},
    }
    with whorl.Flow(case) as flow:
        ones = np.ones(flow.shape)
        for wrong, words in ({"p": ones}, "p"), ({"u": ones * np.nan}, "not finite"), ([], "dict"):
            with refused(words):
                flow.jvp(wrong)
        with refused("memory"):
            flow.vjp(memory=-1)
        assert flow.time == 0
        pullback = flow.vjp()
        slopes = pullback(state(flow)).parameters
        assert list(slopes) == ["a"]
        causes = {"F": "forcing", "s": "fraclap", "L": "box", "n": "any other value", "one": "to 0"}
        for name, words in causes.items():
            with refused(words):
                slopes[name]
        flow.set_parameters(F=2)
        with refused("set F back to 1"):
            pullback({})
    with refused("closed"):
        pullback({})

    case = case_of("channel") | {
        "parameters": {"a": 1, "U": 1e-12, "T": 1, "F": 0},
        "walls": {
            "speed": [0, "1 + U"],
            "values": {"w": ["T*sin(t)", None]},
            "gradients": {"c": [0, 0]},
        },
        "fields": {"c": "scalar"},
        "equations": {"c": "lap(c) - advect(c) + F*dx(c^2)"},
    }
    with whorl.Flow(case) as flow:
        slopes = flow.vjp()(state(flow)).parameters
        for name, words in {"U": "walls.speed", "T": "`walls`", "F": "through the walls"}.items():
            with refused(words):
                slopes[name]


def on_torch(name):
    """Two calls, the second with a force that depends on the first one's result."""
    import torch

    with whorl.Flow(case_of(name)) as flow:
        device = "cpu" if flow.gpu is None else f"cuda:{flow.gpu}"
        start, weights = (
            {n: torch.from_numpy(each).to(device) for n, each in noise(flow, seed).items()}
            for seed in (1, 2)
        )

        def loss(numbers):
            size, gain, a = numbers
            flow.time = 0
            fields = {"u": size * start["u"], "v": start["v"]}
            fields = whorl.torch.advance(flow, fields, 0.04, parameters={"a": a, "b": -1})
            force = {"v": gain * fields["u"].flip(0) ** 2}
            fields = whorl.torch.advance(flow, fields, 0.02, force, {"a": a**2})
            assert all(each.device == start["u"].device for each in fields.values())
            return (fields["v"] * weights["v"]).sum() + fields["u"].sum()

        numbers = torch.tensor([0.5, 2, 0.7], dtype=torch.float64, device=device)
        # The differences have the rounding of the loss, 1e-12, over the nudge.
        assert torch.autograd.gradcheck(
            loss, numbers.requires_grad_(), eps=1e-5, atol=1e-6, rtol=1e-6
        )
        with torch.no_grad():
            assert not loss(numbers).requires_grad
        for words, wrong in (
            ("duration", ({}, -1)),
            ("duration", ({}, numbers[0])),
            ("dict", ([], 1)),
        ):
            with pytest.raises(whorl.InputError, match=words):
                whorl.torch.advance(flow, *wrong)


def recovery():
    """`set` mends a flow that has blown up, with its steps and its tangents."""
    for step in {}, {"step": 0.5}:
        case = typed({"c": "c^4"}, {"c": "3"}, time={"end": 9} | step, output={"lyapunov": 1})
        with whorl.Flow(case) as flow:
            with pytest.raises(whorl.Error):
                flow.advance()
            flow.set(c=np.full(flow.shape, 0.01))
            flow.advance(5)
            flow.advance()
            assert flow.means["lyapunov_1"] == pytest.approx(4e-6, rel=1e-3)


def ctrl_c():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    for call in (lambda flow: flow.jvp({}, 1e9)), (lambda flow: flow.vjp(1e9, memory=0)):
        with started(case_of("stiff")) as flow, pytest.raises(KeyboardInterrupt):

            def press(flow=flow):
                while flow.steps == 0:
                    time.sleep(0.001)
                os.kill(os.getpid(), signal.SIGINT)

            threading.Thread(target=press).start()
            call(flow)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # few of these flows are resolved
    for scene in sys.argv[2:]:
        name, *arguments = scene.split(":")
        print(scene, flush=True)
        globals()[name](*arguments)
