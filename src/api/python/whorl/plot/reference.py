"""A table to compare with: series against time, spectra against k, or profiles against y."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .._table import find_headings, read_table
from ..errors import InputError
from .averaging import Values

LARGEST_BYTES = 256 << 20
TIME_NAMES = ("time", "t")
WAVENUMBER_NAMES = ("k", "kappa", "κ", "wavenumber")
# The distance from a wall, best first: as channel papers call it, and as Whorl does.
DISTANCE_NAMES = ("y+", "x+", "y/h", "x/h", "y", "x")
# How papers spell a profile, and its name here.
PROFILE_NAMES = {
    r"(?:mean)?([uvw])(?:mean|bar|avg)?": r"\1",
    r"([uvw])'?rms|rms([uvw])'?|([uvw])'": r"\1\2\3_rms",
    r"(-?)r?([uvw])'?([uvw])'?": r"\1\2\3",
    r"var([uvw])|([uvw])'2": r"\1\1\2\2",
}
SKIPPED = "skip"
OFFER = (
    "Name its columns in order with --columns, as in --columns time,energy,dissipation or "
    f"--columns k,E or --columns y+,U+. One that is named {SKIPPED} is left out"
)


@dataclass
class Reference:
    """Only one kind of curves is not empty."""

    axis: Values = field(default_factory=lambda: np.zeros(0))
    series: dict[str, Values] = field(default_factory=dict)  # by column
    spectra: dict[str, Values] = field(default_factory=dict)  # by label
    profiles: dict[str, Values] = field(default_factory=dict)  # in a paper's names: u, v_rms, uv
    distance: str = ""  # what the profiles' axis is: y+, y/h or y
    in_wall_units: bool = False  # the profiles are

    def __str__(self) -> str:
        if self.profiles:
            units = "wall units" if self.in_wall_units else "the run's units"
            return f"{', '.join(sorted(self.profiles))} in {units}, against {self.distance}"
        return "k and E(k)" if self.spectra else ", ".join(["time", *sorted(self.series)])


def plain_name(heading: str) -> str:
    """'Dissipation rate (-dE/dt)' is dissipation, and 'Kinetic energy' is energy."""
    words = re.findall(r"[^\W_]+", re.split(r"[(\[]", heading)[0].lower())
    return "_".join(word for word in words if word not in ("rate", "kinetic"))


def symbol(heading: str) -> str:
    """'$y^+$' and 'yplus' are y+, 'y/delta' is y/h, and 'rms(u) [m/s]' is rmsu."""
    text = re.sub(r"\[.*|(?<!rms)(?<!var)(?<!mean)\(.*", "", heading.lower())
    text = re.sub(r"[\s^{}_<>⟨⟩$\\()]", "", text)
    return re.sub("/(delta|δ)", "/h", re.sub("plus|⁺", "+", text)).replace("′", "'")


def is_axis(heading: str) -> bool:
    return plain_name(heading) in TIME_NAMES + WAVENUMBER_NAMES or symbol(heading) in DISTANCE_NAMES


def profile_name(heading: str, is_whorls: bool) -> str:
    """Whorl's u is a paper's v. A heading that is no velocity may name a scalar."""
    text = symbol(heading).replace("+", "")
    for pattern, name in PROFILE_NAMES.items():
        if match := re.fullmatch(pattern, text):
            found = match.expand(name)
            found = found.translate(str.maketrans("uv", "vu")) if is_whorls else found
            return found.replace("vu", "uv")
    return plain_name(heading)


def matched(
    path: Path, names: list[str], table: Values, known: list[str], is_given: bool
) -> dict[str, Values]:
    """The columns that are known. A file may name anything, but --columns only by a slip."""
    by_name = {name.lower().rstrip("_"): name for name in reversed(known)}
    by_name = {plain_name(name): name for name in known} | by_name
    found: dict[str, Values] = {}
    for name, column in zip(names, table, strict=True):
        if by_name.get(name) in found:
            raise InputError(f"{path} has two columns for {by_name[name]}. {OFFER}")
        if name in by_name:
            found[by_name[name]] = column
        elif is_given:
            raise InputError(
                f"--columns: the run has no column '{name}'. Give {SKIPPED} to leave it out, or "
                f"one of {', '.join(known)}"
            )
    if not found:
        raise InputError(
            f"{path}: none of its headings ({', '.join(names)}) names a quantity of this run. "
            + OFFER
        )
    return found


def profile_reference(
    path: Path, headings: list[str], table: Values, scalars: list[str], is_given: bool
) -> Reference:
    symbols = [symbol(heading) for heading in headings]
    distance = next(name for name in DISTANCE_NAMES if name in symbols)
    others = [i for i, name in enumerate(symbols) if name not in DISTANCE_NAMES]
    # Where only some are marked as in wall units, the rest are in others.
    marked = [i for i in others if "+" in symbols[i]]
    in_wall_units = bool(marked) or "+" in distance
    names = [profile_name(headings[i], "x" in distance) for i in marked or others]
    known = ["u", "w", "u_rms", "v_rms", "w_rms", "uu", "vv", "ww", "uv", "-uv"]
    known += [] if in_wall_units else scalars
    profiles = matched(path, names, table[marked or others], known, is_given)
    if "-uv" in profiles:
        profiles["uv"] = -profiles.pop("-uv")
    for c in "uvw":
        if c + c in profiles:
            profiles.setdefault(f"{c}_rms", np.sqrt(np.maximum(profiles.pop(c + c), 0)))
    axis, distance = table[symbols.index(distance)], distance.replace("x", "y")
    return Reference(axis, profiles=profiles, distance=distance, in_wall_units=in_wall_units)


def given_headings(path: Path, columns: str, table: Values) -> tuple[list[str], Values]:
    headings = re.split(r"\s*,\s*" if "," in columns else r"\s+", columns.strip())
    kept = [i for i, heading in enumerate(headings) if plain_name(heading) != SKIPPED]
    if len(headings) != len(table):
        raise InputError(
            f"--columns gives {len(headings)} names, but {path} has {len(table)} columns"
        )
    if not any(map(is_axis, headings)):
        raise InputError("--columns must name one column time or k, or y+ between walls")
    if len(kept) < 2:
        raise InputError("--columns leaves nothing to draw")
    return [headings[i] for i in kept], table[kept]


def is_bare_spectrum(above: list[str], table: Values) -> bool:
    """Fewer names than columns may mean that numbers such as 1,250 were split."""
    is_split = any(find_headings(above[-1:], count, is_axis) for count in range(2, len(table)))
    return not (
        is_split or table[0, 0] <= 0 or re.search(r"(?i)\btime\b|\by\^?\+", " ".join(above))
    )


def spectra_reference(headings: list[str], table: Values, place: int) -> Reference:
    labels = headings or [f"column {number + 1}" for number in range(len(table))]
    spectra = {f"reference, {labels[i]}": table[i] for i in range(len(table)) if i != place}
    return Reference(
        table[place], spectra={"reference": table[1 - place]} if len(table) == 2 else spectra
    )


def read_reference(
    path: Path, series: list[str], columns: str | None = None, scalars: list[str] | None = None
) -> Reference:
    """`series` names the run's columns, `columns` the table's, and `scalars` the run's profiles."""
    if path.stat().st_size > LARGEST_BYTES:
        raise InputError(f"{path} is larger than {LARGEST_BYTES >> 20} MiB")
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    above, headings, table = read_table(path, text, is_axis)
    if is_given := columns is not None:
        headings, table = given_headings(path, str(columns), table)
    names = ["time" if name in TIME_NAMES else name for name in map(plain_name, headings)]
    wavenumbers = [i for i, name in enumerate(names) if name in WAVENUMBER_NAMES]
    distances = [i for i, heading in enumerate(headings) if symbol(heading) in DISTANCE_NAMES]
    # Beside a first column y+, T is a temperature and k an energy.
    if distances[:1] == [0] or (distances and not wavenumbers and "time" not in names):
        reference = profile_reference(path, headings, table, scalars or [], is_given)
    elif "time" in names and wavenumbers[:1] != [0]:
        if names.count("time") > 1:
            raise InputError(f"{path} has two columns for time. {OFFER}")
        others = [i for i, name in enumerate(names) if name != "time"]
        found = matched(path, [names[i] for i in others], table[others], series, is_given)
        reference = Reference(table[names.index("time")], series=found)
    elif names or is_bare_spectrum(above, table):
        reference = spectra_reference(headings, table, (wavenumbers or [0])[0])
    else:
        raise InputError(f"{path}: cannot tell what its {len(table)} columns hold. {OFFER}")
    if not np.isfinite(reference.axis).all():  # any other column may have gaps
        name = reference.distance or ("k" if reference.spectra else "time")
        raise InputError(f"{path}: a value of {name} is not finite")
    return reference
