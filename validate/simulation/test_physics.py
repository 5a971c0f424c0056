"""Scalars, rotation, buoyancy, MHD and hyperviscosity, from the command line."""

import csv
import xml.etree.ElementTree as ElementTree

import numpy as np
import outputs
import pytest
import yaml
from spectral import EPSILON, Box, modes_of

EVERYTHING = {
    "viscosity": 0.01,
    "hyperviscosity": {"order": 2, "coefficient": 1e-5, "fields": "velocity"},
    "drag": 0,
    "rotation": [0.3, -0.2, 0.5],
    "buoyancy": {"frequency": 0.8, "diffusivity": 0.02},
    "magnetic": {"diffusivity": 0.015, "mean": [0.1, 0.2, -0.3]},
    "scalars": [
        {"name": "dye", "diffusivity": 0.005, "gradient": [0.5, -1, 0.25]},
        {"name": "sél_2.b", "diffusivity": 0.03, "gradient": [0, 0, 0]},
    ],
}
FIELDS = ["u", "v", "w", "bx", "by", "bz", "buoyancy", "dye", "sél_2.b"]


def full_case(whorl, device="cpu", grid=outputs.GRID):
    forcing = {"kind": "random", "power": 0.3, "band": [1, 3.3]}
    time = {"end": 0.3, "cfl": 0.4}
    case = outputs.noisy_case(whorl, device, physics=EVERYTHING, forcing=forcing, time=time)
    noise = np.random.default_rng(1).normal(size=(len(FIELDS), *grid))
    outputs.write_datasets(whorl.folder / "start.h5", **dict(zip(FIELDS, noise, strict=True)))
    return case


def test_a_restart_with_everything_keeps_the_bits(whorl, tmp_path, device):
    case = full_case(whorl, device)
    whorl("run", case, "output.directory=whole")
    whorl("run", case, "time.max_steps=5", ranks=2, status=3)
    whorl("run", tmp_path / "out" / "case.yaml", "time.max_steps=never", ranks=3)
    assert outputs.results(tmp_path / "out") == outputs.results(tmp_path / "whole")
    whorl("check", tmp_path / "out" / "checkpoint.h5")
    assert yaml.safe_load((tmp_path / "out" / "case.yaml").read_text())["physics"] == EVERYTHING
    whorl.refuses("run", case, "physics.scalars=[]", words="physics.scalars is not set")
    whorl.refuses("run", case, "physics.rotation=[0, 0, 1]", words="physics.rotation is")


@pytest.mark.gpu
def test_the_fused_path_with_everything_agrees_with_the_cpu_and_restarts(whorl, tmp_path):
    grid = [64, 96, 64]
    case = (full_case(whorl, grid=grid), f"grid={grid}", "time.end=0.008")
    fused = (*case, "device=gpu", "pipeline=fused")
    whorl("run", *case, "output.directory=cpu")
    whorl("run", *fused, "output.directory=whole")
    whorl("run", *fused, "time.max_steps=1", ranks=2, status=3)
    whorl("run", *fused, ranks=3)
    assert outputs.results(tmp_path / "out") == outputs.results(tmp_path / "whole")

    # On each device a stage takes a transform each way, and so does the trip from file to file.
    report = outputs.report(tmp_path / "cpu")
    trips = report["steps"] * report["stages_per_step"] + 1
    tolerance = 4 * trips * EPSILON * np.log2(np.prod(grid))
    ours, theirs = (outputs.fields(outputs.snapshots(tmp_path / d)[-1]) for d in ("out", "cpu"))
    for name in FIELDS:
        assert np.linalg.norm(ours[name] - theirs[name]) < tolerance * np.linalg.norm(theirs[name])


