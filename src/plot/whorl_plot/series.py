"""The pictures and the averages of series.csv."""

from typing import Any

import numpy as np

from .averages import ENOUGH_SAMPLES, Average, from_time, interval_average, time_average
from .common import Columns
from .reference import Reference
from .style import COLOURS, REFERENCE, Pictures, colours, legend, literal, panels

LABELS = {
    "energy": r"energy $E$",
    "enstrophy": r"enstrophy $\langle\omega^2\rangle/2$",
    "dissipation": r"dissipation $\varepsilon$",
    "reynolds_lambda": r"$Re_\lambda$",
    "kmax_eta": r"$k_\mathrm{max}\,\eta$",
    "cfl": "CFL number",
    "injection": r"injection $\langle\mathbf{u}\cdot\mathbf{f}\rangle$",
    "reynolds_tau": r"$Re_\tau$",
    "friction_velocity": r"friction velocity $u_\tau$",
    "nusselt": "Nusselt number",
    "taylor_scale": r"Taylor scale $\lambda$",
    "kolmogorov_scale": r"Kolmogorov scale $\eta$",
}
OTHER_SINKS = {
    "hyperviscous": "hyperviscosity",
    "les": "subgrid model",
    "drag": "drag",
    "hypoviscous": "hypoviscosity",
}
# These describe the step before a row, which the first row lacks.
OF_A_STEP = ("time_step", "cfl")


def quantities(series: Columns) -> list[str]:
    return [name for name in series if name not in ("step", "time")]


def label_of(name: str) -> str:
    return LABELS.get(name, literal(name.replace("_", " ")))


def column_average(series: Columns, name: str, rows: slice) -> Average:
    """A step belongs to the span since the row before, as does the injection in a periodic box."""
    is_injection = name.rstrip("_").endswith("injection") and "reynolds_tau" not in series
    average = interval_average if is_injection or name in OF_A_STEP else time_average
    return average(series["time"][rows], series[name][rows])


def series_averages(series: Columns, start: float) -> dict[str, Average]:
    """Each column's, from `start` on. Empty without two rows to average."""
    late = from_time(series["time"], start) if series else slice(0)
    if not series or len(series["time"][late]) < 2:
        return {}
    return {name: column_average(series, name, late) for name in quantities(series)}


def draw_average(axes: Any, series: Columns, name: str, start: float, colour: Any) -> None:
    late = from_time(series["time"], start)
    time = series["time"][late]
    if len(time) > 1:
        mean, error, _ = column_average(series, name, late)
        ends = time[[0, -1]]
        axes.plot(ends, [mean, mean], color=colour, linewidth=0.8)
        axes.fill_between(ends, mean - error, mean + error, color=colour, alpha=0.25, linewidth=0)


def draw_quantity(
    axes: Any, name: str, runs: dict[str, Columns], reference: Reference, start: float | None
) -> None:
    for (label, series), colour in zip(runs.items(), colours(len(runs)), strict=True):
        if name in series:
            rows = slice(int(name in OF_A_STEP), None)
            time, values = series["time"][rows], series[name][rows]
            axes.plot(time, values, "o" if len(time) == 1 else "-", color=colour, label=label)
            if start is not None:
                draw_average(axes, series, name, start, colour if len(runs) > 1 else "black")
    if name in reference.series:
        time = reference.series["time"]
        end = max(series["time"][-1] for series in runs.values())
        begin = min(series["time"][0] for series in runs.values())
        shown = time <= np.min(time[time >= end], initial=np.inf)
        shown &= time >= np.max(time[time <= begin], initial=-np.inf)
        axes.plot(time[shown], reference.series[name][shown], label="reference", **REFERENCE)
    axes.set(xlabel="$t$", ylabel=label_of(name))
    axes.margins(x=0)


def draw_other_sinks(axes: Any, series: Columns) -> None:
    for (sink, label), colour in zip(OTHER_SINKS.items(), COLOURS[1:], strict=False):
        # A scalar that is named like a sink keeps the plain column.
        name = f"{sink}_dissipation" + "_" * (f"{sink}_variance" in series)
        if name in series:
            axes.plot(series["time"], series[name], color=colour, label=label)
            axes.lines[0].set_label("viscosity")


def series_pictures(
    runs: dict[str, Columns], reference: Reference, start: float | None
) -> Pictures:
    """`runs` has each run's series under its label."""
    names = list(dict.fromkeys(name for series in runs.values() for name in quantities(series)))
    has_legend = len(runs) > 1 or bool(reference.series)
    if names:
        figure, all_axes = panels(len(names), 3 if len(names) <= 9 else 4, (3.6, 2.5))
        for axes, name in zip(all_axes, names, strict=True):
            draw_quantity(axes, name, runs, reference, start)
        if has_legend:
            legend(max(all_axes, key=lambda axes: len(axes.get_legend_handles_labels()[0])))
        yield "series", figure
    for name in ("energy", "dissipation"):
        if name in names:
            figure, (axes,) = panels(1, 1, (5.2, 3.5))
            draw_quantity(axes, name, runs, reference, start)
            if name == "dissipation" and len(runs) == 1:
                draw_other_sinks(axes, *runs.values())
            if len(axes.get_legend_handles_labels()[0]) > 1:
                legend(axes)
            yield name, figure


def average_lines(series: Columns, start: float) -> list[str]:
    """A table of each column's average from `start` on. Empty without two rows to average."""
    late = from_time(series["time"], start)
    time = series["time"][late]
    if len(time) < 2:
        return []
    width = max(map(len, series))
    lines = [f"{len(time)} rows from t = {time[0]:g} to {time[-1]:g}: mean +- standard error"]
    for name, (mean, error, independent) in series_averages(series, start).items():
        doubt = "; too few to trust the error" if independent < ENOUGH_SAMPLES else ""
        lines.append(
            f"  {name:{width}} {mean:13.7g} +- {error:<8.2g} "
            f"({independent:.0f} independent samples{doubt})"
        )
    return lines
