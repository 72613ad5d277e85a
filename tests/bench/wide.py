"""The wide set: every tool, format and family of functions, other shapes, and ways of calling."""
import sys
from dataclasses import replace
from shlex import quote
from typing import Any

from . import cases
from .cases import job_file, read, scan
from .causes import CAUSES
from .model import Case, Contender
from .peers import duckdb, polars, qsv
from .shapes import WIDTHS

ORDERS = "csvsrc orders.csv"
TYPED, SQL = scan(), read()
SUM = "'n = count()' 'total = sum(v)'"
POLARS_SUM = ".agg(n=pl.len(), total=col('v').sum())"


def text(file: str = "orders.csv", options: str = "") -> str:
    return f"pl.scan_csv('{file}', infer_schema=False{options})"


def case(name: str, ours: str, frame: str = "", sql: str = "", *, output: str = "out.csv",
         numbers: str = "", key: str = "", both_engines: bool = False, **others: Any) -> Case:
    """`frame` is the work for Polars and `sql` for DuckDB. With a `key`, any order will do."""
    engines = polars(frame, output, not key)[:2 if both_engines else 1] if frame else []
    return Case(name, f"{ours} | fsink {output}",
                engines + (duckdb(sql, output, not key) if sql else []), output,
                tuple(numbers.split()), tuple(key.split()), **others)


def functions(name: str, *columns: tuple[str, str], numbers: str = "", source: str = ORDERS,
              frame: str = TYPED, options: str = "", **others: Any) -> Case:
    """Each column is an expression of ours and the same in Polars. They are named a, b, c..."""
    named = dict(zip("abcdefgh", columns))
    ours = " ".join(quote(f"{field} = {pair[0]}") for field, pair in named.items())
    theirs = ", ".join(f"{field}={pair[1]}" for field, pair in named.items())
    return case(name, f"{source} | fmap {options}{ours} | fcut id {' '.join(named)}",
                f"{frame}.select('id', {theirs})", numbers=numbers, **others)


def first_peer_only(whole: Case) -> Case:
    return replace(whole, peers=whole.peers[:1])


def python(name: str, program: str) -> Contender:
    return Contender(name, f"{quote(sys.executable)} -c {quote(program)}")


NOTE, PRICE = "col('note')", "col('price')"
DATE = "col('date').str.to_date('%Y-%m-%d')"
EPOCH = "pl.from_epoch(col('id').cast(pl.Int64) * 3001).dt.replace_time_zone('UTC')"

