"""What test_flow.py runs on each rank: python3 scenes.py DEVICE SCENE..., in the test's folder."""

import locale
import os
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import numpy as np
import pytest
import whorl

DEVICE = sys.argv[1]
CASE = {
    "problem": "flow",
    "grid": [8, 10, 12],
    "device": DEVICE,
    "initial": {"kind": "abc"},
    "physics": {"viscosity": 0.05, "scalars": [{"name": "dye"}]},
    "time": {"end": 0.2, "step": 0.05},
}
# A transform there and back, or a few steps, on values of order 1.
ROUNDING = 100 * np.finfo(float).eps


def refused(words):
    return pytest.raises(whorl.InputError, match=words)


def bits():
    """out/ holds what `whorl run` made of case.yaml."""
    rows = np.genfromtxt("out/series.csv", delimiter=",", names=True)
    before = set(Path().rglob("*"))
    with whorl.Flow("case.yaml") as stepped, whorl.Flow(Path("case.yaml")) as advanced:
        for row in rows:
            while stepped.time < row["time"]:
                stepped.step()
            assert stepped.means == dict(zip(rows.dtype.names, row, strict=True))
        advanced.advance(0.1 + 0.2)  # an output's time, but for rounding
        advanced.advance()
        with h5py.File("out/fields/000003.h5") as file:
            for flow in (stepped, advanced):
                assert all(np.array_equal(flow.get(n), file[n][flow.slab]) for n in flow.fields)
        advanced.advance(0.65)
        assert advanced.time == 0.65
        assert set(Path().rglob("*")) == before
        advanced.step()  # rank 0 must not write before all have looked


def writing():
    for until in (0.2, 0.6):
        with whorl.Flow("case.yaml", overrides=["output.directory=driven"], write=True) as flow:
            assert (flow.time == 0) == (until == 0.2)
            flow.advance(until)


def in_germany_and_elsewhere():
    """As writing, in a process that changes its locale and its working directory."""
    locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
    home = Path.cwd()
    (home / "elsewhere").mkdir(exist_ok=True)
    with whorl.Flow("case.yaml", overrides=["output.directory=hosted"], write=True) as flow:
        os.chdir("elsewhere")
        flow.advance()
    assert locale.str(0.5) == "0,5" and not list(Path().iterdir())
    os.chdir(home)
    locale.setlocale(locale.LC_ALL, "C")


def threads():
    def run(name):
        case = CASE | {"time": {"end": 2, "step": 0.02}, "output": {"directory": name}}
        with whorl.Flow(case, write=True) as flow, ThreadPoolExecutor() as pool:
            first = flow.get("u")
            advancing = pool.submit(flow.advance)
            seen = [flow.get("u") for _ in range(20)]
            advancing.result()
            last = flow.get("u")
            assert all(np.array_equal(u, first) or np.array_equal(u, last) for u in seen)
            return last

    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(u, run(f"alone{i}")) for i, u in enumerate(pool.map(run, "abc")))


def finalizers():
    """A flow that is dropped during another's turn is closed after it. Python then ends, though
    a daemon advances."""
    dropped = whorl.Flow(CASE | {"output": {"directory": "dropped"}}, write=True)
    flow = whorl.Flow(CASE)
    inside, has_dropped = threading.Event(), threading.Event()

    class Slow:
        def __float__(self):
            inside.set()
            assert has_dropped.wait(20)
            return 0.1

    with ThreadPoolExecutor() as pool:
        advancing = pool.submit(flow.advance, Slow())
        inside.wait()
        del dropped
        has_dropped.set()
        advancing.result()
    assert Path("dropped/report.yaml").exists()
    threading.Thread(target=flow.advance, args=[1e9], daemon=True).start()
    while flow.steps < 3:
        pass


