"""Opens Whorl's HDF5 files, and refuses those that are damaged or hold something else."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .common import BadInput

NEWEST_FORMAT = 1
BLOCK_VALUES = 1 << 20
# h5py turns the library's errors into any of these.
HDF5_ERRORS = (OSError, KeyError, RuntimeError, TypeError, ValueError)


class Unfit(Exception):
    """What a file lacks, to be drawn."""


def blocks_of(dataset: Any) -> Iterator[Any]:
    if not dataset.shape:
        yield np.ravel(dataset[()])
        return
    rows = max(BLOCK_VALUES // max(math.prod(dataset.shape[1:]), 1), 1)
    for first in range(0, len(dataset), rows):
        yield np.ravel(dataset[first : first + rows])


def checksum(dataset: Any) -> int:
    """As docs/files.md defines it."""
    total, done = 0, 0
    for values in blocks_of(dataset):
        x = values.astype(f"=f{values.itemsize}").view(f"u{values.itemsize}").astype(np.uint64)
        x += np.arange(done + 1, done + x.size + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        total += int((x ^ x >> np.uint64(31)).sum())
        done += x.size
    return total % 2**64


def verify(item: Any, most: float) -> None:
    is_real = isinstance(item, h5py.Dataset) and item.dtype.kind == "f" and (item.size or 0) <= most
    if is_real and "checksum" in item.attrs and checksum(item) != int(item.attrs["checksum"]):
        raise BadInput(
            f"{item.file.filename} is damaged: {item.name} does not match its checksum. If you "
            "have edited that dataset, delete its checksum attribute"
        )


def require(file: Any, name: str, shape: tuple[int | None, ...]) -> Any:
    """A dataset of real numbers. None in the shape is any length."""
    dataset = file.get(name)
    if not isinstance(dataset, h5py.Dataset):
        raise Unfit(f"it has no dataset /{name}")
    if dataset.dtype.kind != "f" or dataset.dtype.itemsize not in (4, 8):
        raise Unfit(f"/{name} holds {dataset.dtype}, where floats or doubles belong")
    found = dataset.shape or ()
    if len(found) != len(shape) or any(
        n not in (m, None) for n, m in zip(shape, found, strict=True)
    ):
        wanted = ", ".join("any" if n is None else str(n) for n in shape)
        raise Unfit(f"/{name} has the shape {list(found)}, and not [{wanted}]")
    if not dataset.size:
        raise Unfit(f"/{name} is empty")
    if "checksum" not in dataset.attrs:
        checksum(dataset)  # shows that every value can be read
    return dataset


def require_number(item: Any, name: str) -> float:
    """An attribute that is one finite number."""
    value = np.asarray(item.attrs.get(name, np.nan))
    if value.shape or value.dtype.kind not in "fiu" or not np.isfinite(value):
        raise Unfit(f"{item.name} has no attribute {name} that is a number")
    return float(value)


def open_hdf5(
    path: Path, content: str, check: Callable[[Any], object], most: float = math.inf
) -> Any:
    """`check` requires all that will be read, so that a file cannot fail halfway through drawing.
    Checksums are verified in datasets of up to `most` values.

    Whorl renames whole files into place, so an open one never changes and needs no lock."""
    try:
        file = h5py.File(path, "r", locking=False)
        if (
            "format_version" in file.attrs
            and require_number(file, "format_version") > NEWEST_FORMAT
        ):
            raise BadInput(f"{path} has a newer format than this whorl-plot reads")
        file.visititems(lambda _, item: verify(item, most))
        check(file)
    except Unfit as error:
        raise BadInput(f"{path} does not hold Whorl's {content}: {error}") from error
    except HDF5_ERRORS as error:
        raise BadInput(f"cannot read {path}, which is damaged or not HDF5: {error}") from error
    return file


def numbered_files(folder: Path) -> list[Path]:
    """In the order of time."""
    paths = [path for path in folder.glob("*.h5") if path.stem.isdecimal()]
    return sorted(paths, key=lambda path: int(path.stem))
