"""The command line. tests/faults/run sets the paths and then starts this."""
import argparse
import os
import random
import signal
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from servers import PostgresServer, ServerError, postgres_server

from .breaker import Breaker
from .processes import adopt_orphans, clear_away
from .scenarios import SCENARIOS, write_input
from .trial import Fault


def parse_options() -> argparse.Namespace:
    names = [scenario.name for scenario in SCENARIOS]
    parser = argparse.ArgumentParser(
        prog="tests/faults/run", description="Breaks jobs, restarts them and checks the results.",
        epilog="scenarios: " + " ".join(names))
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help="default: all")
    parser.add_argument("--long", action="store_true", help="every point, and many more kills")
    parser.add_argument("--services", action="store_true",
                        help="also the scenarios that start PostgreSQL")
    parser.add_argument("--seed", type=int, default=1, help="of data and faults (default: 1)")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names):
        parser.error(f"no scenario is named {unknown.pop()}")
    return options


def break_job(breaker: Breaker, long: bool, server: PostgresServer | None) -> None:
    scenario = breaker.scenario
    for program in scenario.programs():
        some = (8 if long else 1) * (3 if "case" in scenario.settings else 1)
        breaker.kill_at_points(program, None if long and program in scenario.swept else some)
    # With a repository on a server, each restart first waits for the last run's lock to settle.
    if (long and not scenario.postgres_repository) or scenario.name == "sqlite":
        breaker.kill_while_ending()
    breaker.kill_at_random(30 if long else 3)
    breaker.fill_the_disk(5 if long else 1)
    if server and scenario.postgres_tables:
        breaker.restart_the_server(5 if long else 1, server.crash_and_restart)


def run(options: argparse.Namespace) -> bool:
    scenarios = [scenario for scenario in SCENARIOS if scenario.name in options.names
                 or not options.names and (options.services or not scenario.postgres_tables)]
    kills: Counter[str] = Counter()
    outages = failures = 0
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sluice-faults-")))
        write_input(scratch, random.Random(options.seed))
        server = None
        if any(scenario.postgres_tables for scenario in scenarios):
            server = stack.enter_context(postgres_server())
            os.environ["database"] = server.url
        adopt_orphans()
        stack.callback(clear_away, 0)
        for scenario in scenarios:
            breaker = Breaker(scenario, scratch, random.Random(f"{options.seed} {scenario.name}"))
            try:
                break_job(breaker, options.long, server)
            except Fault as fault:
                breaker.failures.append(f"{scenario.name}: {fault}")
            for failure in breaker.failures:
                print(f"FAILED: {failure}")
            print(f"{scenario.name}: {breaker.kills.total()} kills, {breaker.outages} outages, "
                  f"{len(breaker.failures)} failed", flush=True)
            kills += breaker.kills
            outages += breaker.outages
            failures += len(breaker.failures)
    victims = ", ".join(f"{name} {count}" for name, count in kills.most_common())
    print(f"seed {options.seed}: {kills.total()} kills ({victims}), {outages} outages, "
          f"{failures} failed")
    return failures == 0


def main() -> None:
    # Unwinding stops the database server and removes the scratch folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # The user's own settings could send a job to a real repository or server.
    for name in list(os.environ):
        if name.startswith(("PG", "SLUICE_")):
            del os.environ[name]
    try:
        sys.exit(0 if run(parse_options()) else 1)
    except ServerError as error:
        sys.exit(f"FAILED: {error}")
    except KeyboardInterrupt:
        sys.exit("faults: interrupted")


if __name__ == "__main__":
    main()
