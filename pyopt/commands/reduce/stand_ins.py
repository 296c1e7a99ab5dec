"""Finds values to take the place of those that are dropped."""

from collections.abc import Callable, Iterator, Sequence

from pyopt.ir.attributes import NO_ATTRIBUTES
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, VectorType
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.ir.types import FloatType, FunctionType, IndexType, IntegerType, Type

Supplier = Callable[[Op, Type], Value | None]  # a value of the type that the op could use


def first_operand(op: Op, type: Type) -> Value | None:
    return next((operand for operand in op.operands if operand.type is type), None)


def last_operand(op: Op, type: Type) -> Value | None:
    return next((operand for operand in reversed(op.operands) if operand.type is type), None)


def nearest_value(op: Op, type: Type) -> Value | None:
    return next((value for value in _values_before(op) if value.type is type), None)


def _values_before(op: Op) -> Iterator[Value]:
    for inner in (op, *op.ancestors()):
        if not inner.parent or (inner is not op and inner.has(IsolatedFromAbove)):
            return
        earlier = inner.prev
        while earlier:
            yield from earlier.results
            earlier = earlier.prev
        yield from inner.block.arguments


def constant(op: Op, type: Type) -> Value | None:
    """One, since zero is no divisor or step, and hides a wrong factor."""
    is_static = isinstance(type, VectorType | TensorType) and None not in type.shape
    if isinstance(type.scalar if is_static else type, IntegerType | IndexType | FloatType):
        return Builder.before(op).constant(1, type)
    return None


def new_argument(op: Op, type: Type) -> Value | None:
    function = next((outer for outer in op.ancestors() if outer.has(IsolatedFromAbove)), None)
    if not isinstance(function, FunctionLike) or not has_plain_signature(function):
        return None
    function.function_type = FunctionType((*function.signature.inputs, type), function.signature.results)
    function.arg_attrs = function.arg_attrs and (*function.arg_attrs, NO_ATTRIBUTES)
    return function.body.entry.add_argument(type)


def has_plain_signature(function: FunctionLike) -> bool:
    return function.function_type is function.signature and function.entry_types == function.signature.inputs


def replace_uses(values: Sequence[Value], place: Op, preferred: Supplier = first_operand) -> bool:
    """Gives the users of the values others that are visible at `place`, and says whether all have one."""
    for value in values:
        for supplier in (preferred, nearest_value, constant, new_argument):
            if value.users and (stand_in := supplier(place, value.type)):
                value.replace_uses(stand_in)
    return not any(value.users for value in values)


def drop(op: Op, preferred: Supplier = first_operand) -> None:
    if op.parent and replace_uses(op.results, op, preferred):
        op.erase()
