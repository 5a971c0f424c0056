"""Reads a table to compare with: some of the series against time, or spectra against k."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from .common import BadInput, Columns, Values, read_text

LARGEST_BYTES = 256 << 20
# A spreadsheet's errors, such as #N/A and #DIV/0!, start no comment.
COMMENT = r"#(?!N/A|DIV/0!|VALUE!|REF!|NUM!|NAME\?)|%|(?<!\w)!"
TIME_NAMES = ("time", "t")
WAVENUMBER_NAMES = ("k", "kappa", "κ", "wavenumber")
SKIPPED = "skip"
OFFER = (
    "Name its columns in order with --columns, as in --columns time,energy,dissipation or "
    f"--columns k,E. One that is named {SKIPPED} is left out"
)


@dataclass
class Reference:
    series: Columns = field(default_factory=dict)  # "time", and columns of series.csv
    k: Values = field(default_factory=lambda: np.zeros(0))
    spectra: Columns = field(default_factory=dict)  # by label


def cells_in(line: str) -> list[str]:
    line = re.split(COMMENT, line)[0].replace('"', "").strip().rstrip(",;")
    # Where something else parts the numbers, a comma within one belongs to it.
    has_other = ";" in line or re.search(r"\d\s+[-+\d]", line)
    comma = r"(?:(?<!\d),|,(?!\d))" if has_other else ","
    return re.split(rf"\s*(?:{comma}|;)\s*| *\t *| +", line)


def numbers_among(cells: list[str]) -> list[float]:
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(float(re.sub(r"(?<=[\d.])[dD]", "e", cell).replace(",", ".")))
    return numbers


def check_commas(path: Path, rows: dict[int, list[str]]) -> None:
    """The comma of 1,250 marks decimals only if another number shows that, and none has a point."""
    cells = [(line, cell) for line, row in rows.items() for cell in row]
    commas = [(line, cell) for line, cell in cells if "," in cell]
    doubtful = all(re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cell) for _, cell in commas)
    if commas and (doubtful or any("." in cell for _, cell in cells)):
        raise BadInput(
            f"{path}:{commas[0][0]}: it is ambiguous whether the comma in {commas[0][1]} marks "
            "decimals or thousands; write it with a decimal point"
        )


def check_title(path: Path, number: int, line: str, width: int) -> None:
    """A first row with a cell such as n/a must not pass for a title, and be dropped."""
    if 2 * len(numbers_among(cells_in(line))) >= width and not find_headings([line], width):
        raise BadInput(
            f"{path}:{number}: expected {width} numbers. If this line is a title, put # before it"
        )


def read_table(path: Path) -> tuple[list[str], Values]:
    """The lines above the numbers, and the numbers by column."""
    if path.stat().st_size > LARGEST_BYTES:
        raise BadInput(f"{path} is larger than {LARGEST_BYTES >> 20} MiB")
    above: dict[int, str] = {}
    rows: dict[int, list[str]] = {}
    width = 0
    for number, line in enumerate(read_text(path).splitlines(), 1):
        content = line.strip(' \t,;"')
        if not content or (rows and re.match(COMMENT, content)):
            continue
        cells = cells_in(line)
        is_row = len(numbers_among(cells)) == len(cells) > 1
        if rows and not (is_row and len(cells) == width):
            raise BadInput(f"{path}:{number}: expected {width} numbers, as in the rows above")
        if is_row:
            rows[number], width = cells, len(cells)
        elif re.match(r"[-+.]?\d[-+.,;\deEdD\s]*[,;\s][-+.,;\deEdD\s]*$", content):
            raise BadInput(f"{path}:{number}: a number is missing or malformed")
        else:
            above[number] = line.strip()
    if not rows:
        raise BadInput(f"{path} has no rows of two numbers or more, with no text beside them")
    if above:
        check_title(path, max(above), above[max(above)], width)
    check_commas(path, rows)
    titles = [re.sub(f"^(?:{COMMENT})+", "", line) for line in above.values()]
    return titles, np.array([numbers_among(cells) for cells in rows.values()]).T


def plain_name(heading: str) -> str:
    """'Dissipation rate (-dE/dt)' is dissipation, and 'Kinetic energy' is energy."""
    words = re.findall(r"[^\W_]+", re.split(r"[(\[]", heading)[0].lower())
    return "_".join(word for word in words if word not in ("rate", "kinetic"))


def find_headings(above: list[str], count: int) -> list[str]:
    """From the last line that names the columns, time or k among them. Empty if none does."""
    for line in reversed(above):
        if re.search(r"(?i)\b(vs|versus|against)\b", line):
            continue  # a title, whose words may happen to be as many as the columns
        for separator in (r"\t", ";", ",", r"\|", r"\s-\s", r"\s{2,}", r"\s+(?![(\[\s])"):
            parts = (part.strip(' \t"') for part in re.split(separator, line))
            headings = [part for part in parts if part]
            names = [plain_name(heading) for heading in headings]
            if len(names) == count and set(names) & {*TIME_NAMES, *WAVENUMBER_NAMES}:
                return headings
    return []


def checked_axis(path: Path, name: str, values: Values) -> Values:
    """Any other column may have gaps."""
    if not np.isfinite(values).all():
        raise BadInput(f"{path}: a value of {name} is not finite")
    return values


def series_reference(path: Path, names: list[str], table: Values, known: list[str]) -> Reference:
    by_plain_name = {plain_name(name): name for name in known} | dict.fromkeys(TIME_NAMES, "time")
    series: Columns = {}
    for name, column in zip(names, table, strict=True):
        if by_plain_name.get(name) in series:
            raise BadInput(f"{path} has two columns for {by_plain_name[name]}. {OFFER}")
        if name in by_plain_name:
            series[by_plain_name[name]] = column
    if len(series) < 2:
        others = ", ".join(f"'{name}'" for name in dict.fromkeys(names) if name not in TIME_NAMES)
        raise BadInput(
            f"{path}: beside the time, none of its headings ({others}) names a column of "
            f"series.csv. {OFFER}"
        )
    checked_axis(path, "time", series["time"])
    return Reference(series=series)


def given_headings(path: Path, columns: str, count: int, known: list[str]) -> list[str]:
    """Those of --columns. A file's own may name anything, but here an unknown name is a slip."""
    headings = re.split(r"\s*,\s*" if "," in columns else r"\s+", columns.strip())
    names = [plain_name(heading) for heading in headings]
    if len(names) != count:
        raise BadInput(f"--columns gives {len(names)} names, but {path} has {count} columns")
    if not set(names) & {*TIME_NAMES, *WAVENUMBER_NAMES}:
        raise BadInput("--columns must name one column time or k")
    if count - names.count(SKIPPED) < 2:
        raise BadInput("--columns leaves nothing to draw")
    for heading, name in zip(headings, names, strict=True):
        is_known = name in (SKIPPED, *TIME_NAMES, *map(plain_name, known))
        if not is_known and not set(names) & {*WAVENUMBER_NAMES}:
            raise BadInput(
                f"--columns: series.csv has no column '{heading}'. Give {SKIPPED} to leave it "
                f"out, or one of {', '.join(dict.fromkeys(known))}"
            )
    return headings


