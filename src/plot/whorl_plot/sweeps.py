"""A sweep's runs, and their time averages as a table and against the swept key."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .averages import Average
from .common import BadInput, Columns
from .results import read_rows, read_series
from .series import label_of, series_averages
from .style import colours, legend, literal, panels

NOT_SWEPT = ("directory", "status", "energy", "dissipation", "max_error")
# A spreadsheet would run text that starts with one of these.
FORMULA_STARTS = tuple("=+-@\t\r")


@dataclass
class Run:
    folder: str
    status: str
    swept: dict[str, str]
    series: Columns

    def settings(self, but: str = "") -> str:
        swept = {key: value for key, value in self.swept.items() if value and key != but}
        return ", ".join(f"{key.split('.')[-1]} = {value}" for key, value in swept.items())

    @property
    def label(self) -> str:
        status = "" if self.status == "finished" else f" ({self.status})"
        return literal((self.settings() or self.folder) + status)


def number_in(text: str) -> float:
    """NaN for what is not a finite number."""
    try:
        return float(text) if math.isfinite(float(text)) else math.nan
    except ValueError:
        return math.nan


def cell_of(text: str) -> str:
    is_formula = text.startswith(FORMULA_STARTS) and math.isnan(number_in(text))
    return "'" + text if is_formula else text


def text_of(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def read_sweep(directory: Path) -> list[Run]:
    path = directory / "sweep.csv"
    rows = read_rows(path)
    if not rows or "directory" not in rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise BadInput(f"{path} is not the table of a sweep")
    runs = []
    for cells in rows[1:]:
        row = dict(zip(rows[0], cells, strict=True))
        swept = {key: text_of(cell) for key, cell in row.items() if key not in NOT_SWEPT}
        folder, status = row["directory"], row.get("status", "finished")
        runs.append(Run(folder, status, swept, read_series(directory / folder)))
    return runs


class SweepAverages:
    def __init__(self, runs: list[Run], start: float) -> None:
        self.start = start
        self.rows = [(run, series_averages(run.series, start)) for run in runs]
        self.keys = list(runs[0].swept)
        self.names = list(dict.fromkeys(name for _, averages in self.rows for name in averages))

    def save(self, path: Path) -> None:
        """Cells are empty where a run has no such average."""
        results = [name + suffix for name in self.names for suffix in ("", "_error")]
        table = [["directory", "status", *self.keys, *results]]
        for run, averages in self.rows:
            table.append([run.folder, run.status, *run.swept.values()])
            for name in self.names:
                pair = averages[name][:2] if name in averages else ()
                table[-1] += [repr(float(value)) for value in pair] or ["", ""]
        with path.open("w", encoding="utf-8", newline="") as file:
            # The writer quotes only the line ends that it uses itself, so these are both kinds.
            csv.writer(file).writerows([cell_of(cell) for cell in row] for row in table)

    def values_of(self, key: str) -> list[str]:
        return list(dict.fromkeys(run.swept[key] for run, _ in self.rows))

    def is_numeric(self, key: str) -> bool:
        return not any(math.isnan(number_in(value)) for value in self.values_of(key))

    def lay_out_axis(self, axes: Any, key: str) -> dict[str, float]:
        """Returns where each of the key's values lies."""
        values = self.values_of(key)
        axes.set(xlabel=literal(key))
        if not self.is_numeric(key):
            axes.set_xticks(range(len(values)), map(literal, values), rotation=20, ha="right")
            axes.set(xlim=(-0.5, len(values) - 0.5))
            return {value: place for place, value in enumerate(values)}
        places = {value: float(value) for value in values}
        if 0 < 10 * min(places.values()) <= max(places.values()):
            axes.set(xscale="log")
        return places

    def draw(self, axes: Any, name: str, key: str) -> None:
        """A curve for each combination of the other keys."""
        places = self.lay_out_axis(axes, key)
        curves: dict[str, list[tuple[float, Average]]] = {}
        for run, averages in self.rows:
            points = curves.setdefault(run.settings(but=key), [])
            if name in averages:
                points.append((places[run.swept[key]], averages[name]))
        style = {"fmt": "o-" if self.is_numeric(key) else "o", "markersize": 3.5, "capsize": 2}
        for (label, points), colour in zip(curves.items(), colours(len(curves)), strict=True):
            if points:
                x, mean, error = np.array(sorted((x, a.mean, a.error) for x, a in points)).T
                bars = error if np.isfinite(error).any() else None
                axes.errorbar(x, mean, bars, color=colour, label=literal(label), **style)
        axes.set(ylabel=label_of(name))

    def picture(self) -> Any:
        """Against the key with the most values, where a number goes before a word."""
        key = max(self.keys, key=lambda key: (len(self.values_of(key)), self.is_numeric(key)))
        figure, all_axes = panels(len(self.names), 3 if len(self.names) <= 9 else 4, (3.6, 2.5))
        for axes, name in zip(all_axes, self.names, strict=True):
            self.draw(axes, name, key)
        legend(all_axes[0])
        figure.suptitle(f"means from $t$ = {self.start:g}, with their standard errors")
        return figure
