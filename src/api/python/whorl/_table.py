"""Reads a table of numbers as people save it, or names what leaves it in doubt."""

import csv
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .errors import InputError

# A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment.
COMMENT = r"#(?!N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?)|%|(?<!\w)!"
LONGEST_PREAMBLE = 20  # lines
HEADING_SEPARATORS = (r"\t", ";", ",", r"\|", r"\s[-–—]\s", r"\s{2,}", r"\s+(?![(\[\s])")


def cells_in(line: str) -> list[str]:
    line = re.split(COMMENT, line)[0].replace('"', "").replace("−", "-").strip().rstrip(",;")
    # Where something else parts the numbers, a comma within one belongs to it.
    has_other = ";" in line or re.search(r"\d\s+[-+\d]", line)
    comma = r"(?:(?<!\d),|,(?!\d))" if has_other else ","
    return re.split(rf"\s*(?:{comma}|;)\s*| *\t *| +", line)


def numbers_among(cells: list[str]) -> list[float]:
    with suppress(ValueError):
        return list(map(float, cells))
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(float(re.sub(r"(?<=[\d.])[dD]", "e", cell).replace(",", ".")))
    return numbers


def check_commas(path: Path, commas: list[tuple[int, str]], has_points: bool) -> None:
    """The comma of 1,250 marks decimals only if another number shows that, and none has a point."""
    doubtful = all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas)
    if commas and (doubtful or has_points):
        raise InputError(
            f"{path}:{commas[0][0]}: it is ambiguous whether the comma in {commas[0][1]} marks "
            "decimals or thousands; write it with a decimal point"
        )


def find_headings(above: list[str], count: int, is_axis: Callable[[str], bool]) -> list[str]:
    """From the last line that names the columns, an axis among them. Empty if none does."""
    for line in reversed(above):
        if re.search(r"(?i)\b(vs|versus|against)\b", line):
            continue  # a title, whose words may happen to be as many as the columns
        for separator in HEADING_SEPARATORS:
            parts = re.split(separator, re.sub(f"^(?:{COMMENT})+", "", line))
            headings = [heading for part in parts if (heading := part.strip(' \t"'))]
            if len(headings) == count and any(map(is_axis, headings)):
                return headings
    return []


def without_notes(lines: list[str], is_axis: Callable[[str], bool]) -> list[str]:
    """A spreadsheet's table, less the columns under its header that hold no number at all."""
    for place, line in enumerate(lines[:LONGEST_PREAMBLE]):
        mark = max("\t;,", key=line.count)
        if mark in line and any(map(is_axis, line.split(mark))) and not re.match(COMMENT, line):
            with suppress(csv.Error):
                header, *rows = csv.reader(lines[place:], delimiter=mark)
                kept = [
                    i for i in range(len(header)) if any(numbers_among(r[i : i + 1]) for r in rows)
                ]
                if 1 < len(kept) < len(header) and all(len(row) <= len(header) for row in rows):
                    table = (mark.join(r[i] for i in kept if i < len(r)) for r in (header, *rows))
                    return [*lines[:place], *table]
    return lines


def read_table(
    path: Path, text: str, is_axis: Callable[[str], bool]
) -> tuple[list[str], list[str], Any]:
    """The lines above the numbers, the columns' headings if it has them, and the columns."""
    above: dict[int, str] = {}
    rows: list[list[float]] = []
    commas, has_points = [], False
    for number, line in enumerate(without_notes(text.splitlines(), is_axis), 1):
        content = line.strip(' \t,;"')
        if not content or (rows and re.match(COMMENT, content)):
            continue
        cells = cells_in(line)
        row = numbers_among(cells)
        if rows and not len(row) == len(cells) == len(rows[0]):
            raise InputError(
                f"{path}:{number}: expected {len(rows[0])} numbers, as in the rows above"
            )
        if len(row) == len(cells) > 1:
            rows.append(row)
            commas += [(number, cell) for cell in cells if "," in cell]
            has_points = has_points or any("." in cell for cell in cells)
        elif re.match(r"[-+.]?\d[-+.,;\deEdD\s]*[,;\s][-+.,;\deEdD\s]*$", content):
            raise InputError(f"{path}:{number}: a number is missing or malformed")
        else:
            above[number] = line.strip()
    if not rows:
        raise InputError(f"{path} has no rows of two numbers or more, with no text beside them")
    width, lines = len(rows[0]), list(above.values())
    # A first row with a cell such as n/a must not pass for a title, and be dropped.
    if lines and 2 * len(numbers_among(cells_in(lines[-1]))) >= width:
        if not find_headings(lines[-1:], width, is_axis):
            raise InputError(
                f"{path}:{max(above)}: expected {width} numbers. If this line is a title, put # "
                "before it"
            )
    check_commas(path, commas, has_points)
    return lines, find_headings(lines, width, is_axis), np.array(rows).T
