"""The pictures of spectra and fluxes."""

from typing import Any

import numpy as np

from .common import Values
from .reference import Reference
from .statistics_file import LARGE_SCALE_SINKS, PREFIXES, View, field_prefixes
from .style import GUIDE, Pictures, band, colours, legend, literal, panels, positive

# Below this share of its peak, a spectrum would only squeeze the rest of the picture.
FLOOR, FLOOR_2D = 1e-14, 1e-10
KOLMOGOROV_CONSTANT = 1.6  # a guide for the eye: the value that turbulence usually shows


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


def draw_2d_slopes(axes: Any, view: View) -> None:
    """Kraichnan's two ranges meet where the enstrophy's spectrum peaks."""
    k, spectrum = view.axis("k")[1:], view.estimate("energy_spectrum")[0][1:]
    if not np.any(spectrum > 0):
        return
    peak = int(np.argmax(k**2 * spectrum))
    for part, slope, power, dashes in (
        (k[: peak + 1], -5 / 3, "-5/3", "--"),
        (k[peak:], -3, "-3", ":"),
    ):
        guide = 2 * spectrum[peak] * (part / k[peak]) ** slope
        axes.plot(part, guide, label=f"$k^{{{power}}}$", **(GUIDE | {"linestyle": dashes}))


def spectrum_picture(views: list[View], reference: Reference) -> Any:
    has_compensated = any(view.dissipation > 0 and not view.is_2d for view in views)
    figure, all_axes = panels(1 + has_compensated, 2)
    plain, compensated = all_axes[0], all_axes[-1]
    for view, colour in zip(views, colours(len(views)), strict=True):
        draw_spectrum(plain, view, "energy_spectrum", color=colour, label=view.label)
        if view.dissipation > 0 and not view.is_2d:
            draw_compensated(compensated, view, color=colour)
    draw_reference(plain, reference)
    plain.set(ylabel="$E(k)$")
    if views[-1].is_2d:
        draw_2d_slopes(plain, views[-1])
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
        draw_signed(flux_axes, view, "energy_flux", 1 / unit, color=colour, label=view.label)
        draw_signed(transfer_axes, view, "energy_transfer", k / unit, color=colour)
    over = r"\,/\,\varepsilon" if is_scaled else ""
    flux_axes.set(ylabel=rf"flux $\Pi(k){over}$")
    transfer_axes.set(ylabel=rf"transfer $k\,T(k){over}$")
    if is_scaled:
        keep_last_in_view(flux_axes, 1)
    flux_axes.axhline(float(is_scaled), **GUIDE)
    transfer_axes.axhline(0, **GUIDE)
    legend(flux_axes)
    return figure


def flux_2d_picture(views: list[View]) -> Any:
    figure, all_axes = panels(2, 2)
    for axes, name in zip(all_axes, ("energy", "enstrophy"), strict=True):
        for view, colour in zip(views, colours(len(views)), strict=True):
            draw_signed(axes, view, f"{name}_flux", color=colour, label=view.label)
        axes.set(ylabel=f"{name} flux")
        axes.axhline(0, **GUIDE)
    if loss := views[-1].total(LARGE_SCALE_SINKS):
        label = "lost to drag and hypoviscosity"
        all_axes[0].axhline(-loss, label=label, **(GUIDE | {"linestyle": "--"}))
    legend(all_axes[0])
    return figure


def prefixes(view: View) -> dict[str, str]:
    """How the datasets of each field, or force, start, and its label."""
    fields = {prefix: literal(name) for prefix, name in field_prefixes(view.file).items()}
    return fields | ({"lorentz_": "Lorentz force"} if "lorentz_flux" in view.file else {})


def fields_picture(view: View) -> Any:
    figure, (spectrum_axes, flux_axes) = panels(2, 2)
    labels = prefixes(view)
    for (prefix, label), colour in zip(labels.items(), colours(len(labels)), strict=True):
        if prefix != "lorentz_":
            draw_spectrum(spectrum_axes, view, prefix + "spectrum", color=colour)
        draw_signed(flux_axes, view, prefix + "flux", color=colour, label=label)
    spectrum_axes.set(ylabel="spectrum", title=view.label)
    flux_axes.set(ylabel="flux", title=view.label)
    flux_axes.axhline(0, **GUIDE)
    legend(flux_axes)
    return figure


def anisotropy_picture(view: View) -> Any:
    names = {prefix + "anisotropic_spectrum": label for prefix, label in PREFIXES.items()}
    names = {name: label for name, label in names.items() if name in view.file}
    figure, all_axes = panels(len(names), 3)
    for axes, (name, label) in zip(all_axes, names.items(), strict=True):
        exponent: Values = np.log10(positive(view.estimate(name)[0], FLOOR))
        mesh = axes.pcolormesh(view.axis("k_perp"), view.axis("k_par"), exponent.T, cmap="magma")
        figure.colorbar(mesh, ax=axes, label=r"$\log_{10} E(k_\perp, k_\parallel)$")
        axes.set(xlabel=r"$k_\perp$", ylabel=r"$k_\parallel$", title=f"{label}, {view.label}")
    return figure


def helicity_picture(view: View) -> Any:
    """A mode's helicity is at most 2kE, and its magnetic helicity 2E/k."""
    kinds = {"kinetic": ("helicity_spectrum", "energy_spectrum", 1)}
    if "magnetic_helicity_spectrum" in view.file:
        kinds["magnetic"] = ("magnetic_helicity_spectrum", "magnetic_spectrum", -1)
    figure, all_axes = panels(len(kinds) + 1, 3)
    relative = all_axes[-1]
    k = view.axis("k")
    for number, (label, (name, energy, power)) in enumerate(kinds.items()):
        axes, colour = all_axes[number], colours(2)[number]
        draw_signed(axes, view, name, k, color=colour)
        axes.set(ylabel=rf"{label} helicity $k\,H(k)$", title=view.label)
        most = 2 * positive(view.estimate(energy)[0], FLOOR) * positive(k) ** power
        draw_signed(relative, view, name, 1 / most, color=colour, label=label)
    relative.set(ylabel="relative helicity", ylim=(-1.15, 1.15), title=view.label)
    for axes in all_axes:
        axes.axhline(0, **GUIDE)
    legend(relative)
    return figure


def toroidal_picture(view: View) -> Any:
    figure, (axes,) = panels(1, 1, (5.2, 3.5))
    for name, colour in zip(("toroidal", "poloidal"), colours(2), strict=True):
        draw_spectrum(axes, view, f"{name}_spectrum", color=colour, label=name)
    axes.set(ylabel="$E(k)$, split about $z$", title=view.label)
    legend(axes)
    return figure


def spectral_pictures(views: list[View], reference: Reference) -> Pictures:
    yield "spectrum", spectrum_picture(views, reference)
    yield "flux", (flux_2d_picture if all(view.is_2d for view in views) else flux_picture)(views)


def physics_pictures(view: View) -> Pictures:
    """What only some flows have."""
    if len(prefixes(view)) > 1:
        yield "field_spectra", fields_picture(view)
    if "energy_anisotropic_spectrum" in view.file:
        yield "anisotropy", anisotropy_picture(view)
    if "helicity_spectrum" in view.file:
        yield "helicity", helicity_picture(view)
    if "toroidal_spectrum" in view.file and "poloidal_spectrum" in view.file:
        yield "toroidal_poloidal", toroidal_picture(view)
