"""Reads a run or a sweep into pandas and xarray. It needs neither MPI nor a GPU."""

import io
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas
import xarray
import yaml

from . import _format1
from ._datasets import single_dataset, stacked_datasets
from ._journal import read_journal
from ._lazy import LazyArray
from ._runs import join_runs

RUN_FILES = ("case.yaml", "series.*", "statistics.h5", "fields", "slices", "particles", "gpu.csv")
NOT_SWEPT = r"directory|status|energy|dissipation|max_error|[^.]+_(mean|min|max)_*"


def is_swept(column: str) -> bool:
    """Of sweep.csv, whose other columns are a run's results."""
    return not re.fullmatch(NOT_SWEPT, column)


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        mapping = yaml.safe_load(path.read_bytes())
    except FileNotFoundError:
        return {}
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not YAML: {error}") from error
    if not isinstance(mapping, dict):
        raise ValueError(f"{path} does not hold keys and values")
    return mapping


def read_series(path: Path) -> Any:
    if not (columns := read_journal(path)):
        raise OSError(f"{path} is damaged: it does not list its columns")
    return pandas.DataFrame({name: values[:, 0] for name, values in columns.items()})


def stamp_of(path: Path) -> tuple[Any, ...]:
    status = path.stat()
    return path.name, status.st_ino, status.st_size, status.st_mtime_ns


class Run:
    """The results in one run's directory. Each attribute shows them as they are when it is read.

    An output that the run lacks is empty. The Datasets are lazy: they read what is indexed."""

    def __init__(self, directory: Path, swept: dict[str, Any] | None = None) -> None:
        self.directory = directory
        self.swept = swept or {}
        """The values that its sweep gave it, by their dotted keys."""
        self._listings: dict[str, tuple[Any, Any]] = {}

    def __repr__(self) -> str:
        return f"<whorl run {str(self.directory)!r}>"

    @property
    def case(self) -> dict[str, Any]:
        """case.yaml: every setting, as the run used it."""
        return read_mapping(self.directory / "case.yaml")

    @property
    def report(self) -> dict[str, Any]:
        """report.yaml. It is empty while a launch goes on."""
        return read_mapping(self.directory / "report.yaml")

    @property
    def series(self) -> "pandas.DataFrame":
        """The rows that series.csv shows, whatever has been done to that file."""
        path = self.directory / "series.rows"
        series = read_series(path) if path.exists() else _format1.read_series(self.directory)
        return series.astype({"step": "int64"} if "step" in series else {})

    @property
    def gpu(self) -> "pandas.DataFrame":
        """gpu.csv, short of a row that is being written. Empty if that file is not Whorl's."""
        path = self.directory / "gpu.csv"
        content = path.read_bytes() if path.exists() else b""
        if not content.startswith(b"seconds,") or b"\n" not in content:
            return pandas.DataFrame()
        types: dict[str, type] = defaultdict(lambda: float, host=str, uuid=str)
        try:
            return pandas.read_csv(io.BytesIO(content[: content.rfind(b"\n")]), dtype=types)
        except ValueError as error:
            raise ValueError(f"{path} is not a table of samples: {error}") from error

    @property
    def statistics(self) -> "xarray.Dataset":
        """statistics.h5, and the rows that wait to join it.

        A name joins a path's parts with dots, as in "scalars.dye.spectrum"."""
        # The journal comes first: a run may at any moment move its rows to the file.
        return self._single("statistics", read_journal(self.directory / "statistics.rows"))

    @property
    def averages(self) -> "xarray.Dataset":
        """averages.h5. Each field has the attributes samples, first_time and last_time."""
        return self._single("averages", {})

    @property
    def roundtrip(self) -> "xarray.Dataset":
        """roundtrip.h5"""
        return self._single("roundtrip", {})

    @property
    def fields(self) -> "xarray.Dataset":
        """The snapshots. If their grid or region changed, the last of `field_sets`."""
        sets = self.field_sets
        if len(sets) > 1:
            warnings.warn(
                f"the snapshots in {self.directory} are on {len(sets)} different sets of points. "
                "These are the last; field_sets has them all",
                stacklevel=2,
            )
        return sets[-1] if sets else xarray.Dataset()

    @property
    def field_sets(self) -> list["xarray.Dataset"]:
        """The snapshots, split wherever output.fields_grid or output.fields_region changed."""
        return self._stacks("fields", "snapshot")

    @property
    def slices(self) -> "xarray.Dataset":
        """The slices, such as "z.u". The coordinates at_x, at_y and at_z say where they lie."""
        return self._stack("slices")

    @property
    def particles(self) -> "xarray.Dataset":
        """The particles, such as "tracers.position". A family is NaN before its release."""
        return self._stack("particles")

    def _single(self, content: str, journal: dict[str, Any]) -> "xarray.Dataset":
        path = self.directory / f"{content}.h5"
        return single_dataset(path, content, journal) if path.exists() else xarray.Dataset()

    def _stacks(self, folder: str, content: str) -> list["xarray.Dataset"]:
        """Thousands of files take seconds to list, so that is done again only after a change."""
        paths = [path for path in self.directory.glob(f"{folder}/*.h5") if path.stem.isdecimal()]
        paths.sort(key=lambda path: int(path.stem))
        stamps = [stamp_of(path) for path in paths]
        if folder not in self._listings or self._listings[folder][0] != stamps:
            self._listings[folder] = stamps, stacked_datasets(paths, content)
        # Copies, so that what a caller loads or adds does not stay here.
        return [each.copy() for each in self._listings[folder][1]]

    def _stack(self, folder: str) -> "xarray.Dataset":
        first, *others = self._stacks(folder, folder) or [xarray.Dataset()]
        if others:
            raise ValueError(f"the files in {self.directory / folder} are not all of one run")
        return first


