"""`exchange: nccl` with the real library, on ranks that may share one GPU."""

import ctypes
import os
import signal
from pathlib import Path

import pytest
import yaml
from cluster.machines import wait_until
from conftest import session_members
from outputs import report, results

# NCCL lets ranks share a GPU if it takes them to be on different hosts. They then talk by sockets.
SOCKETS = {"NCCL_SOCKET_IFNAME": "lo", "NCCL_IB_DISABLE": "1"}


def flow_case(whorl):
    """Three ranks get uneven slabs of it."""
    return whorl.case(
        problem="flow",
        grid=[16, 32, 16],
        device="gpu",
        initial={"kind": "spectrum"},
        physics={"viscosity": 0.05},
        time={"end": 0.1, "step": 0.05},
        output={"directory": "out"},
    )


@pytest.fixture
def apart(whorl):
    """Makes whorl's launches with `ranks` look to NCCL like that many hosts."""
    try:
        ctypes.CDLL("libnccl.so.2")
    except OSError:
        pytest.skip("no NCCL here")

    def arrange(ranks):
        # The rank count that follows these words becomes the shell's $0.
        whorl.launcher = [*whorl.launcher, str(ranks), "sh", "-c", 'NCCL_HOSTID=host-$$ exec "$@"']
        return {"ranks": ranks, "env": SOCKETS}

    return arrange


def test_a_cpu_takes_the_direct_exchange(whorl):
    case = whorl.case(problem="roundtrip", grid=8, device="cpu", exchange="nccl")
    assert "exchange: direct" in whorl("run", case, ranks=2).stdout


@pytest.mark.gpu
@pytest.mark.parametrize("ranks", [2, 3])
def test_a_flow_has_the_bits_of_the_automatic_exchange(whorl, apart, ranks):
    case = flow_case(whorl)
    whorl("run", case, "output.directory=usual", ranks=ranks)
    whorl("run", case, "exchange=nccl", **apart(ranks))
    assert report(whorl.folder / "out")["exchange"] == "nccl"
    assert results(whorl.folder / "out") == results(whorl.folder / "usual")


@pytest.mark.gpu
def test_whorl_devices_checks_it_and_the_transform_through_it(whorl, apart):
    small = ("grid=[16, 20, 14]", "product.size=8", "lu.order=4", "lu.batches=2")
    whorl("devices", "exchange=nccl", *small, **apart(3))
    found = yaml.safe_load((whorl.folder / "output/devices/devices.yaml").read_text())
    verdicts = {entry["check"]: entry["verdict"] for entry in found["checks"]}
    assert verdicts["all-to-all nccl"] == verdicts["round trip 16x20x14"] == "passed"


@pytest.mark.gpu
def test_a_library_that_does_not_load_is_named(whorl):
    (whorl.folder / "libnccl.so.2").write_text("not a library")
    path = f"{whorl.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    case = whorl.case(problem="roundtrip", grid=8, device="gpu", exchange="nccl")
    whorl.refuses("run", case, words="needs NCCL", ranks=2, env={"LD_LIBRARY_PATH": path})


@pytest.mark.gpu
def test_a_dead_rank_ends_the_launch(whorl, apart):
    case = flow_case(whorl)
    launch = whorl.start("run", case, "time.end=1e6", "exchange=nccl", **apart(2))
    wait_until(lambda: (whorl.folder / "out/series.csv").exists() or launch.poll() is not None)
    members = session_members(launch.pid)
    ranks = [pid for pid in members if Path(f"/proc/{pid}/comm").read_text() == "whorl\n"]
    os.kill(ranks[-1], signal.SIGKILL)
    launch.communicate(timeout=60)
    assert launch.returncode != 0
