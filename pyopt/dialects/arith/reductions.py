"""The ops of arith as reductions use them."""

import math

from pyopt.dialects import arith
from pyopt.ir.operation import Op
from pyopt.ir.types import Type

# The words of `memref.atomic_rmw` and `affine.parallel`, less `assign`, which no op does.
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
_NEUTRAL: dict[type[Op], float] = {
    arith.AddF: -0.0,
    arith.MulF: 1.0,
    arith.MaximumF: -math.inf,
    arith.MinimumF: math.inf,
    arith.MaxNumF: math.nan,
    arith.MinNumF: math.nan,
    arith.MulI: 1,
    arith.AndI: -1,
    arith.MinUI: -1,
}


def neutral_element(kind: type[Op], type: Type) -> float:
    """The number that leaves as it was whatever an op of this kind combines it with."""
    if kind in (arith.MaxSI, arith.MinSI):
        sign_bit = (1 << arith.element_width(type)) // 2
        return -sign_bit if kind is arith.MaxSI else sign_bit - 1
    return _NEUTRAL.get(kind, 0)
