"""What an HDF5 file holds: its arrays, the names of their axes, and their coordinates."""

import math
import re
from dataclasses import dataclass, field
from typing import Any

import h5py
import numpy as np
import yaml

# Whorl 0.1 attaches no dimension scales. In its statistics, an array's axes follow from its name.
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
# A family's particles are only counted, and may be too many to list.
PARTICLE = "particle"


@dataclass
class Array:
    axes: tuple[str, ...]
    shape: tuple[int, ...]
    dtype: Any


@dataclass
class Layout:
    arrays: dict[str, Array] = field(default_factory=dict)  # by their path in the file
    coordinates: dict[str, Any] = field(default_factory=dict)
    planes: dict[str, float] = field(default_factory=dict)  # where slices lie

    def fits(self, other: "Layout") -> bool:
        """Whether all that both have is on the same points."""
        shared = self.coordinates.keys() & other.coordinates.keys()
        pairs = [(self.coordinates[name], other.coordinates[name]) for name in shared]
        return all(
            self.arrays[name].shape == other.arrays[name].shape
            for name in self.arrays.keys() & other.arrays.keys()
        ) and all(len(a) == len(b) and np.allclose(a, b, rtol=1e-12, atol=0) for a, b in pairs)


def text_of(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else str(value)


def length_of(side: Any) -> float:
    """A side of a case's box, such as 3, 2pi or 4pi/3."""
    text = str(side).lower().replace(" ", "").replace("d", "e")
    if match := re.fullmatch(r"\+?(.*?)\**(?:pi|π)(?:/(.+))?", text):
        return float(match[1] or 1) * math.pi / float(match[2] or 1)
    return float(text)


def grid_of(file: Any) -> dict[str, Any]:
    """The points along each axis, from the case that a file carries."""
    case = yaml.safe_load(text_of(file.attrs.get("case", ""))) or {}
    sides = [case.get(key, []) for key in ("grid", "box")]
    grid, box = (each if isinstance(each, list) else [each] * 3 for each in sides)
    points = zip("xyz", grid, box or ["2pi"] * 3, strict=False)
    return {axis: np.arange(n) * (length_of(side) / n) for axis, n, side in points}


def numeric_datasets(file: Any) -> dict[str, Any]:
    found = {}

    def keep(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.dtype.kind in "fiuc" and item.shape is not None:
            found[name] = item

    file.visititems(keep)
    return found


def axis_name(scale: Any) -> str:
    *groups, name = str(scale.name).strip("/").split("/")
    return f"{groups[0]}_{PARTICLE}" if groups and name.rstrip("_") == PARTICLE else name


def usual_axes(name: str, content: str) -> tuple[str, ...]:
    if content == "statistics":
        return "time", *next(a for key, a in STATISTICS_AXES.items() if re.fullmatch(key, name))
    return tuple(axis for axis in "xyz" if not name.startswith(f"{axis}/"))


def unlabelled_axes(name: str, dataset: Any, content: str, known: dict[str, Any]) -> list[str]:
    """The usual ones if they fit, as they may not in a user's own dataset."""
    usual = usual_axes(name, content)[: dataset.ndim]
    lengths = zip(usual, dataset.shape, strict=False)
    if len(usual) == dataset.ndim and all(len(known.get(a, range(n))) == n for a, n in lengths):
        return list(usual)
    return [f"{name}_axis_{axis}" for axis in range(dataset.ndim)]


def layout_of(file: Any) -> Layout:
    content = text_of(file.attrs.get("content", ""))
    datasets = numeric_datasets(file)
    layout = Layout(
        planes={f"at_{a}": file.attrs[f"at_{a}"] for a in "xyz" if f"at_{a}" in file.attrs}
    )
    weights = datasets.pop("weights") if {"weights", "profiles/u"} <= datasets.keys() else None
    if weights is not None:  # between walls
        layout.arrays["weights"] = Array(("x",), weights.shape, weights.dtype)
    for name, dataset in list(datasets.items()):
        if h5py.h5ds.is_scale(dataset.id) or (
            content == "statistics" and name in STATISTICS_SCALES
        ):
            del datasets[name]
            if not axis_name(dataset).endswith(f"_{PARTICLE}"):
                layout.coordinates[axis_name(dataset)] = dataset[:]
    if datasets and not layout.coordinates:
        layout.coordinates = {
            axis + "_" * (axis in datasets): points for axis, points in grid_of(file).items()
        }
    known = {name.rstrip("_"): points for name, points in layout.coordinates.items()}
    renamed = {name.rstrip("_"): name for name in layout.coordinates}
    for name, dataset in datasets.items():
        usual = [renamed.get(a, a) for a in unlabelled_axes(name, dataset, content, known)]
        scales = zip(dataset.dims, usual, strict=True)
        axes = tuple(axis_name(each[0]) if len(each) else other for each, other in scales)
        layout.arrays[name] = Array(axes, dataset.shape, dataset.dtype)
    return layout
