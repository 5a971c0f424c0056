"""Initial conditions between walls."""

import re

import numpy as np
import outputs
import pytest

FORMULAS = {"v": "x*(2 - x)*(1 + x*cos(z))", "dye": "1 - x/2 + x*(2 - x)*sin(y)"}


def fields_on(grid):
    across = 1 - np.cos(np.pi * (np.arange(grid[0]) + 0.5) / grid[0])
    along = (np.arange(n) * 2 * np.pi / n for n in grid[1:])
    x, y, z = np.meshgrid(across, *along, indexing="ij")
    v, dye = x * (2 - x) * (1 + x * np.cos(z)), 1 - x / 2 + x * (2 - x) * np.sin(y)
    return {"u": 0 * x, "v": v, "w": 0 * x, "dye": dye, "x": across}


def test_formulas_files_and_branches_give_the_same_fields(whorl, device):
    case = whorl.case(
        problem="flow",
        grid=[12, 6, 8],
        box=[2, "2pi", "2pi"],
        device=device,
        walls={"values": {"dye": [1, 0]}},
        initial={"kind": "formula", "fields": FORMULAS},
        physics={"viscosity": 0.1, "scalars": [{"name": "dye"}]},
        time={"end": 0},
        output={"directory": "formula", "fields_every": 1},
    )
    fields = fields_on([12, 6, 8])
    outputs.write_datasets(whorl.folder / "start.h5", **{**fields, "x": fields["x"] - 1})
    from_file = ["initial.kind=file", "initial.path=start.h5"]
    branch = ["initial.kind=checkpoint", "initial.path=formula/checkpoint.h5"]
    for name, grid, overrides in [
        ("formula", [12, 6, 8], []),
        ("file", [12, 6, 8], from_file),
        ("finer", [21, 10, 9], branch),
        ("coarser", [10, 4, 4], branch),
    ]:
        whorl("run", case, f"output.directory={name}", f"grid={grid}", *overrides)
        found = outputs.datasets(outputs.snapshots(whorl.folder / name)[0])
        # The projection takes second derivatives, which amplify rounding by about nx⁴.
        for field, values in fields_on(grid).items():
            assert np.abs(found[field] - values).max() < 21**4 * 2**-52, (name, field)

    outputs.write_datasets(whorl.folder / "start.h5", **{**fields, "x": np.linspace(0, 2, 12)})
    whorl.refuses("run", case, *from_file, "output.directory=even", words="points of /x are not")
    periodic = whorl.case(
        "box.yaml", problem="flow", grid=12, physics={"viscosity": 1}, time={"end": 0}
    )
    whorl.refuses("run", periodic, *branch, words="is of a flow between walls")


def gap_case(whorl, **settings):
    defaults = {
        "problem": "flow",
        "grid": [48, 4, 4],
        "box": [2, "2pi", "2pi"],
        "device": "cpu",
        "walls": {"kind": "no-slip"},
        "physics": {"viscosity": 0.01},
        "time": {"end": 0},
        "output": {"directory": "out", "fields_every": "ends"},
    }
    return whorl.case(**{**defaults, **settings})


@pytest.mark.parametrize(
    ("walls", "rotation"),
    [
        ({"pressure_gradient": 1}, [1, 0, 0]),
        ({"bulk_velocity": 1, "speed": [0.5, -2]}, [-0.2, 0.3, 0.4]),
    ],
)
def test_a_rotating_laminar_start_is_ekmans_and_steady(whorl, device, walls, rotation):
    case = gap_case(whorl, device=device, walls=walls, time={"end": 1, "step": 0.25})
    whorl("run", case, f"physics.rotation={rotation}", ranks=2)
    first, last = map(outputs.velocity, outputs.snapshots(whorl.folder / "out"))
    # The first degree left out, the 31st, is 2 |I₃₁(10 + 10i)| / e¹⁰ = 1e-12 of the flow.
    assert np.abs(last - first).max() < 48**4 * 2**-52
    bulk = outputs.series(whorl.folder / "out")["bulk_velocity"][0]
    # Each Ekman layer of depth 0.1 carries half of that times the geostrophic 0.5.
    assert bulk == pytest.approx(walls.get("bulk_velocity", 0.025), abs=np.exp(-20))


def test_a_field_that_a_start_lacks_begins_from_conduction(whorl, device):
    case = gap_case(whorl, device=device, initial={"noise": 0.1})
    whorl("run", case)
    energy = outputs.series(whorl.folder / "out")["energy"][0]
    heated = ("physics.convection.rayleigh=1e4", "output.directory=heated", "--fresh")
    for kind in "initial={kind: formula}", "initial={kind: checkpoint, path: out/checkpoint.h5}":
        assert "from conduction: buoyancy" in whorl("run", case, kind, *heated).stdout
        series = outputs.series(whorl.folder / "heated")
        assert series["nusselt"][0] == pytest.approx(1, abs=48**4 * 2**-52)
    assert series["energy"][0] == pytest.approx(energy, rel=1e-6)


def test_a_start_far_from_zero_at_a_wall_needs_a_condition(whorl, device):
    physics = {"viscosity": 0.01, "scalars": [{"name": "dye"}]}
    case = gap_case(whorl, device=device, physics=physics, initial={"kind": "formula"})
    for dye in "1", "x", "(2 - x)*sin(y)":
        whorl.refuses("run", case, f"initial.fields.dye={dye}", words="walls.values.dye=")
    whorl("run", case, "initial.fields.dye=sin(4pi*x) + exp(-4*(x - 1)^2)", "--fresh")
    whorl("run", case, "initial.fields.dye=1", "walls.values.dye=[0, 0]", "--fresh")
    whorl("run", case, "initial.fields.dye=1", "walls.values.dye=[1, 1]", "--fresh")
    branch = ("initial={kind: checkpoint, path: out/checkpoint.h5}", "output.directory=next")
    whorl.refuses("run", case, *branch, words="dye starts far from zero")


def test_a_file_says_which_points_it_is_taken_to_have_and_is_not_projected_away(whorl):
    case = gap_case(whorl, initial={"kind": "file", "path": "start.h5"})
    x = fields_on([48, 4, 4])["x"][:, None, None] * np.ones((4, 4))
    outputs.write_datasets(whorl.folder / "start.h5", u=0 * x, v=x * (2 - x), w=0 * x)
    assert "warning: " + str(whorl.folder / "start.h5 has no /x") in whorl("run", case).stdout
    outputs.write_datasets(whorl.folder / "start.h5", u=x * (2 - x), v=0 * x, w=0 * x)
    for drive in "walls.pressure_gradient=0", "walls.bulk_velocity=1":
        whorl.refuses("run", case, drive, "--fresh", words="nothing is left of the velocity")


@pytest.mark.parametrize(
    ("grid", "axes"), [([32, 48], ["x"]), ([48, 24], ["y"]), ([48, 48], [])], ids=str
)
def test_convection_names_the_axis_to_refine(whorl, grid, axes):
    """Against 48 x 96 points, these rolls' Nusselt numbers err by 0.15%, 0.7% and 0.005%."""
    start = {"kind": "formula", "fields": {"buoyancy": "1 - x + 0.05*sin(pi*x)*cos(pi*y)"}}
    physics = {"convection": {"rayleigh": 1e5}}
    case = gap_case(whorl, grid=grid, box=[1, 2], physics=physics, initial=start, time={"end": 60})
    assert re.findall(r"warning: .* the grid along (.)", whorl("run", case).stdout) == axes
