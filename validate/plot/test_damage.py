"""An HDF5 file that is damaged, or is not what its name says, is refused with the cause."""

import shutil

import h5py
import numpy as np
import pytest
from conftest import Whorl
from outputs import data_offset, flip_bit, noisy_case, write_datasets
from whorl_plot import hdf5
from whorl_plot.command import run_pictures
from whorl_plot.common import BadInput

STATISTICS, SLICES = "statistics.h5", "slices/000001.h5"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    whorl = Whorl(tmp_path_factory.mktemp("run"))
    whorl("run", noisy_case(whorl, output={"slices_every": "ends", "fields_precision": "single"}))
    return whorl.folder / "out"


@pytest.fixture
def out(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "out")


def read_all(out):
    """Every file is read before the first picture comes."""
    return next(run_pictures(out, None, None))


@pytest.mark.parametrize(
    ("name", "dataset"),
    [(STATISTICS, "energy_spectrum"), (STATISTICS, "gradient_moments"), (SLICES, "y/w")],
)
def test_a_flipped_bit_is_found(out, name, dataset):
    flip_bit(out / name, data_offset(out / name, dataset) + 8)
    with pytest.raises(BadInput, match=f"{name} is damaged: /{dataset} .* checksum"):
        read_all(out)


def test_a_checksum_is_taken_in_blocks(out, monkeypatch):
    monkeypatch.setattr(hdf5, "BLOCK_VALUES", 30)
    read_all(out)


@pytest.mark.parametrize("name", [STATISTICS, SLICES])
def test_another_kind_of_file_is_refused(out, name):
    path = out / name
    for replace, words in (
        (lambda: path.write_bytes(path.read_bytes()[:3000]), "damaged or not HDF5"),
        (lambda: path.write_text("time,energy\n"), "damaged or not HDF5"),
        (lambda: shutil.copy(out / "checkpoint.h5", path), "does not hold Whorl's"),
        (lambda: write_datasets(path, time=[0.0, 1.0], x=[1]), "does not hold Whorl's"),
    ):
        replace()
        with pytest.raises(BadInput, match=f"{name}.* {words}"):
            read_all(out)


@pytest.mark.parametrize(
    ("name", "dataset", "values", "words"),
    [
        (STATISTICS, "time", 0.5, "shape"),
        (STATISTICS, "time", [1.0, 0.0], "rising"),
        (STATISTICS, "time", [b"noon", b"night"], "floats"),
        (STATISTICS, "k", np.zeros(0), "empty"),
        (STATISTICS, "energy_flux", np.ones((2, 3)), "shape"),
        (STATISTICS, "structure_z", np.ones(2), "shape"),
        (STATISTICS, "transverse_pdf", h5py.SoftLink("/nowhere"), "no dataset /transverse_pdf"),
        (STATISTICS, "scalars", 1.0, "statistics.h5"),
        (SLICES, "x/v", np.ones((2, 2)), "shape"),
        (SLICES, "z/vorticity_x", np.ones(3), "shape"),
    ],
)
def test_a_dataset_that_does_not_fit_is_refused(out, name, dataset, values, words):
    with h5py.File(out / name, "r+") as file:
        file.pop(dataset, None)
        file[dataset] = values
    with pytest.raises(BadInput, match=words):
        read_all(out)


@pytest.mark.parametrize(
    ("attribute", "value"),
    [("format_version", "one"), ("format_version", 99), ("time", "noon"), ("length_y", 0)],
)
def test_an_attribute_that_does_not_fit_is_refused(out, attribute, value):
    with h5py.File(out / SLICES, "r+") as file:
        file.attrs[attribute] = value
    with pytest.raises(BadInput, match=attribute.split("_")[0]):
        read_all(out)


def test_a_users_additions_and_declared_edits_are_taken(out):
    with h5py.File(out / STATISTICS, "r+") as file:
        file["my_spectrum"], file["notes/who"] = [1, 2], "me"
        file["energy_spectrum"][0] = 0
        del file["energy_spectrum"].attrs["checksum"]
    read_all(out)


@pytest.mark.parametrize(
    "text", ["time,a\n" + "9" * 200_000 + "\n", "time,a\n1,1\nnan,2\n"], ids=len
)
def test_a_series_that_is_none_is_refused(out, text):
    (out / "series.csv").write_text(text)
    with pytest.raises(BadInput, match="series.csv"):
        read_all(out)
