"""What srun does with Ctrl-C, as docs/restarts.md says. It needs what check_slurm.py does."""

import os
import signal
import subprocess

import pytest
from cluster.check_slurm import SITE, slurm  # noqa: F401
from cluster.machines import wait_until
from conftest import PROGRAM
from outputs import noisy_case


@pytest.mark.parametrize(
    ("options", "presses", "stops"),
    [(["--disable-status"], 1, True), ([], 2, False)],
)
def test_ctrl_c(whorl, slurm, options, presses, stops):  # noqa: F811
    case = noisy_case(whorl, time={"end": 1e6, "cfl": 0.01}, output={"fields_every": "never"})
    out = whorl.folder / "out"
    command = ["srun", "--mpi=pmix", "--nodes=2", "--ntasks=2", *options, PROGRAM, "run", case]
    srun = subprocess.Popen(
        [*slurm.network.enter("login"), *command],
        cwd=whorl.folder,
        env={**slurm.environment, **SITE},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    wait_until((out / "series.csv").exists)
    for _ in range(presses):
        os.killpg(srun.pid, signal.SIGINT)
        print(srun.stderr.readline())
    print(srun.communicate(timeout=100)[1], srun.returncode)
    assert (srun.returncode == 3) == (out / "checkpoint.h5").exists() == stops
