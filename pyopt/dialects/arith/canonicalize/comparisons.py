"""Comparisons of integers and of floats."""

import math

from pyopt.dialects import arith
from pyopt.dialects.arith import CmpF, CmpI, element_width
from pyopt.dialects.arith.arithmetic.numbers import exceeds_double, format_of
from pyopt.dialects.arith.canonicalize.bits import narrow_operands
from pyopt.dialects.arith.canonicalize.constants import evaluate, filled, is_integer
from pyopt.dialects.arith.predicates import mirrored, negated
from pyopt.dialects.ub import is_poison
from pyopt.editions.history import ARITH_DIALECT
from pyopt.ir.attributes import FALSE, TRUE, FloatAttr
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def comparison_with_itself(op: CmpI) -> Folded:
    return filled(op.predicate.endswith(("eq", "le", "ge")), op.result.type) if op.lhs is op.rhs else None


@fold
def comparison_of_boolean(op: CmpI) -> Value | None:
    """b != 0 and b == 1 are b. The first also looks through an extension."""
    if op.predicate == "ne" and is_integer(op.rhs, 0):
        owner = op.lhs.owner
        tested = owner.source if isinstance(owner, arith.ExtSI | arith.ExtUI) else op.lhs
    elif op.predicate == "eq" and is_integer(op.rhs, 1):
        tested = op.lhs
    else:
        return None
    return tested if tested.type is op.result.type else None


@fold(since=ARITH_DIALECT)
def constant_goes_right(op: CmpI) -> Op | None:
    if not constant_of(op.lhs) or constant_of(op.rhs):
        return None
    op.set_operands(reversed(op.operands))
    op.predicate = mirrored(op.predicate)
    return op


@fold
def comparison_of_integer_constants(op: CmpI) -> Folded:
    return None if any(map(is_poison, op.operands)) else evaluate(op)


@fold
def comparison_of_float_constants(op: CmpF) -> Folded:
    """Only scalars fold, as in mlir-opt. One NaN is enough to decide."""
    known = [constant for constant in map(constant_of, op.operands) if isinstance(constant, FloatAttr)]
    if any(math.isnan(constant.value) for constant in known):
        return TRUE if op.predicate.startswith("u") or op.predicate == "true" else FALSE
    return evaluate(op) if len(known) == 2 else None


@canonicalization
def negated_comparison(op: arith.XOrI) -> Op | None:
    inner = op.lhs.owner
    if isinstance(inner, CmpI) and integer_of(op.rhs) == 1:
        return CmpI(inner.lhs, inner.rhs, predicate=negated(inner.predicate))
    return None


@canonicalization
def equality_of_extensions(op: CmpI) -> Op | None:
    if op.predicate not in ("eq", "ne") or not (narrow := narrow_operands(op)):
        return None
    extension, rhs = narrow
    return CmpI(extension.source, rhs, predicate=op.predicate)


@canonicalization
def converted_integer_against_constant(op: CmpF, rewriter: Rewriter) -> Op | Value | None:
    """Compares the integer itself: `sitofp(n) < 4.4` is `n <= 4`."""
    conversion, bound = op.lhs.owner, constant_of(op.rhs)
    if not isinstance(conversion, arith.IntegerToFloat) or not isinstance(bound, FloatAttr):
        return None
    if not _compares_exactly(conversion, bound) or op.predicate in ("true", "false"):
        return None
    if op.predicate in ("ord", "uno"):
        return rewriter.constant(op.predicate == "ord", i1)
    signed, count = isinstance(conversion, arith.SIToFP), 1 << element_width(conversion.source.type)
    least = -count // 2 if signed else 0
    relation, limit = op.predicate[1:], bound.value
    if not least <= limit <= least + count - 1:
        always_true = ("ne", "gt", "ge") if limit < least else ("ne", "lt", "le")
        return rewriter.constant(relation in always_true, i1)
    whole = math.trunc(limit)
    if whole != limit:
        if relation in ("eq", "ne"):
            return rewriter.constant(relation == "ne", i1)
        below, above = ("le", "gt") if limit > 0 else ("lt", "ge")
        relation = below if relation in ("lt", "le") else above
    predicate = relation if relation in ("eq", "ne") else ("s" if signed else "u") + relation
    return CmpI(conversion.source, rewriter.constant(whole, conversion.source.type), predicate=predicate)


def _compares_exactly(conversion: arith.IntegerToFloat, bound: FloatAttr) -> bool:
    """Whether rounding the integer can't carry it onto the bound or across it."""
    format = format_of(bound.type)
    if format.specials != "ieee" or exceeds_double(bound.type) or math.isnan(bound.value):
        return False
    digits = conversion.magnitude_bits
    if digits <= format.fraction_bits + 1:
        return True
    if math.isinf(bound.value):
        return digits <= format.bias
    exponent = math.frexp(bound.value)[1] - 1
    return exponent <= format.fraction_bits or exponent > digits