FUNCTIONS = [
    functions("arithmetic", ("price * qty + 1.5", f"{PRICE} * col('qty') + 1.5"),
              ("price / qty", f"{PRICE} / col('qty')"), ("qty % 7", "col('qty') % 7"),
              numbers="a b"),
    functions("mathematics", ("sqrt(price)", f"{PRICE}.sqrt()"), ("log(price)", f"{PRICE}.log()"),
              ("floor(price)", f"{PRICE}.floor()"),
              ("greatest(price, qty)", "pl.max_horizontal('price', 'qty')"), numbers="a b c d"),
    functions("control",
              ('if(price > 100, "dear", status)',
               f"pl.when({PRICE} > 100).then(pl.lit('dear')).otherwise('status')"),
              ("coalesce(note, city)", "pl.coalesce('note', 'city')"),
              ('country in ["DE", "FR", "JP"]', "col('country').is_in(['DE', 'FR', 'JP'])")),
    functions("types", ("int(price)", f"{PRICE}.cast(pl.Int64)"),
              ("text(qty)", "col('qty').cast(pl.String)"),
              ("try(number(status), 0)",
               "col('status').cast(pl.Int64, strict=False).fill_null(0)")),
    functions("text", ("len(note)", f"{NOTE}.str.len_chars()"),
              ("substr(product, 2, 5)", "col('product').str.slice(2, 5)"),
              ('replace(note, "the", "a")', f"{NOTE}.str.replace_all('the', 'a', literal=True)"),
              ('contains(note, "gift")', f"{NOTE}.str.contains('gift', literal=True)"),
              ('concat(country, "-", city)', "col('country') + '-' + col('city')"),
              ('lpad(status, 12, "*")', "col('status').str.pad_start(12, '*')")),
    functions("format", ('format("{}: {:05}", city, qty)',
                         "pl.format('{}: {}', 'city', col('qty').cast(pl.String).str.zfill(5))")),
    case("sha256", f"{ORDERS} | fmap 'a = sha256(customer)' | fcut id a",
         sql=f"SELECT id, sha256(customer) AS a FROM {SQL}"),
    functions("regex-match", ('note =~ "(late|early) (box|parcel)"',
                              f"{NOTE}.str.contains('(late|early) (box|parcel)')")),
    functions("regex-extract",
              (r'extract(product, "^(\w+) ")', r"col('product').str.extract(r'^(\w+) ')")),
    functions("regex-replace", ('regex_replace(note, "[aeiou]+", "_")',
                                f"{NOTE}.str.replace_all('[aeiou]+', '_')")),
    functions("dates", ("year(date)", f"{DATE}.dt.year()"),
              ("weekday(date)", f"{DATE}.dt.weekday()"),
              ('date_trunc(date, "month")', f"{DATE}.dt.truncate('1mo')"),
              ("date_add(date, 30)", f"{DATE}.dt.offset_by('30d')")),
    functions("time-format",
              ('format_time(date(date, "%Y-%m-%d"), "%d %b %Y")',
               f"{DATE}.dt.strftime('%d %b %Y')")),
    functions("time-zones", ('day(to_zone(from_epoch(id * 3001), "Europe/Berlin"))',
                             f"{EPOCH}.dt.convert_time_zone('Europe/Berlin').dt.day()")),
    functions("lists", ('join(split(note, " "), "+")', f"{NOTE}.str.split(' ').list.join('+')"),
              ('split(product, " ")[1]', "col('product').str.split(' ').list.get(1)")),
    functions("to-json", ("to_json({city: city, status: status})",
                          "pl.struct('city', 'status').struct.json_encode()")),
    functions("windows", ("cumsum(qty)", "col('qty').cum_sum()"),
              ("lag(city)", "col('city').shift()"), ("fill_down(note)", f"{NOTE}.forward_fill()"),
              ("rolling_mean(qty, 10)", "col('qty').rolling_mean(10, min_samples=1)"),
              numbers="d", both_engines=True),
    functions("windows-by-key", ("cumsum(qty)", "col('qty').cum_sum().over('customer')"),
              options="-k customer ", both_engines=True),
    functions("rank", ("rank(price)", f"{PRICE}.rank('min')"), both_engines=True),
    functions("share", ("price / sum(price)", f"{PRICE} / {PRICE}.sum().over('country')"),
              options="-k country ", numbers="a", both_engines=True),
    case("aggregates", f"{ORDERS} | fgroup -k product 'a = min(price)' 'b = max(date)' "
         "'c = mean(qty)' 'd = stddev(price)' 'e = last(city)'",
         f"{TYPED}.group_by('product').agg(a={PRICE}.min(), b=col('date').max(), "
         f"c=col('qty').mean(), d={PRICE}.std(), e=col('city').last())",
         numbers="a c d", key="product", both_engines=True),
    case("median", f"{ORDERS} | fgroup -k product 'a = median(price)'",
         f"{TYPED}.group_by('product').agg(a={PRICE}.median())",
         numbers="a", key="product", both_engines=True),
    case("count-distinct", f"{ORDERS} | fgroup -k country 'a = count_distinct(customer)'",
         f"{TYPED}.group_by('country').agg(a=col('customer').n_unique())",
         key="country", both_engines=True),
]

COUNTRIES = "BR CA CH DE ES FR GB GR IN IT JP MX NL PL SE US".split()

