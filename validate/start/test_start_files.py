"""Start files as other programs write them."""

import h5py
import numpy as np
import outputs
import pytest

N = 8
X, Y, Z = np.meshgrid(*[np.arange(N) * 2 * np.pi / N] * 3, indexing="ij")
FIELDS = {"u": np.sin(X) * np.cos(Y), "v": -np.cos(X) * np.sin(Y), "w": 0 * Z, "dye": np.cos(Z)}


@pytest.fixture
def case(whorl):
    outputs.write_datasets(whorl.folder / "start.h5", **FIELDS)
    return whorl.case(
        problem="flow",
        grid=N,
        device="cpu",
        initial={"kind": "file", "path": "start.h5"},
        physics={"viscosity": 1, "scalars": [{"name": "dye"}]},
        time={"end": 0},
        output={"directory": "out", "fields_every": 1},
    )


def marked_missing(file):
    file["u"] = np.where(X == 0, -9.99, FIELDS["u"]).astype("f4")
    file["u"].attrs["missing_value"] = -9.99


def netcdf_fill(file):
    file["u"] = np.where(X == 0, 9.969209968386869e36, FIELDS["u"])


def half_filled(file):
    file.create_dataset("u", X.shape, "f8", fillvalue=-999)[:4] = FIELDS["u"][:4]


def half_written(file):
    file.create_dataset("u", X.shape, "f8", chunks=(3, 8, 8), compression="gzip")[:6] = 1


def lzf(file):
    file.create_dataset("u", data=np.round(FIELDS["u"]), compression="lzf")


def labelled_z_first(file):
    file["u"] = FIELDS["u"].T
    for axis, name in zip(file["u"].dims, "zyx", strict=True):
        axis.label = name


def scaled_z_first(file):
    file["u"] = FIELDS["u"].T
    for axis, name in zip(file["u"].dims, "zyx", strict=True):
        file[name] = X[:, 0, 0]
        file[name].make_scale(name)
        axis.attach_scale(file[name])


def virtual(file, *sources):
    """Each source gives half of the planes."""
    layout = h5py.VirtualLayout(X.shape, "f8")
    for half, (path, name) in zip([np.s_[:4], np.s_[4:]], sources, strict=False):
        layout[half] = h5py.VirtualSource(path, name, X.shape)[half]
    file.create_virtual_dataset("u", layout)


def labelled_after_a_time(file):
    file["u"] = FIELDS["u"].T[None]
    for axis, name in zip(file["u"].dims, "tzyx", strict=True):
        axis.label = name


def with_points(name, points):
    return lambda file: file.update({"u": FIELDS["u"], name: points})


def one_array(file):
    file["velocity"] = np.zeros((N, N, N, 3))


@pytest.mark.parametrize(
    ("write", "words"),
    [
        (marked_missing, "fill value -9.99"),
        (netcdf_fill, "at 64 of its points"),
        (half_filled, "fill value -999"),
        (half_written, "1 of its 3 chunks were never written"),
        (lzf, "filter lzf"),
        (labelled_z_first, "axis z before y"),
        (scaled_z_first, "axis z before y"),
        (lambda file: virtual(file, (".", "v"), ("gone.h5", "u")), "gone.h5: No such file"),
        (lambda file: virtual(file, (".", "v"), (".", "gone")), "no dataset /gone"),
        (lambda file: virtual(file, (".", "v")), "leave a part unfilled"),
        (labelled_after_a_time, "axis z before y"),
        (with_points("x", np.arange(N) ** 2), "/x are not evenly spaced"),
        (with_points("y", Y[0, :, 0] + 0.1 * np.sin(Y[0, :, 0])), "/y are not evenly spaced"),
        (with_points("Z", np.arange(N) / N), "/Z fill a side of 1, but that of box is 6.28"),
        (with_points("z", np.linspace(0, 2 * np.pi, N)), "both ends of the box"),
        (with_points("z", -Z[0, 0]), "run backward"),
        (one_array, "/velocity (8 x 8 x 8 x 3)"),
    ],
)
def test_wrong_values_are_refused(whorl, case, write, words):
    with h5py.File(whorl.folder / "start.h5", "a") as file:
        del file["u"]
        write(file)
    whorl.refuses("run", case, words=words)
    assert not (whorl.folder / "out").exists()


def test_other_formats_are_named(whorl, case):
    for start, words in [(b"CDF\x02\0\0\0\0", "nccopy"), (b"MATLAB 5.0 MAT-file, Plat", "-v7.3")]:
        (whorl.folder / "start.h5").write_bytes(start + bytes(200))
        whorl.refuses("run", case, words=words)


