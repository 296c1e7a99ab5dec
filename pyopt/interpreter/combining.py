"""Lends the meanings of arith's ops to the reductions and atomics that name them by a word."""

import math
from collections.abc import Callable

from pyopt.dialects import arith
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import wrap
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.types import IndexType, IntegerType, Type
from pyopt.support.memo import memoized

ATOMIC_KINDS: dict[str, type[Op]] = {
    "addf": arith.AddF,
    "addi": arith.AddI,
    "andi": arith.AndI,
    "maximumf": arith.MaximumF,
    "maxnumf": arith.MaxNumF,
    "maxs": arith.MaxSI,
    "maxu": arith.MaxUI,
    "minimumf": arith.MinimumF,
    "minnumf": arith.MinNumF,
    "mins": arith.MinSI,
    "minu": arith.MinUI,
    "mulf": arith.MulF,
    "muli": arith.MulI,
    "ori": arith.OrI,
    "xori": arith.XOrI,
}
_NEUTRAL_INTEGERS: dict[object, int] = {arith.MulI: 1, arith.AndI: -1, arith.MinUI: -1}
_NEUTRAL_FLOATS: dict[object, float] = {
    arith.MulF: 1.0,
    arith.MaximumF: -math.inf,
    arith.MinimumF: math.inf,
    arith.MaxNumF: math.nan,
    arith.MinNumF: math.nan,
}


@memoized
def function_of(kind: type[Op], *operands: Type) -> Callable[..., Datum]:
    """What an op of this kind computes, on scalars and arrays. It must be one that is defined everywhere."""
    return elementwise(kind(*Block(operands).arguments))


def atomic_function(kind: str, type: Type) -> Callable[..., Datum]:
    """The new value, from the old one and an update."""
    return (lambda old, update: update) if kind == "assign" else function_of(ATOMIC_KINDS[kind], type, type)


def neutral_element(kind: type[Op] | None, type: Type) -> Datum:
    """What a reduction over nothing gives."""
    if not isinstance(type, IntegerType | IndexType):
        return _NEUTRAL_FLOATS.get(kind, 0.0)
    least = -(1 << type.bit_width - 1)
    signed_extremes: dict[object, int] = {arith.MaxSI: least, arith.MinSI: ~least}
    return wrap((_NEUTRAL_INTEGERS | signed_extremes).get(kind, 0), type)
