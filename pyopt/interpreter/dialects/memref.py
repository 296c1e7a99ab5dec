"""Buffers and views."""

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import memref
from pyopt.interpreter.combining import atomic_function
from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory import views
from pyopt.interpreter.memory.addresses import Addresses
from pyopt.interpreter.memory.allocation import allocate
from pyopt.interpreter.memory.buffers import STATIC, Scope, View
from pyopt.interpreter.memory.gathering import move_run, read_whole, write_whole
from pyopt.interpreter.memory.regrouping import Regrouped
from pyopt.interpreter.memory.shaped import check_fits, check_sizes, row_major, size_along, source
from pyopt.interpreter.values import Array, Datum, constant_value
from pyopt.ir.attributes import UnitAttr
from pyopt.ir.graph import Value
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import StackAllocation
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory

# Lifetimes.


@meaning
def alloc(op: memref.Allocation, frame: Frame) -> View:
    view = allocate(op, op.result, frame.integers(op.dynamic_sizes), frame.invocation)
    if not is_workgroup_memory(op.result):
        if op.has(StackAllocation):
            view.buffer.scope = frame.scope
        else:
            frame.machine.note_allocation(op, view.buffer)
    return view


@meaning
def dealloc(op: memref.Dealloc, frame: Frame) -> None:
    """Workgroup memory lasts as long as its workgroup, in which others may still be at work."""
    if not (frame.stamp and is_workgroup_memory(op.memref)):
        frame.view(op.memref).buffer.free(op)


@meaning
def realloc(op: memref.Realloc, frame: Frame) -> View:
    old, new = frame.view(op.source), allocate(op, op.result, frame.integers(op.operands[1:]), frame.invocation)
    kept = min(old.shape, new.shape)
    write_whole(op, frame, new._replace(shape=kept), read_whole(op, frame, old._replace(shape=kept)))
    old.buffer.free(op)
    frame.machine.note_allocation(op, new.buffer)
    return new


@meaning
def alloca_scope(op: memref.AllocaScope, frame: Frame) -> Running[Sequence[Datum]]:
    outer, frame.scope = frame.scope, Scope()
    results = yield from frame.run(op.body)
    frame.scope.has_ended, frame.scope = True, outer
    return results


@meaning
def get_global(op: memref.GetGlobal, frame: Frame) -> View:
    definition = frame.machine.symbols.lookup(op, op.symbol)
    if not isinstance(definition, memref.Global) or not definition.initial_value:
        raise Unsupported(op, f"refers to @{op.symbol}, which is not defined here")
    if is_workgroup_memory(op.result):
        return frame.invocation.shared(definition, lambda: _make_global(definition))
    if definition not in frame.machine.globals:
        frame.machine.globals[definition] = _make_global(definition)
    view: View = frame.machine.globals[definition]
    return view


def _make_global(op: memref.Global) -> View:
    type = op.type
    if not op.initial_value or isinstance(op.initial_value, UnitAttr):
        view = View.allocate(op, type.static_shape, type.element, type.strided)
    else:
        view = View.holding(op, constant_value(op, op.initial_value), type.element, type.strided)
        view.buffer.is_constant = op.constant
    view.buffer.scope = STATIC
    return view


# Accesses.


@meaning
def load(op: memref.Load, frame: Frame) -> Datum:
    return frame.view(op.memref).load(op, frame.stamp, frame.integers(op.indices))


@meaning
def store(op: memref.Store, frame: Frame) -> None:
    frame.view(op.memref).store(op, frame.stamp, frame.integers(op.indices), frame[op.value])


@meaning
def atomic(op: memref.AtomicRmw | memref.GenericAtomicRmw, frame: Frame) -> Running[Datum]:
    view, indices = frame.view(op.memref), frame.integers(op.indices)
    old = view.load(op, None, indices)
    if isinstance(op, memref.AtomicRmw):
        new = atomic_function(op.kind, op.value.type)(old, frame[op.value])
    elif isinstance(old, Poison):  # the op repeats until the element compares equal
        raise old.reaching(op)
    else:
        (new,) = yield from frame.run(op.body, [old])
    view.store(op, None, indices, new)
    return old


@meaning
def copy(op: memref.Copy | memref.TensorStore, frame: Frame) -> None:
    origin, target = (source(frame, operand) for operand in op.operands)
    write_whole(op, frame, target, read_whole(op, frame, origin))
    if origin.buffer is target.buffer:  # it becomes `memcpy` or a loop, which only copy an element onto itself safely
        read, written = origin.addresses(), target.addresses()
        if np.intersect1d(read[read != written], written).size:
            raise Undefined(op, "copies between places that overlap")


