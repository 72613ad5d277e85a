"""One job in a folder of its own, from its first run to its completion."""
import hashlib
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from .processes import clear_away
from .scenarios import Scenario

COMPLETED, FAILED, REFUSED = 0, 1, 4
PATIENCE = 60
OURS = (".sluice/", "job.toml")  # In the job's folder, and no part of its result.

Outcome = dict[str, str]  # A digest of each file and table, by name.


class Fault(Exception):
    """The product has broken a promise."""


def digest(content: bytes) -> str:
    return f"{len(content)} bytes, {hashlib.sha1(content).hexdigest()[:12]}"


def digest_of_database(path: Path) -> str:
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute(
            "SELECT name, sql FROM sqlite_master WHERE type = 'table' ORDER BY name").fetchall()
        rows = [database.execute(f"SELECT * FROM {name} ORDER BY rowid").fetchall()
                for name, _ in tables]
    return f"{[name for name, _ in tables]}, {digest(repr((tables, rows)).encode())}"


class Trial:
    def __init__(self, scenario: Scenario, scratch: Path, chunk: int, settings: str = "") -> None:
        self.scenario = scenario
        self.folder = scratch / "job"
        self.counter = scratch / "counter"
        self.log = scratch / "log"
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        self.log.write_text("")
        (self.folder / "job.toml").write_text(scenario.job_file(chunk, settings))
        self.environment = dict(os.environ)
        if scenario.postgres_tables:
            self.psql("DO $$ DECLARE s text; BEGIN FOR s IN SELECT nspname FROM pg_namespace"
                      " WHERE nspname !~ '^pg_|^information' LOOP"
                      " EXECUTE format('DROP SCHEMA %I CASCADE', s); END LOOP; END $$",
                      "CREATE SCHEMA public")
        if scenario.postgres_repository:
            self.environment["SLUICE_REPOSITORY"] = os.environ["database"]
        if scenario.prepare:
            self.command("sh", "-c", scenario.prepare)
        self.before = self.files()

    def command(self, *words: str) -> bytes:
        result = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True,
                                timeout=PATIENCE)
        if result.returncode != 0:
            raise Fault(f"{' '.join(words)}: {result.stderr.decode(errors='replace')}")
        return result.stdout

    def psql(self, *statements: str) -> bytes:
        return self.command("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", os.environ["database"],
                            *(f"--command={statement}" for statement in statements))

    def start(self, **fault: object) -> "subprocess.Popen[bytes]":
        """`fault` holds the settings of preload.cpp, in lower case and without their prefix."""
        environment = self.environment | {f"FAULT_{name.upper()}": str(value)
                                          for name, value in fault.items()}
        if fault:
            self.counter.unlink(missing_ok=True)
            self.counter.write_bytes(bytes(8))
            environment |= {"LD_PRELOAD": os.environ["FAULT_LIBRARY"],
                            "FAULT_COUNTER": str(self.counter)}
        with self.log.open("a") as log:
            print(f"-- frun {fault or ''}", file=log, flush=True)
            return subprocess.Popen(["frun", "job.toml"], cwd=self.folder, env=environment,
                                    stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log)

    def counted(self) -> int:
        return int.from_bytes(self.counter.read_bytes(), sys.byteorder)

    def wait(self, run: "subprocess.Popen[bytes]") -> int:
        try:
            return run.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            raise Fault(f"frun hangs, with {clear_away(0)}") from None

    def check_at_rest(self, expected: Outcome) -> None:
        """After a broken run: no process is left, and each output file is whole, old or new."""
        if survivors := clear_away(10):
            raise Fault(f"left running: {survivors}")
        for name, found in self.files().items():
            grows = name.endswith((".db", "-journal", "rejects.jsonl")) or ".sluice-" in name
            if not grows and found not in (expected.get(name), self.before.get(name)):
                raise Fault(f"{name} is neither old nor whole: {found}")

    def complete(self, expected: Outcome) -> None:
        """Runs the job without a fault, and compares all that it leaves."""
        status = self.wait(self.start())
        # The fault may have come after the job's last step.
        if status != COMPLETED and not (status == REFUSED and self.has_completed()):
            raise Fault(f"the restart ended with {status}")
        self.check_at_rest(expected)
        found = self.outcome()
        if wrong := [f"{name} is {found.get(name)}, not {expected.get(name)}"
                     for name in sorted(found | expected) if found.get(name) != expected.get(name)]:
            raise Fault("; ".join(wrong))

    def has_completed(self) -> bool:
        return "was completed" in self.log.read_text().splitlines()[-1]

    def files(self) -> Outcome:
        """Does not open databases, which would roll them back in the product's place."""
        return {name: f"mode {path.stat().st_mode:o}, {digest(self.content(path))}"
                for path in self.folder.rglob("*") if path.is_file()
                if not (name := str(path.relative_to(self.folder))).startswith(OURS)}

    def content(self, path: Path) -> bytes:
        # Where an archive's members end depends on how the input came.
        if unpacker := {".gz": "gzip", ".zst": "zstd"}.get(path.suffix):
            return self.command(unpacker, "-dc", str(path))
        # The branches of a tee add their rejects side by side.
        if path.name == "rejects.jsonl" and "ftee" in self.scenario.pipeline:
            return b"".join(sorted(path.read_bytes().splitlines(keepends=True)))
        return path.read_bytes()

    def outcome(self) -> Outcome:
        found = self.files()
        found |= {path.name: "a folder" for path in self.folder.rglob(".sluice-*") if path.is_dir()}
        found |= {path.name: digest_of_database(path) for path in self.folder.glob("*.db")}
        for table in self.scenario.postgres_tables:
            found[f"table {table}"] = digest(self.psql(f"SELECT * FROM {table} ORDER BY id"))
        if self.scenario.postgres_tables and (marks := self.psql("SELECT sink FROM sluice_marks")):
            found["sluice_marks"] = marks.decode()
        return found
