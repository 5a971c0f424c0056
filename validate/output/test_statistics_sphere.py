"""With phase shifts, the statistics and the pressure have no aliases.

NumPy takes its products on a grid twice as fine, which has room for them."""

import numpy as np
import pytest
import spectral
from outputs import datasets, snapshots, write_datasets
from spectral import assert_close


def sphere_box(grid, lengths, refinement):
    box = spectral.Box(tuple(refinement * n for n in grid), lengths)
    shares = [k * side / (2 * np.pi * n) for k, side, n in zip(box.k, lengths, grid, strict=True)]
    box.retained = sum(share**2 for share in shares) < 2 / 9 - 1e-12
    return box


def assert_equal_but_for_zeros(found, expected, name, precision):
    """Whorl's shells and rings may go on past the last that holds a mode."""
    extra = np.subtract(found.shape, expected.shape)
    assert_close(found, np.pad(expected, [(0, count) for count in extra]), name, precision)


@pytest.mark.parametrize(
    ("grid", "lengths", "precision"),
    [
        ((10, 12, 14), (2, 3, 5), "double"),
        ((9, 16, 11), (3, 2, 4), "single"),
        ((20, 54), (2, 7), "double"),
    ],
)
def test_statistics_and_pressure_equal_numpys(whorl, device, grid, lengths, precision):
    axes = len(grid)
    names = [*"uvw"[:axes], *("bx", "by", "bz")[:axes], "dye"]
    noise = np.random.default_rng(1).normal(size=(len(names), *grid))
    write_datasets(whorl.folder / "start.h5", **dict(zip(names, noise, strict=True)))
    mean = [0.1, 0.2, -0.3][:axes]
    case = whorl.case(
        problem="flow",
        grid=list(grid),
        box=list(lengths),
        dealias="phase-shift",
        device=device,
        precision=precision,
        physics={
            "viscosity": 0.01,
            "magnetic": {"diffusivity": 0.01, "mean": mean},
            "scalars": [{"name": "dye", "diffusivity": 0.01}],
        },
        initial={"kind": "file", "path": "start.h5"},
        time={"end": 0.01},
        output={"directory": "out", "fields_every": "ends", "fields_extra": "pressure"},
    )
    whorl("run", case, ranks=3)
    statistics = datasets(whorl.folder / "out" / "statistics.h5")
    snapshot = datasets(snapshots(whorl.folder / "out")[-1])

    coarse, fine = (sphere_box(grid, lengths, refinement) for refinement in (1, 2))
    fields = np.array([snapshot[name] for name in names], float)
    modes = np.zeros((len(names), *fine.grid), complex)
    modes[:, fine.retained] = coarse.modes(fields)[:, coarse.retained]
    u, b, dye = np.split(fine.points(modes), [axes, 2 * axes])
    whole = b + np.reshape(mean, (axes, *[1] * axes))
    expected = {
        **spectral.spectra(fine, "energy_", u, -fine.along(u, u)),
        **spectral.spectra(fine, "magnetic_", b, fine.along(whole, u) - fine.along(u, b)),
        **spectral.transfer_and_flux(fine, "lorentz_", u, fine.along(whole, b)),
        **spectral.spectra(fine, "scalars/dye/", dye, -fine.along(u, dye)),
    }
    if axes == 3:
        expected |= spectral.vector_spectra(fine, u)
        expected["energy_anisotropic_spectrum"] = fine.anisotropic_spectrum(u)
    else:
        expected["enstrophy_transfer"] = fine.density(fine.curl(u), -fine.along(u, fine.curl(u)))
    for name, values in expected.items():
        if not name.endswith("flux"):
            assert_equal_but_for_zeros(statistics[name][-1], values, name, precision)

    on_points = spectral.gradient_statistics(coarse, fields[:axes], statistics["pdf_bin"])
    for name in ("gradient_moments", "longitudinal_rms", "transverse_rms"):
        assert_close(statistics[name][-1], on_points[name], name, precision)
    pressure = fine.pressure(fine.along(whole, b) - fine.along(u, u))
    assert_close(snapshot["pressure"], pressure[(slice(None, None, 2),) * axes], "p", precision)
