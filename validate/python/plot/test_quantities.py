"""A case's own fields and quantities, through whorl.open and into the pictures."""

import re

import numpy as np
import pytest
from conftest import ROOT
from matplotlib.image import imread
from outputs import datasets, noisy_case, series
from whorl import open as open_run
from whorl.plot import movie, picture, pictures

OWN = {"profiles", "profiles_in_time", "spectra", "histograms", "averages"}


@pytest.fixture
def reaction(whorl):
    """It has no velocity, and names that elsewhere mean something."""
    histograms = {
        "one": {"of": ["u"], "range": [[0, 4]], "bins": 8},
        "both": {"of": ["u", "v"], "range": [[0, 4], [-2, 2]], "bins": [4, 5]},
        "given": {"of": ["u"], "range": [[0, 4]], "bins": 8, "average": "flux"},
    }
    return whorl.case(
        problem="equations",
        grid=[12, 10],
        device="cpu",
        parameters={"D": 0.5},
        fields={"u": "scalar", "v": "scalar"},
        definitions={"flux": "u*v"},
        equations={"u": "D*lap(u) - v^2", "v": "D*lap(v) + dx(u)"},
        initial={"fields": {"u": "2 + sin(x)", "v": "cos(y)"}},
        time={"end": 0.6},
        output={f"{name}_every": 0.2 for name in ("statistics", "slices", "fields")}
        | {name: ["flux"] for name in ("means", "extremes", "spectra", "fields_extra")}
        | {"profiles": ["u"], "profiles_along": "x", "averages": ["u", "v"]}
        | {"histograms": histograms, "directory": "out"},
    )


def test_a_system_with_no_velocity_is_read_and_drawn(whorl, reaction):
    whorl("run", reaction)
    run = open_run(whorl.folder / "out")
    stored = datasets(run.directory / "statistics.h5")
    assert np.allclose(run.statistics["profiles.u"], run.fields.u.mean("y"))
    assert np.allclose(run.statistics.position, run.fields.x)
    assert np.allclose(run.fields.flux, run.fields.u * run.fields.v)
    assert run.fields.flux.formula == "u*v" and run.averages.u.samples == 4

    figures = pictures(run)
    assert set(figures) == OWN | {"series", "budget", "slices"}
    panels = {axes.get_ylabel(): axes for axes in figures["series"].axes}
    assert np.array_equal(panels["flux max"].lines[0].get_ydata(), run.series.flux_max)
    assert "v mean" not in panels  # it is rounding
    assert np.array_equal(figures["profiles"].axes[0].lines[1].get_ydata(), stored["profiles/u"][1])
    history = figures["profiles_in_time"].axes[0].collections[0].get_array()
    assert np.array_equal(history.ravel(), stored["profiles/u"].T.ravel())
    drawn = np.nan_to_num(figures["spectra"].axes[0].lines[-1].get_ydata())
    assert np.allclose(drawn, stored["spectra/flux"][-1, 1:])

    given, one, both = figures["histograms"].panels
    assert (given.get_xlabel(), given.get_ylabel(), both.get_ylabel()) == ("u", "mean of flux", "v")
    assert np.nansum(one.lines[-1].get_ydata()) * 0.5 == pytest.approx(1)
    density = both.collections[0].get_array().ravel()
    assert np.allclose(density * 0.8, stored["histograms/both"][-1].T.ravel())
    mean = picture(run, "histograms", start=0).axes[0].lines[0].get_ydata()
    assert np.array_equal(np.isnan(mean), np.isnan(stored["histograms/given"]).all(axis=0))

    for name, values in ("slices", run.fields.isel(time=-1)), ("averages", run.averages):
        images = {a.images[0].colorbar.ax.get_ylabel(): a.images[0] for a in figures[name].panels}
        u, v = (next(images[label] for label in images if label[0] == each) for each in "uv")
        assert np.allclose(u.get_array(), values.u.T)
        assert (u.cmap.name, v.cmap.name) == ("viridis", "RdBu_r")
    movie(run, whorl.folder / "movie.gif", "flux")
    assert imread(whorl.folder / "movie.gif").shape[1] == 520  # one panel
    with pytest.raises(ValueError, match="no field velocity. They have flux, u, v"):
        pictures(run, fields="velocity")


