"""The pictures of flows between walls, whose profiles are known."""

import h5py
import numpy as np
import pytest
import whorl as package
from whorl_plot.command import run_pictures, sweep_pictures
from whorl_plot.statistics_file import statistics_views
from whorl_plot.walls import wall_pictures


def laminar_case(whorl, walls, grid=(24, 8, 8), **sections):
    settings = {"physics": {"viscosity": 0.01}, "initial": {"kind": "laminar"}} | sections
    output = {
        "directory": "out",
        "statistics_every": 0.1,
        "slices_every": "ends",
        "series_every": "never",
    }
    return whorl.case(
        problem="flow",
        grid=list(grid),
        box=[2, 3, 4][: len(grid)],
        device="cpu",
        walls=walls,
        time={"end": 0.2},
        output=output,
        **settings,
    )


def lines_in(figure, panel):
    return {line.get_label(): np.array(line.get_data()) for line in figure.axes[panel].lines}


@pytest.mark.parametrize(
    ("walls", "curvature"),
    [
        ({"pressure_gradient": 0.04}, 1 / 20),
        ({"pressure_gradient": -0.04, "speed": [3, 3]}, 1 / 20),
        ({"speed": [4, -4]}, 0),
    ],
)
def test_laminar_flow_in_wall_units(whorl, walls, curvature):
    """Each has a friction velocity of 0.2, and so 20 wall units in half the gap."""
    whorl("run", laminar_case(whorl, walls))
    figures = dict(wall_pictures(statistics_views(whorl.folder / "out", 0, 1)))
    x, v = figures["wall_units"].axes[0].lines[0].get_data()
    assert np.allclose(x, 20 * (1 - np.cos(np.pi * (np.arange(12) + 0.5) / 24)))
    # The wall's speed is extrapolated along a straight line from the first point.
    assert np.max(abs(v - (x - curvature * x**2 / 2))) < curvature * x[0] ** 2 + 1e-10
    assert np.allclose(lines_in(figures["wall_units"], 2)["total"][1], 1 - curvature * x)


def test_a_mean_that_wanders_counts_as_a_fluctuation(whorl):
    whorl("run", laminar_case(whorl, {"pressure_gradient": 0.04}))
    with h5py.File(whorl.folder / "out" / "statistics.h5", "r+") as file:
        for name, values in (("w", [[-3], [0], [3]]), ("ww", 10)):
            file["profiles"][name][...] = np.broadcast_to(values, (3, 24))
            del file["profiles"][name].attrs["checksum"]
    figure = dict(wall_pictures(statistics_views(whorl.folder / "out", 0, 1)))["profiles"]
    assert np.allclose(lines_in(figure, 1)["$w$"][1], np.sqrt(10 + 6))


def test_a_scalar_may_be_named_like_a_profile(whorl):
    physics = {"viscosity": 0.01, "scalars": [{"name": "shear", "diffusivity": 1}]}
    walls = {"speed": [0, 1], "values": {"shear": [0, 6]}}
    whorl("run", laminar_case(whorl, walls, physics=physics))
    figures = dict(wall_pictures(statistics_views(whorl.folder / "out", None, 1)))
    assert np.allclose(lines_in(figures["wall_units"], 2)["viscous"][1], 1)
    x, mean = lines_in(figures["profiles"], 3)["shear"]
    assert np.allclose(mean, 3 * x)


def test_conduction_is_drawn_on_the_stretched_grid(whorl):
    physics = {"convection": {"rayleigh": 100, "prandtl": 1}}
    sweep = {"physics.convection.rayleigh": [100, 200]}
    whorl("run", laminar_case(whorl, {"kind": "no-slip"}, (24, 8), physics=physics, sweep=sweep))
    out = whorl.folder / "out"
    run = package.open(out).runs[0]
    assert run.statistics["spectra_y/v"].dims == ("time", "x", "ky")
    assert np.allclose(run.slices["z/buoyancy"], (1 - run.slices.x / 2).values[:, None])

    figures = dict(run_pictures(run.directory, None, None))
    assert set(figures) == {"profiles", "wall_spectra", "slices", "vorticity"}
    x, buoyancy = lines_in(figures["profiles"], 3)["buoyancy"]
    assert np.allclose(buoyancy, 1 - x / 2)
    image = [axes.images[0] for axes in figures["slices"].axes if axes.images][-1]
    rows = image.get_array()[:, 0]
    assert list(image.get_extent()[2:]) == [0, 2]
    assert np.allclose(rows, 1 - (np.arange(len(rows)) + 0.5) / len(rows))
    assert len(dict(sweep_pictures(out, None, 0))["profiles"].axes[3].lines) == 2
