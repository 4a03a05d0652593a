import json
import random

import jsonschema
import pytest

from koreapas import KoreapasError, Query
from koreapas.query import grammar
from koreapas.query.expressions.references import ColumnName, Constant
from koreapas.query.schema import EXAMPLE
from tests.query.building import equals, op, run, select, table_of, where


def test_the_schema_is_valid_and_accepts_its_own_example():
    jsonschema.Draft202012Validator.check_schema(Query.json_schema())
    jsonschema.validate(EXAMPLE, Query.json_schema())
    assert json.loads(Query.from_dict(EXAMPLE).to_json()) == {"koreapas_query": 1, **EXAMPLE}


def test_a_bare_string_is_a_column_except_where_a_value_is_expected():
    (step,) = Query.from_dict({"steps": [where(equals("팀", "팀"))]}).steps
    assert (step.where.of, step.where.value) == (ColumnName("팀"), Constant("팀"))


def test_equal_queries_hash_alike():
    assert len({Query.from_dict(EXAMPLE), Query.from_json(json.dumps(EXAMPLE))}) == 1


def nested(depth):
    return {"steps": [select(json.loads('{"op": "abs", "of": ' * depth + '"a"' + "}" * depth))]}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("{", "not valid JSON"),
        ("[]", "a JSON object"),
        ("[" * 100_000, "nested more than 32"),
        (" " * 1_000_001, "longer than"),
        ('{"steps": [], "steps": []}', "'steps' twice"),
        ('{"steps": [{"op": "select", "columns": [NaN]}]}', "must be a number from"),
        ({}, "it lacks 'steps'"),
        ({"steps": []}, "steps: it is empty"),
        ({"koreapas_query": 2, "steps": [select("a")]}, "version 2"),
        ({"steps": [op("fliter")]}, r"steps\[0\]: there is no step 'fliter'; did you mean filter"),
        ({"steps": [op("top", by="a", cuont=2)]}, "no key 'cuont'; did you mean count"),
        ({"steps": [op("top", by="a", order="up")]}, r"\(top\).order: it must be one of desc, asc"),
        ({"steps": [op("top", by="a", count=True)]}, "a whole number"),
        ({"steps": [where(op("=", of="a"))]}, r"where \(=\): it lacks 'value'"),
        (nested(40), "nested more than 32"),
        ({"steps": [select("a")] * 201}, "more than 200"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_query_is_refused_with_its_place_and_cause(query, message):
    with pytest.raises(KoreapasError, match=message):
        Query.from_json(query if isinstance(query, str) else json.dumps(query))


def test_a_query_at_the_limits_runs():
    assert run("a\n-2", *nested(30)["steps"]).text == "2"
    doubled = op("derive", columns=[op("/", left="a", right="a", as_="a")])
    assert run("a\n3", *[doubled] * 99, select("a")).text == "1"


TABLE = table_of("""
    지역 | 날짜 | 금액(원) | 비율(%) | 전화번호 | 개방 | 시각 | 2022 | 2023
    합계 | | 1,300 | 100 | | | | 5 | 7
    동부 | 2024-03-01 | 1,000 | 40.5 | 02-123-4567 | Y | 09:00 | 2 | #REF!
    서부 | 2024-04-15 | 0 | | 02-765-4321 | N | 18:30 | - | 3
    남부 | | 300 | 59.5 | | Y | | 3 | 4
""")
LEAVES = [*TABLE.header, 0, 2, -1.5, 1e90, True, *({"constant": text} for text in ["동부", "3월", "5만 원", "", "10%"])]


def random_value(rng, schema, definitions, depth):
    """Anything that the schema allows, whether or not it makes sense."""
    if reference := schema.get("$ref", "").rpartition("/")[2]:
        if reference in ("expression", "value") and (depth > 2 or rng.random() < 0.6):
            return rng.choice(LEAVES)
        return random_value(rng, definitions[reference], definitions, depth)
    if "anyOf" in schema or "enum" in schema:
        one = rng.choice(schema.get("enum") or [one for one in schema["anyOf"] if "$ref" in one])
        return one if "enum" in schema else random_value(rng, one, definitions, depth + 1)
    if schema["type"] == "object":
        names = [name for name in schema["properties"] if name in schema["required"] or rng.random() < 0.2]
        return {name: random_value(rng, schema["properties"][name], definitions, depth) for name in names}
    if schema["type"] == "array":
        return [random_value(rng, schema["items"], definitions, depth) for _ in range(rng.randint(1, 2))]
    scalars = {"string": [*TABLE.header, "동부", "원", " "], "integer": [-1, 0, 1, 2, 10**6], "number": [0.5]}
    kind = rng.choice(schema["type"]) if isinstance(schema["type"], list) else schema["type"]
    return rng.choice({**scalars, "boolean": [True], "null": [None]}[kind])


def test_whatever_the_schema_allows_survives_json_and_gives_an_answer_or_our_own_error():
    rng, definitions, ran = random.Random(0), Query.json_schema()["$defs"], set()
    for _ in range(6000):
        steps = [random_value(rng, definitions["step"], definitions, 0) for _ in range(rng.randint(1, 2))]
        Query.from_dict({"steps": steps})
        try:
            answer = run(TABLE, *steps)
        except KoreapasError:
            continue
        assert answer.result.height or answer.text is None
        ran |= {type(node) for node in answer.query.walk()}
    assert len(ran & set(grammar.NODES)) > 0.8 * len(grammar.NODES)
