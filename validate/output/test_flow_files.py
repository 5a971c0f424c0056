"""What a flow writes, and what it refuses to read or to overwrite."""

import re
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import yaml
from outputs import (
    BOX,
    GRID,
    attributes,
    datasets,
    files,
    noise,
    noisy_case,
    report,
    results,
    series,
    snapshots,
    velocity,
    write_datasets,
)

# Values of order 1 pass through about 20 butterflies on the way in and out.
ROUNDING = {"double": 50 * 2.0**-52, "single": 50 * 2.0**-23}


def retained_and_solenoidal(field):
    """Returns the field as a start leaves it, and the shares of its energy that each cut takes."""
    modes = np.fft.fftn(field, axes=(1, 2, 3))
    m = np.array(np.meshgrid(*(np.fft.fftfreq(n, 1 / n) for n in GRID), indexing="ij"))
    kept = modes * np.all(3 * abs(m.round()) < np.reshape(GRID, (3, 1, 1, 1)), axis=0)
    k = 2 * np.pi * m / np.reshape(BOX, (3, 1, 1, 1))
    free = kept - k * (k * kept).sum(0) / np.maximum((k * k).sum(0), 1e-300)
    all_of, kept_of, free_of = (np.sum(abs(part) ** 2) for part in (modes, kept, free))
    shares = (1 - kept_of / all_of, (kept_of - free_of) / all_of)
    return np.fft.ifftn(free, axes=(1, 2, 3)).real, shares


@pytest.mark.parametrize("precision", ["double", "single"])
def test_files_hold_what_the_manual_says(whorl, device, precision):
    said = whorl("run", noisy_case(whorl, device), f"precision={precision}", ranks=3).stdout
    out = whorl.folder / "out"
    assert "remaining" in said and "exchange: " in said and "pipeline: " in said

    start, shares = retained_and_solenoidal(np.array(list(noise().values())))
    paths = snapshots(out)
    assert [path.name for path in paths] == [f"00000{i}.h5" for i in range(4)]
    assert [attributes(path)["time"] for path in paths] == [0, 0.2, 0.4, 0.6]
    assert velocity(paths[0]).dtype == {"double": "f8", "single": "f4"}[precision]
    assert abs(velocity(paths[0]) - start).max() < ROUNDING[precision]

    rows = series(out)
    assert list(rows)[:5] == ["step", "time", "energy", "enstrophy", "dissipation"]
    assert list(rows["step"]) == list(range(len(rows["step"])))
    for path in paths:
        (energy,) = rows["energy"][rows["time"] == attributes(path)["time"]]
        mean_square = np.mean(velocity(path).astype(float) ** 2) * 3
        assert energy == pytest.approx(mean_square / 2, rel=ROUNDING[precision], abs=0)

    summary = report(out)
    assert (summary["status"], summary["device"], summary["ranks"]) == ("finished", device, 3)
    assert (summary["steps"], summary["stages_per_step"]) == (rows["step"][-1], 5)
    assert 0 < summary["seconds_per_step"] < summary["timers"]["steps"]["max"]
    assert [entry["rank"] for entry in summary["placement"]] == [0, 1, 2]
    for spread in [*summary["timers"].values(), *summary["peak_memory_gib"].values()]:
        assert 0 <= spread["min"] <= spread["mean"] <= spread["max"]
    removed = summary["velocity_unresolved"], summary["velocity_divergent"]
    assert removed == pytest.approx(shares, abs=ROUNDING[precision])

    embedded = attributes(paths[0])
    assert embedded["format_version"] == 2
    assert yaml.safe_load(embedded["case"]) == yaml.safe_load((out / "case.yaml").read_text())


def test_xdmf_points_at_every_snapshot(whorl):
    whorl("run", noisy_case(whorl))
    out = whorl.folder / "out"
    grids = ElementTree.parse(out / "fields.xdmf").findall("Domain/Grid/Grid")
    assert [float(grid.find("Time").get("Value")) for grid in grids] == [0, 0.2, 0.4, 0.6]
    assert grids[1].find("Topology").get("Dimensions") == "10 12 14"
    spacing = grids[1].findall("Geometry/DataItem")[1].text.split()
    assert list(map(float, spacing)) == list(np.divide(BOX, GRID))
    vector = grids[1].findall("Attribute[@Name='velocity']/DataItem/DataItem")
    assert [item.text for item in vector] == [f"fields/000001.h5:/{name}" for name in "wvu"]


def test_same_bits_on_every_run_and_rank_count(whorl, device):
    whorl("run", noisy_case(whorl, device))
    expected = results(whorl.folder / "out")
    # Its own case.yaml runs as it is. Of 7 ranks, some have no planes and some no modes.
    for ranks in (None, 2, 7):
        whorl("run", "out/case.yaml", f"output.directory=on{ranks}", ranks=ranks)
        assert results(whorl.folder / f"on{ranks}") == expected


def test_cadences_that_coincide_share_one_landing(whorl):
    output = {"series_every": 0.1, "fields_every": 0.3, "checkpoint_every": 0.7}
    whorl("run", noisy_case(whorl, output=output), "time.step=0.05", "time.end=2.1")
    rows = series(whorl.folder / "out")
    assert list(rows["time"]) == [i / 10 for i in range(22)]
    assert list(rows["step"]) == list(range(0, 44, 2))
    times = [attributes(path)["time"] for path in snapshots(whorl.folder / "out")]
    assert times == [i / 10 for i in range(0, 22, 3)]


