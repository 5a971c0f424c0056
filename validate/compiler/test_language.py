"""What formulas mean where x, y and z come in, and the pressure of any terms."""

import numpy as np
import outputs
import pytest

GRID = [16, 20, 18]
x, y, z = np.meshgrid(*(2 * np.pi * (np.arange(n) / n) for n in GRID), indexing="ij")
v, c = np.sin(x), np.cos(y + z)
r = np.hypot(x - np.pi, y - np.pi)

with np.errstate(all="ignore"):
    MEANINGS = {
        "advect(y)": v,
        "advect(c + 2*y)": v * (2 - np.sin(y + z)),
        "dy(y*c)": c - y * np.sin(y + z),
        "dy(dx(y*v))": np.cos(x),
        "off > 0 ? c/off + v : v\u00a0+ 1": v + 1,
        "lap(x^2*y + c)": 2 * y - 2 * c,
        "dx(x > 0 ? sqrt(x) : 0)": np.where(x > 0, 0.5 / np.sqrt(x), 0),
        "dx(norm([x - pi, y - pi, 0]))": np.where(r > 0, (x - np.pi) / r, 0),
        "dy(hypot(x - pi, y - pi))": np.where(r > 0, (y - np.pi) / r, 0),
        "c > 2 ? log(c - 2) : 1": np.ones(GRID),
        "1 < y < 4": 1.0 * ((y > 1) & (y < 4)),
        "c^8": c**8,
    }

SMOOTH = (
    "sin cos tan asin acos atan sinh cosh tanh asinh atanh sech exp log log10 log2 sqrt erf erfc"
)
INNER = "(0.2 + x/10)"
FUNCTIONS = [f"{name}{INNER}" for name in SMOOTH.split()] + [
    f"acosh(1 + {INNER})",
    f"abs(-{INNER})",
    f"{INNER}^{INNER}",
    f"1/{INNER}",
    f"atan2({INNER}, x - 9)",
    f"mod(9 + x/100, 2 + {INNER}/100)",
    f"min({INNER}, x - 0.1) + max({INNER}, x - 0.1)",
]


def values_of(whorl, device, formulas, **sections):
    names = {f"q{i}": formula for i, formula in enumerate(formulas)}
    settings = {
        "problem": "flow",
        "grid": GRID,
        "device": device,
        "parameters": {"off": 0},
        "fields": {"c": "scalar"},
        "definitions": names,
        "initial": {"kind": "formula", "fields": {"v": "sin(x)", "c": "cos(y + z)"}},
        "physics": {"viscosity": 0.1},
        "time": {"end": 0},
        "output": {"directory": "out", "fields_every": "ends", "fields_extra": list(names)},
    }
    whorl("run", whorl.case(**settings | sections))
    found = outputs.fields(outputs.snapshots(whorl.folder / "out")[-1])
    return [found[name] for name in names]


def test_coordinates_are_derived_by_calculus_and_values_are_not_cut(whorl, device):
    for found, (text, meant) in zip(
        values_of(whorl, device, MEANINGS), MEANINGS.items(), strict=True
    ):
        assert abs(found - meant).max() < 1e-12, text


def test_each_function_has_its_slope(whorl):
    """Against a central difference, which errs by step² and by epsilon / step: 1e-10 each."""
    moved = [
        [f.replace("x/", f"(x + {h})/").replace("x -", f"x + {h} -") for f in FUNCTIONS]
        for h in (1e-5, -1e-5)
    ]
    errors = [f"dx({f}) - ({a} - ({b}))/2e-5" for f, a, b in zip(FUNCTIONS, *moved, strict=True)]
    for text, error in zip(FUNCTIONS, values_of(whorl, "cpu", errors), strict=True):
        assert abs(error).max() < 1e-8, text


def test_a_definition_hides_a_constant_and_a_function_s_name(whorl):
    definitions = {"eye": "2", "lap": "3", "q0": "eye*lap*lap(v)"}
    (found,) = values_of(whorl, "cpu", ["0"], definitions=definitions)
    assert abs(found + 6 * v).max() < 1e-12


def test_a_flux_with_a_jump_conserves_what_it_carries(whorl, device):
    fluxes = ["(y < 2 ? 1 : 3)*grad(c + sin(y))", "v > 0.1 ? [2*cos(x), 0, 0] : [0, 0, 0]"]
    for term in values_of(whorl, device, [f"div({flux})" for flux in fluxes]):
        assert abs(term).max() > 1
        assert abs(term.mean()) < 1e-14


@pytest.mark.parametrize("dealias", ["two-thirds", "phase-shift"])
def test_coordinates_in_a_product_are_those_of_its_grid(whorl, device, dealias):
    (found,) = values_of(
        whorl,
        device,
        ["c"],
        dealias=dealias,
        equations={"c": "sin(x + 2*y - z)*v*2*t"},
        physics={"viscosity": 0},
        time={"end": 1, "step": 0.5},
    )
    assert abs(found - c - np.sin(x + 2 * y - z) * v).max() < 1e-13


def test_the_pressure_balances_every_term(whorl, device):
    """The flow is a plain shear, so the pressure is that of the gradients alone."""
    (pressure,) = values_of(
        whorl,
        device,
        ["pressure"],
        equations={"velocity": "grad(c^2) + [0, c, c]"},
        forcing={"kind": "formula", "fields": {"u": "sin(y) + cos(2*x)"}, "modulation": "3 + t"},
    )
    assert abs(pressure - (c**2 - 0.5 + np.sin(y + z) + 1.5 * np.sin(2 * x))).max() < 1e-13


def test_the_pressure_holds_smagorinsky_s_stress(whorl, device):
    stress = "2*(0.2*pi/5)^2*sqrt(2)*norm(S)*S".replace(
        "S", "(grad(velocity) + transpose(grad(velocity)))/2"
    )
    whole, resolved, modelled = values_of(
        whorl,
        device,
        ["pressure", "-invlap(div(advect(velocity)))", f"invlap(div(div({stress})))"],
        initial={"kind": "taylor-green"},
        physics={"viscosity": 0, "les": {"model": "smagorinsky", "constant": 0.2}},
    )
    assert abs(modelled).max() > 1e-2
    assert abs(whole - resolved - modelled).max() < 1e-13


def test_a_parameter_that_hides_a_field_gets_a_note(whorl, root):
    words = root / "config/taylor-green.yaml", "grid=8", "time.end=0", "parameters={w: 1, W: 2}"
    for command in "plan", "run":
        said = whorl(command, *words, "output.directory=out").stdout
        assert "parameters.w hides the field" in said and "parameters.W hides" not in said
