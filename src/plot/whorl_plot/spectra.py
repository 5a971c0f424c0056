"""The pictures of spectra and fluxes."""

from typing import Any

import numpy as np

from .common import Values
from .reference import Reference
from .results import View
from .style import GUIDE, Pictures, band, colours, legend, literal, panels, positive

# Below this share of its peak, a spectrum would only squeeze the rest of the picture.
FLOOR = 1e-14
KOLMOGOROV_CONSTANT = 1.6  # a guide for the eye: the value that turbulence usually shows


def draw_spectrum(axes: Any, view: View, name: str, **line: Any) -> None:
    spectrum, error = view.estimate(name)
    shown = positive(spectrum, FLOOR)[1:]
    marker = "o" if np.isfinite(shown).sum() < 4 else None
    band(axes, view.axis("k")[1:], shown, error[1:], marker=marker, markersize=3, **line)
    axes.set(xscale="log", yscale="log", xlabel="$k$")


def draw_reference(axes: Any, reference: Reference) -> None:
    for number, (label, spectrum) in enumerate(reference.spectra.items()):
        look = {"color": "black", "fillstyle": "none", "markersize": 4, "markeredgewidth": 0.7}
        marker = "os^vD"[number % 5]
        axes.plot(reference.k, positive(spectrum), marker, label=literal(label), **look)


def draw_compensated(axes: Any, view: View, **line: Any) -> None:
    k = view.axis("k")[1:]
    factor = k ** (5 / 3) / view.dissipation ** (2 / 3)
    spectrum, error = view.estimate("energy_spectrum")
    band(axes, k, spectrum[1:] * factor, error[1:] * factor, **line)


def keep_last_in_view(axes: Any, guide: float) -> None:
    """A flow that has yet to dissipate has huge scaled curves, which would flatten the last."""
    peak = max(guide, np.max(axes.lines[-1].get_ydata(), initial=0))
    axes.set_ylim(top=min(max(axes.get_ylim()[1], 1.1 * guide), 2.5 * peak))


def spectrum_picture(views: list[View], reference: Reference) -> Any:
    has_compensated = any(view.dissipation > 0 for view in views)
    figure, all_axes = panels(1 + has_compensated, 2)
    plain, compensated = all_axes[0], all_axes[-1]
    for view, colour in zip(views, colours(len(views)), strict=True):
        draw_spectrum(plain, view, "energy_spectrum", color=colour, label=view.label)
        if view.dissipation > 0:
            draw_compensated(compensated, view, color=colour)
    draw_reference(plain, reference)
    plain.set(ylabel="$E(k)$")
    if has_compensated:
        k = views[-1].axis("k")[1:]
        inertial = KOLMOGOROV_CONSTANT * views[-1].dissipation ** (2 / 3) * k ** (-5 / 3)
        label = rf"${KOLMOGOROV_CONSTANT}\,\varepsilon^{{2/3}} k^{{-5/3}}$"
        plain.plot(k, positive(inertial), label=label, **GUIDE)
        keep_last_in_view(compensated, KOLMOGOROV_CONSTANT)
        compensated.axhline(KOLMOGOROV_CONSTANT, **GUIDE)
        compensated.set(xscale="log", xlabel="$k$", ylabel=r"$\varepsilon^{-2/3} k^{5/3} E(k)$")
        compensated.set_ylim(bottom=0)
    legend(plain, loc="lower left")
    return figure


def flux_picture(views: list[View]) -> Any:
    is_scaled = all(view.dissipation > 0 for view in views)
    figure, (flux_axes, transfer_axes) = panels(2, 2)
    for view, colour in zip(views, colours(len(views)), strict=True):
        k = view.axis("k")
        unit = view.dissipation if is_scaled else 1
        flux, error = (values / unit for values in view.estimate("energy_flux"))
        band(flux_axes, k[1:], flux[1:], error[1:], color=colour, label=view.label)
        transfer, error = (values * k / unit for values in view.estimate("energy_transfer"))
        band(transfer_axes, k[1:], transfer[1:], error[1:], color=colour)
    over = r"\,/\,\varepsilon" if is_scaled else ""
    flux_axes.set(xscale="log", xlabel="$k$", ylabel=rf"flux $\Pi(k){over}$")
    transfer_axes.set(xscale="log", xlabel="$k$", ylabel=rf"transfer $k\,T(k){over}$")
    if is_scaled:
        keep_last_in_view(flux_axes, 1)
    flux_axes.axhline(float(is_scaled), **GUIDE)
    transfer_axes.axhline(0, **GUIDE)
    legend(flux_axes)
    return figure


def prefixes(view: View) -> dict[str, str]:
    """How the datasets of each field, or force, start, and its label."""
    own = {"energy_": "velocity", "magnetic_": "magnetic field", "buoyancy_": "buoyancy"}
    scalars = {f"scalars/{name}/": literal(name) for name in view.file.get("scalars", [])}
    every = own | scalars | {"lorentz_": "Lorentz force"}
    return {prefix: label for prefix, label in every.items() if prefix + "flux" in view.file}


def fields_picture(view: View) -> Any:
    figure, (spectrum_axes, flux_axes) = panels(2, 2)
    labels = prefixes(view)
    for (prefix, label), colour in zip(labels.items(), colours(len(labels)), strict=True):
        if prefix + "spectrum" in view.file:
            draw_spectrum(spectrum_axes, view, prefix + "spectrum", color=colour)
        flux, error = view.estimate(prefix + "flux")
        band(flux_axes, view.axis("k")[1:], flux[1:], error[1:], color=colour, label=label)
    spectrum_axes.set(ylabel="spectrum", title=view.label)
    flux_axes.set(xscale="log", xlabel="$k$", ylabel="flux", title=view.label)
    flux_axes.axhline(0, **GUIDE)
    legend(flux_axes)
    return figure


def anisotropy_picture(view: View) -> Any:
    names = {prefix + "anisotropic_spectrum": label for prefix, label in prefixes(view).items()}
    names = {name: label for name, label in names.items() if name in view.file}
    figure, all_axes = panels(len(names), 3)
    for axes, (name, label) in zip(all_axes, names.items(), strict=True):
        exponent: Values = np.log10(positive(view.estimate(name)[0], FLOOR))
        mesh = axes.pcolormesh(view.axis("k_perp"), view.axis("k_par"), exponent.T, cmap="magma")
        figure.colorbar(mesh, ax=axes, label=r"$\log_{10} E(k_\perp, k_\parallel)$")
        axes.set(xlabel=r"$k_\perp$", ylabel=r"$k_\parallel$", title=f"{label}, {view.label}")
    return figure


def spectral_pictures(views: list[View], reference: Reference) -> Pictures:
    yield "spectrum", spectrum_picture(views, reference)
    yield "flux", flux_picture(views)


def physics_pictures(view: View) -> Pictures:
    """What only some flows have."""
    if len(prefixes(view)) > 1:
        yield "field_spectra", fields_picture(view)
    if "k_perp" in view.file:
        yield "anisotropy", anisotropy_picture(view)
