"""whorl-plot on real runs."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from matplotlib.image import imread
from outputs import data_offset, datasets, files, flip_bit, noisy_case, series, write_datasets
from simulation.test_physics import FIELDS, full_case
from whorl.plot import picture, pictures
from whorl.plot.command import main

from output.test_statistics_2d import planar_case

SERIES = {"series", "energy", "dissipation"}
OVERLAID = {"spectrum", "flux", "pdfs"}
STATISTICS = OVERLAID | {"structure", "helicity", "toroidal_poloidal"}


def plot(*arguments, status=0):
    command = [Path(PROGRAM).with_name("whorl-plot"), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == status and (status or not done.stderr), done.stderr
    return done


def pictures_in(directory):
    paths = list(directory.glob("*.png"))
    assert all(imread(path).std() > 0 for path in paths)
    return {path.stem for path in paths}


def curve(figure, panel, line):
    return figure.axes[panel].lines[line].get_data()


@pytest.fixture
def out(whorl):
    whorl("run", noisy_case(whorl, output={"statistics_every": 0.1, "slices_every": "ends"}))
    return whorl.folder / "out"


def test_it_draws_a_run_and_prints_its_averages(out):
    printed = plot(out, "--movie", "--from", "0.2", "--reference", out / "series.csv").stdout
    assert pictures_in(out) == SERIES | STATISTICS | {"slices", "vorticity"}
    assert imread(out / "slices.gif").std() > 0
    drawn = {path.name for path in out.iterdir() if path.suffix in (".png", ".gif")}
    assert set((out / ".whorl.plots").read_text().split()) == drawn
    rows = series(out)
    late = rows["energy"][rows["time"] >= 0.2]
    mean = float(re.search(r"energy +(\S+) \+- .*too few", printed)[1])
    assert min(late) < mean < max(late)


def test_the_curves_are_the_files_values(out):
    reference = out / "table.txt"
    reference.write_text("time dissipation\n0 1\n0.5 2\n1 3\n9 4\n")
    figures = pictures(out, reference=reference, start=0.3)
    assert np.array_equal(curve(figures["dissipation"], 0, 0)[1], series(out)["dissipation"])
    assert list(curve(figures["dissipation"], 0, -1)[1]) == [1, 2, 3]

    statistics = datasets(out / "statistics.h5")
    k, dissipation = statistics["k"][1:], statistics["dissipation"][3:].mean()
    spectrum, flux = (statistics[f"energy_{name}"][3:, 1:] for name in ("spectrum", "flux"))
    compensated = spectrum.mean(axis=0) * k ** (5 / 3) / dissipation ** (2 / 3)
    assert np.allclose(curve(figures["spectrum"], 1, 0), (k, compensated))
    assert np.allclose(curve(figures["flux"], 0, 0), (k, flux.mean(axis=0) / dissipation))

    plane = datasets(out / "slices" / "000001.h5")
    vorticity = np.linalg.norm([plane[f"x/vorticity_{axis}"] for axis in "xyz"], axis=0)
    assert np.allclose(figures["vorticity"].axes[0].images[0].get_array(), vorticity.T)


def test_each_field_is_drawn(whorl):
    slices = ("output.slices_every=ends", "output.slices_at=[0.4, 0, 0]")
    whorl("run", full_case(whorl), *slices, "time.end=0.01")
    out = whorl.folder / "out"
    figures = pictures(out)
    statistics = datasets(out / "statistics.h5")
    prefixes = {"velocity": "energy_", "magnetic field": "magnetic_", "buoyancy": "buoyancy_"}
    prefixes |= {name: f"scalars/{name}/" for name in FIELDS[7:]}
    lines = {line.get_label(): line.get_ydata() for line in figures["field_spectra"].axes[0].lines}
    assert set(lines) == set(prefixes)
    for label, prefix in prefixes.items():
        spectrum = np.nan_to_num(lines[label])
        assert np.allclose(spectrum, statistics[prefix + "spectrum"][-1, 1:])
    k = statistics["k"][1:]
    for line, name in enumerate(("toroidal_spectrum", "poloidal_spectrum")):
        drawn = np.nan_to_num(curve(figures["toroidal_poloidal"], 0, line)[1])
        assert np.allclose(drawn, statistics[name][-1, 1:])
    for panel, name in enumerate(("helicity_spectrum", "magnetic_helicity_spectrum")):
        assert np.allclose(curve(figures["helicity"], panel, 0)[1], k * statistics[name][-1, 1:])
    drawn = figures["anisotropy"].axes[0].collections[0].get_array().filled(-np.inf)
    assert np.allclose(10 ** drawn.ravel(), statistics["energy_anisotropic_spectrum"][-1].T.ravel())
    assert set(FIELDS[6:]) <= {axes.get_ylabel() for axes in figures["slices"].axes}
    assert figures["slices"].axes[0].get_title() == "$x$ = 0.4, $t$ = 0.01"


def test_a_two_dimensional_flow_has_both_fluxes_and_a_signed_vorticity(whorl):
    whorl("run", planar_case(whorl))
    out = whorl.folder / "out"
    figures = pictures(out)
    assert set(figures) == SERIES | OVERLAID | {"structure", "field_spectra", "slices", "vorticity"}
    statistics = datasets(out / "statistics.h5")
    for panel, name in enumerate(("energy_flux", "enstrophy_flux")):
        assert np.array_equal(curve(figures["flux"], panel, 1)[1], statistics[name][-1, 1:])
    loss = statistics["drag_dissipation"][-1] + statistics["hypoviscous_dissipation"][-1]
    assert list(curve(figures["flux"], 0, -1)[1]) == [-loss, -loss]
    sinks = {line.get_label(): line.get_ydata() for line in figures["dissipation"].axes[0].lines}
    assert list(sinks) == ["viscosity", "drag", "hypoviscosity"]
    assert np.array_equal(sinks["drag"], statistics["drag_dissipation"])
    for line, slope in ((-2, -5 / 3), (-1, -3)):
        k, guide = np.log(curve(figures["spectrum"], 0, line))
        assert len(k) > 1 and np.allclose(np.diff(guide), slope * np.diff(k))
    vorticity = datasets(out / "slices" / "000001.h5")["z/vorticity_z"]
    assert np.array_equal(figures["vorticity"].axes[0].images[0].get_array(), vorticity.T)
    (chosen,) = pictures(out, fields="v,vorticity").values()
    v, spin = (axes.images[0].get_array().T for axes in chosen.panels)
    assert np.array_equal(v, datasets(out / "slices" / "000001.h5")["z/v"])
    assert np.array_equal(spin, vorticity)


def test_one_picture_or_chosen_columns_on_a_logarithmic_axis(out):
    plot(out, "--series", "energy,helicity", "--log", "y", "--format", "pdf")
    assert not pictures_in(out) and [path.name for path in out.glob("*.pdf")] == ["series.pdf"]
    assert (out / "series.pdf").read_bytes().startswith(b"%PDF")
    figure = picture(out, series=["energy", "divergence"], log="y")
    assert [(axes.get_ylabel(), axes.get_yscale()) for axes in figure.axes] == [
        ("energy $E$", "log"),
        ("divergence", "log"),
    ]
    assert picture(out, "flux", log="y").axes[1].get_yscale() == "symlog"


def test_a_notebook_gets_figures_and_keeps_its_own_style(out):
    script = f"""if True:
        import sys, matplotlib, whorl
        before = dict(dict.items(matplotlib.rcParams))
        assert whorl.plot.picture(whorl.open({str(out)!r}), "energy")._repr_png_()[1:4] == b"PNG"
        assert before == dict(dict.items(matplotlib.rcParams))
        assert "matplotlib.pyplot" not in sys.modules"""
    before = files(out)
    subprocess.run([sys.executable, "-B", "-c", script], cwd=ROOT / "src/api/python", check=True)
    assert files(out) == before


@pytest.mark.parametrize("precision", ["double", "single"])
def test_what_is_zero_by_construction_is_left_out(whorl, precision):
    """The Taylor-Green vortex has no helicity."""
    small = "grid=12", "time.end=0.5", "device=cpu", f"precision={precision}"
    whorl("run", ROOT / "config/taylor-green.yaml", *small, "output.directory=out")
    figures = pictures(whorl.folder / "out")
    labels = {axes.get_ylabel() for axes in figures["series"].axes}
    assert "helicity" not in figures and not labels & {"helicity", "divergence"}
    assert "budget residual" in labels


@pytest.mark.parametrize("grid", [(1, 1, 1), (6, 5, 4)])
def test_a_flow_at_rest_has_nothing_to_show(whorl, grid):
    case = noisy_case(whorl, physics={"rotation": [0, 0, 1]}, time={"end": 0})
    write_datasets(whorl.folder / "start.h5", **dict.fromkeys("uvw", np.zeros(grid)))
    whorl("run", case, f"grid={list(grid)}", "output.series_every=never")
    assert "all is zero" in plot(whorl.folder / "out").stdout
    assert not pictures_in(whorl.folder / "out")


def test_a_sweep_is_overlaid(whorl):
    sweep = {"physics.viscosity": [0.01, 0.02, 0.04]}
    case = noisy_case(whorl, sweep=sweep)
    for index in (0, 2):
        whorl("run", case, "--index", index)
    out = whorl.folder / "out"
    figures = pictures(out)
    labels = [line.get_label() for line in figures["energy"].axes[0].lines]
    assert labels == ["viscosity = 0.01", "viscosity = 0.04"]
    last = series(out / "physics.viscosity-0.04")
    assert np.array_equal(curve(figures["energy"], 0, 1)[1], last["energy"])
    assert set(figures) == SERIES | OVERLAID

    plot(out, "--from", "0.2")
    assert pictures_in(out) == SERIES | OVERLAID | {"averages"}
    with open(out / "averages.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["physics.viscosity"]) for row in rows] == sweep["physics.viscosity"]
    assert rows[1]["energy"] == ""
    assert last["energy"][-1] < float(rows[2]["energy"]) < last["energy"][last["time"] >= 0.2][0]


def test_bad_input_is_named_and_nothing_is_drawn(out, capsys):
    before = files(out)
    for arguments, words in (
        ([out / "absent"], "absent"),
        ([out / "fields"], "holds no run"),
        ([out, "--reference", out / "missing.txt"], "missing.txt"),
        ([out, "--reference", out / "checkpoint.h5"], "checkpoint.h5"),
        ([out, "--columns", "k,E"], "--reference"),
        ([out, "--reference", out / "series.csv", "--columns", "k,E"], "gives 2 names"),
        ([out, "--only", "profiles"], "no picture profiles. It has series, energy"),
        ([out, "--series", "enrgy"], "no column enrgy"),
        ([out, "--from", "7"], "--from 7"),
        ([out, "--from", "nan"], "--from"),
    ):
        with pytest.raises(SystemExit, match="^2$"):
            sys.exit(main(list(map(str, arguments))))
        assert words in capsys.readouterr().err
    assert files(out) == before
    flip_bit(out / "statistics.h5", data_offset(out / "statistics.h5", "energy_flux") + 8)
    assert "statistics.h5: /energy_flux is damaged" in plot(out, status=2).stderr
    assert not pictures_in(out)


@pytest.mark.parametrize("values", [np.ones(2), np.ones((7, 3)), [b"text"]])
def test_statistics_of_another_shape_are_refused_by_name(out, values):
    with h5py.File(out / "statistics.h5", "r+") as file:
        del file["energy_flux"]
        file["energy_flux"] = values
    with pytest.raises(ValueError, match="statistics.h5 lacks energy_flux"):
        pictures(out, "flux")
