"""whorl.convert, on files that are laid out as the other codes lay theirs out.

The exact fields are polynomials across the gap and a few waves along it, so spectral interpolation
errs only by rounding.
"""

import contextlib
import io
import os
import shlex
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import whorl as package
import xarray
from conftest import PROGRAM
from numpy import cos, pi, sin
from whorl.convert import __main__ as command
from whorl.convert import writing

PYTHON = Path(PROGRAM).parent / "python"
ROUNDING = 1e-12  # some thousand units of it, for sums of some thousand terms
CHANNEL = {
    "problem": "flow",
    "grid": [20, 12, 10],
    "box": [2, "4pi", "2pi"],
    "walls": {"speed": [-1, 1]},
    "physics": {"viscosity": 0.01},
    "time": {"end": 0.01},
    "output": {"directory": "out", "fields_every": "ends"},
}
BOX = {**CHANNEL, "grid": [12, 10, 14], "box": ["2pi", "4pi", "2pi"], "initial": {"kind": "abc"}}
del BOX["walls"]


@pytest.fixture
def convert(whorl, monkeypatch):
    """Converts in this process, which must not start MPI: so walls need --base."""
    monkeypatch.chdir(whorl.folder)
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(PYTHON / "whorl")])

    def call(file, *options, status=0):
        said = io.StringIO()
        with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
            outcome = command.main([file, "case.yaml", "start.h5", *options])
        assert outcome == status, said.getvalue()
        assert not list(whorl.folder.glob("*.partial"))
        return said.getvalue()

    return call


