"""whorl-plot DIRECTORY [--reference FILE [--columns NAMES]] [--from TIME] [--movie]"""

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
from .movie import plan_movie, save_movie
from .particles import last_layer, particle_pictures
from .particles_file import read_particles
from .reference import Reference, read_reference
from .results import read_series
from .series import average_lines, series_pictures
from .slices import slice_pictures
from .slices_file import read_slices, slices_paths
from .spectra import physics_pictures, spectral_pictures
from .statistics_file import View, has_walls, statistics_views
from .style import SETTINGS, Pictures, settle_empty_axes
from .sweeps import SweepAverages, read_sweep
from .walls import wall_pictures, wall_spectra_pictures

TIMES_SHOWN = 5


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
        "--columns",
        metavar="NAMES",
        help="what the reference's columns hold, in order, as in time,energy,skip or k,E",
    )
    parser.add_argument(
        "--from",
        dest="start",
        metavar="TIME",
        type=finite_time,
        help="average from this time on, with error bars; a sweep also gets averages.csv",
    )
    parser.add_argument("--movie", action="store_true", help="animate the slices, as slices.gif")
    arguments = parser.parse_args()
    if arguments.columns is not None and arguments.reference is None:
        parser.error("--columns describes a --reference, and there is none")
    return arguments


def find_reference(
    path: Path | None, columns: str | None, runs: dict[str, Columns], views: list[View]
) -> Reference:
    if path is None:
        return Reference()
    reference = read_reference(path, [name for series in runs.values() for name in series], columns)
    if reference.spectra and all(has_walls(view.file) for view in views):
        raise BadInput(f"{path} holds a spectrum, but there is no statistics.h5 with an E(k)")
    found = "k and E(k)" if reference.spectra else ", ".join(reference.series)
    print(f"{path}: read as {found}" + (" (--columns can say otherwise)" if not columns else ""))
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


def run_pictures(
    directory: Path, reference_path: Path | None, start: float | None, columns: str | None = None
) -> Pictures:
    series = read_series(directory)
    runs = {"Whorl": series} if series else {}
    views = statistics_views(directory, start, TIMES_SHOWN)
    paths = slices_paths(directory)
    slices = read_slices(paths[-1]) if paths else None
    gpus = read_gpus(directory)
    particles = read_particles(directory, start)
    layer = last_layer(directory, particles) if particles.files else None
    if not (runs or views or slices or gpus or particles.files):
        raise BadInput(f"{directory} has no series.csv, statistics.h5, slices or sweep.csv to draw")
    reference = find_reference(reference_path, columns, runs, views)
    if runs or views or len(particles.files) < 2:
        report_averages(runs, views, start)
    yield from series_pictures(runs, reference, start)
    if views and has_walls(views[-1].file):
        yield from wall_pictures(views[-1:])
        yield from wall_spectra_pictures(views[-1])
    elif views:
        yield from spectral_pictures(views, reference)
        yield from intermittency_pictures(views[-1])
        yield from physics_pictures(views[-1])
    if slices:
        yield from slice_pictures(slices)
    yield from particle_pictures(particles.families, layer)
    yield from gpu_pictures(gpus)


def sweep_pictures(
    directory: Path, reference_path: Path | None, start: float | None, columns: str | None = None
) -> Pictures:
    sweep = read_sweep(directory)
    runs = {run.label: run.series for run in sweep if run.series}
    views = [
        replace(view, label=f"{run.label}; {view.label}")
        for run in sweep
        for view in statistics_views(directory / run.folder, start, 1)
    ]
    if not (runs or views):
        raise BadInput(f"no run of the sweep in {directory} has a series or statistics to draw")
    reference = find_reference(reference_path, columns, runs, views)
    report_averages(runs, views, start)
    yield from series_pictures(runs, reference, start)
    if periodic := [view for view in views if not has_walls(view.file)]:
        yield from spectral_pictures(periodic, reference)
        yield "pdfs", density_picture(periodic)
    if bounded := [view for view in views if has_walls(view.file)]:
        yield from wall_pictures(bounded)
    if start is not None:
        averages = SweepAverages(sweep, start)
        averages.save(directory / "averages.csv")
        print(directory / "averages.csv")
        if averages.keys and averages.names:
            yield "averages", averages.picture()


def draw(
    directory: Path,
    reference_path: Path | None,
    start: float | None,
    columns: str | None = None,
    animates: bool = False,
) -> None:
    if not directory.is_dir():
        raise BadInput(f"{directory} is not a directory")
    is_sweep = (directory / "sweep.csv").exists()
    if animates and is_sweep:
        raise BadInput(f"--movie takes the folder of one run, and {directory} holds a sweep")
    movie = plan_movie(directory) if animates else None
    pictures = sweep_pictures if is_sweep else run_pictures
    for name, figure in pictures(directory, reference_path, start, columns):
        path = directory / f"{name}.png"
        settle_empty_axes(figure)
        figure.savefig(path)
        print(path)
    if movie:
        save_movie(movie, directory / "slices.gif")
        print(directory / "slices.gif")


def main() -> int:
    arguments = read_arguments()
    matplotlib.rcParams.update(SETTINGS)
    # A field that is all zeros has an empty panel, which needs no comment.
    warnings.filterwarnings("ignore", "Data has no positive values")
    try:
        draw(
            arguments.directory,
            arguments.reference,
            arguments.start,
            arguments.columns,
            arguments.movie,
        )
    except (BadInput, OSError) as error:
        print(f"whorl-plot: {error}", file=sys.stderr)
        return 2
    return 0
