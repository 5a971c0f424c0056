"""Starts and forces from formulas, a force's file, and noise."""

import csv

import numpy as np
import outputs
import pytest

GRID, BOX = [10, 12, 14], [2, 3, 5]
FORMULAS = {
    "u": "size*sin(2pi*y/3)*cos(2pi*z/5)",
    "w": "cos(pi*x)",
    "dye": "2 + sin(pi*x + 4pi/3*y - 2pi/5*z)",
}
ROUNDING = {"double": 1e-14, "single": 4e-6}  # some 16 epsilons of values up to 3


def formula_case(whorl, **settings):
    defaults = {
        "problem": "flow",
        "grid": GRID,
        "box": BOX,
        "device": "cpu",
        "parameters": {"size": 0.5},
        "initial": {"kind": "formula", "fields": FORMULAS},
        "physics": {"viscosity": 0.1, "scalars": [{"name": "dye"}]},
        "time": {"end": 0, "step": 0.05},
        "output": {"directory": "out", "fields_every": "ends"},
    }
    return whorl.case(**{**defaults, **settings})


def fields_on_grid():
    sides = [np.arange(n) * side / n for n, side in zip(GRID, BOX, strict=True)]
    x, y, z = np.meshgrid(*sides, indexing="ij")
    return {
        "u": 0.5 * np.sin(2 * np.pi * y / 3) * np.cos(2 * np.pi * z / 5),
        "v": 0 * x,
        "w": np.cos(np.pi * x),
        "dye": 2 + np.sin(np.pi * (x + 4 * y / 3 - 2 * z / 5)),
    }


def last_fields(whorl, directory="out"):
    return outputs.datasets(outputs.snapshots(whorl.folder / directory)[-1])


@pytest.mark.parametrize("precision", ["double", "single"])
def test_a_start_has_its_formulas_values(whorl, device, precision):
    case = formula_case(whorl, device=device, precision=precision)
    assert "from formulas: u, w, dye; starting at zero: v" in whorl("run", case).stdout
    found = last_fields(whorl)
    for name, values in fields_on_grid().items():
        assert np.abs(found[name] - values).max() < ROUNDING[precision], name


def test_noise_has_its_size_and_the_same_bits_on_any_ranks(whorl, device):
    case = formula_case(whorl, device=device)
    whorl("run", case, "initial.noise=1e-3")
    whorl("run", "out/case.yaml", "output.directory=three", ranks=3)
    found, on_three, plain = last_fields(whorl), last_fields(whorl, "three"), fields_on_grid()
    assert all(found[name].tobytes() == on_three[name].tobytes() for name in plain)
    square = sum(np.mean((found[name] - plain[name]) ** 2) for name in "uvw")
    assert np.sqrt(square) == pytest.approx(1e-3, abs=ROUNDING["double"])


def test_a_plane_flow_starts_and_branches_onto_other_grids(whorl, device):
    # my = 17 lies in the second row of modes. The coarse grid's first row has room for my = 12.
    formulas = {"u": "sin(y) + sin(12*y) + cos(17*y)", "v": "size*cos(x)", "dye": "sin(x - 2*y)"}
    initial = {"kind": "formula", "fields": formulas}
    case = formula_case(whorl, device=device, grid=[8, 54], box="2pi", initial=initial)
    whorl("run", case)
    branch = ["initial.kind=checkpoint", "initial.path=out/checkpoint.h5", "output.directory=next"]
    for nx, ny in [(12, 100), (7, 20)]:
        whorl("run", case, *branch, f"grid=[{nx}, {ny}]", "--fresh", ranks=2)
        x, y = np.meshgrid(*(np.arange(n) * 2 * np.pi / n for n in (nx, ny)), indexing="ij")
        u = np.sin(y) + (np.sin(12 * y) + np.cos(17 * y)) * (ny > 51)
        found = last_fields(whorl, "next")
        for name, values in {"u": u, "v": np.cos(x) / 2, "dye": np.sin(x - 2 * y)}.items():
            assert np.abs(found[name] - values).max() < 17 * ROUNDING["double"]
        energy = outputs.series(whorl.folder / "next")["energy"][0]
        assert energy == pytest.approx(np.mean(u**2) / 2 + 1 / 16, rel=1e-13)
    whorl.refuses("run", case, *branch, "grid=8", "--fresh", words="grid must have two sides")


