"""The work that is timed, as Sluice and each peer would do it."""
import sys
from dataclasses import replace
from shlex import quote

from .model import Case, Contender
from .peers import duckdb, miller, polars, qsv, qsv_sql


def scan(file: str = "orders.csv", options: str = "") -> str:
    """Polars is fastest when it converts only the columns that are computed on."""
    return (f'pl.scan_csv("{file}", infer_schema=False, '
            f'schema_overrides={{"price": pl.Float64, "qty": pl.Int64}}{options})')


def read(file: str = "orders.csv", options: str = "") -> str:
    """So is DuckDB."""
    types = "{price: 'DOUBLE', qty: 'BIGINT'}"
    return f"read_csv('{file}', all_varchar = true, types = {types}{options})"


def map_two_fields(name: str, file: str, rounds_factor: int = 1) -> Case:
    return Case(
        name,
        f"csvsrc {file} | fmap 'total = price * qty' 'city = upper(city)' | fsink out.csv",
        polars(scan(file) + '.with_columns(col("city").str.to_uppercase(), '
               'total=col("price") * col("qty"))')
        + duckdb(f"SELECT * REPLACE (upper(city) AS city), price * qty AS total FROM {read(file)}")
        + qsv_sql(file, "SELECT id, date, customer, country, upper(city) AS city, product, price, "
                  "qty, status, note, price * qty AS total FROM _t_1")
        + miller(f"--csv put '$total = $price * $qty; $city = toupper($city)' {file}"),
        numbers=("price", "total"), rounds_factor=rounds_factor)


def filter_and_cut() -> Case:
    select = "SELECT id, city, price FROM {} WHERE country = 'DE' AND price > 100"
    return Case(
        "filter-cut",
        "csvsrc orders.csv | ffilter 'country == \"DE\" and price > 100' | fcut id city price"
        " | fsink out.csv",
        polars(scan() + '.filter(col("country") == "DE", col("price") > 100)'
               '.select("id", "city", "price")')
        + duckdb(select.format(read()))
        + qsv_sql("orders.csv", select.format("_t_1"))
        + miller("--csv filter '$country == \"DE\" && $price > 100' then cut -o -f id,city,price"
                 " orders.csv"),
        numbers=("price",))


def cut() -> Case:
    return Case(
        "cut",
        "csvsrc orders.csv | fcut id city price | fsink out.csv",
        polars('pl.scan_csv("orders.csv", infer_schema=False).select("id", "city", "price")')
        + duckdb("SELECT id, city, price FROM read_csv('orders.csv', all_varchar = true)")
        + qsv("select id,city,price orders.csv")
        + qsv_sql("orders.csv", "SELECT id, city, price FROM _t_1", "--infer-len 0")
        + miller("--csv cut -o -f id,city,price orders.csv"),
        numbers=("price",))


def csv_to_jsonl() -> Case:
    output = "out.jsonl"
    return Case(
        "csv-to-jsonl",
        f"csvsrc orders.csv | fsink {output}",
        polars('pl.scan_csv("orders.csv")', output)
        + duckdb("FROM read_csv('orders.csv', types = {date: 'VARCHAR'})", output)
        + qsv_sql("orders.csv", "SELECT * FROM _t_1", "--format jsonl", output)
        + miller("--icsv --ojsonl cat orders.csv", output),
        output, numbers=("price",))


def json_filter_and_cut() -> Case:
    output = "out.jsonl"
    select = "SELECT asin, overall, summary FROM {} WHERE overall <= 2 AND verified"
    return Case(
        "json-filter-cut",
        "jsonsrc reviews.jsonl | ffilter 'overall <= 2 and verified' | fcut asin overall summary"
        f" | fsink {output}",
        polars('pl.scan_ndjson("reviews.jsonl").filter(col("overall") <= 2, col("verified"))'
               '.select("asin", "overall", "summary")', output)
        + duckdb(select.format("read_ndjson('reviews.jsonl', sample_size = 100)"), output)
        + qsv_sql("SKIP_INPUT", select.format("read_json('reviews.jsonl')"), "--format jsonl",
                  output)
        + miller("--jsonl filter '$overall <= 2 && $verified' then cut -o -f asin,overall,summary"
                 " reviews.jsonl", output),
        output)


def group(name: str, *key: str) -> Case:
    keys = ",".join(key)
    select = f"SELECT {keys}, count(*) AS n, sum(price) AS total FROM {{}} GROUP BY {keys}"
    return Case(
        name,
        f"csvsrc orders.csv | fgroup -k {keys} 'n = count()' 'total = sum(price)' | fsink out.csv",
        polars(f'{scan()}.group_by({list(key)}).agg(n=pl.len(), total=col("price").sum())',
               keeps_order=False)
        + duckdb(select.format(read()), keeps_order=False)
        + qsv_sql("orders.csv", select.format("_t_1"), keeps_order=False)
        + miller(f"--csv stats1 -a count,sum -f price -g {keys}"
                 " then rename price_count,n,price_sum,total orders.csv"),
        numbers=("total",), key=key)