def warned():
    coarse = CASE | {"initial": {"kind": "taylor-green"}, "physics": {"viscosity": 1e-5}}
    with pytest.warns(UserWarning, match="not resolved") as caught, whorl.Flow(coarse) as flow:
        flow.step()
    assert {warning.filename for warning in caught} == {__file__}
    with pytest.warns(UserWarning, match="too long"):
        with whorl.Flow(CASE | {"physics": {"viscosity": 0.1, "rotation": [0, 0, 10]}}) as flow:
            flow.step()

    # The grid is too coarse only once the force has acted, and that is told long before the end.
    at_rest = {"kind": "formula", "fields": {"u": "0"}}
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*not resolved")
        with whorl.Flow(coarse | {"initial": at_rest, "physics": {"viscosity": 0.05}}) as flow:
            flow.set_force(u=np.sin(flow.coordinates[1]))
            with pytest.raises(UserWarning, match="not resolved"):
                flow.advance(100)
            assert 0 < flow.time < 20
            flow.step()


def setting():
    with whorl.Flow(CASE) as flow:
        x, y, z = flow.coordinates
        w = flow.get("w")
        # cos(x) is a gradient, and sin(4y) is not among the dealiased modes.
        flow.set(u=np.sin(y) + np.cos(x) + np.sin(4 * y), dye=np.float32(2) * np.cos(z))
        for name, expected in (("u", np.sin(y)), ("dye", 2 * np.cos(z)), ("w", w)):
            assert np.abs(flow.get(name) - expected).max() < ROUNDING
        assert flow.means["dye_variance"] == pytest.approx(2, rel=ROUNDING)
        flow.set(u=10 * np.sin(y))
        flow.step()  # the energy that was set is explained
    with whorl.Flow(
        {
            **CASE,
            "grid": np.array([8, 10]),
            "precision": "single",
            "initial": {"kind": "taylor-green"},
        }
    ) as plane:
        x, y = plane.coordinates
        plane.set(u=np.sin(y), v=0 * x)
        assert plane.get("u").dtype == np.float32 and plane.fields == ("u", "v", "dye")
        assert plane.means["energy"] == pytest.approx(0.25, rel=100 * np.finfo("f4").eps)


def at_rest():
    start = {"kind": "formula", "fields": {"u": "0"}}
    with whorl.Flow({**CASE, "initial": start, "time": {"end": 0}}) as flow:
        flow.step()
        assert 0 < flow.time < np.inf


def forcing(**keys):
    case = {**CASE, **keys}
    formula = {"kind": "formula", "fields": {"u": "sin(2*y)", "dye": "cos(x)"}, "until": 0.1}
    with whorl.Flow({**case, "forcing": formula}) as expected, whorl.Flow(case) as flow:
        x, y, _ = flow.coordinates
        flow.set_force(v=np.sin(x))
        flow.set_force(u=np.sin(2 * y), dye=np.cos(x))
        flow.advance(0.1)
        flow.set_force()
        flow.advance()
        expected.advance()
        for name in flow.fields:
            assert np.abs(flow.get(name) - expected.get(name)).max() < ROUNDING
        assert flow.means["dye_variance"] > 1e-3


def other_solvers():
    channel = {"box": [2, "2pi", "2pi"], "walls": {"kind": "no-slip"}, "grid": [12, 6, 6]}
    with whorl.Flow({**CASE, **channel, "initial": {"kind": "laminar"}}) as flow:
        x = flow.coordinates[0]
        # This force holds the parabola against the viscosity.
        flow.set(v=x * (2 - x))
        flow.set_force(v=np.full(flow.shape, 2 * 0.05))
        flow.advance()
        assert np.abs(flow.get("v") - x * (2 - x)).max() < ROUNDING
    with whorl.Flow({**CASE, "dealias": "phase-shift"}) as flow:
        x, y, z = flow.coordinates
        flow.set(dye=np.sin(4 * y) + np.cos(3 * x + 4 * z))  # the second is outside the sphere
        assert np.abs(flow.get("dye") - np.sin(4 * y)).max() < ROUNDING
    forcing(dealias="phase-shift")


