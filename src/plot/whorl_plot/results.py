"""Reads a run's files, which may be growing."""

import csv
import io
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .averages import from_time, time_average
from .common import BadInput, Columns, Values, read_text

NEWEST_FORMAT = 1


def open_hdf5(path: Path) -> Any:
    """Whorl renames whole files into place, so an open one never changes and needs no lock."""
    try:
        file = h5py.File(path, "r", locking=False)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error}") from error
    if file.attrs.get("format_version", 0) > NEWEST_FORMAT:
        raise BadInput(f"{path} has a newer format than this whorl-plot reads")
    return file


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a CSV file, short of a last one that is still being written."""
    text = read_text(path)
    return [row for row in csv.reader(io.StringIO(text[: text.rfind("\n") + 1])) if any(row)]


def read_series(directory: Path) -> Columns:
    """Empty if there are no rows yet."""
    path = directory / "series.csv"
    rows = read_rows(path) if path.exists() else []
    if len(rows) < 2:
        return {}
    try:
        table = np.array(rows[1:], dtype=float)
        series = dict(zip(rows[0], table.T, strict=True))
    except ValueError as error:
        raise BadInput(f"{path} is not a table of numbers: {error}") from error
    if "time" not in series:
        raise BadInput(f"{path} has no column named time")
    return series


@dataclass
class View:
    """Some rows of statistics.h5: one time, or an average over several."""

    file: Any
    rows: slice
    label: str

    @property
    def is_average(self) -> bool:
        return len(self.file["time"][self.rows]) > 1

    def axis(self, name: str) -> Values:
        return np.asarray(self.file[name])

    def estimate(self, name: str) -> tuple[Values, Values]:
        """A quantity and its error, which is zero at one time."""
        values = self.file[name][self.rows]
        if len(values) == 1:
            return values[0], np.zeros_like(values[0])
        average = time_average(self.file["time"][self.rows], values)
        return average.mean, average.error

    @cached_property
    def dissipation(self) -> float:
        """All that the velocity loses to viscosity of either kind."""
        names = ("dissipation", "hyperviscous_dissipation")
        return sum(float(self.estimate(name)[0]) for name in names if name in self.file)


def statistics_views(directory: Path, start: float | None, most: int) -> list[View]:
    """The average from `start` on, or else at most `most` times that end with the last."""
    path = directory / "statistics.h5"
    if not path.exists():
        return []
    file = open_hdf5(path)
    if "time" not in file:
        raise BadInput(f"{path} has no dataset named time")
    time = file["time"][:]
    late = None if start is None else from_time(time, start)
    if late and len(time[late]) > 1:
        return [View(file, late, f"mean over $t$ = {time[late][0]:.4g} to {time[-1]:.4g}")]
    count = min(len(time), most if start is None else 1)
    rows = np.linspace(len(time) - 1, 0, count).round().astype(int)[::-1]
    return [View(file, slice(row, row + 1), f"$t$ = {time[row]:.4g}") for row in rows]


def last_slices(directory: Path) -> Any:
    """The newest file of slices, or None."""
    paths = [path for path in directory.glob("slices/*.h5") if path.stem.isdecimal()]
    return open_hdf5(max(paths, key=lambda path: int(path.stem))) if paths else None


def read_sweep(directory: Path) -> list[dict[str, str]]:
    """A row for each run of a sweep."""
    path = directory / "sweep.csv"
    rows = read_rows(path)
    if not rows or "directory" not in rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise BadInput(f"{path} is not the table of a sweep")
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
