"""Sums and products across a row, changes, shares, rounding and units."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import numpy as np

from koreapas.errors import KoreapasError
from koreapas.particles import fill_template
from koreapas.query.expressions.dates import Elapsed
from koreapas.query.expressions.references import Constant, alike
from koreapas.query.measures import PERCENT, POINTS, aligned, converted, figures, units_by_pair, units_of
from koreapas.query.node import Expression
from koreapas.query.scope import Scope
from koreapas.tables.column import MAX_DECIMALS, Column, Kind
from koreapas.values.periods import Grain
from koreapas.values.units import CLOCK, Unit, stated_unit

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_NUDGE = 2.0**-50  # 2.675 is a little less than that as a float, and still rounds up


def _decimals(left: Column, right: Column, is_product: bool = False) -> int | None:
    if left.decimals is None or right.decimals is None:
        return None
    return left.decimals + right.decimals if is_product else max(left.decimals, right.decimals)


def _shared_unit(left: Unit, right: Unit) -> Unit:
    return (left if left.name else right) if left.mixes_with(right) else Unit()


def _product_unit(left: Unit, right: Unit) -> Unit:
    """A price times a count is money."""
    for unit, other in ((left, right), (right, left)):
        if not other.name or (other.is_count and other.size == 1 and not unit.is_count):
            return unit
    return Unit()


def _quotient_unit(left: Unit, right: Unit) -> Unit:
    if not right.name:
        return left
    if not left.name or left.mixes_with(right) or "/" in left.name:
        return Unit()
    return Unit(f"{left.name}/{right.name}", left.size / right.size)


def _added(node: Expression, left: Column, right: Column, sign: int) -> Column:
    """A dash in a table of counts is none of the thing."""
    left, right = left.require(Kind.NUMBER).with_nil(), aligned(right.require(Kind.NUMBER).with_nil(), left)
    column = figures(
        node,
        left.values + sign * right.values,
        left,
        right,
        decimals=_decimals(left, right),
        precise=lambda row: left.exact(row) + sign * right.exact(row),
        **units_by_pair(left, right, _shared_unit),
    )
    return replace(column, units=(POINTS,)) if sign < 0 and left.units == right.units == (PERCENT,) else column


def _divided(node: Expression, left: Column, right: Column, times: int = 1) -> Column:
    is_zero = right.values == 0
    return figures(
        node,
        left.values * times / np.where(is_zero, np.nan, right.values),
        left,
        right,
        precise=lambda row: left.exact(row) * times / right.exact(row),
        **({"units": (PERCENT,)} if times == 100 else units_by_pair(left, right, _quotient_unit)),
    ).failing(is_zero & left.known, f"{node} fails: it divides by {right.name}, which is 0")


def _absolute(node: Expression, column: Column) -> Column:
    more = {"decimals": column.decimals, "precise": lambda row: abs(column.exact(row)), **units_of(column)}
    return figures(node, np.abs(column.values), column, **more)


@dataclass(frozen=True)
class Arithmetic(Expression):
    """`left` and `right`, in the same unit if they measure the same thing. A date less a date gives days."""

    op: Literal["+", "-", "*", "/"]
    left: Expression
    right: Expression

    def evaluate(self, scope: Scope) -> Column:
        if self.op in ("+", "-"):
            left, right = alike(scope, self.left, self.right)
            if self.op == "-" and left.grains is not None and right.grains is not None:
                is_yearly = (left.grains[left.known] == Grain.YEAR).all()
                days = Elapsed(self.right, self.left, "year" if is_yearly else "day")
                return scope.value(days).called(self.wording())
            return _added(self, left, right, 1 if self.op == "+" else -1)
        left, right = (
            part.quantity(len(scope)) if isinstance(part, Constant) else scope.number(part)
            for part in (self.left, self.right)
        )
        if self.op == "/":
            return _divided(self, left, aligned(right, left, fits=None))
        return figures(
            self,
            left.values * right.values,
            left,
            right,
            decimals=_decimals(left, right, is_product=True),
            precise=lambda row: left.exact(row) * right.exact(row),
            **units_by_pair(left, right, _product_unit),
        )

    def wording(self) -> str:
        left, right = (
            f"({p.wording()})" if isinstance(p, Arithmetic) else p.wording() for p in (self.left, self.right)
        )
        return f"{left} {_SIGNS[self.op]} {right}"

    def __str__(self) -> str:
        left, right = (f"({part})" if isinstance(part, Arithmetic) else part for part in (self.left, self.right))
        return f"{left} {self.op} {right}"


@dataclass(frozen=True)
class Change(Expression):
    """From `start` to `end`: the signed change, its size (gap), or the growth in percent of the size of `start`."""

    op: Literal["change", "gap", "growth"]
    start: Expression
    end: Expression

    def evaluate(self, scope: Scope) -> Column:
        change = scope.value(Arithmetic("-", self.end, self.start))
        if self.op != "growth":
            return _absolute(self, change) if self.op == "gap" else change.called(self.wording())
        start, end = alike(scope, self.start, self.end)
        start = aligned(start.require(Kind.NUMBER), end)
        if (start.values < 0).any():
            scope.warn(f"{start.name} has a negative figure, from which growth is measured against its size")
        return _divided(self, change, _absolute(self.start, start), times=100)

    def wording(self) -> str:
        templates = {"change": "{a} 대비 {b}의 증감", "gap": "{a:과} {b}의 차이", "growth": "{a} 대비 {b}의 증감률"}
        return fill_template(templates[self.op], a=self.start.wording(), b=self.end.wording())


@dataclass(frozen=True)
class CompoundGrowth(Expression):
    """The steady growth in percent that leads from `start` to `end` in so many `periods`."""

    start: Expression
    end: Expression
    periods: Expression
    op: Literal["compound_growth"] = "compound_growth"

    def evaluate(self, scope: Scope) -> Column:
        start, end = alike(scope, self.start, self.end)
        end, periods = aligned(end.require(Kind.NUMBER), start.require(Kind.NUMBER)), scope.number(self.periods)
        is_wrong = (start.values <= 0) | (end.values < 0) | (periods.values <= 0)
        rates = np.where(is_wrong, np.nan, ((end.values / start.values) ** (1 / periods.values) - 1) * 100)
        column = figures(self, rates + periods.values * 0, start, end, periods, units=(PERCENT,))
        return column.failing(is_wrong, f"{self} fails: it needs figures and a number of periods above 0")

    def wording(self) -> str:
        return f"{self.start.wording()} 대비 {self.end.wording()}의 연평균 증가율"


@dataclass(frozen=True)
class Share(Expression):
    """`part` in percent of `whole`."""

    part: Expression
    whole: Expression
    op: Literal["share"] = "share"

    def evaluate(self, scope: Scope) -> Column:
        part, whole = alike(scope, self.part, self.whole)
        return _divided(self, part.require(Kind.NUMBER), aligned(whole.require(Kind.NUMBER), part), times=100)

    def wording(self) -> str:
        return f"{self.whole.wording()} 대비 {self.part.wording()}의 비율"


@dataclass(frozen=True)
class Absolute(Expression):
    """Without its sign."""

    of: Expression
    op: Literal["abs"] = "abs"

    def evaluate(self, scope: Scope) -> Column:
        return _absolute(self, scope.number(self.of))

    def wording(self) -> str:
        return f"{self.of.wording()}의 절댓값"


@dataclass(frozen=True)
class Rounding(Expression):
    """To `digits` decimals, or with -3 to thousands, as Excel's ROUND, ROUNDDOWN and ROUNDUP do."""

    op: Literal["round", "round_down", "round_up"]
    of: Expression
    digits: int = 0

    def evaluate(self, scope: Scope) -> Column:
        if abs(self.digits) > MAX_DECIMALS:
            raise KoreapasError(f"it rounds to at most {MAX_DECIMALS} digits either way")
        column, scale = scope.number(self.of), 10.0 ** abs(self.digits)
        sizes = np.abs(column.values) * scale if self.digits >= 0 else np.abs(column.values) / scale
        nudge = np.minimum(sizes * _NUDGE, 1e-3)
        whole = (
            np.ceil(sizes - nudge) if self.op == "round_up" else np.floor(sizes + nudge + 0.5 * (self.op == "round"))
        )
        values = np.sign(column.values) * (whole / scale if self.digits >= 0 else whole * scale)
        return figures(self, values, column, decimals=max(0, self.digits), **units_of(column))

    def wording(self) -> str:
        verb = {"round": "반올림", "round_down": "버림", "round_up": "올림"}[self.op]
        place = f"소수 {self.digits}자리" if self.digits > 0 else f"{10**-self.digits:,}의 자리"
        return fill_template("{a:을} {place}까지 {verb}한 값", a=self.of.wording(), place=place, verb=verb)


