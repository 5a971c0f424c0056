"""The pictures of a flow between walls.

They have a channel paper's axes: the stream along x, and the walls across y. Whorl's walls lie
across x, so its x and y change places, and its u and v."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from .averaging import Values
from .reference import Reference
from .style import DASHED_GUIDE, GUIDE, Chart, band, coloured, colours, draw_points, legend, literal
from .views import Estimate, View

PAPER = {"x": "y", "y": "x", "z": "z", "u": "v", "v": "u", "w": "w"}  # and back
NOTE = "Here $x$ (streamwise), $y$ (wall-normal), $u$ and $v$ are Whorl's y, x, v and u."
# A guide for the eye: the values that channels usually show.
KARMAN_CONSTANT, LOG_LAW_OFFSET = 0.41, 5.2
# Walls whose friction velocities differ by more than this share are drawn each by itself.
LIKE_WALLS = 0.05
ROUNDING = 1e-11  # of a velocity
DASHES = ("-", "--", "-.", ":")
MEAN, RMS, STRESS = "mean velocity", "rms velocity", "Reynolds stress"
MEAN_PLUS, RMS_PLUS, STRESS_PLUS = "$U^+$", "rms velocity$^+$", "shear stress$^+$"
REFERENCE_PANELS = {"u": (MEAN, MEAN_PLUS), "w": (MEAN, ""), "uv": (STRESS, STRESS_PLUS)}
REFERENCE_PANELS |= {f"{c}_rms": (RMS, RMS_PLUS) for c in "uvw"}

Curves = dict[str, dict[str, Estimate]]  # by panel, and by label


def add_note(figure: Any) -> Any:
    if figure:
        figure.supxlabel(NOTE, fontsize=9, color="0.35", wrap=True)
    return figure


def fields(view: View) -> list[str]:
    return [name.removeprefix("spectra_y.") for name in view.names("x", "ky")]


def scalars(view: View) -> list[str]:
    return [name for name in fields(view) if name not in ("u", "v", "w")]


def components(view: View) -> list[str]:
    """Whorl's names, in a paper's order."""
    return [name for name in "vuw" if name in fields(view)]


def dataset_of(view: View, name: str) -> str:
    """A product's or the shear's, which gives way to a scalar's."""
    return dataset_of(view, name + "_") if name in scalars(view) else f"profiles.{name}"


def covariance(view: View, name: str, first: str, second: str) -> Values:
    """The file's is about each time's plane means, and this one about their time averages."""
    means = (view.samples(f"profiles.{each}") for each in (first, second))
    a, b = (mean - view.average(mean)[0] for mean in means)
    return view.samples(dataset_of(view, name)) + a * b


def variances(view: View) -> dict[str, Values]:
    """Of the velocity's components, by the label of their roots, unless they are rounding."""
    every = {rf"{PAPER[c]}_\mathrm{{rms}}": covariance(view, c + c, c, c) for c in components(view)}
    return {name: each for name, each in every.items() if each.max() > least_speed(view) ** 2}


def least_speed(view: View) -> float:
    rms = np.sqrt(abs(view.samples(dataset_of(view, "uu")) + view.samples(dataset_of(view, "vv"))))
    return float(ROUNDING * np.max(abs(view.samples("profiles.v")) + rms))


def root(mean: Values, error: Values) -> Estimate:
    rms = np.sqrt(np.maximum(mean, 0))
    return rms, error / np.where(rms > 0, 2 * rms, np.inf)


def gap_of(view: View) -> float:
    return float(view.axis("x")[[0, -1]].sum())


@dataclass
class Wall:
    """One wall, from which the stream is seen to run forward."""

    view: View
    inward: int  # 1 along Whorl's x, or -1

    def __post_init__(self) -> None:
        viscosity = self.view.samples("viscosity")[:, None]
        self.viscosity = float(self.view.average(viscosity)[0][0])
        self.viscous_stress = viscosity * self.view.samples(dataset_of(self.view, "shear"))
        self.speed = self.value_at(self.view.samples("profiles.v"))
        stress = self.inward * float(self.view.average(self.value_at(self.viscous_stress))[0][0])
        self.forward, self.friction_velocity = np.copysign(1, stress), np.sqrt(abs(stress))
        self.reynolds = self.friction_velocity * gap_of(self.view) / (2 * self.viscosity or np.inf)

    def value_at(self, profiles: Values) -> Values:
        """No point lies on the wall. This is the barycentric formula for Chebyshev's points."""
        count = profiles.shape[1]
        weights = (-1) ** np.arange(count) / np.tan(np.pi * (np.arange(count) + 0.5) / count / 2)
        return np.asarray(profiles[:, :: self.inward] @ weights[:, None] / weights.sum())


