"""Random queries on random tables, each written both as a query and as SQL."""

import datetime
import json
import math
import random

import duckdb
import jsonschema
import pytest

from koreapas import Query, Table
from tests.query.building import aggregate, derive, op, run, select, where

TEAMS = ["가람", "나래", "다온", "라온"]
TOWNS = ["동부 하나동", "동부 두리동", "서부 세모동"]
WEEKDAYS = "['월요일', '화요일', '수요일', '목요일', '금요일', '토요일', '일요일']"
STATISTICS = {"sum": "sum", "mean": "avg", "median": "median", "min": "min", "max": "max", "stdev": "stddev_samp"}
STATISTICS |= {"variance": "var_samp", "count": "count"}
QUERIES_A_TABLE = 25


def some_day(rng):
    return datetime.date(2023, 1, 1) + datetime.timedelta(rng.randrange(700))


def random_rows(rng):
    """The first row has no blank, so that each column shows its kind."""
    rows = []
    for place in range(rng.randint(1, 40)):
        cells = [rng.choice(TEAMS), rng.choice(TOWNS), rng.randint(-5, 12), rng.randint(-9000, 90000) / 100]
        cells = [None if place and rng.random() < 0.12 else cell for cell in [*cells, some_day(rng)]]
        rows.append([place, f"품목 {chr(0xAC00 + 29 * place)}", *cells])
    return rows


class Writer:
    """Each method gives a node and its SQL. `numbers` and `keys` are the columns that the steps so far have left."""

    def __init__(self, rng):
        self.rng, self.numbers, self.keys = rng, ["수량", "금액"], ["팀", "동네"]
        self.steps, self.sql, self.is_grouped = [], "select * from t", False

    def number(self, depth=2):
        rng, form = self.rng, self.rng.randrange(9) if depth else 0
        if form < 4:
            return (name := rng.choice(self.numbers)), name
        (a, x), (b, y) = self.number(depth - 1), self.number(depth - 1)
        if form < 6:
            return op(sign := rng.choice("+-*"), left=a, right=b), f"({x} {sign} {y})"
        if form == 6:
            return op("gap", start=a, end=b), f"abs({x} - {y})"
        if form == 7:
            return op("*", left=a, right=(factor := rng.choice([2, 0.5, -4]))), f"({x} * ({factor}))"
        when, sql = self.condition(0)
        then, otherwise = ({"column": one} if isinstance(one, str) else one for one in (a, b))
        return op("if", when=when, then=then, otherwise=otherwise), f"(case when {sql} then {x} else {y} end)"

    def condition(self, depth=2):
        rng = self.rng
        if depth and rng.random() < 0.4:
            (a, x), (b, y), word = (
                self.condition(depth - 1),
                self.condition(depth - 1),
                rng.choice(["and", "or", "not"]),
            )
            return (op("not", of=a), f"(not {x})") if word == "not" else (op(word, of=[a, b]), f"({x} {word} {y})")
        sign, (a, x) = rng.choice(["=", "!=", "<", "<=", ">", ">="]), self.number(min(depth, 1))
        other, bound, teams, day = rng.choice(self.numbers), rng.randint(-3, 10), rng.sample(TEAMS, 2), some_day(rng)
        forms = [
            (op(sign, of=a, value=bound), f"({x} {sign} {bound})"),
            (op(sign, of=a, value={"column": other}), f"({x} {sign} {other})"),
            (op("between", of=a, low=bound, high=bound + 200), f"({x} between {bound} and {bound + 200})"),
            (op("missing", of=a), f"({x} is null)"),
        ]
        month = f"strftime(날짜, '%Y-%m') {sign} '{day:%Y-%m}'"
        forms += [] if self.is_grouped else [
            (op("in", of="팀", values=teams), f"(팀 in {tuple(teams)})"),
            (op("!=", of="팀", value=teams[0]), f"(팀 != '{teams[0]}')"),
            (op("contains", of="동네", value="동부"), "(동네 like '%동부%')"),
            (op(sign, of="날짜", value=str(day)), f"(날짜 {sign} date '{day}')"),
            (op(sign, of="날짜", value=f"{day.year}년 {day.month}월"), f"({month})"),
            (op(sign, of="날짜", value=f"{day.month}월"), f"(month(날짜) {sign} {day.month})"),
        ]  # fmt: skip
        return rng.choice(forms)

    def key(self):
        forms = [(name, name) for name in self.keys]
        forms += [] if self.is_grouped else [
            (op("word", of="동네", place=1), "split_part(동네, ' ', 1)"),
            (op("part", of="날짜", part="weekday"), f"{WEEKDAYS}[isodow(날짜)]"),
            (op("part", of="날짜", part="quarter"), "quarter(날짜) || '분기'"),
            (op("period", of="날짜", span="month"), "strftime(날짜, '%Y-%m')"),
            (op("bin", of="수량", width=5, suffix="대"), "(floor(수량 / 5) * 5)::int || '대'"),
        ]  # fmt: skip
        return self.rng.choice(forms)

    def statistic(self):
        (a, x), name = self.number(1), self.rng.choice([*STATISTICS, "quantile", "count_distinct", "count_missing"])
        if name == "quantile":
            return op(name, of=a, fraction=0.3), f"quantile_cont({x}::double, 0.3)"
        if name in ("count_distinct", "count_missing"):
            return op(name, of=a), f"count(distinct {x})" if name == "count_distinct" else f"count(*) - count({x})"
        cast = "::double" if name == "median" else ""
        if name != "sum" and self.rng.random() < 0.3:
            condition, sql = self.condition(0)
            return op(name, of=a, where=condition), f"{STATISTICS[name]}({x}{cast}) filter (where {sql})"
        return op(name, of=a), f"{STATISTICS[name]}({x}{cast})"

    def window(self):
        (a, x), (key, k) = self.number(1), self.key()
        earlier, over = f"partition by {k} order by 순번", f"over (partition by {k})"
        rank = f"case when {x} is not null then rank() over (partition by {k} order by {x} desc nulls last) end"
        node, sql = self.rng.choice([
            (op("rank", of=a, per=[key]), rank),
            (op("previous", of=a, per=[key]), f"lag({x}) over ({earlier})"),
            (op("running_sum", of=a, per=[key]), f"coalesce(sum({x}) over ({earlier}), 0)"),
            (op("max", of=a, per=[key]), f"max({x}) {over}"),
            (op("sum", of=a, per=[key]), f"sum({x}) {over}"),
        ])  # fmt: skip
        return node, f"case when {k} is not null then {sql} end"

    def add(self, step, sql):
        self.steps.append(step)
        self.sql = sql.replace("BEFORE", f"({self.sql})")

    def add_step(self):
        rng, name, form = self.rng, f"값{len(self.steps)}", self.rng.randrange(5)
        if form == 0:
            condition, sql = self.condition()
            self.add(where(condition), f"select * from BEFORE where {sql}")
        elif form == 1:
            (node, sql) = self.window() if not self.is_grouped and rng.random() < 0.6 else self.number()
            node = {"column": node} if isinstance(node, str) else node
            self.add(derive(name, node), f"select *, {sql} as {name} from BEFORE")
            self.numbers.append(name)
        elif form == 2:
            column = rng.choice(self.numbers)
            above = op(">=", of=column, value=op("mean", of=column))
            self.add(
                where(above),
                f"select * from BEFORE qualify {column} * count({column}) over () >= sum({column}) over ()",
            )
        elif form == 3:
            (a, x), count, order = self.number(1), rng.randint(1, 4), rng.choice(["asc", "desc"])
            sql = f"select * from BEFORE where {x} is not null qualify rank() over (order by {x} {order}) <= {count}"
            self.add(op("top", by=a, count=count, order=order), sql)
            self.is_grouped = True  # the order of the rows has changed, which the windows' SQL does not follow
        else:
            self.add_aggregate(name, exact=True)

    def add_aggregate(self, name, exact=False):
        keys = [self.key() for _ in range(self.rng.randint(0, 2) if self.keys else 0)]
        column = self.rng.choice(self.numbers)
        value, sql = (op("sum", of=column), f"sum({column})") if exact else self.statistic()
        self.keys = [f"{name}키{place}" for place in range(len(keys))]
        by = [
            {**({"column": key} if isinstance(key, str) else key), "as": own} for (key, _), own in zip(keys, self.keys)
        ]
        columns = [*(f"{k} as {own}" for (_, k), own in zip(keys, self.keys)), f"{sql} as {name}"]
        known = " and ".join(["true", *(f"({k}) is not null" for _, k in keys)])
        self.add(
            aggregate({**value, "as": name}, by=by),
            f"select {', '.join(columns)} from BEFORE where {known} group by all",
        )
        self.numbers, self.is_grouped = [name], True


