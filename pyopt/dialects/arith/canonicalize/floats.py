"""Float arithmetic. Each identity here also holds for NaNs, infinities and both zeros, unless flags excuse it."""

import math

from pyopt.dialects import arith
from pyopt.dialects.arith.canonicalize.constants import evaluate, is_float, uniform_float
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization

_NEUTRAL: dict[type[Op], float] = {
    arith.AddF: -0.0,
    arith.SubF: 0.0,
    arith.MulF: 1.0,
    arith.DivF: 1.0,
    arith.MaximumF: -math.inf,
    arith.MinimumF: math.inf,
}


@fold
def neutral_operand(op: arith.FloatBinary) -> Value | None:
    neutral = _NEUTRAL.get(type(op))
    return op.lhs if neutral is not None and is_float(op.rhs, neutral) else None


@fold
def extreme_of_equals(op: arith.MaximumF | arith.MinimumF | arith.MaxNumF | arith.MinNumF) -> Value | None:
    return op.lhs if op.lhs is op.rhs else None


@fold
def number_beats_nan(op: arith.MaxNumF | arith.MinNumF) -> Value | None:
    constant = uniform_float(op.rhs)
    return op.lhs if constant and math.isnan(constant.value) else None


@fold
def fast_product_with_zero(op: arith.MulF) -> Value | None:
    is_fast = "nnan" in op.fastmath and "nsz" in op.fastmath
    return op.rhs if is_fast and (is_float(op.rhs, 0.0) or is_float(op.rhs, -0.0)) else None


@fold
def double_negation(op: arith.NegF) -> Value | None:
    return op.source.owner.source if isinstance(op.source.owner, arith.NegF) else None


@fold
def arithmetic_of_constants(op: arith.FloatBinary | arith.NegF) -> Folded:
    return evaluate(op)


@canonicalization
def cancelling_signs(op: arith.MulF | arith.DivF) -> Op | None:
    """-x * -y is x * y."""
    match op.lhs.owner, op.rhs.owner:
        case arith.NegF(source=lhs), arith.NegF(source=rhs):
            return type(op)(lhs, rhs, fastmath=op.fastmath)
    return None
