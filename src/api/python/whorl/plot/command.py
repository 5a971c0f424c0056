"""The command whorl-plot."""

import argparse
import math
import os
import shutil
import subprocess
import sys
from importlib import resources
from pathlib import Path

from .. import reading
from ..errors import InputError
from . import movie
from .album import Album
from .averaging import ENOUGH_SAMPLES, from_time
from .series import series_averages
from .sweeps import save_averages

# Lists what has been drawn into a directory, for `whorl run --fresh` to remove.
RECORD = ".whorl.plots"


def finite_time(text: str) -> float:
    if not math.isfinite(float(text)):
        raise ValueError(text)
    return float(text)


def read_arguments(words: list[str] | None) -> argparse.Namespace:
    about = "Draws a flow, or a sweep of flows, as pictures in its directory."
    parser = argparse.ArgumentParser(prog="whorl-plot", description=about)
    add = parser.add_argument
    add("directory", metavar="DIRECTORY", type=Path)
    add("--only", metavar="PICTURES", default=[], help="such as spectrum,flux")
    add("--series", metavar="NAMES", default=[], help="draw only these of its columns")
    add("--fields", metavar="NAMES", default=[], help="draw only these on the slices")
    add("--log", choices=("x", "y", "xy"), default="", help="make these axes logarithmic")
    add("--format", choices=("png", "pdf", "svg"), default="png", help="png by default")
    add("--from", dest="start", metavar="TIME", type=finite_time, help="average from this time on")
    add("--reference", metavar="FILE", type=Path, help="a table of curves to compare with")
    add("--columns", metavar="NAMES", help="the reference's, as in time,energy,skip or y+,U+")
    add("--movie", action="store_true", help="also animate the slices, as slices.gif")
    add("--paraview", action="store_true", help="open the snapshots and particles in ParaView")
    arguments = parser.parse_args(words)
    if arguments.columns is not None and arguments.reference is None:
        parser.error("--columns describes a --reference, and there is none")
    return arguments


def average_lines(album: Album, start: float) -> list[str]:
    lines, has_any = [], any(len(view.time) > 1 for view in album.views)
    for label, series in album.series.items():
        time = series["time"][from_time(series["time"], start)]
        prefix = f"{label}: " * isinstance(album.source, reading.Sweep)
        span = f"{time[0]:g} to {time[-1]:g}: mean +- standard error" if len(time) > 1 else ""
        lines.append(f"{prefix}{len(time)} rows from t = {span or f'{start:g} are too few'}")
        has_any |= len(time) > 1
        for name, (mean, error, independent) in series_averages(series, start).items():
            doubt = "; too few to trust the error" if independent < ENOUGH_SAMPLES else ""
            lines.append(
                f"  {name:{max(map(len, series))}} {mean:13.7g} +- {error:<8.2g} "
                f"({independent:.0f} independent samples{doubt})"
            )
    if not has_any and (album.series or album.views) and album.count == len(album.runs):
        raise InputError(f"--from {start:g}: there are not yet two samples from that time on")
    if any(len(view.time) < 2 for view in album.views):
        lines.append(f"the statistics have under two samples from t = {start:g}; the last is shown")
    return lines


def announce(path: Path) -> None:
    with path.with_name(RECORD).open("a") as file:
        print(path.name, file=file)
    print(path)


def draw(arguments: argparse.Namespace) -> None:
    """Everything is read before the first file is written."""
    directory, start = arguments.directory, arguments.start
    album, lines = Album(reading.open(directory), start), []
    if album.count > len(album.runs):
        lines.append(f"the curves are those of {len(album.runs)} of the {album.count} runs")
    if arguments.reference:
        album.compare_with(arguments.reference, arguments.columns)
        hint = "" if arguments.columns else " (--columns can say otherwise)"
        lines.append(f"{arguments.reference}: read as {album.reference}{hint}")
    lines += [] if start is None else average_lines(album, start)
    figures = album.draw(arguments.only, arguments.series, arguments.fields, arguments.log)
    if arguments.movie:
        movie(album.source, directory / "slices.gif", arguments.fields)
        announce(directory / "slices.gif")
    if not (figures or album.series or album.views):
        raise InputError(f"{directory} has no series, statistics or slices to draw")
    for line in lines + ["all is zero, so there is no picture"] * (not figures):
        print(line)
    if isinstance(album.source, reading.Sweep) and start is not None:
        save_averages(album.source, album.averages, directory / "averages.csv")
        announce(directory / "averages.csv")
    for name in list(figures):
        figures.pop(name).savefig(path := directory / f"{name}.{arguments.format}")
        announce(path)


def open_paraview(directory: Path) -> int:
    if not any((directory / f"{name}.xdmf").exists() for name in ("fields", "particles")):
        raise InputError(f"{directory} has no snapshots or particles; see output.fields_every")
    if not shutil.which("paraview"):
        raise InputError("paraview is not on PATH")
    environment = os.environ | {"WHORL_RUN": str(directory.absolute())}
    with resources.as_file(resources.files(__package__) / "open_in_paraview.py") as script:
        return subprocess.call(["paraview", f"--script={script}"], env=environment)


def main(words: list[str] | None = None) -> int:
    arguments = read_arguments(words)
    try:
        if arguments.paraview:
            return open_paraview(arguments.directory)
        draw(arguments)
    except (OSError, ValueError) as error:
        print(f"whorl-plot: {error}", file=sys.stderr)
        return 2
    return 0
