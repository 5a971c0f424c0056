"""What a case needs of a start, as Whorl's library reads it."""

import ctypes
import json
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml

from whorl._library import check, library
from whorl.errors import InputError
from whorl.flow import Flow, _request

VISITOR = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_char_p)
LAMINAR_KEYS = "problem box parameters definitions fields equations walls physics".split()


@dataclass
class Axis:
    is_gap: bool
    side: float
    points: Any


class Target:
    """`fields` has the components of each whole field, and `runs` the settings of each run."""

    def __init__(self, path: str, overrides: Sequence[str]) -> None:
        texts: list[tuple[bytes, bytes]] = []
        name, _, words, _ = _request(path, overrides)
        check(library().glue_outline(name, words, VISITOR(lambda *pair: texts.append(pair))))
        if len({outline for outline, _ in texts}) > 1:
            raise InputError(
                f"the runs of {path} differ in their grid, box or fields, so no start fits them "
                "all. Choose one with KEY=VALUE"
            )
        self.runs = [yaml.safe_load(text) for _, text in texts]
        self.axes: list[Axis] = []
        self.fields: dict[str, list[str]] = {}
        for line in texts[0][0].decode().splitlines():
            what, kind, first, *rest = line.split("\t")
            if what == "axis":
                self.axes.append(Axis(kind == "gap", float(first), np.array(rest, float)))
            else:
                self.fields.setdefault(kind, []).append(first)

    def may_be_chiral(self) -> bool:
        """Whether a flow's mirror image may obey other equations."""
        own = json.dumps([[run.get("equations"), run.get("definitions")] for run in self.runs])
        rotates = any(
            np.any(np.array(run.get("physics", {}).get("rotation", 0), float)) for run in self.runs
        )
        has_equations = any("equations" in run for run in self.runs)
        return rotates or has_equations and any(f in own for f in ("curl", "cross", "vorticity"))

    def laminar_profiles(self, run: dict[str, Any]) -> dict[str, Any]:
        """Each field of `initial.kind: laminar` across the gap, from a flow with few points."""
        # A pattern on a wall needs the case's own points, or it would alias into the mean.
        formulas = json.dumps([run.get("walls"), run.get("definitions")])
        names = re.findall(r"\\.|[A-Za-z_]\w*", formulas)
        grid = [
            len(axis.points) if axis.is_gap or letter in names else min(len(axis.points), 16)
            for letter, axis in zip("xyz", self.axes, strict=False)
        ]
        case = {key: run[key] for key in LAMINAR_KEYS if key in run}
        case |= {"grid": grid, "device": "cpu", "initial": {"kind": "laminar"}, "time": {"end": 1}}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # they are of that small grid
            with Flow(case) as flow:
                return {name: flow.get(name).reshape(grid[0], -1).mean(1) for name in flow.fields}
