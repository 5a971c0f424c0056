"""Which of a file's axes, times and arrays are the case's. Where that is in doubt, it asks."""

import itertools
import math
import re
from typing import Any

import numpy as np

from whorl.convert.coordinates import Arrays, last_part
from whorl.convert.interpolation import gap_line, is_even, is_same_side
from whorl.convert.target import Target
from whorl.errors import InputError

STEMS = {"velocity": ["u", "v", "vel"], "magnetic_field": ["b"], "buoyancy": ["b"]}
VELOCITY = {"x": "u", "y": "v", "z": "w"}
DERIVED = re.compile(r"p$|pressure|vorticity|omega")
TIMES = "t", "time", "sim_time"
Signed = tuple[int, str]


def signed(word: str) -> Signed:
    return -1 if word.startswith("-") else 1, word.removeprefix("-")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", last_part(name).lower())


def time_index(times: Any, time: str | None) -> int:
    held = f"its times run from {times[0]:g} to {times[-1]:g}"
    if time is None and len(times) > 1:
        raise InputError(f"{held}. Choose with --time T, or --time last")
    misses = np.abs(times - (times[-1] if time is None or time == "last" else float(time)))
    if not misses.min() <= np.abs(np.diff(times)).max(initial=1e-4 * abs(times[0])) / 2:
        raise InputError(f"{held}, and none is near {time}")
    return int(misses.argmin())


def at_one_time(arrays: Arrays, time: str | None, indices: dict[str, int]) -> Arrays:
    """Leaves out the dimensions of one point too."""
    taken, chosen = set(), {}
    for name, array in arrays.items():
        picks = {dim: 0 for dim in array.dims if array.sizes[dim] == 1}
        for dim in array.dims:
            if dim in indices or dim.lower() in TIMES:
                picks[dim] = indices[dim] if dim in indices else time_index(array[dim].values, time)
                taken.add(f"taking {dim} = {array[dim].values[picks[dim]]}")
        chosen[name] = array.isel(picks, drop=True)
    if time is not None and not taken:
        raise InputError("it has no dimension of time, so leave out --time")
    for line in sorted(taken):
        print(line)
    return chosen


def default_axes(array: Any, dims: list[str], target: Target) -> list[Signed]:
    """In the order of the alphabet, but with the one between walls first."""
    ask = f"Give those that become the case's {', '.join('xyz'[: len(dims)])}, as in --axes"
    normals = dims[:1]
    if target.axes[0].is_gap:
        points, gap = {dim: np.sort(array[dim].values) for dim in dims}, target.axes[0].side
        normals = [dim for dim in dims if not is_even(points[dim])]
        normals = normals or [d for d in dims if is_same_side(gap_line(points[d], gap).side, gap)]
    if len(normals) != 1 or any(dim.lower() not in ("x", "y", "z") for dim in dims):
        raise InputError(f"its axes leave a doubt. {ask} {','.join(dims)}")
    order = normals + [dim for dim in dims if dim not in normals]
    if dims.index(order[0]) == 1 and target.may_be_chiral():
        raise InputError(
            f"its {order[0]} lies across the walls, and a swap of two axes mirrors the flow, which "
            f"matters under rotation or a curl. {ask} {','.join(order)} for the mirror image, "
            f"or --axes {','.join(order[:-1])},-{order[-1]} for the flow itself"
        )
    return [(1, dim) for dim in order]


def match_axes(arrays: Arrays, target: Target, given: list[str] | None) -> list[Signed]:
    def merit(array: Any) -> tuple[int, int, int]:
        usual = [dim for dim in array.dims if dim.lower() in ("x", "y", "z")]
        return len(set(array.dims) & set(array.coords)), -array.ndim, len(usual)

    array = max(arrays.values(), key=merit)
    dims = sorted((dim for dim in array.dims if dim in array.coords), key=str.lower)
    held, count = f"it has coordinates along {', '.join(dims) or 'no axis'}", len(target.axes)
    if len(dims) != count or array.ndim != count:
        further = [dim for dim in array.dims if dim.lower() not in ("x", "y", "z")] or dims
        cure = f". Take one index, as in --at {further[-1]}=0" * (len(dims) >= count)
        raise InputError(f"{held}, of {array.ndim} dimensions, but the case has {count}{cure}")
    spelt = {dim.lower(): dim for dim in dims}
    axes = [(sign, spelt.get(name.lower(), name)) for sign, name in map(signed, given or [])]
    axes = axes or default_axes(array, dims, target)
    if sorted(dim for _, dim in axes) != sorted(dims):
        raise InputError(f"{held}, and --axes must name each of them once")
    if np.linalg.det([[sign * (dim == each) for each in dims] for sign, dim in axes]) < 0:
        print("these axes give the flow's mirror image")
    return axes


