"""The pictures of a flow between walls, which lie across x. Its stream runs along y."""

from typing import Any

import numpy as np

from .common import Values
from .statistics_file import View, profile_name, wall_scalars
from .style import GUIDE, Pictures, band, colours, legend, literal, panels

# A guide for the eye: the values that channels usually show.
KARMAN_CONSTANT, LOG_LAW_OFFSET = 0.41, 5.2
DASHES = ("-", "--", "-.", ":")


def components(view: View) -> list[str]:
    return [name for name in "uvw" if name in view.file["spectra_y"]]


def mean_of(view: View, field: str) -> Values:
    """[time][x]"""
    return np.asarray(view.file["profiles"][field][view.rows])


def profile(view: View, name: str) -> Values:
    """Of a product, or of the shear."""
    return mean_of(view, profile_name(view.file, name))


def covariance(view: View, name: str, first: str, second: str) -> Values:
    """The file's is about each time's plane means, and this one about their time averages."""
    a, b = (mean_of(view, each) for each in (first, second))
    return profile(view, name) + (a - view.average(a)[0]) * (b - view.average(b)[0])


def root(mean: Values, error: Values) -> tuple[Values, Values]:
    rms = np.sqrt(np.maximum(mean, 0))
    return rms, error / np.where(rms > 0, 2 * rms, np.inf)


class Panels:
    """Each run has a colour and each quantity its dashes, or with one run a colour."""

    def __init__(self, views: list[View], titles: list[str]) -> None:
        self.figure, all_axes = panels(len(titles), 3)
        self.axes = dict(zip(titles, all_axes, strict=True))
        self.views = views
        for title, axes in self.axes.items():
            axes.set(ylabel=title, title=views[0].label if len(views) == 1 else "")

    def draw(
        self, title: str, run: int, x: Values, curves: dict[str, tuple[Values, Values]]
    ) -> None:
        for number, (name, (mean, error)) in enumerate(curves.items()):
            if len(self.views) == 1:
                line = {"color": colours(len(curves))[number], "label": name}
            else:
                label = self.views[run].label if title == next(iter(self.axes)) else ""
                line = {
                    "color": colours(len(self.views))[run],
                    "linestyle": DASHES[number % len(DASHES)],
                    "label": label if label and not number else name * (run == 0),
                }
            band(self.axes[title], x, mean, error, **line)

    def finish(self, xlabel: str) -> Any:
        for axes in self.axes.values():
            axes.set(xlabel=xlabel)
            axes.margins(x=0)
            legend(axes)
        return self.figure


def outer_curves(view: View) -> dict[str, dict[str, tuple[Values, Values]]]:
    def fluctuation(name: str, first: str, second: str) -> tuple[Values, Values]:
        return view.average(covariance(view, name, first, second))

    along = components(view)[1:]
    curves = {
        "mean velocity": {f"${c}$": view.estimate(f"profiles/{c}") for c in along},
        "rms velocity": {f"${c}$": root(*fluctuation(c + c, c, c)) for c in components(view)},
        "Reynolds stress": {
            rf"$\langle u'{c}'\rangle$": fluctuation("u" + c, "u", c) for c in along
        },
    }
    for name in wall_scalars(view.file):
        for title, curve in (
            ("mean", view.estimate(f"profiles/{name}")),
            ("rms", root(*fluctuation(f"{name}_variance", name, name))),
            ("turbulent flux", fluctuation(f"{name}_flux", "u", name)),
        ):
            curves.setdefault(title, {})[literal(name)] = curve
    return curves


def profiles_picture(views: list[View]) -> Any:
    every = [outer_curves(view) for view in views]
    sheet = Panels(views, list(dict.fromkeys(title for curves in every for title in curves)))
    for run, view in enumerate(views):
        for title, curves in every[run].items():
            sheet.draw(title, run, view.axis("x"), curves)
    return sheet.finish("$x$")


def friction_velocity(view: View) -> float:
    """From the mean stress."""
    return float(np.sqrt(view.average(view.file["friction_velocity"][view.rows] ** 2)[0]))


def has_wall_units(view: View) -> bool:
    """Whether a stream rubs on the walls. In convection only chance gives them a mean stress."""
    weights, x = view.axis("weights"), view.axis("x")
    stream = weights @ view.estimate("profiles/v")[0] ** 2
    rest = sum(weights @ view.average(profile(view, c + c))[0] for c in components(view))
    viscosity = view.estimate("viscosity")[0]
    return bool(stream > rest and friction_velocity(view) * (x[0] + x[-1]) > viscosity > 0)


