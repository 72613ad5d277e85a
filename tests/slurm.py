"""A throwaway Slurm cluster of two nodes, n1 and n2.

As a program, it starts the cluster and runs its arguments as a command, with SLURM_CONF set. The
cluster asks for no authentication, so all of that happens in a network namespace of its own. Start
any other server from within the command.
"""
import getpass
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from serving import ServerError, daemon, find_program, is_listening, run_as_program

SETTINGS = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
KillWait=2
MailProg=/bin/true
StateSaveLocation={folder}
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/%n
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=6821 CPUs=4
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=6822 CPUs=4
PartitionName=all Nodes=n1,n2 Default=YES State=UP
"""


def enter_own_network() -> None:
    """Starts this program again inside one, unless it is there already."""
    mark = "TEST_OUTER_NETWORK"
    here = os.readlink("/proc/self/ns/net")
    if os.environ.pop(mark, here) == here:
        user = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
        os.execve(find_program("unshare"), ["unshare", "--net", *user, sys.executable, *sys.argv],
                  os.environ | {mark: here})
    # Names are looked up only if the machine has an address besides 127.0.0.1.
    for words in ("link set lo up", "address add 127.0.0.2/8 dev lo"):
        if subprocess.run([find_program("ip"), *words.split()]).returncode != 0:
            raise ServerError("cannot set up the network namespace")


def run_with_slurm(command: list[str]) -> int:
    enter_own_network()
    for name in [name for name in os.environ if name.startswith(("SLURM_", "SRUN_"))]:
        del os.environ[name]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sluice-slurm-")))
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        (folder / "slurm.conf").write_text(SETTINGS.format(
            host=socket.gethostname().split(".")[0], user=getpass.getuser(), folder=folder))

        def is_idle(node: str) -> bool:
            query = [find_program("sinfo"), "--noheader", "--nodes", node, "--format", "%t"]
            return subprocess.run(query, capture_output=True, text=True).stdout == "idle\n"

        stack.enter_context(daemon([find_program("slurmctld"), "-D"], folder / "slurmctld.log", {},
                                   lambda: is_listening(6817)))
        for node in ("n1", "n2"):
            (folder / node).mkdir()
            stack.enter_context(daemon([find_program("slurmd"), "-D", "-N", node],
                                       folder / f"slurmd-{node}.log", {}, lambda: is_idle(node)))
        status = subprocess.run(command).returncode
    return status


if __name__ == "__main__":
    run_as_program(run_with_slurm, __doc__)
