"""Random stacks and joins, beside UNION ALL BY NAME and LEFT JOIN."""

import random

import duckdb
import pytest

import koreapas
from koreapas import KoreapasError, Query, Table
from koreapas.tables.table import Source
from tests.query.building import aggregate, op, select, total, where
from tests.query.test_against_duckdb import TEAMS, some_day

COLUMNS = {"팀": "varchar", "품목": "varchar", "수량": "integer", "납기": "date"}
ITEMS = ["연필", "공책", "가위", "풀", "자석", "지우개"]


def orders(rng):
    def row(place):
        cells = [rng.choice(TEAMS), rng.choice(ITEMS), rng.randint(-500, 9000), some_day(rng)]
        return [None if place and at != 2 and rng.random() < 0.1 else cell for at, cell in enumerate(cells)]

    return [row(place) for place in range(rng.randint(1, 25))]


def in_file(name, header, rows):
    return Table(header, rows, source=Source(name, "", range(len(rows)), range(len(header))))


def load(database, name, columns, rows):
    database.execute(f"create table {name} ({', '.join(f'{one} {kind}' for one, kind in columns.items())})")
    database.executemany(f"insert into {name} values ({', '.join('?' * len(columns))})", rows)


def rows_of(tables, table, *steps):
    query = Query.from_dict({"table": table, "steps": list(steps)})
    assert Query.from_json(query.to_json()) == query
    answer = koreapas.run(tables, query)
    return sorted(answer.result.rows(), key=str), answer


@pytest.mark.parametrize("seed", range(25))
def test_a_stack_is_a_union_by_name(seed):
    rng, database, tables, parts = random.Random(seed), duckdb.connect(), [], []
    for year in rng.sample(range(2015, 2025), rng.randint(2, 5)):
        order, rows = rng.sample(range(4), 4), orders(rng)
        columns = dict([*COLUMNS.items()][at] for at in order)
        rows = [[row[at] for at in order] for row in rows]
        tables.append(in_file(f"주문_{year}.csv", [*columns], rows))
        load(database, f"t{year}", columns, rows)
        parts.append(f"select *, '{year}' as 연도 from t{year}")
    keys, bound = rng.sample(["연도", "팀", "품목"], rng.randint(1, 2)), rng.randint(-500, 3000)

    steps = op("stack"), where(op(">", of="수량", value=bound)), aggregate(total("수량"), op("count"), by=keys)
    found, answer = rows_of(tables, rng.randrange(len(tables)), *steps)

    known = " and ".join(f"{key} is not null" for key in keys)
    union = " union all by name ".join(parts)
    sql = f"select {', '.join(keys)}, sum(수량), count(*) from ({union}) where 수량 > {bound} and {known} group by all"
    assert found == sorted(database.execute(sql).fetchall(), key=str)
    assert all(tables[cell.table].source.file == cell.file for cell in answer.cells)


@pytest.mark.parametrize("seed", range(25))
def test_a_join_is_a_left_join_and_with_values_a_grouped_one(seed):
    rng, database = random.Random(seed), duckdb.connect()
    rows = orders(rng)
    by_month = rng.random() < 0.5
    keys = sorted(
        {(rng.choice(ITEMS), f"{some_day(rng):%Y-%m}" if by_month else "") for _ in range(60 if by_month else 5)}
    )
    prices = [[item, month or "2020-01", rng.randint(1, 999)] for item, month in keys]
    load(database, "o", COLUMNS, rows)
    load(database, "p", {"상품": "varchar", "월": "varchar", "가격": "integer"}, prices)
    tables = [in_file("주문.csv", [*COLUMNS], rows), in_file("가격.csv", ["상품", "월", "가격"], prices)]
    own, theirs = (["품목", "납기"], ["상품", "월"]) if by_month else (["품목"], ["상품"])
    on = "품목 = 상품" + " and strftime(납기, '%Y-%m') = 월" * by_month

    found, answer = rows_of(tables, "주문", op("join", table="가격", on=own, to=theirs), select("수량", "가격"))
    expected = database.execute(f"select 수량, 가격 from o left join p on {on}").fetchall()
    assert found == sorted(expected, key=str)
    alone = sum(price is None for _, price in expected)
    assert any(f"{alone} of {len(rows)} rows found no partner" in one for one in answer.warnings) == bool(alone)

    gather = op("join", table="주문", on=theirs, to=own, values=[op("count", as_="수"), total("수량", as_="합")])
    found, _ = rows_of(tables, "가격", gather, select("가격", "수", "합"))
    sql = f"select 가격, count(수량), sum(수량) from p left join o on {on} group by 상품, 월, 가격"
    assert found == sorted(database.execute(sql).fetchall(), key=str)


def test_a_row_with_two_partners_is_refused_and_not_repeated():
    tables = [
        Table(["품목", "수량"], [["풀", 1], ["가위", 2]]),
        Table(["품목", "가격"], [["풀", 5], ["풀", 7], ["가위", 9]]),
    ]
    with pytest.raises(KoreapasError, match="풀 has several partners"):
        rows_of(tables, 0, op("join", table=1), aggregate(total("수량")))
