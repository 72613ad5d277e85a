"""Makes the benchmark's input files from a seed."""
import hashlib
import json
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from itertools import accumulate, count, islice
from pathlib import Path

CUSTOMERS = 200_000
ORDER_FIELDS = "id date customer country city product price qty status note".split()
PRICE = ORDER_FIELDS.index("price")

CITIES = {
    "BR": ["São Paulo", "Recife", "Salvador"], "CA": ["Toronto", "Montréal", "Calgary"],
    "CH": ["Zürich", "Basel", "Lausanne"], "DE": ["Berlin", "München", "Hamburg"],
    "ES": ["Madrid", "Málaga", "Valencia"], "FR": ["Paris", "Lyon", "Marseille"],
    "GB": ["London", "Leeds", "Glasgow"], "GR": ["Αθήνα", "Patras", "Thessaloniki"],
    "IN": ["Mumbai", "Chennai", "Pune"], "IT": ["Roma", "Milano", "Torino"],
    "JP": ["東京", "Osaka", "Sapporo"], "MX": ["Puebla", "Monterrey", "Guadalajara"],
    "NL": ["Amsterdam", "Utrecht", "Den Haag"], "PL": ["Łódź", "Warszawa", "Lublin"],
    "SE": ["Stockholm", "Malmö", "Uppsala"], "US": ["New York", "Chicago", "Seattle"],
}
PRODUCTS = [f"{material} {thing}"
            for material in "steel oak glass copper bamboo".split()
            for thing in "lamp shelf kettle bowl frame stool clock tray".split()]
STATUSES = ["delivered", "shipped", "pending", "returned", "cancelled"]
WORDS = """the a and it is to for with was this not very but of in on my after good great works
well box arrived early late fits size small large price quality would buy again return gift
colour sturdy light heavy easy hard clean handle finish week month year daily kitchen office
door leave ring call parcel fragile wrap invoice second floor morning evening replacement
scratched perfect expected cheaper better than described assembly instructions missing screws
recommend disappointed battery cable packaging delivery""".split()
ACCENTED_WORDS = ["café", "größer", "très", "niño", "ありがとう", "€5"]

Row = list[str]


