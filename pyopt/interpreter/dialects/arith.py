"""The ops of arith. What each computes for one element is shared with the folds."""

from collections.abc import Callable

import numpy as np

from pyopt.dialects import arith
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.meanings import declare_for_dialect, pure_meaning
from pyopt.interpreter.memory.regrouping import Regrouped
from pyopt.interpreter.values import Datum, constant_value
from pyopt.ir.shaped import MemRefType

declare_for_dialect("arith", elementwise)


@pure_meaning
def constant(op: arith.Constant) -> Callable[..., Datum]:
    value = constant_value(op, op.value)
    return lambda: value


@pure_meaning
def bitcast(op: arith.Bitcast) -> Callable[..., Datum]:
    """On a memref, it gives another view of the same memory."""
    if not isinstance(op.result.type, MemRefType):
        return elementwise(op)

    def reinterpreted(view: Datum) -> Datum:
        if isinstance(view, Poison):
            return view
        return view._replace(buffer=Regrouped(op, view._replace(offset=0), op.result.type.scalar))

    return reinterpreted


@pure_meaning
def select(op: arith.Select) -> Callable[..., Datum]:
    """One condition picks a whole value, of whatever type."""
    by_element = elementwise(op)

    def pick(condition: Datum, if_true: Datum, if_false: Datum) -> Datum:
        if isinstance(condition, int):
            return if_true if condition else if_false
        if isinstance(condition, Poison) and not isinstance(if_true, np.ndarray):
            return condition
        return by_element(condition, if_true, if_false)

    return pick
