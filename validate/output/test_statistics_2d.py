"""The statistics and derived fields of a two-dimensional flow, against NumPy's."""

import numpy as np
import pytest
import spectral
from outputs import datasets, series, snapshots, write_datasets
from spectral import assert_close

# The modes along y fill one stored row and part of another.
GRID, BOX = (20, 54), (2.0, 7.0)
MEAN_FIELD = [0.1, -0.2]
PHYSICS = {
    "viscosity": 0.01,
    "drag": 0.1,
    "hypoviscosity": {"order": 1, "coefficient": 0.2},
    "buoyancy": {"frequency": 0.8, "diffusivity": 0.02},
    "magnetic": {"diffusivity": 0.015, "mean": MEAN_FIELD},
    "scalars": [{"name": "dye", "diffusivity": 0.005, "gradient": [0.5, -1]}],
}
FIELDS = ["u", "v", "bx", "by", "buoyancy", "dye"]

box = spectral.Box(GRID, BOX)


def planar_case(whorl, device="cpu", physics=PHYSICS):
    names = FIELDS if "magnetic" in physics else FIELDS[:2]
    noise = np.random.default_rng(1).normal(size=(len(names), *GRID))
    write_datasets(whorl.folder / "start.h5", **dict(zip(names, noise, strict=True)))
    output = dict.fromkeys(("series_every", "fields_every", "slices_every"), "ends")
    return whorl.case(
        problem="flow",
        grid=list(GRID),
        box=list(BOX),
        device=device,
        physics=physics,
        initial={"kind": "file", "path": "start.h5"},
        time={"end": 0.02, "cfl": 0.4},
        output={"directory": "out", "fields_extra": ["vorticity", "pressure"], **output},
    )


def fields_in(snapshot):
    found = datasets(snapshot)
    u, b, buoyancy, dye = np.split(np.array([found[name] for name in FIELDS], float), [2, 4, 5])
    return u, b, b + np.reshape(MEAN_FIELD, (2, 1, 1)), buoyancy, dye


def expected_row(snapshot, statistics):
    u, b, whole, buoyancy, dye = fields_in(snapshot)
    vorticity = box.curl(u)
    induction = box.curl(np.array([u[0] * whole[1] - u[1] * whole[0]]))
    return {
        **spectral.spectra(box, "energy_", u, -box.along(u, u)),
        **spectral.transfer_and_flux(box, "enstrophy_", vorticity, -box.along(u, vorticity)),
        **spectral.spectra(box, "magnetic_", b, induction),
        **spectral.transfer_and_flux(box, "lorentz_", u, box.along(whole, b)),
        **spectral.spectra(box, "buoyancy_", buoyancy, -box.along(u, buoyancy)),
        **spectral.spectra(box, "scalars/dye/", dye, -box.along(u, dye)),
        **spectral.gradient_statistics(box, u, statistics["pdf_bin"]),
        "scalars/dye/gradient_flatness": spectral.gradient_flatness(box, dye),
        "structure_y": spectral.structure_functions(box, u, 1, statistics["separation_y"]),
    }


@pytest.mark.parametrize("precision", ["double", "single"])
def test_statistics_equal_numpys(whorl, device, precision):
    whorl("run", planar_case(whorl, device), f"precision={precision}", ranks=3)
    out = whorl.folder / "out"
    statistics = datasets(out / "statistics.h5")
    for row, snapshot in enumerate(snapshots(out)):
        expected = expected_row(snapshot, statistics)
        for name, values in expected.items():
            found = statistics[name][row]
            if name.endswith("_pdf") and precision == "single":
                # Rounding may move a point that is on an edge to the next bin.
                assert np.max(abs(found - values)) * 0.25 * 2 * np.prod(GRID) < 2.5, name
            else:
                assert_close(found, values, name, precision, 1 if "skewness" in name else None)
    means = {"time", "energy", "dissipation", "drag_dissipation", "hypoviscous_dissipation"}
    axes = {"k", "order", "component", "direction", "pdf_bin", "separation_y"}
    assert set(statistics) == set(expected) | means | axes
    for name in means:
        assert list(statistics[name]) == list(series(out)[name])


def test_vorticity_and_pressure_equal_numpys(whorl, device):
    whorl("run", planar_case(whorl, device), ranks=2)
    snapshot = snapshots(whorl.folder / "out")[-1]
    found = datasets(snapshot)
    u, b, whole, buoyancy, _ = fields_in(snapshot)
    assert "vorticity_x" not in found
    assert_close(found["vorticity_z"], box.curl(u)[0], "vorticity")
    force = box.along(whole, b) - box.along(u, u) + np.reshape([0, 1], (2, 1, 1)) * buoyancy
    assert_close(found["pressure"], box.pressure(force), "pressure")
