"""Scenes, as in scenes.py, of Flow.set_wall and Flow.get_plane."""

import numpy as np
import whorl
from scenes import DEVICE, ROUNDING, play, refused

CASE = {
    "problem": "flow",
    "device": DEVICE,
    "grid": [20, 8, 6],
    "box": [1, "2pi", "2pi"],
    "parameters": {"heat": 1},
    "walls": {
        "kind": ["no-slip", "free-slip"],
        "values": {"dye": ["heat", None], "v": ["heat*cos(z)/10", None]},
        "gradients": {"dye": [None, 0]},
    },
    "physics": {"viscosity": 0.1, "scalars": [{"name": "dye"}]},
    "initial": {"noise": 0.3},
    "time": {"end": 1, "step": 0.01},
}
Y, Z = np.meshgrid(np.arange(8) * np.pi / 4, np.arange(6) * np.pi / 3, indexing="ij")
WAVE = 0.1 * np.sin(2 * Y - Z)


def assert_plane(flow, name, x, expected):
    assert np.abs(flow.get_plane(name, x) - expected).max() < ROUNDING, (name, x)


def holding():
    with whorl.Flow(CASE) as flow:
        flow.set_wall(u=(WAVE, None), w=(1 + WAVE, WAVE), dye=(None, 2 * WAVE))
        flow.step()
        flow.set_parameters(heat=2)
        for _ in range(2):
            flow.step()
            for name, values in ("u", WAVE), ("v", np.cos(Z) / 5), ("w", 1 + WAVE), ("dye", 2):
                assert_plane(flow, name, 0, values)
            assert_plane(flow, "u", 1, 0)
        for name, slope in ("w", WAVE), ("dye", 2 * WAVE):
            rise = flow.get_plane(name, 1) - flow.get_plane(name, 1 - 1e-7)
            assert np.abs(rise / 1e-7 - slope).max() < 1e-5  # for curvatures up to 200
        plane, v = flow.get_plane("v", (1 - np.cos(np.pi * 3.5 / 20)) / 2), flow.get("v")
        assert flow.slab.start > 0 or np.abs(plane - v[3]).max() < ROUNDING
        flow.set_wall()
        flow.step()
        for name in "uw":
            assert_plane(flow, name, 0, 0)


def mistakes():
    with whorl.Flow(CASE) as flow:
        flow.set_wall(u=(WAVE, None))
        wrong = {
            "net inflow": {"u": (WAVE + 1, None)},
            "a wall's is .8, 6.": {"u": (WAVE.T, None)},
            "must be a pair": {"u": WAVE},
            "not finite": {"v": (None, WAVE * np.nan)},
            "ink": {"ink": (WAVE, None)},
        }
        if flow.shape != flow.grid:
            wrong["different arrays"] = {"v": (WAVE + flow.slab.start, None)}
        for words, arrays in wrong.items():
            with refused(words):
                flow.set_wall(**arrays)
        with refused("the walls are at 0 and 1"):
            flow.get_plane("u", 1.5)
        flow.step()
        assert_plane(flow, "u", 0, WAVE)
    age = {"fields": {"age": "scalar"}, "equations": {"age": "1 - advect(age)"}}
    with whorl.Flow(CASE | age) as flow:
        with refused("age must diffuse"):
            flow.set_wall(u=(WAVE, None))
        flow.step()
        assert_plane(flow, "u", 0, 0)
    box = {key: CASE[key] for key in ("problem", "device", "grid", "physics", "time")}
    with whorl.Flow(box | {"initial": {"kind": "rest"}}) as flow:
        with refused("set_wall needs walls"):
            flow.set_wall(u=(WAVE, None))


def ensemble():
    with whorl.Ensemble(CASE | {"sweep": {"initial.seed": [1, 2, 3]}}, batch=3) as runs:
        waves = np.array([WAVE, 2 * WAVE, 3 * WAVE])
        runs.set_wall(u=(waves, WAVE), v=(None, None))
        runs.advance(0.03)
        assert_plane(runs, "u", 0, waves)
        assert_plane(runs, "u", 1, WAVE)


def control(directory, *stops):
    """For six chosen steps. After them the walls are left alone."""
    case = CASE | {"time": {"end": 1}, "output": {"directory": directory}}
    case["equations"] = {"dye": "-dye^3"}  # so that the steps take the jumps' sizes too
    for stop in stops:
        with whorl.Flow(case, write=True) as flow:
            while flow.steps < stop:
                flow.set_wall(u=(-flow.get_plane("u", 0.1) if flow.steps < 6 else None, None))
                flow.step()
            assert stop <= 6 or np.abs(flow.get_plane("u", 0)).max() < ROUNDING


def whole():
    control("whole", 9)


def parts():
    control("parts", 3, 6, 9)


play(globals())
