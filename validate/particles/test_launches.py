"""Particles through rank counts, restarts, branches and sweeps, and what is refused."""

import re

import h5py
import numpy as np
import pytest
from outputs import datasets, report, results, series, write_datasets
from particle_files import last_family, particle_files, read_family

FAMILIES = [
    {"name": "tracers", "count": 301, "record": ["acceleration", "gradient", "u", "pressure"]},
    {"name": "drops", "count": 50, "response_time": 0.05, "from": 0.2, "interpolation": 4},
    {"name": "cloud", "path": "cloud.h5", "response_time": 0.2, "interpolation": 8},
    {"name": "probe", "count": 1, "fixed": True},
]
FLOW = {
    "problem": "flow",
    "grid": [10, 12, 14],
    "initial": {"kind": "formula", "fields": {"u": "3+sin(y)"}, "noise": 1},
    "physics": {"viscosity": 0.02},
    "time": {"end": 0.3, "cfl": 0.4},
    "output": {"directory": "out", "series_every": 0.1, "particles_every": 0.1},
}
# On a GPU, sides from 32 on take the fused path.
KINDS = {
    "plain": [],
    "2d": ["grid=[32, 48]", "precision=single", "physics.scalars=[{name: dye}]"],
    "shifted": ["dealias=phase-shift", "time.scheme=rk3", "physics.magnetic.mean=[1, 0, 0]"],
    "fused": ["grid=[32, 40, 48]", "forcing={kind: random, power: 1}", "time.cfl=1"],
}


def write_case(whorl, dimensions=3, **settings):
    """The cloud is all in one cell, so it crowds into one rank's planes after another's."""
    cloud = 6.2 + 0.01 * np.random.default_rng(5).random((400, dimensions))
    write_datasets(whorl.folder / "cloud.h5", position=cloud)
    return whorl.case(**{**FLOW, "particles": FAMILIES, **settings})


def modes(directory):
    found = datasets(directory / "checkpoint.h5")
    return {name: values.tobytes() for name, values in found.items() if name.startswith("modes/")}


@pytest.mark.parametrize("kind", KINDS)
def test_ranks_and_restarts_keep_the_bits_and_particles_keep_the_flows(whorl, device, kind):
    if (device, kind) == ("cpu", "fused"):
        pytest.skip("only a GPU has that path")
    command = ("run", write_case(whorl, 2 if kind == "2d" else 3, device=device), *KINDS[kind])
    out, whole, bare = (whorl.folder / name for name in ("out", "whole", "bare"))
    whorl(*command, "output.directory=whole")
    whorl(*command, "time.max_steps=7", ranks=3, status=3)
    assert series(out)["time"][-1] < 0.2, "it must stop before the drops start"
    whorl(*command, ranks=2)
    assert results(out) == results(whole)
    first, last = (read_family(particle_files(out)[i], "cloud")["position"] for i in (0, -1))
    assert (last[:, 0] - first[:, 0] > 0.3).all(), "it must leave the box"
    fixed = (*command, "time.step=0.025", "--fresh")
    whorl(*fixed, "output.directory=whole")
    whorl(*fixed, "output.directory=bare", "particles=[]")
    assert modes(bare) == modes(whole)


def test_a_family_starts_at_its_time_with_the_fluids_velocity(whorl):
    case = write_case(whorl)
    whorl("run", case, "particles.drops.from=0.123", "output.particles_every=step")
    seen = []
    for path in particle_files(whorl.folder / "out"):
        with h5py.File(path) as file:
            if "drops" in file:
                seen.append((file.attrs["time"], read_family(path, "drops")))
    (time, first), (_, second) = seen[:2]
    assert time == 0.123
    assert (first["velocity"] == first["fluid_velocity"]).all()
    assert (second["velocity"] != second["fluid_velocity"]).all()


def test_random_starts_fill_the_box_and_follow_the_seed(whorl):
    count, box = 20000, [1, 2, 4]
    case = write_case(whorl, box=box, particles=[{"name": name, "count": count} for name in "ab"])
    found = []
    for seed in (1, 2):
        whorl("run", case, "time.end=0", f"initial.seed={seed}", f"output.directory={seed}")
        found += [last_family(whorl.folder / str(seed), name)["position"] / box for name in "ab"]
    shares = np.hstack(found)
    assert 0 < shares.min() < shares.max() < 1
    # Kolmogorov's distance, and the correlations, at chances of under 1e-4.
    assert abs(np.sort(shares, 0).T - np.arange(count) / count).max() < 2.5 / count**0.5
    assert abs(np.corrcoef(shares.T) - np.eye(12)).max() < 5 / count**0.5


