"""The benchmark's command line. tests/bench/run builds the tools and then starts this."""
import argparse
import os
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from brokers import rabbitmq
from servers import postgres
from serving import ServerError, cache_folder, daemon, make_certificate

from .cases import CASES
from .chart import HEADLINE, draw_chart
from .data import ensure_data
from .model import BenchError, Case
from .peers import ensure_peers, versions
from .report import summary, table
from .runner import Result, Runner
from .shapes import ensure_shapes
from .wide import WIDE

CHECKOUT = Path(__file__).resolve().parents[2]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run", description="Times Sluice against its peers.",
        epilog="cases: " + " ".join(case.name for case in CASES))
    parser.add_argument("filters", nargs="*", metavar="CASE",
                        help="a case's name, or else a part of several names (default: all)")
    parser.add_argument("--wide", action="store_true",
                        help="take the cases from the wide set: every tool, format and shape")
    parser.add_argument("--rounds", type=positive, metavar="N",
                        help="timed runs after the warm-up (default: 5; with --wide, 3)")
    parser.add_argument("--size", type=positive, metavar="MB",
                        help="size of the CSV and JSON inputs (default: 200; with --wide, 40)")
    parser.add_argument("--seed", type=int, default=1, help="seed of the data (default: 1)")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg",
                        help="also draw the headline cases against their fastest peers")
    sides = parser.add_mutually_exclusive_group()
    sides.add_argument("--only-ours", action="store_true", help="skip the peers and the checks")
    sides.add_argument("--only-peers", action="store_true",
                       help="skip Sluice, and check the peers against one another")
    options = parser.parse_args()
    options.rounds = options.rounds or (3 if options.wide else 5)
    options.size = options.size or (40 if options.wide else 200)
    if options.chart and (options.only_ours or options.only_peers):
        parser.error("--chart needs both sides")
    return options


def choose_cases(cases: list[Case], filters: list[str]) -> list[Case]:
    names = [case.name for case in cases]
    chosen = set()
    for text in filters or names:
        matches = [text] if text in names else [name for name in names if text in name]
        if not matches:
            raise BenchError(f"no case matches '{text}'; the cases are {' '.join(names)}")
        chosen.update(matches)
    return [case for case in cases if case.name in chosen]


def use_built_tools(cases: list[Case]) -> None:
    """Looks in the build folder only, so that an installed copy is never timed by mistake."""
    build = Path(os.environ.get("SLUICE_BUILD") or CHECKOUT / "build").resolve()
    tools = build / "tools"
    names = {page.name.split(".")[0] for page in CHECKOUT.glob("man/*.1.md")}
    missing = [f"{case.name} needs {tool}" for case in cases for tool in case.words() & names
               if not (tools / tool).is_file()]
    if missing:
        raise BenchError(f"not built in {tools}: {', '.join(missing)}")
    os.environ["PATH"] = os.pathsep.join([str(tools), str(build / "tests"), os.environ["PATH"]])


def run_case(case: Case, inputs: list[Path], cache: Path, options: argparse.Namespace) -> Result:
    print(f"{case.name}: {case.ours}", file=sys.stderr)
    with ExitStack() as stack:
        # In the cache, because /tmp may be held in memory.
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="scratch-", dir=cache))
        for file in inputs:
            os.link(file, Path(folder, file.name))
        if case.needs_postgres:
            os.environ["DATABASE"] = stack.enter_context(postgres())
        if case.worker and not options.only_peers:
            broker = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sluice-broker-")))
            url = stack.enter_context(rabbitmq(broker, make_certificate(broker)[1]))["TEST_AMQP"]
            os.environ["QUEUE"] = f"{url}/bench"
            stack.enter_context(daemon(["fworker", "--create", os.environ["QUEUE"], case.worker],
                                       broker / "fworker.log", {}))
        result = Runner(case, Path(folder)).measure(
            options.rounds, with_ours=not options.only_peers, with_peers=not options.only_ours)
    return result


def run(options: argparse.Namespace) -> None:
    cache = cache_folder()
    cases = choose_cases(WIDE if options.wide else CASES, options.filters)
    if options.chart and not any(case.name in HEADLINE for case in cases):
        raise BenchError(f"--chart needs one of these cases: {' '.join(HEADLINE)}")
    if not options.only_peers:
        use_built_tools(cases)
    setting = (f"Seconds, median of {options.rounds}; {options.size} MB, seed {options.seed}; "
               f"{len(os.sched_getaffinity(0))} cores")
    if options.wide or not options.only_ours:  # Polars makes an input of the wide set.
        os.environ.update(ensure_peers())
        setting += f"; {versions(cache)}"
    data = ensure_data(cache, options.size, options.seed)
    print(f"data: {data}", file=sys.stderr)
    inputs = list(data.iterdir())
    if options.wide:
        inputs += ensure_shapes(data, options.size, options.seed).iterdir()
    results: list[Result] = []
    try:
        for case in cases:
            results.append(run_case(case, inputs, cache, options))
    finally:
        if results:  # A late failure does not throw away minutes of good figures.
            print(f"{setting}.\n\n{table(results)}{summary(results, options.wide)}")
    if options.chart:
        draw_chart(results, f"{options.size} MB on {len(os.sched_getaffinity(0))} cores",
                   options.chart)


def main() -> None:
    # Unwinding stops the database server and removes the scratch folder.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run(parse_options())
    except (BenchError, ServerError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")


if __name__ == "__main__":
    main()
