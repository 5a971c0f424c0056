"""The pictures of flows between walls, whose profiles are known."""

import h5py
import numpy as np
import pytest
import whorl as package
from whorl.plot import pictures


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


def set_datasets(path, datasets):
    with h5py.File(path, "r+") as file:
        for name, values in datasets.items():
            file[name][...] = np.broadcast_to(values, file[name].shape)
            del file[name].attrs["checksum"]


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
    figures = pictures(whorl.folder / "out", "profiles, wall_units", start=0)
    x, v = figures["wall_units"].axes[0].lines[0].get_data()
    assert np.allclose(x, 20 * (1 - np.cos(np.pi * (np.arange(12) + 0.5) / 24)))
    assert np.allclose(v, x - curvature * x**2 / 2, rtol=0, atol=1e-10)
    assert np.allclose(lines_in(figures["wall_units"], -1)["total"][1], 1 - curvature * x)
    labels = [(axes.get_xlabel(), axes.get_ylabel()) for axes in figures["wall_units"].axes]
    assert labels == [("$y^+$", "$U^+$"), ("$y^+$", "shear stress$^+$")]
    assert [axes.get_ylabel() for axes in figures["profiles"].axes] == ["mean velocity"]
    assert sum("Whorl's y, x" in text.get_text() for text in figures["profiles"].texts) == 1


def test_walls_that_differ_are_drawn_each_by_itself(whorl):
    """v = 2x(2 - x) + 2x has the slopes 6 and -2, so the walls' stresses are 0.06 and 0.02."""
    whorl("run", laminar_case(whorl, {"pressure_gradient": 0.04, "speed": [0, 4]}))
    lines = lines_in(pictures(whorl.folder / "out")["wall_units"], 0)
    for side, stress in (("lower", 0.06), ("upper", 0.02)):
        reynolds = np.sqrt(stress) / 0.01
        y, u = lines[rf"{side} wall, $Re_\tau$ = {reynolds:.4g}"]
        assert np.allclose(u, y - 0.04 / stress * y**2 / (2 * reynolds))


@pytest.mark.parametrize(
    "table", ["y/h y+ U+\n0.25 5 4\n0.5 10 7\n", "y U\n0.25 3.8\n0.5 4.4\n", "y/h U+\n.25 4\n.5 7"]
)
def test_a_reference_is_drawn_on_the_profiles_in_their_units(whorl, table):
    whorl("run", laminar_case(whorl, {"pressure_gradient": 0.04, "speed": [3, 3]}))
    (path := whorl.folder / "profile.txt").write_text(table)
    figures = pictures(whorl.folder / "out", "profiles, wall_units", reference=path)
    assert np.allclose(lines_in(figures["wall_units"], 0)["reference, u"], [[5, 10], [4, 7]])
    assert np.allclose(lines_in(figures["profiles"], 0)["reference, u"], [[0.25, 0.5], [3.8, 4.4]])


def test_a_mean_that_wanders_counts_as_a_fluctuation(whorl):
    whorl("run", laminar_case(whorl, {"pressure_gradient": 0.04}))
    given = {"profiles/w": [[-3], [0], [3]], "profiles/ww": 10}
    set_datasets(whorl.folder / "out" / "statistics.h5", given)
    figure = pictures(whorl.folder / "out", start=0)["profiles"]
    assert np.allclose(lines_in(figure, 1)[r"$w_\mathrm{rms}$"][1], np.sqrt(10 + 6))


def test_a_scalar_may_be_named_like_a_profile(whorl):
    physics = {"viscosity": 0.01, "scalars": [{"name": "shear", "diffusivity": 1}]}
    walls = {"speed": [0, 1], "values": {"shear": [0, 6]}}
    whorl("run", laminar_case(whorl, walls, physics=physics))
    figures = pictures(whorl.folder / "out", "profiles, wall_units", start=None)
    assert np.allclose(lines_in(figures["wall_units"], -1)["viscous"][1], 1)
    x, mean = lines_in(figures["profiles"], 1)["shear"]
    assert np.allclose(mean, 3 * x)


