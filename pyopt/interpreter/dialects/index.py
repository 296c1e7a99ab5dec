"""The ops of the index dialect, with an index of 64 bits."""

from collections.abc import Callable

from pyopt.dialects import dlti, index
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.values import Datum
from pyopt.ir.types import index as index_type


@pure_meaning
def arithmetic(op: index.Binary | index.Cmp | index.Cast) -> Callable[..., Datum]:
    return elementwise(op)


@pure_meaning
def constant(op: index.Constant | index.BoolConstant) -> Callable[..., Datum]:
    number = op.value.value
    return lambda: number


@pure_meaning
def size(op: index.SizeOf) -> Callable[..., Datum]:
    return lambda: dlti.index_width(op) or index_type.bit_width
