"""Random tables, as files and in SQLite."""
import csv
import json
import sqlite3
from decimal import Decimal
from enum import Enum
from pathlib import Path
from random import Random


class Kind(Enum):
    WHOLE = 1
    TEXT = 2
    MONEY = 3  # SQLite has it in cents, so that it is exact there too.
    REAL = 4  # Compared with a tolerance, so never a key or an operand.
    SPARSE = 5  # Text that a JSON record may lack.


Fields = dict[str, Kind]
Cell = int | float | str | None

LEFT: Fields = {"id": Kind.WHOLE, "few": Kind.TEXT, "many": Kind.WHOLE, "n": Kind.WHOLE,
                "price": Kind.MONEY, "note": Kind.TEXT, "extra": Kind.SPARSE}
RIGHT: Fields = {"key": Kind.WHOLE, "label": Kind.TEXT, "cost": Kind.MONEY}

# None of them reads as a number, a date or a null, or has spaces around it.
WORDS = ["ash", "Ash", "b,c", 'say "d"', "e\nf", "g\\h", "über", "東京", "i;j|k", "<l>&", "m" * 150]


def make_rows(random: Random, fields: Fields, count: int, keys: int) -> list[list[Cell]]:
    # Plain words keep to the fast path of the CSV reader.
    words = random.choice([WORDS, WORDS[:2] + WORDS[-1:]])
    nulls = random.choice([0, 0.02, 0.4])

    def cell(name: str, row: int) -> Cell:
        if name == "id":
            return row
        if row > 0 and random.random() < nulls:
            return None
        if name in ("many", "key"):
            return random.randrange(keys)
        if name == "few":
            return random.choice(words)
        if fields[name] in (Kind.WHOLE, Kind.MONEY):
            return random.randrange(-500, 2000)
        return f"{random.choice(words)} x{random.randrange(keys)}"

    return [[cell(name, row) for name in fields] for row in range(count)]


def write_file(path: Path, fields: Fields, rows: list[list[Cell]]) -> None:
    kinds = list(fields.values())
    spelled = [[Decimal(cell).scaleb(-2) if kind == Kind.MONEY and cell is not None else cell
                for kind, cell in zip(kinds, row)] for row in rows]
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([list(fields), *spelled])
            return
        for row in spelled:
            members = (f'"{name}":{cell if isinstance(cell, Decimal) else json.dumps(cell)}'
                       for name, cell in zip(fields, row)
                       if cell is not None or fields[name] != Kind.SPARSE)
            file.write("{" + ",".join(members) + "}\n")


def load(database: sqlite3.Connection, name: str, fields: Fields, rows: list[list[Cell]]) -> None:
    database.execute(f"CREATE TABLE {name} ({', '.join(fields)})")
    database.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(fields))})", rows)


def is_same(kind: Kind, ours: str | None, theirs: Cell) -> bool:
    """`ours` is a JSON value as it was spelled."""
    if ours is None or theirs is None or isinstance(theirs, str):
        return ours == theirs
    if kind == Kind.REAL:
        return abs(float(ours) - theirs) <= 1e-9 * max(1, abs(theirs))
    return Decimal(ours) * (100 if kind == Kind.MONEY else 1) == theirs