class Prose:
    """Runs of words cut from one long random text, which is far faster than drawing each word."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        weights = [1 / (rank + 5) for rank in range(len(WORDS))] + [0.002] * len(ACCENTED_WORDS)
        words = rng.choices(WORDS + ACCENTED_WORDS, weights, k=1_000_000)
        self.text = " ".join(words)
        self.starts = [0, *accumulate(len(word) + 1 for word in words)]

    def words(self, length: int) -> str:
        first = int(self.rng.random() * (len(self.starts) - length))
        return self.text[self.starts[first]:self.starts[first + length] - 1]


def customer_key(number: int) -> str:
    return f"C{number:06}"


def days(first: date, length: int) -> list[str]:
    return [str(first + timedelta(day)) for day in range(length)]


def order_note(rng: random.Random, prose: Prose) -> str:
    """A tenth of the notes need quotes (a fifth of those hold quotes), and a tenth are empty."""
    kind = rng.random()
    if kind < 0.02:
        return f'{prose.words(3)} "{prose.words(2)}"'
    if kind < 0.10:
        return f"{prose.words(3)}; {prose.words(2)}, {prose.words(1)}"
    if kind < 0.20:
        return ""
    return prose.words(rng.randint(2, 8))


def orders(rng: random.Random) -> Iterator[Row]:
    prose = Prose(rng)
    dates = days(date(2021, 1, 1), 1461)
    places = [(country, city) for country, cities in CITIES.items() for city in cities]
    for number in count(1):
        cents = rng.randrange(50, 50_000)
        yield [str(number), rng.choice(dates), customer_key(rng.randrange(CUSTOMERS)),
               *rng.choice(places), rng.choice(PRODUCTS), f"{cents // 100}.{cents % 100:02}",
               str(rng.randint(1, 20)), rng.choice(STATUSES), order_note(rng, prose)]


def reviews(rng: random.Random) -> Iterator[dict[str, object]]:
    prose = Prose(rng)
    while True:
        text = ". ".join(prose.words(rng.randint(4, 16)) for _ in range(rng.randint(1, 10)))
        if rng.random() < 0.15:
            text += f'\n\n"{prose.words(3)}"'
        review: dict[str, object] = {"overall": rng.choices(range(1, 6), [7, 5, 9, 19, 60])[0]}
        if rng.random() < 0.15:
            review["vote"] = rng.randint(2, 300)
        review["verified"] = rng.random() < 0.85
        review["reviewerID"] = f"A{rng.getrandbits(52):013X}"
        review["asin"] = f"B{rng.randrange(20_000) * 7919:09X}"
        if rng.random() < 0.5:
            review["style"] = {"Size": rng.choice(["Small", "Medium", "Large"]),
                               "Color": rng.choice(["Black", "White", "Red", "Navy"])}
        review["reviewText"] = text
        review["summary"] = prose.words(rng.randint(1, 7))
        review["unixReviewTime"] = rng.randrange(1_300_000_000, 1_700_000_000)
        yield review


def quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def csv_line(row: Row, delimiter: str = ",", end: str = "\n") -> str:
    """Only the last cell is free text, so no other can need quotes."""
    *cells, text = row
    cells.append(quoted(text) if delimiter in text or '"' in text else text)
    return delimiter.join(cells) + end


def quoted_line(row: Row) -> str:
    return ",".join(map(quoted, row)) + "\n"


def write_orders(folder: Path, rng: random.Random, size: int) -> None:
    """Writes the same rows three ways; `size` is that of the plain file."""
    with (open(folder / "orders.csv", "wb") as plain,
          open(folder / "orders-quoted.csv", "wb") as all_quoted,
          open(folder / "orders-semicolon.csv", "wb") as semicolon):
        rows = orders(rng)
        row = list(ORDER_FIELDS)
        written = 0
        while written < size:
            written += plain.write(csv_line(row).encode())
            all_quoted.write(quoted_line(row).encode())
            row[PRICE] = row[PRICE].replace(".", ",")
            semicolon.write(csv_line(row, ";", "\r\n").encode())
            row = next(rows)
    with open(folder / "orders.csv", "rb") as lines:
        (folder / "orders-100.csv").write_bytes(b"".join(islice(lines, 101)))


def write_customers(folder: Path, rng: random.Random) -> None:
    dates = days(date(2010, 1, 1), 4000)
    with open(folder / "customers.csv", "w", encoding="utf-8") as file:
        file.write("customer,segment,since,credit\n")
        for number in rng.sample(range(CUSTOMERS), CUSTOMERS):
            file.write(csv_line([customer_key(number), rng.choice(["retail", "trade", "public"]),
                                 rng.choice(dates), str(rng.randrange(100, 20_000))]))


def write_reviews(folder: Path, rng: random.Random, size: int) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    path = folder / "reviews.jsonl"
    with open(path, "wb") as file:
        records = reviews(rng)
        written = 0
        while written < size:
            written += file.write(f"{encode(next(records))}\n".encode())
    subprocess.run(["pigz", "--keep", "--no-name", path], check=True)


def ensure_folder(folder: Path, fill: Callable[[Path], None]) -> Path:
    if not folder.exists():
        print(f"making data in {folder}", file=sys.stderr)
        draft = folder.with_suffix(".partial")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        fill(draft)
        draft.rename(folder)
    return folder


def ensure_data(cache: Path, megabytes: int, seed: int) -> Path:
    """Returns the folder of input files, making it if it is not in the cache."""
    def fill(folder: Path) -> None:
        size = megabytes * 1_000_000
        with ProcessPoolExecutor(1) as pool:
            others = [pool.submit(write_reviews, folder, random.Random(f"reviews {seed}"), size),
                      pool.submit(write_customers, folder, random.Random(f"customers {seed}"))]
            write_orders(folder, random.Random(f"orders {seed}"), size)
            for other in others:
                other.result()

    # The name covers this file's text, so a changed generator never reuses old data.
    version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]
    return ensure_folder(cache / "data" / f"{megabytes}mb-seed{seed}-{version}", fill)