def test_each_field_is_written_and_its_columns_equal_numpy(whorl, tmp_path, device):
    whorl("run", full_case(whorl, device), ranks=2)
    out = tmp_path / "out"
    fields = outputs.fields(outputs.snapshots(out)[-1])
    assert sorted(fields) == sorted(FIELDS)
    items = ElementTree.parse(out / "fields.xdmf").iter("DataItem")
    shown = {item.text.strip().split(":/")[1] for item in items if item.get("Format") == "HDF"}
    assert shown == set(FIELDS)

    modes = modes_of(np.array([fields[name] for name in FIELDS]))
    u, b, buoyancy = modes[:3], modes[3:6], modes[6]
    k = Box(outputs.GRID, outputs.BOX).k
    k2 = (k**2).sum(axis=0)

    def mean(f, g):
        return np.vdot(f, g).real

    potential = 1j * np.cross(k, b, axis=0) / np.where(k2 > 0, k2, 1)
    expected = {
        "dissipation": 0.01 * mean(u, k2 * u),
        "hyperviscous_dissipation": 1e-5 * mean(u, k2**2 * u),
        "magnetic_energy": mean(b, b) / 2,
        "magnetic_dissipation": 0.015 * mean(b, k2 * b),
        "magnetic_helicity": mean(potential, b),
        "cross_helicity": mean(u, b),
        "magnetic_divergence": 0,
        "potential_energy": mean(buoyancy, buoyancy) / (2 * 0.8**2),
        "buoyancy_flux": mean(u[2], buoyancy),
    }
    scalars = [{"name": "buoyancy", "diffusivity": 0.02, "gradient": [0, 0, 0.8**2]}]
    for scalar in scalars + EVERYTHING["scalars"]:
        name = scalar["name"]
        c = modes[FIELDS.index(name)] * (k2 > 0)
        expected[f"{name}_variance"] = fields[name].var()
        expected[f"{name}_dissipation"] = 2 * scalar["diffusivity"] * mean(c, k2 * c)
        expected[f"{name}_production"] = -2 * mean(np.tensordot(scalar["gradient"], u, 1), c)
    series = outputs.series(out)
    # Sums of 1680 terms near 1 in all, each rounded.
    found = {name: series[name][-1] for name in expected}
    assert found == pytest.approx(expected, abs=1680 * EPSILON)
    assert 0 < abs(series["dye_residual"][-1]) < 0.4**4 * series["dye_dissipation"][-1]


def test_orszag_tang_starts_as_defined(whorl, tmp_path, root, device):
    small = ("grid=[8, 10, 12]", "time.end=0", "output={directory: out, fields_every: 1}")
    whorl("run", root / "config" / "orszag-tang.yaml", *small, f"device={device}")
    fields = outputs.fields(outputs.snapshots(tmp_path / "out")[0])
    x, y, z = np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in (8, 10, 12)), indexing="ij")
    u = np.array([-2 * np.sin(y), 2 * np.sin(x), 0 * z])
    b = [-2 * np.sin(2 * y) + np.sin(z), 2 * np.sin(x) + np.sin(z), np.sin(x) + np.sin(y)]
    found = np.array([fields[name] for name in FIELDS[:6]])
    assert abs(found - [*u, *(0.8 * np.array(b))]).max() < 30 * EPSILON


def test_a_developed_flow_gains_a_scalar_and_a_seed_field(whorl, tmp_path, device):
    case = outputs.noisy_case(whorl, device)
    whorl("run", case)
    more = (
        "physics={magnetic: {mean: [0, 0, 0]}, scalars: [{name: dye, gradient: [0, 0, 1]}]}",
        "initial={kind: checkpoint, magnetic: {energy: 1e-6, peak: 1.3}}",
    )
    whorl("run", case, *more, "initial.path=out/checkpoint.h5", "output.directory=next", ranks=2)
    series = outputs.series(tmp_path / "next")
    assert series["energy"][0] == outputs.series(tmp_path / "out")["energy"][-1]
    # The model has less than 1e-20 of its energy beyond this grid's last shell.
    assert series["magnetic_energy"][0] == pytest.approx(1e-6, rel=100 * EPSILON, abs=0)
    assert series["magnetic_divergence"].max() < 1e-3 * 4 * EPSILON
    assert series["dye_variance"][0] == 0 < series["dye_variance"][-1]
    used = yaml.safe_load((tmp_path / "next" / "case.yaml").read_text())["physics"]
    assert used["magnetic"]["diffusivity"] == used["scalars"][0]["diffusivity"] == 0.01

    again = whorl("run", case, *more, "initial.path=next/checkpoint.h5", "output.directory=last")
    assert "initial.magnetic adds none" in again.stdout
    assert outputs.series(tmp_path / "last")["magnetic_energy"][0] == series["magnetic_energy"][-1]