TOOLS = [
    case("fhead", f"{ORDERS} | fhead -n 1000", f"{text()}.head(1000)", rounds_factor=2),
    case("fhead-by-key", f"{ORDERS} | fhead -n 2 -k customer",
         f"{text()}.filter(pl.int_range(pl.len()).over('customer') < 2)", both_engines=True),
    case("ftail", f"{ORDERS} | ftail -n 1000", f"{text()}.tail(1000)", both_engines=True),
    case("fsample", f"{ORDERS} | fsample -n 1000", f"{text()}.collect().sample(1000).lazy()",
         f"FROM {SQL} USING SAMPLE 1000", export="echo lines; wc -l < out.csv"),
    case("fvalidate", f"{ORDERS} | fvalidate 'qty > 0' 'price < 1000' 'len(country) == 2'",
         f"{TYPED}.filter(col('qty') > 0, {PRICE} < 1000, col('country').str.len_chars() == 2)",
         numbers="price"),
    case("funiq", f"{ORDERS} | funiq", f"{text()}.unique()", key="id", both_engines=True),
    case("funiq-by-key", f"{ORDERS} | funiq -k customer",
         f"{text()}.unique('customer', keep='first')", key="id", both_engines=True),
    case("top-ten", f"{ORDERS} | fsort price:desc id | fhead",
         f"{TYPED}.sort('price', col('id').cast(pl.Int64), descending=[True, False]).head(10)",
         numbers="price"),
    case("fsort-spilling", f"{ORDERS} | fsort --memory 16M customer",
         f"{text()}.sort('customer', maintain_order=True)", both_engines=True),
    case("fjoin-anti", f"{ORDERS} | fjoin -k customer --how anti orders-10000.csv",
         f"{text()}.join({text('orders-10000.csv')}, on='customer', how='anti')", key="id"),
    case("fpivot", f"{ORDERS} | fpivot -k date --names country --values qty --agg max",
         f"{TYPED}.pivot('country', {COUNTRIES}, index='date', values='qty', "
         "aggregate_function='max')",
         f"PIVOT {SQL} ON country IN {tuple(COUNTRIES)} USING max(qty) GROUP BY date", key="date"),
    case("fpivot-longer", "csvsrc numbers.csv | fpivot --longer -k id",
         f"{text('numbers.csv')}.unpivot(index='id', variable_name='name')", key="id name"),
    case("funnest", "jsonsrc nested.jsonl | fcut id items | funnest items | funnest items"
         " | fcut id sku=items.sku qty=items.qty",
         "pl.scan_ndjson('nested.jsonl').select('id', 'items').explode('items').unnest('items')",
         "SELECT id, unnest(items, recursive := true) FROM 'nested.jsonl'"),
    case("fstats", f"{ORDERS} | fstats | fcut field count distinct",
         "pl.scan_csv('orders.csv').select(pl.struct(count=col(name).count(), "
         "distinct=col(name).drop_nulls().n_unique(), min=col(name).min().cast(pl.String), "
         "max=col(name).max().cast(pl.String)).alias(name) for name in "
         "pl.scan_csv('orders.csv').collect_schema()).collect().unpivot(variable_name='field')"
         ".unnest('value').drop('min', 'max').lazy()"),
    case("ftee", f"{ORDERS} | ftee 'fcut id city | fsink side.csv' | fcut id price",
         f"(orders := {text()}.select('id', 'city', 'price').collect().lazy())"
         ".select('id', 'city').sink_csv('side.csv'); orders.select('id', 'price')",
         prepare="rm -f side.csv"),
    Case("fplot", f"{ORDERS} | fplot bar country qty -o out.txt",
         [replace(peer, export="echo country,qty; tail -n +2 out.txt") for peer in polars(
             f"{TYPED}.group_by('country').agg(col('qty').sum())", "out.txt", False)[:1]],
         "out.txt", key=("country",), export="awk '{ print $1 \",\" $2 }' out.txt"),
    Case("fzstd", "fzstd < orders.csv > out.zst",
         [Contender("zstd -T0", "zstd -T0 < orders.csv > out.zst")], "out.zst",
         export="zstd -dc out.zst", shows_size=True),
    cases.gzip(),
    Case("gunzip", "fgzip -d < reviews.jsonl.gz > out.jsonl",
         [Contender("igzip", "igzip -dc reviews.jsonl.gz > out.jsonl")], "out.jsonl"),
]

EXPAT = """\
import csv, xml.parsers.expat
out, parser, row, parts = csv.writer(open("out.csv", "w")), xml.parsers.expat.ParserCreate(), [], []
def end(name):
    if name in ("id", "city", "price"): row.append("".join(parts).strip())
    elif name == "order": out.writerow(row); row.clear()
    parts.clear()
out.writerow(["id", "city", "price"])
parser.buffer_text, parser.CharacterDataHandler, parser.EndElementHandler = True, parts.append, end
parser.ParseFile(open("orders.xml", "rb"))
"""
LOG = r"^(?P<date>\S+) \[(?P<status>\w+)\] (?P<customer>\w+) .* for (?P<price>[\d.]+)"
STARTS = [sum(list(WIDTHS.values())[:index]) for index in range(len(WIDTHS))]
SLICES = ", ".join(f"{name}=col('line').str.slice({start}, {width}).str.strip_chars()"
                   for (name, width), start in zip(WIDTHS.items(), STARTS))