def rubbed_walls(view: View) -> list[Wall]:
    """Those that a stream rubs on. In convection only chance gives them a mean stress."""
    weights = view.axis("weights")
    stream = weights @ view.estimate("profiles.v")[0] ** 2
    rest = sum(weights @ view.estimate(dataset_of(view, c + c))[0] for c in components(view))
    walls = [Wall(view, 1), Wall(view, -1)] if stream > rest else []
    return [wall for wall in walls if wall.reynolds > 0.5]


def outer_curves(view: View) -> Curves:
    """Any further profile gets a panel of its own."""
    curves: Curves = {MEAN: {}, RMS: {}, STRESS: {}}
    curves[RMS] = {f"${name}$": root(*view.average(each)) for name, each in variances(view).items()}
    for c in (c for c in components(view) if c != "u"):
        mean, stress = (
            view.estimate(f"profiles.{c}"),
            view.average(covariance(view, "u" + c, "u", c)),
        )
        if abs(mean[0]).max() > least_speed(view):
            curves[MEAN][f"${PAPER[c].upper()}$"] = mean
        if abs(stress[0]).max() > least_speed(view) ** 2:
            curves[STRESS][rf"$\langle {PAPER[c]}'v'\rangle$"] = stress
    for name in scalars(view):
        for title, curve in (
            ("mean", view.estimate(f"profiles.{name}")),
            ("rms", root(*view.average(covariance(view, f"{name}_variance", name, name)))),
            ("turbulent flux", view.average(covariance(view, f"{name}_flux", "u", name))),
        ):
            curves.setdefault(title, {})[literal(name)] = curve
    usual = "|".join(map(re.escape, fields(view)))
    for name in view.names("x"):
        if not re.fullmatch(rf"profiles\.(u|[uvw]{{2}}|shear|({usual})(_variance|_flux)?)_*", name):
            curves[literal(name.removeprefix("profiles."))] = {"": view.estimate(name)}
    return curves


def inner_curves(walls: list[Wall]) -> tuple[Values, Curves]:
    """From a wall to the middle of the gap, as the mean of one wall or both."""
    view = walls[0].view
    half = (len(view.axis("x")) + 1) // 2
    speed = np.sqrt(np.mean([wall.friction_velocity**2 for wall in walls]))

    def fold(profiles: list[Values], power: int) -> Estimate:
        seen = [each[:, :: wall.inward] for wall, each in zip(walls, profiles, strict=True)]
        return view.average(np.mean(seen, axis=0)[:, :half] / speed**power)

    v, viscous = view.samples("profiles.v"), walls[0].viscous_stress
    turbulent = -covariance(view, "uv", "u", "v")
    stresses = {r"$-\langle u'v'\rangle^+$": turbulent, "viscous": viscous}
    stresses["total"] = turbulent + viscous
    squares = variances(view).items()
    return view.axis("x")[:half] * speed / walls[0].viscosity, {
        MEAN_PLUS: {"": fold([wall.forward * (v - wall.speed) for wall in walls], 1)},
        RMS_PLUS: {f"${name}^+$": root(*fold([each] * len(walls), 2)) for name, each in squares},
        STRESS_PLUS: {
            label: fold([wall.forward * wall.inward * stress for wall in walls], 2)
            for label, stress in stresses.items()
        },
    }


def overlay(flows: list[tuple[str, Values, Curves]], xlabel: str, title: str) -> dict[str, Any]:
    """The panels by their titles. A flow has a colour and a quantity dashes, or alone a colour."""
    titles = list(dict.fromkeys(title for *_, curves in flows for title in curves))
    panels = dict(zip(titles, Chart(len(titles)).panels, strict=True))
    for (label, x, curves), colour in coloured(flows):
        for panel, named in curves.items():
            axes, is_first = panels[panel], not panels[panel].lines
            for number, (name, estimate) in enumerate(named.items()):
                line = {"color": colours(len(named))[number], "label": name}
                if len(flows) > 1:
                    line = {"color": colour, "linestyle": DASHES[number % len(DASHES)]}
                    is_key = panel == next(title for title in curves if curves[title])
                    line["label"] = label if is_key and not number else name * is_first
                band(axes, x, *estimate, **line)
    for panel, axes in panels.items():
        axes.set(xlabel=xlabel, ylabel=panel, title=title)
        axes.margins(x=0)
    return panels


def finished(panels: dict[str, Any]) -> Any:
    for axes in panels.values():
        legend(axes)
    return add_note(axes.figure.pruned())


