"""Reads the files of format 1, and changes none. Nothing else in the package knows that format."""

import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas

from ._files import read_whole
from ._table import read_table

# The first files have no dimension scales. In their statistics an array's name tells its axes.
STATISTICS_AXES = {
    r".*anisotropic_spectrum": ("k_perp", "k_par"),
    r".*(spectrum|transfer|flux)": ("k",),
    r".*_pdf": ("pdf_bin",),
    r"gradient_moments": ("component", "direction", "order"),
    r"structure_y": ("order", "separation_y"),
    r"structure_z": ("order", "separation_z"),
    r".*": (),
}
STATISTICS_SCALES = {"time", *(axis for axes in STATISTICS_AXES.values() for axis in axes)}


def read_series(directory: Path) -> Any:
    """A spreadsheet may have saved it. Until there is a report, its last row may be torn."""
    path = directory / "series.csv"
    text = path.read_text(encoding="utf-8-sig", errors="replace") if path.exists() else ""
    text = text if (directory / "report.yaml").exists() else text[: text.rfind("\n") + 1]
    if len(text.strip().splitlines()) < 2:
        return pandas.DataFrame()
    _, headings, columns = read_table(path, text, lambda heading: heading == "time")
    if not headings:
        raise ValueError(f"{path} has no line that names its columns, time among them")
    series = pandas.DataFrame(columns.T, columns=headings)
    return series.sort_values("time", kind="stable", ignore_index=True)


def length_of(side: Any) -> float:
    """A side of a case's box, such as 3, 2pi or 4pi/3."""
    text = str(side).lower().replace(" ", "").replace("d", "e")
    if match := re.fullmatch(r"\+?(.*?)\**(?:pi|π)(?:/(.+))?", text):
        return float(match[1] or 1) * math.pi / float(match[2] or 1)
    return float(text)


def grid_of(case: dict[str, Any]) -> dict[str, Any]:
    """The points along each axis."""
    sides = [case.get(key, []) for key in ("grid", "box")]
    grid, box = (each if isinstance(each, list) else [each] * 3 for each in sides)
    points = zip("xyz", grid, box or ["2pi"] * 3, strict=False)
    return {axis: np.arange(n) * (length_of(side) / n) for axis, n, side in points}


def usual_axes(name: str, content: str) -> tuple[str, ...]:
    if content == "statistics":
        return "time", *next(a for key, a in STATISTICS_AXES.items() if re.fullmatch(key, name))
    return tuple(axis for axis in "xyz" if not name.startswith(f"{axis}/"))


def complete(
    content: str,
    case: dict[str, Any],
    datasets: dict[str, Any],
    points: dict[str, Any],
    axes: dict[str, tuple[str, ...]],
    attributes: dict[str, Any],
) -> None:
    """Adds the coordinates, the axes and the attributes that a file may lack."""
    if content == "slices":
        for normal in {name[0] for name in datasets if name[1:2] == "/"}:
            attributes.setdefault(f"at_{normal}", 0)
    if points or content == "particles":
        return
    if content == "statistics":
        points |= {name: read_whole(datasets.pop(name)) for name in STATISTICS_SCALES & {*datasets}}
    else:
        points |= {axis + "_" * (axis in datasets): each for axis, each in grid_of(case).items()}
    for name, dataset in datasets.items():
        usual = [a + "_" * (f"{a}_" in points) for a in usual_axes(name, content)[: dataset.ndim]]
        lengths = zip(usual, dataset.shape, strict=False)
        # They may not fit a user's own dataset.
        if len(usual) == dataset.ndim and all(
            len(points.get(a, range(n))) == n for a, n in lengths
        ):
            axes[name] = tuple(usual)
