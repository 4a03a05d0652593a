"""Queries, written shortly."""

import koreapas
from koreapas import Query, Table


def op(name, /, **fields):
    return {"op": name, **{key.rstrip("_"): value for key, value in fields.items()}}


def equals(of, value):
    return op("=", of=of, value=value)


def where(*conditions):
    return op("filter", where=conditions[0] if len(conditions) == 1 else op("and", of=list(conditions)))


def select(*columns):
    return op("select", columns=list(columns))


def aggregate(*values, by=()):
    return op("aggregate", values=list(values), by=list(by))


def total(of, **more):
    return op("sum", of=of, **more)


def derive(name, expression):
    return op("derive", columns=[{**expression, "as": name}])


def table_of(text, title=""):
    header, *rows = ([cell.strip() for cell in line.split("|")] for line in text.strip().splitlines())
    return Table(header, rows, title)


def run(table, *steps):
    query = Query.from_dict({"steps": list(steps)})
    assert Query.from_json(query.to_json()) == query
    return koreapas.run(table_of(table) if isinstance(table, str) else table, query)


def items(table, *steps):
    return run(table, *steps).items