def bad_input():
    with refused("viscosty"):
        whorl.Flow({**CASE, "physics": {"viscosty": 1}})
    with refused("type set"):
        whorl.Flow({**CASE, "grid": {8}})
    with refused("needs"):
        whorl.Flow({**CASE, "grid": 16384})
    with refused("communicator"):
        whorl.Flow(CASE, comm=0)
    with whorl.Flow(CASE) as flow:
        u = flow.get("u")
        is_last = flow.slab.stop == flow.grid[0]
        for wrong, words in (
            (u[:, 1:], "shape"),
            (u + 0j, "type complex128"),
            ("u", "type"),
            (np.where(u > 0, np.nan, u), "finite"),
        ):
            for give in (flow.set, flow.set_force):
                with refused(words):
                    give(u=wrong if is_last else u)
        for wrong, words in (
            (u.astype("f4"), "type float32"),
            (np.asfortranarray(u), "contiguous"),
            (np.frombuffer(u.tobytes()).reshape(u.shape), "read-only"),
            (Immutable(u.copy()), "read-only"),
            (Elsewhere(), "wrong device"),
        ):
            with refused(words):
                flow.get("u", out=wrong if is_last else u)
        with refused("unknown name ink.* dye"):
            flow.get("ink" if is_last else "u")
        if flow.shape != flow.grid:
            with refused("different fields"):
                flow.get("v" if is_last else "u")
        for until in (-1, np.nan, "1"):
            with refused("until"):
                flow.advance(until if is_last else 1)
        assert np.array_equal(flow.get("u", out=Foreign(np.empty_like(u))).array, u)
        flow.advance()
    with refused("closed"):
        flow.step()
    with whorl.Flow(
        {**CASE, "initial": {"kind": "spectrum"}, "time": {"end": 99, "step": 9}}
    ) as flow:
        with pytest.raises(whorl.Error, match="time.step"):
            flow.advance()


class Foreign:
    """An array of another library, which only DLPack reaches."""

    def __init__(self, array):
        self.array = array
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class Immutable(Foreign):
    """As JAX's arrays are."""

    def __getitem__(self, index):
        return self.array[index]

    def __setitem__(self, index, value):
        raise TypeError("immutable")


class Elsewhere:
    __dlpack__ = None

    def __dlpack_device__(self):
        return 2, 99


def interrupt():
    with whorl.Flow(CASE) as flow:

        def press_once_it_runs():
            while flow.steps < 2:
                pass
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        if flow.slab.stop == flow.grid[0]:
            threading.Thread(target=press_once_it_runs).start()
        with pytest.raises(KeyboardInterrupt):
            flow.advance(1e9)
        flow.step()


def transform():
    shape = (5, 7, 6)
    field = np.random.default_rng(1).normal(size=(2, *shape))
    for whole, expected in (
        (field[0] + 1j * field[1], np.fft.fftn(field[0] + 1j * field[1])),
        (field[0].astype("f4"), np.fft.rfftn(field[0])),
    ):
        # The bound of docs/roundtrip.md, for a trip there and back.
        bound = 6.8 * np.finfo(whole.dtype).eps * (np.log2(whole.size) + 2)
        with whorl.fft.Plan(shape, whole.dtype) as plan:
            with refused("shape"):
                plan.forward(whole[:, 1:])
            spectrum = plan.forward(whole[plan.x_slab])
            assert np.abs(spectrum - expected[:, plan.y_slab]).max() < bound * abs(expected).max()
            back = plan.inverse(spectrum, out=np.empty(plan.field_shape, whole.dtype))
            assert np.abs(back - whole[plan.x_slab]).max() < bound * abs(whole).max()
    with refused("dtype"):
        whorl.fft.Plan(shape, int)


def communicators():
    from mpi4py import MPI

    world = MPI.COMM_WORLD
    group = world.Split(min(world.rank, 1))
    with refused("differs"):
        whorl.Flow({**CASE, "grid": 8 + world.rank}, world)
    with whorl.Flow(CASE, group) as flow:
        group.Free()
        flow.advance()
        assert flow.shape[0] == (8 if world.rank == 0 else 4)
        assert len(set(world.allgather(flow.means["energy"]))) == 1


