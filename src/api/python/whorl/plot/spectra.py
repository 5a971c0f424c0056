"""The pictures of spectra and fluxes in a periodic box."""

import re
from typing import Any

import numpy as np

from . import style
from .reference import Reference
from .style import DASHED_GUIDE, GUIDE, Chart, band, coloured, legend, literal, positive
from .views import View

# Below this share of its peak, a spectrum would only squeeze the rest of the picture.
FLOOR, FLOOR_2D = 1e-14, 1e-10
KOLMOGOROV_CONSTANT = 1.6  # a guide for the eye: the value that turbulence usually shows
LARGE_SCALE_SINKS = ("drag_dissipation", "hypoviscous_dissipation")
FIELD_LABELS = {"energy": "velocity", "magnetic": "magnetic field", "lorentz": "Lorentz force"}
# These have pictures of their own.
NOT_FIELDS = ("helicity_", "magnetic_helicity_", "toroidal_", "poloidal_", "enstrophy_")


def draw_spectrum(axes: Any, view: View, name: str, **line: Any) -> None:
    spectrum, error = view.estimate(name)
    shown = positive(spectrum, FLOOR_2D if view.is_2d else FLOOR)[1:]
    marker = "o" if np.isfinite(shown).sum() < 4 else None
    band(axes, view.axis("k")[1:], shown, error[1:], marker=marker, markersize=3, **line)
    axes.set(xscale="log", yscale="log", xlabel="$k$")


def draw_signed(axes: Any, view: View, name: str, factor: Any = 1, **line: Any) -> None:
    values, error = (values * factor for values in view.estimate(name))
    band(axes, view.axis("k")[1:], values[1:], error[1:], **line)
    axes.set(xscale="log", xlabel="$k$")


def keep_last_in_view(axes: Any, guide: float) -> None:
    """A flow that has yet to dissipate has huge scaled curves, which would flatten the last."""
    peak = max(guide, np.max(axes.lines[-1].get_ydata(), initial=0))
    axes.set_ylim(top=min(max(axes.get_ylim()[1], 1.1 * guide), 2.5 * peak))


def draw_2d_slopes(axes: Any, view: View) -> None:
    """Kraichnan's two ranges meet where the enstrophy's spectrum peaks."""
    k, spectrum = view.axis("k")[1:], view.estimate("energy_spectrum")[0][1:]
    if np.any(spectrum > 0):
        peak = int(np.argmax(k**2 * spectrum))
        level, low, high = 2 * spectrum[peak], k[: peak + 1], k[peak:]
        axes.plot(low, level * (low / k[peak]) ** (-5 / 3), label="$k^{-5/3}$", **DASHED_GUIDE)
        axes.plot(high, level * (high / k[peak]) ** -3, label="$k^{-3}$", **GUIDE)


def spectrum_picture(views: list[View], reference: Reference) -> Any:
    figure, last = Chart(2), views[-1]
    plain, compensated = figure.panels
    for view, colour in coloured(views):
        draw_spectrum(plain, view, "energy_spectrum", color=colour, label=view.label)
        if view.dissipation > 0 and not view.is_2d:
            factor = view.axis("k") ** (5 / 3) / view.dissipation ** (2 / 3)
            draw_signed(compensated, view, "energy_spectrum", factor, color=colour)
    for label, spectrum in reference.spectra.items():
        style.draw_points(plain, reference.axis, positive(spectrum), literal(label))
    if last.is_2d:
        draw_2d_slopes(plain, last)
    if compensated.lines:
        k = last.axis("k")[1:]
        inertial = KOLMOGOROV_CONSTANT * last.dissipation ** (2 / 3) * k ** (-5 / 3)
        label = rf"${KOLMOGOROV_CONSTANT}\,\varepsilon^{{2/3}} k^{{-5/3}}$"
        plain.plot(k, positive(inertial), label=label, **GUIDE)
        keep_last_in_view(compensated, KOLMOGOROV_CONSTANT)
        compensated.axhline(KOLMOGOROV_CONSTANT, **GUIDE)
        compensated.set(ylabel=r"$\varepsilon^{-2/3} k^{5/3} E(k)$", ylim=(0, None))
    plain.set(ylabel="$E(k)$")
    legend(plain, loc="lower left")
    return figure.pruned()


def flux_picture(views: list[View]) -> Any:
    if all(view.is_2d for view in views):
        return flux_2d_picture(views)
    is_scaled = all(view.dissipation > 0 for view in views)
    figure = Chart(2)
    flux, transfer = figure.panels
    for view, colour in coloured(views):
        unit = view.dissipation if is_scaled else 1
        draw_signed(flux, view, "energy_flux", 1 / unit, color=colour, label=view.label)
        draw_signed(transfer, view, "energy_transfer", view.axis("k") / unit, color=colour)
    over = r"\,/\,\varepsilon" if is_scaled else ""
    flux.set(ylabel=rf"flux $\Pi(k){over}$")
    transfer.set(ylabel=rf"transfer $k\,T(k){over}$")
    if is_scaled:
        keep_last_in_view(flux, 1)
    flux.axhline(float(is_scaled), **GUIDE)
    transfer.axhline(0, **GUIDE)
    legend(flux)
    return figure.pruned()


