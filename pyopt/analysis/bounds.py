"""Bounds on integers, and on the dimensions of tensors and memrefs: ranges, divisors, and which of two is greater.

    bounds = Bounds()
    bounds[tile_size].range                                  # Range(least=1, most=8)
    bounds[offset].divisor                                   # 8
    (bounds[offset] + bounds[tile_size]).is_at_most(bounds[Dimension(buffer, 0)])

A value is read with a sign, and an `index` has 64 bits. A result that may wrap around can be anything in its type.
What is said of a vector holds for each lane. A comparison holds wherever all of its values can be used.

Ops take part through rules, which a dialect keeps in its module `bounds`:

    @value_bounds
    def doubled(op: Twice, value: Value, bounds: Bounds) -> Formula:
        return bounds[op.source] * 2

A rule is asked about the op's results and the arguments of its blocks. It gives a formula in exact arithmetic, or
another size that is the very same number, or `None`.
"""

from collections.abc import Callable, Sequence

from pyopt.analysis.formulas import Formula, Range, Unknown, as_formula
from pyopt.ir.affine_expr import AffineBinary, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import to_signed
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.tables import OpTable
from pyopt.ir.types import IntegerType, Type
from pyopt.rewrite.analyses import Analysis

Size = Value | Dimension | int

INDEX_WIDTH = 64
EXTENTS = Range(0, 2**60)  # more than any machine can address, which leaves room to add to a dimension

_REACH = 32  # how many ops back one question looks
_MOST_TERMS = 8  # a longer sum becomes one unknown, so that a chain of additions takes linear time

_OPERATORS: dict[str, Callable[[Formula, Formula], Formula]] = {
    "+": Formula.__add__,
    "*": Formula.__mul__,
    "floordiv": Formula.__floordiv__,
    "ceildiv": Formula.ceildiv,
    "mod": Formula.__mod__,
}


_Rule = Callable[..., Formula | Size | None]
_VALUE_RULES, _DIMENSION_RULES = OpTable[_Rule]("bounds"), OpTable[_Rule]("bounds")
value_bounds = _VALUE_RULES.add
dimension_bounds = _DIMENSION_RULES.add  # its rules get a `Dimension` in place of the value


class Bounds(Analysis):
    """`bounds[size]` is a `Formula`. Answers are remembered, and stay true while ops keep their results.

    With `follows`, only the ops that it accepts are asked.
    """

    def __init__(self, root: Op | None = None, follows: Callable[[Op], bool] | None = None) -> None:
        self._follows, self._depth = follows, 0
        self._formulas: dict[Value | Dimension, Formula] = {}
        self._same: dict[Value | Dimension, Size] = {}

    def assume(self, size: Value | Dimension, range: Range) -> None:
        """Takes a fact from outside the program, such as an argument of one launch. Call it before asking."""
        self._formulas[size] = Unknown(size, range).formula

    def __getitem__(self, size: Size) -> Formula:
        if isinstance(size, int):
            return Formula(size)
        if size not in self._formulas:
            if self._depth == _REACH:  # this also ends the cycles that unreachable code may have
                return _anything(size)
            self._depth += 1
            try:
                self._formulas[size] = self._find(size)
            finally:
                self._depth -= 1
        return self._formulas[size]

    def origin(self, size: Size) -> Size:
        """Looks through constants, `dim`, views and allocations to where a size comes from."""
        seen: set[Size] = set()
        while not isinstance(size, int) and size not in seen:
            seen.add(size)
            self[size]
            size = self._same.get(size, size)
        return size

    def upper_bound(self, size: Size) -> int | None:
        """A number that the size never exceeds, unless there is none that a loop or a buffer could reach."""
        most = self[size].range.most
        return most if isinstance(size, int) or most < 2**31 - 1 else None

    def results(self, map: AffineMap, operands: Sequence[Size], wraps: bool = True) -> list[Formula]:
        """What an affine map gives for these operands. It wraps around as an `index` does, or else is exact."""
        known = {variable: self[operand] for variable, operand in zip(map.variables, operands, strict=True)}

        def exact(expr: AffineExpr) -> Formula:
            if expr not in known and isinstance(expr, AffineBinary):
                left, right = exact(expr.left), exact(expr.right)
                if wraps and expr.operator not in ("+", "*"):  # sums and products may as well wrap at the end
                    left, right = left.wrapped(INDEX_WIDTH), right.wrapped(INDEX_WIDTH)
                known[expr] = _OPERATORS[expr.operator](left, right)
            return known[expr] if expr.constant is None else Formula(expr.constant)

        return [exact(result).wrapped(INDEX_WIDTH) if wraps else exact(result) for result in map.results]

    def _find(self, size: Value | Dimension) -> Formula:
        answer: Formula | Size | None = _stated(size)
        if answer is None:
            answer = self._ask_owner(size)
        if answer is None:
            return _anything(size)
        if not isinstance(answer, Formula):
            self._same[size] = answer
            answer = self[answer]
        if isinstance(size, Dimension):
            return answer.within(EXTENTS)
        answer = answer.wrapped(width_of(size.type))
        return answer.named() if len(answer.terms) > _MOST_TERMS else answer

    def _ask_owner(self, size: Value | Dimension) -> Formula | Size | None:
        rules, value = (_DIMENSION_RULES, size.shaped) if isinstance(size, Dimension) else (_VALUE_RULES, size)
        op = value.owner.parent_op if isinstance(value.owner, Block) else value.owner
        if not op or (self._follows and not self._follows(op)) or (isinstance(size, Dimension) and not _exists(size)):
            return None
        rule = rules.find(op)
        return rule(op, size, self) if rule else None


def width_of(type: Type) -> int:
    """The bits of an integer or an index, or of each one in a vector."""
    element = type.element if isinstance(type, ShapedType) else type
    return element.width if isinstance(element, IntegerType) else INDEX_WIDTH


def between(value: Value, least: Formula | int, most: Formula | int) -> Formula:
    """For rules: the value can be any number from `least` to `most`."""
    return Unknown(value, Range.signed(width_of(value.type)), 1, [as_formula(least)], [as_formula(most)]).formula


def _exists(dimension: Dimension) -> bool:
    type = dimension.shaped.type
    return isinstance(type, ShapedType) and dimension.axis in range(type.rank)


def _stated(size: Value | Dimension) -> int | None:
    if isinstance(size, Dimension):
        return size.static_size if _exists(size) else None
    number = integer_of(size)
    return None if number is None else to_signed(number, width_of(size.type))


def _anything(size: Value | Dimension) -> Formula:
    return Unknown(size, EXTENTS if isinstance(size, Dimension) else Range.signed(width_of(size.type))).formula
