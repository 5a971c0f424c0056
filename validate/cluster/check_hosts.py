"""Runs across two hosts, which are network namespaces with a cable between them.

It needs root and Open MPI: python3 -m pytest -s validate/cluster/check_hosts.py
"""

import os
import shlex
import signal
import time

import pytest
from cluster.machines import Network, shell, wait_until
from conftest import Whorl
from outputs import datasets, hosts_of, noisy_case, results, series

ADDRESSES = {"node0": "10.0.0.1", "node1": "10.0.0.2"}


@pytest.fixture
def networks():
    with Network("node0") as first, Network("node1") as second:
        first.ip("link", "add", "cable", "type", "veth", "peer", "cable", "netns", second.name)
        for network, address in zip((first, second), ADDRESSES.values(), strict=True):
            network.ip("address", "add", f"{address}/24", "dev", "cable")
            network.ip("link", "set", "cable", "up")
        yield first, second


@pytest.fixture
def two_hosts(networks, tmp_path):
    """A Whorl whose mpirun is on node0, with two slots there and two on node1."""
    ssh = tmp_path / "to-node1"
    ssh.write_text(f'#!/bin/sh\nshift\nexec {shlex.join(networks[1].enter("node1"))} sh -c "$*"\n')
    ssh.chmod(0o755)
    hosts = ",".join(f"{address}:2" for address in ADDRESSES.values())
    mpirun = ["mpirun", "--host", hosts, "--bind-to", "none", "--mca", "plm_rsh_agent", str(ssh)]
    over_tcp = ["--mca", "pml", "ob1", "--mca", "btl", "self,tcp"]
    return Whorl(tmp_path, [*networks[0].enter("node0"), *mpirun, *over_tcp, "-n"])


def bytes_received(network):
    counter = "/sys/class/net/cable/statistics/rx_bytes"
    return int(shell("ip", "netns", "exec", network.name, "cat", counter))


def test_a_round_trip_has_the_bits_of_one_host(whorl, two_hosts, networks):
    case = whorl.case(problem="roundtrip", grid=[64, 48, 40], initial={"kind": "noise"})
    whorl("run", case, "output.directory=one", "device=cpu", ranks=4)
    two_hosts("run", case, "output.directory=two", "device=cpu", ranks=4)
    assert hosts_of(whorl.folder / "two") == ["node0", "node0", "node1", "node1"]
    assert results(whorl.folder / "two") == results(whorl.folder / "one")
    # Each of the two transforms sends a quarter of the field each way.
    assert bytes_received(networks[1]) > 2 * 64 * 48 * 40 * 16 / 4


@pytest.mark.parametrize("ranks", [3, 4])
def test_a_flow_has_the_bits_of_one_host(whorl, two_hosts, ranks):
    case = noisy_case(whorl)
    whorl("run", case, "output.directory=one")
    two_hosts("run", case, ranks=ranks)
    assert hosts_of(whorl.folder / "out") == ["node0", "node0", "node1", "node1"][:ranks]
    assert results(whorl.folder / "out") == results(whorl.folder / "one")


@pytest.mark.parametrize("victim", [0, 1], ids=ADDRESSES)
def test_killing_a_rank_ends_the_job_and_a_rerun_goes_on(whorl, two_hosts, networks, victim):
    case = noisy_case(
        whorl, time={"end": 3, "cfl": 0.05}, output={"checkpoint_every": 0.5, "fields_every": 1}
    )
    whorl("run", case, "output.directory=one")
    out = whorl.folder / "out"
    job = two_hosts.start("run", case, ranks=4)
    wait_until((out / "checkpoint.h5").exists)

    os.kill(networks[victim].ranks()[0], signal.SIGKILL)
    killed = time.monotonic()
    job.communicate(timeout=30)
    wait_until(lambda: not any(network.processes() for network in networks), 30)
    seconds = time.monotonic() - killed
    assert seconds < 30 and job.returncode != 0

    saved = datasets(out / "checkpoint.h5")["steps"]
    last = int(series(whorl.folder / "one")["step"][-1])
    assert 0 < saved < last
    assert f"checkpoint.h5, at step {saved} " in two_hosts("run", case, ranks=4).stdout
    assert results(out) == results(whorl.folder / "one")
    print(f"\nthe job ended {seconds:.1f} s after the kill, and went on at step {saved} of {last}")
