"""Reads the files in slices/."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py

from .common import Columns
from .hdf5 import Unfit, open_hdf5, require, require_number


@dataclass
class Plane:
    normal: str
    position: float  # along the normal
    is_2d: bool  # it is the whole of a two-dimensional flow
    lengths: dict[str, float]  # of its own two axes
    fields: Columns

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
        if f"at_{normal}" in file.attrs:
            require_number(file, f"at_{normal}")
        for axis in axes_within(normal):
            if require_number(file, f"length_{axis}") <= 0:
                raise Unfit(f"its length_{axis} is not above zero")


def read_plane(file: Any, normal: str) -> Plane:
    group = file[normal]
    return Plane(
        normal,
        float(file.attrs.get(f"at_{normal}", 0)),
        normals_in(file) == ["z"],
        {axis: float(file.attrs[f"length_{axis}"]) for axis in axes_within(normal)},
        {name: group[name][:] for name in field_names(group)},
    )


def read_slices(path: Path) -> Slices:
    with open_hdf5(path, "slices", check_slices) as file:
        planes = [read_plane(file, normal) for normal in normals_in(file)]
        return Slices(float(file.attrs["time"]), planes)


def slices_paths(directory: Path) -> list[Path]:
    """In the order of time."""
    paths = [path for path in directory.glob("slices/*.h5") if path.stem.isdecimal()]
    return sorted(paths, key=lambda path: int(path.stem))
