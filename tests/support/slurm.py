"""A private Slurm cluster of one node, which listens on loopback only."""

import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

from support.spool import wait_for

SETTINGS = """
ClusterName=test
SlurmctldHost={host}({address})
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/node
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr={address} CPUs=2
PartitionName=night Nodes=node Default=YES
"""


def free_ports(address):
    with socket.create_server((address, 0)) as first, socket.create_server((address, 0)) as second:
        return {"controller_port": first.getsockname()[1], "node_port": second.getsockname()[1]}


class Cluster:
    """Slurm's commands, and Assay, reach it when they are given `environment`."""

    def __init__(self):
        path = f"{os.environ['PATH']}:/usr/sbin"
        assert shutil.which("slurmctld", path=path), "the tests need Slurm: `./bootstrap check` installs it"
        # The daemons listen on whatever the host's name resolves to.
        host = socket.gethostname()
        address = socket.gethostbyname(host)
        assert ipaddress.ip_address(address).is_loopback, f"{host} must resolve to loopback, not {address}"
        self.folder = Path(tempfile.mkdtemp(prefix="assay-slurm-"))
        self.folder.chmod(0o755)
        for name in ("state", "node"):
            (self.folder / name).mkdir()
        names = {"host": host.split(".")[0], "address": address, "user": getpass.getuser()}
        (self.folder / "slurm.conf").write_text(
            SETTINGS.format(folder=self.folder, **names, **free_ports(address))
        )
        self.environment = {**os.environ, "PATH": path, "SLURM_CONF": str(self.folder / "slurm.conf")}
        self.daemons = []

    def ask(self, *command):
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def _start(self, *command):
        with open(self.folder / "log", "ab") as log:
            self.daemons.append(subprocess.Popen(command, env=self.environment, stdout=log, stderr=log))

    def _wait_for(self, condition, what):
        wait_for(lambda: any(daemon.poll() is not None for daemon in self.daemons) or condition(), what)
        assert all(daemon.poll() is None for daemon in self.daemons), (self.folder / "log").read_text()

    def start(self):
        files = {"key-file": "munge.key", "socket": "munge.socket", "pid-file": "pid", "seed-file": "seed"}
        self.ask("mungekey", "--create", "--keyfile", self.folder / "munge.key")
        self._start("munged", "-F", *(f"--{option}={self.folder / name}" for option, name in files.items()))
        self._wait_for((self.folder / "munge.socket").exists, "munged")
        self._start("slurmctld", "-D", "-c")
        self._start("slurmd", "-D", "-N", "node")
        self._wait_for(lambda: self.ask("sinfo", "-h", "-o", "%T") == "idle", "the Slurm node")

    def tasks(self, *states):
        """The ids of the array tasks in these states, by default of all that have not ended."""
        chosen = [f"--states={','.join(states)}"] if states else []
        return self.ask("squeue", "--noheader", "--array", "--format=%i", *chosen).split()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.daemons and all(daemon.poll() is None for daemon in self.daemons):
            self.ask("scancel", "--me")
            wait_for(lambda: not self.tasks(), "Slurm's jobs to end")
        for daemon in reversed(self.daemons):
            daemon.terminate()
            daemon.wait(60)
        shutil.rmtree(self.folder)
