"""The intrinsics that have no counterpart in arith or math: those on memory, hints, and those with two results."""

import math as numbers
from collections.abc import Callable

from pyopt.dialects import llvm, math
from pyopt.dialects.arith.arithmetic.numbers import format_of, signed_view, unsigned_view
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.memory.aggregates import assembled, lanes
from pyopt.interpreter.memory.copying import copy_bytes
from pyopt.interpreter.memory.pointers import NULL, Pointer
from pyopt.interpreter.values import Datum, check_size, first_poison
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, i8

_OPERATIONS = {"add": int.__add__, "sub": int.__sub__, "mul": int.__mul__}


def _pairs(op: Op, compute: Callable[..., tuple[Datum, Datum]]) -> Callable[..., Datum]:
    """The meaning of an op that gives a struct of two, from what it gives for each lane."""

    def apply(*operands: Datum) -> Datum:
        scalars = zip(*map(lanes, operands), strict=True)
        pairs = [(poison, poison) if (poison := first_poison(*it)) else compute(*it) for it in scalars]
        return assembled(op, op.result.type, (pair[member] for member in (0, 1) for pair in pairs))

    return apply


@pure_meaning
def with_overflow(op: llvm.WithOverflow) -> Callable[..., Datum]:
    name, type = op.name.split(".")[2], op.lhs.type.scalar
    assert isinstance(type, IntegerType)
    view = (signed_view if name[0] == "s" else unsigned_view)(type)

    def compute(lhs: int, rhs: int) -> tuple[int, int]:
        exact = _OPERATIONS[name[1:]](view(lhs), view(rhs))
        return wrap(exact, type), int(view(wrap(exact, type)) != exact)

    return _pairs(op, compute)


@pure_meaning
def sine_and_cosine(op: llvm.SinCos) -> Callable[..., Datum]:
    sine, cosine = (borrow(op, kind, (), op.source.type) for kind in (math.Sin, math.Cos))
    return _pairs(op, lambda angle: (sine(angle), cosine(angle)))


@pure_meaning
def is_in_class(op: llvm.IsFPClass) -> Callable[..., Datum]:
    least_normal, masks = 2.0 ** (1 - format_of(op.source.type).bias), llvm.FLOAT_CLASSES
    if op.classes & masks["nan"] not in (0, masks["nan"]):
        raise Unsupported(op, "has no meaning yet for one kind of NaN alone")

    def test(number: float) -> int:
        if numbers.isnan(number):
            return int(bool(op.classes & masks["nan"]))
        size = abs(number)
        name = (
            "infinite" if size == numbers.inf else "normal" if size >= least_normal else "subnormal" if size else "zero"
        )
        negative = masks[name] & -masks[name]
        return int(bool(op.classes & (negative if numbers.copysign(1, number) < 0 else masks[name] - negative)))

    return elementwise(op, test)


@pure_meaning
def expect(op: llvm.Expect) -> Callable[..., Datum]:
    return lambda value, _: value


@meaning
def assume(op: llvm.Assume, frame: Frame) -> None:
    """What its bundles promise is not checked."""
    if not frame.integer(op.condition):
        raise Undefined(op, "assumes a condition that is false")


@meaning
def trap(op: llvm.Trap, frame: Frame) -> None:
    raise Undefined(op, "stops the program")


@meaning
def hint(op: llvm.Prefetch | llvm.LifetimeStart | llvm.LifetimeEnd | llvm.StackRestore | llvm.Fence, _: Frame) -> None:
    pass


@meaning
def stack_save(op: llvm.StackSave, frame: Frame) -> Pointer:
    return NULL


@meaning
def copy(op: llvm.Memcpy | llvm.Memmove, frame: Frame) -> None:
    target, origin, count = frame.defined(op.target), frame.defined(op.source), frame.integer(op.length)
    if (
        isinstance(op, llvm.Memcpy)
        and target.buffer is origin.buffer
        and 0 < abs(target.offset - origin.offset) < count
    ):
        raise Undefined(op, "copies between places that overlap")
    copy_bytes(op, frame, target, origin, count)


@meaning
def fill(op: llvm.Memset, frame: Frame) -> None:
    target, count = frame.defined(op.target), frame.integer(op.length)
    check_size(op, [count])
    frame.machine.spend(op, count)
    for distance in range(count):
        (target + distance).store(op, frame.stamp, i8, frame[op.value])


@meaning
def compare_and_exchange(op: llvm.CmpXchg, frame: Frame) -> Datum:
    pointer, expected = frame.defined(op.address), frame.defined(op.expected)
    old = pointer.load(op, None, op.value.type)
    if poison := first_poison(old):
        raise poison.reaching(op)
    is_expected = old.is_same(expected) if isinstance(old, Pointer) else old == expected
    if is_expected:
        pointer.store(op, None, op.value.type, frame[op.value])
    return old, int(is_expected)
