"""Whorl's HDF5 files as lazy xarray Datasets."""

import math
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import xarray

from ._files import Source, open_hdf5, read_continued, read_stack, text_of, times_in
from ._layout import Array, Layout, layout_of
from ._lazy import LazyArray

Listed = list[tuple[Source, Layout]]


def variable_name(path: Any) -> Any:
    """netCDF and Zarr take no slash in a name."""
    return path.replace("/", ".") if isinstance(path, str) else path


class Results(xarray.Dataset):  # type: ignore[misc,no-untyped-call,unused-ignore]
    """A Dataset in which a path in the HDF5 file, such as "z/u", finds its variable, "z.u"."""

    __slots__ = ()

    def _name(self, key: Any) -> Any:
        return key if isinstance(key, str) and key in self.variables else variable_name(key)

    def __getitem__(self, key: Any) -> Any:
        names = list(map(self._name, key)) if isinstance(key, list) else self._name(key)
        return super().__getitem__(names)

    def __contains__(self, key: Any) -> bool:
        return self._name(key) in self.variables


def continued_array(source: Source, name: str, array: Array, later: Any, count: int) -> LazyArray:
    """A dataset, and after it `count` rows of a journal. They are NaN if that has none for it."""
    if not count or array.axes[:1] != ("time",):
        return LazyArray(partial(source.read, name), array.shape, array.dtype)
    saved, *row = array.shape
    fits = later is not None and later.shape[1] == math.prod(row)
    rows = later[-count:].reshape(count, *row) if fits else np.broadcast_to(np.nan, (count, *row))
    dtype = np.result_type(array.dtype, rows)
    return LazyArray(partial(read_continued, source, name, rows), (saved + count, *row), dtype)


def single_dataset(path: Path, content: str, journal: dict[str, Any]) -> Any:
    """Of one file, and those rows of its journal that are later than its own."""
    with open_hdf5(path) as file:
        source, layout = Source(path, times_in(file)), layout_of(file, content)
    times = np.ravel(journal.get("time", []))
    times = times[times > source.times.max(initial=-np.inf)]
    if len(times):
        layout.coordinates["time"] = "time", np.concatenate([source.times, times])
    variables = {
        variable_name(name): (
            a.axes,
            continued_array(source, name, a, journal.get(name), len(times)),
            a.attributes,
        )
        for name, a in layout.arrays.items()
    }
    return Results(variables, layout.coordinates)


def list_files(paths: list[Path], content: str) -> Listed:
    """Files of one case and one size share their layout, which is slow to read."""
    layouts: dict[tuple[str, int], Layout] = {}
    listed = []
    for path in paths:
        with open_hdf5(path) as file:
            if "time" not in file.attrs:
                raise OSError("it has no attribute time, so it is not Whorl's")
            key = text_of(file.attrs.get("case", path)), path.stat().st_size
            if key not in layouts:
                layouts[key] = layout_of(file, content)
            listed.append((Source(path, times_in(file)), layouts[key]))
    return listed


def distinct_layouts(listed: Listed) -> list[Layout]:
    return list({id(layout): layout for _, layout in listed}.values())


def stacked_array(listed: Listed, name: str, array: Array) -> LazyArray:
    sources = [source if name in layout.arrays else None for source, layout in listed]
    types = {layout.arrays[name].dtype for _, layout in listed if name in layout.arrays}
    dtype = np.result_type(*types, *([] if all(sources) else [np.float32]))
    return LazyArray(partial(read_stack, sources, name, dtype), (len(listed), *array.shape), dtype)


def stack(listed: Listed) -> Any:
    layouts = distinct_layouts(listed)
    arrays = {name: array for layout in layouts for name, array in layout.arrays.items()}
    time = "time_" if "time" in arrays else "time"
    coordinates: dict[str, Any] = {time: np.concatenate([source.times for source, _ in listed])}
    for layout in layouts:
        coordinates |= layout.coordinates
    for name in layouts[-1].planes:
        coordinates[name] = time, [layout.planes.get(name, np.nan) for _, layout in listed]
    variables = {
        variable_name(name): (
            (time, *array.axes),
            stacked_array(listed, name, array),
            array.attributes,
        )
        for name, array in arrays.items()
    }
    return Results(variables, coordinates, layouts[-1].lengths)


def stacked_datasets(paths: list[Path], content: str) -> list[Any]:
    """Of files that each hold one time: a Dataset for each stretch that is on the same points."""
    stretches: list[Listed] = []
    for source, layout in list_files(paths, content):
        last = stretches[-1][-1][1] if stretches else None
        if layout is not last and not (
            last and all(map(layout.fits, distinct_layouts(stretches[-1])))
        ):
            stretches.append([])
        stretches[-1].append((source, layout))
    return [stack(listed) for listed in stretches]
