"""Decodes affine maps and sets as the MLIR in today's IREE encodes them. MLIR 22 and pyopt write them as text."""

from pyopt.ir.affine_expr import AffineConstant, AffineDim, AffineExpr, AffineSymbol, Operator, combine
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.support.limits import MAX_AFFINE_DEPTH
from pyopt.syntax.bytecode.encoding import Decoder, pick

_IDENTITY, _PERMUTATION, _PROJECTION, _GENERAL = range(4)
_DIM, _SYMBOL, _CONSTANT, _FIRST_OPERATOR = range(4)
_OPERATORS: list[Operator] = ["+", "*", "mod", "floordiv", "ceildiv"]
_MOST_VARIABLES = 1000  # they take no room in the file


def read_map(fields: Decoder) -> AffineMap:
    dims, form = divmod(fields.number(), 4)
    symbols = fields.number() if form == _GENERAL else 0
    _check_variables(dims, symbols)
    if form == _IDENTITY:
        return AffineMap.identity(dims)
    if form == _GENERAL:
        return AffineMap(dims, symbols, fields.many(lambda: _read_expression(fields, dims, symbols)))
    count = fields.count() if form == _PROJECTION else dims
    return AffineMap.projection(dims, [_position(fields, dims) for _ in range(count)])


def read_set(fields: Decoder) -> IntegerSet:
    dims, symbols = fields.number(), fields.number()
    _check_variables(dims, symbols)
    if not (constraints := fields.many(lambda: _read_expression(fields, dims, symbols))):
        raise ValueError("an affine set has no constraints")
    return IntegerSet(dims, symbols, constraints, tuple([bool(fields.byte()) for _ in constraints]))


def _check_variables(dims: int, symbols: int) -> None:
    if dims + symbols > _MOST_VARIABLES:
        raise ValueError(f"an affine map or set may have only {_MOST_VARIABLES} variables")


def _position(fields: Decoder, count: int) -> int:
    if (position := fields.number()) >= count:
        raise ValueError(f"an affine expression uses variable {position} of {count}")
    return position


def _read_expression(fields: Decoder, dims: int, symbols: int, depth: int = 1) -> AffineExpr:
    if depth > MAX_AFFINE_DEPTH:
        raise ValueError(f"an affine expression may chain only {MAX_AFFINE_DEPTH} operations")
    code = fields.number()
    if code == _DIM:
        return AffineDim(_position(fields, dims))
    if code == _SYMBOL:
        return AffineSymbol(_position(fields, symbols))
    if code == _CONSTANT:
        return AffineConstant(fields.signed())
    operator = pick(_OPERATORS, code - _FIRST_OPERATOR, "affine operator")
    left = _read_expression(fields, dims, symbols, depth + 1)
    if not (expression := combine(operator, left, _read_expression(fields, dims, symbols, depth + 1))).is_affine:
        raise ValueError("an expression in an affine map or set is not affine")
    return expression
