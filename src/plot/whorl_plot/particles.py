"""The pictures of particles."""

from pathlib import Path
from typing import Any

import numpy as np

from .common import Values
from .particles_file import Family, Particles, read_positions
from .slices import VORTICITY, VORTICITY_2D, add_image, brightest, image_of, quantities, title_of
from .slices_file import Plane, Slices, read_slices, slices_paths, time_of_slices
from .style import GUIDE, Pictures, colours, draw_gaussian, legend, literal, panels, positive

Families = dict[str, Family]

BIN_WIDTH, REACH = 0.5, 64  # in root mean squares
# A layer is this share of the box thick, or thicker if it would hold too few to show a pattern.
THINNEST_LAYER, FEWEST_IN_LAYER = 1 / 64, 2000


def trajectories_picture(families: Families) -> Any:
    figure, all_axes = panels(len(families), 3, (4.2, 4))
    for axes, (name, family) in zip(all_axes, families.items(), strict=True):
        paths = np.array(family.paths)
        for number, colour in enumerate(colours(paths.shape[1])):
            x, *_, up = paths[:, number].T
            axes.plot(x, up, color=colour, linewidth=0.9, marker="o", markersize=3, markevery=[0])
        axes.set(xlabel="$x$", ylabel=f"${'xyz'[paths.shape[2] - 1]}$", title=literal(name))
        axes.set_aspect("equal", adjustable="datalim")
    return figure


def history_picture(families: Families, name: str, first: int) -> tuple[Any, Any]:
    figure, (axes,) = panels(1, 1, (5.2, 3.5))
    for (label, family), colour in zip(families.items(), colours(len(families)), strict=True):
        lag = np.array(family.times) - family.times[0]
        axes.plot(lag[first:], getattr(family, name)[first:], color=colour, label=literal(label))
    axes.set(xlabel="$t - t_0$")
    return figure, axes


def dispersion_picture(families: Families) -> Any:
    figure, axes = history_picture(families, "dispersion", 1)
    lag, dispersion = axes.lines[0].get_data()
    early, late = lag[lag <= np.sqrt(lag[0] * lag[-1])], lag[lag >= lag[-1] / 4]
    axes.plot(early, 2 * dispersion[0] * (early / lag[0]) ** 2, label="$t^2$", **GUIDE)
    axes.plot(late, 2 * dispersion[-1] * late / lag[-1], label="$t$", **GUIDE | {"linestyle": "--"})
    label = r"$\langle|\mathbf{X}(t) - \mathbf{X}(t_0)|^2\rangle$"
    axes.set(xscale="log", yscale="log", ylabel=label)
    legend(axes)
    return figure


def autocorrelation_picture(families: Families) -> Any:
    figure, axes = history_picture(families, "correlation", 0)
    axes.axhline(0, **GUIDE)
    axes.set(ylabel="autocorrelation of the velocity")
    axes.margins(x=0)
    legend(axes)
    return figure


def acceleration_picture(samples: dict[str, Values]) -> Any:
    figure, (axes,) = panels(1, 1, (5.2, 3.5))
    bins = np.arange(-REACH, REACH + BIN_WIDTH, BIN_WIDTH)
    edges = np.append(bins, REACH + BIN_WIDTH) - BIN_WIDTH / 2
    densities = []
    for (name, values), colour in zip(samples.items(), colours(len(samples)), strict=True):
        scaled = values / np.sqrt(np.mean(values**2))
        densities.append(np.histogram(np.clip(scaled, -REACH, REACH), edges, density=True)[0])
        label = f"{literal(name)}, flatness {np.mean(scaled**4):.3g}"
        axes.plot(bins, positive(densities[-1]), color=colour, marker=".", label=label)
    draw_gaussian(axes, [(bins, density) for density in densities])
    axes.set(xlabel="a component of the fluid's acceleration, over its rms")
    legend(axes, loc="lower center")
    return figure


def probes_picture(families: Families) -> Any:
    signals = {name: np.array(family.signals) for name, family in families.items()}
    count = next(iter(signals.values())).shape[2]
    figure, all_axes = panels(count * len(families), count, (4.4, 2.6))
    for place, axes in enumerate(all_axes):
        name, component = list(families)[place // count], place % count
        for number, colour in enumerate(colours(signals[name].shape[1])):
            axes.plot(families[name].times, signals[name][:, number, component], color=colour)
        axes.set(xlabel="$t$", ylabel=f"${'uvw'[component]}$", title=literal(name))
    return figure


def in_layer(positions: Values, plane: Plane) -> tuple[Values, float]:
    """The positions near a plane across z, wrapped into its picture, and the layer's thickness."""
    lengths = np.array(list(plane.lengths.values()))
    margins = lengths / plane.shape / 2
    wrapped = (positions[:, :2] + margins) % lengths - margins
    if plane.is_2d:
        return wrapped, 0
    thickness = plane.depth * min(max(THINNEST_LAYER, FEWEST_IN_LAYER / len(positions)), 1)
    height = (positions[:, -1] - plane.position + plane.depth / 2) % plane.depth - plane.depth / 2
    return wrapped[abs(height) <= thickness / 2], thickness


def layer_picture(positions: dict[str, Values], slices: Slices) -> Any:
    plane = slices.planes[-1]
    fields = quantities(plane)
    label = next((name for name in (VORTICITY, VORTICITY_2D) if name in fields), list(fields)[0])
    background = np.abs(fields[label])
    figure, all_axes = panels(len(positions), 3, (5.2, 5.2))
    for axes, (name, every) in zip(all_axes, positions.items(), strict=True):
        image = add_image(
            axes, plane, {"cmap": "Oranges", "vmin": 0, "vmax": brightest(background)}
        )
        image.set_data(image_of(plane, background))
        shown, thickness = in_layer(every, plane)
        size = np.clip(120 / np.sqrt(len(shown) + 1), 0.4, 4)
        axes.plot(
            *shown.T,
            ".",
            color="black",
            markersize=size,
            markeredgewidth=0,
            scalex=False,
            scaley=False,
        )
        layer = f", a layer of {thickness:.2g}" if thickness else ""
        axes.set(title=f"{literal(name)}: {title_of(plane, slices.time)}{layer}")
    figure.colorbar(image, ax=all_axes, label=VORTICITY if label == VORTICITY_2D else label)
    return figure


def last_layer(directory: Path, particles: Particles) -> tuple[dict[str, Values], Slices] | None:
    """The positions and the slices at the last time that has both."""
    for path in reversed(slices_paths(directory)):
        if (time := time_of_slices(path)) in particles.files:
            positions = read_positions(particles.files[time])
            return (positions, read_slices(path)) if positions else None
    return None


def particle_pictures(
    families: Families, layer: tuple[dict[str, Values], Slices] | None
) -> Pictures:
    moving = {name: family for name, family in families.items() if any(family.dispersion)}
    if moving:
        yield "trajectories", trajectories_picture(moving)
        yield "dispersion", dispersion_picture(moving)
        yield "autocorrelation", autocorrelation_picture(moving)
    if fixed := {name: family for name, family in families.items() if family.is_fixed}:
        yield "probes", probes_picture(fixed)
    pooled = {name: np.ravel(family.accelerations) for name, family in families.items()}
    if samples := {name: values for name, values in pooled.items() if np.any(values**2 > 0)}:
        yield "acceleration", acceleration_picture(samples)
    if layer:
        yield "particles", layer_picture(*layer)
