"""A first pass. Try: pyopt --load examples/mul_to_shift.py examples/area.mlir --mul-to-shift"""

import pyopt
from pyopt.dialects import arith, func


def multiply_by_power_of_two(op: arith.MulI, rewriter: pyopt.Rewriter) -> pyopt.Op | None:
    factor = pyopt.number_of(op.rhs)
    if not isinstance(factor, int) or factor < 2 or factor.bit_count() != 1:
        return None
    distance = rewriter.constant(factor.bit_length() - 1, op.result.type)
    return arith.ShLI(op.lhs, distance)


@pyopt.define_pass
def mul_to_shift(function: func.Func) -> None:
    """Turns multiplications by powers of two into shifts."""
    pyopt.apply_patterns(function, multiply_by_power_of_two)