def on_torch():
    import torch

    with whorl.Flow(CASE) as flow, torch.cuda.stream(torch.cuda.Stream()):
        y = torch.tensor(flow.coordinates[1].copy(), device="cuda")
        u = torch.zeros_like(y)
        torch.cuda._sleep(200_000_000)  # so u is still zero unless the flow waits for the stream
        u += torch.sin(y)
        flow.set(u=u)
        torch.cuda._sleep(200_000_000)
        u.zero_()
        assert (flow.get("u", out=u) - torch.sin(y)).abs().max() < ROUNDING
        with refused("type float32"):
            flow.set_force(u=u.float())
        with refused("contiguous"):
            flow.set_force(u=u.transpose(1, 2).contiguous().transpose(1, 2))
    with whorl.Flow({**CASE, "device": "cpu"}) as flow, refused("wrong device"):
        flow.set(u=u)
    with whorl.fft.Plan(u.shape, device="gpu") as plan:
        field = torch.randn(u.shape, dtype=torch.complex128, device="cuda")
        expected = torch.fft.fftn(field)
        error = (plan.forward(field, out=torch.empty_like(field)) - expected).abs().max()
        assert error < ROUNDING * expected.abs().max()


def on_jax():
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import jax

    jax.config.update("jax_enable_x64", True)
    with whorl.Flow(CASE) as flow:
        zero = jax.numpy.zeros(flow.shape)
        with refused("read-only"):
            flow.get("u", out=zero)
        assert not zero.any()
        flow.set(dye=zero + 1)
        assert np.abs(flow.get("dye") - 1).max() < ROUNDING
    field = zero.astype(complex)
    with whorl.fft.Plan(field.shape, device=DEVICE) as plan, refused("read-only"):
        plan.forward(field, out=field + 1)


def on_two_streams():
    import torch

    stream = torch.cuda.Stream()
    field = torch.randn((8, 10, 12), dtype=torch.complex128, device="cuda")
    expected, out = torch.fft.fftn(field), torch.empty_like(field)
    with whorl.fft.Plan(field.shape, device="gpu", stream=stream.cuda_stream) as plan:
        for _ in range(2):  # loading a kernel for the first time waits for all streams
            with torch.cuda.stream(stream):
                torch.cuda._sleep(200_000_000)
            plan.forward(field.clone(), out=out)
            torch.zeros_like(field)  # which would get the clone's memory, were that free
            torch.cuda.synchronize()
            assert (out - expected).abs().max() < ROUNDING * expected.abs().max()


def injection():
    """means has the mean since the last row. Here du/dt = sin y, so the present value is t/2."""
    force = {"kind": "formula", "fields": {"u": "sin(y)"}}
    keys = {"initial": {"kind": "formula", "fields": {"u": "0"}}, "physics": {"viscosity": 0}}
    keys |= {"forcing": force, "time": {"end": 2, "step": 0.1}, "output": {"series_every": 1}}
    with whorl.Flow(CASE | keys) as flow:
        for time, last_row in (0.5, 0), (1, 0), (1.5, 1):
            flow.advance(time)
            assert flow.means["injection"] == pytest.approx((time + last_row) / 4, rel=ROUNDING)


def new_start():
    """Fields that are set before the first step act as if the case had given them."""
    case = CASE | {
        "forcing": {"kind": "constant-energy", "band": [1, 2]},
        "particles": [{"name": "drops", "count": 5, "response_time": 1, "record": ["Gradient"]}],
    }
    formulas = {"initial": {"kind": "formula", "fields": {"u": "3*sin(y)"}}}
    found = []
    for name, changes in (("given", formulas), ("set", {})):
        with whorl.Flow(case | changes | {"output": {"directory": name}}, write=True) as flow:
            if not changes:
                zero = np.zeros_like(flow.get("u"))
                flow.set(u=zero + 3 * np.sin(flow.coordinates[1]), v=zero, w=zero)
            flow.advance()
            energy = flow.means["energy"]
        with h5py.File(f"{name}/checkpoint.h5") as file:
            found.append(np.append(file["particles/drops/velocity"], energy))
    assert np.abs(found[0] - found[1]).max() < 3 * ROUNDING


def leaks():
    import torch

    def free_after(count):
        for _ in range(count):
            with whorl.Flow({**CASE, "grid": 32}) as flow:
                flow.set_force(u=flow.get("u"))
                flow.step()
        return torch.cuda.mem_get_info()[0]

    before, after = free_after(3), free_after(200)
    assert before == after, f"{before - after} bytes are gone, unless another process took them"


def play(scenes):
    warnings.filterwarnings("ignore", ".*not resolved")  # as few of these grids are
    for scene in sys.argv[2:]:
        scenes[scene]()


if __name__ == "__main__":
    play(globals())