def test_a_branch_carries_on_its_families_and_adds_others(whorl):
    time = {"end": 0.3, "step": 0.025}
    case = write_case(whorl, time=time)
    whorl("run", case, "output.directory=whole")
    whorl("run", case, "output.directory=parent", "time.end=0.1")
    initial = {"kind": "checkpoint", "path": "parent/checkpoint.h5", "time": "keep"}
    added = {"name": "added", "positions": [[1, 2, 3]]}
    branch = write_case(whorl, time=time, initial=initial, particles=[*FAMILIES[::2], added])
    whorl("run", branch, ranks=2)
    for name in ("tracers", "cloud"):
        ours, theirs = (last_family(whorl.folder / run, name) for run in ("out", "whole"))
        assert (ours["position"] == theirs["position"]).all()
    first = particle_files(whorl.folder / "out")[0]
    assert read_family(first, "added")["position"].tolist() == [[1, 2, 3]]
    whorl.refuses(
        "run", branch, "particles.tracers.count=7", "output.directory=other", words="tracers has 7"
    )


def test_a_sweep_reaches_a_family(whorl):
    family = {"name": "drops", "count": 9, "response_time": 1}
    case = write_case(whorl, particles=[family])
    whorl("run", case, "output.directory=alone", "particles.drops.response_time=0.5")
    sweep = {"particles.drops.response_time": [0, 0.5]}
    whorl("run", write_case(whorl, particles=[family], sweep=sweep))
    runs = sorted(path.parent for path in (whorl.folder / "out").glob("*/particles"))
    alone = last_family(whorl.folder / "alone", "drops")["position"]
    same = [(last_family(run, "drops")["position"] == alone).all() for run in runs]
    assert sorted(same) == [False, True]


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ({"position": np.zeros((3, 5))}, "3 x 5, but must be count x 3. Transpose it"),
        ({"position": np.zeros(3)}, "must be count x 3"),
        ({"position": np.zeros((0, 3))}, "must be count x 3"),
        ({"position": [[1, np.nan, 2]]}, "1 value that is not finite"),
        ({"positions": np.zeros((4, 3))}, "no dataset /position"),
    ],
)
def test_a_bad_file_is_refused_before_any_work(whorl, contents, words):
    case = write_case(whorl)
    write_datasets(whorl.folder / "cloud.h5", **contents)
    assert "particles.cloud.path" in whorl.refuses("run", case, words=words)
    assert not (whorl.folder / "out").exists()


def test_plan_counts_their_memory_and_disk(whorl):
    count = 40000
    late = {"name": "late", "count": count, "response_time": 1, "from": 0.002}
    families = [{"name": "early", "count": count, "record": ["gradient", "u"]}, late, FAMILIES[2]]
    output = {"directory": "out", "particles_every": 0.001}
    case = write_case(whorl, particles=families, time={"end": 0.003}, output=output, device="cpu")

    def planned_and_taken(name, *overrides):
        """In GiB: the memory, and the disk with room for three checkpoints."""
        plan = whorl("plan", case, *overrides, "--ranks", 2).stdout
        planned = [float(re.search(rf"{line}: +(\S+) GiB", plan)[1]) for line in ("memory", "disk")]
        whorl("run", case, *overrides, f"output.directory={name}", ranks=2)
        out = whorl.folder / name
        disk = sum(
            path.stat().st_size for path in particle_files(out) + 3 * [out / "checkpoint.h5"]
        )
        return np.array([planned, [report(out)["peak_memory_gib"]["device"]["max"], disk / 2**30]])

    few = ("particles.early.count=2", "particles.late.count=2")
    planned, taken = planned_and_taken("many") - planned_and_taken("few", *few)
    assert planned == pytest.approx(taken, abs=1e-4)  # the plan has three digits
    (whorl.folder / "cloud.h5").unlink()
    assert "not counted, here or on disk: particles.cloud.path" in whorl("plan", case).stdout


def test_a_count_that_does_not_fit_is_refused(whorl):
    whorl.refuses(
        "run", write_case(whorl), "particles.drops.count=2000000000", words="particles.drops"
    )
    assert not (whorl.folder / "out").exists()
