"""What ./run decides, with stand-ins for the programs that it calls."""

import os
import subprocess

import pytest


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


@pytest.mark.parametrize(
    "host, useful, words, job, expected",
    [
        ("no GPU here", 99, "", {}, "mpiexec -n 12"),
        ("no GPU here", 5, "", {}, "mpiexec -n 5"),
        ("no GPU here", 1, "-n 3", {}, "mpiexec -n 3"),
        ("no GPU here", 1, "--group-size 5", {}, "mpiexec -n 10"),
        ("4 GPUs", 99, "", {}, "mpiexec -n 4"),
        ("1 GPU", 99, "", {}, "alone"),
        ("4 GPUs", 99, "", JOB, "srun --kill-on-bad-exit=1 -n 8"),
        ("no GPU here", 99, "", JOB, "srun --kill-on-bad-exit=1 -n 6"),
    ],
)
def test_ranks_and_launcher(decide, tmp_path, host, useful, words, job, expected):
    plan = f"echo 'ranks:       up to {useful} are of use'; echo 'this host:   {host}'"
    programs = {
        "whorl": f'if [ "$1" = plan ]; then {plan}; else echo alone "$0" "$@"; fi',
        "mpiexec": 'echo mpiexec "$@"',
        "srun": 'echo srun "$@"',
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
