"""Throwaway database and mail servers: on loopback, with state in a temp folder.

As a program, it starts them all and runs its arguments as a command, with these variables set:

    TEST_POSTGRES      the URL of an empty database
    TEST_SMTP          the URL of a mail server without TLS
    TEST_STARTTLS      of one that wants STARTTLS and a login (see smtp_server.py)
    TEST_SMTPS         of one that wants TLS from the start, and a login
    TEST_CERTIFICATE   the file of their certificate
    TEST_MAIL          the folder that all three deliver to
"""
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from serving import ServerError as ServerError
from serving import free_port, make_certificate, run_as_program


def postgres_programs() -> Path:
    """Debian keeps the server's programs off PATH, in a folder per version."""
    installed = list(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not installed:
        raise ServerError("PostgreSQL is not installed: run tools/bootstrap.sh services")
    return max(installed, key=lambda path: float(path.parts[-3])).parent


@dataclass
class PostgresServer:
    url: str
    crash_and_restart: Callable[[], None]


@contextmanager
def postgres() -> Iterator[str]:
    with postgres_server() as server:
        yield server.url


@contextmanager
def postgres_server() -> Iterator[PostgresServer]:
    """Runs an empty PostgreSQL with default settings."""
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
            yield PostgresServer(
                f"postgresql://sluice@127.0.0.1:{port}/postgres",
                lambda: run("pg_ctl", "restart", "-l", str(log), "-m", "immediate"))
        finally:
            if Path(folder, "data", "postmaster.pid").exists():
                run("pg_ctl", "stop", "--mode=immediate")


@contextmanager
def smtp(folder: Path, security: str, identity: Path) -> Iterator[str]:
    """Runs smtp_server.py, and yields its URL."""
    # Debian's aiosmtpd is for Debian's Python, which need not be the first on PATH.
    command = ["/usr/bin/python3", str(Path(__file__).with_name("smtp_server.py")), str(folder),
               security, str(identity)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as server:
        port = server.stdout.readline().strip() if server.stdout else ""
        if not port:
            raise ServerError("the SMTP server did not start: run tools/bootstrap.sh services")
        yield f"{'smtps' if security == 'tls' else 'smtp'}://127.0.0.1:{port}"


def run_with_servers(command: list[str]) -> int:
    with ExitStack() as stack:
        mail = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sluice-mail-")))
        certificate, identity = make_certificate(mail)
        variables = {
            "TEST_POSTGRES": stack.enter_context(postgres()),
            "TEST_SMTP": stack.enter_context(smtp(mail, "plain", identity)),
            "TEST_STARTTLS": stack.enter_context(smtp(mail, "starttls", identity)),
            "TEST_SMTPS": stack.enter_context(smtp(mail, "tls", identity)),
            "TEST_CERTIFICATE": str(certificate),
            "TEST_MAIL": str(mail),
            # The user's own ~/.netrc, ~/.pgpass and PG* settings stay out of it.
            "HOME": str(mail),
        }
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PG")}
        status = subprocess.run(command, env=inherited | variables).returncode
    return status


if __name__ == "__main__":
    run_as_program(run_with_servers, __doc__)
