"""The pictures of a file of slices."""

from typing import Any

import numpy as np

from .common import Columns, Values
from .slices_file import Plane, Slices
from .style import Pictures, literal, panels

VORTICITY = r"vorticity $|\omega|$"
VORTICITY_2D = r"vorticity $\omega$"
VECTORS = {
    r"speed $|\mathbf{u}|$": ("u", "v", "w"),
    VORTICITY: ("vorticity_x", "vorticity_y", "vorticity_z"),
    r"magnetic field $|\mathbf{b}|$": ("bx", "by", "bz"),
}
# The vorticity's rare peaks would leave all else dark.
BRIGHTEST_PERCENTILE = 99.9

# The points of an image, for each one between the walls.
STRETCHED_OVERSAMPLING = 4

Scales = dict[str, tuple[float, float]]  # the values at which each quantity's colours saturate


def quantities(plane: Plane) -> Columns:
    """The length of each vector, and the other fields as they are."""
    fields = dict(plane.fields)
    found = {}
    if plane.is_2d and "vorticity_z" in fields:
        found[VORTICITY_2D] = fields.pop("vorticity_z")
    for label, names in VECTORS.items():
        components = names[:2] if plane.is_2d else names
        if set(components) <= set(fields):
            found[label] = np.linalg.norm([fields.pop(name) for name in components], axis=0)
    return found | {literal(name): values for name, values in fields.items()}


def brightest(values: Values) -> float:
    return float(np.percentile(np.nan_to_num(abs(values), posinf=0), BRIGHTEST_PERCENTILE))


def common_scales(every: list[Scales]) -> Scales:
    """Of the quantities that all have."""
    labels = [label for label in every[0] if all(label in scales for scales in every)]
    ends = {label: [end for scales in every for end in scales[label]] for label in labels}
    return {label: (min(ends[label]), max(ends[label])) for label in labels}


def scale_of(label: str, values: Values) -> tuple[float, float]:
    """About zero, but for a scalar that keeps well to one side of it, as a dye may."""
    top = brightest(values)
    if label in VECTORS:
        return 0, top
    low, high = np.percentile(
        np.nan_to_num(values), [100 - BRIGHTEST_PERCENTILE, BRIGHTEST_PERCENTILE]
    )
    is_one_sided = label not in (VORTICITY_2D, "pressure") and min(-low, high) < top / 4
    return (float(low), float(high)) if is_one_sided else (-top, top)


def scales_of(planes: list[Plane]) -> Scales:
    every = [quantities(plane) for plane in planes]
    return {
        label: scale_of(label, np.concatenate([each[label].ravel() for each in every]))
        for label in every[0]
    }


def colouring_of(label: str, low: float, high: float) -> dict[str, Any]:
    spread = float(high == low)
    if label in VECTORS:
        return {
            "cmap": "inferno" if label == VORTICITY else "viridis",
            "vmin": 0,
            "vmax": high + spread,
        }
    return {"cmap": "RdBu_r", "vmin": low - spread, "vmax": high + spread}


def add_image(axes: Any, plane: Plane, colouring: dict[str, Any]) -> Any:
    """An empty one, for image_of's values. Walls lie at its bottom and its top."""
    spans = {}
    for (axis, length), points in zip(plane.lengths.items(), plane.shape, strict=True):
        spans[axis] = (-length / points / 2, length - length / points / 2)
    across, up = spans
    if plane.stretched_x is not None:
        across, up, spans["x"] = up, "x", (0, plane.lengths["x"])
    axes.set(xlabel=f"${across}$", ylabel=f"${up}$")
    axes.tick_params(direction="out", top=False, right=False)
    extent = (*spans[across], *spans[up])
    return axes.imshow([[0]], origin="lower", extent=extent, interpolation="bicubic", **colouring)


def image_of(plane: Plane, values: Values) -> Values:
    if plane.stretched_x is None:
        return values.T
    count = STRETCHED_OVERSAMPLING * len(values)
    even = (np.arange(count) + 0.5) * plane.lengths["x"] / count
    return np.array([np.interp(even, plane.stretched_x, line) for line in values.T]).T


def title_of(plane: Plane, time: float) -> str:
    place = "" if plane.is_2d else f"${plane.normal}$ = {plane.position:.4g}, "
    return f"{place}$t$ = {time:.4g}"


class Sheet:
    """An image of each quantity on each plane, which can show one time after another."""

    def __init__(self, planes: list[Plane], scales: Scales, size: tuple[float, float]) -> None:
        count = len(planes)
        self.figure, all_axes = panels(
            count * len(scales), 3 if len(scales) * count != 4 else 2, size
        )
        self.images: dict[str, list[Any]] = {}
        for number, (label, scale) in enumerate(scales.items()):
            row = all_axes[count * number : count * (number + 1)]
            self.images[label] = [
                add_image(axes, plane, colouring_of(label, *scale))
                for axes, plane in zip(row, planes, strict=True)
            ]
            self.figure.colorbar(self.images[label][0], ax=row, label=label, shrink=0.9, pad=0.02)

    def show(self, slices: Slices) -> None:
        for place, plane in enumerate(slices.planes):
            values = quantities(plane)
            for label, images in self.images.items():
                images[place].set_data(image_of(plane, values[label]))
                images[place].axes.set(title=title_of(plane, slices.time))


def whole_sheet(slices: Slices, scales: Scales) -> Sheet:
    sheet = Sheet(slices.planes, scales, (3.7, 3.4) if len(slices.planes) > 1 else (5.2, 4.3))
    sheet.show(slices)
    return sheet


def slice_pictures(slices: Slices) -> Pictures:
    yield "slices", whole_sheet(slices, scales_of(slices.planes)).figure

    first = Slices(slices.time, slices.planes[:1])
    scales = scales_of(first.planes)
    for label in {VORTICITY, VORTICITY_2D} & set(scales):
        sheet = Sheet(first.planes, {label: scales[label]}, (6.2, 5.2))
        sheet.show(first)
        yield "vorticity", sheet.figure
