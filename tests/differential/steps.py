"""Random stages, each with the SQL that says the same about a table t, whose order is its rowid."""
from dataclasses import dataclass
from random import Random

from .tables import Fields, Kind

NUMBERS = (Kind.WHOLE, Kind.MONEY)
KEYS = (Kind.WHOLE, Kind.TEXT)
ORDERED = (Kind.WHOLE, Kind.TEXT, Kind.MONEY)


@dataclass
class Step:
    words: list[str]
    sql: str


class Unfit(Exception):
    """The records have no field for this stage."""


class Maker:
    def __init__(self, random: Random, fields: Fields, right_file: str) -> None:
        self.random = random
        self.fields = dict(fields)
        self.right_file = right_file
        self.names = 0
        self.joined = False

    def step(self) -> Step:
        while True:
            try:
                return self.random.choice([self.where, self.compute, self.window, self.cut,
                                           self.sort, self.group, self.unique, self.head,
                                           self.tail, self.join])()
            except Unfit:
                continue

    def beyond_sql(self) -> list[list[str]]:
        """Stages to end with, which are only compared with themselves."""
        field = self.random.choice(list(self.fields))
        return self.random.choice([
            [],
            [["fstats"]],
            [["fsample", "-n", "300", "--seed", "7"]],
            [["fmap", "all = [row_number(), 1]"], ["funnest", "all"]],
            [["fmap", f"at = len(text({field}))"],
             ["fgroup", "-k", "at", f"l = list({field})", "m = median(at)", "s = stddev(at)"]],
            [["fmap", "at = row_number()", "m = rolling_mean(at / 7, 5)"], ["fcut", "at", "m", "*"],
             ["fpivot", "--longer", "-k", "at"], ["fpivot", "-k", "at"]],
        ])

    def pick(self, *kinds: Kind) -> str:
        names = [name for name, kind in self.fields.items() if kind in kinds]
        if not names:
            raise Unfit
        return self.random.choice(names)

    def some(self, *kinds: Kind) -> list[str]:
        return list(dict.fromkeys(self.pick(*kinds) for _ in range(self.random.randint(1, 2))))

    def fresh(self) -> str:
        self.names += 1
        return f"f{self.names}"

    def condition(self, depth: int = 2) -> tuple[str, str]:
        if depth > 0 and self.random.random() < 0.4:
            (a, a_sql), (b, b_sql) = self.condition(depth - 1), self.condition(depth - 1)
            joint = self.random.choice(["and", "or", "or not"])
            return f"({a} {joint} {b})", f"({a_sql} {joint} {b_sql})"
        x = self.pick(*ORDERED)
        if self.fields[x] == Kind.TEXT:
            return self.random.choice([(f"{x} != null", f"({x} IS NOT NULL)"),
                                       (f'{x} < "h"', f"coalesce({x} < 'h', 0)"),
                                       (f'contains({x}, "sh")', f"coalesce(instr({x}, 'sh'), 0)")])
        bound = self.random.randrange(12)
        in_sql = bound * (100 if self.fields[x] == Kind.MONEY else 1)
        sign = self.random.choice([">", ">=", "<", "!="])
        if sign == "!=":
            return f"{x} != {bound}", f"({x} IS NOT {in_sql})"
        return f"{x} {sign} {bound}", f"coalesce({x} {sign} {in_sql}, 0)"

    def where(self) -> Step:
        ours, sql = self.condition()
        return Step(["ffilter", ours], f"SELECT * FROM t WHERE {sql} ORDER BY rowid")

    def added(self, options: list[str], ours: str, sql: str, kind: Kind) -> Step:
        name = self.fresh()
        self.fields[name] = kind
        return Step(["fmap", *options, f"{name} = {ours}"],
                    f"SELECT *, {sql} AS {name} FROM t ORDER BY rowid")

    def compute(self) -> Step:
        x = self.pick(*ORDERED)
        kind = self.fields[x]
        y = self.pick(kind)
        test, test_sql = self.condition(1)
        choices = [(f"coalesce({x}, {y})", f"coalesce({x}, {y})", kind),
                   (f"if({test}, {x}, {y})", f"iif({test_sql}, {x}, {y})", kind)]
        if kind == Kind.TEXT:
            choices += [(f"len({x})", f"length({x})", Kind.WHOLE),
                        (f'concat({x}, "_", {y})',
                         f"ifnull({x}, '') || '_' || ifnull({y}, '')", kind),
                        (f'replace({x}, "a", "oo")', f"replace({x}, 'a', 'oo')", kind)]
        else:
            choices += [(f"{x} * 3 - abs({y})", f"{x} * 3 - abs({y})", kind)]
        if kind == Kind.WHOLE:
            choices += [(f"{x} % 7", f"({x} % 7 + 7) % 7", kind),
                        (f"{x} * 0.25", f"{x} * 25", Kind.MONEY),
                        (f"{x} / 7", f"{x} / 7.0", Kind.REAL)]
        return self.added([], *self.random.choice(choices))

    def window(self) -> Step:
        keys: list[str] = self.random.choice([[], self.some(*KEYS)])
        by = f"PARTITION BY {', '.join(keys)}" if keys else ""
        x = self.pick(*NUMBERS)
        kind = self.fields[x]
        return self.added(["-k", ",".join(keys)] if keys else [], *self.random.choice([
            ("row_number()", f"row_number() OVER ({by} ORDER BY rowid)", Kind.WHOLE),
            (f"lag({x}, 2)", f"lag({x}, 2) OVER ({by} ORDER BY rowid)", kind),
            (f"cumsum({x})", f"ifnull(sum({x}) OVER ({by} ORDER BY rowid), 0)", kind),
            (f"max({x})", f"max({x}) OVER ({by})", kind),
            (f"rank({x})", f"iif({x} IS NULL, NULL, rank() OVER ({by} ORDER BY {x} NULLS LAST))",
             Kind.WHOLE)]))

    def cut(self) -> Step:
        names = [name for name, kind in self.fields.items() if kind != Kind.SPARSE]
        kept = list(dict.fromkeys([self.pick(*KEYS), *self.random.sample(names, len(names))[1:]]))
        self.fields = {name: self.fields[name] for name in kept}
        return Step(["fcut", *kept], f"SELECT {', '.join(kept)} FROM t ORDER BY rowid")

    def sort(self) -> Step:
        keys = [(name, self.random.choice(["asc", "desc"])) for name in self.some(*ORDERED)]
        order = ", ".join(f"{name} {way} NULLS LAST" for name, way in keys)
        return Step(["fsort", *map(":".join, keys)], f"SELECT * FROM t ORDER BY {order}, rowid")

    def group(self) -> Step:
        keys = self.some(*KEYS)
        x, y, z = self.pick(*NUMBERS), self.pick(*ORDERED), self.pick(*KEYS)
        cents = 100 if self.fields[x] == Kind.MONEY else 1
        calls = {self.fresh(): call for call in self.random.sample([
            ("count()", "count(*)", Kind.WHOLE),
            (f"count({y})", f"count({y})", Kind.WHOLE),
            (f"count_distinct({z})", f"count(DISTINCT {z})", Kind.WHOLE),
            (f"sum({x})", f"ifnull(sum({x}), 0)", self.fields[x]),
            (f"mean({x})", f"avg({x}) / {cents}", Kind.REAL),
            (f"min({y})", f"min({y})", self.fields[y]),
            (f"max({y})", f"max({y})", self.fields[y])], 3)}
        self.fields = ({key: self.fields[key] for key in keys}
                       | {name: call[2] for name, call in calls.items()})
        by = ", ".join(keys)
        results = ", ".join(f"{call[1]} AS {name}" for name, call in calls.items())
        return Step(["fgroup", "-k", ",".join(keys),
                     *(f"{name} = {call[0]}" for name, call in calls.items())],
                    f"SELECT {by}, {results} FROM t GROUP BY {by} ORDER BY min(rowid)")

    def first_of_each(self, words: list[str], count: int) -> Step:
        keys = self.some(*KEYS)
        numbered = (f"SELECT rowid AS place, row_number() OVER (PARTITION BY {', '.join(keys)}"
                    " ORDER BY rowid) AS number FROM t")
        return Step([*words, "-k", ",".join(keys)],
                    f"SELECT * FROM t WHERE rowid IN (SELECT place FROM ({numbered})"
                    f" WHERE number <= {count}) ORDER BY rowid")

    def unique(self) -> Step:
        return self.first_of_each(["funiq"], 1)

    def head(self) -> Step:
        count = self.random.choice([1, 3, 700, 9000])
        if self.random.random() < 0.5:
            return self.first_of_each(["fhead", "-n", str(count)], count)
        return Step(["fhead", "-n", str(count)], f"SELECT * FROM t ORDER BY rowid LIMIT {count}")

    def tail(self) -> Step:
        count = self.random.choice([2, 700, 9000])
        return Step(["ftail", "-n", str(count)],
                    f"SELECT * FROM t WHERE rowid > (SELECT count(*) FROM t) - {count}"
                    " ORDER BY rowid")

    def join(self) -> Step:
        if self.joined:
            raise Unfit
        key = self.pick(Kind.WHOLE)
        self.joined = True
        how = self.random.choice(["inner", "left", "semi", "anti"])
        words = ["fjoin", "-k", f"{key}=key", "--how", how, self.right_file]
        if how in ("semi", "anti"):
            return Step(words, f"SELECT * FROM t WHERE {'NOT' if how == 'anti' else ''} EXISTS"
                               f" (SELECT 1 FROM r WHERE r.key = t.{key}) ORDER BY rowid")
        self.fields |= {"label": Kind.TEXT, "cost": Kind.MONEY}
        return Step(words, f"SELECT t.*, label, cost FROM t {how} JOIN r ON r.key = t.{key}"
                           " ORDER BY t.rowid, r.rowid")
