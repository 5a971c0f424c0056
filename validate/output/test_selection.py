"""Snapshots of some fields, of a region or on a coarser grid; slices anywhere; coordinates."""

from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from outputs import BOX, datasets, fields, noise, results, snapshots, write_datasets

# A value of order 1 passes through about 20 butterflies on the way to a grid.
ROUNDING = {"double": 50 * 2.0**-52, "single": 50 * 2.0**-23}

# In two dimensions the modes of both grids fill more than one row, and end within one.
GRIDS = {3: (16, 20, 14), 2: (16, 110)}
COARSE = {3: (9, 11, 8), 2: (9, 56)}
REGIONS = {3: [[3, 13], [2, 9], [5, 14]], 2: [[3, 13], [40, 99]]}


def case_of(whorl, axes, device="cpu", scalar="dye"):
    """One step from noise, with a scalar."""
    grid = GRIDS[axes]
    start = {name: noise(grid)[name] for name in "uvw"[:axes]}
    write_datasets(whorl.folder / "start.h5", **start, **{scalar: noise(grid, 2)["u"]})
    return whorl.case(
        problem="flow",
        grid=list(grid),
        box=list(BOX[:axes]),
        device=device,
        initial={"kind": "file", "path": "start.h5"},
        physics={"viscosity": 0.01, "scalars": [{"name": scalar}]},
        time={"end": 1e-3},
        output={"directory": "out", "fields_every": 1e-3, "slices_every": 1e-3},
    )


def coordinates(path, name):
    """The names and the values of a dataset's scales."""
    with h5py.File(path) as file:
        return {axis[0].name: axis[0][()] for axis in file[name].dims}


