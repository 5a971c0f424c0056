"""The pictures of the velocity's gradients and increments."""

from typing import Any

from .style import GUIDE, Chart, band, coloured, draw_gaussian, legend, positive
from .views import View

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
    figure = Chart(2)
    for axes, (kind, symbol) in zip(figure.panels, GRADIENTS.items(), strict=True):
        for view, colour in coloured(views):
            density, error = view.estimate(f"{kind}_pdf")
            density = density * view.samples(f"{kind}_flatness").any()  # of a gradient of zero
            band(
                axes, view.axis("pdf_bin"), positive(density), error, color=colour, label=view.label
            )
        draw_gaussian(axes)
        title = shape_text(views[0], kind) if len(views) == 1 else ""
        axes.set(xlabel=rf"{kind} gradient ${symbol}$, over its rms", title=title)
    legend(figure.panels[0], loc="lower center")
    return figure.pruned()


def structure_picture(view: View) -> Any:
    figure = Chart(2)
    even, third = figure.panels
    dissipation = (
        0 if view.is_2d else view.dissipation
    )  # the four-fifths law is of three dimensions
    for axis, dashes in (("y", "-"), ("z", "--")):
        if f"structure_{axis}" not in view.names("order", f"separation_{axis}"):
            continue
        r = view.axis(f"separation_{axis}")
        rows = zip(coloured(view.axis("order")), *view.estimate(f"structure_{axis}"), strict=True)
        for (order, colour), function, error in rows:
            line = {"linestyle": dashes, "marker": ".", "color": colour}
            if order % 2 == 0:
                label = f"$p$ = {order:g}" if axis == "y" else None
                band(even, r, positive(function), error, label=label, **line)
            elif order == 3:
                unit = r * (dissipation or 1)
                band(third, r, -function / unit, error / unit, label=f"along ${axis}$", **line)
    even.set(yscale="log", ylabel="$S_p(r)$")
    third.set(ylabel=r"$-S_3(r)\,/\,\varepsilon r$" if dissipation else r"$-S_3(r)\,/\,r$")
    if dissipation:
        third.axhline(4 / 5, label="4/5", **GUIDE)
    for axes in figure.panels:
        axes.set(xscale="log", xlabel="$r$", title=view.label)
        legend(axes)
    return figure.pruned()