def read_reference(path: Path, known: list[str], columns: str | None = None) -> Reference:
    """`known` names the columns of the run's series, and `columns` those of the table."""
    above, table = read_table(path)
    if columns is None:
        headings = find_headings(above, len(table))
    else:
        headings = given_headings(path, columns, len(table), known)
        kept = [i for i, heading in enumerate(headings) if plain_name(heading) != SKIPPED]
        headings, table = [headings[i] for i in kept], table[kept]
    names = [plain_name(heading) for heading in headings]
    if set(names) & {*TIME_NAMES} and names[0] not in WAVENUMBER_NAMES:
        return series_reference(path, names, table, known)
    if not names and (table[0, 0] <= 0 or re.search(r"(?i)\btime\b", " ".join(above))):
        raise BadInput(f"{path}: cannot tell what its {len(table)} columns hold. {OFFER}")
    place = next((i for i, name in enumerate(names) if name in WAVENUMBER_NAMES), 0)
    k = checked_axis(path, "k", table[place])
    labels = headings or [f"column {number + 1}" for number in range(len(table))]
    others = [i for i in range(len(table)) if i != place]
    if len(others) == 1:
        return Reference(k=k, spectra={"reference": table[others[0]]})
    return Reference(k=k, spectra={f"reference, {labels[i]}": table[i] for i in others})
