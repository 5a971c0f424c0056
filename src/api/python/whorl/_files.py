"""Reads blocks of HDF5 datasets, and verifies those that it reads whole.

No file stays open, so a run may have any number of them, and may replace them meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import yaml

NEWEST_FORMAT = 2
CHECKSUM_BLOCK = 1 << 15  # numbers, which stay in the cache


def text_of(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


@contextmanager
def open_hdf5(path: Path) -> Iterator[Any]:
    """Whorl renames whole files into place, so an open one never changes and needs no lock.

    HDF5 would refuse to open a file without one that this process holds with one, were it through
    the same driver."""
    try:
        with h5py.File(path, "r", driver="stdio", locking=False) as file:
            if int(file.attrs.get("format_version", 1)) > NEWEST_FORMAT:
                raise OSError("it has a newer format than this package reads")
            yield file
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, yaml.YAMLError) as error:
        raise OSError(f"cannot read {path}: {error}") from error


def times_in(file: Any) -> Any:
    """A snapshot has one, the statistics many, and a round trip none."""
    if "time" in file.attrs:
        return np.array([float(file.attrs["time"])])
    return read_whole(file["time"]) if "time" in file else np.zeros(0)


def hashes(numbers: Any, first: int = 0) -> Any:
    """What each number adds to a checksum, by its bits and its place along the last axis."""
    places = np.arange(first + 1, first + numbers.shape[-1] + 1, dtype=np.uint64)
    x = numbers.astype(np.uint64) + places * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


def checksum(values: Any) -> int:
    """As docs/files.md defines it."""
    native = np.ravel(values).astype(values.dtype.newbyteorder("="), copy=False)
    numbers = native.view(f"u{native.real.itemsize}")
    firsts = range(0, len(numbers), CHECKSUM_BLOCK)
    return sum(int(hashes(numbers[i : i + CHECKSUM_BLOCK], i).sum()) for i in firsts) % 2**64


def require_sources(dataset: Any) -> None:
    """HDF5 gives a virtual dataset's fill value in place of a source that is lost."""
    here = Path(dataset.file.filename)
    for _, name, inside, _ in dataset.virtual_sources() if dataset.is_virtual else ():
        places = [here] if name == "." else [here.parent / name, here.parent / Path(name).name]
        with open_hdf5(next(filter(Path.exists, places), Path(name))) as source:
            if inside not in source:
                raise OSError(f"{inside}, a source of {dataset.name}, is lost")


def read_whole(dataset: Any) -> Any:
    require_sources(dataset)
    values = np.asarray(dataset[()])
    if "checksum" in dataset.attrs and checksum(values) != int(dataset.attrs["checksum"]):
        raise OSError(
            f"{dataset.name} is damaged, as it does not match its checksum. If you have edited "
            "that dataset, delete its checksum attribute"
        )
    return values


def read_block(dataset: Any, places: list[Any]) -> Any:
    """`places` has a rising array of indices for each axis. HDF5 is fast only with even steps."""
    if tuple(map(len, places)) == dataset.shape:
        return read_whole(dataset)
    if any(each[-1] >= length for each, length in zip(places, dataset.shape, strict=True)):
        raise OSError(f"{dataset.name} is smaller than in the other files")
    require_sources(dataset)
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
            times = times_in(file)[: len(self.times)]
            if name not in file or not np.array_equal(times, self.times):
                raise OSError("it has been replaced since it was listed")
            return read_block(file[name], places)


def read_continued(source: Source, name: str, later: Any, places: list[Any]) -> Any:
    """A dataset whose first axis goes on in the array `later`."""
    (rows, *others), saved = places, len(source.times)
    blocks = [source.read(name, [rows[rows < saved], *others])] if rows[0] < saved else []
    return np.concatenate([*blocks, later[np.ix_(rows[rows >= saved] - saved, *others)]])


def read_stack(sources: list[Source | None], name: str, dtype: Any, places: list[Any]) -> Any:
    """The same dataset of many files, along a first axis. It is NaN where a source is None."""
    chosen = [sources[number] for number in places[0]]
    if len(chosen) == 1 and chosen[0]:  # spares a snapshot its copy
        return chosen[0].read(name, places[1:])[None].astype(dtype, copy=False)
    values = np.empty([len(each) for each in places], dtype)
    for row, source in enumerate(chosen):
        values[row] = source.read(name, places[1:]) if source else np.nan
    return values