def on_coarser_grid(values, grid, dealias):
    numbers = np.ix_(*(np.arange(-((n - 1) // 2), (n + 1) // 2) for n in grid))
    shares = np.broadcast_arrays(*(abs(m) / n for m, n in zip(numbers, grid, strict=True)))
    if dealias == "two-thirds":
        retained = np.max(shares, axis=0) < 1 / 3
    else:
        retained = np.sum(np.square(shares), axis=0) < 2 / 9
    modes = np.zeros(grid, complex)
    modes[numbers] = np.fft.fftn(values, norm="forward")[numbers] * retained
    return np.fft.ifftn(modes, norm="forward").real


def described(directory, axes):
    """Each snapshot's sides, origin, spacing and attributes, by fields.xdmf."""
    for grid in ElementTree.parse(directory / "fields.xdmf").findall(".//Topology/.."):
        texts = [grid.find("Topology").get("Dimensions")]
        texts += [item.text for item in grid.findall("Geometry/DataItem")]
        names = {item.get("Name") for item in grid.findall("Attribute")}
        yield *([float(word) for word in text.split()][:axes] for text in texts), names


@pytest.mark.parametrize(
    ("axes", "precision", "dealias"),
    [
        (3, "double", "two-thirds"),
        (2, "single", "two-thirds"),
        (3, "single", "phase-shift"),
        (2, "double", "phase-shift"),
    ],
)
def test_a_coarser_grid_has_the_modes_that_it_retains(whorl, device, axes, precision, dealias):
    run = "run", case_of(whorl, axes, device), f"precision={precision}", f"dealias={dealias}"
    run += ("output.fields_extra=[vorticity, pressure]",)
    whorl(*run)
    coarser = f"output.fields_grid={list(COARSE[axes])}"
    whorl(*run, coarser, "output.directory=coarse")
    whorl(*run, coarser, "output.directory=shared", ranks=3)
    assert results(whorl.folder / "shared") == results(whorl.folder / "coarse")

    whole, path = (snapshots(whorl.folder / name)[-1] for name in ("out", "coarse"))
    assert fields(path).keys() == fields(whole).keys()
    for name, values in fields(whole).items():
        expected = on_coarser_grid(values.astype(float), COARSE[axes], dealias)
        assert abs(fields(path)[name] - expected).max() < ROUNDING[precision] * abs(values).max()
    for values, n, length in zip(coordinates(path, "u").values(), COARSE[axes], BOX, strict=False):
        assert list(values) == list(np.arange(n) * length / n)


@pytest.mark.parametrize(
    ("dealias", "grid", "compact"),
    [
        ("two-thirds", (26, 32, 10), (18, 24, 10)),
        ("one-half", (32, 12, 36), (16, 12, 18)),
        ("phase-shift", (22, 21, 26), (22, 20, 26)),
        ("two-thirds", (24, 110), (16, 80)),
        ("phase-shift", (17, 100), (17, 96)),
    ],
)
def test_a_compact_snapshot_gives_the_state_back(whorl, device, dealias, grid, compact):
    start = {name: noise(grid)[name] for name in "uvw"[: len(grid)]}
    write_datasets(whorl.folder / "other.h5", **start, dye=noise(grid, 2)["u"])
    run = "run", case_of(whorl, len(grid), device), f"grid={list(grid)}", f"dealias={dealias}"
    run += ("time.end=0",)
    whorl(*run, "initial.path=other.h5")
    shrunk = "output.directory=small", "output.fields_grid=compact"
    whorl(*run, "initial.path=other.h5", *shrunk, ranks=3)
    (small,) = snapshots(whorl.folder / "small")
    whorl(*run, f"initial.path={small}", "output.directory=back", ranks=2)

    whole, back = (fields(snapshots(whorl.folder / name)[0]) for name in ("out", "back"))
    for name, values in whole.items():
        assert fields(small)[name].shape == compact
        assert np.mean(fields(small)[name] ** 2) == pytest.approx(np.mean(values**2), rel=1e-13)
        assert abs(back[name] - values).max() < ROUNDING["double"] * abs(values).max()


@pytest.mark.parametrize("axes", [3, 2])
def test_the_choice_of_fields_and_points_may_change_between_launches(whorl, device, axes):
    case = case_of(whorl, axes, device)
    whorl("run", case, "time.end=2e-3", "output.directory=whole")
    whorl("run", case)
    region = REGIONS[axes]
    chosen = "output.fields_names=[v, dye]", f"output.fields_region={region}"
    whorl("run", case, "time.end=2e-3", *chosen, ranks=3)

    whole, path = (snapshots(whorl.folder / name)[2] for name in ("whole", "out"))
    part = tuple(slice(*ends) for ends in region)
    assert fields(path).keys() == {"v", "dye"}
    for name, values in fields(path).items():
        assert np.array_equal(values, datasets(whole)[name][part])
    for name, axis in zip("xyz", part, strict=False):
        assert list(coordinates(path, "v")[f"/{name}"]) == list(datasets(whole)[name][axis])

    spacing = np.divide(BOX[:axes], GRIDS[axes])
    first, end = np.transpose(region)
    before, _, after = described(whorl.folder / "out", axes)
    everything = {*"uvw"[:axes], "dye", "velocity"}
    assert before == (list(GRIDS[axes]), [0] * axes, list(spacing), everything)
    origin = first * BOX[:axes] / GRIDS[axes]
    assert after == (list(end - first), list(origin), list(spacing), {"v", "dye"})


def test_slices_lie_on_the_nearest_planes(whorl, device):
    """The spacings are 0.125, 0.15 and 5/14, and the box is periodic."""
    whorl("run", case_of(whorl, 3, device), "output.slices_at=[1.7, -0.2, 6]", ranks=3)
    path = whorl.folder / "out/slices/000001.h5"
    planes, whole = datasets(path), datasets(snapshots(whorl.folder / "out")[1])
    for axis, (letter, plane) in enumerate(zip("xyz", (14, 19, 3), strict=True)):
        for name in ("u", "dye"):
            assert np.array_equal(planes[f"{letter}/{name}"], whole[name].take(plane, axis))
        with h5py.File(path) as file:
            assert file.attrs[f"at_{letter}"] == whole[letter][plane]
        others = "xyz".replace(letter, "")
        found = coordinates(path, f"{letter}/u")
        assert list(found) == [f"/{letter}/{other}" for other in others]
        assert all(np.array_equal(found[f"/{letter}/{other}"], whole[other]) for other in others)


def test_a_two_dimensional_flow_is_its_own_slice(whorl, device):
    whorl("run", case_of(whorl, 2, device), ranks=3)
    planes = fields(whorl.folder / "out/slices/000001.h5")
    assert planes.keys() == {"z/u", "z/v", "z/dye", "z/vorticity_z"}
    for name, values in fields(snapshots(whorl.folder / "out")[1]).items():
        assert np.array_equal(planes[f"z/{name}"], values)


def test_every_array_has_scales_and_a_scalar_keeps_its_name(whorl):
    whorl("run", case_of(whorl, 3, scalar="x"), "output.statistics_every=step")
    out = whorl.folder / "out"
    assert list(coordinates(snapshots(out)[0], "x")) == ["/x_", "/y", "/z"]
    assert list(coordinates(out / "slices/000000.h5", "z/x")) == ["/z/x_", "/z/y"]
    assert list(coordinates(out / "statistics.h5", "energy_flux")) == ["/time", "/k"]
    for path in (snapshots(out)[0], out / "slices/000000.h5", out / "statistics.h5"):
        for name, values in fields(path).items():
            assert tuple(map(len, coordinates(path, name).values())) == values.shape


@pytest.mark.parametrize("axes", [3, 2])
def test_files_between_walls_lie_on_the_stretched_grid(whorl, device, axes):
    """Couette flow has v = x - 1. Of 12 points, number 3 is at x = 0.39, and number 2 at 0.21."""
    region = [[2, 9], [1, 5], [0, 3]][:axes]
    case = whorl.case(
        problem="flow",
        grid=[12, 8, 6][:axes],
        box=list(BOX[:axes]),
        device=device,
        walls={"kind": "no-slip", "speed": [-1, 1]},
        initial={"kind": "laminar"},
        physics={"viscosity": 0.01},
        time={"end": 0},
        output={"directory": "out", "fields_every": 1, "slices_every": 1, "fields_region": region},
    )
    whorl("run", case, f"output.slices_at={[0.33, 0, 0][:axes]}", ranks=2)
    out = whorl.folder / "out"
    x = 1 - np.cos(np.pi * (np.arange(12) + 0.5) / 12)
    snapshot, planes = datasets(snapshots(out)[0]), datasets(out / "slices/000000.h5")
    for found, expected in (
        (snapshot["x"], x[2:9]),
        (snapshot["v"].T, x[2:9] - 1),
        (planes["z/x"], x),
        (planes["z/v"].T, x - 1),
        *([(planes["x/v"], x[3] - 1)] if axes == 3 else []),
    ):
        assert abs(found - expected).max() < ROUNDING["double"]

    grid = ElementTree.parse(out / "fields.xdmf").find("Domain/Grid/Grid")
    assert grid.find("Topology").get("TopologyType") == "3DRectMesh"
    _, along_y, along_x = (item.text.split() for item in grid.findall("Geometry/DataItem"))
    assert list(map(float, along_x)) == list(snapshot["x"])
    assert list(map(float, along_y)) == list(snapshot["y"])


def test_snapshots_on_different_points_each_have_a_mesh_of_their_own(whorl):
    """ParaView takes the extent of a plain series from its first mesh, but not a block's."""
    run = "run", case_of(whorl, 3, "cpu"), "output.fields_every=step", "time.end=1e3"
    whorl(*run, "time.max_steps=1", f"output.fields_grid={list(COARSE[3])}", status=3)
    whorl(*run, "time.max_steps=1", status=3)
    out = whorl.folder / "out"
    times = ElementTree.parse(out / "fields.xdmf").findall("Domain/Grid/Grid")
    assert [time.get("CollectionType") for time in times] == ["Spatial"] * 3
    for time, path in zip(times, snapshots(out), strict=True):
        sides = time.find("Grid/Topology").get("Dimensions").split()
        assert tuple(map(int, sides)) == fields(path)["u"].shape
