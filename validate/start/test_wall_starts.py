"""Initial conditions between walls."""

import numpy as np
import outputs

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
