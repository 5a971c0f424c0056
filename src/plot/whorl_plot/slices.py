"""The pictures of a file of slices."""

from typing import Any

import numpy as np

from .common import Values
from .style import Pictures, literal, panels

VECTORS = {
    r"speed $|\mathbf{u}|$": ("u", "v", "w"),
    r"vorticity $|\omega|$": ("vorticity_x", "vorticity_y", "vorticity_z"),
    r"magnetic field $|\mathbf{b}|$": ("bx", "by", "bz"),
}
# The vorticity's rare peaks would leave all else dark.
BRIGHTEST_PERCENTILE = 99.9


def quantities(plane: Any) -> dict[str, Values]:
    """The length of each vector, and the other fields as they are."""
    found = {
        label: np.linalg.norm([plane[name][:] for name in names], axis=0)
        for label, names in VECTORS.items()
        if names[0] in plane
    }
    components = {name for names in VECTORS.values() for name in names}
    return found | {literal(name): plane[name][:] for name in plane if name not in components}


def draw_plane(axes: Any, file: Any, normal: str, values: Values, **colouring: Any) -> Any:
    across, up = (axis for axis in "xyz" if axis != normal)
    extent = []
    for axis, points in zip((across, up), values.shape, strict=True):
        length = file.attrs[f"length_{axis}"]
        extent += [-length / points / 2, length - length / points / 2]
    axes.set(xlabel=f"${across}$", ylabel=f"${up}$")
    axes.set(title=f"${normal}$ = 0, $t$ = {file.attrs['time']:.4g}")
    axes.tick_params(direction="out", top=False, right=False)
    return axes.imshow(
        values.T, origin="lower", extent=extent, interpolation="bicubic", **colouring
    )


def colouring_of(label: str, planes: list[Values]) -> dict[str, Any]:
    top = max(float(np.percentile(abs(values), BRIGHTEST_PERCENTILE)) for values in planes) or 1
    if label in VECTORS:
        return {"cmap": "inferno" if "vorticity" in label else "viridis", "vmin": 0, "vmax": top}
    return {"cmap": "RdBu_r", "vmin": -top, "vmax": top}


def slice_pictures(file: Any) -> Pictures:
    planes = {normal: quantities(file[normal]) for normal in "xyz"}
    labels = list(planes["x"])
    figure, all_axes = panels(3 * len(labels), 3, (3.7, 3.4))
    for number, label in enumerate(labels):
        row = all_axes[3 * number : 3 * number + 3]
        colouring = colouring_of(label, [plane[label] for plane in planes.values()])
        for axes, (normal, plane) in zip(row, planes.items(), strict=True):
            image = draw_plane(axes, file, normal, plane[label], **colouring)
        figure.colorbar(image, ax=row, label=label, shrink=0.9, pad=0.02)
    yield "slices", figure

    label = labels[1]
    vorticity = planes["x"][label]
    figure, (axes,) = panels(1, 1, (6.2, 5.2))
    image = draw_plane(axes, file, "x", vorticity, **colouring_of(label, [vorticity]))
    figure.colorbar(image, ax=axes, label=label)
    yield "vorticity", figure
