"""statistics.h5, the slices and the derived fields, against NumPy's from the snapshots."""

import re
import time
import xml.etree.ElementTree as xml

import numpy as np
import pytest
import spectral
from outputs import (
    BOX,
    GRID,
    attributes,
    data_offset,
    datasets,
    fields,
    flip_bit,
    noisy_case,
    report,
    results,
    series,
    snapshots,
    velocity,
)
from spectral import assert_close

EVERYTHING = {
    "statistics_every": 0.2,
    "slices_every": 0.2,
    "fields_extra": ["vorticity", "pressure"],
}
VORTICITY = ["vorticity_x", "vorticity_y", "vorticity_z"]

box = spectral.Box(GRID, BOX)


def expected_row(u, statistics):
    return {
        **spectral.spectra(box, "energy_", u, -box.along(u, u)),
        **spectral.vector_spectra(box, u),
        **spectral.gradient_statistics(box, u, statistics["pdf_bin"]),
        "structure_y": spectral.structure_functions(box, u, 1, statistics["separation_y"]),
        "structure_z": spectral.structure_functions(box, u, 2, statistics["separation_z"]),
        "energy": np.mean(u**2) * 3 / 2,
    }


@pytest.mark.parametrize("precision", ["double", "single"])
def test_statistics_equal_numpys(whorl, device, precision):
    whorl("run", noisy_case(whorl, device, output=EVERYTHING), f"precision={precision}", ranks=3)
    out = whorl.folder / "out"
    statistics = datasets(out / "statistics.h5")
    assert list(statistics["time"]) == [attributes(path)["time"] for path in snapshots(out)]
    assert list(statistics["order"]) == [2, 3, 4, 5, 6]
    assert_close(statistics["k"], np.arange(len(statistics["k"])) * box.width, "k")
    for axis, name in ((1, "separation_y"), (2, "separation_z")):
        assert_close(statistics[name], np.array([1, 2, 3, 4, 6]) * BOX[axis] / GRID[axis], name)
    for row, path in enumerate(snapshots(out)):
        for name, expected in expected_row(velocity(path).astype(float), statistics).items():
            found = statistics[name][row]
            if name.endswith("_pdf") and precision == "single":
                # Rounding may move a point that is on an edge to the next bin.
                assert np.max(abs(found - expected)) * 0.25 * 3 * np.prod(GRID) < 2.5, name
            else:
                # An odd moment is what is left of terms of size 1.
                assert_close(found, expected, name, precision, 1 if "skewness" in name else None)
    whorl("check", out / "statistics.h5")


def test_the_spectrum_sums_to_the_energy_and_the_transfer_to_zero(whorl, device):
    whorl("run", noisy_case(whorl, device, output={"statistics_every": "step"}))
    out = whorl.folder / "out"
    statistics, rows = datasets(out / "statistics.h5"), series(out)
    for name in ("time", "energy", "dissipation"):
        assert list(statistics[name]) == list(rows[name])
    assert_close(statistics["energy_spectrum"].sum(axis=1) * box.width, rows["energy"], "energy")
    helicity = statistics["helicity_spectrum"]
    assert_close(helicity.sum(axis=1) * box.width, rows["helicity"], "H", scale=abs(helicity).max())
    flux = statistics["energy_flux"]
    assert_close(flux[:, -1], 0 * rows["time"], "the last flux", scale=np.max(abs(flux)))


def test_the_transfer_is_the_rate_at_which_an_inviscid_spectrum_changes(whorl):
    step = 1e-4
    overrides = ("physics.viscosity=0", f"time.step={step}", f"time.end={2 * step}")
    whorl("run", noisy_case(whorl, output={"statistics_every": "step"}), *overrides)
    statistics = datasets(whorl.folder / "out" / "statistics.h5")
    spectrum, transfer = statistics["energy_spectrum"], statistics["energy_transfer"][1]
    # A central difference errs by (step x frequency)^2, and no frequency here reaches 100.
    error = (spectrum[2] - spectrum[0]) / (2 * step) - transfer
    assert np.max(abs(error)) < (100 * step) ** 2 * np.max(abs(transfer))


def test_derived_fields_and_slices_equal_numpys(whorl, device):
    whorl("run", noisy_case(whorl, device, output=EVERYTHING), ranks=3)
    out = whorl.folder / "out"
    slices = sorted((out / "slices").iterdir())
    for snapshot, cut in zip(snapshots(out), slices, strict=True):
        found, u = fields(snapshot), velocity(snapshot)
        assert_close(np.array([found[name] for name in VORTICITY]), box.curl(u), "vorticity")
        assert_close(found["pressure"], box.pressure(-box.along(u, u)), "pressure")
        planes = fields(cut)
        assert len(planes) == 3 * len(found)
        for name, values in found.items():
            for axis, letter in enumerate("xyz"):
                assert np.array_equal(planes[f"{letter}/{name}"], values.take(0, axis))
        assert attributes(cut)["time"] == attributes(snapshot)["time"]
        assert tuple(attributes(cut)[f"length_{letter}"] for letter in "xyz") == BOX
    whorl("check", slices[-1])
    shown = {item.get("Name") for item in xml.parse(out / "fields.xdmf").iter("Attribute")}
    assert shown == {*found, "velocity", "vorticity"}


def test_single_precision_files_hold_the_rounded_fields(whorl, device):
    case = noisy_case(whorl, device, output=EVERYTHING)
    whorl("run", case)
    whorl("run", case, "output.fields_precision=single", "output.directory=half", ranks=2)
    for name in ("fields/000003.h5", "slices/000003.h5"):
        half = fields(whorl.folder / "half" / name)
        for key, values in fields(whorl.folder / "out" / name).items():
            assert half[key].tobytes() == values.astype(np.float32).tobytes()
        whorl("check", whorl.folder / "half" / name)
    items = xml.parse(whorl.folder / "half" / "fields.xdmf").iter("DataItem")
    assert {item.get("Precision") for item in items if item.get("Format") == "HDF"} == {"4"}


