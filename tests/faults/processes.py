"""The processes that descend from this one, orphans included."""
import ctypes
import os
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Process:
    pid: int
    name: str
    state: str
    parent: int


def adopt_orphans() -> None:
    """Keeps whatever a killed frun leaves among our descendants, where it can be seen."""
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), "cannot adopt orphans")


def look_up(pid: int) -> Process | None:
    try:
        before, _, after = Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")
    except OSError:
        return None
    state, parent = after.split()[:2]
    return Process(pid, before.partition("(")[2], state, int(parent))


def descendants() -> list[Process]:
    """Leaves out the database server, which is adopted too."""
    everyone = [process for name in os.listdir("/proc") if name.isdigit()
                if (process := look_up(int(name))) and process.name != "postgres"]
    found = [process for process in everyone if process.parent == os.getpid()]
    for ancestor in found:
        found += [process for process in everyone if process.parent == ancestor.pid]
    return found


def kill_if_alive(pid: int) -> bool:
    """Stops it first, as a signal to a process that is already ending succeeds too."""
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGSTOP)
        while (process := look_up(pid)) and process.state not in "ZX":
            if process.state == "T":
                os.kill(pid, signal.SIGKILL)
                return True
            time.sleep(0.0002)
    return False


def clear_away(patience: float) -> list[str]:
    """Waits for all descendants to end. Kills those that do not, and returns their names."""
    deadline = time.monotonic() + patience
    survivors: dict[int, str] = {}
    while left := descendants():
        for process in left:
            with suppress(ChildProcessError, ProcessLookupError):
                if process.state != "Z" and time.monotonic() > deadline:
                    survivors[process.pid] = process.name
                    os.kill(process.pid, signal.SIGKILL)
                os.waitpid(process.pid, os.WNOHANG)
        time.sleep(0.001)
    return list(survivors.values())
