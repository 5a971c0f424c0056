"""Draws a run or a sweep as Matplotlib figures, which a notebook shows. No backend is chosen.

whorl.plot.picture("output/forced", "spectrum", start=10).savefig("spectrum.pdf")
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import pandas

from .. import reading
from ..errors import InputError
from .album import Album, listed
from .animation import save_movie
from .averaging import Average
from .series import series_averages, series_of
from .style import SETTINGS
from .sweeps import sweep_averages, with_settings

__all__ = ["averages", "movie", "picture", "pictures"]

Source = reading.Run | reading.Sweep | str | os.PathLike  # type: ignore[type-arg]


def _opened(source: Source) -> Any:
    return source if isinstance(source, reading.Run | reading.Sweep) else reading.open(source)


def pictures(
    source: Source,
    only: str | Sequence[str] = (),
    *,
    series: str | Sequence[str] = (),
    fields: str | Sequence[str] = (),
    log: str = "",
    start: float | None = None,
    reference: "str | os.PathLike[str] | None" = None,
    columns: str | Sequence[str] | None = None,
) -> dict[str, Any]:
    """The figures by their names: all that there are, or `only` some. It writes no file.

    `series` chooses columns of the series, and `fields` panels of the slices. `log` is "x", "y" or
    "xy". With `start`, they show time averages from then on. `reference` is a table to compare
    with, and `columns` names its columns if it does not."""
    album = Album(_opened(source), start)
    if reference is not None:
        headings = columns if columns is None or isinstance(columns, str) else ",".join(columns)
        album.compare_with(Path(reference), headings)
    return album.draw(only, series, fields, log)


def picture(source: Source, name: str = "series", **options: Any) -> Any:
    """One figure. The options are those of `pictures`."""
    return pictures(source, [name], **options)[name]


def averages(source: Source, start: float) -> "pandas.DataFrame":
    """The series' time averages from `start` on.

    A run has a row for each column: its mean, the standard error, and the number of independent
    samples. A sweep has a row for each run, with the columns of averages.csv."""
    opened = _opened(source)
    if isinstance(opened, reading.Sweep):
        return with_settings(opened.table, sweep_averages(opened, start))
    found = series_averages(series_of(opened), start)
    return pandas.DataFrame(list(found.values()), list(found), Average._fields, dtype=float)


def movie(source: Source, path: "str | os.PathLike[str]", fields: str | Sequence[str] = ()) -> None:
    """Saves a GIF of a run's slices, or of some of their fields."""
    run = _opened(source)
    if isinstance(run, reading.Sweep):
        raise InputError(f"a movie takes the folder of one run, and {run.directory} holds a sweep")
    with matplotlib.rc_context(SETTINGS):
        save_movie(run, Path(path), listed(fields))
