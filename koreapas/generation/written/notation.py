"""A short notation for the queries of training questions. It is parsed, and never run, as Python.

    where(팀 == "가" and 10 <= `금액(원)` <= 99); aggregate(합 := sum(수량), by=지점); top(합, count=3)

A call is an `op`, with its fields in order or by name. A bare or backquoted name is a column, and a string a constant.
"""

import ast
import re
from dataclasses import fields
from typing import Any, get_args, get_origin

from koreapas.errors import KoreapasError
from koreapas.query.codec import choices
from koreapas.query.grammar import field_types, nodes_by_op
from koreapas.query.node import Expression, Node, Operand, Step
from koreapas.query.query import Query

_BACKQUOTED = re.compile(r"`([^`]*)`")
_SIGNS: dict[type, str] = {
    ast.Eq: "=", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.And: "and", ast.Or: "or",
}  # fmt: skip


def read_notation(text: str) -> Query:
    spelled = _BACKQUOTED.sub(lambda name: f"_{name[1].encode().hex()}", text.strip())
    try:
        statements = ast.parse(spelled).body
    except SyntaxError as error:
        raise KoreapasError(f"{text!r} is not in the notation: {error.msg}") from None
    return Query.from_dict({"steps": [_node(getattr(one, "value", one)) for one in statements]})


def _name(tree: ast.Name) -> str:
    return bytes.fromhex(tree.id[1:]).decode() if tree.id.startswith("_") else tree.id


def _node(tree: ast.AST) -> dict[str, Any]:
    match tree:
        case ast.Name():
            return {"column": _name(tree)}
        case ast.Constant() | ast.UnaryOp(op=ast.USub(), operand=ast.Constant()):
            return {"constant": ast.literal_eval(tree)}  # type: ignore[arg-type]
        case ast.NamedExpr(target, value):
            return {**_node(value), "as": _name(target)}
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return {"op": _SIGNS[type(sign)], "left": _node(left), "right": _node(right)}
        case ast.BoolOp(sign, values):
            return {"op": _SIGNS[type(sign)], "of": [*map(_node, values)]}
        case ast.UnaryOp(ast.Not(), operand):
            return {"op": "not", "of": _node(operand)}
        case ast.IfExp(when, then, otherwise):
            return {"op": "if", "when": _node(when), "then": _node(then), "otherwise": _node(otherwise)}
        case ast.Compare(low, [ast.LtE(), ast.LtE()], [middle, high]):
            return {"op": "between", "of": _node(middle), "low": _node(low), "high": _node(high)}
        case ast.Compare(left, [ast.In()], [right]):
            return {"op": "in", "of": _node(left), "values": [*map(_node, getattr(right, "elts", [right]))]}
        case ast.Compare(left, [ast.NotIn()], right):
            return {"op": "not", "of": _node(ast.Compare(left, [ast.In()], right))}
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
            return {"op": _SIGNS[type(sign)], "of": _node(left), "value": _node(right)}
        case ast.Call(ast.Name(name)):
            return _call("filter" if name == "where" else name, tree)
    raise KoreapasError(f"the notation has nothing like {ast.unparse(tree)}")


def _call(op: str, call: ast.Call) -> dict[str, Any]:
    if not (node := nodes_by_op(Node).get(op)):
        raise KoreapasError(f"there is no op {op!r}")
    types = field_types(node)
    names = [one.name for one in fields(node) if one.name != "op" and not one.kw_only]
    given: list[ast.expr] = call.args
    if names and get_origin(types[names[0]]) is tuple and given and not isinstance(given[0], ast.List):
        given = [ast.List(given)]
    if len(given) > len(names):
        raise KoreapasError(f"{op} takes {', '.join(names) or 'nothing'}")
    arguments = dict(zip(names, given)) | {str(keyword.arg): keyword.value for keyword in call.keywords}
    return {"op": op, **{name: _argument(tree, types.get(name)) for name, tree in arguments.items()}}


def _argument(tree: ast.expr, hint: Any) -> Any:
    if get_origin(hint) is tuple:
        return [_argument(one, get_args(hint)[0]) for one in getattr(tree, "elts", [tree])]
    if choices(hint)[0] in (Expression, Operand, Step):
        return _node(tree)
    plain = _node(tree)
    return plain.get("column", plain.get("constant"))