def comparable(rows):
    plain = [[value if value is None or isinstance(value, str) else float(value) for value in row] for row in rows]
    return sorted(plain, key=lambda row: [f"{v + 0.0:+.5e}" if isinstance(v, float) else str(v) for v in row])


def same(ours, theirs):
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-7)
    return ours == theirs


@pytest.mark.parametrize("seed", range(24))
def test_random_queries_give_what_duckdb_gives_and_survive_json(seed):
    rng = random.Random(seed)
    rows = random_rows(rng)
    header = ["품목", "팀", "동네", "수량", "금액", "날짜"]
    table = Table(header, [["" if cell is None else str(cell) for cell in row[1:]] for row in rows])
    database = duckdb.connect()
    database.execute(
        "create table t (순번 int, 품목 text, 팀 text, 동네 text, 수량 hugeint, 금액 decimal(19, 2), 날짜 date)"
    )
    database.executemany("insert into t values (?, ?, ?, ?, ?, ?, ?)", rows)
    validator = jsonschema.Draft202012Validator(Query.json_schema())

    for number in range(QUERIES_A_TABLE):
        writer = Writer(rng)
        for _ in range(rng.randint(1, 3)):
            writer.add_step()
        if rng.random() < 0.6:
            writer.add_aggregate("결과")
        columns = [*writer.keys, *writer.numbers]
        answer = run(table, *writer.steps, select(*columns))
        expected = comparable(database.sql(f"select {', '.join(columns)} from ({writer.sql})").fetchall())
        found = comparable(answer.result.rows())
        assert len(found) == len(expected), writer.sql
        assert all(all(map(same, *pair)) for pair in zip(found, expected)), (writer.sql, found, expected)
        assert answer.explanation.endswith("습니다.")
        if number < 2:  # the validator is slow
            validator.validate(json.loads(answer.query.to_json()))
