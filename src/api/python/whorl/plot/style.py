"""How the pictures look."""

import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from .averaging import Values

# By the name of its file, what draws each picture. It gives None if there is nothing to show.
Pictures = dict[str, Callable[[], Any]]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
GUIDE: dict[str, Any] = {"color": "0.4", "linestyle": ":", "linewidth": 1, "gid": "guide"}
DASHED_GUIDE = GUIDE | {"linestyle": "--"}
REFERENCE: dict[str, Any] = {"color": "black", "linestyle": (0, (4, 3)), "linewidth": 1}
WIDE, SMALL = (5.2, 3.5), (3.6, 2.5)  # panels, in inches
LONGEST_LEGEND = 16
WIDEST_LABEL = 0.6  # of a panel. With its line, a wider one would hardly fit inside the axes.
# A quantity below this share of its bound is rounding, in either precision.
ROUNDING = 1e-6
# What varies by less than this share is a constant, whose rounding would fill its panel.
CONSTANT = 1e-10

SETTINGS: Any = {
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
    "pdf.fonttype": 42,  # journals refuse Type 3
}


class Chart(Figure):  # type: ignore[misc,unused-ignore]
    """Panels in rows. It keeps its style to itself, and needs no backend to show in a notebook."""

    def __init__(self, count: int = 1, across: int = 3, size: Sequence[float] = (4.4, 3.3)):
        super().__init__(layout="constrained")
        self.across, self.panel_size = across, size
        self.wide_legends: dict[Any, float] = {}  # by panel, its labels' width in inches
        self.panels: list[Any] = [self.add_subplot(place) for place in self.places(count)]

    def places(self, count: int, feet: Sequence[float] = ()) -> list[Any]:
        """Of the panels, and then of rows below them that have these heights in inches."""
        across = max(min(count, self.across), 1)
        down = max(-(-count // across), 1)
        self.set_size_inches(self.panel_size[0] * across, self.panel_size[1] * down + sum(feet))
        # A foot has no height of its own. The layout makes room for what hangs from it.
        ratios = [1] * down + [1e-6] * len(feet)
        grid = self.add_gridspec(len(ratios), across, height_ratios=ratios)
        return [grid[i] for i in range(count)] + [grid[i, :] for i in range(down, len(ratios))]

    def add_wide_legends(self) -> None:
        """Below the panels, once those are final. Panels with the same labels share one."""
        keys: dict[tuple[str, ...], Any] = {}
        for axes in filter(self.wide_legends.__contains__, self.panels):
            handles, labels = axes.get_legend_handles_labels()
            share = (self.get_figwidth() - 1.6) / self.wide_legends[axes]
            letters = int(share * max(map(len, labels)))
            keys.setdefault(tuple(wrapped(label, letters) for label in labels), (axes, handles))
        if not keys:
            return
        feet = [0.2 * ("\n".join(labels).count("\n") + 2) for labels in keys]
        places = self.places(len(self.panels), feet)
        for axes, place in zip(self.panels, places, strict=False):
            axes.set_subplotspec(place)
        for (labels, (axes, handles)), place in zip(
            keys.items(), places[-len(keys) :], strict=True
        ):
            foot = self.add_subplot(place)
            foot.set_axis_off()
            title = axes.get_ylabel() if len(keys) > 1 else None
            foot.legend(handles, labels, loc="upper center", title=title, borderaxespad=0)

    def pruned(self) -> "Chart | None":
        """Without the panels whose curves are all zero, or None if that leaves none."""
        for axes in list(self.panels):
            curves = [line.get_ydata() for line in axes.lines if line.get_gid() != "guide"]
            if not any(np.nan_to_num(curve).any() for curve in curves):
                self.panels.remove(axes)
                axes.remove()
        for axes, place in zip(self.panels, self.places(len(self.panels)), strict=True):
            axes.set_subplotspec(place)
        return self if self.panels else None

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(SETTINGS):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(file := io.BytesIO(), format="png", dpi=100)
        return file.getvalue()


def make_logarithmic(figure: Any, names: str) -> None:
    """Along "x", "y" or both, in each panel of curves. Negative values get a mirrored scale."""
    for axes in figure.panels:
        for name in names if axes.lines and not axes.images else "":
            low, high = getattr(axes.dataLim, f"interval{name}")
            if getattr(axes, f"get_{name}scale")() == "linear" and (low < 0 or high > 0):
                set_scale = getattr(axes, f"set_{name}scale")
                axes.autoscale(axis=name)
                if low < 0:
                    set_scale("symlog", linthresh=10 ** np.floor(np.log10(max(-low, high)) - 4))
                else:
                    set_scale("log", nonpositive="mask")


def colours(count: int) -> list[Any]:
    if count <= len(COLOURS):
        return list(COLOURS[:count])
    return list(matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count)))


def coloured(items: Any) -> list[tuple[Any, Any]]:
    return list(zip(items, colours(len(items)), strict=True))


def literal(text: str) -> str:
    """A user's text, which Matplotlib must not take for a formula or for a hidden label."""
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def wrapped(label: str, letters: int) -> str:
    """Broken at spaces if it can be, and never between dollar signs."""
    if len(label) <= letters:
        return label
    first, *words = re.findall(rf" ?(?:\\.|\$[^$]*\$|\S){{1,{letters}}}", label)
    lines = [first]
    for word in words:
        if len(lines[-1] + word) > letters:
            lines.append(word.lstrip())
        else:
            lines[-1] += word
    return "\n".join(lines)


def legend(axes: Any, least: int = 1, **options: Any) -> None:
    if least <= len(axes.get_legend_handles_labels()[0]) <= LONGEST_LEGEND:
        figure, box = axes.figure, axes.legend(**options)
        width = max(text.get_window_extent().width for text in box.get_texts()) / figure.dpi
        if width > WIDEST_LABEL * figure.panel_size[0]:
            box.remove()
            figure.wide_legends[axes] = width


def band(axes: Any, x: Values, y: Values, error: Values, **line: Any) -> None:
    """A curve, shaded to one error on each side."""
    (curve,) = axes.plot(x, y, **line)
    if np.any(error > 0):
        axes.fill_between(x, y - error, y + error, color=curve.get_color(), alpha=0.25, linewidth=0)


def flatten_constant(axes: Any) -> None:
    low, high = axes.dataLim.intervaly
    if 0 < high - low < CONSTANT * abs(high):
        axes.set_ylim(high - abs(high) / 20, high + abs(high) / 20)


def draw_points(axes: Any, x: Values, y: Values, label: str) -> None:
    """Of a reference. Each in a panel has another marker."""
    number = sum(line.get_linestyle() == "None" for line in axes.lines)
    look = {"color": "black", "fillstyle": "none", "markersize": 4, "markeredgewidth": 0.7}
    axes.plot(x, y, "os^vD"[number % 5], label=label, markevery=0.02 if len(x) > 50 else 1, **look)


def draw_gaussian(axes: Any) -> None:
    """Beside the probability densities in `axes`, which also set the limits."""
    bins, density = np.concatenate([line.get_data() for line in axes.lines], axis=1)
    reach = np.max(np.abs(bins[density > 0]), initial=4)
    x = np.linspace(-reach, reach, 400)
    axes.plot(x, np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), label="Gaussian", **GUIDE)
    least = np.min(density[density > 0], initial=1e-3)
    axes.set(yscale="log", ylim=(least, 2), xlim=(-reach, reach), ylabel="probability density")


def positive(values: Values, floor: float = 0) -> Values:
    """For a logarithmic axis: gaps for what is not above `floor` times the largest."""
    return np.where(values > floor * np.nanmax(values, initial=0), values, np.nan)
