"""Folds of the math dialect."""

import math

from pyopt.dialects import math as ops
from pyopt.dialects.arith.canonicalize.constants import evaluate
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import splat_of
from pyopt.ir.operation import Op
from pyopt.ir.types import f32, f64
from pyopt.rewrite.folding import Folded, fold

_Exact = ops.AbsF | ops.Ceil | ops.Floor | ops.RoundEven | ops.CopySign
_LOWEST_FOLDED: dict[type[Op], float] = {ops.Log: 0.0, ops.Log2: 0.0, ops.Log10: 0.0, ops.Sqrt: 0.0, ops.Log1p: -1.0}


@fold
def function_of_integer_constants(op: ops.IntegerUnary | ops.IPowI) -> Folded:
    return evaluate(op)


@fold
def function_of_float_constants(op: ops.Unary | ops.Binary) -> Folded:
    """As in mlir-opt, most fold only in f32 and f64, some never do, and logarithms and roots not of negatives."""
    if isinstance(op, ops.Cbrt | ops.Rsqrt):
        return None
    lowest = _LOWEST_FOLDED.get(type(op))

    def is_foldable(value: float, *_: object) -> bool:
        in_domain = lowest is None or math.copysign(1, value - lowest) > 0
        return in_domain and (isinstance(op, _Exact) or op.result.type.scalar in (f32, f64))

    return evaluate(op, only_if=is_foldable)


@fold
def class_of_splat(op: ops.Classification) -> Folded:
    return evaluate(op) if splat_of(constant_of(op.source)) else None
