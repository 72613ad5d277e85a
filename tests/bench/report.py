"""Prints results as a Markdown table."""
from statistics import geometric_mean, median

from .runner import Result, Timing

PEER_COLUMNS = ["Polars", "DuckDB", "qsv", "Miller"]
HEADINGS = ["Case", "Sluice", *PEER_COLUMNS, "Other", "Fastest peer", "Ratio", "Peak MiB", "Notes"]
HEADLINE_MEAN = {"map", "filter-cut", "cut", "group-few", "group-many", "sort", "join",
                 "csv-to-jsonl", "json-filter-cut", "sqlite", "100-rows"}


def figure(seconds: float) -> str:
    return f"{seconds:#.3g}".rstrip(".")


def best(timings: list[Timing]) -> Timing | None:
    return min(timings, key=Timing.median) if timings else None


def cell(timing: Timing | None) -> str:
    return figure(timing.median()) if timing else ""


def ratio(result: Result) -> float | None:
    fastest = best(result.peers)
    return fastest.median() / result.ours.median() if result.ours and fastest else None


def notes(result: Result) -> list[str]:
    found = []
    ours, fastest = result.ours, best(result.peers)
    if result.floor and ours:
        share = ours.median() / result.floor.median()
        found.append(f"{share:.2f} times the time of {result.floor.contender.name}")
    if result.case.worker and ours:
        found.append(f"{round(ours.output_lines / ours.median(), -4):,.0f} records a second")
    if result.case.shows_size:
        found += [f"{timing.contender.name} {timing.output_bytes:,} bytes"
                  for timing in (ours, *result.peers) if timing]
        if ours and fastest:
            found.append(f"{ours.output_bytes / fastest.output_bytes - 1:+.1%}")
    if fastest and fastest.contender.times_itself and result.case.rounds_factor > 1:
        whole = figure(median(fastest.whole_seconds))
        found.append(f"{fastest.contender.name} with its start-up: {whole}")
    if result.case.cause and (ratio(result) or 2) < 2:
        found.append(result.case.cause)
    return found


def row(result: Result) -> list[str]:
    ours, fastest = result.ours, best(result.peers)
    others = [timing for timing in (*result.peers, result.floor)
              if timing and timing.contender.name not in PEER_COLUMNS]
    return [
        result.case.name,
        cell(ours),
        *(cell(best([peer for peer in result.peers if peer.contender.name == name]))
          for name in PEER_COLUMNS),
        ", ".join(f"{timing.contender.name} {cell(timing)}" for timing in others),
        fastest.contender.name if fastest else "",
        f"{ratio(result):.2f}x" if ratio(result) else "",
        f"{result.peak_kib / 1024:.0f}" if result.peak_kib else "",
        "; ".join(notes(result)),
    ]


def table(results: list[Result]) -> str:
    """Columns with nothing in them are left out."""
    columns = [column for column in zip(HEADINGS, *map(row, results)) if any(column[1:])]
    # One long note would otherwise pad every line.
    widths = [len(column[0]) if column[0] == "Notes" else max(map(len, column))
              for column in columns]
    heading, *rows = zip(*columns)
    lines = [heading, ["-" * width for width in widths], *rows]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def summary(results: list[Result], wide: bool) -> str:
    """A paragraph on the whole wide set, or on the headline cases if all of them were run."""
    ratios = [found for result in results
              if (wide or result.case.name in HEADLINE_MEAN) and (found := ratio(result))]
    if not ratios or (not wide and len(ratios) < len(HEADLINE_MEAN)):
        return ""
    return (f"\n\nGeometric mean of the {len(ratios)} {'' if wide else 'headline '}ratios: "
            f"{geometric_mean(ratios):.2f}x. Under 2x: {sum(found < 2 for found in ratios)}, "
            f"of which under 1x: {sum(found < 1 for found in ratios)}.")
