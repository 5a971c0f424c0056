"""A branch from a checkpoint keeps the modes that its own grid and rule retain, and only those."""

import numpy as np
import outputs
import pytest


def spectrum(whorl, directory):
    u = outputs.datasets(outputs.snapshots(whorl.folder / directory)[0])["u"]
    return np.fft.fftn(u) / u.size


def numbers(grid):
    return np.meshgrid(*(np.rint(np.fft.fftfreq(n) * n).astype(int) for n in grid), indexing="ij")


def retained(modes, grid, rule):
    shares = np.array([m / n for m, n in zip(modes, grid, strict=True)])
    if rule == "phase-shift":
        return (shares**2).sum(axis=0) < 2 / 9 - 1e-12
    return (np.abs(shares) < (1 / 4 if rule == "one-half" else 1 / 3) - 1e-12).all(axis=0)


@pytest.mark.parametrize(
    "grids", [[(14, 20, 24), (12, 16, 20), (18, 13, 30)], [(20, 70), (16, 45)]]
)
def test_a_branch_changes_the_rule_and_the_grid(whorl, device, grids):
    rng = np.random.default_rng(1)
    fields = {name: rng.normal(size=grids[0]) for name in "uvw"[: len(grids[0])]}
    outputs.write_datasets(whorl.folder / "start.h5", **fields)
    case = whorl.case(
        problem="flow",
        grid=list(grids[0]),
        device=device,
        initial={"kind": "file", "path": "start.h5"},
        physics={"viscosity": 0.1},
        time={"end": 0},
        output={"directory": "0", "fields_every": 1},
    )
    whorl("run", case)
    rules = ["two-thirds", "phase-shift", "phase-shift", "one-half", "two-thirds"]
    grids = [*grids, grids[0], grids[0], grids[0]][:5]
    for run in (1, 2, 3, 4):
        parent = ["initial.kind=checkpoint", f"initial.path={run - 1}/checkpoint.h5"]
        own = [f"grid={list(grids[run])}", f"dealias={rules[run]}", f"output.directory={run}"]
        whorl("run", case, *parent, *own, ranks=3 if run == 2 else None)
        modes, before = numbers(grids[run]), spectrum(whorl, str(run - 1))
        shared = retained(modes, grids[run], rules[run])
        shared &= retained(modes, before.shape, rules[run - 1])
        places = tuple(m % n for m, n in zip(modes, before.shape, strict=True))
        # Each mode has been through two transforms of values near 1.
        assert np.abs(spectrum(whorl, str(run)) - before[places] * shared).max() < 1e-15
        assert np.abs(before[places] * shared).max() > 1e-3
