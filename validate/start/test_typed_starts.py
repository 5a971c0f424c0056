"""Starts and forces whose formulas use definitions, operators, noise and other fields."""

import numpy as np
import outputs
import pytest

ROUNDING = 1e-13  # some 16 epsilons of values up to 30


def typed_case(whorl, **settings):
    defaults = {
        "problem": "flow",
        "grid": [18, 20],
        "device": "cpu",
        "definitions": {"psi": "sin(x)*sin(2*y)"},
        "physics": {"viscosity": 0.1},
        "time": {"end": 0, "step": 0.05},
        "output": {"directory": "out", "fields_every": "ends"},
    }
    merged = {**defaults, **settings}
    return whorl.case(**{key: value for key, value in merged.items() if value is not None})


def points(*grid):
    return np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in grid), indexing="ij")


def last_fields(whorl, directory="out"):
    return outputs.datasets(outputs.snapshots(whorl.folder / directory)[-1])


def assert_fields(found, **expected):
    for name, values in expected.items():
        assert np.abs(found[name] - values).max() < ROUNDING, name


def test_a_component_may_be_derived_from_another_of_its_vector(whorl):
    initial = {"kind": "formula", "fields": {"u": "sin(x)*cos(y)", "v": "-2*invlap(dy(dx(u)))"}}
    whorl("run", typed_case(whorl, definitions=None, initial=initial))
    x, y = points(18, 20)
    assert_fields(last_fields(whorl), u=np.sin(x) * np.cos(y), v=-np.cos(x) * np.sin(y))


def test_formulas_read_each_other_as_the_run_will_have_them(whorl, device):
    """The names' order is against that of their dependence, and u loses a gradient."""
    fields = {"A": "solenoidal", "C": "symmetric", "a": "scalar", "b": "scalar"}
    formulas = {
        "velocity": "curl(psi) + grad(cos(x))",
        "A": "[sin(x) + cos(y), b]",
        "C": "eye",
        "C_xy": "dy(u)",
        "a": "invlap(b^2) + A_x",
        "b": "cos(x) + cos(8*x)",
    }
    initial = {"kind": "formula", "fields": formulas}
    whorl("run", typed_case(whorl, device=device, fields=fields, initial=initial), ranks=2)
    x, y = points(18, 20)
    assert_fields(
        last_fields(whorl),
        u=2 * np.sin(x) * np.cos(2 * y),
        v=-np.cos(x) * np.sin(2 * y),
        A_x=np.cos(y),
        A_y=np.cos(x),
        C_xx=1,
        C_xy=-4 * np.sin(x) * np.sin(2 * y),
        C_yy=1,
        a=-np.cos(2 * x) / 8 + np.cos(y),
        b=np.cos(x),
    )


def test_formulas_give_what_a_start_lacks(whorl, device):
    initial = {"kind": "taylor-green", "fields": {"v": "1", "phi": "u", "J": "grad(phi)"}}
    fields = {"phi": "scalar", "J": "vector"}
    case = typed_case(whorl, device=device, fields=fields, initial=initial)
    assert "no use of initial.fields.v" in whorl("run", case).stdout
    x, y = points(18, 20)
    first = {"v": -np.cos(x) * np.sin(y), "phi": np.sin(x) * np.cos(y)}
    assert_fields(last_fields(whorl), **first, J_y=-np.sin(x) * np.sin(y))

    fields = {"phi": "scalar", "c": "scalar", "d": "scalar"}
    for kind, path in [("checkpoint", "out/checkpoint.h5"), ("file", "out/fields/000000.h5")]:
        initial = {"kind": kind, "path": path, "fields": {"phi": "7", "c": "phi + v"}}
        case = typed_case(whorl, device=device, fields=fields, initial=initial)
        said = whorl("run", case, f"output.directory={kind}").stdout
        assert "u, v, phi; from formulas: c; starting at zero: d; ignored: " in said
        assert "J_x" in said and "note: the start has phi" in said
        assert_fields(last_fields(whorl, kind), **first, c=first["phi"] + first["v"], d=0)

    initial = {"kind": "rest", "fields": {"u": "1", "c": "psi"}}
    whorl("run", typed_case(whorl, device=device, fields=fields, initial=initial), "--fresh")
    assert_fields(last_fields(whorl), u=0, c=np.sin(x) * np.sin(2 * y))


