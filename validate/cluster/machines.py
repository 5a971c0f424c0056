"""Machines made of network namespaces, and commands on them. These need root and iproute2."""

import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path


def shell(*words, **options):
    """Runs a command that must succeed, and returns what it printed."""
    done = subprocess.run(
        list(map(str, words)), capture_output=True, text=True, timeout=1800, **options
    )
    assert done.returncode == 0, f"{done.args}: exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done.stdout


def wait_until(condition, seconds=120, pause=0.05):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(pause)
    return value


class Network:
    """A network namespace, which reaches nothing outside. Leaving it ends all its processes."""

    def __init__(self, label):
        self.name = f"whorl-{os.getpid()}-{label}"

    def __enter__(self):
        shell("ip", "netns", "add", self.name)
        self.ip("link", "set", "lo", "up")
        return self

    def __exit__(self, *_):
        wait_until(lambda: not self.kill())
        shell("ip", "netns", "delete", self.name)

    def ip(self, *words):
        return shell("ip", "-netns", self.name, *words)

    def enter(self, hostname):
        """The words that run a command in here, on a host of this name."""
        rename = ["unshare", "--uts", "sh", "-c", 'hostname "$0" && exec "$@"', hostname]
        return ["ip", "netns", "exec", self.name, *rename]

    def processes(self):
        return [int(pid) for pid in shell("ip", "netns", "pids", self.name).split()]

    def ranks(self):
        """The processes in here that are whorl."""
        found = []
        for pid in self.processes():
            with suppress(FileNotFoundError, ProcessLookupError):
                if Path(f"/proc/{pid}/comm").read_text() == "whorl\n":
                    found.append(pid)
        return found

    def kill(self):
        """Kills every process in here, and returns those that there were."""
        processes = self.processes()
        for pid in processes:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        return processes