THREE, POLARS_THREE = "fcut id city price", ".select('id', 'city', 'price')"
PSQL = 'psql -Xq "$DATABASE" -v ON_ERROR_STOP=1'


def lines(file: str) -> str:
    return text(file, ", has_header=False, separator='\\x01', quote_char=None, "
                "new_columns=['line']")


def with_sink(ours: Case, frame: str) -> Case:
    """Polars' query ends in a sink of its own."""
    return replace(ours, peers=polars(frame, sink=False))


def written(name: str, fields: str, options: str, line: str, export: str) -> Case:
    """A format that the peers lack. Polars builds each line as a text, and escapes nothing."""
    query = (f"{text()}.select(line={line})"
             ".sink_csv('out.txt', include_header=False, quote_style='never')")
    return Case(name, f"{ORDERS} | fcut {fields} | fsink {options} out.txt",
                polars(query, sink=False), "out.txt", export=export)


FORMATS = [
    with_sink(case("tsv-out", ORDERS, output="out.tsv", export="tr ',\\t' ';,' < out.tsv"),
              f"{text()}.sink_csv('out.tsv', separator='\\t')"),
    case("json-to-csv", "jsonsrc reviews.jsonl | fcut -x style",
         "pl.scan_ndjson('reviews.jsonl').drop('style')",
         "SELECT * EXCLUDE (style) FROM read_ndjson('reviews.jsonl', sample_size = 100)"),
    case("json-copy", "jsonsrc reviews.jsonl", "pl.scan_ndjson('reviews.jsonl')",
         output="out.jsonl"),
    with_sink(case("json-array-out", f"{ORDERS} | {THREE}", output="out.json", numbers="price",
                   export="\"$PEERS/duckdb\" -csv -c \"FROM 'out.json'\""),
              f"pl.scan_csv('orders.csv'){POLARS_THREE}.collect().write_json('out.json')"),
    case("zstd-in", f"csvsrc orders.csv.zst | {THREE}", text("orders.csv.zst") + POLARS_THREE),
    case("zstd-out", ORDERS, sql="FROM read_csv('orders.csv', all_varchar = true)",
         output="out.csv.zst", export="zstd -dc out.csv.zst", shows_size=True),
    case("utf-16", f"csvsrc --encoding utf-16 orders-utf16.csv | {THREE}",
         "pl.read_csv('orders-utf16.csv', encoding='utf-16', infer_schema=False, "
         "columns=['id', 'city', 'price']).lazy()"),
    case("rec-in", f"{THREE} < orders.rec",
         "pl.scan_ipc('orders.arrow')" + POLARS_THREE,
         prepare=f"test -e orders.rec || {{ {ORDERS} | fsink orders.rec; \"$PEERS/python\" -c "
         + quote(f"import polars as pl; {text()}.sink_ipc('orders.arrow')") + "; }"),
    replace(case("xmlsrc", f"xmlsrc orders.xml | {THREE}"), peers=[python("Python expat", EXPAT)]),
    case("linesrc", "linesrc orders.log | ffilter 'contains(line, \"oak\")'",
         lines("orders.log") + ".filter(col('line').str.contains('oak', literal=True))"),
    case("linesrc-regex", f"linesrc --regex {quote(LOG)} orders.log",
         lines("orders.log") + f".select(col('line').str.extract_groups({LOG!r})).unnest('line')"),
    case("linesrc-widths", "linesrc orders.txt --widths "
         + ",".join(f"{name}:{width}" for name, width in WIDTHS.items()),
         lines("orders.txt") + f".select({SLICES})"),
    written("xml-out", "id city price", "-t xml",
            "pl.format('<record><id>{}</id><city>{}</city><price>{}</price></record>', "
            "'id', 'city', 'price')",
            "echo line; tr -d ' \\n' < out.txt | sed 's/<record>/\\n&/g; s/<.records>//' "
            "| grep '^<record>'"),
    written("md-out", "id city price", "-t md",
            "pl.format('| {} | {} | {} |', 'id', 'city', 'price')",
            "echo line; grep '^| [0-9]' out.txt"),
    written("fixed-out", "status city", "--widths status:10,city:14",
            "col('status').str.pad_end(10) + col('city').str.pad_end(14)",
            "echo line; cat out.txt"),
    Case("table-out", f"{ORDERS} | {THREE} | fsink -t table out.txt",
         qsv("select id,city,price orders.csv", "table", output="out.txt"), "out.txt",
         export="echo line; tr -d ' ' < out.txt | grep '^[0-9]'"),
    replace(case("sqlitesrc", "sqlitesrc orders.db orders", numbers="price"), peers=[Contender(
        "sqlite3", "sqlite3 -csv -header orders.db 'SELECT * FROM orders' > out.csv")]),
    cases.sqlite(),
    replace(case("pgsrc", 'pgsrc "$DATABASE" orders', needs_postgres=True,
                 prepare=f"test -e loaded || {PSQL} -c '{cases.create_orders('numeric')}' "
                 "-c '\\copy orders FROM orders.csv CSV HEADER' > loaded"),
            peers=[Contender("psql \\copy", f"{PSQL} -c '\\copy orders TO out.csv CSV HEADER'")]),
]