def sort() -> Case:
    select = "SELECT * FROM {} ORDER BY country, price DESC"
    return Case(
        "sort",
        "csvsrc orders.csv | fsort country price:desc | fsink out.csv",
        polars(scan() + '.sort("country", "price", descending=[False, True])', keeps_order=False)
        + duckdb(select.format(read()), keeps_order=False)
        + qsv_sql("orders.csv", select.format("_t_1"), keeps_order=False)
        + miller("--csv sort -f country -nr price orders.csv"),
        numbers=("price",), key=("id",), sorted_by=("country", "price"))


def join() -> Case:
    return Case(
        "join",
        "csvsrc orders.csv | fjoin -k customer customers.csv | fsink out.csv",
        polars('pl.scan_csv("orders.csv", infer_schema=False)'
               '.join(pl.scan_csv("customers.csv", infer_schema=False), on="customer")',
               keeps_order=False)
        + duckdb("FROM read_csv('orders.csv', all_varchar = true) AS o "
                 "JOIN read_csv('customers.csv', all_varchar = true) AS c USING (customer)",
                 keeps_order=False)
        + qsv("joinp --quiet --cache-schema -1 customer orders.csv customer customers.csv",
              keeps_order=False)
        + miller("--csv join -j customer -f customers.csv orders.csv"),
        numbers=("price",), key=("id",))


def gzipped_json_group() -> Case:
    select = "SELECT asin, count(*) AS n, avg(overall) AS stars FROM {} GROUP BY asin"
    return Case(
        "json-gz-group",
        "jsonsrc reviews.jsonl.gz | fgroup -k asin 'n = count()' 'stars = mean(overall)'"
        " | fsink out.csv",
        polars('pl.scan_ndjson("reviews.jsonl.gz").group_by("asin")'
               '.agg(n=pl.len(), stars=col("overall").mean())', keeps_order=False)
        + duckdb(select.format("read_ndjson('reviews.jsonl.gz', sample_size = 100)"),
                 keeps_order=False)
        + qsv_sql("SKIP_INPUT", select.format("read_json('reviews.jsonl.gz')"), keeps_order=False)
        + miller("--ijsonl --ocsv stats1 -a count,mean -f overall -g asin"
                 " then rename overall_count,n,overall_mean,stars reviews.jsonl.gz"),
        numbers=("stars",), key=("asin",), floor=Contender("igzip -t", "igzip -t reviews.jsonl.gz"))


def create_orders(price_type: str) -> str:
    """Both sides fill a table made beforehand, so the column types are the same."""
    return ("CREATE TABLE orders (id bigint, date text, customer text, country text, city text, "
            f"product text, price {price_type}, qty bigint, status text, note text)")


def sqlite() -> Case:
    return Case(
        "sqlite",
        "csvsrc orders.csv | sqlitesink out.db orders",
        [Contender("sqlite3 .import", "sqlite3 out.db '.import --csv --skip 1 orders.csv orders'")],
        "out.db", numbers=("price",),
        prepare=f"sqlite3 out.db '{create_orders('real')}'",
        export="sqlite3 -csv -header out.db 'SELECT * FROM orders ORDER BY rowid'")


def job_file(name: str, work: str, settings: str = "") -> str:
    """A command that writes a job of one step."""
    return f"cat > {name}.toml <<'END'\n[[step]]\nname = 'a'\n{work}\n{settings}\nEND\n"


def sqlite_job(name: str, settings: str = "") -> Case:
    bare = sqlite()
    return replace(
        bare, name=name, ours="frun -q load.toml", peers=[Contender("bare pipeline", bare.ours)],
        prepare=job_file("load", f"run = '{bare.ours}'", settings)
        + f"rm -rf .sluice; {bare.prepare}")


def restart() -> Case:
    """A job that has failed after nine tenths of its records goes on, or another does it all."""
    bare = sqlite()
    step = """run = "csvsrc orders.csv | fvalidate 'id != $bad' | sqlitesink {} orders" """
    settings = "chunk = 20000\n[params]\nbad = { type = 'int', default = 0, identifying = false }"
    return replace(
        bare, name="job-restart", ours="frun -q broken.toml",
        peers=[Contender("full run", "frun -q whole.toml",
                         export=bare.export.replace("out.db", "whole.db"))],
        prepare=job_file("broken", step.format("out.db"), settings)
        + job_file("whole", step.format("whole.db"), settings)
        + f"rm -rf .sluice whole.db; {bare.prepare}; cp out.db whole.db; "
        "! frun -q broken.toml bad=$(($(wc -l < orders.csv) * 9 / 10))")


