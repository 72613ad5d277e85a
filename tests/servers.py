"""Throwaway servers for the tests and the benchmark: on loopback, with state in a temp folder."""
import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class ServerError(Exception):
    """A server is not installed, or failed to start or stop."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def postgres_programs() -> Path:
    """Debian keeps the server's programs off PATH, in a folder per version."""
    installed = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not installed:
        raise ServerError("PostgreSQL is not installed: run tools/bootstrap.sh services")
    return max(installed, key=lambda path: float(path.parts[-3])).parent


@contextmanager
def postgres() -> Iterator[str]:
    """Runs an empty PostgreSQL with default settings, and yields its URL."""
    programs = postgres_programs()
    with tempfile.TemporaryDirectory(prefix="sluice-postgres-") as folder:
        log = Path(folder, "log")
        as_owner = []
        if os.geteuid() == 0:  # The server refuses to run as root.
            shutil.chown(folder, "postgres")
            as_owner = [shutil.which("runuser") or "/usr/sbin/runuser", "-u", "postgres", "--"]

        def run(program: str, *arguments: str) -> None:
            result = subprocess.run([*as_owner, str(programs / program), "-D", "data", *arguments],
                                    cwd=folder, capture_output=True, text=True)
            if result.returncode != 0:
                details = log.read_text() if log.exists() else ""
                raise ServerError(f"{program} failed:\n{result.stderr}{details}")

        run("initdb", "--auth=trust", "--username=sluice", "--encoding=UTF8", "--no-locale",
            "--no-sync")
        port = free_port()
        try:
            run("pg_ctl", "start", "-l", str(log), "-o", f"-h 127.0.0.1 -p {port} -k '{folder}'")
            yield f"postgresql://sluice@127.0.0.1:{port}/postgres"
        finally:
            if Path(folder, "data", "postmaster.pid").exists():
                run("pg_ctl", "stop", "--mode=immediate")
