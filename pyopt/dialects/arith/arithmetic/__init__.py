"""What each op of arith and math computes for one element. Folds and the interpreter share it.

    add = scalar_function(op)  # once for each op: this does the dispatching
    add(127, 1)                # -128 for an `arith.addi` of i8

Integers are kept as attributes keep them: signed, but 0 and 1 for `i1`. An `index` has 64 bits. Floats
are Python floats, rounded to their type. An op with two results gives a pair. `to_number` and `to_raw`
convert from and to what constants hold.

A call raises `PoisonResult` or `UndefinedBehaviour` where the op has no value. Operands that are poison
are the caller's business.
"""

from pyopt.dialects.arith.arithmetic import casts, floats, integers  # noqa: F401 (they define the rules)
from pyopt.dialects.arith.arithmetic.numbers import Number, to_number, to_raw
from pyopt.dialects.arith.arithmetic.rules import PoisonResult, ScalarFunction, UndefinedBehaviour, scalar_function

__all__ = ["Number", "PoisonResult", "ScalarFunction", "UndefinedBehaviour", "scalar_function", "to_number", "to_raw"]