NUMBERS, KEYS = "pl.scan_csv('numbers.csv')", "pl.scan_csv('keys.csv')"
TEN_STAGES = (f"{ORDERS} | ffilter 'qty > 1' | fmap 'total = price * qty' | fcut -x note"
              " | ffilter 'status != \"cancelled\"' | fmap 'city = upper(city)'"
              " | fcut --rename town=city | fvalidate 'total > 0' | fcut id town total")

SHAPES = [
    case("2-columns-map", "csvsrc two.csv | fmap 'v = v + k'",
         "pl.scan_csv('two.csv').with_columns(col('v') + col('k'))"),
    case("2-columns-group", f"csvsrc two.csv | fgroup -k k {SUM}",
         f"pl.scan_csv('two.csv').group_by('k'){POLARS_SUM}", key="k"),
    case("500-columns-cut", "csvsrc 500.csv | fcut c3 c250 c499",
         text("500.csv") + ".select('c3', 'c250', 'c499')"),
    case("500-columns-sort", "csvsrc 500.csv | fsort c7",
         text("500.csv") + ".sort(col('c7').cast(pl.Int64), maintain_order=True)"),
    case("500-columns-json", "csvsrc 500.csv", "pl.scan_csv('500.csv')", output="out.jsonl"),
    case("numbers-map", "csvsrc numbers.csv | fmap 'x = a * b + c' 'y = d * e / a' | fcut id x y",
         f"{NUMBERS}.select('id', x=col('a') * col('b') + col('c'), "
         "y=col('d') * col('e') / col('a'))", numbers="x y"),
    case("numbers-means", "csvsrc numbers.csv | fgroup "
         + " ".join(f"'m{name} = mean({name})'" for name in "abcdef"),
         f"{NUMBERS}.select(pl.exclude('id').mean().name.prefix('m'))",
         numbers="ma mb mc md me mf"),
    case("numbers-sort", "csvsrc numbers.csv | fsort a",
         text("numbers.csv") + ".sort(col('a').cast(pl.Float64))"),
    case("long-text-filter", "csvsrc long.csv | ffilter 'contains(body, \"missing screws\")'",
         text("long.csv") + ".filter(col('body').str.contains('missing screws', literal=True))"),
    case("long-text-json", "csvsrc long.csv", "pl.scan_csv('long.csv')", output="out.jsonl"),
    functions("non-ascii-text", ("upper(text)", "col('text').str.to_uppercase()"),
              ("substr(text, 5, 10)", "col('text').str.slice(5, 10)"),
              source="csvsrc non-ascii.csv", frame=text("non-ascii.csv")),
    case("non-ascii-group", "csvsrc non-ascii.csv | fgroup -k word",
         text("non-ascii.csv") + ".group_by('word').agg(count=pl.len())", key="word"),
    case("non-ascii-sort", "csvsrc non-ascii.csv | fsort text",
         text("non-ascii.csv") + ".sort('text')"),
    case("skewed-group", f"csvsrc keys.csv | fgroup -k skewed {SUM}",
         f"{KEYS}.group_by('skewed'){POLARS_SUM}", key="skewed"),
    case("skewed-sort", "csvsrc keys.csv | fsort skewed",
         text("keys.csv") + ".sort('skewed', maintain_order=True)"),
    case("distinct-group", f"csvsrc keys.csv | fgroup -k token {SUM}",
         f"{KEYS}.group_by('token'){POLARS_SUM}", key="token", both_engines=True),
    case("distinct-join", "csvsrc keys.csv | fjoin -k token keys.csv",
         f"{text('keys.csv')}.join({text('keys.csv')}, on='token')", key="token"),
    case("nested-json", "jsonsrc nested.jsonl | fmap 'v = deep.a.b.c.d.e.f.g.v' | fcut id v",
         "pl.scan_ndjson('nested.jsonl').select('id', col('deep')"
         + "".join(f".struct['{key}']" for key in "abcdefgv") + ")",
         "SELECT id, deep.a.b.c.d.e.f.g.v FROM read_ndjson('nested.jsonl', sample_size = 100)"),
    case("sparse-json", "jsonsrc sparse.jsonl | ffilter 'k7 > 100' | fcut id k7",
         "pl.scan_ndjson('sparse.jsonl', schema={'id': pl.Int64, 'k7': pl.Int64})"
         ".filter(col('k7') > 100)",
         "FROM read_ndjson('sparse.jsonl', columns = {id: 'BIGINT', k7: 'BIGINT'}) WHERE k7 > 100"),
    case("json-array", "jsonsrc array.json | fcut asin overall summary",
         sql="FROM read_json('array.json', format = 'array', "
         "columns = {asin: 'VARCHAR', overall: 'BIGINT', summary: 'VARCHAR'})"),
    case("1000-files", f"csvsrc part-*.csv | {THREE}", text("part-*.csv") + POLARS_THREE),
    replace(case("from-a-pipe", f"cat orders.csv | csvsrc | {THREE}"), peers=[
        replace(peer, command=f"cat orders.csv | {peer.command}") for peer in
        polars("pl.scan_csv(open(0, 'rb').read(), infer_schema=False)" + POLARS_THREE)[:1]
        + qsv("select id,city,price")]),
    case("ten-stages", TEN_STAGES,
         f"{TYPED}.filter(col('qty') > 1, col('status') != 'cancelled').select('id', "
         f"town=col('city').str.to_uppercase(), total={PRICE} * col('qty'))"
         ".filter(col('total') > 0)", numbers="total"),
    case("10000-rows-sort", "csvsrc orders-10000.csv | fsort customer",
         text("orders-10000.csv") + ".sort('customer', maintain_order=True)", rounds_factor=3),
    case("100-rows-group", "csvsrc orders-100.csv | fgroup -k country",
         text("orders-100.csv") + ".group_by('country').agg(count=pl.len())", key="country",
         rounds_factor=3),
    case("100-rows-json", "jsonsrc reviews-100.jsonl | fcut asin summary",
         "pl.scan_ndjson('reviews-100.jsonl').select('asin', 'summary')", rounds_factor=3),
]


