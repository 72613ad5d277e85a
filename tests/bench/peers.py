"""Installs the peers, and turns a query in each one's language into contenders."""
from pathlib import Path
from shlex import quote

from serving import from_conda_forge

from .model import Contender

PACKAGES = ["duckdb-cli", "polars", "miller", "qsv"]

POLARS_PROGRAM = """\
import time, polars as pl
from polars import col
start = time.perf_counter()
{work}
print(time.perf_counter() - start)
"""


def ensure_peers() -> dict[str, str]:
    """Installs the peers if need be, and returns the environment that their commands need."""
    # Not on PATH, where the peers' own Python and zstd would hide the system's.
    return {"PEERS": str(from_conda_forge("peers", PACKAGES)), "QSV_NO_UPDATE": "1"}


def versions(cache: Path) -> str:
    records = [next(cache.glob(f"peers/conda-meta/{name}-[0-9]*.json")) for name in PACKAGES]
    return ", ".join(" ".join(record.name.rsplit("-", 2)[:2]) for record in records)


def polars(query: str, output: str = "out.csv", keeps_order: bool = True,
           sink: bool = True) -> list[Contender]:
    """One for each engine, the streaming one first. Without `sink`, the query does the writing."""
    method = "sink_ndjson" if output.endswith(".jsonl") else "sink_csv"
    works = [f"{query}.{method}({output!r}, engine={engine!r})"
             for engine in ("streaming", "in-memory")] if sink else [query]
    programs = [POLARS_PROGRAM.format(work=work) for work in works]
    return [Contender("Polars", f'"$PEERS/python" -c {quote(program)}', keeps_order,
                      times_itself=True) for program in programs]


def duckdb(query: str, output: str = "out.csv", keeps_order: bool = True) -> list[Contender]:
    statement = f"COPY ({query}) TO '{output}'"
    if not keeps_order:
        statement = f"SET preserve_insertion_order = false; {statement}"
    return [Contender("DuckDB", f'"$PEERS/duckdb" -c {quote(statement)}', keeps_order)]


def qsv(*stages: str, output: str = "out.csv", keeps_order: bool = True) -> list[Contender]:
    pipeline = " | ".join(f'"$PEERS/qsv" {stage}' for stage in stages)
    return [Contender("qsv", f"{pipeline} -o {output}", keeps_order)]


def qsv_sql(file: str, query: str, options: str = "", output: str = "out.csv",
            keeps_order: bool = True) -> list[Contender]:
    """The query calls the file _t_1."""
    return qsv(f"sqlp --quiet {options} {file} {quote(query)}", output=output,
               keeps_order=keeps_order)


def miller(arguments: str, output: str = "out.csv") -> list[Contender]:
    return [Contender("Miller", f'"$PEERS/mlr" {arguments} > {output}')]
