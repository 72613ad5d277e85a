"""Draws the headline results with fplot."""
import json
import subprocess
from pathlib import Path

from .model import BenchError
from .report import best, figure
from .runner import Result

HEADLINE = {
    "map": "compute two fields",
    "filter-cut": "filter and cut",
    "csv-to-jsonl": "CSV to JSON lines",
    "json-filter-cut": "filter and cut JSON",
    "group-many": "group by 200,000 keys",
    "sort": "sort",
    "join": "join",
}


def draw_chart(results: list[Result], setting: str, path: Path) -> None:
    records = ""
    for result in results:
        ours, peer = result.ours, best(result.peers)
        if result.case.name in HEADLINE and ours and peer:
            work = f"{HEADLINE[result.case.name]} ({peer.contender.name})"
            for who, timing in (("Sluice", ours), ("fastest peer", peer)):
                record = {"work": work, "who": who, "seconds": figure(timing.median())}
                records += json.dumps(record) + "\n"
    command = 'jsonsrc | fplot bar work seconds --by who --title "$1" --to svg --output "$2"'
    title = f"Whole pipelines, {setting}: shorter is faster"
    if subprocess.run(["sh", "-c", command, "sh", title, path], input=records.encode()).returncode:
        raise BenchError(f"fplot could not draw {path}")
