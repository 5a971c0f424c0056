"""Snapshots and checkpoints that reach the disk while the flow goes on."""

import re
import signal

import pytest
import yaml
from outputs import attributes, noisy_case, report, results, series, snapshots

STEP = 1 / 256


@pytest.fixture
def case(whorl, device):
    """Twelve steps, with a snapshot and a checkpoint at every fourth."""
    output = {"series_every": "step", "fields_every": 4 * STEP, "checkpoint_every": 4 * STEP}
    settings = yaml.safe_load(noisy_case(whorl, device, output=output).read_text())
    return whorl.case(**{**settings, "time": {"end": 12 * STEP, "step": STEP}})


def held(whorl, path, step, then):
    """The environment in which a file is not written before the row of a step is."""
    preload = whorl.preload("simulation/hold_write.c")
    return {**preload, "HOLD_PATH": path, "HOLD_ROWS": str(step + 1), "HOLD_THEN": then}


def assert_as_undisturbed(whorl, case):
    whorl("run", case, "output.directory=calm")
    assert results(whorl.folder / "out") == results(whorl.folder / "calm")
    assert not list(whorl.folder.rglob("*.part"))


def checkpoint_step(whorl):
    return attributes(whorl.folder / "out/checkpoint.h5")["time"] / STEP


def test_the_flow_goes_on_while_a_file_waits_and_a_stop_waits_for_it(whorl, case):
    env = held(whorl, "fields/000001", 7, "go")
    whorl("run", case, "time.max_steps=7", env=env, status=3, timeout=60)
    assert len(snapshots(whorl.folder / "out")) == 2 and checkpoint_step(whorl) == 7
    whorl("run", case)
    assert_as_undisturbed(whorl, case)


@pytest.mark.parametrize(("then", "ranks"), [("full", 2), ("lost", None), ("kill", None)])
def test_no_checkpoint_counts_a_snapshot_that_is_lost_later(whorl, case, then, ranks):
    status = -signal.SIGKILL if then == "kill" else 1
    env = held(whorl, "fields/000002", 10, then)
    said = whorl("run", case, env=env, ranks=ranks, status=status).stderr
    out = whorl.folder / "out"
    assert len(snapshots(out)) == 2 and checkpoint_step(whorl) == 4
    if then != "kill":
        assert "out/fields/000002.h5: No space left" in said
        assert report(out)["status"] == "failed" and series(out)["step"][-1] >= 10
        assert not list(out.rglob("*.part"))
    whorl("run", case)
    assert_as_undisturbed(whorl, case)


def test_a_snapshot_that_fails_at_its_own_step_costs_no_step(whorl, case):
    said = whorl("run", case, env=held(whorl, "fields/000003", 0, "full"), status=1).stderr
    assert "out/fields/000003.h5: No space left" in said and checkpoint_step(whorl) == 12
    whorl("run", case)
    assert report(whorl.folder / "out")["steps_this_launch"] == 0
    assert_as_undisturbed(whorl, case)


def test_a_checkpoint_that_fails_later_ends_the_run_and_keeps_the_snapshots(whorl, case):
    said = whorl("run", case, env=held(whorl, "out/checkpoint", 6, "full"), status=1).stderr
    out = whorl.folder / "out"
    assert "out/checkpoint.h5: No space left" in said
    assert len(snapshots(out)) == 2 and not list(out.glob("checkpoint*"))


def test_plan_counts_a_snapshot_and_a_checkpoint(whorl):
    case = whorl.case(
        problem="flow",
        grid=512,
        physics={"viscosity": 1e-3},
        initial={"kind": "taylor-green"},
        time={"end": 1},
        output={"fields_every": 0.5},
    )
    said = whorl("plan", case).stdout
    gib = float(re.search(r"up to (\S+) GiB more on the host", said)[1])
    # The first 32 MiB are in the line before.
    assert gib == pytest.approx(3 * (8 * 512**3 + 16 * 341**2 * 171) / 2**30 - 1 / 32, abs=0.05)