def test_a_sweep_overlays_them_and_knows_its_results_from_its_keys(whorl, reaction):
    whorl("run", reaction, "sweep.parameters.D=[0.5, 1]")
    sweep = open_run(whorl.folder / "out")
    assert "flux_max" in sweep.table and sweep.runs[1].swept == {"parameters.D": 1}
    figures = pictures(sweep, ["profiles", "histograms"])
    last = figures["profiles"].axes[0].lines[1]
    assert last.get_label() == "D = 1; $t$ = 0.6"
    assert np.array_equal(last.get_ydata(), sweep.runs[1].statistics["profiles.u"][-1])
    assert len(figures["histograms"].panels) == 4


def test_the_manuals_recipe(whorl):
    output = {"extremes": ["Q"], "spectra": ["Q"], "profiles": ["flux"], "averages": ["flux"]}
    output["histograms"] = {"qr": {"of": ["Q", "flux"], "range": [[-2, 2], [-3, 3]], "bins": 4}}
    definitions = {"Q": "sin(u)", "flux": "cos(v)"}
    whorl("run", noisy_case(whorl, definitions=definitions, time={"end": 0.01}, output=output))
    found = {"run": open_run(whorl.folder / "out")}
    exec(re.findall("```python\n(.*?)```", (ROOT / "docs/reading.md").read_text(), re.S)[1], found)
    assert found["density"].sum() * 1 * 1.5 == pytest.approx(1)


def test_the_budgets_close_with_the_work_of_equations(whorl):
    case = noisy_case(
        whorl,
        physics={
            "magnetic": {"diffusivity": 0.02},
            "drag": 0.5,
            "scalars": [{"name": "dye", "gradient": [1, 0, 0]}],
        },
        forcing={"kind": "constant-power", "power": 0.3, "band": [1, 4]},
        fields={"phi": "scalar", "J": "solenoidal", "C": "symmetric"},
        equations={
            "velocity": "-velocity + J",
            "magnetic_field": "velocity",
            "dye": "-dye + phi",
            "phi": "u + 0.1*lap(phi)",
            "J": "velocity - J",
            "C": "grad(velocity) - C",
        },
        time={"end": 0.02, "cfl": 0.3},
        output={"series_every": 0.001, "particles_every": 0.01, "averages": ["phi"]},
    )
    whorl("run", case, "particles=[{name: drops, count: 20, record: [phi]}]")
    run = open_run(whorl.folder / "out")
    figures = pictures(run, ["budget", "records", "averages"])
    titles = [axes.get_ylabel().split()[-1] for axes in figures["budget"].axes]
    assert len(titles) == 10 and {"energy", "dye", "C_xy", "J", "phi"} < set(titles)
    for axes in figures["budget"].axes:
        curves = {line.get_label(): line.get_ydata() for line in axes.lines}
        # The trapezoid rule errs by a twelfth of the second difference. Twice that allows for
        # its growth within the two intervals at the ends.
        total = curves["their sum"]
        assert abs(total - curves["rate of change"]).max() < abs(np.diff(total, 2)).max() / 6
    assert series(run.directory)["equations_work"].any()
    *paths, mean = (line.get_ydata() for line in figures["records"].axes[0].lines)
    assert np.array_equal(paths[3], run.particles["drops.phi"][:, 3])
    assert np.allclose(mean, run.particles["drops.phi"].mean("drops_particle"))
    assert np.array_equal(
        figures["averages"].axes[1].images[0].get_array(), run.averages.phi[:, 0].T
    )
