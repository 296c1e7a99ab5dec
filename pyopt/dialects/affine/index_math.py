"""Builds index arithmetic on operands that are values or integers, and folds it on the spot.

    d0, s0 = AffineDim(0), AffineSymbol(0)
    end = apply(builder, d0 + s0 * 4, [offset, size])
    size = minimum(builder, [16, s0 - d0], [induction_variable, extent])

The operands are those of the dimensions, then those of the symbols. With bare expressions, the highest
dimension in them says where the symbols start. By default, `affine.apply` ops behind the operands are
composed into the new op, and its map is simplified. With `compose=False` only constants are substituted.
"""

from collections.abc import Sequence

from pyopt.dialects.affine import composition
from pyopt.dialects.affine.arithmetic import Apply, MapOp, Max, Min, can_apply
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.ir.affine_expr import AffineDim, AffineExpr, AffineSymbol, AffineVariable, as_expr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic

Formula = AffineMap | AffineExpr | Sequence[AffineExpr | int]


def apply(
    builder: Builder, formula: Formula, operands: Sequence[StaticOrDynamic], *, compose: bool = True
) -> StaticOrDynamic:
    """The value of an expression, or of a map with one result."""
    return _build(builder, Apply, _bind(formula, operands), compose)


def apply_each(
    builder: Builder, formula: Formula, operands: Sequence[StaticOrDynamic], *, compose: bool = True
) -> list[StaticOrDynamic]:
    """The value of each result of a map."""
    bound = _bind(formula, operands)
    return [_build(builder, Apply, bound.with_results([result]), compose) for result in bound.map.results]


def minimum(
    builder: Builder, formula: Formula, operands: Sequence[StaticOrDynamic], *, compose: bool = True
) -> StaticOrDynamic:
    return _build(builder, Min, _bind(formula, operands), compose)


def maximum(
    builder: Builder, formula: Formula, operands: Sequence[StaticOrDynamic], *, compose: bool = True
) -> StaticOrDynamic:
    return _build(builder, Max, _bind(formula, operands), compose)


def _bind(formula: Formula, operands: Sequence[StaticOrDynamic]) -> BoundMap:
    map = formula if isinstance(formula, AffineMap) else _as_map(formula, len(operands))
    dims: list[Value] = []
    symbols: list[Value] = []
    inputs: list[AffineExpr | int] = []
    for variable, operand in zip(map.variables, operands, strict=True):
        if (constant := integer_of(operand)) is not None:
            inputs.append(constant)
        elif isinstance(operand, Value):
            inputs.append(AffineSymbol(len(symbols)) if variable.is_symbolic else AffineDim(len(dims)))
            (symbols if variable.is_symbolic else dims).append(operand)
    return BoundMap.of(map.substitute(inputs), dims, symbols)


def _as_map(formula: AffineExpr | Sequence[AffineExpr | int], inputs: int) -> AffineMap:
    results = [formula] if isinstance(formula, AffineExpr) else list(map(as_expr, formula))
    positions = [part.position for result in results for part in result.walk() if isinstance(part, AffineDim)]
    dims = max(positions, default=-1) + 1
    return AffineMap.of(dims, inputs - dims, results)


def _build(builder: Builder, kind: type[MapOp], bound: BoundMap, compose: bool) -> StaticOrDynamic:
    if compose:
        bound = composition.compose(bound)
    results = bound.map.results
    constants = [result.constant for result in results if result.constant is not None]
    if len(constants) == len(results):
        return max(constants) if kind is Max else min(constants)
    if len(results) == 1 and isinstance(results[0], AffineVariable):
        return bound.operand(results[0])
    if kind is Apply and not can_apply(bound):  # as for the product of two induction variables
        kind = Min
    return builder.value(kind(bound.operands, map=bound.map))
