"""A real Slurm on the loopback of a network namespace, with all its files in one folder."""

import os
import subprocess
from pathlib import Path

from cluster.machines import shell, wait_until

NODES = ("node0", "node1")
ENDED = ("COMPLETED", "FAILED", "TIMEOUT", "CANCELLED", "NODE_FAIL")


class Slurm:
    """Starts the daemons, which end with the network."""

    def __init__(self, network, folder):
        self.network = network
        self.folder = folder
        self.environment = {**os.environ, "SLURM_CONF": str(folder / "slurm.conf")}
        self.configure()
        # With 127.0.0.1 alone, getaddrinfo takes a host to have no IPv4.
        network.ip("address", "add", "127.0.0.2/8", "dev", "lo")

        shell("mungekey", "--create", "--keyfile", folder / "munge.key")
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        socket = folder / "munge.socket"
        self.start("localhost", "munged", "--foreground", "--force", f"--socket={socket}", *files)
        wait_until(socket.exists)
        self.start("login", "slurmctld", "-D")
        for node in NODES:
            self.start(node, "slurmd", "-D", "-N", node)
        wait_until(lambda: self("sinfo", "--noheader", "--format=%D %t") == "2 idle\n", 30)

    def configure(self):
        template = Path(__file__).with_name("slurm.conf").read_text()
        (self.folder / "slurm.conf").write_text(template.format(folder=self.folder))
        (self.folder / "gres.conf").write_text(f"Name=gpu File={self.folder}/gpu[0-3]\n")
        # No cgroup is used, but the plugin for version 2 would ask systemd for one.
        (self.folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        for gpu in range(4):
            (self.folder / f"gpu{gpu}").symlink_to(os.devnull)
        for name in ("state", *NODES):
            (self.folder / name).mkdir()

    def start(self, hostname, *words):
        subprocess.Popen([*self.network.enter(hostname), *words], env=self.environment)

    def __call__(self, *words, cwd=None, **variables):
        """Runs a command on the login node."""
        environment = {**self.environment, **variables}
        return shell(*self.network.enter("login"), *words, cwd=cwd, env=environment)

    def job(self, job):
        """What scontrol says of a job, or of a task named as 7_1."""
        line = self("scontrol", "--oneliner", "show", "job", job)
        return dict(word.split("=", 1) for word in line.split() if "=" in word)

    def wait(self, job):
        """Waits for a job's end, and returns its state, its exit code and its restarts."""
        wait_until(lambda: self.job(job)["JobState"] in ENDED, 300, pause=0.5)
        facts = self.job(job)
        return facts["JobState"], facts["ExitCode"], int(facts["Restarts"])
