"""What a benchmark case is.

Every command is run by sh in a scratch folder that holds links to the input files.
"""
import re
from dataclasses import dataclass


class BenchError(Exception):
    """The run cannot go on, or its figures would be wrong."""


@dataclass(frozen=True)
class Contender:
    """One way to do a case's work. A peer may enter several, and its fastest counts."""

    name: str
    command: str
    keeps_order: bool = True  # It promises the same row order as Sluice.
    times_itself: bool = False  # It prints its seconds, which leave out its start-up.
    export: str = ""  # Takes the place of the case's.


@dataclass(frozen=True)
class Case:
    name: str
    ours: str
    peers: list[Contender]
    output: str = "out.csv"
    numbers: tuple[str, ...] = ()  # Columns compared by value; the others are compared as text.
    key: tuple[str, ...] = ()  # Columns that identify a row, for peers that promise no order.
    sorted_by: tuple[str, ...] = ()  # Columns that must be in the same order even for those.
    prepare: str = ""  # Run before each run, untimed.
    export: str = ""  # Prints the result as CSV, where the output is not a text file.
    floor: Contender | None = None  # A part of the work that nobody can avoid; not a peer.
    rounds_factor: int = 1
    shows_size: bool = False
    needs_postgres: bool = False  # Commands find its URL in $DATABASE.
    worker: str = ""  # A pipeline that is served on RabbitMQ, at $QUEUE. The rate is shown.
    cause: str = ""  # What was measured to hold it back. Shown while the ratio is under 2.

    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.ours))
