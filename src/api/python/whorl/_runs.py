"""The Datasets of a sweep's runs as one, lazily, along the dimension `run`."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ._datasets import Results
from ._lazy import LazyArray

ROUNDING = 1e-12  # 3 × 0.1 and 0.3 are one time


@dataclass
class Axis:
    """A dimension of the runs' Datasets, in the whole."""

    name: str
    length: int
    places: list[Any]  # where each run's own points lie on it, rising
    points: Any = None  # if the runs share them


def places_among(points: Any, own: Any) -> Any:
    """Of `own` in the rising `points`, or None if one is not there."""
    places = np.searchsorted(points, own - ROUNDING * abs(own))
    if np.any(places == len(points)) or np.any(np.diff(places) <= 0):
        return None
    return places if np.allclose(points[places], own, rtol=ROUNDING, atol=0) else None


def shared_times(name: str, times: list[Any]) -> Axis | None:
    """Those of the run with the most, and each run's last, if no run has any other."""
    points = max(times, key=len)
    for last in (own[-1:] for own in times):
        if places_among(points, last) is None:
            points = np.union1d(points, last)
    places = [places_among(points, own) for own in times]
    return None if any(each is None for each in places) else Axis(name, len(points), places, points)


def joint_axis(name: str, datasets: list[Any]) -> Axis:
    """Where runs have different points, it only counts them."""
    places = [np.arange(each.sizes.get(name, 0)) for each in datasets]
    length = max(map(len, places))
    if not any(name in each.variables for each in datasets):
        return Axis(name, length, places)
    points = [
        each.variables[name].values if name in each.dims else np.zeros(0) for each in datasets
    ]
    if name.rstrip("_") == "time" and (axis := shared_times(name, points)):
        return axis
    most = max(points, key=len)
    if most.dtype.kind in "fiu" and not all(
        np.allclose(own, most[: len(own)], rtol=ROUNDING, atol=0) for own in points
    ):
        return Axis(f"{name}_index", length, places)
    return Axis(name, length, places, most)


def read_runs(variables: list[Any], axes: list[Axis], dtype: Any, wanted: list[Any]) -> Any:
    values = np.full([len(each) for each in wanted], np.nan if dtype.kind in "fc" else 0, dtype)
    for row, run in enumerate(wanted[0]):
        found = [
            np.intersect1d(axis.places[run], each, assume_unique=True, return_indices=True)[1:]
            for axis, each in zip(axes, wanted[1:], strict=True)
        ]
        if variables[run] is not None and all(len(own) for own, _ in found):
            block = variables[run][tuple(own for own, _ in found)].values
            values[(row, *np.ix_(*(within for _, within in found)))] = block
    return values


def shared_attributes(holders: list[Any]) -> dict[str, Any]:
    return {
        key: value
        for key, value in (holders[0].attrs if holders else {}).items()
        if all(each.attrs.get(key) == value for each in holders)
    }


def joint_variable(name: str, datasets: list[Any], axes: dict[str, Axis]) -> tuple[Any, ...]:
    variables = [each.variables.get(name) for each in datasets]
    present = [each for each in variables if each is not None]
    first, attributes = present[0], shared_attributes(present)
    if other := next((each.dims for each in present if each.dims != first.dims), None):
        raise ValueError(
            f"{name} is over {first.dims} in one run and {other} in another, so they fit no "
            "single Dataset. Take each of sweep.runs by itself"
        )
    if name in axes and axes[name].points is not None:
        return name, axes[name].points, attributes
    own = [axes[dimension] for dimension in first.dims]
    names, shape = tuple(axis.name for axis in own), tuple(axis.length for axis in own)
    is_whole = all(each.shape == shape for each in present)
    is_coordinate = all(name not in each.data_vars for each in datasets)
    if is_coordinate and is_whole and all(map(first.equals, present)):
        return names, first.values, attributes
    has_gaps = not is_whole or len(present) < len(variables)
    dtype = np.result_type(*{each.dtype for each in present}, *[np.float32] * has_gaps)
    read = partial(read_runs, variables, own, dtype)
    return ("run", *names), LazyArray(read, (len(datasets), *shape), dtype), attributes


def column(values: list[Any]) -> Any:
    """Numbers stay numbers. Among anything else all is text, which netCDF can hold."""
    if all(isinstance(value, int | float | None) for value in values):
        return np.array([np.nan if value is None else value for value in values])
    return np.array(["" if value is None else str(value) for value in values])


def free_name(name: str, taken: dict[str, Any]) -> str:
    return free_name(f"{name}_", taken) if name in taken else name


def join_runs(datasets: list[Any], labels: list[dict[str, Any]]) -> Any:
    """`labels` has each run's coordinates. What a run lacks is NaN."""
    dimensions = dict.fromkeys(name for each in datasets for name in each.dims)
    axes = {name: joint_axis(name, datasets) for name in dimensions}
    names = dict.fromkeys(name for each in datasets for name in each.variables)
    variables = {name: joint_variable(name, datasets, axes) for name in names}
    given = dict.fromkeys(name for each in datasets for name in each.coords)
    coordinates = {name: variables.pop(name) for name in given}
    if "run" in variables:
        name = free_name("run", variables)
        variables[name] = variables.pop("run")
    for key in dict.fromkeys(["run", *(key for label in labels for key in label)]):
        values = column([label.get(key) for label in labels])
        coordinates[free_name(key, variables | coordinates)] = "run", values
    return Results(variables, coordinates, shared_attributes([each for each in datasets if each]))
