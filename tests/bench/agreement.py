"""Checks that two answers hold the same values in every row, using DuckDB."""
import filecmp
import json
import os
import subprocess
from pathlib import Path
from typing import Any

from .model import BenchError, Case

# Wide enough for a sum of doubles against the exact decimal, far too narrow for a lost cent.
RELATIVE_TOLERANCE = 1e-11

Rows = list[dict[str, Any]]


def query(sql: str) -> Rows:
    result = subprocess.run([Path(os.environ["PEERS"], "duckdb"), "-json", "-c", sql],
                            capture_output=True, text=True)
    if result.returncode != 0:
        raise BenchError(f"an answer cannot be read:\n{result.stderr}")
    rows: Rows = json.loads(result.stdout)
    return rows


def cells(path: Path) -> str:
    """SQL for a file's cells as text. JSON strings keep their quotes, so "7" is not 7."""
    name = str(path).replace("'", "''")
    if path.suffix == ".jsonl":
        # An empty CSV cell is null to most tools and "" to Miller.
        return (f"(SELECT nullif(nullif(COLUMNS(*)::VARCHAR, '\"\"'), 'null') AS \"\\0\" "
                f"FROM read_ndjson('{name}', maximum_depth = 1, sample_size = -1))")
    return (f"read_csv('{name}', header = true, all_varchar = true, "
            "delim = ',', quote = '\"', escape = '\"', skip = 0)")


def column_names(path: Path) -> list[str]:
    rows = query(f"SELECT column_name FROM (DESCRIBE FROM {cells(path)})")
    return sorted(row["column_name"] for row in rows)


def same_cell(case: Case, column: str) -> str:
    left, right = f'one."{column}"', f'other."{column}"'
    same_text = f"{left} IS NOT DISTINCT FROM {right}"
    if column not in case.numbers:
        return f"({same_text})"
    x, y = f"try_cast({left} AS DOUBLE)", f"try_cast({right} AS DOUBLE)"
    return f"({same_text} OR coalesce(abs({x} - {y}) <= {RELATIVE_TOLERANCE} * abs({x}), false))"


def compare(case: Case, expected: Path, actual: Path, columns: list[str], order: str = "") -> None:
    """Pairs the rows by position; the shorter side is padded with nulls, which then differ."""
    same_row = " AND ".join(same_cell(case, column) for column in columns)
    [found] = query(f"""
        CREATE TABLE one AS SELECT *, true AS present FROM {cells(expected)} {order};
        CREATE TABLE other AS SELECT *, true AS present FROM {cells(actual)} {order};
        SELECT count(*) AS count,
            first(one)::VARCHAR AS expected, first(other)::VARCHAR AS actual
        FROM one POSITIONAL JOIN other
        WHERE one.present IS NULL OR other.present IS NULL OR NOT ({same_row})""")
    if found["count"]:
        raise BenchError(f"{found['count']} rows differ, such as\n"
                         f"  {found['expected']}\n  {found['actual']}")


def check_agreement(case: Case, expected: Path, actual: Path, in_order: bool) -> None:
    """Raises BenchError unless the two files hold the same answer."""
    if filecmp.cmp(expected, actual, shallow=False):
        return
    columns, actual_columns = column_names(expected), column_names(actual)
    if columns != actual_columns:
        raise BenchError(f"the columns differ: {columns} and {actual_columns}")
    if in_order:
        compare(case, expected, actual, columns)
        return
    compare(case, expected, actual, columns, "ORDER BY " + ", ".join(case.key))
    if case.sorted_by:
        compare(case, expected, actual, list(case.sorted_by))
