"""Reads statistics.h5."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .averages import from_time, time_average
from .common import Values
from .hdf5 import Unfit, open_hdf5, require

GRADIENT_KINDS = ("longitudinal", "transverse")
SMALL_SCALE_SINKS = ("dissipation", "hyperviscous_dissipation", "les_dissipation")
LARGE_SCALE_SINKS = ("drag_dissipation", "hypoviscous_dissipation")
PREFIXES = {
    "energy_": "velocity",
    "magnetic_": "magnetic field",
    "buoyancy_": "buoyancy",
}

# The datasets that are drawn, each with its axes after the time.
Layout = dict[str, tuple[str, ...]]
REQUIRED: Layout = {
    "dissipation": (),
    **{f"energy_{name}": ("k",) for name in ("spectrum", "transfer", "flux")},
    **{f"{kind}_{name}": () for kind in GRADIENT_KINDS for name in ("skewness", "flatness")},
    **{f"{kind}_pdf": ("pdf_bin",) for kind in GRADIENT_KINDS},
    "structure_y": ("order", "separation_y"),
}
OPTIONAL: Layout = {
    **dict.fromkeys(SMALL_SCALE_SINKS + LARGE_SCALE_SINKS, ()),
    **{f"{name}_spectrum": ("k",) for name in ("helicity", "magnetic_helicity")},
    **{f"{name}_spectrum": ("k",) for name in ("toroidal", "poloidal")},
    **{f"{name}_flux": ("k",) for name in ("enstrophy", "lorentz")},
    **{f"{prefix}anisotropic_spectrum": ("k_perp", "k_par") for prefix in PREFIXES},
    "structure_z": ("order", "separation_z"),
}


def field_prefixes(file: Any) -> dict[str, str]:
    """How the datasets of each field start, and its name."""
    scalars = {f"scalars/{name}/": str(name) for name in file.get("scalars", [])}
    every = PREFIXES | scalars
    return {prefix: name for prefix, name in every.items() if prefix + "spectrum" in file}


def has_walls(file: Any) -> bool:
    return "profiles" in file and "k" not in file


def axis_length(file: Any, name: str) -> int:
    values = require(file, name, (None,))[:]
    if not np.isfinite(values).all() or np.any(np.diff(values) < 0):
        raise Unfit(f"/{name} is not a list of rising numbers")
    return len(values)


def periodic_layout(file: Any) -> Layout:
    layout = REQUIRED | {name: axes for name, axes in OPTIONAL.items() if name in file}
    for prefix in field_prefixes(file):
        layout |= {prefix + "spectrum": ("k",), prefix + "flux": ("k",)}
    if "magnetic_helicity_spectrum" in file:
        layout["magnetic_spectrum"] = ("k",)
    return layout


def wall_scalars(file: Any) -> list[str]:
    return [str(name) for name in file["spectra_y"] if name not in ("u", "v", "w")]


def profile_name(file: Any, name: str) -> str:
    """That of a product or of the shear, which gives way to a scalar's."""
    return profile_name(file, name + "_") if name in wall_scalars(file) else name


def walls_layout(file: Any) -> Layout:
    require(file, "weights", (axis_length(file, "x"),))
    require(file, "spectra_y/v", (None, None, None))
    products = ["uu", "vv", "uv", "shear", *(["ww", "uw"] if "w" in file["spectra_y"] else [])]
    products += [name + end for name in wall_scalars(file) for end in ("_variance", "_flux")]
    profiles = ["u", *file["spectra_y"], *(profile_name(file, name) for name in products)]
    layout: Layout = {"viscosity": (), "friction_velocity": ()}
    layout |= {f"profiles/{name}": ("x",) for name in profiles}
    for axis in "yz":
        names = file.get(f"spectra_{axis}", [])
        layout |= {f"spectra_{axis}/{name}": ("x", f"k{axis}") for name in names}
    return layout


def check_statistics(file: Any) -> None:
    lengths = {"time": axis_length(file, "time")}
    layout = walls_layout(file) if has_walls(file) else periodic_layout(file)
    for name, axes in layout.items():
        lengths |= {axis: axis_length(file, axis) for axis in axes if axis not in lengths}
        require(file, name, tuple(lengths[axis] for axis in ("time", *axes)))


@dataclass
class View:
    """Some rows of statistics.h5: one time, or an average over several."""

    file: Any
    rows: slice
    label: str

    @property
    def is_average(self) -> bool:
        return len(self.file["time"][self.rows]) > 1

    @property
    def is_2d(self) -> bool:
        return "enstrophy_flux" in self.file

    def axis(self, name: str) -> Values:
        return np.asarray(self.file[name])

    def estimate(self, name: str) -> tuple[Values, Values]:
        return self.average(self.file[name][self.rows])

    def average(self, values: Values) -> tuple[Values, Values]:
        """Of values at these rows: their mean and its error, which is zero at one time."""
        if len(values) == 1:
            return values[0], np.zeros_like(values[0])
        average = time_average(self.file["time"][self.rows], values)
        return average.mean, average.error

    def total(self, names: tuple[str, ...]) -> float:
        return sum(float(self.estimate(name)[0]) for name in names if name in self.file)

    @cached_property
    def dissipation(self) -> float:
        """All that the velocity loses at small scales."""
        return self.total(SMALL_SCALE_SINKS)


def statistics_views(directory: Path, start: float | None, most: int) -> list[View]:
    """The average from `start` on, or else at most `most` times that end with the last."""
    path = directory / "statistics.h5"
    if not path.exists():
        return []
    file = open_hdf5(path, "statistics", check_statistics)
    time = file["time"][:]
    late = None if start is None else from_time(time, start)
    if late and len(time[late]) > 1:
        return [View(file, late, f"mean over $t$ = {time[late][0]:.4g} to {time[-1]:.4g}")]
    count = min(len(time), most if start is None else 1)
    rows = np.linspace(len(time) - 1, 0, count).round().astype(int)[::-1]
    return [View(file, slice(row, row + 1), f"$t$ = {time[row]:.4g}") for row in rows]