def test_parameters_and_formulas_are_swept(whorl):
    sweep = {"parameters": {"size": [1, 2]}, "initial.fields.w": ["0", "max(1/2, 0*x)"]}
    whorl("run", formula_case(whorl, sweep=sweep))
    with open(whorl.folder / "out/sweep.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    energies = {(row["parameters.size"], row["initial.fields.w"]): row["energy"] for row in rows}
    assert len(energies) == 4
    for (size, w), energy in energies.items():
        assert float(energy) == pytest.approx(int(size) ** 2 / 8 + (w != "0") / 8, rel=1e-13)
    assert (whorl.folder / "out/parameters.size-2_initial.fields.w-0").is_dir()


def test_a_swept_parameter_changes_the_numbers_that_depend_on_it(whorl):
    case = plane_case(
        whorl, parameters={"Re": 1, "U": "Re/10"}, sweep={"parameters.Re": [3, "7/2"]}
    )
    settings = ("physics.viscosity=1/Re", "initial.fields.u=U*sin(y)", "time.end=0.2")
    whorl("run", case, *settings, "time.max_steps=2", status=3)
    assert "no use of" not in whorl("run", case, *settings).stdout
    for reynolds in (3, 3.5):
        folder = f"out/parameters.Re-{reynolds}"
        u = last_fields(whorl, folder)["u"]
        exact = reynolds / 10 * np.exp(-0.2 / reynolds)
        assert u.max() == pytest.approx(exact, abs=ROUNDING["double"])
    whorl("run", f"{folder}/case.yaml", "output.directory=again")
    assert last_fields(whorl, "again")["u"].tobytes() == u.tobytes()


def test_mistakes_end_a_sweep_before_any_work(whorl):
    case = formula_case(whorl, sweep={"initial.fields.v": ["1", "1 + sine(x)"]})
    whorl.refuses("plan", case, words="initial.fields.v, at position 5")
    case = formula_case(whorl, sweep={"initial.fields.v": ["1", "1/(x - 1) + y"]})
    whorl.refuses("run", case, words="not finite (infinity) at x = 1, y = 0, z = 0", ranks=2)
    force = "forcing={kind: formula, fields: {dye: 1e50}}"
    whorl.refuses("run", formula_case(whorl), force, "precision=single", words="forcing.fields.dye")
    assert not (whorl.folder / "out").exists()


def test_a_forces_file_acts_as_its_formulas_do_and_must_not_change(whorl, device):
    forcing = {"kind": "formula", "fields": FORMULAS, "modulation": "1 + size*sin(9*t)"}
    case = formula_case(whorl, device=device, forcing=forcing, time={"end": 0.2, "step": 0.05})
    whorl("run", case, "time.max_steps=2", status=3)
    whorl("run", case)

    force = {name: values for name, values in fields_on_grid().items() if name != "v"}
    path = outputs.write_datasets(whorl.folder / "force.h5", **force)
    from_file = ["run", case, "forcing.kind=file", "forcing.path=force.h5", "output.directory=file"]
    whorl(*from_file, "time.max_steps=1", status=3)
    path.unlink()
    whorl.refuses(*from_file, words="forcing.path: cannot read")
    outputs.write_datasets(path, **{**force, "w": -force["w"]})
    whorl.refuses(*from_file, words="has changed since the run began")
    outputs.write_datasets(path, **force)
    whorl(*from_file, ranks=2)

    found, expected = last_fields(whorl, "file"), last_fields(whorl)
    for name in ("u", "v", "w", "dye"):
        assert np.abs(found[name] - expected[name]).max() < ROUNDING["double"]
    # The mean of the dye follows the mean of its source alone. The scheme's error is O((9 dt)⁴).
    gained = 2 * (0.2 + 0.5 * (1 - np.cos(1.8)) / 9)
    assert found["dye"].mean() == pytest.approx(2 + gained, abs=0.45**4 * 0.2 / 100)

    own = "forcing.path=file/fields/000000.h5"
    whorl.refuses(*from_file, own, "--fresh", words="which it would remove")


def plane_case(whorl, **settings):
    plane = {"grid": [16, 16], "box": "2pi", "parameters": {}}
    start = {"kind": "formula", "fields": {"u": "sin(y)"}}
    return formula_case(whorl, **{**plane, "initial": start, **settings})


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("initial.fields.u=sin(12*y)", "16 points along y: 100% of its variance would be aliased"),
        ("initial.fields.dye=9 + sin(16*x)*sin(16*y)", "100% of its variance would be aliased"),
        ("initial.fields.dye=sin(x) + 2*cos(9*x)", "80% of its variance would be aliased"),
        ("initial.fields.v=1e-3*sin(6*x)", "16 points along x: nothing of it is left"),
        ("initial.fields.u=sin(x)", "nothing is left of the velocity field"),
        ("forcing={kind: formula, fields: {dye: cos(7*y)}}", "forcing.fields.dye"),
    ],
)
def test_a_formula_that_the_grid_cannot_hold_is_refused(whorl, override, words):
    whorl.refuses("run", plane_case(whorl), override, words=words)