def test_conduction_is_drawn_on_the_stretched_grid(whorl):
    physics = {"convection": {"rayleigh": 100, "prandtl": 1}}
    sweep = {"physics.convection.rayleigh": [100, 200]}
    whorl("run", laminar_case(whorl, {"kind": "no-slip"}, (24, 8), physics=physics, sweep=sweep))
    out = whorl.folder / "out"
    run = package.open(out).runs[0]
    assert run.statistics["spectra_y/v"].dims == ("time", "x", "ky")
    assert np.allclose(run.slices["z/buoyancy"], (1 - run.slices.x / 2).values[:, None])

    figures = pictures(run.directory)
    assert set(figures) == {"profiles", "slices"}
    x, buoyancy = lines_in(figures["profiles"], 0)["buoyancy"]
    assert np.allclose(buoyancy, 1 - x / 2)
    image = [axes.images[0] for axes in figures["slices"].axes if axes.images][-1]
    rows = image.get_array()[:, 0]
    assert list(image.get_extent()[2:]) == [0, 2]
    assert np.allclose(rows, 1 - (np.arange(len(rows)) + 0.5) / len(rows))
    assert len(pictures(out, start=0)["profiles"].axes[0].lines) == 2


def test_long_labels_stand_clear_of_the_panels(whorl):
    sweep = {"walls.values.v": [["0*t+" * 40 + speed, None] for speed in "12"]}
    whorl("run", laminar_case(whorl, {"kind": "no-slip"}, (24, 8), sweep=sweep))
    for figure in pictures(whorl.folder / "out", "profiles wall_units").values():
        figure.draw_without_rendering()
        box = figure.axes[-1].get_legend().get_window_extent()
        assert all(figure.bbox.contains(*corner) for corner in box.corners())
        for axes in figure.panels:
            assert not box.overlaps(axes.get_tightbbox())
            assert np.all(axes.bbox.size / figure.dpi > 0.7 * np.array(figure.panel_size))


def test_an_open_channel_has_one_wall_and_the_whole_depth(whorl):
    """Its friction velocity is 0.2, and so its depth 40 wall units."""
    whorl("run", laminar_case(whorl, {"kind": ["no-slip", "free-slip"], "pressure_gradient": 0.02}))
    axes = pictures(whorl.folder / "out")["wall_units"].axes[0]
    y, u = axes.lines[0].get_data()
    assert axes.get_title().endswith(r"lower wall, $Re_\tau$ = 40")
    assert len(y) == 24
    assert np.allclose(u, y - y**2 / 80)


def test_budgets_and_the_pressure_fold_into_wall_units(whorl):
    """With a friction velocity of 0.2 and a viscosity of 0.01, a budget's unit is 0.16."""
    whorl("run", laminar_case(whorl, {"pressure_gradient": 0.04}), "output.budgets=true")
    x = 1 - np.cos(np.pi * (np.arange(24) + 0.5) / 24)
    given = {"profiles/uu": 1e-3, "profiles/vv": 1e-3, "profiles/pressure_variance": 0.08**2}
    given |= {"budgets/uv/production": 0.16 * (x - 1), "budgets/vv/production": 0.16 * x}
    given |= {"budgets/uu/dissipation": -0.08}
    set_datasets(whorl.folder / "out" / "statistics.h5", given)
    figures = pictures(whorl.folder / "out", start=0)
    assert np.allclose(figures["wall_units"].axes[-1].lines[0].get_ydata(), 2)
    energy, stream, normal, shear = (lines_in(figures["budget_wall_units"], i) for i in range(4))
    assert np.allclose(shear["production"], [20 * x[:12], x[:12] - 1])
    assert set(stream) == {"production", "their sum"}
    assert np.allclose(stream["production"][1], 1)
    assert np.allclose(normal["dissipation"][1], -0.5)
    assert np.allclose(energy["their sum"][1], 0.25)
    assert np.allclose(lines_in(figures["budget_profiles"], 1)["production"], [x, 0.16 * x])


def test_skewness_and_flatness_are_those_of_all_times_together(whorl):
    whorl("run", laminar_case(whorl, {"pressure_gradient": 0.04}))
    samples = np.random.default_rng(1).exponential(size=(3, 50)) * [[1], [2], [3]]
    rest = samples - samples.mean(axis=1, keepdims=True)
    square, cube, fourth = ((rest**n).mean(axis=1, keepdims=True) for n in (2, 3, 4))
    given = {"w": samples - rest, "ww": square, "w_skewness": cube / square**1.5}
    given |= {"w_flatness": fourth / square**2}
    given = {f"profiles/{name}": values[:, :1] for name, values in given.items()}
    set_datasets(whorl.folder / "out" / "statistics.h5", given)
    figure = pictures(whorl.folder / "out", start=0)["skewness_flatness"]
    for panel, power in enumerate((3, 4)):
        expected = np.mean((samples - samples.mean()) ** power) / samples.std() ** power
        assert np.allclose(lines_in(figure, panel)["$w$"][1], expected)