def test_never_writes_none(whorl):
    output = {f"{name}_every": "never" for name in ("series", "fields", "checkpoint")}
    case = noisy_case(whorl, output=output)
    whorl("run", case)
    names = {path.name for path in (whorl.folder / "out").iterdir()}
    assert names - {"statistics.h5", "series.rows", ".whorl.status", ".whorl.written"} == {
        "case.yaml",
        "report.yaml",
    }
    assert "already finished" in whorl("run", case).stdout
    whorl.refuses("run", case, "time.end=1", words="no checkpoint")


@pytest.mark.parametrize("series_every", ["step", "ends"])
def test_a_blow_up_leaves_good_results_alone(whorl, series_every):
    output = {"series_every": series_every, "fields_every": 8, "checkpoint_every": 2}
    case = noisy_case(whorl, output=output, physics={"viscosity": 0})
    failure = whorl("run", case, "time.step=2", "time.end=1000", ranks=2, status=1).stderr
    assert "has ruined" in failure and "CFL" in failure
    out = whorl.folder / "out"
    assert report(out)["status"] == "failed"
    assert np.isfinite(series(out)["energy"]).all()
    for path in [*snapshots(out), *out.glob("checkpoint*.h5")]:
        assert all(np.isfinite(values).all() for values in datasets(path).values())


def test_a_start_file_may_be_stored_in_any_way(whorl):
    case = noisy_case(whorl, time={"end": 0})
    whole = {name: np.round(9 * values) for name, values in noise().items()}
    write_datasets(whorl.folder / "start.h5", **whole)
    whorl("run", case, "output.directory=plain")
    with h5py.File(whorl.folder / "start.h5", "w") as file:
        file.create_dataset("u", data=whole["u"], dtype=">f8")
        file.create_dataset("v", data=whole["v"], dtype="f4", compression="gzip", chunks=(3, 5, 7))
        file.create_dataset("w", data=whole["w"], dtype="i2")
        file["notes"] = "anything"
    whorl("run", case, ranks=2)
    assert results(whorl.folder / "out") == results(whorl.folder / "plain")


def with_w(change):
    return lambda path: write_datasets(path, **{**noise(), "w": change(noise()["w"])})


def last_is(value):
    return with_w(lambda w: np.append(w.flat[:-1], value).reshape(GRID))


BAD_STARTS = {
    "No such file": lambda path: path.unlink(),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-9]),
    "not an HDF5 file": lambda path: path.write_text("u,v,w\n"),
    "no dataset /v": lambda path: write_datasets(path, u=noise()["u"]),
    "shape 14 x 12 x 10, but must be 10 x 12 x 14": with_w(np.transpose),
    "complex, but must be real": with_w(lambda w: w + 1j),
    "wrong type": with_w(lambda w: w.astype("S4")),
    "/w holds 1 value that is not finite": last_is(np.nan),
    "not finite in single precision": last_is(1e60),
}


@pytest.mark.parametrize("words", BAD_STARTS)
def test_a_bad_start_file_changes_nothing(whorl, words):
    case = noisy_case(whorl)
    (whorl.folder / "out").mkdir()
    (whorl.folder / "out" / "series.csv").write_text("earlier results")
    BAD_STARTS[words](whorl.folder / "start.h5")
    before = files(whorl.folder)
    ranks = 3 if "finite" in words else None
    message = whorl.refuses("run", case, "precision=single", "--fresh", words=words, ranks=ranks)
    assert "start.h5" in message and "HDF5-DIAG" not in message
    assert files(whorl.folder) == before


@pytest.mark.parametrize("directory", ["start.h5", "start.h5/below", "/proc/whorl"])
def test_an_unwritable_directory_is_refused(whorl, directory):
    case = noisy_case(whorl, output={"directory": directory})
    whorl.refuses("run", case, words=f"cannot write {directory}", ranks=2)


def test_results_are_kept_unless_fresh_and_then_only_whorls_go(whorl):
    case = noisy_case(whorl)
    whorl("run", case)
    out = whorl.folder / "out"
    theirs = [out / name for name in ("notes.txt", "fields/mine.h5", "fields/1.h5", "plot.png")]
    for path in theirs:
        path.write_text("mine")
    (out / "statistics.h5.damaged").write_text("Whorl's")
    before = files(out)
    trip = whorl.case("trip.yaml", problem="roundtrip", grid=4, output={"directory": "out"})
    whorl.refuses("run", trip, words="results of a flow")
    whorl.refuses("run", case, "grid=12", words="grid")
    whorl.refuses("run", case, "initial.path=out/fields/000001.h5", "--fresh", words="would remove")
    assert files(out) == before

    whorl("run", trip, "--fresh")
    own = {out / name for name in ("case.yaml", "report.yaml", "roundtrip.h5", ".whorl.written")}
    assert {path for path in out.rglob("*") if path.is_file()} == own | set(theirs)
    whorl.refuses("run", case, words="results of a round trip")


def test_a_users_case_file_is_not_replaced(whorl):
    case = noisy_case(whorl, output={"directory": "."})
    before = files(whorl.folder)
    whorl.refuses("run", case, "--fresh", words="not written by Whorl")
    assert files(whorl.folder) == before


@pytest.mark.parametrize("precision", ["double", "single"])
def test_the_manuals_numpy_gives_the_checksums(whorl, root, precision):
    (code,) = re.findall(r"```python\n(.*?)```", (root / "docs/files.md").read_text(), re.DOTALL)
    manual = {}
    exec(code, manual)
    whorl("run", noisy_case(whorl), f"precision={precision}", ranks=3)
    for path in (snapshots(whorl.folder / "out")[-1], whorl.folder / "out/checkpoint.h5"):
        with h5py.File(path) as file:
            for name in datasets(path):
                assert manual["checksum"](file[name]) == file[name].attrs["checksum"]
