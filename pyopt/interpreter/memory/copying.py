"""Copies bytes from one pointer to another."""

import numpy as np

from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import check_size
from pyopt.ir.operation import Op
from pyopt.ir.types import i8


def copy_bytes(op: Op, frame: Frame, target: Pointer, origin: Pointer, count: int) -> None:
    """Whole elements are moved as they are, which keeps the pointers among them."""
    if count < 0:
        raise Undefined(op, f"copies {count} bytes")
    check_size(op, [count])
    frame.machine.spend(op, count // 4)
    size = size_of(op, origin.element)
    if origin.element is target.element and not any(it % size for it in (origin.offset, target.offset, count)):
        steps = np.arange(count // size)
        if steps.size:
            elements = origin.buffer.read(op, frame.stamp, steps + origin.offset // size)
            target.buffer.write(op, frame.stamp, steps + target.offset // size, elements)
        return
    unit = max((origin.element.scalar, target.element.scalar), key=lambda type: size_of(op, type))
    unit = i8 if count % size_of(op, unit) else unit
    starts = range(0, count, size_of(op, unit))
    for start, value in zip(starts, [(origin + at).load(op, frame.stamp, unit) for at in starts], strict=True):
        (target + start).store(op, frame.stamp, unit, value)