@pytest.mark.parametrize(
    ("dye", "words"),
    [
        ("2*sin(y) + cos(9*y)", "20% of its variance beyond the modes retained along y, and 20%"),
        ("1 + sin(6*x)", "100% of its variance beyond the modes retained along x, and "),
        (
            "(y < pi) == (0 < 1) && 0 < 2 ? 1 : \u22121",
            "is not periodic along y: it jumps by 2 at the box's edge",
        ),
        ("hypot(x - 3, y - 3) < 0.6", "initial.fields.dye has"),
        ("mod(43758.5453*sin(12.9898*x + 78.233*y), 1)", "initial.fields.dye has"),
        ("sin(x)^2 + cos(x)^2 + exp(cos(y))", None),
    ],
)
def test_steps_and_noise_run_and_lesser_losses_are_stated(whorl, dye, words):
    said = whorl("run", plane_case(whorl), f"initial.fields.dye={dye}", "time.end=0.1").stdout
    assert words in said if words else "note: initial" not in said


@pytest.mark.parametrize("band", ["random", "constant-power"])
def test_a_band_force_replaces_only_the_velocitys_formulas(whorl, device, band):
    """A source that is the same everywhere raises the dye whatever stirs it."""
    forcing = {"kind": "formula", "fields": {"u": "sin(2*y)", "dye": "3"}, "modulation": "t"}
    case = plane_case(whorl, device=device, forcing=forcing, time={"end": 0.2, "step": 0.05})
    force = (f"forcing.kind={band}", "forcing.power=1")
    said = whorl("run", case, *force, "time.max_steps=2", status=3).stdout
    assert "no use of forcing.fields.u\n" in said
    whorl("run", case, *force)
    found = last_fields(whorl)
    assert np.abs(found["dye"] - 1.5 * 0.2**2).max() < ROUNDING["double"]
    whorl("run", plane_case(whorl, device=device), *force, "time.end=0.2", "--fresh")
    assert np.abs(found["u"] - last_fields(whorl)["u"]).max() < ROUNDING["double"]


def test_noise_goes_with_the_kind_that_it_was_written_for(whorl):
    def energy(directory, *overrides):
        said = whorl("run", case, f"output.directory={directory}", *overrides).stdout
        return outputs.series(whorl.folder / directory)["energy"][0], said

    case = plane_case(whorl, initial={"kind": "formula", "noise": 0.5})
    branch = ("initial.kind=checkpoint", "initial.path=first/checkpoint.h5")
    first, _ = energy("first", "initial.kind=Formula")
    assert first == pytest.approx(0.125, abs=ROUNDING["double"])
    second, said = energy("second", *branch)
    assert second == first and "no use of initial.noise" in said
    # The same seed gives the same noise again.
    assert energy("third", *branch, "initial.noise=0.5")[0] == pytest.approx(4 * first)
