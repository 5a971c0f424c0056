"""Which of a file's lines of coordinates belong to which axes of its arrays."""

import itertools
import os
import re
from typing import Any

import numpy as np

from whorl.errors import InputError

COORDINATES = "x", "y", "z", "t", "time"
STAGGERED = re.compile(r"[xyz]_?([cfghmstuvw]|p1|[acf]{3}|(face|edge|node|center|centre)s?|stag)")
Arrays = dict[str, Any]


def last_part(path: str) -> str:
    return path.rsplit("/", 1)[-1]


def axis_of(path: str) -> str:
    """In small letters, and x for the staggered xu or x_face."""
    name = last_part(path).lower()
    return name[0] if STAGGERED.fullmatch(name) else name


def spelling(axis: str, paths: Any) -> str:
    return next((name for name in map(last_part, paths) if name.lower() == axis), axis)


def nearest(lines: Arrays, group: str) -> dict[str, Arrays]:
    """By axis: those of the group, or else of its nearest ancestor, or else of its nearest kin."""
    ranks, best = {}, dict[str, tuple[bool, int]]()
    for path in lines:
        *folders, name = path.split("/")
        shared = len(os.path.commonprefix([folders, group.split("/")]))
        ranks[path] = rank = shared == len(folders), shared
        best[name.lower()] = max(rank, best.get(name.lower(), rank))
    by_axis: dict[str, Arrays] = {}
    for path, rank in ranks.items():
        if rank >= max(best[last_part(path).lower()], best.get(axis_of(path), rank)):
            by_axis.setdefault(axis_of(path), {})[path] = lines[path]
    return {spelling(axis, each): each for axis, each in by_axis.items()}


def with_line(array: Any, dim: str, letter: str, lines: Arrays) -> Any:
    """A doubt is kept with the array, since it matters only if that is used."""
    paths = [path for path in lines if lines[path].size == array.sizes[dim]]
    first, *others = paths
    if not all(np.array_equal(lines[first], lines[path]) for path in others):
        array = array.assign_attrs(
            whorl_doubt=f"does not say whether its {letter} is {' or '.join(paths)}. Choose one "
            f"for all fields, as in --coordinates {first}. Fields on different points need "
            "dimension scales"
        )
    return array.assign_coords({dim: lines[first].values}).rename({dim: letter})


def with_lines(array: Any, lines: dict[str, Arrays], order: list[str] | None, name: str) -> Any:
    """Gives bare axes the file's lines x, y, z and t: by dimension, or else by length."""
    for letter, each in lines.items():
        for dim in array.dims:
            along = {path: line for path, line in each.items() if line.dims == (dim,)}
            if along and dim not in array.coords and not dim.startswith("dim_"):
                array = with_line(array, dim, letter, along)
    bare = [dim for dim in array.dims if dim.startswith("dim_") and array.sizes[dim] > 1]
    sizes = {letter: {line.size for line in each.values()} for letter, each in lines.items()}
    free = [letter for letter in lines if letter.lower() not in map(axis_of, array.dims)]
    for count in range(min(len(bare), len(free)), 1, -1):
        fits = [
            dict(zip(dims, letters, strict=True))
            for dims in itertools.combinations(bare, count)
            for letters in itertools.permutations(free, count)
            if all(array.sizes[dim] in sizes[n] for dim, n in zip(dims, letters, strict=True))
            and (not order or [n for n in order if n in letters] == list(letters))
        ]
        if len(fits) > 1:
            raise InputError(
                f"{name} does not name its axes, and their lengths leave a doubt. Give them from "
                f"the slowest to the fastest, as in --order {','.join(sorted(fits[0].values()))}. "
                "Fortran, Julia and MATLAB store them in reverse"
            )
        if fits:
            for dim, letter in fits[0].items():
                array = with_line(array, dim, letter, lines[letter])
            break
    return array


def with_coordinates(arrays: Arrays, order: list[str] | None, chosen: list[str]) -> Arrays:
    """Those of two dimensions or more. MATLAB's lines, of 1 × n or n × 1, are not among them."""
    lines = {
        path: array if array.ndim == 1 else array.squeeze(drop=True)
        for path, array in arrays.items()
        if axis_of(path) in COORDINATES and (array.ndim == 1 or sum(np.array(array.shape) > 1) == 1)
    }
    if unknown := [path for path in chosen if path not in lines]:
        raise InputError(f"--coordinates: it has no {unknown[0]}, but {', '.join(lines) or 'none'}")
    groups = {p: p.rpartition("/")[0] for p, a in arrays.items() if a.ndim > 1 and p not in lines}
    lines = {
        p: a for p, a in lines.items() if p in chosen or axis_of(p) not in map(axis_of, chosen)
    }
    near = {group: nearest(lines, group) for group in set(groups.values())}
    return {p: with_lines(arrays[p], near[group], order, p) for p, group in groups.items()}


def on_common_axes(arrays: Arrays) -> Arrays:
    """In a staggered file, xu becomes x. Each array keeps its own points."""
    dims = sorted({dim for array in arrays.values() for dim in array.dims if dim in array.coords})
    dims = [dim for dim in dims if axis_of(dim) in ("x", "y", "z")]
    if len(set(map(axis_of, dims))) == len(dims):
        return arrays
    names = {dim: name for dim in dims if (name := spelling(axis_of(dim), dims)) != dim}
    print("staggered:", ", ".join(f"{d} lies along {n}" for d, n in names.items()))
    return {
        path: array.reset_coords(drop=True).rename({d: names[d] for d in array.dims if d in names})
        if len(set(map(axis_of, array.dims))) == array.ndim
        else array
        for path, array in arrays.items()
    }
