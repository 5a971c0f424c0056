"""Makes a start file for a case from Channelflow's, Dedalus's, or any file with coordinates."""

import argparse
import json
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

import h5py

from whorl.convert.base_flow import find_departures
from whorl.convert.coordinates import on_common_axes
from whorl.convert.matching import at_one_time, match_axes, match_names
from whorl.convert.reading import components, read
from whorl.convert.target import Target
from whorl.convert.writing import add_base, write_coordinates, write_fields
from whorl.errors import Error, InputError


def words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]


def pairs(text: str) -> list[tuple[str, str]]:
    return [(key, value) for key, value in (word.split("=", 1) for word in words(text))]


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m whorl.convert", description=__doc__)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("case", metavar="CASE.yaml")
    add("start", type=Path, metavar="START.h5")
    add("overrides", nargs="*", default=[], metavar="KEY=VALUE", help="as for whorl run")
    add("--axes", type=words, metavar="A,B,C", help="those that become x, y, z; -C reverses one")
    add(
        "--names", type=pairs, action="extend", default=[], metavar="FIELD=NAME,...", help="or none"
    )
    add("--time", metavar="T", help="the time nearest to T, or last")
    add("--at", type=pairs, action="extend", default=[], metavar="DIM=INDEX,...", help="of others")
    add("--order", type=words, metavar="A,B,C", help="of the stored axes, if they have no names")
    add("--coordinates", type=words, default=[], metavar="PATH,...", help="if several would fit")
    add("--base", type=words, metavar="FIELD,...", help="add their laminar profiles; or none")
    add("--stretch", action="store_true", help="fit a box of another size to the case's")
    add("--force", action="store_true", help="replace START.h5")
    return parser.parse_intermixed_args(arguments)


def convert(options: argparse.Namespace, target: Target, file: Any) -> None:
    code, arrays = read(options.file, options.order, options.coordinates)
    print(f"reading {options.file} ({code})")
    if not arrays:
        raise InputError("it has no array of two dimensions or more")
    arrays = at_one_time(arrays, options.time, {dim: int(index) for dim, index in options.at})
    arrays = {n: a for item in on_common_axes(arrays).items() for n, a in components(*item).items()}
    axes = match_axes(arrays, target, options.axes)
    matches = match_names(arrays, target, axes, dict(options.names))
    means = write_fields(file, arrays, matches, axes, target, options.stretch)
    write_coordinates(file, target)
    if options.base is None and target.axes[0].is_gap:
        options.base = find_departures(means, target, is_usual=code == "Channelflow")
    if options.base and options.base != ["none"]:
        add_base(file, options.base, target)
    elif target.axes[0].is_gap:
        print("the fields are taken as whole, so no laminar profile is added")
    if ignored := [name for name in arrays if all(name != used for _, used in matches.values())]:
        print("not used:", ", ".join(ignored))
    if lacking := [p for parts in target.fields.values() for p in parts if p not in matches]:
        print("left to the case:", ", ".join(lacking))


def make_start(options: argparse.Namespace) -> None:
    start, target = options.start, Target(options.case, options.overrides)
    if start.exists() and any(
        Path(p).exists() and start.samefile(p) for p in (options.file, options.case)
    ):
        raise InputError(f"{start} is also an input. Give the start another name")
    if os.path.lexists(start) and not options.force:
        raise InputError(f"{start} exists. Give another name, or replace it with --force")
    if set(options.base or []) - {"none", *(target.fields if target.axes[0].is_gap else [])}:
        raise InputError(f"--base takes none, or between walls some of {', '.join(target.fields)}")
    start.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", f"{start.name}.", start.parent) as folder:
        with h5py.File(Path(folder, "start.h5"), "w", locking=False) as file:
            try:
                convert(options, target, file)
            except (ValueError, IndexError, OSError) as error:
                raise InputError(f"{options.file}: {error}") from error
        if os.path.lexists(start) and not options.force:
            raise InputError(f"{start} has appeared meanwhile, and is left alone")
        os.replace(Path(folder, "start.h5"), start)
    path = (
        start
        if re.fullmatch(r"[\w./-]+", str(start))
        else json.dumps(str(start), ensure_ascii=False)
    )
    run = [
        "whorl",
        "run",
        options.case,
        *options.overrides,
        "initial.kind=file",
        f"initial.path={path}",
    ]
    print(f"wrote {start}. Start from it with\n    {shlex.join(run)}")


def main(arguments: list[str]) -> int:
    try:
        make_start(parse(arguments))
    except (Error, OSError) as error:
        print(f"whorl.convert: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
