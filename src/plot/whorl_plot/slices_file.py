"""Reads the files in slices/."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

from .common import Columns, Values
from .hdf5 import Unfit, numbered_files, open_hdf5, require, require_number


@dataclass
class Plane:
    normal: str
    position: float  # along the normal
    is_2d: bool  # it is the whole of a two-dimensional flow
    lengths: dict[str, float]  # of its own two axes
    depth: float  # the box's along the normal
    fields: Columns
    stretched_x: Values | None  # its points, if it runs from wall to wall

    @property
    def shape(self) -> tuple[int, ...]:
        return next(iter(self.fields.values())).shape


@dataclass
class Slices:
    time: float
    planes: list[Plane]


def normals_in(file: Any) -> list[str]:
    return [normal for normal in "xyz" if isinstance(file.get(normal), h5py.Group)]


def field_names(group: Any) -> list[str]:
    """The rest are coordinates, or a user's additions."""
    return [name for name in group if getattr(group[name], "ndim", 0) == 2]


def axes_within(normal: str) -> list[str]:
    return [axis for axis in "xyz" if axis != normal]


def x_scale(group: Any) -> Any:
    """None in a plane across x, and in the files of Whorl 0.1."""
    return next((group[n] for n in ("x", "x_") if getattr(group.get(n), "ndim", 0) == 1), None)


def check_slices(file: Any) -> None:
    if not normals_in(file):
        raise Unfit("it has none of the groups /x, /y and /z")
    require_number(file, "time")
    names = field_names(file[normals_in(file)[0]])
    if not names:
        raise Unfit("it has no plane of a field")
    for normal in normals_in(file):
        shape = require(file, f"{normal}/{names[0]}", (None, None)).shape
        for name in {*names, *field_names(file[normal])}:
            require(file, f"{normal}/{name}", shape)
        if x := x_scale(file[normal]):
            require(file, x.name.lstrip("/"), shape[:1])
        if f"at_{normal}" in file.attrs:
            require_number(file, f"at_{normal}")
        for axis in {*axes_within(normal), *(normals_in(file) if normal != "z" else [])}:
            if require_number(file, f"length_{axis}") <= 0:
                raise Unfit(f"its length_{axis} is not above zero")


def read_plane(file: Any, normal: str) -> Plane:
    group = file[normal]
    return Plane(
        normal,
        float(file.attrs.get(f"at_{normal}", 0)),
        normals_in(file) == ["z"],
        {axis: float(file.attrs[f"length_{axis}"]) for axis in axes_within(normal)},
        float(file.attrs.get(f"length_{normal}", 0)),
        {name: group[name][:] for name in field_names(group)},
        x[:] if (x := x_scale(group)) and x[0] > 0 else None,
    )


def read_slices(path: Path) -> Slices:
    with open_hdf5(path, "slices", check_slices) as file:
        planes = [read_plane(file, normal) for normal in normals_in(file)]
        return Slices(float(file.attrs["time"]), planes)


def time_of_slices(path: Path) -> float:
    with open_hdf5(path, "slices", lambda file: require_number(file, "time"), most=0) as file:
        return float(file.attrs["time"])


def slices_paths(directory: Path) -> list[Path]:
    return numbered_files(directory / "slices")
