"""Addresses and accesses."""

from collections.abc import Iterator, Sequence

import z3

from pyopt.dialects import llvm
from pyopt.interpreter.encodings.vector.masks import conditions
from pyopt.interpreter.memory.aggregates import locate, size_of
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lanes_in, merged, poison_value, width_of
from pyopt.interpreter.symbolic.memory import Pointer, as_pointer
from pyopt.interpreter.symbolic.table import NoEncoding, encoding
from pyopt.interpreter.symbolic.terms import INDEX_WIDTH, Condition, all_of, as_bit, folded, index_constant, resized
from pyopt.ir.operation import Op
from pyopt.ir.types import Type

_Read = llvm.MaskedLoad | llvm.ExpandLoad
_Write = llvm.MaskedStore | llvm.CompressStore

_PLAIN = {"alignment", "nontemporal"}  # the attributes that an access may have


def into(op: Op, pointer: Pointer, type: Type, indices: Sequence[Lane]) -> Pointer:
    """From a value of the type to a member, to a member of that, and so on."""
    for index in indices:
        if isinstance(index.bits, z3.BitVecNumRef):
            distance, type = locate(op, type, index.bits.as_signed_long())
            pointer = pointer.moved(Lane(index_constant(1), index.poison), distance)
        else:
            size, type = locate(op, type, 1)
            pointer = pointer.moved(index, size)
    return pointer


@encoding
def element_pointer(op: llvm.GetElementPtr, frame: Frame) -> Pointer:
    """With a flag, it is taken to promise all that any flag does: to go forward, and to stay in the buffer."""
    base, *dynamic = frame.all(op.operands)
    if not (op.elem_type and isinstance(base, Pointer) and isinstance(op.result.type, llvm.PointerType)):
        raise NoEncoding("has no encoding on typed pointers, or on vectors of pointers")
    remaining = iter(dynamic)
    first, *rest = [Lane(index_constant(it)) if isinstance(it, int) else next(remaining) for it in op.indices or [0]]
    pointer = into(op, base.moved(first, size_of(op, op.elem_type)), op.elem_type, rest)
    if not op.no_wrap:
        return pointer
    is_forward = folded(z3.And(first.bits >= 0, base.offset <= pointer.offset))
    return pointer.poisoned(z3.Not(all_of(is_forward, pointer.offset <= base.buffer.last + 1)))


def _address(op: llvm.Load | llvm.Store | _Read | _Write, frame: Frame) -> Pointer:
    if others := [key for key in op.attributes.to_dict() if key not in _PLAIN]:
        raise NoEncoding(f"has no encoding with '{others[0]}'")
    return as_pointer(frame[op.address])


@encoding
def load(op: llvm.Load, frame: Frame) -> Symbolic:
    return _address(op, frame).load(frame, op.result.type)


@encoding
def store(op: llvm.Store, frame: Frame) -> None:
    _address(op, frame).store(frame, op.value.type, frame[op.value])


def _places(op: _Read | _Write, frame: Frame, element: Type) -> Iterator[tuple[Condition, Pointer]]:
    """Whether each lane is chosen, and where it lies."""
    if isinstance(op, llvm.MaskedScatter) or width_of(element) % 8:
        raise NoEncoding("has no encoding on vectors of pointers, or of packed lanes")
    pointer, is_packed = _address(op, frame), isinstance(op, llvm.ExpandLoad | llvm.CompressStore)
    for is_set in conditions(frame, op.mask):
        yield is_set, pointer
        step = resized(as_bit(is_set), INDEX_WIDTH, is_signed=False) if is_packed else index_constant(1)
        pointer = pointer.moved(Lane(step), size_of(op, element))


@encoding
def masked_read(op: _Read, frame: Frame) -> Symbolic:
    type = op.result.type
    lanes = lanes_in(frame[op.pass_through] if op.pass_through else poison_value(op, type))
    for position, (is_set, pointer) in enumerate(_places(op, frame, type.element)):
        with frame.under(is_set):
            lanes[position] = merged(is_set, pointer.load(frame, type.element), lanes[position])
    return from_lanes(op, type, lanes)


@encoding
def masked_write(op: _Write, frame: Frame) -> None:
    element = op.value.type.element
    for (is_set, pointer), lane in zip(_places(op, frame, element), lanes_in(frame[op.value]), strict=True):
        with frame.under(is_set):
            pointer.store(frame, element, lane)