def test_by_default_there_are_two_rows_and_they_do_not_change_the_flow(whorl, device):
    case = noisy_case(whorl, device)
    whorl("run", case)
    whorl("run", case, "output.statistics_every=never", "output.directory=bare")
    out = whorl.folder / "out"
    assert list(datasets(out / "statistics.h5")["time"]) == [0, 0.6]
    assert attributes(out / "statistics.h5")["case"].decode() in (out / "case.yaml").read_text()
    assert not (out / "slices").exists()
    with_statistics, bare = results(out), results(whorl.folder / "bare")
    assert set(with_statistics) - set(bare) == {"statistics.h5"}
    assert all(with_statistics[name] == bare[name] for name in bare if name != "checkpoint.h5")


def stopped_twice(whorl, case):
    """Leaves two checkpoints, and rows after the first."""
    for ranks in (2, None):
        whorl("run", case, "time.max_steps=6", ranks=ranks, status=3)
    return whorl.folder / "out"


def test_a_restart_neither_doubles_nor_loses_a_row(whorl, device):
    case = noisy_case(whorl, device, output={"statistics_every": "step", "slices_every": 0.05})
    whorl("run", case, "output.directory=whole")
    out = stopped_twice(whorl, case)
    (out / "checkpoint.h5").write_bytes(b"spoilt")
    whorl("run", case, "time.max_steps=2", status=3)
    assert len(datasets(out / "statistics.h5")["time"]) == 1 + report(out)["steps"] == 9
    whorl("run", case, ranks=3)
    assert results(out) == results(whorl.folder / "whole")


@pytest.mark.parametrize("fate", ["flipped", "truncated", "removed"])
def test_a_damaged_file_is_named_and_kept_and_the_run_goes_on(whorl, fate):
    case = noisy_case(whorl, output={"statistics_every": "step"})
    path = stopped_twice(whorl, case) / "statistics.h5"
    if fate == "flipped":
        flip_bit(path, data_offset(path, "energy_flux") + 64)
    elif fate == "truncated":
        path.write_bytes(path.read_bytes()[:5000])
    damaged = path.read_bytes()
    if fate == "removed":
        path.unlink()
    assert "statistics.h5 has lost 13 of its 13 rows" in whorl("run", case).stdout
    assert list(datasets(path)["time"]) == list(series(path.parent)["time"][13:])
    assert fate == "removed" or path.with_suffix(".h5.damaged").read_bytes() == damaged


def test_the_file_is_whole_at_every_moment_and_after_a_kill(whorl):
    case = noisy_case(whorl, output={"statistics_every": "step", "fields_every": "never"})
    process = whorl.start("run", case, "time.end=1e6", "time.step=0.01")
    path = whorl.folder / "out" / "statistics.h5"
    lengths = set()
    deadline = time.monotonic() + 100
    while len(lengths) < 3:
        assert process.poll() is None and time.monotonic() < deadline
        if path.exists():
            seen = datasets(path)
            assert len(seen["energy_flux"]) == len(seen["time"])
            assert np.allclose(np.diff(seen["time"]), 0.01)
            lengths.add(len(seen["time"]))
        time.sleep(0.01)
    whorl.kill(process)
    whorl("check", path)


def test_a_flow_that_blows_up_keeps_its_rows(whorl):
    case = noisy_case(whorl, output={"statistics_every": "step", "fields_every": "never"})
    whorl("run", case, "physics.viscosity=0", "time.step=2", "time.end=100", status=1)
    out = whorl.folder / "out"
    assert list(datasets(out / "statistics.h5")["time"]) == list(series(out)["time"])


def test_plan_counts_the_files(whorl):
    output = {**EVERYTHING, "statistics_every": 0.01, "checkpoint_every": "never"}
    case = noisy_case(whorl, output=output)
    whorl("run", case)
    size, unit = re.search(r"disk: +([\d.e-]+) (\w+)", whorl("plan", case).stdout).groups()
    out = whorl.folder / "out"
    sizes = [values.nbytes for path in out.rglob("*.h5") for values in datasets(path).values()]
    written = sum(sizes) + (out / "statistics.h5").stat().st_size
    planned = float(size) * 1024 ** ("KMG".index(unit[0]) + 1)
    assert 0.9 * written < planned < 1.5 * written


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("output.fields_extra=[vorticity, helicity]", "no field helicity"),
        ("output.fields_precision=half", "output.fields_precision"),
        ("output.slices_every=0", "output.slices_every"),
        ("box=[1e9, 1, 1]", "output.statistics_every=never"),
    ],
)
def test_bad_settings_are_refused(whorl, override, words):
    whorl.refuses("run", noisy_case(whorl), override, words=words)
    assert not (whorl.folder / "out").exists()


@pytest.mark.parametrize("model", ["smagorinsky", "spectral"])
def test_the_transfer_of_an_les_is_the_resolved_advections(whorl, device, model):
    whorl("run", noisy_case(whorl, device, physics={"les": {"model": model}}), "time.end=0.02")
    out = whorl.folder / "out"
    statistics, u = datasets(out / "statistics.h5"), velocity(snapshots(out)[-1])
    for name, expected in spectral.spectra(box, "energy_", u, -box.along(u, u)).items():
        assert_close(statistics[name][-1], expected, name)
    assert statistics["les_dissipation"][-1] == series(out)["les_dissipation"][-1] > 0
