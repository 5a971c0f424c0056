"""The statistics of scalars, buoyancy and a magnetic field, and their pressure, against NumPy's."""

import numpy as np
import pytest
from outputs import BOX, GRID, datasets, noisy_case, series, snapshots, velocity
from simulation.test_physics import EVERYTHING, FIELDS, full_case
from spectral import Box, assert_close, gradient_flatness, spectra, transfer_and_flux

box = Box(GRID, BOX)


def vector(values):
    return np.reshape(values, (3, 1, 1, 1))


@pytest.fixture
def out(whorl, device):
    output = "output={statistics_every: 0.2, slices_every: ends, fields_extra: pressure}"
    whorl("run", full_case(whorl, device), output, "time.end=0.2", ranks=3)
    return whorl.folder / "out"


def magnetic_fields(fields):
    """Without its mean, and with it."""
    b = np.array([fields[name] for name in ("bx", "by", "bz")])
    return b, b + vector(EVERYTHING["magnetic"]["mean"])


def expected_row(path):
    fields, u = datasets(path), velocity(path)
    b, whole = magnetic_fields(fields)
    expected = {
        **spectra(box, "energy_", u, -box.along(u, u)),
        **spectra(box, "magnetic_", b, box.curl(np.cross(u, whole, axis=0))),
        **transfer_and_flux(box, "lorentz_", u, box.along(whole, b)),
        "magnetic_helicity_spectrum": box.density(b, -box.solve_poisson(box.curl(b))),
        "energy_anisotropic_spectrum": box.anisotropic_spectrum(u),
        "magnetic_anisotropic_spectrum": box.anisotropic_spectrum(b),
        "buoyancy_anisotropic_spectrum": box.anisotropic_spectrum(fields["buoyancy"][None]),
    }
    for name in FIELDS[6:]:
        prefix = "buoyancy_" if name == "buoyancy" else f"scalars/{name}/"
        expected |= spectra(box, prefix, fields[name][None], -box.along(u, fields[name][None]))
        if name != "buoyancy":
            expected[prefix + "gradient_flatness"] = gradient_flatness(box, fields[name][None])
    return expected


def test_each_field_has_numpys_spectra(out):
    statistics = datasets(out / "statistics.h5")
    for row, path in enumerate(snapshots(out)):
        for name, expected in expected_row(path).items():
            assert_close(statistics[name][row], expected, name)

    rows = {name: values[[0, -1]] for name, values in series(out).items()}
    hyperviscous = "hyperviscous_dissipation"
    assert list(statistics[hyperviscous]) == list(rows[hyperviscous])
    magnetic = statistics["magnetic_spectrum"].sum(axis=1) * box.width
    assert_close(magnetic, rows["magnetic_energy"], "the magnetic energy")
    cell = statistics["k_perp"][1] * statistics["k_par"][1]
    kinetic = statistics["energy_anisotropic_spectrum"].sum(axis=(1, 2)) * cell
    assert_close(kinetic, rows["energy"], "the energy")
    total = sum(statistics[f"{part}_flux"] for part in ("energy", "lorentz", "magnetic"))
    assert_close(total[:, -1], np.zeros(2), "the last flux", scale=np.max(abs(total)))


def test_the_pressure_balances_every_force(out):
    path = snapshots(out)[-1]
    fields, u = datasets(path), velocity(path)
    b, whole = magnetic_fields(fields)
    force = box.along(whole, b) - box.along(u, u) + vector([0, 0, 1]) * fields["buoyancy"]
    force -= 2 * np.cross(vector(EVERYTHING["rotation"]), u, axis=0)
    assert_close(fields["pressure"], box.pressure(force), "pressure")
    planes = datasets(out / "slices" / "000001.h5")
    for name in (*FIELDS, "pressure"):
        assert np.array_equal(planes[f"z/{name}"], fields[name][:, :, 0])


@pytest.mark.parametrize(
    ("rotation", "is_anisotropic"), [("[0, 0, 0]", False), ("[1, 0, 0]", True)]
)
def test_only_an_anisotropic_flow_has_a_spectrum_about_z(whorl, rotation, is_anisotropic):
    whorl("run", noisy_case(whorl), f"physics.rotation={rotation}", "time.end=0")
    names = datasets(whorl.folder / "out" / "statistics.h5")
    assert ("energy_anisotropic_spectrum" in names) == is_anisotropic
