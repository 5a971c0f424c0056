"""problem: roundtrip, from the case file to what it writes, against NumPy."""

import h5py
import numpy as np
import pytest
import yaml

GRID = [9, 11, 14]


def launch(whorl, *overrides, ranks=None, **settings):
    """Runs a round trip into out/, and returns its report."""
    settings = {"problem": "roundtrip", "grid": GRID, "device": "cpu", **settings}
    whorl("run", whorl.case(**settings), "output.directory=out", *overrides, ranks=ranks)
    return yaml.safe_load((whorl.folder / "out/report.yaml").read_text())


def written(whorl):
    with h5py.File(whorl.folder / "out/roundtrip.h5") as file:
        return file["field"][...], file["spectrum"][...]


def save_field(whorl, field):
    with h5py.File(whorl.folder / "start.h5", "w") as file:
        file["field"] = field
    return {"kind": "file", "path": "start.h5"}


def noise(shape):
    generator = np.random.default_rng(1)
    return generator.normal(size=shape) + 1j * generator.normal(size=shape)


def assert_trip_of(start, whorl, report):
    """The file holds NumPy's spectrum and the start, and the report gives the file's true error."""
    field, spectrum = written(whorl)
    expected = np.fft.fftn(start.astype(complex))
    assert np.abs(spectrum - expected).max() <= report["l2_tolerance"] * np.abs(expected).max()
    assert np.abs(field - start).max() <= report["tolerance"]
    assert report["max_error"] <= report["tolerance"]
    assert report["status"] == "finished"


@pytest.mark.parametrize("ranks", [None, 3])
def test_sine_is_the_default(whorl, device, ranks):
    report = launch(whorl, ranks=ranks, device=device, box=[1, 2, 3])
    x, y, z = np.meshgrid(*(2 * np.pi * np.arange(n) / n for n in GRID), indexing="ij")
    assert_trip_of(np.sin(x) * np.cos(y) * np.cos(z), whorl, report)
    assert report["tolerance"] < 1e-13
    assert (report["device"], report["ranks"]) == (device, ranks or 1)
    seconds = report["forward_seconds"] + report["inverse_seconds"]
    assert report["baseline_ratio"] == pytest.approx(seconds / report["baseline_seconds"])
    # Rank 0 of 3 has 3 planes, and keeps 4 of their 11 rows.
    assert report["bytes_sent"] == (3 * 7 * 14 * 16 if ranks else 0)


def test_the_file_has_its_coordinates(whorl):
    launch(whorl, ranks=2, box=[1, 2, 3])
    with h5py.File(whorl.folder / "out/roundtrip.h5") as file:
        for axis, (name, n, length) in enumerate(zip("xyz", GRID, [1, 2, 3], strict=True)):
            points, waves = (file[array].dims[axis][0] for array in ("field", "spectrum"))
            assert (points.name, waves.name) == (f"/{name}", f"/k{name}")
            assert points[:] == pytest.approx(np.arange(n) * length / n, rel=1e-15)
            assert waves[:] == pytest.approx(2 * np.pi * np.fft.fftfreq(n, length / n), rel=1e-15)


@pytest.mark.parametrize(
    ("grid", "ranks", "precision"),
    [
        (GRID, 2, "single"),
        ([2, 3, 5], 4, "double"),  # more ranks than planes
        ([9, 300, 256], 2, "double"),  # two chunks, and the file is compared in two pieces
    ],
)
def test_a_file_comes_back(whorl, device, grid, ranks, precision):
    start = noise(grid).astype({"single": np.complex64, "double": np.complex128}[precision])
    initial = save_field(whorl, start)
    settings = {"grid": grid, "precision": precision, "device": device, "exchange": "staged"}
    report = launch(whorl, ranks=ranks, initial=initial, **settings)
    assert_trip_of(start, whorl, report)
    field, _ = written(whorl)
    assert field.dtype == start.dtype
    errors = field.astype(complex) - start
    assert report["max_error"] == pytest.approx(np.abs(errors).max(), rel=1e-6, abs=0)
    l2_error = np.linalg.norm(errors) / np.linalg.norm(start.astype(complex))
    assert report["l2_error"] == pytest.approx(l2_error, rel=1e-6, abs=0)


@pytest.mark.parametrize("size", [0, 1e-200, 1e200])
def test_the_checks_follow_the_size_of_the_field(whorl, size):
    start = size * noise(GRID).real
    report = launch(whorl, initial=save_field(whorl, start))
    assert_trip_of(start, whorl, report)
    assert report["tolerance"] <= 1e-13 * size


def test_an_overflow_fails_with_status_1(whorl):
    initial = save_field(whorl, np.full(GRID, 1e307))
    case = whorl.case(problem="roundtrip", grid=GRID, device="cpu", initial=initial)
    result = whorl("run", case, "output.directory=out", ranks=2, status=1)
    assert result.stderr.count("failed its check") == 1
    assert yaml.safe_load((whorl.folder / "out/report.yaml").read_text())["status"] == "failed"


def test_noise_depends_on_the_seed_and_not_on_the_ranks(whorl, device):
    report = launch(whorl, device=device, initial={"kind": "noise"})
    first, first_spectrum = written(whorl)
    assert np.mean(np.abs(first) ** 2) == pytest.approx(2 / 3, abs=0.06)  # five deviations
    launch(whorl, device=device, initial={"kind": "noise"})
    assert np.array_equal(written(whorl)[1], first_spectrum)
    launch(whorl, ranks=2, device=device, initial={"kind": "noise"})
    assert_trip_of(first, whorl, report)
    launch(whorl, device=device, initial={"kind": "noise", "seed": 2})
    assert np.abs(written(whorl)[0] - first).max() > 1


def test_its_case_runs_again_and_never_leaves_no_stale_file(whorl):
    launch(whorl, grid=1)
    whorl("run", "out/case.yaml", "output.fields_every=never")
    names = {path.name for path in (whorl.folder / "out").glob("[!.]*")}
    assert names == {"case.yaml", "report.yaml"}


@pytest.mark.parametrize(
    ("field", "words"),
    [(np.zeros((11, 9, 14)), "11 x 9 x 14"), (np.full(GRID, np.nan), "finite"), (None, "start.h5")],
)
def test_a_bad_file_is_refused_and_earlier_results_stay(whorl, field, words):
    launch(whorl)
    if field is not None:
        save_field(whorl, field)
    overrides = ["output.directory=out", "initial.kind=file", "initial.path=start.h5"]
    whorl.refuses("run", "case.yaml", *overrides, ranks=2, words=words)
    assert written(whorl)[0].shape == tuple(GRID)
