"""Runs random pipelines on random tables.

Each must give the values that SQLite gives, and the same bytes however it is run. A seed decides
everything, and one that fails leaves its folder behind, with the commands in commands.sh.
"""
import argparse
import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from . import tables
from .steps import Maker

ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("SLUICE_")}


class Mismatch(Exception):
    pass


def run(folder: Path, command: str, output: str) -> bytes:
    with (folder / "commands.sh").open("a") as log:
        print(f"({command})", file=log)
    (folder / output).unlink(missing_ok=True)
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, env=ENVIRONMENT,
                          stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, timeout=300)
    if done.returncode != 0:
        raise Mismatch(f"{command}\nexited with {done.returncode}: {done.stderr.decode()}")
    return (folder / output).read_bytes()


def spell(stages: list[list[str]]) -> str:
    return " | ".join(map(shlex.join, stages))


def compare_values(folder: Path, stages: list[list[str]], fields: tables.Fields,
                   database: sqlite3.Connection) -> None:
    command = spell([*stages, ["fsink", "values.jsonl"]])
    lines = run(folder, command, "values.jsonl").splitlines()
    rows = database.execute(f"SELECT {', '.join(fields)} FROM t ORDER BY rowid").fetchall()
    if len(lines) != len(rows):
        raise Mismatch(f"{command}\ngives {len(lines)} records, and SQLite {len(rows)}")
    for number, (line, row) in enumerate(zip(lines, rows), 1):
        record = json.loads(line, parse_int=str, parse_float=str)
        if record.keys() - fields.keys() or not all(
                tables.is_same(kind, record.get(name), cell)
                for (name, kind), cell in zip(fields.items(), row)):
            raise Mismatch(f"{command}\nrecord {number} is {line.decode()}, and in SQLite {row}")


def compare_bytes(folder: Path, stages: list[list[str]], random: Random, rows: int) -> None:
    output = "out." + random.choice(["csv", "jsonl", "xml", "md"])
    pipeline = spell([*stages, ["fsink", output]])
    expected = run(folder, f"export SLUICE_THREADS=1 SLUICE_LANE=off; {pipeline}", output)
    (folder / output).rename(folder / "expected")

    chunk = random.randint(rows // 20 + 1, rows + 2)
    (folder / "job.toml").write_text(
        f'[[step]]\nname = "s"\nrun = {json.dumps(pipeline)}\nchunk = {chunk}\n')
    cases = [f"frun --case {case} {shlex.quote(pipeline)}" for case in ("I", "II", "III", "IV")]
    for way in [pipeline, *cases, "frun --quiet job.toml"]:
        memory = random.choice([1 << 20, random.randint(1 << 20, 8 << 20), 1 << 30])
        command = (f"export SLUICE_THREADS={random.choice([1, 2, 3, 8])} SLUICE_MEMORY={memory} "
                   f"SLUICE_LANE={random.choice(['on', 'on', 'off'])}; {way}")
        if run(folder, command, output) != expected:
            raise Mismatch(f"{command}\n{output} differs from the file named expected")


def try_seed(seed: int, folder: Path) -> None:
    random = Random(seed)
    # The largest take several blocks, and spill.
    count = random.choice([1, 40, 40, 2000, 2000, 20000])
    keys = max(count // random.choice([1, 4]), 1)
    left, right = (name + random.choice([".csv", ".jsonl"]) for name in ("left", "right"))
    with closing(sqlite3.connect(":memory:")) as database:
        for file, name, fields, size in ((left, "t", tables.LEFT, count),
                                         (right, "r", tables.RIGHT, keys)):
            rows = tables.make_rows(random, fields, size, keys)
            tables.write_file(folder / file, fields, rows)
            tables.load(database, name, fields, rows)
        database.execute("CREATE INDEX by_key ON r (key)")

        maker = Maker(random, tables.LEFT, right)
        stages = [["csvsrc" if left.endswith(".csv") else "jsonsrc", left]]
        for _ in range(random.randint(1, 5)):
            step = maker.step()
            stages.append(step.words)
            database.executescript(f"CREATE TABLE next AS {step.sql}; DROP TABLE t;"
                                   "ALTER TABLE next RENAME TO t")
        compare_values(folder, stages, maker.fields, database)
    compare_bytes(folder, stages + maker.beyond_sql(), random, count)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tests/differential/run", description=__doc__)
    parser.add_argument("--first", type=int, default=1, metavar="SEED")
    parser.add_argument("--count", type=int, default=25, help="of seeds (default: 25)")
    options = parser.parse_args()
    failed = 0
    for seed in range(options.first, options.first + options.count):
        folder = Path(tempfile.mkdtemp(prefix=f"sluice-seed-{seed}-"))
        try:
            try_seed(seed, folder)
            shutil.rmtree(folder)
        except (Mismatch, subprocess.TimeoutExpired) as fault:
            failed += 1
            print(f"FAILED seed {seed}, in {folder}: {fault}\n", flush=True)
    print(f"{options.count - failed} seeds passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
