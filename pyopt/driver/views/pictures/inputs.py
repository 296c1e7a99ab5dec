"""The inputs on which a function is run for its picture."""

from collections.abc import Mapping

import numpy as np

from pyopt.checking.plans import Plan
from pyopt.checking.sampling import Hints, Limits, Sampler
from pyopt.checking.trials import Trial
from pyopt.interpreter.calling.calls import input_types
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.values import Datum, poison_of
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType
from pyopt.ir.types import i32, i64, index

_DYNAMIC_SIZE = 40
_BLANK = "the input has no data"


def made_up_inputs(function: FunctionLike) -> dict[str, Datum]:
    sampler = Sampler(Hints(function), Plan(size=_DYNAMIC_SIZE), Limits())
    return Trial(function, sampler).fresh_inputs(function)


def blank_inputs(function: FunctionLike) -> dict[str, Datum]:
    """All is poison but for sizes. So if a run ends well, it would write the same elements on any other data."""
    hints = Hints(function)
    inputs: dict[str, Datum] = {}

    def size_of(size: Value | Dimension | None) -> int:
        return fixed if isinstance(fixed := hints.group_of(size), int) else _DYNAMIC_SIZE

    arguments = iter(function.body.arguments[: len(function.signature.inputs)])
    for name, type in input_types(function).items():
        argument = next(arguments, None)
        sizes = enumerate(type.shape if isinstance(type, ShapedType) else ())
        shape = tuple(size_of(argument and Dimension(argument, axis)) if it is None else it for axis, it in sizes)
        if isinstance(type, MemRefType):
            inputs[name] = View.allocate(function, shape, type.element, type.strided)
        elif isinstance(type, TensorType):
            inputs[name] = poison_of(function, TensorType(shape, type.element), _BLANK)
        else:
            inputs[name] = size_of(argument) if type in (index, i32, i64) else poison_of(function, type, _BLANK)
    return inputs


def assumed_sizes(function: FunctionLike, inputs: Mapping[str, Datum]) -> list[str]:
    """Says which numbers the function leaves open, and what they were taken to be."""
    said = []
    for name, type in input_types(function).items():
        is_static = isinstance(type, ShapedType) and type.is_static
        if isinstance(given := inputs[name], View | np.ndarray) and not is_static:
            said.append(f"{name} has {times(given.shape)} elements")
        elif isinstance(given, int):
            said.append(f"{name} is {given}")
    return said


def times(extents: tuple[int, ...]) -> str:
    return "\N{MULTIPLICATION SIGN}".join(map(str, extents)) or "1"
