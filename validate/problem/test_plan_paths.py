"""What `whorl plan` says of the path that a flow would take, and of the dealiasing rules."""

import re

import pytest


@pytest.fixture
def plan(whorl, root):
    def lines(*words):
        out = whorl("plan", root / "config" / "taylor-green.yaml", *words).stdout
        return dict(re.findall(r"^ *([a-z -]+): +(.*)", out, re.MULTILINE))

    return lines


@pytest.mark.parametrize("side", [16, 18, 20, 24, 576, 640, 2560, 4096])
def test_a_fast_side_is_fused(plan, side):
    assert plan(f"grid=[32, {side}, 32]", "--gpu", 90)["pipeline"] == "fused"


@pytest.mark.parametrize(
    ("side", "nearest"), [(12, "is 16"), (600, "are 576 and 640"), (5120, "is 4096")]
)
def test_another_side_is_told_the_nearest(plan, side, nearest):
    assert plan(f"grid=[32, 32, {side}]")["pipeline"].endswith(f"not {side}; the nearest {nearest}")


def test_memory_is_that_of_the_path_that_a_gpu_has_the_shared_memory_for(plan):
    grid = "grid=[4096, 256, 256]"
    small = plan(grid, "--gpu", "8.0")
    assert "shared memory" in small["pipeline"]
    assert small["memory"] == plan(grid, "pipeline=library")["memory"]
    assert small["memory"] != plan(grid, "--gpu", "9.0")["memory"]


def test_each_rule_gets_the_smallest_fast_grid_for_a_kmax(plan):
    own = plan("grid=1024")
    assert own["two-thirds"].startswith("a 1024³ flow reaches kmax = 341,")
    assert own["phase-shift"].startswith("a 768³ flow reaches kmax = 362,")
    sphere = plan("grid=768", "dealias=phase-shift")["memory"]
    assert f"takes {sphere.split(' per rank')[0]} per rank" in own["phase-shift"]
    assert plan("--kmax", "20pi")["two-thirds"].startswith("a 192³")
    asked = plan("--kmax", 482)
    assert asked["two-thirds"].startswith("a 1536³")
    assert asked["phase-shift"].startswith("a 1024³")
    assert "needs a side of over" in plan("--kmax", 1e9)["two-thirds"]


def test_a_typed_case_shows_its_equations_once_for_each_form(whorl):
    case = whorl.case(
        problem="flow",
        grid=32,
        parameters={"D": 0.25},
        fields={"c": "scalar"},
        equations={"c": "D*lap(c) - c^3"},
        initial={"kind": "rest"},
        physics={"viscosity": 0.1},
        time={"end": 1},
    )
    out = whorl("plan", case).stdout
    assert "exact in c: 0.25*lap(c)" in out and "dealias: one-half does" in out
    costs = [
        float(re.search(r"an estimated (\S+) plain ones", said)[1])
        for said in (out, whorl("plan", case, "equations.c=D*lap(c)").stdout)
    ]
    assert costs[0] > costs[1] == 1  # a linear term takes no transform
    assert "one-half: a 48³ flow reaches kmax = 11," in out
    assert "does not cover" not in whorl("plan", case, "dealias=one-half").stdout
    sweep = "sweep.parameters.D=[1, 2]", "sweep.equations.c=[D*c^2, -advect(c)]"
    assert whorl("plan", case, *sweep).stdout.count("equations:   as in") == 2


def test_memory_counts_the_formulas_of_the_start(plan):
    start = "grid=256", "fields.c=scalar"
    nested = "initial.fields.c=invlap(u^2)*invlap(v^2)*invlap(u*v)"
    sizes = [float(plan(*start, *more)["memory"].split()[0]) for more in ([], [nested])]
    assert sizes[1] - sizes[0] > 3 * 171 * 171 * 86 * 16 / 2**30 - 0.01  # three fields of modes
