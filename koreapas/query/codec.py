"""Nodes to JSON values and back, by the types of their fields."""

import difflib
import json
import unicodedata
from collections.abc import Iterable
from dataclasses import MISSING, fields
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, TypeVar, Union, get_args, get_origin

from koreapas.query import grammar
from koreapas.query.expressions.references import ColumnName, Constant, Named
from koreapas.query.grammar import field_types, nodes_by_op
from koreapas.query.node import Expression, Node, Operand, QueryError, Step, op_of
from koreapas.values.truth import NO, YES

AnyNode = TypeVar("AnyNode", bound=Node)

_TYPE_NAMES = {str: "a text", int: "a whole number", float: "a number", bool: "true or false", NoneType: "null"}


def choices(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def encode_fields(node: Node) -> dict[str, Any]:
    return {name: _encode(value, field_types(type(node))[name]) for name, value in node.given().items()}


def _encode(value: Any, hint: Any) -> Any:
    if isinstance(value, tuple):
        return [_encode(part, get_args(hint)[0]) for part in value]
    if isinstance(value, Constant) and (hint == Operand or not isinstance(value.constant, str)):
        return value.constant
    if isinstance(value, ColumnName) and hint != Operand:
        return value.column
    return _as_object(value) if isinstance(value, Node) else value


def _as_object(node: Node) -> dict[str, Any]:
    if isinstance(node, Named):
        return {**_as_object(node.of), "as": node.name}
    return ({"op": op_of(node)} if op_of(node) else {}) | encode_fields(node)


class Decoder:
    """For one query. An error gives the path to the value, such as steps[1].where.op."""

    def __init__(self) -> None:
        self.operations = 0

    def node(self, kind: type[AnyNode], given: dict[str, Any], path: str, depth: int) -> AnyNode:
        types = field_types(kind)
        for name in given.keys() - types.keys():
            _refuse(path, f"there is no key {name!r}{_offer(name, types.keys() - {'op'})}")
        if lacking := [one.name for one in fields(kind) if one.default is MISSING and one.name not in given]:
            _refuse(path, f"it lacks {lacking[0]!r}")
        values = {name: self.value(one, types[name], f"{path}.{name}", depth) for name, one in given.items()}
        if empty := [one.name for one in fields(kind) if one.default is MISSING and values[one.name] == ()]:
            _refuse(f"{path}.{empty[0]}", "it is empty")
        return kind(**values)

    def value(self, given: Any, hint: Any, path: str, depth: int) -> Any:
        if get_origin(hint) is tuple:
            if not isinstance(given, list) or len(given) > grammar.MAX_LIST:
                _refuse(path, f"it must be a list, of at most {grammar.MAX_LIST:,} items")
            return tuple(self.value(one, get_args(hint)[0], f"{path}[{at}]", depth) for at, one in enumerate(given))
        kinds = choices(hint)
        if given is None and NoneType in kinds:
            return None
        if kinds[0] is Step:
            return self._operation(given, Step, path, depth)
        if kinds[0] in (Expression, Operand):
            return self._expression(given, kinds[0] == Operand, path, depth)
        if get_origin(kinds[0]) is Literal:
            if given not in get_args(kinds[0]):
                _refuse(path, f"it must be one of {', '.join(get_args(kinds[0]))}")
            return given
        return _scalar(given, kinds, path)

    def _expression(self, given: Any, is_operand: bool, path: str, depth: int) -> Expression:
        if isinstance(given, bool):
            return Constant(YES if given else NO)
        if isinstance(given, str | int | float):
            value = _scalar(given, (str, int, float), path)
            return ColumnName(value) if isinstance(value, str) and not is_operand else Constant(value)
        if isinstance(given, dict) and "as" in given:
            inner = self._expression({key: one for key, one in given.items() if key != "as"}, False, path, depth)
            return Named(inner, _scalar(given["as"], (str,), f"{path}.as"))
        if isinstance(given, dict) and "op" not in given and given.keys() & {"column", "constant"}:
            return self.node(ColumnName if "column" in given else Constant, given, path, depth)
        return self._operation(given, Expression, path, depth)

    def _operation(self, given: Any, family: type[Node], path: str, depth: int) -> Any:
        self.operations += 1
        if depth >= grammar.MAX_DEPTH:
            raise QueryError(f"the query is nested more than {grammar.MAX_DEPTH} deep")
        if self.operations > grammar.MAX_OPERATIONS:
            raise QueryError(f"the query has more than {grammar.MAX_OPERATIONS} steps and operations")
        if not isinstance(given, dict) or not isinstance(op := given.get("op"), str):
            _refuse(path, 'it must be an object with an "op"')
        if op not in (nodes := nodes_by_op(family)):
            _refuse(path, f"there is no {family.__name__.lower()} {op!r}{_offer(op, nodes)}")
        return self.node(nodes[op], given, f"{path} ({op})", depth + 1)


def _scalar(given: Any, kinds: tuple[Any, ...], path: str) -> Any:
    if type(given) is float and given.is_integer() and abs(given) < 2**53:
        given = int(given)
    if type(given) not in kinds:
        _refuse(path, f"it must be {' or '.join(_TYPE_NAMES[kind] for kind in kinds)}")
    if isinstance(given, str):
        return unicodedata.normalize("NFC", given.encode(errors="replace").decode())
    most = grammar.MAX_NUMBER if float in kinds else grammar.MAX_COUNT
    if not abs(given) <= most:
        _refuse(path, f"it must be a number from -{most:g} to {most:g}")
    return given


def _offer(wanted: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(wanted[:100], known := sorted(known), 3)
    return f"; did you mean {' or '.join(near)}?" if near else f"; there are {', '.join(known) or 'none'}"


def _refuse(path: str, cause: str) -> NoReturn:
    raise QueryError(f"{path.removeprefix('.') or 'the query'}: {cause}")


def parse(text: str) -> Any:
    if len(text) > grammar.MAX_CHARACTERS:
        raise QueryError(f"the query is longer than {grammar.MAX_CHARACTERS:,} characters")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise QueryError(f"the query is nested more than {grammar.MAX_DEPTH} deep") from None
    except ValueError as error:
        raise QueryError(f"the query is not valid JSON: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A second "where" would otherwise replace the first in silence."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"an object has the key {key!r} twice")
        found[key] = value
    return found
