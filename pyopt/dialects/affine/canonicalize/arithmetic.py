"""Simplifies `affine.apply`, `affine.min` and `affine.max`."""

from pyopt.dialects import ub
from pyopt.dialects.affine.arithmetic import Apply, Max, Min, can_apply
from pyopt.dialects.affine.bound_map import BoundMap, concatenate
from pyopt.dialects.affine.canonicalize.loop_ranges import simplify_divisions
from pyopt.dialects.affine.composition import compose, tidy
from pyopt.dialects.affine.validity import is_only_dimension
from pyopt.editions import Change
from pyopt.ir.affine_expr import AffineBinary, AffineExpr, AffineSymbol, AffineVariable, as_expr
from pyopt.ir.affine_simplify import coefficients
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.releases import follows

MERGED_EXTREMA = Change("2021-03-24", "nested minima and maxima are merged")
SORTED_EXTREMA = Change("2022-03-22", "minima and maxima have sorted results, and more than one")
POISONED_DIVISIONS = Change("2023-11-19", "an undefined affine division folds to poison")


def simplified(bound: BoundMap) -> BoundMap:
    """Composed, and with the divisions carried out that the ranges of induction variables decide."""
    bound = tidy(compose(bound))
    return bound.with_results([simplify_divisions(result, bound) for result in bound.map.results])


@fold
def fold_apply(op: Apply) -> Folded:
    if isinstance(result := op.map.results[0], AffineVariable):
        return op.bound_map.operand(result)
    (value,) = op.map.evaluate([integer_of(operand) for operand in op.operands])
    return None if value is None else IntegerAttr(value, index)


@fold(needs=POISONED_DIVISIONS)
def undefined_division(op: Apply) -> Folded:
    inputs = [integer_of(operand) for operand in op.operands]

    def is_known(expr: AffineExpr) -> bool:
        return expr.evaluate(inputs[: op.map.dims], inputs[op.map.dims :]) is not None

    for part in op.map.results[0].walk():
        match part:
            case AffineBinary("floordiv" | "ceildiv" | "mod", left, right) if (right.constant or 0) <= 0:
                if is_known(right) and is_known(left) and not is_known(part):
                    return ub.POISON
    return None


@fold
def fold_extremum(op: Min | Max) -> Folded:
    """Evaluates the results that depend on constants alone. The operands stay."""
    values = op.map.evaluate([integer_of(operand) for operand in op.operands])
    known = [value for value in values if value is not None]
    if len(known) == len(values):
        return IntegerAttr(min(known) if isinstance(op, Min) else max(known), index)
    if op.map.results == (AffineSymbol(0),) and follows(SORTED_EXTREMA):
        return op.bound_map.symbols[0]
    results = tuple(old if value is None else as_expr(value) for old, value in zip(op.map.results, values, strict=True))
    if results == op.map.results:
        return None
    op.map = op.map.replace(results=results)
    return op


@canonicalization(since=SORTED_EXTREMA)
def extremum_of_one(op: Min | Max) -> Op | None:
    if len(op.map.results) != 1 or any(map(is_only_dimension, op.bound_map.symbols)):
        return None
    return Apply(op.operands, map=op.map)


@canonicalization(since=MERGED_EXTREMA)
def drop_repeated_results(op: Min | Max) -> Op | None:
    results = tuple(dict.fromkeys(op.map.results))
    return None if results == op.map.results else type(op)(op.operands, map=op.map.replace(results=results))


@canonicalization(since=MERGED_EXTREMA)
def merge_nested_extrema(op: Min | Max) -> Op | None:
    """`min(a, min(b, c))` is `min(a, b, c)`."""
    kept, nested = [], []
    for result in op.map.results:
        inner = op.bound_map.operand(result).owner if isinstance(result, AffineVariable) else None
        if isinstance(inner, type(op)) and inner is not op:
            nested.append(inner.bound_map)
        else:
            kept.append(result)
    if not nested:
        return None
    merged = concatenate([op.bound_map.with_results(kept), *nested], share_operands=False)
    return type(op)(merged.operands, map=merged.map)


@canonicalization
def compose_map(op: Apply | Min | Max) -> Op | None:
    bound = simplified(op.bound_map)
    if isinstance(op, Apply) and not can_apply(bound):  # other rewrites have made a symbol an induction variable
        return Min(bound.operands, map=bound.map)
    return None if bound == op.bound_map else type(op)(bound.operands, map=bound.map)


@canonicalization(since=SORTED_EXTREMA)
def sort_results(op: Min | Max) -> Op | None:
    """Orders plain sums by their coefficients, so that equal extrema look the same."""
    keys = {result: coefficients(result, op.map.variables) for result in op.map.results}
    if None in keys.values():
        return None
    results = tuple(sorted(op.map.results, key=lambda result: keys[result] or []))
    return None if results == op.map.results else type(op)(op.operands, map=op.map.replace(results=results))
