#!/usr/bin/env python3
"""Runs text transcripts against the tools on PATH.

Text before a file's first case is a comment. Each case runs in an empty folder of its own:

    === title        starts a case
    unsanitized: why on the next line, if sanitizers upset the case, as they do a cap on memory
    --- name         a file, made of the lines that follow
    $ command        is run by bash, without pipefail; the lines that follow are its exact output
    ! text           its standard error contains this; with no such line, it must be empty
    ? 1              its exit status, where that is not 0

Blank lines at the end of a file or an output are layout, and are not part of it. $TESTS is the
folder of this program. A command that exits with 77 skips its case, and its output says why.
"""
import argparse
import difflib
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

CASE_SECONDS = 60
SHOWN_LINES = 60
SKIP_STATUS = 77


class TranscriptError(Exception):
    """A transcript breaks the syntax."""


@dataclass
class Block:
    place: str
    lines: list[str] = field(default_factory=list, init=False)

    def content(self) -> bytes:
        text = "\n".join(self.lines).rstrip("\n")
        return (text + "\n" if text else "").encode(errors="surrogateescape")


@dataclass
class File(Block):
    name: str


@dataclass
class Step(Block):
    command: str
    messages: list[str] = field(default_factory=list)
    status: int = 0


@dataclass
class Case:
    place: str
    title: str
    blocks: list[File | Step] = field(default_factory=list)
    suits_sanitizers: bool = True


@dataclass
class Outcome:
    status: int | None  # None if the step was cut short.
    output: bytes
    errors: bytes


def add_line(case: Case, line: str, place: str) -> None:
    last = case.blocks[-1] if case.blocks else None
    if line.startswith("--- "):
        case.blocks.append(File(place, line[4:].strip()))
    elif line.startswith("$ "):
        case.blocks.append(Step(place, line[2:]))
    elif isinstance(last, Step) and line.startswith("! "):
        last.messages.append(line[2:])
    elif isinstance(last, Step) and line.startswith("? "):
        if not line[2:].strip().isdecimal():
            raise TranscriptError(f"{place}: '?' needs an exit status")
        last.status = int(line[2:])
    elif last:
        last.lines.append(line)
    elif line.startswith("unsanitized: "):
        case.suits_sanitizers = False
    elif line:
        raise TranscriptError(f"{place}: expected '--- name' or '$ command'")


def parse(path: Path) -> list[Case]:
    cases: list[Case] = []
    # Read as bytes, because carriage returns and invalid UTF-8 can be what a case tests.
    lines = path.read_bytes().decode(errors="surrogateescape").split("\n")
    for number, line in enumerate(lines, 1):
        place = f"{path}:{number}"
        if line.startswith("=== "):
            cases.append(Case(place, line[4:]))
        elif cases:
            add_line(cases[-1], line, place)
        elif line.startswith("$ "):
            raise TranscriptError(f"{place}: a command needs a '=== title' above it")
    for case in cases:
        if not any(isinstance(block, Step) for block in case.blocks):
            raise TranscriptError(f"{case.place}: this case has no command")
    return cases


def visible_lines(data: bytes) -> list[str]:
    *lines, rest = data.decode(errors="backslashreplace").replace("\r", "\\r").split("\n")
    return [*lines, f"{rest} (no line end)"] if rest else lines


def excerpt(heading: str, lines: list[str]) -> list[str]:
    rest = [f"... and {len(lines) - SHOWN_LINES} more lines"] if len(lines) > SHOWN_LINES else []
    return [heading, *(f"  {line}" for line in lines[:SHOWN_LINES] + rest)]


def faults(step: Step, outcome: Outcome) -> list[str]:
    found = []
    if outcome.status is None:
        found.append(f"the case was still running after {CASE_SECONDS} s")
    elif outcome.status != step.status:
        found.append(f"exit status {outcome.status}, not {step.status}")
    if outcome.output != step.content():
        diff = difflib.unified_diff(visible_lines(step.content()), visible_lines(outcome.output),
                                    lineterm="")
        found += excerpt("the output differs (- expected, + actual):", list(diff)[2:])
    errors = outcome.errors.decode(errors="surrogateescape")
    found += [f"standard error lacks: {text}" for text in step.messages if text not in errors]
    if errors and not step.messages:
        found.append("standard error should be empty")
    if errors and found:
        found += excerpt("standard error:", visible_lines(outcome.errors))
    return found


class Runner:
    def __init__(self) -> None:
        self.interrupted = threading.Event()
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("SLUICE_")}
        self.environment |= {"LC_ALL": "C.UTF-8", "TESTS": str(Path(__file__).resolve().parent)}
        self.skipped: list[str] = []

    def run_case(self, case: Case) -> list[str]:
        """Returns the report of the first step that fails, or nothing."""
        deadline = time.monotonic() + CASE_SECONDS
        with tempfile.TemporaryDirectory(prefix="sluice-case-") as folder:
            for block in case.blocks:
                if isinstance(block, File):
                    path = Path(folder, block.name)
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(block.content())
                    continue
                outcome = self.run_step(block, folder, deadline)
                if outcome.status == SKIP_STATUS != block.status:
                    reason = outcome.output.decode(errors="replace").strip()
                    self.skipped.append(f"SKIPPED {case.place}: {case.title}: {reason}")
                    break
                if found := faults(block, outcome):
                    return [f"FAILED {block.place}: {case.title}", f"  $ {block.command}",
                            *(f"  {line}" for line in found), ""]
        return []

    def run_step(self, step: Step, folder: str, deadline: float) -> Outcome:
        """A step lasts until its output is closed; nothing in its process group outlives it."""
        with subprocess.Popen(["bash", "-c", step.command], cwd=folder, env=self.environment,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE, start_new_session=True) as shell:
            try:
                while True:
                    try:
                        output, errors = shell.communicate(timeout=0.2)
                        return Outcome(shell.returncode, output, errors)
                    except subprocess.TimeoutExpired as so_far:
                        if time.monotonic() > deadline or self.interrupted.is_set():
                            return Outcome(None, so_far.stdout or b"", so_far.stderr or b"")
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)

    def count_failures(self, cases: list[Case]) -> int:
        failures = 0
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            try:
                for report in filter(None, pool.map(self.run_case, cases)):
                    failures += 1
                    print("\n".join(report).encode(errors="backslashreplace").decode(), flush=True)
            except KeyboardInterrupt:
                # Steps have their own sessions, which the terminal's signal does not reach.
                self.interrupted.set()
                pool.shutdown(cancel_futures=True)
                sys.exit("interrupted")
        return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE.t")
    parser.add_argument("-k", default="", dest="text", metavar="TEXT",
                        help="run only the cases with TEXT in their title")
    parser.add_argument("--sanitized", action="store_true",
                        help="leave out the cases marked 'unsanitized:'")
    options = parser.parse_args()
    try:
        cases = [case for path in options.files for case in parse(path)
                 if options.text in case.title and (case.suits_sanitizers or not options.sanitized)]
    except (OSError, TranscriptError) as error:
        sys.exit(f"transcripts: {error}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    runner = Runner()
    failed = runner.count_failures(cases)
    print(*runner.skipped, f"{len(cases) - failed - len(runner.skipped)} passed, {failed} failed",
          sep="\n")
    return 0 if cases and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