def test_zero_coefficients_keep_their_fields(whorl, tmp_path):
    physics = {"buoyancy": {"frequency": 0, "diffusivity": 0}, "magnetic": {"diffusivity": 0}}
    assert "will stay so" in whorl("run", outputs.noisy_case(whorl, physics=physics)).stdout
    whorl("run", tmp_path / "out" / "case.yaml", "output.directory=again")
    assert outputs.series(tmp_path / "again").keys() >= {"magnetic_energy", "buoyancy_flux"}
    assert np.isfinite(list(outputs.series(tmp_path / "again").values())).all()


def test_the_physics_can_be_swept(whorl, tmp_path):
    sweep = {
        "physics.rotation": [[0, 0, 0], [0, 0, 2]],
        "physics.scalars": [[{"name": "dye"}], [{"name": "dye", "gradient": [1, 0, 0]}]],
        "physics.buoyancy.frequency": [1],
    }
    whorl("run", outputs.noisy_case(whorl, sweep=sweep, time={"end": 0.05}), ranks=2)
    with open(tmp_path / "out" / "sweep.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["finished"] * 4
    for row in rows:
        stirred = outputs.series(tmp_path / "out" / row["directory"])["dye_variance"][-1] > 0
        assert stirred == (yaml.safe_load(row["physics.scalars"])[0]["gradient"] == [1, 0, 0])


@pytest.mark.parametrize("name", ["scalar", "rotating", "stratified", "hyperviscous"])
def test_an_example_runs(whorl, tmp_path, root, name):
    small = ("grid=16", "time.end=0.2", "output.directory=out")
    whorl("run", root / "config" / f"{name}.yaml", *small)
    assert outputs.series(tmp_path / "out")["time"][-1] == 0.2


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("physics.scalars=[{name: a}, {name: a}]", "the name a is repeated"),
        ("physics.scalars=[{name: u}]", "the name u is reserved"),
        ("physics.scalars=[{name: Pressure}]", "the name Pressure is reserved"),
        ("physics.scalars=[{name: a/b}]", '"a/b" cannot name a dataset'),
        ("physics.scalars=[{name: .}]", '"." cannot name a dataset'),
        ("physics.scalars=[{name: 'a,<b'}]", "cannot name a dataset"),
        ("physics.scalars=[{name: ''}]", "cannot name a dataset"),
        (f"physics.scalars=[{{name: {'a' * 64}}}]", "cannot name a dataset"),
        ("physics.scalars=[{diffusivity: 1}]", "needs a name"),
        ("physics.scalars=[{name: a, diffusivity: -1}]", "the diffusivity of a must be"),
        ("physics.scalars=[{name: a, gradient: 1}]", "the gradient of a must be"),
        ("physics.scalars=[{name: a, diffusion: 1}]", "unknown key physics.scalars.diffusion"),
        (f"physics.scalars={[{'name': name} for name in 'abcdefghi']}", "up to 8"),
        ("physics.magnetic.diffusivity=-1", "physics.magnetic.diffusivity must be"),
        ("physics.magnetic={}", "physics.magnetic is empty"),
        ("physics.buoyancy={frequency: 1, diffusivity: -1}", "physics.buoyancy.diffusivity must"),
        ("physics.buoyancy.diffusivity=1", "missing key physics.buoyancy.frequency"),
        ("physics.hyperviscosity={order: 0, coefficient: 1}", "physics.hyperviscosity.order must"),
        ("physics.hyperviscosity.order=2", "missing key physics.hyperviscosity.coefficient"),
        ("physics.rotation=1", "physics.rotation must be a list of three"),
        ("initial.kind=orszag-tang", "orszag-tang needs physics.magnetic"),
        ("initial.magnetic.energy=1", "initial.magnetic needs physics.magnetic"),
    ],
)
def test_bad_physics_is_refused_by_name(whorl, tmp_path, override, words):
    whorl.refuses("run", outputs.noisy_case(whorl), override, words=words)
    assert not (tmp_path / "out").exists()
