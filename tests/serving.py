"""What the throwaway servers have in common."""
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

START_SECONDS = 120


class ServerError(Exception):
    """A server is not installed, or failed to start or stop."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def find_program(name: str, folder: str = "/usr/sbin") -> str:
    if path := shutil.which(name, path=folder) or shutil.which(name):
        return path
    raise ServerError(f"{name} is not installed: run tools/bootstrap.sh services")


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "sluice"


def from_conda_forge(name: str, packages: list[str]) -> Path:
    """Installs what Debian lacks into the cache, if need be, and returns its folder of programs."""
    prefix = cache_folder() / name
    if not all(any(prefix.glob(f"conda-meta/{package}-[0-9]*.json")) for package in packages):
        if not shutil.which("micromamba"):
            raise ServerError(f"micromamba is not on PATH; it is needed to install "
                              f"{', '.join(packages)} from conda-forge")
        command = ["micromamba", "create", "-y", "-p", str(prefix), "-c", "conda-forge", *packages]
        if subprocess.run(command, stdout=sys.stderr).returncode != 0:
            raise ServerError(f"micromamba could not install {', '.join(packages)}")
    return prefix / "bin"


def make_certificate(folder: Path) -> tuple[Path, Path]:
    """Returns a file with a new certificate for 127.0.0.1, and one that has its key too."""
    certificate, identity = folder / "certificate.pem", folder / "identity.pem"
    result = subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
         "-nodes", "-days", "2", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
         "-keyout", str(identity), "-out", str(certificate)], capture_output=True, text=True)
    if result.returncode != 0:
        raise ServerError(f"openssl failed:\n{result.stderr}")
    identity.write_bytes(identity.read_bytes() + certificate.read_bytes())
    return certificate, identity


@contextmanager
def daemon(command: list[str], log: Path, variables: dict[str, str],
           is_ready: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """Runs a server that stays in the foreground, and kills its process group afterwards."""
    with log.open("wb") as output:
        server = subprocess.Popen(command, env=os.environ | variables, cwd=log.parent,
                                  stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                  start_new_session=True)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if server.poll() is not None or time.monotonic() > deadline:
                raise ServerError(f"{log.stem} did not start:\n{log.read_text()[-4000:]}")
            time.sleep(0.1)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def run_as_program(run: Callable[[list[str]], int], usage: str | None) -> None:
    if len(sys.argv) < 2:
        sys.exit(usage)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(run(sys.argv[1:]))
    except (ServerError, OSError) as error:
        sys.exit(f"FAILED: {error}")