@dataclass(frozen=True)
class Conversion(Expression):
    """In another `unit`, such as "억 원", "평" or "분". `assume` is the unit of figures that have none."""

    of: Expression
    unit: str
    assume: str = ""
    op: Literal["convert"] = "convert"

    def evaluate(self, scope: Scope) -> Column:
        column, target = scope.number(self.of), stated_unit(self.unit)
        if not target.name.strip():
            raise KoreapasError("the unit is empty")
        if column.units != (CLOCK,) and not column.units[0].name and not self.assume:
            if target.size != target.scale:
                raise KoreapasError(f"the table gives no unit for {column.name}; say which with `assume`")
            scope.warn(f"the table gives no unit for {column.name}, so its figures are taken as they stand")
        bare = stated_unit(self.assume) if self.assume else Unit(target.dimension or "1")
        column = replace(column, units=tuple(unit if unit.name else bare for unit in column.units))
        column = converted(column, (target,), fits=Unit.mixes_with)
        precise = column.exact if column.decimals is None else None
        return figures(self, column.values, column, decimals=column.decimals, precise=precise, units=(target,))

    def wording(self) -> str:
        return f"{self.unit} 단위의 {self.of.wording()}"


@dataclass(frozen=True)
class Bin(Expression):
    """The band that a figure is in: of equal `width`, or between `edges`. With the `suffix` "대", 20~29 is 20대."""

    of: Expression
    width: int | float = 0
    edges: tuple[int | float, ...] = ()
    suffix: str = ""
    op: Literal["bin"] = "bin"

    def evaluate(self, scope: Scope) -> Column:
        column = scope.number(self.of)
        if (self.width > 0) == bool(self.edges) or list(self.edges) != sorted(set(self.edges)):
            raise KoreapasError("give either a width above 0, or rising edges")
        column = converted(column, (column.units[0],), fits=Unit.mixes_with)
        if self.edges:
            places = np.searchsorted(self.edges, column.values, side="right").astype(float)
        else:
            places = np.floor(np.round(column.values / self.width, 9))
        present, codes = np.unique(places[column.known], return_inverse=True)
        values = np.full(len(column), np.nan)
        values[column.known] = codes
        words = [self._label(int(place), column.decimals == 0) for place in present]
        return Column.of_words(self.wording(), words, values, lineage=column.lineage, faults=column.faults)

    def _label(self, place: int, is_whole: bool) -> str:
        edges = [None, *(Decimal(str(edge)) for edge in self.edges), None]
        low, high = edges[place : place + 2] if self.edges else (Decimal(str(self.width)) * (place + n) for n in (0, 1))
        if low is None or high is None:
            return f"{high} 미만" if low is None else f"{low} 이상"
        if self.suffix:
            return f"{low}{self.suffix}"
        return f"{low}~{high - 1}" if is_whole and low == int(low) and high == int(high) else f"{low} 이상 {high} 미만"

    def wording(self) -> str:
        return f"{self.of.wording()} 구간"