@meaning
def tensor_load(op: memref.TensorLoad, frame: Frame) -> Array:
    return read_whole(op, frame, frame.view(op.memref))


@meaning
def clone(op: memref.Clone | memref.BufferCast, frame: Frame) -> View:
    return copy_into_new_buffer(op, frame, is_constant=isinstance(op, memref.BufferCast))


def copy_into_new_buffer(op: Op, frame: Frame, is_constant: bool) -> View:
    contents = read_whole(op, frame, source(frame, op.operands[0]))
    view = View.holding(op, contents, op.result.type.scalar, _layout_of(op.result))
    view.buffer.is_constant = is_constant
    return view


@meaning
def dma_start(op: memref.DmaStart, frame: Frame) -> None:
    origin = frame.view(op.source), frame.integers(op.source_indices)
    target = frame.view(op.target), frame.integers(op.target_indices)
    move_run(op, frame, [origin, target], *frame.integers([op.count, *op.stepping]))


@meaning
def hint(op: memref.Prefetch | memref.DmaWait, frame: Frame) -> None:
    """There is no cache, and no transfer that is still under way."""


# Questions.


@meaning
def dim(op: memref.Dim, frame: Frame) -> int:
    return size_along(op, source(frame, op.source), frame.integer(op.index))


@meaning
def rank(op: memref.Rank, frame: Frame) -> int:
    return len(frame.view(op.memref).shape)


@meaning
def aligned_pointer(op: memref.ExtractAlignedPointerAsIndex, frame: Frame) -> int:
    return Addresses.of(frame.machine).base(frame.view(op.source).buffer.allocation)


@meaning
def strided_metadata(op: memref.ExtractStridedMetadata, frame: Frame) -> list[Datum]:
    buffer, offset, shape, strides = frame.view(op.source)
    return [View(buffer, 0, (), ()), offset, *shape, *strides]


# Views.


@meaning
def promise(op: memref.AssumeAlignment | memref.DistinctObjects, frame: Frame) -> list[Datum]:
    return frame.all(op.operands[: len(op.results)])


@meaning
def memory_space_cast(op: memref.MemorySpaceCast, frame: Frame) -> Datum:
    return frame[op.source]


@meaning
def cast(op: memref.Cast, frame: Frame) -> View:
    """What the result's type tells beyond the source's must be true."""
    view, known, stated = frame.view(op.source), _layout_of(op.source), _layout_of(op.result)
    check_fits(op, view.shape, op.result.type)
    if stated and all(view.shape):
        known = known or StridedLayout((None,) * len(view.shape), None)
        strides = zip(view.shape, view.strides, known.strides, stated.strides, strict=True)
        facts = [(view.offset, known.offset, stated.offset), *(row[1:] for row in strides if row[0] > 1)]
        if any(before is None and after not in (None, actual) for actual, before, after in facts):
            raise Undefined(op, f"casts the layout {StridedLayout(view.strides, view.offset)} to {stated}")
    return view


def _layout_of(value: Value) -> StridedLayout | None:
    return value.type.strided if isinstance(value.type, MemRefType) else None


@meaning
def subview(op: memref.SubView, frame: Frame) -> View:
    return views.sliced(op, frame, frame.view(op.source))


@meaning
def reinterpret_cast(op: memref.ReinterpretCast, frame: Frame) -> View:
    (offset,), sizes, strides = map(frame.integers, op.slice)
    check_sizes(op, sizes)
    return View(frame.view(op.source).buffer, offset, tuple(sizes), tuple(strides))


@meaning
def view_of_bytes(op: memref.View, frame: Frame) -> View:
    whole, sizes = frame.view(op.source), frame.integers(op.mixed_sizes)
    check_sizes(op, sizes)
    rest = whole._replace(offset=whole.offset + frame.integer(op.byte_shift))
    return row_major(Regrouped(op, rest, op.result.type.element), 0, sizes)


@meaning
def transpose(op: memref.Transpose, frame: Frame) -> View:
    return views.with_axes(frame.view(op.source), op.permutation.positions or ())


@meaning
def collapse_shape(op: memref.CollapseShape, frame: Frame) -> View:
    return views.collapsed(op, frame.view(op.source), op.reassociation)


@meaning
def expand_shape(op: memref.ExpandShape, frame: Frame) -> View:
    return views.expanded_source(op, frame)


@meaning
def reshape(op: memref.Reshape, frame: Frame) -> View:
    return views.reshaped(op, frame, op.source, op.shape)
