"""examples/drive, a flow driven from C, against `whorl run`."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import LAUNCHER, PROGRAM
from outputs import noisy_case, series

DRIVE = Path(PROGRAM).parent / "validate/library/drive"


@pytest.mark.parametrize("ranks", [1, 3])
def test_it_has_the_bits_of_whorl_run(whorl, device, ranks):
    case = noisy_case(whorl, device, forcing={"kind": "random", "power": 0.3, "band": [1, 4]})
    command = [*LAUNCHER, str(ranks), DRIVE, case, "time.end=0.3"]
    printed = subprocess.check_output(command, cwd=whorl.folder, text=True, timeout=100)
    assert not (whorl.folder / "out").exists()
    whorl("run", case, "time.end=0.3")
    rows = series(whorl.folder / "out")
    expected = np.transpose([rows["time"], rows["energy"]])[1:]
    assert np.array_equal(np.loadtxt(printed.splitlines()), expected)
