"""Published figures for flows between walls."""

import numpy as np
import outputs
import pytest
from chebyshev import points, run, snapshot
from numpy.polynomial import chebyshev


def least_stable_wave(reynolds, degree):
    """The Chebyshev series of u in plane Poiseuille flow, for a wavenumber of 1."""
    clamp = chebyshev.chebpow([0.5, 0, -0.5], 2)
    basis = np.zeros((degree + 1, degree - 3))
    for n in range(degree - 3):
        basis[: n + 5, n] = chebyshev.chebmul(clamp, [0] * n + [1])
    x = points(degree - 3)
    u, second, fourth = (chebyshev.chebval(x, chebyshev.chebder(basis, m)).T for m in (0, 2, 4))
    viscous = (fourth - 2 * second + u) / (1j * reynolds)
    speeds, waves = np.linalg.eig(
        np.linalg.solve(second - u, (1 - x**2)[:, None] * (second - u) + 2 * u - viscous)
    )
    return basis @ waves[:, np.argmin(np.abs(speeds - 0.24))]


def test_the_least_stable_wave_has_orszags_speed_and_growth(whorl):
    """Orszag (1971), J. Fluid Mech. 50: c = 0.23752649 + 0.00373967i at Re = 10000."""
    nx, ny, end = 120, 4, 4
    wave = 1e-6 * least_stable_wave(10000, 80)
    x, phase = points(nx), np.exp(2j * np.pi * np.arange(ny) / ny)
    u = np.outer(chebyshev.chebval(x, wave), phase)
    v = np.outer(1j * chebyshev.chebval(x, chebyshev.chebder(wave)), phase)
    outputs.write_datasets(whorl.folder / "wave.h5", u=u.real, v=v.real + (1 - x**2)[:, None])
    out = run(
        whorl,
        grid=[nx, ny],
        box=[2, "2pi"],
        walls={"pressure_gradient": 2e-4},
        physics={"reynolds": 10000},
        initial={"kind": "file", "path": "wave.h5"},
        time={"end": end, "step": 0.005},
    )
    first, last = (snapshot(out, number)["u"] @ phase.conj() for number in (0, -1))
    speed = 1j * np.log(np.vdot(first, last) / np.vdot(first, first)) / end
    assert speed == pytest.approx(0.23752649 + 0.00373967j, abs=1e-8)


def rolls(whorl, name, rayleigh, size, **settings):
    period = settings["box"][1]
    across = f"y/{period}" + (f" + z/{period}" if len(settings["box"]) == 3 else "")
    buoyancy = f"1 - x + {size}*sin(pi*x)*cos(2pi*({across}))"
    out = run(
        whorl,
        name,
        physics={"convection": {"rayleigh": rayleigh, "prandtl": 1}},
        initial={"kind": "formula", "fields": {"buoyancy": buoyancy}},
        output={"series_every": settings["time"]["end"] / 2},
        **settings,
    )
    return outputs.series(out)


@pytest.mark.parametrize(
    ("kind", "critical", "wavenumber"),
    [("no-slip", 1707.762, 3.1163), ("free-slip", 27 * np.pi**4 / 4, np.pi / 2**0.5)],
)
def test_convection_sets_in_at_the_published_rayleigh_number(whorl, kind, critical, wavenumber):
    """Chandrasekhar (1961) and Rayleigh (1916). The first has seven digits."""
    rayleighs = [critical - 0.05, critical + 0.05]
    layer = {"grid": [32, 4], "box": [1, 2 * np.pi / wavenumber], "walls": {"kind": kind}}
    growth = []
    for rayleigh in rayleighs:
        series = rolls(
            whorl, f"ra{rayleigh}", rayleigh, 1e-6, **layer, time={"end": 60, "step": 0.2}
        )
        growth.append(np.log(series["energy"][2] / series["energy"][1]))
    assert growth[0] < 0 < growth[1]
    assert np.interp(0, growth, rayleighs) == pytest.approx(critical, abs=5e-4)


@pytest.mark.parametrize(
    ("rayleigh", "nusselt", "grid", "time"),
    [
        (2000, 1.212037, [28, 20], {"end": 200, "step": 0.4}),
        (10000, 2.648664, [40, 48], {"end": 120, "step": 0.1}),
    ],
)
def test_steady_rolls_have_the_published_nusselt_number(whorl, rayleigh, nusselt, grid, time):
    """Wen, Goluskin and Doering (2022), J. Fluid Mech. 933."""
    series = rolls(whorl, "out", rayleigh, 0.15, grid=grid, box=[1, 2], time=time)
    for name in ("nusselt", "nusselt_flux", "nusselt_viscous", "nusselt_thermal"):
        assert series[name][-1] == pytest.approx(nusselt, abs=1e-5), name
