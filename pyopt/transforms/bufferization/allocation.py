"""Gives the result of one op on tensors a new buffer, ahead of the bufferization of all others."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import bufferization, linalg, memref, tensor, vector
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.bufferization.interface import Context, Options
from pyopt.dialects.bufferization.layouts import contiguous_type, strided_type
from pyopt.dialects.bufferization.rewriter import BufferRewriter, Copies
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tile
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.destinations import emit_elements
from pyopt.transforms.padding.pads import emit_dynamic_sizes
from pyopt.transforms.transposition import stated_sizes

Allocatable = tensor.Pad | bufferization.AllocTensor | vector.Mask | DestinationStyle


class Storage(NamedTuple):
    """How buffers are made and filled. With `frees`, each is freed at the end of its block."""

    space: Attribute | None = None
    on_stack: bool = False
    frees: bool = False
    copy: str = "bufferization.materialize_in_destination"  # or "memref.copy", or "linalg.copy"

    def allocate(self, builder: Builder, type: TensorType, dynamic_sizes: Sequence[Value]) -> Value:
        kind = memref.Alloca if self.on_stack else memref.Alloc
        buffer = builder.value(kind(dynamic_sizes, result=contiguous_type(type, self.space)))
        if self.frees and not self.on_stack:
            with builder.at(builder.block, builder.block.terminator):
                builder.add(memref.Dealloc(buffer))
        return buffer

    def allocate_like(self, builder: Builder, value: Value) -> Value:
        assert isinstance(value.type, TensorType)
        return self.allocate(builder, value.type, split_mixed(stated_sizes(builder, value))[0])

    def fill(self, builder: Builder, source: Value, buffer: Value) -> None:
        if self.copy == bufferization.MaterializeInDestination.name:
            builder.add(bufferization.MaterializeInDestination(source, buffer, writable=True, updated=None))
            return
        view = builder.value(bufferization.ToBuffer(source, read_only=True, result=strided_type(source.type, None)))
        builder.add(memref.Copy(view, buffer) if self.copy == memref.Copy.name else linalg.Copy.build([view], [buffer]))


def bufferize_to_allocation(op: Allocatable, storage: Storage, *, destination_only: bool = False) -> Value:
    """Gives the buffer. With `destination_only`, the op stays on tensors and its destination is that buffer."""
    rewriter = Rewriter(op)
    if isinstance(op, tensor.Pad):
        buffer = storage.allocate(rewriter, op.result.type, emit_dynamic_sizes(rewriter, op))
        if not all_equal([*op.mixed_low, *op.mixed_high], 0):
            emit_elements(rewriter, op, buffer)
        storage.fill(rewriter, op.source, Tile(op.mixed_low, stated_sizes(rewriter, op.source)).take(rewriter, buffer))
    elif isinstance(op, bufferization.AllocTensor):
        buffer = (
            storage.allocate_like(rewriter, op.copy)
            if op.copy
            else storage.allocate(rewriter, op.result.type, op.dynamic_sizes)
        )
        if op.copy:
            storage.fill(rewriter, op.copy, buffer)
    else:
        return _allocate_destination(rewriter, op, storage, destination_only)
    rewriter.replace(op, _as_tensor(buffer, op.result))
    return buffer


def _as_tensor(buffer: Value, like: Value) -> Op:
    return bufferization.ToTensor(buffer, restrict=True, writable=True, result=like.type)


def _allocate_destination(rewriter: Rewriter, op: Op, storage: Storage, destination_only: bool) -> Value:
    writer = op.masked if isinstance(op, vector.Mask) else op
    if not (isinstance(writer, DestinationStyle) and len(op.results) == 1 and isinstance(op.result.type, TensorType)):
        raise op.error("must have one result, which is a ranked tensor with a destination")
    context, position = Context(Options()), writer.tied_position(0)
    if not destination_only and (
        (writer.regions and not isinstance(writer, linalg.Structured)) or not context.describe(writer)
    ):
        raise op.error("can't be bufferized on its own; give just its destination a buffer")
    dest = writer.operands[position]
    buffer = storage.allocate_like(rewriter, dest)
    if not isinstance(dest.owner, tensor.Empty):
        storage.fill(rewriter, dest, buffer)
    rewriter.set_operand(writer, position, (start := rewriter.add(_as_tensor(buffer, dest))).result)
    if not destination_only:
        rewriter.replace_uses(op.result, Rewriter.after(op).value(_as_tensor(buffer, op.result)))
        _bufferize(context, op)
        if not start.is_used:
            rewriter.erase(start)
    return buffer


def _bufferize(context: Context, op: Op) -> None:
    rewriter = BufferRewriter(context, {}, {}, Copies({}, {}))
    if description := context.describe(op):
        rewriter.bufferize(op, description)
    for bridge in reversed(rewriter.if_unused):
        if bridge.parent and not bridge.is_used:
            rewriter.erase(bridge)


def promote_tensor(value: Value, space: Attribute | None = None) -> Value:
    """Gives the users of a tensor a copy, which bufferization will put in that memory space."""
    assert isinstance(value.type, TensorType)
    users, block = list(value.users), value.block
    rewriter = Rewriter().move_to(block, value.owner.next if isinstance(value.owner, Op) else block.first)
    rewriter.location = value.location
    sizes = split_mixed(stated_sizes(rewriter, value))[0]
    room = rewriter.value(bufferization.AllocTensor(sizes, memory_space=space, result=value.type))
    copy = rewriter.value(bufferization.MaterializeInDestination(value, room, updated=value.type))
    Rewriter().replace_uses_in(value, copy, where=users.__contains__)
    return copy
