"""A sweep's Datasets hold what its runs do."""

import os
import pickle
import subprocess
import sys

import h5py
import numpy as np
import pytest
import whorl as package
from conftest import ROOT

EVERY = ("series_every", "statistics_every", "fields_every")
FLOW = {
    "problem": "flow",
    "device": "cpu",
    "grid": [12, 12],
    "initial": {"kind": "spectrum", "peak": 2},
    "physics": {"viscosity": 0.1},
    "time": {"end": 0.3},
    "output": {"directory": "out"} | dict.fromkeys(EVERY, 0.1),
}


def launch(whorl, sweep, *words, status=0):
    whorl("run", whorl.case(**FLOW, sweep=sweep), *words, status=status)
    return package.open(whorl.folder / "out")


def assert_holds_its_runs(sweep):
    """Each run's numbers are there in their order, at their own points, among nothing but NaN."""
    for kind in ("series", "statistics", "fields"):
        whole = pickle.loads(pickle.dumps(getattr(sweep, kind))).load()
        for number, run in enumerate(sweep.runs):
            own = (
                run.series.set_index("time").to_xarray() if kind == "series" else getattr(run, kind)
            )
            assert set(own) <= set(whole)
            for name, found in whole.isel(run=number).items():
                expected = own[name].values.ravel() if name in own else np.zeros(0)
                there = found.notnull().values
                assert np.array_equal(found.values[there], expected[~np.isnan(expected)]), name
                for axis in own[name].dims if name in own else ():
                    points = found[axis].broadcast_like(found).transpose(*found.dims).values[there]
                    wanted = own[axis].broadcast_like(own[name]).values[own[name].notnull()]
                    assert np.allclose(points, wanted, rtol=1e-12, atol=0)


def test_runs_with_other_ends_intervals_columns_and_grids(whorl):
    runs = [
        {"time.end": 0.4},
        {"time.end": 0.25, "grid": [16, 16]},
        {"output.series_every": 0.3, "output.fields_every": "never", "output.extremes": ["u"]},
    ]
    sweep = launch(whorl, runs)
    assert_holds_its_runs(sweep)
    assert np.allclose(sweep.series.time, [0, 0.1, 0.2, 0.25, 0.3, 0.4])
    assert list(sweep.series["time.end"]) == [0.4, 0.25, 0.3]
    assert sweep.statistics.energy_spectrum.dims == ("run", "time", "k")
    assert sweep.fields.u.dims == ("run", "time", "x_index", "y_index")
    picked = sweep.fields.u.isel(run=[1, 0], time=[4, 1], x_index=slice(None, None, -3)).values
    assert np.array_equal(picked, sweep.fields.u.values[[1, 0]][:, [4, 1], ::-3], equal_nan=True)


def test_runs_with_times_of_their_own(whorl):
    sweep = launch(whorl, {"time.step": [0.03, 0.04]}, "output.series_every=step")
    assert sweep.series.time.dims == sweep.series.energy.dims == ("run", "time_index")
    assert_holds_its_runs(sweep)


def test_runs_that_failed_or_have_not_begun(whorl):
    runs = {"initial.energy": [1, 2, 1e12]}
    launch(whorl, runs, "time.step=0.05", "--index", 2, status=1)
    sweep = launch(whorl, runs, "time.step=0.05", "--index", 0)
    assert list(sweep.series.run) == [0, 2] and list(sweep.series.status) == ["finished", "failed"]
    assert list(sweep.fields.u.isel(time=-1, x=0, y=0).isnull()) == [False, True]
    assert_holds_its_runs(sweep)

    fields, series, first = sweep.fields, sweep.series, sweep.runs[0]
    for path in (first.directory / "series.rows", first.directory / "fields/000000.h5"):
        path.unlink()
    assert fields.u.sel(run=0).isel(time=1).notnull().all()
    with pytest.raises(OSError, match="000000.h5"):
        fields.u.load()
    (first.directory / "series.csv").unlink()
    with pytest.raises(OSError, match="replaced"):
        series.energy.load()


def test_the_manuals_lines(whorl):
    pytest.importorskip("matplotlib").use("agg")
    axes = {"physics.reynolds": [10, 20], "grid": [[8, 8], [12, 12]]}
    sweep = launch(whorl, axes, "time.end=5", *(f"output.{key}=5" for key in EVERY))
    section = (ROOT / "docs/reading.md").read_text().split("## A sweep as one Dataset")[1]
    *lines, last = section.split("```")[1].splitlines()[1:]
    exec("\n".join(lines), {"sweep": sweep})
    table = eval(last, {"sweep": sweep}).energy.sel({"physics.reynolds": 20, "grid": "[8, 8]"})
    assert list(table) == list(sweep.runs[2].series.energy)


def test_two_and_three_dimensions_fit_no_single_dataset(whorl):
    sweep = launch(whorl, {"grid": [[12, 12], 12]}, "time.end=0")
    assert sweep.series.energy.shape == (2, 1)
    with pytest.raises(ValueError, match=r"sweep\.runs"):
        _ = sweep.fields


def test_the_training_set(whorl):
    example, n = ROOT / "examples/training-set", 32
    words = [f"grid=[{n}, {n}]", "time.end=0.25", "sweep.initial.seed={from: 4, to: 5}"]
    whorl("run", example / "case.yaml", "device=cpu", *words)
    command = [sys.executable, example / "save.py", "output/training-set", "set.h5"]
    env = {**os.environ, "PYTHONPATH": str(ROOT / "src/api/python")}
    subprocess.run(command, cwd=whorl.folder, env=env, check=True)

    kx, ky = np.meshgrid(*2 * [np.fft.fftfreq(n, 1 / n)], indexing="ij")
    retained = 3 * np.maximum(abs(kx), abs(ky)) < n
    kernel = retained * np.exp(-(kx**2 + ky**2) * (2 * np.pi / 16) ** 2 / 24)

    def filtered(values):
        return np.fft.ifft2(kernel * np.fft.fft2(values)).real

    with h5py.File(whorl.folder / "set.h5") as saved:
        assert list(saved["initial.seed"]) == [4, 5] and list(saved["time"]) == [0, 0.25]
        for number, seed in enumerate((4, 5)):
            path = whorl.folder / f"output/training-set/initial.seed-{seed}/fields/000001.h5"
            with h5py.File(path) as file:
                u = {"x": file["u"][...], "y": file["v"][...]}
            expected = {f"U_{a}": filtered(u[a]) for a in u}
            for a, b in ("xx", "xy", "yy"):
                expected[f"tau_{a}{b}"] = filtered(u[a] * u[b]) - filtered(u[a]) * filtered(u[b])
            for name, values in expected.items():
                assert abs(saved[name][number, 1] - values[::4, ::4]).max() < 1e-13, name
