"""How the pictures look."""

from collections.abc import Iterator
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from .common import Values

Picture = tuple[str, Any]  # a file's name without its suffix, and its figure
Pictures = Iterator[Picture]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
GUIDE: dict[str, Any] = {"color": "0.4", "linestyle": ":", "linewidth": 1}
REFERENCE: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 3)), "linewidth": 1}
LONGEST_LEGEND = 16

SETTINGS = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.linewidth": 0.7,
    "axes.formatter.limits": (-3, 4),
    "axes.formatter.use_mathtext": True,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.4,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "xtick.direction": "in",
    "ytick.direction": "in",
    "xtick.top": True,
    "ytick.right": True,
    "figure.constrained_layout.w_pad": 0.08,
    "savefig.dpi": 200,
}


def panels(count: int, across: int, size: tuple[float, float] = (4.4, 3.3)) -> tuple[Any, Any]:
    """A figure and a list of its axes. `size` is one panel's, in inches."""
    across = min(count, across)
    down = -(-count // across)
    figure = Figure(figsize=(size[0] * across, size[1] * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, place + 1) for place in range(count)]


def colours(count: int) -> list[Any]:
    if count <= len(COLOURS):
        return list(COLOURS[:count])
    return list(matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count)))


def literal(text: str) -> str:
    """A user's text, which Matplotlib must not take for a formula or for a hidden label."""
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def legend(axes: Any, **options: Any) -> None:
    if 0 < len(axes.get_legend_handles_labels()[0]) <= LONGEST_LEGEND:
        axes.legend(**options)


def band(axes: Any, x: Values, y: Values, error: Values, **line: Any) -> None:
    """A curve, shaded to one error on each side."""
    (curve,) = axes.plot(x, y, **line)
    if np.any(error > 0):
        axes.fill_between(x, y - error, y + error, color=curve.get_color(), alpha=0.25, linewidth=0)


def draw_gaussian(axes: Any, densities: list[tuple[Values, Values]]) -> None:
    """Beside probability densities, each with its bins, which also set the limits."""
    reach = max(np.max(np.abs(bins[density > 0]), initial=4) for bins, density in densities)
    least = min(np.min(density[density > 0], initial=1e-3) for _, density in densities)
    x = np.linspace(-reach, reach, 400)
    axes.plot(x, np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), label="Gaussian", **GUIDE)
    axes.set(yscale="log", ylim=(least, 2), xlim=(-reach, reach), ylabel="probability density")


def settle_empty_axes(figure: Any) -> None:
    """A field that is all zeros leaves a logarithmic axis with no range, which cannot be drawn."""
    for axes in figure.axes:
        for name in "xy":
            is_logarithmic = getattr(axes, f"get_{name}scale")() == "log"
            if is_logarithmic and min(getattr(axes, f"get_{name}lim")()) <= 0:
                axes.set(**{f"{name}lim": (1, 10)})


def positive(values: Values, floor: float = 0) -> Values:
    """For a logarithmic axis: gaps for what is not above `floor` times the largest."""
    return np.where(values > floor * np.max(values, initial=0), values, np.nan)
