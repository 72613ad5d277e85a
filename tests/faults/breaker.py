"""The ways in which a scenario's job is broken."""
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .processes import clear_away, descendants, kill_if_alive
from .scenarios import Scenario
from .trial import COMPLETED, FAILED, PATIENCE, REFUSED, Fault, Outcome, Trial

# A sweep starts afresh for each point, so its job has few commits. Neither divides the input.
FEW_COMMITS, MANY_COMMITS = 1800, 300
RETRY = "retry = { limit = 8, delay = '20ms' }"


class Breaker:
    def __init__(self, scenario: Scenario, scratch: Path, chance: random.Random) -> None:
        self.scenario = scenario
        self.scratch = scratch
        self.chance = chance
        self.kills: Counter[str] = Counter()  # By program; only those that hit a live process.
        self.outages = 0
        self.failures: list[str] = []
        self.unbroken: dict[int, tuple[Outcome, float]] = {}

    def unbroken_run(self, chunk: int) -> tuple[Outcome, float]:
        """What the job makes, and in how many seconds."""
        if chunk not in self.unbroken:
            trial = Trial(self.scenario, self.scratch, chunk)
            began = time.monotonic()
            if trial.wait(trial.start()) != COMPLETED:
                raise Fault(f"the unbroken run failed:\n{trial.log.read_text()}")
            seconds = time.monotonic() - began
            outcome = trial.outcome()
            if litter := [name for name in outcome if "sluice" in name]:
                raise Fault(f"the unbroken run left {litter}")
            self.unbroken[chunk] = outcome, seconds
        return self.unbroken[chunk]

    def count(self, **fault: object) -> int:
        """The points or bytes of an unbroken run."""
        trial = Trial(self.scenario, self.scratch, FEW_COMMITS)
        trial.wait(trial.start(**fault))
        if trial.counted() == 0:
            raise Fault(f"the preloaded library counted nothing with {fault}")
        return trial.counted()

    @contextmanager
    def trial(self, title: str, chunk: int, settings: str = "") -> Iterator[tuple[Trial, Outcome]]:
        """Once the caller has broken the job, restarts it and checks the result."""
        expected, _ = self.unbroken_run(chunk)
        trial = Trial(self.scenario, self.scratch, chunk, settings)
        try:
            yield trial, expected
            trial.complete(expected)
        except Fault as fault:
            self.failures.append(f"{self.scenario.name}, {title}: {fault}\n{trial.log.read_text()}")
            clear_away(0)

    def kill_at_points(self, program: str, most: int | None) -> None:
        """Every fourth time or so, the restart is killed too, while it recovers."""
        points = range(1, self.count(program=program) + 1)
        for point in self.chance.sample(points, min(most, len(points))) if most else points:
            again = [self.chance.randint(1, 12)] if self.chance.random() < 0.25 else []
            with self.trial(f"{program} at point {point}", FEW_COMMITS) as (trial, expected):
                for at in [point, *again]:
                    trial.wait(trial.start(program=program, point=at, signal=int(signal.SIGKILL)))
                    trial.check_at_rest(expected)
                    if trial.counted() >= at:
                        self.kills[program] += 1

    def kill_while_ending(self) -> None:
        """Kills frun near its end, and then each restart one point further on than the last."""
        last = self.count(program="frun")
        for point in range(last - 32, last, 4):
            with self.trial(f"frun at point {point}, then at each", FEW_COMMITS) as (trial, _):
                for at in [point, *range(1, last)]:
                    run = trial.start(program="frun", point=at, signal=int(signal.SIGKILL))
                    if trial.wait(run) in (COMPLETED, REFUSED):
                        break
                    self.kills["frun"] += 1

    def kill_at_random(self, wanted: int) -> None:
        """Restarts at once, so that the next run may meet what is left of the last."""
        _, seconds = self.unbroken_run(MANY_COMMITS)
        goal = self.kills.total() + wanted
        for _ in range(10 * wanted):
            if self.kills.total() >= goal:
                return
            with self.trial("random kills", MANY_COMMITS) as (trial, _):
                while self.kills.total() < goal:
                    run = trial.start()
                    time.sleep(self.chance.uniform(0, seconds * 0.6))
                    if alive := [process for process in descendants() if process.state != "Z"]:
                        victim = self.chance.choice(alive)
                        if kill_if_alive(victim.pid):
                            self.kills[victim.name] += 1
                    if trial.wait(run) in (COMPLETED, REFUSED):
                        break
        raise Fault("the job is always over before a kill hits it")

    def fill_the_disk(self, times: int) -> None:
        needed = self.count(space=2**62)
        for _ in range(times):
            space = self.chance.randrange(needed * 9 // 10)
            with self.trial(f"disk full after {space} bytes", FEW_COMMITS) as (trial, expected):
                status = trial.wait(trial.start(space=space))
                if status not in (FAILED, COMPLETED):
                    raise Fault(f"frun ended with {status}")
                trial.check_at_rest(expected)
                self.outages += status == FAILED

    def restart_the_server(self, times: int, restart: Callable[[], None]) -> None:
        """Holds pgsink at a point while the server crashes and comes back."""
        points = self.count(program="pgsink")
        for point in self.chance.sample(range(points // 3, points * 9 // 10), times):
            with self.trial(f"server restart at point {point}", FEW_COMMITS, RETRY) as (trial, _):
                run = trial.start(program="pgsink", point=point, signal=int(signal.SIGSTOP))
                deadline = time.monotonic() + PATIENCE
                while not (held := [one for one in descendants() if one.state == "T"]):
                    if run.poll() is not None or time.monotonic() > deadline:
                        raise Fault("pgsink did not come to that point")
                restart()
                for process in held:
                    with suppress(ProcessLookupError):
                        os.kill(process.pid, signal.SIGCONT)
                self.outages += 1
                # A run that has lost its repository has lost its lock, and must not go on.
                if trial.wait(run) != COMPLETED and not self.scenario.postgres_repository:
                    raise Fault("the step was not retried to its end")
