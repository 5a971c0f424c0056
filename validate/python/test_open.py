"""whorl.open gives what h5py finds in the files."""

import io
import os
import pickle
import shutil
import subprocess
import sys
import time
import tracemalloc

import h5py
import numpy as np
import pandas
import pytest
import whorl as package
from conftest import ROOT, Whorl
from outputs import BOX, GRID, attributes, datasets, fields, noisy_case, report, series, snapshots

OLD_ATTRIBUTES = ("time", "case", "content", "format_version")
PHYSICS = {
    "rotation": [0, 0, 1],
    "scalars": [{"name": "x", "diffusivity": 0.01, "gradient": [1, 0, 0]}],
}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    whorl = Whorl(tmp_path_factory.mktemp("run"))
    output = {"statistics_every": 0.2, "slices_every": 0.3}
    whorl("run", noisy_case(whorl, physics=PHYSICS, output=output), "box=[2, 1.5pi, 4pi/3]")
    return whorl.folder / "out"


def strip_scales(out):
    """Leaves the files as Whorl 0.1 writes them."""
    for path in [out / "statistics.h5", *out.glob("*/*.h5")]:
        kept = fields(path) if path.parent != out else datasets(path)
        root = {name: value for name, value in attributes(path).items() if name in OLD_ATTRIBUTES}
        with h5py.File(path, "w") as file:
            file.attrs.update(root)
            file.update({name: kept[name] for name in kept.keys() - {"component", "direction"}})


@pytest.fixture(params=["as written", "without scales"])
def out(finished, tmp_path, request):
    out = shutil.copytree(finished, tmp_path / "out")
    if request.param == "without scales":
        strip_scales(out)
    return out


def test_every_output_has_its_values_and_its_axes(out):
    run = package.open(out)
    assert run.case["grid"] == list(GRID) and run.report == report(out)
    assert {name: list(run.series[name]) for name in run.series} == {
        name: list(values) for name, values in series(out).items()
    }
    statistics = run.statistics
    for name, values in datasets(out / "statistics.h5").items():
        assert np.array_equal(statistics[name], values)
    assert statistics["scalars/x/spectrum"].dims == ("time", "k")
    assert statistics.energy_anisotropic_spectrum.dims == ("time", "k_perp", "k_par")
    assert statistics.gradient_moments.dims == ("time", "component", "direction", "order")
    assert statistics.structure_z.dims == ("time", "order", "separation_z")

    for stack, folder in ((run.fields, "fields"), (run.slices, "slices")):
        paths = sorted((out / folder).iterdir())
        assert list(stack.time) == [attributes(path)["time"] for path in paths]
        assert set(stack) == set(fields(paths[0]))
        for name in stack:
            assert np.array_equal(stack[name], [fields(path)[name] for path in paths])
        assert np.allclose(stack.y, np.arange(GRID[1]) * 1.5 * np.pi / GRID[1], rtol=1e-15, atol=0)
        assert np.allclose(
            stack.z, np.arange(GRID[2]) * 4 * np.pi / 3 / GRID[2], rtol=1e-15, atol=0
        )
    assert run.fields.x.dims == run.fields.u.dims == ("time", "x_", "y", "z")
    assert run.slices["x/w"].dims == ("time", "y", "z")
    assert not run.particles


@pytest.mark.parametrize(
    "places",
    [
        {"time": -1, "z": 3},
        {"time": [3, 0, 0], "y": [7, 1, 2], "z": [0, 6, 9]},
        {"time": slice(None, None, -2), "y": slice(1, 9, 3)},
        {"time": 1, "x_": 0, "y": -2, "z": 5},
        {"time": slice(2, 2)},
        {"y": slice(0, 0)},
    ],
)
def test_any_index_reads_what_it_would_in_memory(finished, places):
    lazy = pickle.loads(pickle.dumps(package.open(finished).fields.u))
    assert lazy.isel(places).identical(package.open(finished).fields.u.load().isel(places))


def test_only_what_is_indexed_is_read(tmp_path):
    (tmp_path / "fields").mkdir()
    for number in range(3):
        with h5py.File(tmp_path / "fields" / f"{number:06}.h5", "w") as file:
            file.attrs["time"] = number / 2
            file.create_dataset("u", (256, 256, 256), float, fillvalue=number)
    run = package.open(tmp_path)
    tracemalloc.start()
    plane = run.fields.u.sel(time=1).isel(y=7).values
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert plane.shape == (256, 256) and np.all(plane == 2)
    assert peak < 256**3 * 8 / 4


def test_snapshots_whose_fields_or_points_changed(whorl):
    case = noisy_case(whorl)
    whorl("run", case, "time.end=0.2")
    whorl("run", case, "time.end=0.4", "output.fields_names=[v]", "output.fields_precision=single")
    run = package.open(whorl.folder / "out")
    assert [bool(each) for each in run.fields.u.isnull().all(["x", "y", "z"])] == [0, 0, 1]
    assert np.array_equal(run.fields.v, [fields(path)["v"] for path in snapshots(run.directory)])

    whorl("run", case, "output.fields_region=[[2, 4], [0, 12], [0, 1]]")
    with pytest.warns(UserWarning, match="field_sets"):
        assert np.allclose(run.fields.x, np.array([2, 3]) * BOX[0] / GRID[0])
    assert [each.u.shape for each in run.field_sets] == [(3, *GRID), (1, 2, 12, 1)]