def flux_2d_picture(views: list[View]) -> Any:
    figure = Chart(2)
    for axes, name in zip(figure.panels, ("energy", "enstrophy"), strict=True):
        for view, colour in coloured(views):
            draw_signed(axes, view, f"{name}_flux", color=colour, label=view.label)
        axes.set(ylabel=f"{name} flux")
        axes.axhline(0, **GUIDE)
    if loss := views[-1].total(LARGE_SCALE_SINKS):
        figure.panels[0].axhline(-loss, label="lost to drag and hypoviscosity", **DASHED_GUIDE)
    legend(figure.panels[0])
    return figure.pruned()


def field_label(prefix: str) -> str:
    """Of the datasets that start with `prefix`, such as energy_ or scalars.dye."""
    name = prefix[:-1]
    return FIELD_LABELS.get(name, literal(name.removeprefix("scalars.")))


def fields_picture(view: View) -> Any:
    """Whatever has a spectrum or a flux."""
    names = set(view.names("k")) - set(view.members("spectra"))
    found = [re.fullmatch("(.+[._])(spectrum|flux)", name) for name in names]
    prefixes = {match[1] for match in found if match} - {"energy_", *NOT_FIELDS}
    if not prefixes:
        return None
    figure = Chart(2)
    spectrum, flux = figure.panels
    for prefix, colour in coloured(["energy_", *sorted(prefixes)]):
        line = {"color": colour, "label": field_label(prefix)}
        if prefix + "spectrum" in view.data:
            draw_spectrum(spectrum, view, prefix + "spectrum", **line)
        if prefix + "flux" in view.data:
            draw_signed(flux, view, prefix + "flux", **line)
    flux.axhline(0, **GUIDE)
    for axes, title in ((spectrum, "spectrum"), (flux, "flux")):
        axes.set(ylabel=title, title=view.label)
        legend(axes)
    return figure.pruned()


def anisotropy_picture(view: View) -> Any:
    spectra = {name: view.estimate(name)[0] for name in view.names("k_perp", "k_par")}
    names = [name for name, spectrum in spectra.items() if np.any(spectrum > 0)]
    names.sort(key=lambda name: not name.startswith("energy_"))
    figure = Chart(len(names))
    for axes, name in zip(figure.panels, names, strict=True):
        exponent = np.log10(positive(spectra[name], FLOOR)).T
        k_perp, k_par = view.axis("k_perp"), view.axis("k_par")
        mesh = axes.pcolormesh(k_perp, k_par, exponent, cmap="magma", rasterized=True)
        figure.colorbar(mesh, ax=axes, label=r"$\log_{10} E(k_\perp, k_\parallel)$")
        label = field_label(name.removesuffix("anisotropic_spectrum"))
        axes.set(xlabel=r"$k_\perp$", ylabel=r"$k_\parallel$", title=f"{label}, {view.label}")
    return figure if names else None


def helicity_picture(view: View) -> Any:
    """A mode's helicity is at most 2kE, and its magnetic helicity 2E/k."""
    kinds = {
        "kinetic": ("helicity_spectrum", "energy_spectrum", 1),
        "magnetic": ("magnetic_helicity_spectrum", "magnetic_spectrum", -1),
    }
    figure, k = Chart(3), view.axis("k")
    relative = figure.panels[-1]
    for axes, (label, colour) in zip(figure.panels, coloured(kinds), strict=False):
        name, energy, power = kinds[label]
        if name in view.data:
            most = 2 * positive(view.estimate(energy)[0], FLOOR) * positive(k) ** power
            if np.any(abs(view.estimate(name)[0]) > style.ROUNDING * np.nanmax(most, initial=0)):
                draw_signed(axes, view, name, k, color=colour)
                draw_signed(relative, view, name, 1 / most, color=colour, label=label)
        axes.set(ylabel=rf"{label} helicity $k\,H(k)$")
    relative.set(ylabel="relative helicity", ylim=(-1.15, 1.15))
    for axes in figure.panels:
        axes.axhline(0, **GUIDE)
        axes.set(title=view.label)
    legend(relative)
    return figure.pruned()


def toroidal_picture(view: View) -> Any:
    figure = Chart(size=style.WIDE)
    (axes,) = figure.panels
    for name, colour in coloured(("toroidal", "poloidal")):
        if f"{name}_spectrum" in view.data:
            draw_spectrum(axes, view, f"{name}_spectrum", color=colour, label=name)
    axes.set(ylabel="$E(k)$, split about $z$", title=view.label)
    legend(axes)
    return figure.pruned()
