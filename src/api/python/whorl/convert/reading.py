"""Another code's file, as xarray's arrays, which are read only where they are indexed."""

import itertools
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray

from whorl._files import read_block, text_of
from whorl._lazy import LazyArray
from whorl.convert.coordinates import COORDINATES, Arrays, last_part, with_coordinates
from whorl.errors import InputError

PACKING = "_FillValue", "missing_value", "scale_factor", "add_offset"


def labelled(dataset: Any) -> Any:
    """A dataset with its dimension labels and scales. An axis without either is named by number."""
    dims, coords = [], {}
    for number, dim in enumerate(dataset.dims):
        scale = dim[0] if len(dim) else None
        name = dim.label or (last_part(scale.name) if scale is not None else "")
        dims.append(name if name and name not in dims else f"dim_{number}")
        if scale is not None and not text_of(scale.attrs.get("NAME", "")).startswith("This is a"):
            values = scale.asstr()[:] if h5py.check_string_dtype(scale.dtype) else scale[:]
            coords[dims[-1]] = values[: dataset.shape[number]]  # else netCDF's, without values
    if h5py.h5ds.is_scale(dataset.id) and dataset.ndim == 1:
        dims = [last_part(dataset.name)]
    attrs = {key: np.ravel(dataset.attrs[key])[0] for key in PACKING if key in dataset.attrs}
    if dataset.fillvalue:
        attrs.setdefault("_FillValue", dataset.fillvalue)
    values = LazyArray(partial(read_block, dataset), dataset.shape, dataset.dtype)
    return xarray.decode_cf(xarray.Dataset({"/": (dims, values, attrs)}, coords))["/"]


def hdf5_arrays(group: Any) -> Arrays:
    paths: list[str] = []
    group.visit(paths.append)
    datasets = {path: item for path in paths if isinstance(item := group[path], h5py.Dataset)}
    return {path: labelled(d) for path, d in datasets.items() if d.shape and d.dtype.kind in "fiuc"}


def channelflow_arrays(file: Any) -> Arrays:
    """Its /data/u says that it is [i][z][y][x], but the values lie as [i][x][y][z]."""
    coords = {letter.upper(): file["geom"][letter][:] for letter in "xyz"}
    values = file["data/u"][:].reshape(-1, *map(len, coords.values()))
    names = [f"Velocity_{letter}" for letter in coords] if len(values) == 3 else None
    names = names or [f"Component_{number}" for number in range(len(values))]
    return {
        n: xarray.DataArray(v, coords, list(coords)) for n, v in zip(names, values, strict=True)
    }


def dedalus_arrays(file: Any) -> Arrays:
    tasks = file["tasks"]
    if any(np.prod(t.attrs.get("global_shape", 0)) > np.prod(t.shape[1:]) for t in tasks.values()):
        raise InputError("it holds the share of one of Dedalus's processes. Give the merged file")
    arrays = {n: labelled(t) for n, t in tasks.items() if np.all(t.attrs.get("grid_space", True))}
    if not arrays:
        raise InputError("it holds only coefficients. Have Dedalus save its tasks with layout='g'")
    for name, array in arrays.items():
        axes = [dim for dim in array.dims[1:] if dim in array.coords]
        indices = [dim for dim in array.dims if dim not in array.coords]
        arrays[name] = array.assign_coords(
            {i: axes for i in indices if array.sizes[i] == len(axes)}
        )
    return arrays


def components(name: str, array: Any) -> Arrays:
    """Splits a vector or a tensor into NAME_x or NAME_xy, or NAME_0 if its order is in doubt."""
    axes = [d for d in array.dims if d in array.coords and d.lower() in ("x", "y", "z")]
    labels = {}
    for dim in array.dims:
        if dim in array.coords and array[dim].dtype.kind in "OSU":
            labels[dim] = list(map(text_of, array[dim].values))
        elif (
            dim not in array.coords
            and dim.lower() not in COORDINATES
            and array.sizes[dim] in (2, 3)
        ):
            is_plain = axes == sorted(axes) and len(axes) == array.sizes[dim]
            labels[dim] = axes if is_plain else list(map(str, range(array.sizes[dim])))
    parts = {}
    for indices in itertools.product(*(range(len(each)) for each in labels.values())):
        suffix = "".join(each[i] for each, i in zip(labels.values(), indices, strict=True))
        part = array.isel(dict(zip(labels, indices, strict=True)), drop=True)
        parts[f"{name}_{suffix}" if labels else name] = part
    return parts


def read(path: Path, order: list[str] | None, lines: list[str]) -> tuple[str, Arrays]:
    """Whose file it is, and its arrays of two dimensions or more."""
    file = h5py.File(path, "r", locking=False) if h5py.is_hdf5(path) else None
    if file is None:
        path.stat()
        dataset = xarray.open_dataset(path, decode_times=False, cache=False)
        code, arrays = "xarray", {str(name): dataset[name] for name in dataset.variables}
    elif "geom/y" in file and "data/u" in file:
        code, arrays = "Channelflow", channelflow_arrays(file)
    elif "tasks" in file and "scales" in file:
        code, arrays = "Dedalus", dedalus_arrays(file)
    else:
        code, arrays = "HDF5", hdf5_arrays(file)
    if "Velocity_X" in arrays or (file is not None and "channelflow_version" in file.attrs):
        code = "Channelflow"
    return code, with_coordinates(arrays, order, lines)
