"""Reads the files in particles/, one at a time, and keeps only what is drawn."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from .averages import from_time
from .common import BadInput, Values
from .hdf5 import numbered_files, open_hdf5, require, require_number

MOST_SAMPLED, MOST_FOLLOWED, MOST_SHOWN = 20_000, 12, 2_000_000
MOST_POOLED_FILES = 100
# A checksum takes the whole array, of which a large family's pictures need little.
MOST_VERIFIED = 3_000_000
VECTORS = ("position", "velocity", "fluid_velocity")


def family_names(file: Any) -> list[str]:
    return [
        name for name in file if isinstance(file[name], h5py.Group) and "position" in file[name]
    ]


def check_particles(file: Any) -> None:
    require_number(file, "time")
    for name in family_names(file):
        count, axes = require(file, f"{name}/position", (None, None)).shape
        for vector in (*VECTORS, *{"acceleration"} & set(file[name])):
            require(file, f"{name}/{vector}", (count, 2 if axes == 2 else 3))


def open_particles(path: Path) -> Any:
    return open_hdf5(path, "particles", check_particles, MOST_VERIFIED)


def sample(dataset: Any, most: int) -> Values:
    """Evenly spread, since a user's own particles may be in order."""
    return np.asarray(dataset[:: -(-len(dataset) // most)], dtype=float)


def correlation(a: Values, b: Values) -> float:
    """Of the departures from each one's mean over the particles."""
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    size = np.sqrt(np.sum(a**2) * np.sum(b**2))
    return float(np.sum(a * b) / size) if size > 0 else np.nan


@dataclass
class Family:
    """Its history since the first file that has it."""

    first: dict[str, Values]
    times: list[float] = field(default_factory=list)
    paths: list[Values] = field(default_factory=list)  # of the few that are followed
    signals: list[Values] = field(default_factory=list)  # the fluid's velocity at those
    dispersion: list[float] = field(default_factory=list)
    correlation: list[float] = field(default_factory=list)
    accelerations: list[Values] = field(default_factory=list)

    @property
    def is_fixed(self) -> bool:
        return len(self.times) > 1 and not any(self.dispersion)

    def add(self, time: float, now: dict[str, Values]) -> None:
        self.times.append(time)
        self.paths.append(now["position"][:MOST_FOLLOWED].copy())
        self.signals.append(now["fluid_velocity"][:MOST_FOLLOWED].copy())
        moved = now["position"] - self.first["position"]
        self.dispersion.append(float(np.sum(moved**2) / len(moved)))
        self.correlation.append(correlation(self.first["velocity"], now["velocity"]))


@dataclass
class Particles:
    files: dict[float, Path]  # by time
    families: dict[str, Family]


def read_particles(directory: Path, start: float | None) -> Particles:
    """From `start` on. Accelerations are pooled over that span, or else are the last."""
    paths = numbered_files(directory / "particles")
    stride = len(paths) if start is None else -(-len(paths) // MOST_POOLED_FILES)
    pooled = set(paths[::-1][:: max(stride, 1)])
    particles = Particles({}, {})
    for path in paths:
        with open_particles(path) as file:
            time = float(file.attrs["time"])
            if start is not None and from_time(np.array([time]), start).start and path != paths[-1]:
                continue
            particles.files[time] = path
            for name in family_names(file):
                now = {vector: sample(file[name][vector], MOST_SAMPLED) for vector in VECTORS}
                family = particles.families.setdefault(name, Family(now))
                if now["position"].shape != family.first["position"].shape:
                    raise BadInput(f"{path}: /{name} is not the family of the files before")
                family.add(time, now)
                if path in pooled and "acceleration" in file[name]:
                    family.accelerations.append(sample(file[name]["acceleration"], MOST_SAMPLED))
    return particles


def read_positions(path: Path) -> dict[str, Values]:
    with open_particles(path) as file:
        return {name: sample(file[name]["position"], MOST_SHOWN) for name in family_names(file)}
