"""Each kind of force, damping and model keeps its bits through restarts on other rank counts."""

import csv

import h5py
import numpy as np
import pytest
from outputs import data_offset, datasets, flip_bit, results, series, snapshots, write_datasets

OUTPUT = {f"{name}_every": 0.1 for name in ("fields", "slices", "statistics")}
FLOW = {
    "problem": "flow",
    "grid": [10, 12, 14],
    "initial": {"kind": "formula", "fields": {"u": "sin(y)"}, "noise": 1},
    "physics": {"viscosity": 0.02},
    "time": {"end": 0.3, "cfl": 0.2},
    "output": {"directory": "out", "series_every": 0.25, **OUTPUT},
}
# Its modes fill two rows, the second in part.
PLANE = "grid=[14, 54]"
DYE = "physics.scalars=[{name: dye, gradient: [1, 0, 0]}]"
MODULATED = "forcing={kind: formula, fields: {u: sin(2*y), dye: cos(x)}, modulation: 1 + sin(9*t)}"
RANDOM = "forcing={kind: random, power: 1, band: [1, 2.5]}"
FEATURES = {
    "formula": [MODULATED, DYE],
    "file": ["forcing={kind: file, path: force.h5}"],
    "drag": ["physics.drag=0.3", "physics.hypoviscosity={order: 1, coefficient: 0.1}", RANDOM],
    "2d": [PLANE, RANDOM, "physics.buoyancy.frequency=1", "time.cfl=0.3"],
    "smagorinsky": ["physics.les.model=smagorinsky", DYE],
    "spectral": ["physics.les.model=spectral", "precision=single"],
    "sphere": ["dealias=phase-shift", RANDOM, DYE],
    "circle": ["dealias=phase-shift", PLANE, "precision=single", "time.cfl=0.3"],
    "helical": [RANDOM, "forcing.helicity=1"],
}


@pytest.mark.parametrize("feature", FEATURES)
def test_a_restart_on_other_ranks_gives_the_same_bits(whorl, device, feature):
    force = np.random.default_rng(2).normal(size=(3, *FLOW["grid"]))
    write_datasets(whorl.folder / "force.h5", **dict(zip("uvw", force, strict=True)))
    command = ("run", whorl.case(**FLOW, device=device), *FEATURES[feature])
    whorl(*command, "output.directory=whole")
    whorl(*command, "time.max_steps=3", ranks=3, status=3)
    assert series(whorl.folder / "out")["step"][-1] < 3, "it must stop between two rows"
    whorl(*command, ranks=2)
    assert results(whorl.folder / "out") == results(whorl.folder / "whole")


def test_a_checkpoint_of_a_2d_flow_has_the_layout_in_the_manual_and_is_verified(whorl):
    command = ("run", whorl.case(**FLOW, device="cpu"), PLANE)
    whorl(*command, "time.end=0.1")
    path = whorl.folder / "out/checkpoint.h5"
    u = datasets(snapshots(whorl.folder / "out")[-1])["u"]
    with h5py.File(path) as file:
        assert set(file["modes"]) == {"u", "v"} and list(file["grid"]) == [14, 54]
        row, mx, place = np.ix_(*(axis[0][:].astype(int) for axis in file["modes/u"].dims))
        expected = np.fft.fft2(u)[mx, row + place] / u.size * (row + place <= 17)
        assert abs(file["modes/u"][:] - expected).max() < 10 * np.finfo(float).eps
    flip_bit(path, data_offset(path, "modes/v") + 40)
    whorl.refuses(*command, words="/modes/v does not match its checksum")


def test_the_manual_unpacks_a_checkpoint_of_a_sphere(whorl, root):
    whorl("run", whorl.case(**FLOW, device="cpu"), "dealias=phase-shift", "time.end=0.1", ranks=2)
    recipe = (root / "docs/restarts.md").read_text().split("```python\n")[1].split("```")[0]
    with h5py.File(whorl.folder / "out/checkpoint.h5") as file:
        names = {"file": file, "np": np}
        exec(recipe, names)
    u = datasets(snapshots(whorl.folder / "out")[-1])["u"]
    assert abs(names["modes"] - np.fft.rfftn(u) / u.size).max() < 10 * np.finfo(float).eps


def test_a_sweep_over_parameters_and_formulas_keeps_them_as_text(whorl):
    formulas = ["-a*sin(y)", "+a * max(sin(y), -2)", "a*sin(y)"]
    sweep = {"parameters.a": [1, 2], "initial.fields.u": formulas}
    start = {"kind": "formula", "fields": {"u": "0"}}
    case = whorl.case(**{**FLOW, "initial": start}, device="cpu", parameters={"a": 0}, sweep=sweep)
    whorl("run", case, "time.end=0")
    with open(whorl.folder / "out/sweep.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    shown = ["'" + formulas[0], "'" + formulas[1], formulas[2]]
    assert [row["initial.fields.u"] for row in rows] == shown * 2
    assert len({row["directory"] for row in rows}) == 6
    for row in rows:
        assert float(row["energy"]) == pytest.approx(float(row["parameters.a"]) ** 2 / 4, rel=1e-14)
    assert "already finished" in whorl("run", case, "time.end=0").stdout
