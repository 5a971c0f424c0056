"""Writes the start file, field by field."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from whorl.convert import interpolation
from whorl.convert.base_flow import base_profiles
from whorl.convert.matching import Signed
from whorl.convert.target import Axis, Target
from whorl.errors import InputError

BLOCK = 1 << 24  # values that are read or written at once
LARGEST = 1e36  # netCDF leaves more than this where nothing was written


def blocks(shape: tuple[int, ...]) -> Iterator[slice]:
    planes = max(1, BLOCK // int(np.prod(shape[1:])))
    return (slice(first, first + planes) for first in range(0, shape[0], planes))


def ends_agree(arrays: list[Any], dim: str) -> bool:
    ends = [(array.isel({dim: 0}).values, array.isel({dim: -1}).values) for array in arrays]
    return all(np.abs(a - b).max() <= 1e-6 * np.abs(a).max() + 1e-12 for a, b in ends)


def line_of(x: Any, axis: Axis, is_closed: bool) -> interpolation.Line:
    x = np.sort(x).astype(float)
    if not np.all(np.diff(x) > 0):
        raise InputError("has points that are repeated or not finite")
    if axis.is_gap:
        return interpolation.gap_line(x, axis.side)
    return interpolation.periodic_line(x, axis.side, is_closed)


def check_one_side(lines: dict[str, interpolation.Line]) -> None:
    """Stretching each to the case's box would move the arrays against each other."""
    sides = {name: line.side for name, line in lines.items()}
    if not interpolation.is_same_side(min(sides.values()), max(sides.values())):
        raise InputError(
            f"has unequal sides: {', '.join(f'{side:g} in {n}' for n, side in sides.items())}. "
            "Staggered points are supported only in the case's own box, and between walls only if "
            "they lie on both walls or on neither"
        )


def axis_matrix(
    x: Any, line: interpolation.Line, axis: Axis, sign: int, stretch: bool
) -> tuple[Any, str]:
    """For points in any order, and with what it does in words."""
    fits = interpolation.is_same_side(line.side, axis.side)
    if not fits and not stretch:
        raise InputError(
            f"has a side of {line.side:.9g}, but the case has {axis.side:.9g} there. Give the case "
            "that box, choose other --axes, or --stretch the fields"
        )
    matrix = np.zeros((len(axis.points), len(x)))
    matrix[:, np.argsort(x)[: len(line.points)]] = interpolation.matrix(line, axis, sign)
    method = {"even": "Fourier series", "other": "splines"}.get(line.kind, "polynomials")
    lower, upper = np.round([line.origin, line.origin + line.side], 12) + 0
    return matrix, (
        f"{len(line.points)} {line.kind.replace('other', 'given')} points"
        + " and a repeated end" * (len(line.points) < len(x))
        + (f" between walls at {lower:g} and {upper:g}" if axis.is_gap else f" in {line.side:g}")
        + f", to {len(axis.points)} by {method}"
        + f", stretched to {axis.side:g}" * (not fits)
    )


def along(matrix: Any, values: Any, axis: int) -> Any:
    return np.moveaxis(np.tensordot(matrix, values, (1, axis)), 0, axis)


def write_field(array: Any, matrices: dict[str, Any], sign: int, dataset: Any) -> Any:
    """Holds one field in memory, and a block of planes. Returns the mean of each plane."""
    slowest, *others = array.dims
    shape = (array.shape[0], *(len(matrices[dim]) for dim in others))
    middle = np.empty(shape)
    for block in blocks(tuple(np.maximum(shape, array.shape))):
        values = array[block].values
        if np.iscomplexobj(values) or not np.all(np.abs(values) < LARGEST):
            raise InputError("has values that are missing, complex or not finite")
        for axis, dim in enumerate(others, 1):
            values = along(matrices[dim], values, axis)
        middle[block] = sign * values
    middle = middle.transpose([array.dims.index(dim) for dim in matrices])
    last, axis = matrices[slowest], list(matrices).index(slowest)
    means = np.empty(dataset.shape[0])
    for block in blocks(dataset.shape):
        values = (
            along(last, middle[block], axis)
            if axis
            else np.einsum("ij,j...->i...", last[block], middle, optimize=True)
        )
        dataset[block], means[block] = values, values.reshape(len(values), -1).mean(1)
    return means


def write_fields(
    file: Any,
    arrays: dict[str, Any],
    matches: dict[str, Signed],
    axes: list[Signed],
    target: Target,
    stretch: bool,
) -> dict[str, Any]:
    used = {name: arrays[name] for _, name in matches.values()}
    matrices: dict[str, dict[str, Any]] = {name: {} for name in used}
    for letter, (turn, dim), axis in zip("xyz", axes, target.axes, strict=False):
        is_closed, said = ends_agree(list(used.values()), dim), []
        try:
            lines = {name: line_of(a[dim].values, axis, is_closed) for name, a in used.items()}
            check_one_side(lines)
            for name, line in lines.items():
                matrices[name][dim], how = axis_matrix(
                    used[name][dim].values, line, axis, turn, stretch
                )
                said.append(f"{letter} = {'-' * (turn < 0)}{dim}: {how}")
        except InputError as error:
            raise InputError(f"its {dim}, for the case's {letter}, {error}") from None
        print(*dict.fromkeys(said), sep="\n")
    means = {}
    for part, (sign, name) in matches.items():
        print(f"{part} = {'-' * (sign < 0)}{name}")
        dataset = file.create_dataset(part, [len(axis.points) for axis in target.axes], float)
        try:
            means[part] = write_field(arrays[name], matrices[name], sign, dataset)
        except InputError as error:
            raise InputError(f"{name} {error}") from None
    return means


def add_base(file: Any, wholes: list[str], target: Target) -> None:
    for part, profile in base_profiles(wholes, target).items():
        if part not in file:
            raise InputError(f"--base: it has nothing for {part}")
        print(f"{part} gains the laminar profile, from {profile.min():.3g} to {profile.max():.3g}")
        dataset = file[part]
        for block in blocks(dataset.shape):
            dataset[block] = (dataset[block].T + profile[block]).T


def write_coordinates(file: Any, target: Target) -> None:
    """A field may have an axis's name, and keeps it."""
    datasets = list(file.values())
    for number, axis in enumerate(target.axes):
        if (letter := "xyz"[number]) not in file:
            file.create_dataset(letter, data=axis.points).make_scale(letter)
            for dataset in datasets:
                dataset.dims[number].attach_scale(file[letter])
