"""whorl-plot DIRECTORY [--reference FILE] [--from TIME]"""

import argparse
import math
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import matplotlib

from .common import BadInput, Columns
from .gpu import gpu_pictures, read_gpus
from .intermittency import density_picture, intermittency_pictures
from .reference import Reference, read_reference
from .results import View, last_slices, read_series, read_sweep, statistics_views
from .series import average_lines, series_pictures
from .slices import slice_pictures
from .spectra import physics_pictures, spectral_pictures
from .style import SETTINGS, Pictures, literal, settle_empty_axes

TIMES_SHOWN = 5
NOT_SWEPT = ("directory", "status", "energy", "dissipation", "max_error")


def finite_time(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="whorl-plot",
        description="Draws a flow, or a sweep of flows, as PNG files in its directory.",
    )
    parser.add_argument("directory", metavar="DIRECTORY", type=Path)
    parser.add_argument(
        "--reference",
        metavar="FILE",
        type=Path,
        help="a table to compare with: columns of the series against time, or E against k",
    )
    parser.add_argument(
        "--from",
        dest="start",
        metavar="TIME",
        type=finite_time,
        help="average from this time on, with error bars",
    )
    return parser.parse_args()


def find_reference(path: Path | None, runs: dict[str, Columns], views: list[View]) -> Reference:
    if path is None:
        return Reference()
    reference = read_reference(path, [name for series in runs.values() for name in series])
    if reference.spectra and not views:
        raise BadInput(f"{path} holds a spectrum, but there is no statistics.h5 to compare with")
    if reference.spectra:
        print(f"{path}: read as k and E(k)")
    return reference


def report_averages(runs: dict[str, Columns], views: list[View], start: float | None) -> None:
    if start is None:
        return
    tables = {label: average_lines(series, start) for label, series in runs.items()}
    if not any(tables.values()) and not any(view.is_average for view in views):
        raise BadInput(f"--from {start:g}: there are not yet two samples from that time on")
    for label, lines in tables.items():
        print(f"{label}: " if len(runs) > 1 else "", end="")
        print("\n".join(lines) or f"fewer than two rows from t = {start:g}")
    if not all(view.is_average for view in views):
        print(f"statistics.h5 has fewer than two samples from t = {start:g}; its last is shown")


def run_pictures(directory: Path, reference_path: Path | None, start: float | None) -> Pictures:
    series = read_series(directory)
    runs = {"Whorl": series} if series else {}
    views = statistics_views(directory, start, TIMES_SHOWN)
    slices = last_slices(directory)
    gpus = read_gpus(directory)
    if not (runs or views or slices or gpus):
        raise BadInput(f"{directory} has no series.csv, statistics.h5, slices or sweep.csv to draw")
    reference = find_reference(reference_path, runs, views)
    report_averages(runs, views, start)
    yield from series_pictures(runs, reference, start)
    if views:
        yield from spectral_pictures(views, reference)
        yield from intermittency_pictures(views[-1])
        yield from physics_pictures(views[-1])
    if slices:
        yield from slice_pictures(slices)
    yield from gpu_pictures(gpus)


def run_label(row: dict[str, str]) -> str:
    swept = [
        f"{key.split('.')[-1]} = {row[key]}" for key in row if key not in NOT_SWEPT and row[key]
    ]
    status = [] if row.get("status", "finished") == "finished" else [f"({row['status']})"]
    return literal(" ".join([", ".join(swept) or row["directory"], *status]))


def sweep_pictures(directory: Path, reference_path: Path | None, start: float | None) -> Pictures:
    runs: dict[str, Columns] = {}
    views: list[View] = []
    for row in read_sweep(directory):
        label = run_label(row)
        if series := read_series(directory / row["directory"]):
            runs[label] = series
        for view in statistics_views(directory / row["directory"], start, 1):
            views.append(replace(view, label=f"{label}; {view.label}"))
    if not (runs or views):
        raise BadInput(f"no run of the sweep in {directory} has a series or statistics to draw")
    reference = find_reference(reference_path, runs, views)
    report_averages(runs, views, start)
    yield from series_pictures(runs, reference, start)
    if views:
        yield from spectral_pictures(views, reference)
        yield "pdfs", density_picture(views)


def draw(directory: Path, reference_path: Path | None, start: float | None) -> None:
    if not directory.is_dir():
        raise BadInput(f"{directory} is not a directory")
    pictures = sweep_pictures if (directory / "sweep.csv").exists() else run_pictures
    for name, figure in pictures(directory, reference_path, start):
        path = directory / f"{name}.png"
        settle_empty_axes(figure)
        figure.savefig(path)
        print(path)


def main() -> int:
    arguments = read_arguments()
    matplotlib.rcParams.update(SETTINGS)
    # A field that is all zeros has an empty panel, which needs no comment.
    warnings.filterwarnings("ignore", "Data has no positive values")
    try:
        draw(arguments.directory, arguments.reference, arguments.start)
    except (BadInput, OSError) as error:
        print(f"whorl-plot: {error}", file=sys.stderr)
        return 2
    return 0