def trivial_job() -> Case:
    """Making the repository is part of the time."""
    return Case("job-trivial", "frun -q true.toml", [], rounds_factor=20,
                prepare=job_file("true", "sh = 'true'") + "rm -rf .sluice",
                export="fjob list | fcut status | fsink -t csv")


def postgres() -> Case:
    psql = 'psql -Xq "$DATABASE" -v ON_ERROR_STOP=1'
    return Case(
        "postgres",
        'csvsrc orders.csv | pgsink "$DATABASE" orders',
        [Contender("psql \\copy", f"{psql} -c '\\copy orders FROM orders.csv CSV HEADER'")],
        numbers=("price",),
        prepare=f"{psql} -c 'DROP TABLE IF EXISTS orders' -c '{create_orders('numeric')}'"
                " -c CHECKPOINT",
        export=f"{psql} -c 'COPY (SELECT * FROM orders ORDER BY id) TO STDOUT CSV HEADER'",
        needs_postgres=True)


def gzip() -> Case:
    return Case(
        "gzip",
        "fgzip < orders.csv > out.gz",
        [Contender("pigz", "pigz < orders.csv > out.gz")],
        "out.gz", export="gzip -dc out.gz | cmp - orders.csv >&2 && cat orders.csv",
        shows_size=True)


def totals(name: str, file: str, peers: list[Contender]) -> Case:
    return Case(
        name,
        f"csvsrc {file} | fmap 'total = price * qty' | fcut id city total | fsink out.csv",
        peers, numbers=("total",))


POLARS_TOTALS = '.select("id", "city", total=col("price") * col("qty"))'
SQL_TOTALS = "SELECT id, city, price * qty AS total FROM {}"


def semicolons() -> Case:
    file = "orders-semicolon.csv"
    [qsv_form] = qsv_sql(file, SQL_TOTALS.format("_t_1"), "-d ';' --decimal-comma")
    return totals(
        "semicolon", file,
        polars(scan(file, ', separator=";", decimal_comma=True') + POLARS_TOTALS)
        + duckdb(SQL_TOTALS.format(read(file, ", delim = ';', decimal_separator = ','")))
        # qsv always writes the dialect that it read.
        + [replace(qsv_form, export="tr ';,' ',.' < out.csv")]
        + miller("--csv --ifs ';' put '$total = float(ssub($price, \",\", \".\")) * $qty'"
                 f" then cut -o -f id,city,total {file}"))


def every_cell_quoted() -> Case:
    file = "orders-quoted.csv"
    return totals(
        "quoted", file,
        polars(scan(file) + POLARS_TOTALS)
        + duckdb(SQL_TOTALS.format(read(file)))
        + qsv_sql(file, SQL_TOTALS.format("_t_1"))
        + miller("--csv put '$total = float($price) * int($qty)'"
                 f" then cut -o -f id,city,total {file}"))


PSEUDONYMS = """\
import hashlib, sys
print(next(sys.stdin).strip() + ",pseudonym")
for line in sys.stdin:
    print(line.strip() + "," + hashlib.pbkdf2_hmac("sha256", line.encode(), b"salt", 100).hex())
"""


def parallel_script(name: str, fpar: str) -> Case:
    before = "csvsrc orders.csv | fhead -n 100000 | fcut id customer"
    script = f"fsink | {quote(sys.executable)} pseudonyms.py | csvsrc"
    return Case(
        name,
        f"{before} | {fpar} {quote(script)} | fsink out.csv",
        [Contender("without fpar", f"{before} | {script} | fsink out.csv")],
        prepare=f"printf %s {quote(PSEUDONYMS)} > pseudonyms.py")


def remote() -> Case:
    work = "fmap 'total = price * qty'"
    return Case(
        "fremote",
        'csvsrc orders.csv | fremote --create "$QUEUE" | fsink out.csv',
        [Contender("without fremote", f"csvsrc orders.csv | {work} | fsink out.csv")],
        worker=work)


CASES = [
    map_two_fields("map", "orders.csv"),
    filter_and_cut(),
    cut(),
    csv_to_jsonl(),
    json_filter_and_cut(),
    map_two_fields("100-rows", "orders-100.csv", rounds_factor=20),
    group("group-few", "country", "product"),
    group("group-many", "customer"),
    sort(),
    join(),
    gzipped_json_group(),
    sqlite(),
    postgres(),
    sqlite_job("job-sqlite"),
    sqlite_job("job-chunks", "chunk = 100000"),
    restart(),
    trivial_job(),
    gzip(),
    semicolons(),
    every_cell_quoted(),
    parallel_script("fpar", "fpar"),
    parallel_script("fpar-25000", "fpar --chunk 25000"),
    remote(),
]