def inner_curves(view: View) -> tuple[Values, dict[str, dict[str, tuple[Values, Values]]]]:
    """The two halves together, each as seen from its wall, with the stream running forward."""
    x, shear, v = view.axis("x"), profile(view, "shear"), mean_of(view, "v")
    half = (len(x) + 1) // 2
    speed, viscosity = friction_velocity(view), float(view.estimate("viscosity")[0])
    near, far = np.where(view.average(shear)[0][[0, -1]] < 0, -1, 1)

    def fold(lower: Values, upper: Values, power: int) -> tuple[Values, Values]:
        return view.average((lower + upper[:, ::-1])[:, :half] / (2 * speed**power))

    def fold_stress(stress: Values) -> tuple[Values, Values]:
        return fold(near * stress, far * stress, 2)

    # The outermost points lie just off the walls.
    walls = v[:, :1] - shear[:, :1] * x[0], v[:, -1:] + shear[:, -1:] * x[0]
    squares = {c: covariance(view, c + c, c, c) for c in components(view)}
    turbulent = -covariance(view, "uv", "u", "v")
    return x[:half] * speed / viscosity, {
        "$v^+$": {"": fold(near * (v - walls[0]), far * (walls[1] - v), 1)},
        "rms velocity$^+$": {f"${c}$": root(*fold(each, each, 2)) for c, each in squares.items()},
        "shear stress$^+$": {
            "turbulent": fold_stress(turbulent),
            "viscous": fold_stress(viscosity * shear),
            "total": fold_stress(turbulent + viscosity * shear),
        },
    }


def wall_units_picture(views: list[View]) -> Any:
    every = [inner_curves(view) for view in views]
    sheet = Panels(views, list(every[0][1]))
    for run, (x, all_curves) in enumerate(every):
        for title, curves in all_curves.items():
            sheet.draw(title, run, x, curves)
    axes = sheet.axes["$v^+$"]
    inner, outer = np.geomspace(0.5, 12), np.geomspace(8, max(30, *(x[-1] for x, _ in every)))
    axes.plot(inner, inner, label="$x^+$", **GUIDE)
    law = rf"$\ln x^+ / {KARMAN_CONSTANT} + {LOG_LAW_OFFSET}$"
    dashed = GUIDE | {"linestyle": "--"}
    axes.plot(outer, np.log(outer) / KARMAN_CONSTANT + LOG_LAW_OFFSET, label=law, **dashed)
    axes.set(xscale="log", xlim=(0.5, outer[-1]))
    return sheet.finish("$x^+$")


def spectra_picture(view: View, names: list[tuple[str, str]]) -> Any:
    """Times the mode's number, so that equal areas hold equal variance."""
    axes_shown = {axis for axis, _ in names}
    figure, all_axes = panels(len(names), 2 if len(axes_shown) == 2 else 3, (4.4, 2.8))
    for axes, (axis, name) in zip(all_axes, names, strict=True):
        k = view.axis(f"k{axis}")
        spectrum = (view.estimate(f"spectra_{axis}/{name}")[0] * k / k[1])[:, 1:]
        mesh = axes.pcolormesh(k[1:], view.axis("x"), spectrum, cmap="magma", shading="gouraud")
        figure.colorbar(mesh, ax=axes, label=f"$k_{axis}\\,E(k_{axis})$")
        axes.set(xscale="log", xlabel=f"$k_{axis}$", ylabel="$x$")
        axes.tick_params(which="minor", labelbottom=False)
        axes.set(title=f"{literal(name)}, {view.label}")
    return figure


def wall_pictures(views: list[View]) -> Pictures:
    """Of one run's view, or of one for each run of a sweep."""
    yield "profiles", profiles_picture(views)
    if streams := [view for view in views if has_wall_units(view)]:
        yield "wall_units", wall_units_picture(streams)


def wall_spectra_pictures(view: View) -> Pictures:
    axes = [a for a in "yz" if f"spectra_{a}" in view.file and len(view.axis(f"k{a}")) > 2]
    names = [(axis, str(name)) for axis in axes for name in view.file[f"spectra_{axis}"]]
    if names:
        yield "wall_spectra", spectra_picture(view, sorted(names, key=lambda pair: pair[::-1]))