def test_a_run_that_is_going_on(whorl):
    case = noisy_case(whorl, output={"statistics_every": 0.05, "fields_every": 0.05})
    process = whorl.start("run", case, "time.end=1e6", "time.step=0.01")
    out = whorl.folder / "out"
    deadline = time.monotonic() + 100

    def wait_for(condition):
        while not condition():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.01)

    wait_for((out / "statistics.h5").exists)
    run = package.open(out)
    early, count = run.statistics, run.fields.sizes.get("time", 0)
    wait_for(lambda: len(run.statistics.time) > len(early.time) and len(run.fields.time) > count)
    assert early.energy_spectrum.equals(run.statistics.energy_spectrum[: len(early.time)])
    assert run.report == {} and run.series.notna().all(axis=None)
    whorl.kill(process)
    rows = len(run.series)
    with open(out / "series.csv", "a") as file:
        file.write("9999,0.")
    assert len(run.series) == rows


def test_a_sweep_and_its_example(whorl):
    sweep = {"physics.viscosity": [1e-5, 0.02, 0.04], "time.scheme": ["rk3"]}
    case = noisy_case(whorl, sweep=sweep, output={"statistics_every": 0.2})
    for index in (0, 2):
        whorl("run", case, "--index", index)
    out = whorl.folder / "out"
    found = package.open(out)
    assert list(found.table.status) == ["finished", "pending", "finished"]
    assert list(found.table["physics.viscosity"]) == sweep["physics.viscosity"]
    assert [run.case["physics"]["viscosity"] for run in found.runs] == [1e-5, 0.04]
    assert found.runs[0].swept == {"physics.viscosity": 1e-5, "time.scheme": "rk3"}

    command = [sys.executable, ROOT / "examples/python/sweep_analysis.py", out, "0.3"]
    env = {**os.environ, "PYTHONPATH": str(ROOT / "src/python")}
    table = pandas.read_csv(io.BytesIO(subprocess.check_output(command, env=env)))
    rows = series(found.runs[1].directory)
    expected = rows["reynolds_lambda"][rows["time"] >= 0.3].mean()
    assert table.reynolds_lambda[1] == pytest.approx(expected, rel=1e-12)


def test_a_round_trip_and_a_flow_in_two_dimensions(whorl):
    whorl(
        "run",
        whorl.case("trip.yaml", problem="roundtrip", grid=[4, 5, 6], device="cpu"),
        "output.directory=trip",
    )
    run = package.open(whorl.folder / "trip")
    assert run.series.empty and not run.fields and run.report["status"] == "finished"
    assert np.array_equal(run.roundtrip.field, datasets(run.directory / "roundtrip.h5")["field"])

    plane = ("grid=[8, 6]", "time.end=0", "output.fields_every=1", "output.directory=plane")
    whorl("run", ROOT / "config/taylor-green.yaml", "device=cpu", *plane)
    u = package.open(whorl.folder / "plane").fields.u
    assert u.dims == ("time", "x", "y") and abs(u - np.sin(u.x) * np.cos(u.y)).max() < 1e-14


def test_the_weights_between_walls_average_a_profile(whorl):
    small = ("grid=[16, 8, 8]", "time.end=0", "device=cpu", "output.directory=out")
    whorl("run", ROOT / "config/channel.yaml", *small)
    run = package.open(whorl.folder / "out")
    bulk = (run.statistics["profiles/v"] * run.statistics.weights).sum("x")
    assert bulk.values == pytest.approx(run.series["bulk_velocity"].values, rel=1e-12)


def test_a_family_of_particles_is_nan_before_its_release(whorl):
    families = "[{name: first, count: 5, record: [gradient]}, {name: late, count: 2, from: 0.3}]"
    whorl("run", noisy_case(whorl), f"particles={families}", "output.particles_every=0.2")
    out = whorl.folder / "out"
    found, last = package.open(out).particles, datasets(out / "particles" / "000003.h5")
    assert found["first/gradient"].dims == ("time", "first_particle", "component", "direction")
    assert list(np.isnan(found["late/position"].values).all(axis=(1, 2))) == [1, 1, 0, 0]
    for name in found:
        assert np.array_equal(found[name][-1], last[name])


def test_a_users_additions_do_no_harm(out):
    for path in (out / "statistics.h5", snapshots(out)[1]):
        with h5py.File(path, "r+") as file:
            file["my_spectrum"], file["note"], file["count"] = np.ones((2, 3)), "text", 5
    run = package.open(out)
    assert run.statistics.my_spectrum.shape == (2, 3) and int(run.statistics["count"]) == 5
    assert np.array_equal(run.fields["count"], [np.nan, 5, np.nan, np.nan], equal_nan=True)


def test_what_cannot_be_read_is_named(finished, tmp_path):
    for path in (tmp_path, tmp_path / "absent", finished / "series.csv"):
        with pytest.raises(OSError, match=path.name):
            package.open(path)
    run = package.open(shutil.copytree(finished, tmp_path / "out"))
    listed = run.fields
    first, second, *_ = snapshots(run.directory)
    shutil.copy(first, second)
    with pytest.raises(OSError, match="000001.h5 has been replaced"):
        listed.u[1].load()
    for path, attribute in (
        (second, "fields"),
        (run.directory / "statistics.h5", "statistics"),
        (run.directory / "series.csv", "series"),
        (run.directory / "case.yaml", "case"),
    ):
        path.write_text("step;time\n0;0\n")
        with pytest.raises((OSError, ValueError), match=path.name):
            getattr(run, attribute)