def test_noise_is_normal_seeded_and_the_same_on_any_ranks(whorl, device):
    formulas = {"u": "noise(1)", "v": "noise(2)", "w": "noise(1)"}
    case = typed_case(
        whorl,
        problem="equations",
        physics=None,
        grid=[20, 21, 22],
        dealias="one-half",
        device=device,
        fields=dict.fromkeys(formulas, "scalar"),
        initial={"fields": formulas},
    )
    whorl("run", case)
    whorl("run", "out/case.yaml", "output.directory=three", ranks=3)
    whorl("run", case, "output.directory=other", "initial.seed=2")
    found = last_fields(whorl)
    u = found["u"]
    assert u.tobytes() == found["w"].tobytes() == last_fields(whorl, "three")["u"].tobytes()
    # Each retained mode, with 4|m| < n, has the same share of a variance of 1.
    modes = 9 * 11 * 11
    assert np.count_nonzero(np.abs(np.fft.fftn(u)) > 1e-9) == modes
    assert np.sum(u**2) / modes == pytest.approx(1, abs=4 * np.sqrt(2 / modes))
    for other in (found["v"], last_fields(whorl, "other")["u"]):
        assert abs(np.sum(u * other) / modes) < 4 / np.sqrt(modes)


def test_a_source_and_its_modulation_use_definitions_through_a_restart(whorl, device):
    forcing = {"kind": "formula", "fields": {"J": "grad(gaussian(psi, 2))"}, "modulation": "ramp"}
    case = typed_case(
        whorl,
        problem="equations",
        physics=None,
        device=device,
        fields={"J": "vector"},
        forcing=forcing,
        time={"end": 0.2, "step": 0.05},
    )
    whorl("run", case, "definitions.ramp=2*t", "time.max_steps=2", status=3)
    whorl("run", case, "definitions.ramp=2*t", ranks=2)
    x, y = points(18, 20)
    size = 0.2**2 * np.exp(-5 * 2**2 / 24)
    assert_fields(last_fields(whorl), J_x=size * np.cos(x) * np.sin(2 * y))


def test_a_stream_function_starts_a_flow_between_walls(whorl, device):
    case = typed_case(
        whorl,
        grid=[16, 12],
        box=[1, "2pi"],
        dealias="one-half",
        device=device,
        walls={"kind": "no-slip"},
        definitions={"psi": "(x*(1 - x))^2*sin(y)"},
        initial={"kind": "formula", "fields": {"velocity": "curl(psi)"}},
    )
    whorl("run", case)
    x = np.sin(np.pi * (np.arange(16) + 0.5) / 32)[:, None] ** 2
    (y,) = points(12)
    u, v = (x * (1 - x)) ** 2 * np.cos(y), -2 * x * (1 - x) * (1 - 2 * x) * np.sin(y)
    assert_fields(last_fields(whorl), u=u, v=v)
    whorl.refuses("plan", case, "initial.fields.u=invlap(psi)", words="initial.fields.u")


def test_a_sweep_finds_a_value_that_depends_on_fields_before_its_first_run(whorl):
    case = typed_case(
        whorl,
        fields={"c": "scalar"},
        initial={"kind": "taylor-green"},
        sweep={"initial.fields.c": ["u", "sqrt(0.5 - u)"]},
    )
    words = '"sqrt(0.5 - u)", is not finite (NaN) at x = 0.698132, y = 0\n'
    whorl.refuses("run", case, words=words)
    assert not list(whorl.folder.glob("out/*/series.csv"))
