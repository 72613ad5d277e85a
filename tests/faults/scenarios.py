"""The jobs that are broken, and their input."""
import gzip
import random
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

# Enough for several batches, and few enough for a run to take some tens of milliseconds.
RECORDS = 5000


@dataclass(frozen=True)
class Scenario:
    name: str
    pipeline: str
    swept: tuple[str, ...]  # The long run kills these programs at every point, others at a few.
    settings: str = ""  # More lines for the step.
    prepare: str = ""  # A shell command, run in the job's folder.
    postgres_tables: tuple[str, ...] = ()  # Each has a column id. The server is $database.
    postgres_repository: bool = False

    def programs(self) -> list[str]:
        words = self.pipeline.replace("'", " ").split()
        known = {word for word in words if word.endswith(("src", "sink")) or word in FILTERS}
        return ["frun"] if "case" in self.settings else ["frun", *sorted(known)]

    def job_file(self, chunk: int, more: str) -> str:
        return (f"[[step]]\nname = 'load'\nrun = '''{self.pipeline} '''\nchunk = {chunk}\n"
                f"{self.settings}\n{more}\n")


FILTERS = {"ffilter", "fhead", "fmap", "fsort", "ftee"}
SOURCE = "csvsrc ../in.csv"
TOTAL = "fmap 'total = price * qty'"
SKIP = "skip = { limit = 1000, rejects = 'rejects.jsonl' }"
CHECKED_TABLE = "CREATE TABLE t (id bigint PRIMARY KEY, qty bigint CHECK (id % 397 <> 0))"

SCENARIOS = [
    Scenario("file", f"{SOURCE} | {TOTAL} | fsink --header start --footer '{{count}} rows' out.csv",
             ("frun", "csvsrc", "fmap", "fsink"), prepare="echo old > out.csv; chmod 640 out.csv"),
    Scenario("gzip", f"csvsrc ../in.csv.gz | {TOTAL} | fsink out.json.gz", ("fsink",)),
    Scenario("own-input", "csvsrc own.csv | fmap 'qty = qty + 1' | fsink own.csv", ("fsink",),
             prepare="cp ../in.csv own.csv"),
    Scenario("by", f"{SOURCE} | {TOTAL} | fsink --by city --footer '{{count}}' 'o/{{city}}/x.csv'",
             ("fsink",)),
    Scenario("sqlite", f"{SOURCE} | {TOTAL} | sqlitesink --chunk 999 out.db t", ("sqlitesink",)),
    Scenario("replace", f"{SOURCE} | sqlitesink --replace out.db t", (),
             prepare="sqlite3 out.db 'CREATE TABLE t (old); INSERT INTO t VALUES (1)'"),
    Scenario("by-key", f"sqlitesrc --key id ../in.db t | {TOTAL} | fsink out.jsonl.zst", ()),
    Scenario("tee", f"{SOURCE} | ftee 'fsink all.csv' 'ffilter qty==3 | fsink some.xml'"
             f" 'fsort city id | fsink sorted.csv' | {TOTAL} | sqlitesink out.db t", ("fsink",)),
    Scenario("stateful", f"{SOURCE} | fmap 'row = row_number()' 'before = lag(city)'"
             " | ffilter 'qty > 1' | fhead -n 3700 | fsink out.csv", ()),
    Scenario("skips", f"csvsrc ../bad.csv | {TOTAL} | sqlitesink out.db t", ("frun",), SKIP,
             prepare=f"sqlite3 out.db '{CHECKED_TABLE}'"),
    Scenario("tee-skips", "csvsrc ../bad.csv | ftee 'fmap t=qty*2 | fsink a.csv' | fsink b.csv",
             (), SKIP),
    Scenario("hosted", f"{SOURCE} | fmap 'row = row_number()' | sqlitesink out.db t", (),
             "case = 'I'"),
    Scenario("foreign", f"cat ../in.csv | csvsrc | {TOTAL} | fsink out.md", ()),
    Scenario("postgres", f"{SOURCE} | {TOTAL} | pgsink $database t", ("pgsink",),
             postgres_tables=("t",)),
    Scenario("postgres-skips", f"csvsrc ../bad.csv | {TOTAL} | pgsink $database t", (), SKIP,
             prepare=f"psql -Xq \"$database\" -c '{CHECKED_TABLE}'", postgres_tables=("t",)),
    Scenario("postgres-only", f"pgsrc --key id $database s | {TOTAL} | pgsink $database t", (),
             prepare=f'{SOURCE} | pgsink "$database" s', postgres_tables=("t",),
             postgres_repository=True),
]


def write_input(folder: Path, chance: random.Random) -> None:
    """Makes in.csv, in.csv.gz, in.db, and bad.csv, where some records are wrong."""
    cities = ["Oslo", "Köln", "São Paulo", "Lyon"]
    notes = ["leave it with the neighbour on the second floor", 'two\nlines, and "quotes"', ""]
    rows = [(number, chance.choice(cities), f"{chance.randrange(1, 99999) / 100:.2f}",
             chance.randrange(1, 9), chance.choice(notes) * 10) for number in range(1, RECORDS + 1)]
    good = [f'{number},{city},{price},{qty},"{note.replace(chr(34), chr(34) * 2)}"\n'
            for number, city, price, qty, note in rows]
    bad = list(good)
    for position in chance.sample(range(RECORDS), 40):
        bad[position] = chance.choice(["too,short\n", f"{position + 1},Oslo,1.00,many,\n"])
    header = "id,city,price,qty,note\n"
    (folder / "in.csv").write_text(header + "".join(good), encoding="utf-8")
    (folder / "bad.csv").write_text(header + "".join(bad), encoding="utf-8")
    (folder / "in.csv.gz").write_bytes(gzip.compress((folder / "in.csv").read_bytes(), 1))
    with closing(sqlite3.connect(folder / "in.db")) as database, database:
        database.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, city, price REAL, qty, note)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?, ?, ?)", rows)
