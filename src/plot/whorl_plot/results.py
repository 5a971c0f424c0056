"""Reads a run's tables, which may be growing."""

import csv
import io
from pathlib import Path

import numpy as np

from .common import BadInput, Columns, read_text


def read_rows(path: Path) -> list[list[str]]:
    """The rows of a CSV file, short of a last one that is still being written."""
    text = read_text(path)
    try:
        return [row for row in csv.reader(io.StringIO(text[: text.rfind("\n") + 1])) if any(row)]
    except csv.Error as error:
        raise BadInput(f"{path} is not a table: {error}") from error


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
    if not np.all(np.diff(series["time"]) >= 0) or not np.isfinite(series["time"]).all():
        raise BadInput(f"{path}: its times are not a list of rising numbers")
    return series
