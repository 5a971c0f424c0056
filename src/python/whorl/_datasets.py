"""Whorl's HDF5 files as lazy xarray Datasets."""

from pathlib import Path
from typing import Any

import numpy as np
import xarray

from ._layout import Array, Layout, layout_of, text_of
from ._lazy import FileArray, Source, StackedArray, open_hdf5, times_in

Listed = list[tuple[Source, Layout]]


def single_dataset(path: Path) -> Any:
    """Of one file."""
    with open_hdf5(path) as file:
        sources, layout = [Source(path, times_in(file))], layout_of(file)
    variables = {
        name: FileArray(sources, name, array.shape, array.dtype).variable(array.axes)
        for name, array in layout.arrays.items()
    }
    return xarray.Dataset(variables, layout.coordinates)


def list_files(paths: list[Path]) -> Listed:
    """Files of one case and one size share their layout, which is slow to read."""
    layouts: dict[tuple[str, int], Layout] = {}
    listed = []
    for path in paths:
        with open_hdf5(path) as file:
            if "time" not in file.attrs:
                raise ValueError(f"{path} has no attribute time, so it is not Whorl's")
            key = text_of(file.attrs.get("case", path)), file.id.get_filesize()
            if key not in layouts:
                layouts[key] = layout_of(file)
            listed.append((Source(path, times_in(file)), layouts[key]))
    return listed


def distinct_layouts(listed: Listed) -> list[Layout]:
    return list({id(layout): layout for _, layout in listed}.values())


def stacked_variable(listed: Listed, name: str, array: Array, time: str) -> Any:
    sources = [source if name in layout.arrays else None for source, layout in listed]
    types = {layout.arrays[name].dtype for _, layout in listed if name in layout.arrays}
    dtype = np.result_type(*types, *([] if all(sources) else [np.float32]))
    stack = StackedArray(sources, name, (len(listed), *array.shape), dtype)
    return stack.variable((time, *array.axes))


def stack(listed: Listed) -> Any:
    layouts = distinct_layouts(listed)
    arrays = {name: array for layout in layouts for name, array in layout.arrays.items()}
    time = "time_" if "time" in arrays else "time"
    coordinates = {time: np.concatenate([source.times for source, _ in listed])}
    for layout in layouts:
        coordinates |= layout.coordinates
    dataset = xarray.Dataset(
        {name: stacked_variable(listed, name, array, time) for name, array in arrays.items()},
        coordinates,
    )
    for name in dict.fromkeys(name for layout in layouts for name in layout.planes):
        dataset.coords[name] = time, [layout.planes.get(name, 0.0) for _, layout in listed]
    return dataset


def stacked_datasets(paths: list[Path]) -> list[Any]:
    """Of files that each hold one time: a Dataset for each stretch that is on the same points."""
    stretches: list[Listed] = []
    for source, layout in list_files(paths):
        last = stretches[-1][-1][1] if stretches else None
        if layout is not last and not (
            last and all(map(layout.fits, distinct_layouts(stretches[-1])))
        ):
            stretches.append([])
        stretches[-1].append((source, layout))
    return [stack(listed) for listed in stretches]
