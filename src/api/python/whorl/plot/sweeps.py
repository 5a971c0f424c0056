"""A sweep's time averages, as a table and against the swept key. Runs are read one by one."""

import csv
from pathlib import Path
from typing import Any

import numpy as np
import pandas

from ..reading import Run, Sweep, is_swept, swept_value
from .series import column_chart, label_of, series_averages, series_of
from .style import LONGEST_LEGEND, coloured, flatten_constant, legend, literal

# More curves than this could not be told apart, and would only fill the memory.
MOST_CURVES = 32


def swept_keys(cells: Any) -> list[str]:
    return [key for key in cells if is_swept(key)]


def text_of(cell: str) -> str:
    """Less the apostrophe that keeps a spreadsheet from running it."""
    return value if isinstance(value := swept_value(cell), str) else cell


def settings_of(row: Any, keys: list[str]) -> str:
    return ", ".join(f"{key.split('.')[-1]} = {text_of(row[key])}" for key in keys if row[key])


def overlaid_runs(sweep: Sweep) -> tuple[dict[str, Run], int]:
    """Some of those that have begun, evenly picked, by their labels. And how many have."""
    cells = sweep.cells
    begun = {run.directory: run for run in sweep.runs}
    rows = [row for row in cells.to_dict("records") if sweep.directory / row["directory"] in begun]
    runs = {}
    for number in np.linspace(0, len(rows) - 1, min(len(rows), MOST_CURVES)).round().astype(int):
        row = rows[number]
        label = settings_of(row, swept_keys(cells)) or row["directory"]
        label += f" ({row['status']})" * (row["status"] != "finished")
        runs[literal(label)] = begun[sweep.directory / row["directory"]]
    return runs, len(rows)


def sweep_averages(sweep: Sweep, start: float) -> Any:
    """For each row of sweep.csv, NAME and NAME_error. They are NaN where a run has none."""
    folders = sweep.cells.directory
    columns: dict[str, Any] = {}
    for number, folder in enumerate(folders):
        averages = series_averages(series_of(Run(sweep.directory / folder)), start)
        for name, average in averages.items():
            for column, value in zip((name, f"{name}_error"), average, strict=False):
                columns.setdefault(column, np.full(len(folders), np.nan))[number] = value
    return pandas.DataFrame(columns, index=folders.index)


def with_settings(table: Any, averages: Any) -> Any:
    return table[["directory", "status", *swept_keys(table)]].join(averages)


def save_averages(sweep: Sweep, averages: Any, path: Path) -> None:
    def cell_of(value: Any) -> str:
        if not isinstance(value, str):
            return "" if np.isnan(value) else repr(float(value))
        is_formula = value.startswith(tuple("=+-@\t\r")) and isinstance(swept_value(value), str)
        return "'" * is_formula + value

    table = with_settings(sweep.cells, averages)
    with path.open("w", encoding="utf-8", newline="") as file:
        # The writer quotes only the line ends that it uses itself, so these are both kinds.
        csv.writer(file).writerows(map(cell_of, row) for row in [table.columns, *table.values])


def numbers_in(texts: Any) -> Any:
    """None unless all are finite numbers."""
    numbers = pandas.to_numeric(texts, errors="coerce").to_numpy(float)
    return numbers if np.isfinite(numbers).all() else None


def lay_out_axis(axes: Any, texts: Any) -> Any:
    """Returns where each run lies."""
    axes.set(xlabel=literal(texts.name))
    if (places := numbers_in(texts)) is None:
        places, words = pandas.factorize(texts)
        ticks = range(0, len(words), -(-len(words) // LONGEST_LEGEND))
        axes.set_xticks(ticks, [literal(text_of(words[i])) for i in ticks], rotation=20, ha="right")
        axes.set(xlim=(-0.5, len(words) - 0.5))
    elif 0 < 10 * places.min() <= places.max() > 2.2 * np.median(places):  # they crowd low down
        axes.set(xscale="log")
    return places


def averages_picture(sweep: Sweep, averages: Any, names: list[str], start: float) -> Any:
    """Against the key with the most values, where a number goes before a word, with a curve for
    each combination of the others."""
    cells = sweep.cells
    keys, names = swept_keys(cells), [name for name in names if name in averages]
    if not keys or not names:
        return None
    key = max(keys, key=lambda key: (cells[key].nunique(), numbers_in(cells[key]) is not None))
    others = [other for other in keys if other != key]
    labels = np.array([settings_of(row, others) for row in cells.to_dict("records")])
    are_curves = len(set(labels)) <= MOST_CURVES
    labels = labels if are_curves else np.full(len(labels), "")
    style = "o-" if are_curves and numbers_in(cells[key]) is not None else "o"
    figure = column_chart(len(names))
    for axes, name in zip(figure.panels, names, strict=True):
        places = lay_out_axis(axes, cells[key])
        mean, error = averages[name].to_numpy(), averages[f"{name}_error"].to_numpy()
        for label, colour in coloured(dict.fromkeys(labels)):
            rows = np.flatnonzero((labels == label) & ~np.isnan(mean))
            rows = rows[np.argsort(places[rows], kind="stable")]
            look = {"fmt": style, "ms": 3.5, "capsize": 2, "color": colour, "label": literal(label)}
            look |= {"fmt": ".", "capsize": 0, "ecolor": "0.8"} if len(rows) > MOST_CURVES else {}
            if len(rows):
                axes.errorbar(places[rows], mean[rows], np.nan_to_num(error[rows]), **look)
        axes.set(ylabel=label_of(name))
        flatten_constant(axes)
    legend(figure.panels[0])
    figure.suptitle(f"means from $t$ = {start:g}, with their standard errors")
    return figure