def shell(whorl, line, status=0):
    """Runs a line that Whorl has printed."""
    line = line.strip().replace("python", shlex.quote(sys.executable), 1)
    env = {**os.environ, "PYTHONPATH": str(PYTHON)}
    done = subprocess.run(
        line, shell=True, cwd=whorl.folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def even(n, side, first=0.0):
    return first + side * np.arange(n) / n


def gauss(n):
    return -cos(pi * (np.arange(n) + 0.5) / n)


def mesh(*lines):
    return np.meshgrid(*lines, indexing="ij")


def eddies(x, y, z):
    """Along, across and spanwise, between walls at y = ±1: no divergence, slip or symmetry."""
    shape, slope = (1 - y**2) ** 2 * (2 + y), (1 - y**2) * (1 - 8 * y - 5 * y**2)
    phase = x / 2 + z + 0.3
    swirl = (1 - y**2) * cos(x - z)
    along = slope * sin(phase) + swirl
    return (
        0.1 * along,
        -0.1 * shape * (cos(phase) / 2 - 2 * sin(2 * z)),
        0.1 * (slope * cos(2 * z) + swirl),
    )


def in_channel(x, y, z, base=lambda s: s):
    along, across, spanwise = eddies(y, x - 1, z)
    return {"u": across, "v": along + base(x - 1), "w": spanwise}


def in_box(x, y, z):
    return {"u": sin(y / 2 + 1) + cos(z), "v": cos(2 * x + z), "w": sin(x - y + 0.2)}


def error_of(path, exact):
    with h5py.File(path) as file:
        points = mesh(*(file[letter][:] for letter in "xyz" if letter in file))
        return np.max(
            [np.abs(file[name][:] - value).max() for name, value in exact(*points).items()]
        )


def write_scaled(file, arrays, lines):
    """As netCDF-4 does."""
    for name, line in lines.items():
        file.create_dataset(name, data=line).make_scale(name)
    for name, array in arrays.items():
        for dim, scale in zip(file.create_dataset(name, data=array).dims, lines, strict=True):
            dim.attach_scale(file[scale])


def write_channelflow(path, base=lambda y: 0):
    x, y, z = even(8, 4 * pi), cos(pi * np.arange(17) / 16), even(6, 2 * pi)
    u = np.array(eddies(*mesh(x, y, z)))
    u[0] += base(mesh(x, y, z)[1])
    with h5py.File(path, "w") as file:
        file.attrs.update(Nx=12, Ny=17, Nz=9, Lx=4 * pi, Lz=2 * pi, a=-1.0, b=1.0)
        if path.suffix == ".nc":
            arrays = {f"Velocity_{letter}": each.T for letter, each in zip("XYZ", u, strict=True)}
            write_scaled(file, arrays, {"Z": z, "Y": y, "X": x})
        else:  # Channelflow states the shape in reverse, and does not transpose the values
            file["data/u"] = u.reshape(3, 6, 17, 8).astype(">f8")
            file["geom/x"], file["geom/y"], file["geom/z"] = x, y, z


def write_dedalus(path, tasks, lines, version):
    """The last of three writes holds the tasks."""
    with h5py.File(path, "w") as file:
        scales = {"t": file.create_dataset("scales/sim_time", data=[0, 0.51, 1.02])}
        for name, line in lines.items():
            place = f"scales/{name}/1.0" if version == 2 else f"scales/{name}_hash_5e"
            scales[name] = file.create_dataset(place, data=line)
        for scale in scales.values():
            scale.make_scale()
        for name, task in tasks.items():
            dataset = file.create_dataset(f"tasks/{name}", data=[0 * task, -task, task])
            dataset.attrs["grid_space"] = [True] * len(lines)
            for axis, label in zip([0, *range(-len(lines), 0)], scales, strict=True):
                dataset.dims[axis % dataset.ndim].label = label
                dataset.dims[axis % dataset.ndim].attach_scale(scales[label])


def box_dataset(x=None, y=None, z=None):
    usual = {"x": even(8, 2 * pi), "y": even(9, 4 * pi), "z": even(6, 2 * pi)}
    lines = {n: usual[n] if line is None else line for n, line in {"x": x, "y": y, "z": z}.items()}
    fields = in_box(*mesh(*lines.values()))
    return xarray.Dataset({name: (list(lines), values) for name, values in fields.items()}, lines)


def save(dataset, name="in.nc"):
    dataset.to_netcdf(name, engine="scipy")
    return name


@pytest.mark.parametrize("name", ["it's $u.nc", "u.h5"])
def test_a_refusal_gives_the_command_and_the_run_then_has_the_exact_field(whorl, device, name):
    write_channelflow(whorl.folder / name)
    whorl.case("my case.yaml", **CHANNEL, device=device)
    overrides = "grid=[24, 12, 10]", "initial.kind=file", f"initial.path={name}"
    refusal = whorl.refuses("run", "my case.yaml", *overrides, words="has no dataset /u")
    said = shell(whorl, refusal.splitlines()[-1])
    for words in "x = Y: 17 Chebyshev's Gauss-Lobatto", "v = Velocity_X", "v gains", "mirror":
        assert words in said
    whorl(*shlex.split(said.splitlines()[-1])[1:])
    assert error_of(min((whorl.folder / "out/fields").glob("*.h5")), in_channel) < ROUNDING


def test_a_file_with_wrong_values_gets_no_command(whorl):
    with h5py.File(whorl.folder / "in.h5", "w") as file:
        file["u"] = file["v"] = file["w"] = np.full(BOX["grid"], np.nan)
    arguments = "run", whorl.case(**BOX), "initial.kind=file", "initial.path=in.h5"
    assert "whorl.convert" not in whorl.refuses(*arguments, words="not finite")
    assert "-m whorl.convert" in whorl.refuses(*arguments, "grid=8", words="shape")


@pytest.mark.parametrize(
    ("walls", "held", "status"),
    [
        ({"pressure_gradient": 0.02}, 0, 0),
        ({"bulk_velocity": 2 / 3}, 1, 0),
        ({"bulk_velocity": 2 / 3}, 0.5, 2),
    ],
)
def test_the_laminar_flow_is_added_only_where_it_is_missing(whorl, walls, held, status):
    write_channelflow(whorl.folder / "u.nc", lambda y: held * (1 - y**2))
    whorl.case(**CHANNEL | {"walls": walls})
    said = shell(whorl, "python -m whorl.convert u.nc case.yaml start.h5", status)
    if status:
        assert "--base velocity" in said and not (whorl.folder / "start.h5").exists()
    else:
        error = error_of(whorl.folder / "start.h5", lambda *p: in_channel(*p, lambda s: 1 - s**2))
        assert error < ROUNDING


@pytest.mark.parametrize("pattern", ["sin(4*y)", "wave"])
def test_a_fine_pattern_on_a_wall_leaves_the_laminar_profile(whorl, pattern):
    """On 16 points the first is refused, and the second has an alias in the mean."""
    write_channelflow(whorl.folder / "u.nc")
    walls = {"speed": [-1, 1], "values": {"w": [pattern, None]}}
    definitions = {"wave": "sin(z) + 0.1*cos(16*z)"}
    whorl.case(**CHANNEL | {"grid": [20, 48, 54], "walls": walls, "definitions": definitions})
    shell(whorl, "python -m whorl.convert u.nc case.yaml start.h5")
    assert error_of(whorl.folder / "start.h5", in_channel) < ROUNDING


def test_under_rotation_it_asks_and_a_reversed_axis_keeps_the_handedness(whorl, convert):
    write_channelflow(whorl.folder / "u.nc")
    whorl.case(**CHANNEL)
    assert "--axes Y,X,-Z" in convert("u.nc", "physics.rotation=[0,0,1]", status=2)
    assert "mirror" not in convert("u.nc", "--axes", "y,x,-z", "--base", "none")

    def turned(x, y, z):
        fields = in_channel(x, y, -z, lambda s: 0)
        return fields | {"w": -fields["w"]}

    assert error_of("start.h5", turned) < ROUNDING


@pytest.mark.parametrize("version", [2, 3])
def test_dedalus(whorl, convert, version):
    def rolls(x, z):
        return z * (1 - z) * cos(pi * x + 1), z**2 * sin(pi * x), 1 - z**3 * cos(2 * pi * x)

    lines = {"x": even(8, 2, -1), "z": (gauss(12) + 1) / 2}
    u, w, b = rolls(*mesh(*lines.values()))
    tasks = {"u": u, "w": w, "uz": b, "wz": b} if version == 2 else {"u": np.array([u, w])}
    write_dedalus("in.h5", tasks | {"T": b, "p": u}, lines, version)
    physics = {"convection": {"rayleigh": 1e4, "prandtl": 1}}
    whorl.case(problem="flow", grid=[16, 10], box=[1, 2], physics=physics, time={"end": 1})
    assert "--time" in convert("in.h5", status=2)
    assert "none is near 2" in convert("in.h5", "--time", "2", status=2)
    assert "--names buoyancy=T" in convert("in.h5", "--time", "last", status=2)
    said = convert("in.h5", "--time", "1", "--names", "buoyancy=T", "--base", "none")
    assert "t = 1.02" in said and "Gauss points between walls at 0 and 1" in said
    exact = lambda x, y: dict(zip(["v", "u", "buoyancy"], rolls(y, x), strict=True))  # noqa: E731
    assert error_of("start.h5", exact) < ROUNDING

    with h5py.File("in.h5", "a") as file:
        file["tasks/p"].attrs["global_shape"] = [8, 24]
    assert "merged" in convert("in.h5", "--force", status=2)


def test_legendres_points_in_single_precision(whorl, convert):
    whorl.case(**CHANNEL)
    lines = {"x": even(8, 4 * pi), "y": even(6, 2 * pi), "z": np.polynomial.legendre.leggauss(9)[0]}
    x, y, z = mesh(*lines.values())
    fields = {name: (list(lines), u) for name, u in zip("uwv", eddies(x, z, y), strict=True)}
    single = {name: line.astype("f4") for name, line in lines.items()}
    said = convert(save(xarray.Dataset(fields, single)), "--base", "none")
    assert "x = z: 9 Legendre's" in said and "mirror" not in said
    # The points' rounding moves them by up to 1e-7 of a side, and the slopes are of order 1.
    assert error_of("start.h5", lambda *p: in_channel(*p, lambda s: 0)) < 1e-6


def test_a_departure_in_another_codes_file_is_asked_about(whorl):
    whorl.case(**CHANNEL)
    lines = {"x": 1 + gauss(9), "y": even(8, 4 * pi), "z": even(6, 2 * pi)}
    fields = in_channel(*mesh(*lines.values()), lambda s: 0)
    save(
        xarray.Dataset({n: (list(lines), u) for n, u in fields.items()}, lines),
        whorl.folder / "in.nc",
    )
    line = "python -m whorl.convert in.nc case.yaml start.h5"
    assert "--base velocity" in shell(whorl, line, status=2)
    shell(whorl, f"{line} --base velocity")
    assert error_of(whorl.folder / "start.h5", in_channel) < ROUNDING


def test_a_free_surface_need_not_have_the_laminar_speed(whorl, convert):
    whorl.case(**CHANNEL | {"walls": {"kind": ["no-slip", "free-slip"], "pressure_gradient": 1}})
    lines = {"x": 1 + gauss(9), "y": even(8, 4 * pi), "z": even(6, 2 * pi)}
    fields = in_channel(*mesh(*lines.values()), lambda s: 16 - (1 - s) ** 4)
    save(xarray.Dataset({n: (list(lines), u) for n, u in fields.items()}, lines))
    assert "taken as whole" in convert("in.nc")


def as_one_vector(dataset):
    return dataset.to_array("i").drop_vars("i").transpose(..., "i").to_dataset(name="velocity")


VARIANTS = {
    "capitals": lambda: box_dataset().rename({name: name.upper() for name in "uvwxyz"}),
    "other order": lambda: box_dataset().transpose("z", "x", "y"),
    "descending": lambda: box_dataset().isel(y=slice(None, None, -1)),
    "both ends": lambda: box_dataset(z=np.linspace(-pi, pi, 8)),
    "cell centres": lambda: box_dataset(x=even(5, 2 * pi, pi / 5)),
    "suffixes": lambda: box_dataset().rename(u="ux", v="U_y", w="velocity_z"),
    "one vector": lambda: as_one_vector(box_dataset()),
    "one time": lambda: box_dataset().expand_dims(time=[3.0]),
    "numbered axes": lambda: box_dataset().swap_dims(x="i", y="j").reset_coords(),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_file_with_coordinates(whorl, convert, monkeypatch, variant):
    monkeypatch.setattr(writing, "BLOCK", 300)
    whorl.case(**BOX)
    convert(save(VARIANTS[variant]()))
    assert error_of("start.h5", in_box) < ROUNDING


def test_a_coarser_grid_gets_no_aliases(whorl, convert):
    whorl.case(**BOX)
    dataset = box_dataset(x=even(32, 2 * pi))
    convert(save(dataset.assign(u=dataset.u + cos(11 * dataset.x))))
    assert error_of("start.h5", in_box) < ROUNDING


@pytest.mark.parametrize("has_ends", [True, False])
def test_splines_are_of_sixth_order(whorl, convert, has_ends):
    def exact(x, y):
        return {"u": np.exp(x) * cos(y), "v": sin(2 * x + y)}

    whorl.case(**CHANNEL | {"grid": [20, 12], "box": [2, "2pi"]})
    errors = []
    for n in 24, 48:
        x = np.linspace(0, 2, n + 1) if has_ends else even(n, 2, 1 / n)
        y = even(n, 2 * pi) + 0.2 * sin(even(n, 2 * pi))
        fields = {name: (("x", "y"), values) for name, values in exact(*mesh(x, y)).items()}
        file = save(xarray.Dataset(fields, {"x": x, "y": y}))
        assert "splines" in convert(file, "--axes", "x,y", "--base", "none", "--force")
        errors.append(error_of("start.h5", exact))
    assert errors[1] < errors[0] / 2**5.5 and errors[1] < (2 * pi / 48) ** 6


def test_vectors_and_tensors_turn_with_the_axes(whorl, convert):
    own = {"J": "vector", "C": "symmetric", "c": "scalar"}
    whorl.case(problem="equations", grid=8, fields=own, equations={"c": "lap(c)"}, time={"end": 1})
    values = {"Jx": 1, "Jy": 2, "Jz": 3, "Cxx": 4, "Cyx": 5, "Cxz": 6, "Cyy": 7, "Cyz": 8, "Czz": 9}
    ones = 0 * box_dataset(y=even(4, 2 * pi)).u + 1
    file = save(xarray.Dataset({name: value * ones for name, value in values.items()}))
    assert "left to the case: c" in convert(file, "--axes", "z,-x,y")
    exact = {"J_x": 3, "J_y": -1, "J_z": 2, "C_xx": 9, "C_xy": -6, "C_xz": 8, "C_yy": 4, "C_yz": -5}
    assert error_of("start.h5", lambda *_: exact) < ROUNDING


def test_axes_without_names_go_by_their_lengths_or_it_asks(whorl, convert):
    whorl.case(**BOX)
    for points, options in (7, []), (8, ["--order", "z,y,x"]):
        dataset = box_dataset(z=even(points, 2 * pi))
        with h5py.File("in.h5", "w") as file:
            for name in "uvwxyz":
                file[f"flow/{name}"] = (dataset[name].values.T - 1) / 2
                file[f"flow/{name}"].attrs.update(scale_factor=2.0, add_offset=1.0)
        assert not options or "--order" in convert("in.h5", "--force", status=2)
        convert("in.h5", "--force", *options)
        assert error_of("start.h5", in_box) < ROUNDING


def write_bare(datasets):
    with h5py.File("in.h5", "w") as file:
        file.update(datasets)
    return "in.h5"


def placed(group, names, **lines):
    dataset = box_dataset(**lines)
    return {f"{group}/{name}": dataset[name].values for name in names}


MOVED = {"x": even(8, 2 * pi, 1)}


@pytest.mark.parametrize(
    ("fields", "own", "other"),
    [("", "", "c"), ("b", "b", "a"), ("a/b", "a", ""), ("a/b", "", "a/c"), ("a/b", "a/c", "c")],
)
def test_the_nearest_groups_coordinates_win(whorl, convert, fields, own, other):
    whorl.case(**BOX)
    convert(write_bare(placed(fields, "uvw") | placed(own, "xyz") | placed(other, "x", **MOVED)))
    assert error_of("start.h5", in_box) < ROUNDING


@pytest.mark.parametrize("other", ["old/x", "grid/xu"])
def test_a_doubt_between_coordinates_counts_only_for_arrays_in_use(whorl, convert, other):
    whorl.case(**BOX)
    lines = placed("grid", "xyz") | {other: MOVED["x"]}
    file = write_bare(lines | placed("flow", "uvw"))
    assert f"grid/x or {other}" in convert(file, status=2)
    assert "has no grd/x" in convert(file, "--coordinates", "grd/x", status=2)
    convert(file, "--coordinates", "grid/x")
    assert error_of("start.h5", in_box) < ROUNDING
    convert(write_bare(lines | placed("flow", "uvwxyz") | {"p": np.ones((8, 9, 6))}), "--force")


def test_matlabs_rows_and_columns_are_coordinates(whorl, convert):
    whorl.case(**BOX)
    datasets = {name: np.atleast_2d(values).T for name, values in placed("", "uvwxyz").items()}
    convert(write_bare(datasets | {"/y": datasets["/y"].T, "t": [[2.0]]}))
    assert error_of("start.h5", in_box) < ROUNDING


def test_staggered_arrays_keep_their_own_points(whorl, convert):
    whorl.case(**BOX)
    u = box_dataset(**MOVED).u.rename(x="xu")
    w = box_dataset(z=np.linspace(0, 2 * pi, 7)).w.rename(z="z_face")
    dataset = box_dataset().assign(u=u, w=w)
    assert "xu lies along x" in convert(save(dataset.rename(z="zC")))
    assert error_of("start.h5", in_box) < ROUNDING
    convert(write_bare(placed("", "uvxyz") | {"w": w.values, "zw": w.z_face.values}), "--force")
    assert error_of("start.h5", in_box) < ROUNDING
    assert "Staggered axes" in convert(save(dataset.rename(xu="a")), "--force", status=2)


def test_faces_and_centres_share_their_walls(whorl, convert):
    def exact(x, y):
        return {"u": x**3 * cos(y), "v": x**2 * sin(y)}

    whorl.case(**CHANNEL | {"grid": [20, 12], "box": [2, "2pi"]})
    faces, y = 2 * np.linspace(0, 1, 9) ** 1.2, even(6, 2 * pi)
    lines = {"xh": faces, "x": (faces[1:] + faces[:-1]) / 2, "y": y}
    fields = {n: ((x, "y"), exact(*mesh(lines[x], y))[n]) for n, x in (("u", "xh"), ("v", "x"))}
    dataset, options = xarray.Dataset(fields, lines), ("--base", "none", "--force", "--stretch")
    convert(save(dataset), *options)
    assert error_of("start.h5", exact) < ROUNDING
    assert "unequal sides" in convert(save(dataset), *options, "box=[3,2pi]", status=2)
    assert "both walls" in convert(save(dataset.isel(xh=slice(-1))), *options, status=2)


def test_another_box_is_stretched_only_if_asked(whorl, convert):
    whorl.case(**BOX)
    file = save(box_dataset(x=np.linspace(0, 2 * pi, 9)).assign_coords(x=np.linspace(0, 1, 9)))
    assert "side of 1, but the case has 6.28" in convert(file, status=2)
    assert "stretched" in convert(file, "--stretch")
    assert error_of("start.h5", in_box) < ROUNDING


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda d: d.where(d.x > 0), [], "u has values that are missing"),
        (lambda d: d.rename(x="a"), [], "--axes a,y,z"),
        (lambda d: d.rename(w="q"), [], "--names w=NAME"),
        (lambda d: d.drop_vars("z"), [], "coordinates along x, y,"),
        (lambda d: d.expand_dims(run=4), [], "--at run=0"),
        (lambda d: as_one_vector(d.transpose()), [], "velocity_0"),
        (lambda d: d.assign_coords(x=pi * (1 + gauss(8))), [], "as between walls"),
        (lambda d: d.assign_coords(x=np.zeros(8)), [], "repeated"),
        (lambda d: d, ["--axes", "x,x,y"], "each of them once"),
        (lambda d: d, ["--names", "dye=u"], "has no dye"),
        (lambda d: d, ["--names", "u=v"], "v may be v or another"),
        (lambda d: d, ["--base", "velocity"], "between walls"),
        (lambda d: d, ["sweep.grid=[8,16]"], "differ in their grid"),
        (lambda d: d, ["gird=8"], "gird"),
    ],
)
def test_doubts_and_faults_write_nothing(whorl, convert, change, options, words):
    whorl.case(**BOX)
    assert words in convert(save(change(box_dataset())), *options, status=2)
    assert not Path("start.h5").exists()


def test_no_file_is_replaced_unasked(whorl, convert):
    whorl.case(**BOX)
    file = save(box_dataset(), "start.h5")
    before = Path(file).read_bytes()
    assert "--force" in convert(save(box_dataset()), status=2)
    assert "also an input" in convert(file, "--force", status=2)
    convert("in.nc", "--force", "box=1", status=2)
    assert Path(file).read_bytes() == before
