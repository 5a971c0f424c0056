"""The pictures of the velocity's gradients and increments."""

from typing import Any

from .statistics_file import View
from .style import GUIDE, Pictures, band, colours, draw_gaussian, legend, panels, positive

GRADIENTS = {
    "longitudinal": r"\partial u_i/\partial x_i",
    "transverse": r"\partial u_i/\partial x_j",
}


def shape_text(view: View, kind: str) -> str:
    parts = []
    for name in ("skewness", "flatness"):
        value, error = view.estimate(f"{kind}_{name}")
        parts.append(f"{name} ${value:.3f}" + (rf" \pm {error:.3f}$" if error > 0 else "$"))
    return ", ".join(parts)


def density_picture(views: list[View]) -> Any:
    figure, all_axes = panels(2, 2)
    for axes, (kind, symbol) in zip(all_axes, GRADIENTS.items(), strict=True):
        densities = []
        for view, colour in zip(views, colours(len(views)), strict=True):
            bins = view.axis("pdf_bin")
            density, error = view.estimate(f"{kind}_pdf")
            band(axes, bins, positive(density), error, color=colour, label=view.label)
            densities.append((bins, density))
        draw_gaussian(axes, densities)
        axes.set(xlabel=rf"{kind} gradient ${symbol}$, over its rms")
        if len(views) == 1:
            axes.set(title=shape_text(views[0], kind))
    legend(all_axes[0], loc="lower center")
    return figure


def structure_picture(view: View) -> Any:
    figure, (even_axes, third_axes) = panels(2, 2)
    orders = view.axis("order")
    # The four-fifths law is of three dimensions.
    dissipation = 0 if view.is_2d else view.dissipation
    for axis, dashes in (("y", "-"), ("z", "--")):
        if f"structure_{axis}" not in view.file:
            continue
        r = view.axis(f"separation_{axis}")
        functions, errors = view.estimate(f"structure_{axis}")
        rows = zip(orders, functions, errors, colours(len(orders)), strict=True)
        for order, function, error, colour in rows:
            line = {"linestyle": dashes, "marker": ".", "color": colour}
            if order % 2 == 0:
                label = f"$p$ = {order:g}" if axis == "y" else None
                band(even_axes, r, positive(function), error, label=label, **line)
            elif order == 3:
                unit = r * (dissipation or 1)
                band(third_axes, r, -function / unit, error / unit, label=f"along ${axis}$", **line)
    even_axes.set(xscale="log", yscale="log", xlabel="$r$", ylabel="$S_p(r)$", title=view.label)
    third_label = r"$-S_3(r)\,/\,\varepsilon r$" if dissipation else r"$-S_3(r)\,/\,r$"
    third_axes.set(xscale="log", xlabel="$r$", ylabel=third_label, title=view.label)
    if dissipation:
        third_axes.axhline(4 / 5, label="4/5", **GUIDE)
    legend(even_axes)
    legend(third_axes)
    return figure


def intermittency_pictures(view: View) -> Pictures:
    yield "pdfs", density_picture([view])
    yield "structure", structure_picture(view)
