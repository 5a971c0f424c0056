"""A broken NVIDIA driver, played by a library of its name."""

import os

import pytest
import yaml
from conftest import PROGRAM

MISMATCH = "system has unsupported display driver / cuda driver combination"


@pytest.fixture
def driver(whorl):
    """Gives the environment in which the driver fails with an error of this number."""
    if "without CUDA" in whorl("--version").stdout:
        pytest.skip("this build does not load the driver")
    whorl.library("cli/fake_driver.c", "libcuda.so.1")
    path = f"{whorl.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    return lambda error: {"LD_LIBRARY_PATH": path, "FAKE_CUDA_ERROR": str(error)}


def report(whorl):
    return yaml.safe_load((whorl.folder / "output/case/report.yaml").read_text())


def test_auto_warns_with_the_drivers_error(whorl, driver):
    case = whorl.case(problem="roundtrip", grid=8)
    out = whorl("run", case, env=driver(803)).stdout
    (warning,) = (line for line in out.splitlines() if line.startswith("warning: "))
    assert MISMATCH in warning
    assert (report(whorl)["device"], f"warning: {report(whorl)['warning']}") == ("cpu", warning)
    assert MISMATCH in whorl("bench", "grid=8", env=driver(803)).stderr


def test_the_broken_host_need_not_be_the_first(whorl, driver):
    case = whorl.case(problem="roundtrip", grid=8)
    first = [*whorl.launcher, "1", "env", "FAKE_CUDA_ERROR=100", PROGRAM, "run", case]
    whorl.launcher = [*first, ":", "-n"]
    whorl("run", case, ranks=1, env=driver(803))
    assert MISMATCH in report(whorl)["warning"]


def test_a_driver_with_no_gpu_or_a_cpu_run_gets_no_warning(whorl, driver):
    case = whorl.case(problem="roundtrip", grid=8)
    for words, error in (([], 100), (["device=cpu"], 803)):
        assert "warning" not in whorl("run", case, *words, env=driver(error)).stdout
        assert "warning" not in report(whorl)


def test_asking_for_the_gpu_fails(whorl, driver):
    case = whorl.case(problem="roundtrip", grid=8, device="gpu")
    whorl.refuses("run", case, words=MISMATCH, env=driver(803))
    for words in ([], ["device=auto"]):
        assert MISMATCH in whorl("devices", *words, status=1, env=driver(803)).stderr