def draw_reference(panels: dict[str, Any], view: View, reference: Reference) -> None:
    """In the units of these panels. Wall units are those of the lower wall."""
    is_inner, half = MEAN_PLUS in panels, gap_of(view) / 2
    wall = next((wall for wall in rubbed_walls(view) if wall.inward > 0), None)
    if not wall and reference.in_wall_units:
        raise InputError("the reference is in wall units, but no stream rubs on the lower wall")
    length, speed = (half / wall.reynolds, wall.friction_velocity) if wall else (1, 1)
    y = reference.axis * {"y": 1, "y/h": half, "y+": length}[reference.distance]
    y = y + half * (y.min() < 0)  # it may count from the middle
    is_from_wall = reference.distance == "y+"  # which may reach further at another Reynolds number
    reach = np.inf if is_from_wall and is_inner else half if is_from_wall or is_inner else 2 * half
    shown = (y <= reach * (1 + 1e-9)) & (y > 0 if is_inner else True)
    for name, values in reference.profiles.items():
        unit, zero = speed**2 if name == "uv" else speed, 0.0
        if wall and name in ("u", "uv"):
            unit, zero = wall.forward * unit, (name == "u") * view.average(wall.speed)[0][0]
        if reference.in_wall_units != is_inner:
            values = (values - zero) / unit if is_inner else zero + unit * values
        outer, inner = REFERENCE_PANELS.get(name, ("mean", ""))
        if axes := panels.get(inner if is_inner else outer):
            sign = -1 if is_inner and name == "uv" else 1
            label = "reference, " + ("-" * (sign < 0)) + literal(name.replace("_", " "))
            draw_points(axes, y[shown] / length**is_inner, sign * values[shown], label)


def profiles_picture(views: list[View], reference: Reference) -> Any:
    flows = [(view.label, view.axis("x"), outer_curves(view)) for view in views]
    panels = overlay(flows, "$y$", views[0].label * (len(views) == 1))
    if reference.profiles:
        draw_reference(panels, views[-1], reference)
    return finished(panels)


def wall_units_picture(views: list[View], reference: Reference) -> Any:
    flows = []
    for view in views:
        walls = rubbed_walls(view)
        speeds = [wall.friction_velocity for wall in walls]
        are_alike = len(walls) == 2 and np.ptp(speeds) <= LIKE_WALLS * np.mean(speeds)
        for group in [walls] if are_alike else [[wall] for wall in walls]:
            side = "" if are_alike else "lower wall, " if group[0].inward > 0 else "upper wall, "
            reynolds = np.sqrt(np.mean([wall.reynolds**2 for wall in group]))
            label = f"{view.label}, " * (len(views) > 1) + rf"{side}$Re_\tau$ = {reynolds:.4g}"
            flows.append((label, *inner_curves(group)))
    if not flows:
        return None
    title = [views[0].label] * (len(views) == 1) + [flows[0][0]] * (len(flows) == 1)
    panels = overlay(flows, "$y^+$", ", ".join(title))
    if reference.profiles and walls and walls[0].inward > 0:
        draw_reference(panels, views[-1], reference)
    axes = panels[MEAN_PLUS]
    inner, outer = np.geomspace(0.5, 12), np.geomspace(8, max(30, axes.dataLim.x1))
    axes.plot(inner, inner, label="$y^+$", **GUIDE)
    law = rf"$\ln y^+ / {KARMAN_CONSTANT} + {LOG_LAW_OFFSET}$"
    axes.plot(outer, np.log(outer) / KARMAN_CONSTANT + LOG_LAW_OFFSET, label=law, **DASHED_GUIDE)
    axes.set(xscale="log", xlim=(0.5, outer[-1]))
    return finished(panels)


def wall_spectra_picture(view: View) -> Any:
    """Times the mode's number, so that equal areas hold equal variance."""
    spectra = {}
    for field in components(view) + scalars(view):
        for axis in "yz":
            name = f"spectra_{axis}.{field}"
            if name in view.data and len(k := view.axis(f"k{axis}")) > 2:
                spectrum = (view.estimate(name)[0] * k / k[1])[:, 1:]
                mean = view.estimate(f"profiles.{'v' if field in ('u', 'w') else field}")[0]
                if spectrum.max() > (ROUNDING * abs(mean).max()) ** 2:
                    spectra[field, PAPER[axis]] = k[1:], spectrum
    figure = Chart(len(spectra), 2 if "kz" in view.data else 3, (4.4, 2.8))
    for axes, ((field, axis), (k, spectrum)) in zip(figure.panels, spectra.items(), strict=True):
        look = {"cmap": "magma", "shading": "gouraud", "rasterized": True}
        mesh = axes.pcolormesh(k, view.axis("x"), spectrum, **look)
        figure.colorbar(mesh, ax=axes, label=f"$k_{axis}\\,E(k_{axis})$")
        name = f"${PAPER[field]}$" if field in components(view) else literal(field)
        axes.set(xscale="log", xlabel=f"$k_{axis}$", ylabel="$y$", title=f"{name}, {view.label}")
        axes.tick_params(which="minor", labelbottom=False)
    return add_note(figure) if spectra else None