def test_right_values_pass_however_they_are_stored(whorl, case):
    (whorl.folder / "input").mkdir()
    outputs.write_datasets(whorl.folder / "input/part.h5", u=FIELDS["u"])
    with h5py.File(whorl.folder / "input/start.h5", "w") as file:
        virtual(file, ("part.h5", "u"), ("part.h5", "/u"))
        file.create_dataset("v", data=FIELDS["v"], chunks=(3, 5, 8), fillvalue=-999)
        file["v"].attrs.update(scale_factor=1.0, add_offset=0.0, _FillValue=np.nan)
        file.create_dataset("w", X.shape, "f8")
        file["dye"] = FIELDS["dye"]
    said = whorl("run", case, "initial.path=input/start.h5", ranks=2).stdout
    assert "fields read: u, v, w, dye; starting at zero: none; ignored: none" in said
    assert "/w was never written" in said
    found = outputs.datasets(outputs.snapshots(whorl.folder / "out")[0])
    for name, values in FIELDS.items():
        assert np.abs(found[name] - values).max() < 1e-14


@pytest.mark.parametrize("precision", ["double", "single"])
def test_packed_values_and_a_single_time_are_read(whorl, case, precision):
    counts = np.int16(np.rint(1000 * FIELDS["dye"]))
    with h5py.File(whorl.folder / "start.h5", "w") as file:
        file.update(u=FIELDS["u"][None], v=FIELDS["v"][None, ..., None], w=FIELDS["w"])
        file.update(dye=counts[None], x=np.arange(N), y=np.round(Y[0, :, 0] - np.pi, 2))
        file["dye"].attrs.update(scale_factor=[1e-3], add_offset=2.0)
    whorl("run", case, f"precision={precision}", ranks=3)
    found = outputs.datasets(outputs.snapshots(whorl.folder / "out")[0])
    for name in "uv":
        assert np.abs(found[name] - FIELDS[name]).max() < 16 * np.finfo(precision).eps
    assert np.abs(found["dye"] - 2 - FIELDS["dye"]).max() < 1e-3  # the packing's step


def test_a_start_of_which_nothing_is_left_is_refused(whorl, case):
    for fields, words in [
        ({"u": np.sin(X), "v": 0 * X}, "of the velocity field once it is made divergence-free"),
        ({"dye": np.cos(3 * Z)}, "of dye: it lies in modes that the grid does not retain"),
    ]:
        outputs.write_datasets(whorl.folder / "start.h5", **{**FIELDS, **fields})
        whorl.refuses("run", case, words=f"nothing is left {words}")


def test_white_noise_starts_and_its_loss_is_stated(whorl, case):
    noise = dict(zip(FIELDS, np.random.default_rng(1).normal(size=(4, N, N, N)), strict=True))
    outputs.write_datasets(whorl.folder / "start.h5", **noise)
    said = whorl("run", case, "time.end=0.01").stdout
    squares = np.abs(np.fft.fftn(noise["dye"])) ** 2
    lost = 1 - squares[np.ix_(*[range(-2, 3)] * 3)].sum() / squares.sum()
    assert f"removed from dye: {100 * lost:.3g}% of its mean square" in said


def test_a_start_says_what_it_ignored_and_doubts(whorl, case):
    swapped = {name.replace("dye", "Dye"): values.T for name, values in FIELDS.items()}
    outputs.write_datasets(whorl.folder / "start.h5", **swapped)
    said = whorl("run", case).stdout
    assert "fields read: u, v, w; starting at zero: dye; ignored: /Dye" in said
    warnings = "".join(line for line in said.splitlines() if line.startswith("warning"))
    assert "/Dye is ignored" in warnings and "axis order" in warnings


def test_whorls_own_files_start_a_flow_with_other_scalars(whorl, case):
    whorl("run", case)
    other = ["run", case, "output.directory=next", "physics.scalars=[{name: x}]", "--fresh"]
    snapshot = "initial.path=out/fields/000000.h5"
    assert "starting at zero: x; ignored: /dye\n" in whorl(*other, snapshot).stdout
    other.append("initial.kind=checkpoint")
    whorl.refuses(*other, snapshot, words="Give initial.kind: file")
    said = whorl(*other, "initial.path=out/checkpoint.h5").stdout
    assert "fields read: u, v, w; starting at zero: x; ignored: dye" in said
