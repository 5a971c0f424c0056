"""The job scripts and ./run under a real Slurm, on the CPU.

It needs root, Slurm, munge, and an Open MPI that fits Slurm's PMIx:
python3 -m pytest -s validate/cluster/check_slurm.py
"""

import csv
import os
import signal
import tempfile
from pathlib import Path

import pytest
from cluster.machines import Network, wait_until
from cluster.slurm import Slurm
from conftest import PROGRAM, ROOT
from outputs import datasets, hosts_of, noisy_case, report, results

RUN = ROOT / "config/slurm-run.sh"
SWEEP = ROOT / "config/slurm-sweep.sh"
ONE_GPU_A_NODE = ("--ntasks-per-node=1", "--gpus-per-node=1")
# The nodes have no other network than loopback.
SITE = {"OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}


@pytest.fixture(scope="module")
def slurm():
    # pytest's own folders have paths that are too long for a socket.
    with tempfile.TemporaryDirectory() as folder, Network("slurm") as network:
        yield Slurm(network, Path(folder))


@pytest.fixture
def submit(slurm, tmp_path):
    """Calls sbatch in the test's folder, and returns the job's ID."""

    def sbatch(*words, **variables):
        variables = {**SITE, "WHORL": PROGRAM, "SLURM_MPI_TYPE": "pmix", **variables}
        return slurm("sbatch", "--parsable", *words, cwd=tmp_path, **variables).strip()

    yield sbatch
    slurm("scancel", "--me")
    print("".join(log.read_text() for log in sorted(tmp_path.glob("*.log"))))


def write_script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_the_script_as_it_is_starts_a_rank_for_each_gpu(whorl, slurm, submit):
    case = noisy_case(whorl)
    whorl("run", case, "output.directory=whole")
    odd = "it's $HOME; *"
    job = submit(RUN, case, "device=cpu", f"output.directory={odd}")
    assert slurm.wait(job) == ("COMPLETED", "0:0", 0)
    assert hosts_of(whorl.folder / odd) == ["node0"] * 4 + ["node1"] * 4
    assert results(whorl.folder / odd) == results(whorl.folder / "whole")


def test_a_job_without_its_gpus_fails_and_is_not_requeued(whorl, slurm, submit):
    blind = write_script(whorl.folder / "blind", 'CUDA_VISIBLE_DEVICES= exec "$REAL" "$@"')
    job = submit(*ONE_GPU_A_NODE, RUN, noisy_case(whorl), WHORL=blind, REAL=PROGRAM)
    assert slurm.wait(job) == ("FAILED", "2:0", 0)
    assert "device is gpu, but" in (whorl.folder / f"whorl-{job}.log").read_text()


def test_a_signalled_job_is_requeued_and_ends_with_the_same_bits(whorl, slurm, submit):
    output = {"checkpoint_every": 0.5, "fields_every": 1}
    case = noisy_case(whorl, time={"end": 3, "cfl": 0.02}, output=output)
    whorl("run", case, "output.directory=whole")
    out = whorl.folder / "out"
    job = submit(*ONE_GPU_A_NODE, "--time=10", RUN, case, "device=cpu", "--fresh")

    # The ranks are held, so that the run's speed is no matter. Once the limit is within the
    # script's five minutes, Slurm wakes them and sends its signal.
    wait_until((out / "checkpoint.h5").exists)
    for rank in slurm.network.ranks():
        os.kill(rank, signal.SIGSTOP)
    slurm("scontrol", "update", f"JobId={job}", "TimeLimit=5")
    wait_until(lambda: not slurm.network.ranks())
    slurm("scontrol", "update", f"JobId={job}", "TimeLimit=10")

    assert slurm.wait(job) == ("COMPLETED", "0:0", 1)
    log = (whorl.folder / f"whorl-{job}.log").read_text()
    assert "stopped on SIGUSR1" in log and "resuming from" in log
    assert hosts_of(out) == ["node0", "node1"]
    assert results(out) == results(whorl.folder / "whole")


def test_a_job_is_requeued_though_a_rank_is_slow_to_exit(whorl, slurm, submit):
    """srun ends the other ranks when the first exits with 3, and returns the highest status."""
    whorl.library("cluster/linger.c")
    slow = write_script(whorl.folder / "slow", 'LD_PRELOAD=./linger.so exec "$REAL" "$@"')
    words = (noisy_case(whorl), "device=cpu", "time.max_steps=15")
    job = submit(*ONE_GPU_A_NODE, RUN, *words, WHORL=slow, REAL=PROGRAM)
    assert slurm.wait(job) == ("COMPLETED", "0:0", 1)


def test_an_array_runs_a_sweep_and_each_task_requeues_itself_alone(whorl, slurm, submit):
    case = noisy_case(whorl)
    sweep = ("sweep.physics.viscosity=[0.01, 0.02]", "sweep.time.step=[0.05, 0.02]")
    whorl("run", case, *sweep, "output.directory=whole")
    job = submit("--array=0-3", SWEEP, case, *sweep, "device=cpu", "time.max_steps=20", "--fresh")

    # The runs take 12, 30, 12 and 30 steps.
    for task, restarts in enumerate((0, 1, 0, 1)):
        assert slurm.wait(f"{job}_{task}") == ("COMPLETED", "0:0", restarts)
    with open(whorl.folder / "out/sweep.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["finished"] * 4
    for name in (row["directory"] for row in rows):
        assert results(whorl.folder / "out" / name) == results(whorl.folder / "whole" / name)


def test_the_wall_limit_is_the_jobs_own(whorl, slurm, submit):
    """The hard case is an array's last task, whose job ID also names its siblings."""
    case = noisy_case(whorl, time={"end": 1e6}, output={"fields_every": "never"})
    script = write_script(whorl.folder / "job.sh", 'exec srun "$WHORL" run "$@"')
    options = ("--array=0-1", "--hold", "--time=1", "--output=job.log")
    job = submit(*options, script, case, "output.series_every=never")
    slurm("scontrol", "update", f"JobId={job}_0", "TimeLimit=60")
    slurm("scontrol", "release", f"{job}_1")

    assert slurm.wait(f"{job}_1") == ("FAILED", "3:0", 0)
    facts = slurm.job(f"{job}_1")
    print("the job ran for", facts["RunTime"])
    assert facts["JobId"] == job and "00:00:45" <= facts["RunTime"] <= "00:01:00"
    assert "stopped before time.wall_limit" in (whorl.folder / "job.log").read_text()
    out = whorl.folder / "out"
    assert datasets(out / "checkpoint.h5")["steps"] == report(out)["steps"] > 0


def test_the_run_script_uses_srun_inside_a_job(whorl, slurm, submit):
    """Neither the site nor the user names an MPI type here, so ./run must."""
    case = whorl.case(problem="roundtrip", grid=64, device="cpu")
    script = write_script(whorl.folder / "job.sh", 'unset SLURM_MPI_TYPE; exec "$@"')
    options = ("--nodes=2", "--ntasks-per-node=1", "--output=job.log")
    job = submit(*options, script, ROOT / "run", case, WHORL_BUILD=str(Path(PROGRAM).parent))
    assert slurm.wait(job) == ("COMPLETED", "0:0", 0)
    assert hosts_of(whorl.folder / "output/case") == ["node0", "node1"]


@pytest.fixture
def in_step(whorl, slurm):
    """Runs ./run as a user does in `srun OPTIONS --pty bash`, and returns its ranks' hosts."""

    def run(options, *words, **variables):
        case = whorl.case(problem="roundtrip", grid=64, device="cpu")
        first = write_script(whorl.folder / "shell", '[ "$SLURM_PROCID" != 0 ] || exec "$@"')
        variables = {**SITE, "WHORL_BUILD": str(Path(PROGRAM).parent), **variables}
        command = ("timeout", "90", "srun", *options, first, ROOT / "run", case, *words)
        print(slurm(*command, cwd=whorl.folder, **variables))
        return hosts_of(whorl.folder / "output/case")

    yield run
    slurm("scancel", "--me")


@pytest.mark.parametrize(
    "options, words, hosts",
    [
        ("--nodes=2 --ntasks-per-node=1", "", ["node0", "node1"]),
        ("--ntasks=1", "", ["node0"]),
        ("--ntasks=1", "-n 2", ["node0"] * 2),
        ("--ntasks-per-node=1 --cpus-per-task=2 --gpus-per-node=2", "-n 2", ["node0"] * 2),
    ],
)
def test_the_run_script_works_in_an_interactive_step(in_step, options, words, hosts):
    assert in_step(options.split(), *words.split()) == hosts


@pytest.mark.parametrize("words, ranks", [("", 1), ("-n 3", 3)])
def test_the_run_script_works_in_a_job_of_one_cpu(whorl, slurm, submit, words, ranks):
    """Slurm gives one CPU by default, however many GPUs a job has, and each GPU gets a rank."""
    case = whorl.case(problem="roundtrip", grid=64, device="cpu")
    script = write_script(whorl.folder / "job.sh", 'exec "$@"')
    command = (script, ROOT / "run", case, *words.split())
    job = submit("--gpus=3", "--output=job.log", *command, WHORL_BUILD=str(Path(PROGRAM).parent))
    assert slurm.wait(job) == ("COMPLETED", "0:0", 0)
    assert slurm.job(job)["NumCPUs"] == "1"
    assert hosts_of(whorl.folder / "output/case") == ["node0"] * ranks


@pytest.mark.parametrize("words", [[], ["--fresh"]])
def test_twenty_array_tasks_start_at_once_on_one_sweep(whorl, slurm, submit, words):
    case = noisy_case(whorl, time={"end": 0.1})
    sweep = f"sweep.initial.seed={list(range(20))}"
    whorl("run", case, sweep, "output.directory=whole")
    # Each task waits, inside its step, until all twenty are there.
    (whorl.folder / "gate").mkdir()
    wait = 'touch "gate/$SLURM_ARRAY_TASK_ID"; until [ -e open ]; do sleep 0.02; done'
    gated = write_script(whorl.folder / "gated", f'{wait}; exec "$REAL" "$@"')
    options = ("--array=0-19", "--gpus-per-node=0", SWEEP, case, sweep, "device=cpu", *words)
    job = submit(*options, WHORL=gated, REAL=PROGRAM)
    wait_until(lambda: len(list((whorl.folder / "gate").iterdir())) == 20)
    (whorl.folder / "open").touch()

    assert [slurm.wait(f"{job}_{task}") for task in range(20)] == [("COMPLETED", "0:0", 0)] * 20
    out = whorl.folder / "out"
    with open(out / "sweep.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["status"] for row in rows] == ["finished"] * 20
    for name in (row["directory"] for row in rows):
        assert results(out / name) == results(whorl.folder / "whole" / name)
    assert list(out.rglob("*.part")) == []
