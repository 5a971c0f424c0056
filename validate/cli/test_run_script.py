"""What ./run decides, with stand-ins for the programs that it calls."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from cluster.machines import wait_until
from conftest import PROGRAM


@pytest.fixture
def decide(root, tmp_path):
    """Runs some of the script's functions, with these programs first on PATH."""

    def run(commands, programs, **environment):
        for name, body in programs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        (tmp_path / "CMakeCache.txt").write_text("MPIEXEC_EXECUTABLE:FILEPATH=mpiexec\n")
        (tmp_path / "a case.yaml").touch()
        script = f'set -euo pipefail; for part in "$0"/scripts/*.sh; do . "$part"; done; {commands}'
        places = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "root": tmp_path, "build": tmp_path}
        return subprocess.run(
            ["bash", "-c", script, root],
            cwd=tmp_path,
            env={**places, **environment},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )

    return run


JOB = {"SLURM_JOB_ID": "7", "SLURM_JOB_NUM_NODES": "2", "SLURM_NTASKS": "6"}
FEW_CPUS = {**JOB, "SLURM_JOB_CPUS_PER_NODE": "6(x2)", "SLURM_CPUS_PER_TASK": "2"}
STEP = {**JOB, "SLURM_STEP_ID": "0"}


@pytest.mark.parametrize(
    "host, useful, words, job, expected",
    [
        ("no GPU here", 99, "", {}, "mpiexec -n 12"),
        ("no GPU here", 5, "", {}, "mpiexec -n 5"),
        ("no GPU here", 1, "-n 3", {}, "mpiexec -n 3"),
        ("no GPU here", 1, "--group-size 5", {}, "mpiexec -n 10"),
        ("4 GPUs", 99, "", {}, "mpiexec -n 4"),
        ("1 GPU", 99, "", {}, "alone"),
        ("4 GPUs", 99, "", JOB, "srun --kill-on-bad-exit=1 --disable-status -n 8"),
        ("no GPU here", 99, "", JOB, "srun --kill-on-bad-exit=1 --disable-status -n 6"),
        (
            "4 GPUs",
            99,
            "",
            FEW_CPUS,
            "srun --kill-on-bad-exit=1 --disable-status -n 8 --overcommit",
        ),
        ("3 GPUs", 99, "", FEW_CPUS, "srun --kill-on-bad-exit=1 --disable-status -n 6"),
        ("4 GPUs", 99, "", STEP, "srun overlapping --kill-on-bad-exit=1 --disable-status -n 8"),
    ],
)
def test_ranks_and_launcher(decide, tmp_path, host, useful, words, job, expected):
    plan = f"echo 'ranks:       up to {useful} are of use'; echo 'this host:   {host}'"
    programs = {
        "whorl": f'if [ "$1" = plan ]; then {plan}; else echo alone "$0" "$@"; fi',
        "mpiexec": 'echo mpiexec "$@"',
        "srun": 'echo srun ${SLURM_OVERLAP:+overlapping} "$@"',
        "scontrol": "true",
    }
    commands = f"core_count() {{ echo 12; }}; read_arguments 'a case.yaml' {words} grid=8; launch"
    out = decide(commands, programs, **job).stdout
    assert out.startswith(f"{expected} {tmp_path}/whorl run a case.yaml grid=8")


def test_without_root_it_takes_conda_or_names_the_packages(decide):
    start = "can_use_apt() { false; }; missing_packages() { echo libyaml-dev; }"
    result = decide(f"{start}; set_up", {"mamba": 'echo mamba "$@"'})
    assert "mamba env create" in result.stderr
    result = decide(f"{start}; type() {{ false; }}; set_up", {})
    assert result.returncode == 2
    assert "apt-get install libyaml-dev" in result.stderr


def test_the_build_does_not_depend_on_the_gpus_at_hand(decide):
    programs = {"nvidia-smi": "echo 'GPU 0: NVIDIA H100'", "nvcc": "true"}
    result = decide('first_configuration; echo "${CUDAARCHS-unset}"', programs)
    assert result.stdout == "unset\n" and "no nvcc" not in result.stderr
    result = decide("first_configuration", programs, CUDACXX="/no/such/nvcc")
    assert "this host has a GPU but no nvcc" in result.stderr


@pytest.mark.parametrize("number, status", [(signal.SIGINT, 3), (signal.SIGKILL, -signal.SIGKILL)])
def test_ctrl_c_stops_two_ranks_with_a_checkpoint_and_a_kill_leaves_no_rank(
    whorl, root, number, status
):
    case = whorl.case(
        problem="flow",
        grid=8,
        device="cpu",
        initial={"kind": "abc"},
        physics={"viscosity": 0.1},
        time={"end": 1e9, "step": 1e-3},
        output={"series_every": 1, "fields_every": "never"},
    )
    script = 'set -euo pipefail; for part in "$0"/scripts/*.sh; do . "$part"; done'
    process = subprocess.Popen(
        ["bash", "-c", f'{script}; read_arguments "$1" -n 2; launch', root, case],
        cwd=whorl.folder,
        env={**os.environ, "root": str(root), "build": str(Path(PROGRAM).parent)},
        stdout=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    whorl.started.append(process)
    wait_until((whorl.folder / "output/case/series.csv").exists, 60)
    os.killpg(process.pid, number)  # the whole foreground group, as a terminal does
    process.communicate(timeout=30)  # it returns once the ranks too have closed the pipe
    assert process.returncode == status
    assert (whorl.folder / "output/case/checkpoint.h5").exists() or number != signal.SIGINT


@pytest.mark.parametrize("is_root", ["true", "false"])
def test_the_plots_packages_are_installed_once_and_never_stop_a_launch(decide, is_root):
    start = f'can_use_apt() {{ {is_root}; }}; install_with_apt() {{ echo apt "$@"; false; }}'
    programs = {"whorl-plot": "false", "python3": 'echo python3 "$@"; false'}
    result = decide(f"{start}; set_up_plots; set_up_plots", programs)
    assert result.returncode == 0 and result.stderr.count("python3 -m venv") == 1
    assert result.stdout.count("python3-xarray") == (is_root == "true")
