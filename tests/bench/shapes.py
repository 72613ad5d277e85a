"""Makes the wide set's further inputs: other shapes of data, and the orders in other formats."""
import csv
import hashlib
import json
import random
import sqlite3
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from xml.sax.saxutils import escape

from .data import ORDER_FIELDS, WORDS, Prose, csv_line, ensure_folder, quoted

SMALL_FILES = 1000
WIDTHS = {"id": 9, "date": 10, "customer": 8, "city": 14, "price": 8, "status": 10}
ALPHABETS = ["абвгдежзиклмнопрстуфхцчшыэюя", "αβγδεζηθικλμνξοπρτυφχψω", "東京大阪日本語山川田中人年月",
             "あいうえおかきくけこさしすせそ", "àéîõüçñåøæ"]


def two_columns(rng: random.Random) -> Iterator[str]:
    yield "k,v\n"
    while True:
        yield f"{rng.getrandbits(10)},{rng.getrandbits(17)}\n"


def many_columns(rng: random.Random) -> Iterator[str]:
    yield csv_line([f"c{column}" for column in range(500)])
    numbers = [str(number) for number in range(10_000)]
    while True:
        yield csv_line(rng.choices(numbers, k=250) + rng.choices(WORDS, k=250))


def all_numbers(rng: random.Random) -> Iterator[str]:
    """Doubles as a program prints them, with up to 17 digits, and measurements with four places."""
    yield "id,a,b,c,d,e,f\n"
    for number in count(1):
        yield csv_line([str(number), *(repr(rng.uniform(1, 1000)) for _ in "abc"),
                        *(f"{rng.gauss(0, 50):.4f}" for _ in "def")])


def long_text(rng: random.Random) -> Iterator[str]:
    prose = Prose(rng)
    yield "id,title,body\n"
    for number in count(1):
        lines = [f'{prose.words(rng.randint(3, 20))}, "{prose.words(2)}"' if rng.random() < 0.2
                 else prose.words(rng.randint(3, 20)) for _ in range(rng.randint(2, 60))]
        yield f"{number},{prose.words(4)}," + quoted("\n".join(lines)) + "\n"


def non_ascii(rng: random.Random) -> Iterator[str]:
    words = ["".join(rng.choices(rng.choice(ALPHABETS), k=rng.randint(3, 9))) for _ in range(5000)]
    yield "id,word,text\n"
    for number in count(1):
        yield f"{number},{rng.choice(words)},{' '.join(rng.choices(words, k=6))}\n"


def keys(rng: random.Random) -> Iterator[str]:
    """Half of the rows have one `skewed` key, and the rest a long tail. No `token` repeats."""
    yield "id,skewed,token,v\n"
    for number in count(1):
        yield (f"{number},user{int(rng.paretovariate(1) - 1) ** 2},{rng.getrandbits(128):032x},"
               f"{rng.getrandbits(10)}\n")


def nested(rng: random.Random) -> Iterator[str]:
    for number in count(1):
        deep: object = {"v": rng.getrandbits(10), "w": rng.choice(WORDS)}
        for key in "gfedcba":
            deep = {"n": rng.getrandbits(8), key: deep}
        items = [{"sku": rng.choice(WORDS), "qty": rng.randint(1, 9)}
                 for _ in range(rng.randint(1, 5))]
        yield json.dumps({"id": number, "deep": deep, "items": items}) + "\n"


def sparse(rng: random.Random) -> Iterator[str]:
    """Each record has 6 of 200 keys."""
    for number in count(1):
        members = {f"k{key}": rng.getrandbits(16) for key in sorted(rng.sample(range(200), 6))}
        yield json.dumps({"id": number, **members}) + "\n"


SHAPES: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "two.csv": two_columns, "500.csv": many_columns, "numbers.csv": all_numbers,
    "long.csv": long_text, "non-ascii.csv": non_ascii, "keys.csv": keys,
    "nested.jsonl": nested, "sparse.jsonl": sparse,
}


def write(path: Path, lines: Iterable[str], size: int, last: str = "") -> None:
    with open(path, "wb") as file:
        written = 0
        for line in lines:
            written += file.write(line.encode())
            if written >= size:
                break
        file.write(last.encode())


def write_formats(folder: Path, plain: Path, size: int) -> None:
    with open(plain / "orders.csv", encoding="utf-8") as file:
        header, *lines = file
    rows = list(csv.reader(lines))
    named = [dict(zip(ORDER_FIELDS, row)) for row in rows]
    write(folder / "orders.xml", ["<orders>\n", *(
        "<order>" + "".join(f"<{name}>{escape(cell)}</{name}>" for name, cell in row.items())
        + "</order>\n" for row in named)], size, "</orders>\n")
    write(folder / "orders.log", ("{date} [{status}] {customer} bought {qty} of {product} for "
                                  "{price} in {city}\n".format(**row) for row in named), size)
    write(folder / "orders.txt", ("".join(row[name].ljust(width) for name, width in WIDTHS.items())
                                  + "\n" for row in named), size)
    (folder / "orders-utf16.csv").write_text(header + "".join(lines[:len(lines) // 2]), "utf-16")
    (folder / "orders-10000.csv").write_text(header + "".join(lines[:10_000]), "utf-8")
    share = len(lines) // SMALL_FILES
    for part in range(SMALL_FILES):
        text = header + "".join(lines[part * share:(part + 1) * share])
        (folder / f"part-{part:04}.csv").write_text(text, "utf-8")
    with closing(sqlite3.connect(folder / "orders.db")) as database, database:
        database.execute("CREATE TABLE orders (id integer, date, customer, country, city, product, "
                         "price real, qty integer, status, note)")
        database.executemany(f"INSERT INTO orders VALUES ({','.join('?' * 10)})", rows)
    subprocess.run(["zstd", "-q", plain / "orders.csv", "-o", folder / "orders.csv.zst"],
                   check=True)
    with open(plain / "reviews.jsonl", encoding="utf-8") as file:
        reviews = [line.rstrip() for line in file]
    (folder / "array.json").write_text(f"[{','.join(reviews)}]", "utf-8")
    write(folder / "reviews-100.jsonl", (f"{line}\n" for line in islice(reviews, 100)), size)


def ensure_shapes(plain: Path, megabytes: int, seed: int) -> Path:
    """Returns a folder of inputs to go with those in `plain`."""
    def fill(folder: Path) -> None:
        for name, shape in SHAPES.items():
            write(folder / name, shape(random.Random(f"{name} {seed}")), megabytes * 1_000_000)
        write_formats(folder, plain, megabytes * 1_000_000)

    version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]
    return ensure_folder(plain.with_name(f"{plain.name}-shapes-{version}"), fill)
