"""Simplifies `affine.apply`, `affine.min` and `affine.max`."""

from pyopt.dialects.affine.arithmetic import Apply, Max, Min
from pyopt.dialects.affine.composition import compose
from pyopt.ir.affine_expr import AffineVariable, as_expr
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, folder
from pyopt.rewrite.patterns import canonicalization


@folder
def fold_apply(op: Apply) -> Folded:
    if isinstance(result := op.map.results[0], AffineVariable):
        return op.bound_map.operand(result)
    (value,) = op.map.evaluate([integer_of(operand) for operand in op.operands])
    return None if value is None else IntegerAttr(value, index)


@folder
def fold_extremum(op: Min | Max) -> Folded:
    """Evaluates the results that depend on constants alone. The operands stay."""
    values = op.map.evaluate([integer_of(operand) for operand in op.operands])
    known = [value for value in values if value is not None]
    if len(known) == len(values):
        return IntegerAttr(min(known) if isinstance(op, Min) else max(known), index)
    results = tuple(old if value is None else as_expr(value) for old, value in zip(op.map.results, values, strict=True))
    if results == op.map.results:
        return None
    op.map = op.map.replace(results=results)
    return op


@canonicalization
def compose_map(op: Apply | Min | Max) -> Op | None:
    composed = compose(op.bound_map)
    return None if composed == op.bound_map else type(op)(composed.operands, map=composed.map)