class LazySeries:
    """A run's series, which is kept in memory only once some of it has been indexed."""

    def __init__(self, run: Run) -> None:
        self.run, rows = run, run.series
        self.types, self.times = dict(rows.dtypes), rows.filter(["time"]).to_numpy().ravel().copy()

    @cached_property
    def rows(self) -> Any:
        rows = self.run.series[: len(self.times)]
        if list(rows.get("time", [])) != list(self.times):
            raise OSError(
                f"the series of {self.run.directory} has been replaced since it was listed"
            )
        return rows

    def read(self, name: str, places: list[Any]) -> Any:
        return self.rows[name].to_numpy()[places[0]]

    def dataset(self) -> Any:
        variables = {
            name: ("time", LazyArray(partial(self.read, name), self.times.shape, dtype))
            for name, dtype in self.types.items()
        }
        return xarray.Dataset(variables | {"time": ("time", self.times)} if variables else {})


def swept_value(cell: str) -> Any:
    """A cell of sweep.csv, less any apostrophe that keeps a spreadsheet from running it."""
    text = cell[1:] if cell[:1] == "'" and cell[1:2] in tuple("=+-@\t\r") else cell
    for read in (int, float, yaml.safe_load) if text else ():
        try:
            value = read(text)
        except (ValueError, yaml.YAMLError):
            continue
        # YAML would make truth values of words such as "no".
        if read is not yaml.safe_load or text[0] in "[{" or text in ("true", "false"):
            return value
    return text


class Sweep:
    """The results in a sweep's directory.

    Its Datasets are lazy, and have the dimension `run`, for the runs that have begun. Along it lie
    each one's index in the sweep, swept values, status and directory. What a run lacks is NaN."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self._runs: dict[Path, Run] = {}  # they remember their listings

    def __repr__(self) -> str:
        return f"<whorl sweep {str(self.directory)!r}>"

    @property
    def cells(self) -> "pandas.DataFrame":
        """sweep.csv, as text."""
        path = self.directory / "sweep.csv"
        try:
            cells = pandas.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")
            if "directory" not in cells:
                raise ValueError("it has no column named directory")
        except ValueError as error:
            raise ValueError(f"{path} is not the table of a sweep: {error}") from error
        return cells.fillna("")

    def _rows(self) -> list[dict[str, Any]]:
        return [
            {
                str(key): cell if key == "directory" else swept_value(cell)
                for key, cell in row.items()
                if cell
            }
            for row in self.cells.to_dict("records")
        ]

    @property
    def table(self) -> "pandas.DataFrame":
        """sweep.csv: a row for each run, begun or not."""
        return pandas.DataFrame(self._rows())

    def _begun(self) -> list[tuple[Run, dict[str, Any]]]:
        """Each with its coordinates."""
        begun = []
        for index, row in enumerate(self._rows()):
            swept = {key: value for key, value in row.items() if is_swept(key)}
            state = {"run": index, "status": row.get("status"), "directory": row["directory"]}
            if (folder := self.directory / row["directory"]).joinpath("case.yaml").exists():
                run = self._runs.setdefault(folder, Run(folder))
                run.swept = swept
                begun.append((run, state | swept))
        return begun

    @property
    def runs(self) -> list[Run]:
        """Those that have begun, in the sweep's order."""
        return [run for run, _ in self._begun()]

    def _joined(self, dataset_of: Callable[[Run], Any]) -> Any:
        begun = self._begun()
        return join_runs([dataset_of(run) for run, _ in begun], [label for _, label in begun])

    @property
    def series(self) -> "xarray.Dataset":
        """The runs' series, with a variable for each column."""
        return self._joined(lambda run: LazySeries(run).dataset())

    @property
    def statistics(self) -> "xarray.Dataset":
        """The runs' statistics."""
        return self._joined(lambda run: run.statistics)

    @property
    def fields(self) -> "xarray.Dataset":
        """The runs' snapshots."""
        return self._joined(lambda run: run.fields)


def open(directory: "str | os.PathLike[str]") -> Any:
    """The Run, or the Sweep, whose output.directory this is. It may still be going on."""
    path = Path(directory).expanduser().absolute()
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist")
    if not path.is_dir():
        raise NotADirectoryError(f"{path} is a file; give the directory of a run or a sweep")
    if (path / "sweep.csv").exists():
        return Sweep(path)
    if not any(any(path.glob(pattern)) for pattern in RUN_FILES):
        raise FileNotFoundError(f"{path} holds no run or sweep: it has no case.yaml or sweep.csv")
    return Run(path)
