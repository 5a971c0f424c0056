"""Arrays that xarray reads from HDF5 files only where they are indexed.

No file stays open, so a run may have any number of them, and may replace them meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray
from xarray.backends import BackendArray
from xarray.core import indexing

NEWEST_FORMAT = 1


@contextmanager
def open_hdf5(path: Path) -> Iterator[Any]:
    """Whorl renames whole files into place, so an open one never changes and needs no lock."""
    try:
        file = h5py.File(path, "r", locking=False)
    except OSError as error:
        raise OSError(f"cannot read {path}: {error}") from error
    with file:
        if np.any(file.attrs.get("format_version", 0) > NEWEST_FORMAT):
            raise ValueError(f"{path} has a newer format than this package reads")
        yield file


def times_in(file: Any) -> Any:
    """A snapshot has one, the statistics many, and a round trip none."""
    if "time" in file.attrs:
        return np.ravel(file.attrs["time"])
    return file["time"][:] if "time" in file else np.zeros(0)


def read_block(dataset: Any, places: list[Any]) -> Any:
    """`places` has a rising array of indices for each axis. HDF5 is fast only with even steps."""
    if not all(map(len, places)):
        return np.zeros([len(each) for each in places], dataset.dtype)
    steps = [int(np.gcd.reduce(np.diff(each))) if len(each) > 1 else 1 for each in places]
    box = [slice(each[0], each[-1] + 1, step) for each, step in zip(places, steps, strict=True)]
    values = dataset[tuple(box)]
    for axis, (each, step) in enumerate(zip(places, steps, strict=True)):
        if len(each) < values.shape[axis]:
            values = values.take((each - each[0]) // step, axis)
    return values


@dataclass
class Source:
    """A file, and the times that it held when it was listed."""

    path: Path
    times: Any

    def read(self, name: str, places: list[Any]) -> Any:
        with open_hdf5(self.path) as file:
            if name not in file or not np.array_equal(
                times_in(file)[: len(self.times)], self.times
            ):
                raise OSError(f"{self.path} has been replaced since it was listed")
            return read_block(file[name], places)


class FileArray(BackendArray):  # type: ignore[misc,unused-ignore]
    """A dataset of one file."""

    def __init__(self, sources: list[Any], name: str, shape: tuple[int, ...], dtype: Any) -> None:
        self.sources, self.name, self.shape, self.dtype = sources, name, shape, dtype

    def read_places(self, places: list[Any]) -> Any:
        return self.sources[0].read(self.name, places)

    def read(self, key: tuple[Any, ...]) -> Any:
        pairs = zip(self.shape, key, strict=True)
        places = [np.arange(*k.indices(n)) if isinstance(k, slice) else k for n, k in pairs]
        values = np.asarray(self.read_places([np.atleast_1d(each) for each in places]))
        return values.reshape([len(each) for each in places if np.ndim(each)])

    def __getitem__(self, key: Any) -> Any:
        support = indexing.IndexingSupport.OUTER
        return indexing.explicit_indexing_adapter(key, self.shape, support, self.read)

    def variable(self, dimensions: tuple[str, ...]) -> Any:
        return xarray.Variable(dimensions, indexing.LazilyIndexedArray(self))


class StackedArray(FileArray):
    """The same dataset of many files, along a first axis. It is NaN where a source is None."""

    def read_places(self, places: list[Any]) -> Any:
        values = np.empty([len(each) for each in places], self.dtype)
        for row, number in enumerate(places[0]):
            source = self.sources[number]
            values[row] = source.read(self.name, places[1:]) if source else np.nan
        return values
