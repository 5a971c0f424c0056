"""The pictures of a flow between walls.

They have a channel paper's axes: the stream along x, and the walls across y. Whorl's walls lie
across x, so its x and y change places, and its u and v."""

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
    a, b = (view.samples(f"profiles.{each}") for each in (first, second))
    return view.samples(dataset_of(view, name)) + (a - view.average(a)[0]) * (
        b - view.average(b)[0]
    )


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
    def fluctuation(name: str, first: str, second: str) -> Estimate:
        drawn.add(dataset_of(view, name))
        return view.average(covariance(view, name, first, second))

    drawn = {dataset_of(view, name) for name in ("shear", "vw")}
    drawn |= {f"profiles.{name}" for name in fields(view)}
    along = [c for c in components(view) if c != "u"]
    curves = {
        MEAN: {f"${PAPER[c].upper()}$": view.estimate(f"profiles.{c}") for c in along},
        RMS: {
            rf"${PAPER[c]}_\mathrm{{rms}}$": root(*fluctuation(c + c, c, c))
            for c in components(view)
        },
        STRESS: {rf"$\langle {PAPER[c]}'v'\rangle$": fluctuation("u" + c, "u", c) for c in along},
    }
    least = ROUNDING * max(abs(mean).max() for mean, _ in (curves[MEAN] | curves[RMS]).values())
    for title, power in ((MEAN, 1), (RMS, 1), (STRESS, 2)):
        curves[title] = {n: c for n, c in curves[title].items() if abs(c[0]).max() > least**power}
    for name in scalars(view):
        for title, curve in (
            ("mean", view.estimate(f"profiles.{name}")),
            ("rms", root(*fluctuation(f"{name}_variance", name, name))),
            ("turbulent flux", fluctuation(f"{name}_flux", "u", name)),
        ):
            curves.setdefault(title, {})[literal(name)] = curve
    others = [name for name in view.names("x") if name not in drawn]
    return curves | {
        literal(name.removeprefix("profiles.")): {"": view.estimate(name)} for name in others
    }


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
    squares = {
        rf"${PAPER[c]}_\mathrm{{rms}}^+$": covariance(view, c + c, c, c) for c in components(view)
    }
    stresses = {
        r"$-\langle u'v'\rangle^+$": turbulent,
        "viscous": viscous,
        "total": turbulent + viscous,
    }
    rms = {label: root(*fold([each] * len(walls), 2)) for label, each in squares.items()}
    return view.axis("x")[:half] * speed / walls[0].viscosity, {
        MEAN_PLUS: {"": fold([wall.forward * (v - wall.speed) for wall in walls], 1)},
        RMS_PLUS: {
            label: each
            for label, each in rms.items()
            if each[0].max() > ROUNDING * abs(v).max() / speed
        },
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


def reference_curves(view: View, reference: Reference) -> tuple[Values, dict[str, Values]]:
    """In the run's own units. Wall units are those of the first wall that has them."""
    walls = rubbed_walls(view)
    if not walls and (reference.in_wall_units or reference.distance == "y+"):
        raise InputError("the reference is in wall units, but no stream rubs on this run's walls")
    unit = {"y": 1, "y/h": gap_of(view) / 2}.get(reference.distance)
    y = reference.axis * (unit or walls[0].viscosity / walls[0].friction_velocity)
    if reference.distance == "y/h" and y.min() < 0:  # it counts from the middle
        y = y + gap_of(view) / 2
    profiles = dict(reference.profiles)
    for name in profiles if reference.in_wall_units else ():
        scale, offset = wall_scale(walls[0], name)
        profiles[name] = offset + scale * profiles[name]
    is_from_above = reference.distance == "y+" and walls[0].inward < 0
    return gap_of(view) - y if is_from_above else y, profiles


def wall_scale(wall: Wall, name: str) -> tuple[float, float]:
    """One wall unit of a reference's profile, and its zero."""
    speed = wall.friction_velocity
    if name == "u":
        return wall.forward * speed, float(wall.view.average(wall.speed)[0][0])
    return (wall.forward * wall.inward * speed**2 if name == "uv" else speed), 0


def draw_reference(axes: Any, x: Values, values: Values, name: str) -> None:
    number = sum(line.get_linestyle() == "None" for line in axes.lines)
    label = name.upper() if name in ("u", "w") else literal(name.replace("_", " "))
    draw_points(axes, x, values, number, f"reference, {label}")


def profiles_picture(views: list[View], reference: Reference) -> Any:
    flows = [(view.label, view.axis("x"), outer_curves(view)) for view in views]
    panels = overlay(flows, "$y$", views[0].label * (len(views) == 1))
    if reference.profiles:
        y, profiles = reference_curves(views[-1], reference)
        reach = gap_of(views[-1]) / (2 if reference.distance == "y+" else 1)
        inside = (y >= 0) & (np.abs(y - y[reference.axis.argmin()]) <= reach * (1 + 1e-9))
        for name, values in profiles.items():
            panel = {"u": MEAN, "w": MEAN, "uv": STRESS}.get(name, "mean")
            panel = RMS if name in ("u_rms", "v_rms", "w_rms") else panel
            draw_reference(panels[panel], y[inside], values[inside], name)
    return finished(panels)


def draw_inner_reference(panels: dict[str, Any], wall: Wall, reference: Reference) -> None:
    y, profiles = reference_curves(wall.view, reference)
    y = (y if wall.inward > 0 else gap_of(wall.view) - y) * wall.friction_velocity / wall.viscosity
    near = (y > 0) & ((y <= wall.reynolds * (1 + 1e-9)) | (reference.distance == "y+"))
    for name, values in profiles.items():
        scale, offset = wall_scale(wall, name)
        plus = (values[near] - offset) / scale
        if name == "uv":
            draw_reference(panels[STRESS_PLUS], y[near], -plus, "−uv")
        elif name in ("u", "u_rms", "v_rms", "w_rms"):
            draw_reference(panels[MEAN_PLUS if name == "u" else RMS_PLUS], y[near], plus, name)


def wall_units_picture(views: list[View], reference: Reference) -> Any:
    flows, walls = [], []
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
    if reference.profiles and walls:
        draw_inner_reference(panels, walls[0], reference)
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
