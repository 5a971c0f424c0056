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

Tops = dict[str, float]  # the size at which each quantity's colours saturate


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


def common_tops(every: list[Tops]) -> Tops:
    """Of the quantities that all have."""
    labels = [label for label in every[0] if all(label in tops for tops in every)]
    return {label: max(tops[label] for tops in every) for label in labels}


def tops_of(planes: list[Plane]) -> Tops:
    return common_tops(
        [{label: brightest(values) for label, values in quantities(p).items()} for p in planes]
    )


def colouring_of(label: str, top: float) -> dict[str, Any]:
    top = top or 1
    if label in VECTORS:
        return {"cmap": "inferno" if label == VORTICITY else "viridis", "vmin": 0, "vmax": top}
    return {"cmap": "RdBu_r", "vmin": -top, "vmax": top}


def title_of(plane: Plane, time: float) -> str:
    place = "" if plane.is_2d else f"${plane.normal}$ = {plane.position:.4g}, "
    return f"{place}$t$ = {time:.4g}"


class Sheet:
    """An image of each quantity on each plane, which can show one time after another."""

    def __init__(self, planes: list[Plane], tops: Tops, size: tuple[float, float]) -> None:
        count = len(planes)
        self.figure, all_axes = panels(count * len(tops), 3 if len(tops) * count != 4 else 2, size)
        self.images: dict[str, list[Any]] = {}
        for number, (label, top) in enumerate(tops.items()):
            row = all_axes[count * number : count * (number + 1)]
            self.images[label] = [
                self.add_image(axes, plane, colouring_of(label, top))
                for axes, plane in zip(row, planes, strict=True)
            ]
            self.figure.colorbar(self.images[label][0], ax=row, label=label, shrink=0.9, pad=0.02)

    @staticmethod
    def add_image(axes: Any, plane: Plane, colouring: dict[str, Any]) -> Any:
        extent = []
        for length, points in zip(plane.lengths.values(), plane.shape, strict=True):
            extent += [-length / points / 2, length - length / points / 2]
        across, up = plane.lengths
        axes.set(xlabel=f"${across}$", ylabel=f"${up}$")
        axes.tick_params(direction="out", top=False, right=False)
        return axes.imshow(
            [[0]], origin="lower", extent=extent, interpolation="bicubic", **colouring
        )

    def show(self, slices: Slices) -> None:
        for place, plane in enumerate(slices.planes):
            values = quantities(plane)
            for label, images in self.images.items():
                images[place].set_data(values[label].T)
                images[place].axes.set(title=title_of(plane, slices.time))


def whole_sheet(slices: Slices, tops: Tops) -> Sheet:
    sheet = Sheet(slices.planes, tops, (3.7, 3.4) if len(slices.planes) > 1 else (5.2, 4.3))
    sheet.show(slices)
    return sheet


def slice_pictures(slices: Slices) -> Pictures:
    yield "slices", whole_sheet(slices, tops_of(slices.planes)).figure

    first = Slices(slices.time, slices.planes[:1])
    tops = tops_of(first.planes)
    for label in {VORTICITY, VORTICITY_2D} & set(tops):
        sheet = Sheet(first.planes, {label: tops[label]}, (6.2, 5.2))
        sheet.show(first)
        yield "vorticity", sheet.figure
