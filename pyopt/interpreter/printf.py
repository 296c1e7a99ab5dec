"""`printf` in a kernel, before and after its lowering."""

from collections.abc import Sequence

from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import first_poison
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType, f64, i8
from pyopt.support.c_format import Conversion, check_arguments, conversions_in, formatted


def string_at(op: Op, pointer: Pointer) -> str:
    data = bytearray()
    while byte := (pointer + len(data)).load(op, None, i8):
        if isinstance(byte, Poison):
            raise byte.reaching(op)
        data.append(byte % 256)
    return data.decode(errors="surrogateescape")


def print_values(op: Op, frame: Frame, format: str, values: Sequence[Value]) -> None:
    _conversions(op, format)
    try:
        check_arguments(format, [isinstance(value.type, FloatType) for value in values])
    except ValueError as reason:
        raise Undefined(op, f"is undefined: {reason}") from None
    frame.machine.output.write(formatted(format, map(frame.defined, values)))


def print_buffer(op: Op, frame: Frame, format: str, arguments: Pointer) -> None:
    """CUDA's `vprintf`, whose arguments lie in memory, each aligned to its size."""
    numbers, offset = [], 0
    for conversion in _conversions(op, format):
        size = conversion.passed_bits // 8
        offset += -offset % size
        numbers.append((arguments + offset).load(op, None, f64 if conversion.is_float else IntegerType(8 * size)))
        offset += size
    if poison := first_poison(*numbers):
        raise poison.reaching(op)
    frame.machine.output.write(formatted(format, numbers))


def _conversions(op: Op, format: str) -> list[Conversion]:
    try:
        return conversions_in(format)
    except ValueError as reason:
        raise Unsupported(op, f"has no meaning yet: {reason}") from None