def ways_of_calling(plain: Case) -> list[Case]:
    job = job_file("job", f"run = '''{plain.ours}'''") + "rm -rf .sluice"
    return [replace(plain, name=f"{plain.name}-{way}", ours=ours, prepare=prepare)
            for way, ours, prepare in [
                ("no-lane", f"export SLUICE_LANE=off; {plain.ours}", ""),
                ("frun-I", f"frun --case I {quote(plain.ours)}", ""),
                ("frun-IV", f"frun --case IV {quote(plain.ours)}", ""),
                ("job", "frun -q job.toml", job)]]


MAP = first_peer_only(cases.map_two_fields("map", "orders.csv"))
GROUP = first_peer_only(cases.group("group", "customer"))
TOTALS = case("totals", "", f"{TYPED}.select('id', total={PRICE} * col('qty'))", numbers="total")

CALLS = [
    MAP, *ways_of_calling(MAP), replace(MAP, name="map-api", ours="bench_chains chain"),
    GROUP, *ways_of_calling(GROUP),
    *ways_of_calling(next(shape for shape in SHAPES if shape.name == "ten-stages")),
    replace(TOTALS, name="api-each", ours="bench_chains each"),
    replace(TOTALS, name="api-pull-push", ours="bench_chains pull-push"),
]

WIDE = [replace(entry, cause=CAUSES.get(entry.name, ""))
        for entry in (*TOOLS, *FORMATS, *FUNCTIONS, *SHAPES, *CALLS)]