def spellings(whole: str, along: list[str], arrays: Arrays, known: list[str]) -> list[set[str]]:
    """A component's usual names. A symmetric tensor's two orders come one after the other."""
    letter = VELOCITY.get("".join(along).lower())
    if whole == "velocity" and letter and "u" in map(plain, arrays):
        return [{letter}]  # beside these, Dedalus 2's uz is a derivative
    stems = [whole, *(stem for stem in STEMS.get(whole, []) if along or stem not in known)]
    return [{stem + "".join(order) for stem in stems} for order in (along, along[::-1])]


def find(part: str, names: list[set[str]], arrays: Arrays) -> str | None:
    """Groups, letter case and underscores count only where they decide."""
    for alike, form in itertools.product(names, (lambda name: name, plain)):
        found = [name for name in arrays if form(name) in map(form, alike)]
        if len(found) > 1:
            ask = f"Choose, as in --names {part}={found[0]}"
            raise InputError(f"{part} may be {' or '.join(found)}. {ask}")
        if found:
            return found[0]
    return None


def refuse_other_axes(name: str, array: Any, axes: list[Signed]) -> None:
    held = ", ".join(dim for dim in array.dims if dim in array.coords) or "no axis"
    raise InputError(
        f"{name} has coordinates along {held}, but others along {', '.join(d for _, d in axes)}. "
        "Staggered axes are supported only with coordinates, and names such as xu or x_face"
    )


def match_names(
    every: Arrays, target: Target, axes: list[Signed], given: dict[str, str]
) -> dict[str, Signed]:
    """The array of each component that the file has. Components turn with the axes."""
    every = {name: array for name, array in every.items() if array.ndim == len(axes)}
    arrays = {n: a for n, a in every.items() if all(d in a.indexes for _, d in axes)}
    known = list(dict.fromkeys([*target.fields, *itertools.chain(*target.fields.values())]))
    if unknown := [name for name in given if name not in known]:
        raise InputError(f"--names: the case has no {unknown[0]}, but {', '.join(known)}")
    held = f"On {', '.join(dim for _, dim in axes)} it holds {', '.join(arrays)}"
    matches, lacking = {}, []
    for whole, parts in target.fields.items():
        for number, part in enumerate(parts):
            letters = "xyz"[number] if len(parts) == len(axes) else part.removeprefix(whole)[1:]
            along = [axes["xyz".index(letter)] for letter in letters]
            dims = [dim for _, dim in along]
            wanted = given.get(part, given.get(whole))
            if wanted == "none" and whole != "velocity":
                continue
            names = (
                [{given[part]}] if part in given else spellings(wanted or whole, dims, every, known)
            )
            if name := find(part, names, arrays):
                matches[part] = math.prod(sign for sign, _ in along), name
            elif name := find(part, names, every):
                refuse_other_axes(name, every[name], axes)
            elif whole == "velocity" or wanted:
                raise InputError(f"{part} is missing. {held}. Say which, as in --names {part}=NAME")
            else:
                lacking.append(part)
    used = [name for _, name in matches.values()]
    spare = [name for name in arrays if name not in used and not DERIVED.match(plain(name))]
    if lacking and (spare or not matches):
        raise InputError(
            f"nothing is named {', '.join(lacking)}. {held}. Say which, as in --names "
            f"{lacking[0]}={[*spare, 'NAME'][0]}, or leave it out with {lacking[0]}=none"
        )
    for part, (_, name) in matches.items():
        if doubt := arrays[name].attrs.get("whorl_doubt"):
            raise InputError(f"{name} {doubt}")
        if used.count(name) > 1 and part not in given:
            raise InputError(f"{name} may be {part} or another. Say which with --names {part}=NAME")
    return matches
