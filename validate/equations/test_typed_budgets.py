"""The work of typed terms enters the budgets, which then close."""

import numpy as np
import outputs
import pytest

# Each budget's amounts, its terms with their signs, and its residual.
BUDGETS = [
    (
        ["energy", "magnetic_energy"],
        {"equations_work": 1, "magnetic_work": 1, "dissipation": -1, "magnetic_dissipation": -1},
        "budget_residual",
    ),
    (["dye_variance"], {"dye_work": 1, "dye_production": 1, "dye_dissipation": -1}, "dye_residual"),
    (["A_energy"], {"A_work": 1}, "A_residual"),
    *(
        ([f"{name}_variance"], {f"{name}_work": 1}, f"{name}_residual")
        for name in ("phi", "C_xx", "C_xy", "C_yy")
    ),
]
END = 0.24


def series_of(whorl, device, step):
    case = whorl.case(
        problem="flow",
        grid=[16, 18],
        device=device,
        fields={"phi": "scalar", "A": "solenoidal", "C": "symmetric"},
        equations={
            "velocity": "-(1 + sin(x))*velocity + 0.3*div(C) - 0.2*lap(phi)*grad(phi) + [t, phi]",
            "magnetic_field": "curl(phi*u) - 0.4*magnetic_field + A",
            "dye": "dye*(1 - dye) + 0.1*lap(dye)",
            "phi": "-advect(phi) + 0.05*lap(phi^3 - phi) + cos(y - t)",
            "A": "-advect(A) + dye*velocity + 0.1*lap(A)",
            "C": "-advect(C) + 2*dot(grad(velocity), C) - (C - eye)",
        },
        initial={
            "kind": "orszag-tang",
            "fields": {
                "dye": "0.5 + 0.3*sin(x + y)",
                "phi": "0.2 + 0.7*sin(x)*cos(y)",
                "A": "curl(sin(x - y) + cos(x))",
                "C": "eye + 0.3*outer(velocity, velocity)",
            },
        },
        physics={
            "viscosity": 0.05,
            "magnetic": {"diffusivity": 0.03},
            "scalars": [{"name": "dye", "gradient": [0.5, 0]}],
        },
        time={"end": END, "step": step},
        output={"directory": f"out-{step}"},
    )
    whorl("run", case)
    return outputs.series(whorl.folder / f"out-{step}")


def imbalance(series, amounts, terms):
    """The amounts' change less the integral of the terms, by Simpson's rule over the rows."""
    amount = sum(series[name] for name in amounts)
    rate = sum(sign * series[name] for name, sign in terms.items())
    integral = (rate[:-1:2] + 4 * rate[1::2] + rate[2::2]).mean() / 6 * END
    return amount[-1] - amount[0] - integral


def test_every_budget_closes_at_the_scheme_s_order(whorl, device):
    """Half the step leaves a sixteenth. A term that is missing or wrong would leave as much."""
    coarse, fine = (series_of(whorl, device, step) for step in (0.02, 0.01))
    for amounts, terms, residual in BUDGETS:
        for name in terms:
            assert abs(fine[name]).max() > 1e-3, name
        errors = [
            (imbalance(series, amounts, terms), series[residual][1]) for series in (coarse, fine)
        ]
        assert np.divide(*errors) == pytest.approx([16, 16], rel=0.25), residual