@pytest.mark.parametrize("grid", [(16, 8, 8), (16, 8)], ids=["3d", "2d"])
def test_the_walls_have_maps_and_series(whorl, grid):
    physics = {"viscosity": 0.01, "scalars": [{"name": "dye", "diffusivity": 0.5}]}
    fields = {"v": "x*(2 - x)*(2 + x)", "dye": "x*(2 - x)*cos(2pi*y/3)"}
    start = {"kind": "formula", "fields": fields}
    walls = {"values": {"dye": [0, 0]}}
    case = laminar_case(whorl, walls, grid, physics=physics, initial=start)
    whorl("run", case, "time.end=0", "output.series_every=step")
    run = package.open(whorl.folder / "out")
    assert run.slices["upper/dye_gradient"].dims == ("time", "y", "z")[: len(grid)]
    figures = pictures(run)
    panels = figures["wall_maps"].panels
    if len(grid) == 3:
        lower, upper = (axes.images[0].get_array()[0] for axes in panels)
    else:
        ((lower, upper),) = ([line.get_ydata() for line in axes.lines] for axes in panels)
    assert np.allclose([-lower, upper], np.cos(2 * np.pi * np.arange(8) / 8))
    friction = lines_in(figures["wall_series"], 0)
    assert np.allclose(
        [friction[f"{wall} wall"][1] ** 2 for wall in ("lower", "upper")], [[0.04], [0.08]]
    )


def test_own_quantities_are_drawn_on_the_stretched_grid(whorl):
    case = laminar_case(whorl, {"speed": [0, 2]}, definitions={"twice": "2*v"})
    whorl("run", case, "output.profiles=[twice]", "output.averages=[v]")
    figures = pictures(whorl.folder / "out", start=0)
    ((line,),) = (axes.lines for axes in figures["own_profiles"].axes)
    assert line.axes.get_xlabel() == "$y$"
    assert np.allclose(line.get_ydata(), 2 * line.get_xdata())
    rows = figures["averages"].panels[-1].images[0].get_array()[:, 0]
    assert np.allclose(rows, 2 * (np.arange(len(rows)) + 0.5) / len(rows))


def test_the_pressures_spectra_and_a_sealed_dyes_subgrid_loss_are_drawn(whorl):
    case = laminar_case(whorl, {"bulk_velocity": 1}, (12, 8, 8), initial={"noise": 0.1})
    dye = ["physics.scalars=[{name: dye}]", "walls.gradients.dye=[0, 0]", "equations.dye=u"]
    outputs = ["output.spectra=[pressure]", "output.series_every=step"]
    whorl("run", case, *dye, "physics.les.model=amd", *outputs)
    figures = pictures(whorl.folder / "out", "profiles, wall_spectra, budget, wall_series")
    assert "dye les dissipation" in lines_in(figures["budget"], 1)
    assert len(figures["wall_series"].axes) == 1, "no dye passes the walls"
    assert (
        sum(axes.get_title().startswith("pressure") for axes in figures["wall_spectra"].axes) == 2
    )


def test_a_field_of_the_cases_own_is_drawn_on_the_walls(whorl):
    walls = {"values": {"mud": ["cos(2pi*y/3)", 0]}}
    own = {"fields": {"mud": "scalar"}, "equations": {"mud": "lap(mud)"}}
    whorl("run", laminar_case(whorl, walls, (16, 8), **own))
    slope, value = pictures(whorl.folder / "out", "wall_maps")["wall_maps"].panels
    wave, k = np.cos(2 * np.pi * np.arange(8) / 8), 2 * np.pi / 3
    assert np.allclose(value.lines[0].get_ydata(), wave)
    assert np.allclose(slope.lines[0].get_ydata(), -k / np.tanh(2 * k) * wave, atol=1e-3)
