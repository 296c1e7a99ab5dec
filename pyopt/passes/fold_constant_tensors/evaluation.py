"""Runs ops on constants in the interpreter."""

from collections.abc import Sequence

from pyopt.dialects import func
from pyopt.dialects.arith.arithmetic import to_raw
from pyopt.interpreter.calling.functions import run_function
from pyopt.interpreter.faults import Fault
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.values import Array, first_poison, stored_dtype
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import FunctionType, ScalarType, Type
from pyopt.rewrite.rewriter import Rewriter

_MOST_STEPS = 300_000  # about a second


def evaluate(ops: Sequence[Op]) -> list[Attribute] | None:
    """The results of the last op, if they are defined."""
    block, types = Block(), ops[-1].result_types
    copies: dict[Value, Value] = {}
    for op in ops:
        block.insert(op.clone(copies))
    block.insert(func.Return([copies[result] for result in ops[-1].results]))
    function = func.Func(sym_name="constants", function_type=FunctionType((), types), body=Region(block))
    try:
        arrays = run_function(function, [], Machine(_MOST_STEPS))
    except Fault:
        return None
    finally:
        Rewriter().erase(function)
    if first_poison(*arrays) or not all(isinstance(type.scalar, ScalarType) for type in types):
        return None
    return [_constant(array, type) for array, type in zip(arrays, types, strict=True)]


def _constant(array: Array, type: Type) -> Attribute:
    assert isinstance(type, TensorType)
    if (dtype := stored_dtype(type.element)) is None:
        return DenseAttr(type, tuple(to_raw(number, type.element) for number in array.ravel().tolist()))
    return DenseAttr(type, array.astype(dtype).tobytes())
