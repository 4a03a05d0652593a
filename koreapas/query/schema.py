"""The JSON Schema of a query, made from the nodes themselves."""

import inspect
from dataclasses import MISSING, fields
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from koreapas.query import grammar
from koreapas.query.codec import choices
from koreapas.query.expressions.aggregates import Aggregate
from koreapas.query.expressions.references import ColumnName, Constant
from koreapas.query.node import Expression, Node, Operand, Step

_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", NoneType: "null"}
_FAMILIES = {Step: "step", Expression: "expression", Operand: "value"}

EXAMPLE = {
    "steps": [
        {"op": "filter", "where": {"op": ">=", "of": "개관일", "value": "2015년"}},
        {"op": "aggregate", "by": ["자치구"], "values": [{"op": "sum", "of": "좌석 수", "as": "좌석"}]},
        {"op": "top", "by": "좌석"},
        {"op": "select", "columns": ["자치구"]},
    ]
}


def schema_of(root: type[Node]) -> dict[str, Any]:
    nodes: tuple[type[Node], ...] = (*grammar.NODES, ColumnName, Constant)
    scalars = {"type": ["string", "number", "boolean"]}
    expressions = [_reference(node.__name__) for node in nodes if issubclass(node, Expression)]
    schema = _object(root)
    schema["properties"][grammar.VERSION_KEY] = {"const": grammar.VERSION}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "KOreaPAS query",
        **schema,
        "examples": [EXAMPLE],
        "$defs": {
            "step": {"anyOf": [_reference(node.__name__) for node in nodes if issubclass(node, Step)]},
            "expression": {"description": "A bare string is a column's name.", "anyOf": [scalars, *expressions]},
            "value": {
                "description": 'A bare string is a constant; write a column as {"column": NAME}.',
                **_reference("expression"),
            },
            **{node.__name__: _object(node) for node in nodes},
        },
    }


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _object(node: type[Node]) -> dict[str, Any]:
    properties = {}
    for one in fields(node):
        own = properties[one.name] = _value(grammar.field_types(node)[one.name])
        if one.default is MISSING and own.get("type") == "array":
            own["minItems"] = 1
        elif one.name != "op" and one.default not in (MISSING, None, (), ""):
            own["default"] = one.default
    if issubclass(node, Expression):
        properties["as"] = {"type": "string"}
    described = [node, Aggregate] if issubclass(node, Aggregate) else [node]
    return {
        "description": " ".join(" ".join(inspect.getdoc(one) or "" for one in described).split()),
        "type": "object",
        "properties": dict(sorted(properties.items(), key=lambda item: item[0] != "op")),
        "required": [one.name for one in fields(node) if one.default is MISSING or one.name == "op"],
        "additionalProperties": False,
    }


def _value(hint: Any) -> dict[str, Any]:
    if get_origin(hint) is tuple:
        return {"type": "array", "items": _value(get_args(hint)[0]), "maxItems": grammar.MAX_LIST}
    kinds = choices(hint)
    if kinds[0] in _FAMILIES:
        return _reference(_FAMILIES[kinds[0]])
    if get_origin(kinds[0]) is Literal:
        return {"enum": list(get_args(kinds[0]))}
    return {"type": [_TYPES[kind] for kind in kinds] if len(kinds) > 1 else _TYPES[kinds[0]]}
