"""Reads a table to compare with: some of the series against time, or spectra against k."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .common import BadInput, Columns, Values, read_text

LARGEST_BYTES = 256 << 20
COMMENT = "#%!"
TIME_NAMES = ("time", "t")
WAVENUMBER_NAMES = ("k", "wavenumber")


@dataclass
class Reference:
    series: Columns = field(default_factory=dict)  # "time", and columns of series.csv
    k: Values = field(default_factory=lambda: np.zeros(0))
    spectra: Columns = field(default_factory=dict)  # by label


def numbers_in(line: str) -> list[float] | None:
    """None unless the line is a row of numbers."""
    line = re.split(f"[{COMMENT}]", line)[0].replace('"', "").strip().rstrip(",;")
    if ";" in line or re.search(r"\d\s+[-+\d]", line):
        # Where something else parts the numbers, a comma within one is its decimal point.
        line = re.sub(r"(?<=\d),(?=\d)", ".", line)
    cells = re.split(r"\s*[,;]\s*| *\t *| +", re.sub(r"(?<=[\d.])[dD]", "e", line))
    try:
        return [float(cell) for cell in cells]
    except ValueError:
        return None


def read_table(path: Path) -> tuple[list[str], Values]:
    """The lines above the numbers, and the numbers by column."""
    if path.stat().st_size > LARGEST_BYTES:
        raise BadInput(f"{path} is larger than {LARGEST_BYTES >> 20} MiB")
    above: list[str] = []
    rows: list[list[float]] = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        content = line.strip(' \t,;"')
        row = numbers_in(line)
        if not content or (rows and content[0] in COMMENT):
            continue
        if rows and (row is None or len(row) != len(rows[0])):
            raise BadInput(
                f"{path}:{number}: expected {len(rows[0])} numbers, as in the rows above"
            )
        if row and len(row) > 1:
            rows.append(row)
        elif re.match(r"[-+.]?\d[-+.,;\deEdD\s]*[,;\s][-+.,;\deEdD\s]*$", content):
            raise BadInput(f"{path}:{number}: a number is missing or malformed")
        else:
            above.append(line.strip().lstrip(COMMENT))
    if not rows:
        raise BadInput(f"{path} has no rows of two numbers or more")
    return above, np.array(rows).T


def plain_name(heading: str) -> str:
    """'Dissipation rate (-dE/dt)' is dissipation, and 'Kinetic energy' is energy."""
    words = re.findall(r"[^\W_]+", re.split(r"[(\[]", heading)[0].lower())
    return "_".join(word for word in words if word not in ("rate", "kinetic"))


def find_headings(above: list[str], count: int) -> list[str]:
    """From the last line that names the columns, time or k among them. Empty if none does."""
    for line in reversed(above):
        for separator in (r"\t", ";", ",", r"\|", r"\s-\s", r"\s{2,}", r"\s+(?![(\[\s])"):
            parts = (part.strip(' \t"') for part in re.split(separator, line))
            headings = [part for part in parts if part]
            names = [plain_name(heading) for heading in headings]
            if len(names) == count and (set(names) & {*TIME_NAMES} or names[0] in WAVENUMBER_NAMES):
                return headings
    return []


def series_reference(path: Path, names: list[str], table: Values, known: list[str]) -> Reference:
    by_plain_name = {plain_name(name): name for name in known} | dict.fromkeys(TIME_NAMES, "time")
    series: Columns = {}
    for name, column in zip(names, table, strict=True):
        if by_plain_name.get(name) in series:
            raise BadInput(f"{path} has two columns for {by_plain_name[name]}")
        if name in by_plain_name:
            series[by_plain_name[name]] = column
    if len(series) < 2:
        raise BadInput(f"{path}: none of {', '.join(names)} is a column of series.csv beside time")
    return Reference(series=series)


def read_reference(path: Path, known: list[str]) -> Reference:
    """`known` names the columns of the run's series."""
    above, table = read_table(path)
    headings = find_headings(above, len(table))
    names = [plain_name(heading) for heading in headings]
    if names and names[0] not in WAVENUMBER_NAMES:
        return series_reference(path, names, table, known)
    if not names and (table[0, 0] <= 0 or re.search(r"(?i)\btime\b", " ".join(above))):
        raise BadInput(
            f"{path}: cannot tell what its {len(table)} columns hold. Name each in a line above "
            "them, as in 'time energy dissipation' or 'k E'."
        )
    labels = headings[1:] or [f"column {number + 1}" for number in range(1, len(table))]
    if len(labels) == 1:
        return Reference(k=table[0], spectra={"reference": table[1]})
    spectra = zip(labels, table[1:], strict=True)
    return Reference(k=table[0], spectra={f"reference, {label}": one for label, one in spectra})
