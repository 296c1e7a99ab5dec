"""Constants, and the ops that move values into and out of structs and vectors."""

from collections.abc import Callable
from functools import partial
from itertools import cycle

from pyopt.dialects import llvm
from pyopt.dialects.arith.arithmetic import to_raw
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.memory import aggregates
from pyopt.interpreter.memory.pointers import zero_of
from pyopt.interpreter.values import Datum, constant_value, first_poison
from pyopt.ir.attributes import ArrayAttr, Attribute, StringAttr, TypedAttr, wrap
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, Type, i8


def constant_of(op: Op, attribute: Attribute, type: Type) -> Datum:
    """The type has the last word: an integer wraps to it, a float may give its bits, and one number fills it."""
    if isinstance(attribute, StringAttr):
        return tuple(wrap(byte, i8) for byte in attribute.value.encode(errors="surrogateescape"))
    if isinstance(attribute, ArrayAttr) and (members := aggregates.members_of(op, type)):
        return tuple(map(partial(constant_of, op), attribute.items, members))
    scalars, wanted = aggregates.lanes(constant_value(op, attribute)), type
    while isinstance(wanted, llvm.ArrayType):
        wanted = wanted.element
    assert isinstance(attribute, TypedAttr)
    given, wanted = attribute.value_type.scalar, wanted.scalar
    if isinstance(wanted, IntegerType):
        scalars = [wrap(to_raw(scalar, given), wanted) for scalar in scalars]
    return aggregates.assembled(op, type, cycle(scalars))


@pure_meaning
def constant(op: llvm.Constant) -> Callable[..., Datum]:
    value = constant_of(op, op.value, op.result.type)
    return lambda: value


@pure_meaning
def placeholder(op: llvm.Placeholder) -> Callable[..., Datum]:
    type, is_zero = op.result.type, isinstance(op, llvm.Zero | llvm.Null)
    value = zero_of(op, type) if is_zero else aggregates.blank(op, type, "it has no value")
    return lambda: value


@pure_meaning
def freeze(op: llvm.Freeze) -> Callable[..., Datum]:
    def frozen(value: Datum) -> Datum:
        if first_poison(value):
            raise Unsupported(op, "may give any value for poison, so there is no one result")
        return value

    return frozen


@pure_meaning
def select(op: llvm.Select) -> Callable[..., Datum]:
    return aggregates.selection(op)


@pure_meaning
def extract_value(op: llvm.ExtractValue) -> Callable[..., Datum]:
    position = op.position
    return lambda container: aggregates.extracted(container, position)


@pure_meaning
def insert_value(op: llvm.InsertValue) -> Callable[..., Datum]:
    position = op.position
    return lambda container, value: aggregates.inserted(container, position, value)


@pure_meaning
def extract_element(op: llvm.ExtractElement) -> Callable[..., Datum]:
    return lambda vector, position: aggregates.extracted_lane(op, vector, position)


@pure_meaning
def insert_element(op: llvm.InsertElement) -> Callable[..., Datum]:
    return lambda vector, value, position: aggregates.inserted_lane(op, vector, value, position)


@pure_meaning
def shuffle(op: llvm.ShuffleVector) -> Callable[..., Datum]:
    return lambda first, second: aggregates.shuffled(op, first, second, op.mask)


@pure_meaning
def bitcast(op: llvm.Bitcast | llvm.AddrSpaceCast) -> Callable[..., Datum]:
    return lambda value: aggregates.same_bits(op, value, op.source.type, op.result.type)
