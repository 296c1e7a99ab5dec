"""Buffers and views."""

from collections.abc import Sequence
from dataclasses import replace

import z3

from pyopt.dialects import memref
from pyopt.dialects._shaped.slice_ops import SliceOp
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, first_that_holds
from pyopt.interpreter.symbolic.memory import ZERO, Space, View
from pyopt.interpreter.symbolic.table import NoEncoding, encoding
from pyopt.interpreter.symbolic.tensors import points_of, shaped
from pyopt.interpreter.symbolic.terms import (
    FALSE,
    INDEX_WIDTH,
    TRUE,
    Bits,
    all_of,
    any_of,
    folded,
    index_constant,
    is_below,
    is_constant,
    negated,
    resized,
)
from pyopt.ir.shaped import MemRefType, ShapedType
from pyopt.ir.traits import StackAllocation
from pyopt.ir.types import Type
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory


@encoding
def alloc(op: memref.Allocation, frame: Frame) -> View:
    type, dynamic = op.result.type, iter(frame.integers(op.dynamic_sizes))
    if type.layout is not None or is_workgroup_memory(op.result):
        raise NoEncoding("has no encoding with a layout, or in workgroup memory")
    shape = [next(dynamic) if size is None else index_constant(size) for size in type.shape]
    frame.undefined_if(any_of(*(folded(size < 0) for size in shape)))
    view = View.whole(op, type, Space.uninitialized(op, type.element.scalar), ZERO, shape)
    if op.has(StackAllocation):
        frame.stack.append(view.buffer)
    else:
        frame.run.allocated[view.buffer] = frame.reach
    return view


@encoding
def dealloc(op: memref.Dealloc, frame: Frame) -> None:
    buffer, freed = frame[op.memref].buffer, frame.run.freed
    if buffer not in frame.run.allocated:
        raise NoEncoding("has no encoding on a buffer that the function didn't allocate on the heap")
    frame.undefined_if(freed.get(buffer, FALSE))
    freed[buffer] = any_of(freed.get(buffer, FALSE), frame.reach)


@encoding
def load(op: memref.Load, frame: Frame) -> Symbolic:
    return frame[op.memref].load(frame, frame.integers(op.indices))


@encoding
def store(op: memref.Store, frame: Frame) -> None:
    frame[op.memref].store(frame, frame.integers(op.indices), frame[op.value])


@encoding
def copy(op: memref.Copy, frame: Frame) -> None:
    origin, target = frame.all(op.operands)
    if not all(map(is_constant, origin.shape)):
        raise NoEncoding("has a size that is not fixed")
    frame.undefined_if(any_of(*(folded(one != other) for one, other in zip(origin.shape, target.shape, strict=True))))
    points = [list(map(index_constant, point)) for point in points_of([size.as_long() for size in origin.shape])]
    for point, element in zip(points, [origin.load(frame, point) for point in points], strict=True):
        target.store(frame, point, element)
    if origin.buffer.space is target.buffer.space:
        frame.run.spend(len(points) ** 2)
        read, written = ([it.buffer.base + it.position(at) * it.cells(op) for at in points] for it in (origin, target))
        for place, own in zip(read, written, strict=True):
            overlaps = [z3.ULT(place - other + (origin.cells(op) - 1), 2 * origin.cells(op) - 1) for other in written]
            frame.undefined_if(folded(z3.And(place != own, z3.Or(overlaps))))


@encoding
def dim(op: memref.Dim, frame: Frame) -> Lane:
    return size_along(frame, shaped(frame, op.source).shape, *frame.integers([op.index]))


def size_along(frame: Frame, shape: Sequence[Bits], axis: Bits) -> Lane:
    frame.undefined_if(negated(is_below(axis, len(shape))))
    size: Lane = first_that_holds([(folded(axis == at), Lane(size)) for at, size in enumerate([*shape, ZERO])])
    return size


def check_fits(frame: Frame, shape: Sequence[Bits], type: Type) -> None:
    if not isinstance(type, ShapedType) or type.rank != len(shape):
        raise NoEncoding("has no encoding without a rank")
    pairs = zip(shape, type.shape, strict=True)
    frame.undefined_if(any_of(*(folded(size != stated) for size, stated in pairs if stated is not None)))


@encoding
def cast(op: memref.Cast, frame: Frame) -> View:
    """What the result's type tells beyond the source's must be true."""
    view: View = frame[op.source]
    check_fits(frame, view.shape, op.result.type)
    known, stated = (
        type.strided if isinstance(type, MemRefType) else None for type in (op.source.type, op.result.type)
    )
    if not (known and stated):
        raise NoEncoding("has no encoding on a layout without strides")
    matters = [TRUE, *(folded(size > 1) for size in view.shape)]
    facts = zip(
        (view.offset, *view.strides), (known.offset, *known.strides), (stated.offset, *stated.strides), strict=True
    )
    with frame.under(all_of(*(folded(size != 0) for size in view.shape))):
        for is_seen, (actual, before, after) in zip(matters, facts, strict=True):
            if before is None and after is not None:
                frame.undefined_if(all_of(is_seen, folded(actual != after)))
    return view


def checked_slice(op: SliceOp, frame: Frame, shape: Sequence[Bits]) -> list[list[Bits]]:
    """The offsets, sizes and steps."""
    triple = list(map(frame.integers, op.slice))
    for numbers in zip(*triple, shape, strict=True):
        offset, size, step, extent = (resized(number, 2 * INDEX_WIDTH + 1) for number in numbers)
        is_inside = z3.And(z3.ULT(offset, extent), z3.ULT(offset + (size - 1) * step, extent))
        frame.undefined_if(folded(z3.Or(size < 0, z3.And(size != 0, z3.Not(is_inside)))))
    return triple


@encoding
def subview(op: memref.SubView, frame: Frame) -> View:
    whole: View = frame[op.source]
    offsets, sizes, steps = checked_slice(op, frame, whole.shape)
    kept = [axis for axis in range(len(sizes)) if axis not in op.dropped_dims]
    shape, strides = tuple(sizes[at] for at in kept), tuple(folded(steps[at] * whole.strides[at]) for at in kept)
    return replace(whole, offset=folded(whole.position(offsets)), shape=shape, strides=strides)
