"""Which pictures a run or a sweep has."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import matplotlib

from ..errors import InputError
from ..reading import Run, Sweep
from . import intermittency, quantities, spectra, wall_budgets, wall_surfaces, walls
from .budgets import budget_picture
from .particles import concentration_picture, particle_pictures
from .reference import Reference, read_reference
from .series import columns_shown, gpu_picture, series_of, series_pictures
from .slices import mean_fields_picture, slices_picture, vorticity_picture
from .style import SETTINGS, Pictures, make_logarithmic
from .sweeps import averages_picture, overlaid_runs, sweep_averages
from .views import View, views_of

TIMES_SHOWN = 5


def listed(names: str | Sequence[str]) -> list[str]:
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


class Album:
    """Reads only what the pictures that are asked for need."""

    def __init__(self, source: Any, start: float | None) -> None:
        self.source, self.start = source, start
        is_sweep = isinstance(source, Sweep)
        self.runs, self.count = overlaid_runs(source) if is_sweep else ({"Whorl": source}, 1)
        self.series = {label: s for label, run in self.runs.items() if (s := series_of(run))}
        self.reference = Reference()

    @cached_property
    def views(self) -> list[View]:
        if isinstance(self.source, Run):
            return views_of(self.source, self.start, TIMES_SHOWN)
        runs = self.runs.items()
        return [view for label, run in runs for view in views_of(run, self.start, 1, f"{label}; ")]

    @property
    def periodic(self) -> list[View]:
        """Those with the statistics of a velocity in a periodic box."""
        return [view for view in self.views if "energy_spectrum" in view.data]

    @cached_property
    def averages(self) -> Any:
        return None if self.start is None else sweep_averages(self.source, self.start)

    def compare_with(self, path: Path, columns: str | None) -> None:
        bounded = [view for view in self.views if view.has_walls]
        names = list(dict.fromkeys(name for series in self.series.values() for name in series))
        scalars = walls.scalars(bounded[-1]) if bounded else []
        self.reference = read_reference(path, names, columns, scalars)
        if self.reference.spectra and not self.periodic:
            raise InputError(
                f"{path} seems to hold a spectrum, but there are no statistics with an E(k). If it "
                "is a profile, name its columns, as in --columns y+,U+"
            )
        if self.reference.profiles and not bounded:
            raise InputError(f"{path} holds profiles, but there are no statistics between walls")

    def statistics_pictures(self) -> Pictures:
        is_run, reference = isinstance(self.source, Run), self.reference
        periodic = self.periodic
        bounded = [view for view in self.views if view.has_walls][-1 if is_run else 0 :]
        pictures: Pictures = {}
        if periodic:
            pictures |= {
                "spectrum": lambda: spectra.spectrum_picture(periodic, reference),
                "flux": lambda: spectra.flux_picture(periodic),
                "pdfs": lambda: intermittency.density_picture(periodic[-1 if is_run else 0 :]),
            }
        if periodic and is_run:
            pictures |= {
                "structure": lambda: intermittency.structure_picture(periodic[-1]),
                "field_spectra": lambda: spectra.fields_picture(periodic[-1]),
                "anisotropy": lambda: spectra.anisotropy_picture(periodic[-1]),
                "helicity": lambda: spectra.helicity_picture(periodic[-1]),
                "toroidal_poloidal": lambda: spectra.toroidal_picture(periodic[-1]),
            }
        pictures |= quantities.quantity_pictures(self.views, is_run)
        if bounded:
            pictures["profiles"] = lambda: walls.profiles_picture(bounded, reference)
            pictures["wall_units"] = lambda: walls.wall_units_picture(bounded, reference)
            pictures["skewness_flatness"] = lambda: walls.moments_picture(bounded)
        if bounded and is_run:
            last = bounded[-1]
            pictures["budget_profiles"] = lambda: wall_budgets.budgets_picture(last)
            pictures["budget_wall_units"] = lambda: wall_budgets.wall_units_budgets_picture(last)
            pictures["wall_spectra"] = lambda: walls.wall_spectra_picture(last)
        return pictures

    def pictures(self, columns: list[str], fields: list[str]) -> Pictures:
        source, start = self.source, self.start
        shown = columns_shown(self.series, columns, self.reference)
        pictures = series_pictures(self.series, shown, self.reference, start)
        pictures |= self.statistics_pictures()
        pictures["concentration"] = lambda: concentration_picture(self.views)
        if isinstance(source, Run):
            pictures["budget"] = lambda: budget_picture(series_of(source))
            pictures["slices"] = lambda: slices_picture(source, fields)
            pictures["vorticity"] = lambda: vorticity_picture(source)
            pictures["wall_maps"] = lambda: wall_surfaces.wall_maps_picture(source)
            pictures["wall_series"] = lambda: wall_surfaces.wall_series_picture(
                series_of(source), start
            )
            pictures["averages"] = lambda: mean_fields_picture(source)
            pictures |= particle_pictures(source, start)
            pictures["gpu"] = lambda: gpu_picture(source)
        elif start is not None:
            pictures["averages"] = lambda: averages_picture(source, self.averages, shown, start)
        return pictures

    def draw(
        self,
        only: str | Sequence[str],
        series: str | Sequence[str],
        fields: str | Sequence[str],
        log: str,
    ) -> dict[str, Any]:
        """With no names: all that have something to show, or the chosen columns and fields."""
        if set(log) - {"x", "y"}:
            raise InputError(f"a logarithmic axis is x, y or xy, and not {log}")
        names, columns = listed(only), listed(series)
        pictures = self.pictures(columns, listed(fields))
        of_columns = ("series",) if isinstance(self.source, Run) else ("series", "averages")
        usual = [name for name in pictures if not columns or name in of_columns]
        if fields and not names:
            names = ["slices", *(usual if columns else ())]
        with matplotlib.rc_context(SETTINGS):
            figures = {name: pictures[name]() for name in names or usual if name in pictures}
            if missing := [name for name in names if not figures.get(name)]:
                others = ", ".join(name for name, draw in pictures.items() if draw())
                raise InputError(f"this run has no picture {missing[0]}. It has {others}")
            figures = {name: figure for name, figure in figures.items() if figure}
            for figure in figures.values():
                make_logarithmic(figure, log)
                figure.add_wide_legends()
        return figures
