"""Runs one case: a checked warm-up, the timed rounds in turns, and a run that measures memory."""
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from .agreement import check_agreement
from .model import BenchError, Case, Contender

OURS = "Sluice"
FAR_BEHIND = 4  # A peer this many times slower than the fastest cannot win, so it is run once.


@dataclass
class Timing:
    contender: Contender
    seconds: list[float] = field(default_factory=list)
    whole_seconds: list[float] = field(default_factory=list)  # With the start-up.
    output_bytes: int = 0
    output_lines: int = 0  # Counted only where a rate is shown.

    def median(self) -> float:
        return median(self.seconds)


@dataclass
class Result:
    case: Case
    ours: Timing | None
    peers: list[Timing]
    floor: Timing | None
    peak_kib: int | None


class Runner:
    def __init__(self, case: Case, scratch: Path) -> None:
        self.case = case
        self.scratch = scratch
        self.output = scratch / case.output

    def measure(self, rounds: int, with_ours: bool, with_peers: bool) -> Result:
        case = self.case
        ours = Timing(Contender(OURS, case.ours)) if with_ours else None
        peers = [Timing(peer) for peer in case.peers if with_peers]
        floor = Timing(case.floor) if case.floor and with_peers else None

        self.warm_up([ours, *peers] if ours else peers, check=with_peers)
        if floor:
            self.time_once(floor)
        fastest = min((peer.median() for peer in peers), default=0)
        # A short case is cheap to repeat, and its single runs are mostly noise.
        close = [peer for peer in peers
                 if peer.median() <= FAR_BEHIND * fastest or case.rounds_factor > 1]
        turns = [timing for timing in (ours, *close, floor) if timing]
        for timing in turns:
            timing.seconds.clear()
            timing.whole_seconds.clear()
        for _ in range(rounds * case.rounds_factor):
            for timing in turns:
                self.time_once(timing)
        return Result(case, ours, peers, floor, self.peak_kib() if ours else None)

    def warm_up(self, timings: list[Timing], check: bool) -> None:
        """Runs each contender once, and compares its answer with the first one's."""
        first = timings[0]
        suffix = ".csv" if self.case.export else self.output.suffix
        expected, actual = self.scratch / f"expected{suffix}", self.scratch / f"actual{suffix}"
        for timing in timings:
            self.time_once(timing)
            contender = timing.contender
            print(f"  {contender.name}: {timing.median():.3f} s in the warm-up", file=sys.stderr)
            if not check:
                continue
            self.save_answer(contender, expected if timing is first else actual)
            if timing is not first:
                in_order = first.contender.keeps_order and contender.keeps_order
                try:
                    check_agreement(self.case, expected, actual, in_order)
                except BenchError as error:
                    raise BenchError(f"{self.case.name}: {first.contender.name} and "
                                     f"{contender.name} disagree: {error}") from None
                actual.unlink()
        # Left here, it would be written back to disk during the timed rounds.
        expected.unlink(missing_ok=True)

    def save_answer(self, contender: Contender, path: Path) -> None:
        if export := contender.export or self.case.export:
            self.shell(f"({export}) > {path.name}")
        elif self.output.exists():
            self.output.rename(path)
        else:
            raise BenchError(f"{self.case.name}: {self.output.name} was not written")

    def time_once(self, timing: Timing) -> None:
        self.reset()
        start = time.perf_counter()
        printed = self.shell(timing.contender.command)
        whole = time.perf_counter() - start
        timing.seconds.append(float(printed) if timing.contender.times_itself else whole)
        timing.whole_seconds.append(whole)
        if self.output.exists():
            timing.output_bytes = self.output.stat().st_size
            if self.case.worker:
                timing.output_lines = self.output.read_bytes().count(b"\n")

    def peak_kib(self) -> int:
        """The largest resident size among the processes of our pipeline.

        A child's peak starts at its parent's size, so the parent is GNU time and not Python.
        """
        self.reset()
        self.shell(self.case.ours, "/usr/bin/time", "--format=%M", "--output=peak")
        return int((self.scratch / "peak").read_text())

    def reset(self) -> None:
        self.output.unlink(missing_ok=True)
        if self.case.prepare:
            self.shell(self.case.prepare)

    def shell(self, command: str, *wrapper: str) -> str:
        result = subprocess.run([*wrapper, "/bin/sh", "-c", command], cwd=self.scratch,
                                stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        if result.returncode != 0:
            raise BenchError(f"{self.case.name}: exit status {result.returncode} from\n"
                             f"  {command}\n{result.stderr}")
        return result.stdout
