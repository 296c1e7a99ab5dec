"""Checks that a function gets distinct buffers where it demands them."""

from collections.abc import Sequence

import numpy as np

from pyopt.analysis.aliasing import Aliasing, overlap_message
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op


def overlap(one: Datum, other: Datum) -> bool:
    """Whether the two are memrefs with an element in common."""
    is_shared = isinstance(one, View) and isinstance(other, View) and one.buffer is other.buffer
    return is_shared and bool(np.intersect1d(one.addresses(), other.addresses()).size)


def check_distinct_buffers(launcher: Op, function: FunctionLike, arguments: Sequence[Datum]) -> None:
    buffers = [argument.buffer for argument in arguments if isinstance(argument, View)]
    if len(set(buffers)) == len(buffers):
        return
    for first, second in Aliasing(function).distinct_arguments(function):
        if overlap(arguments[first], arguments[second]):
            raise Undefined(launcher, overlap_message(function, first, second))
