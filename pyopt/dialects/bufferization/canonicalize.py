"""Round trips between tensors and buffers, needless clones, and deallocations that do less than they say."""

from collections.abc import Sequence

from pyopt.dialects import arith, bufferization, memref, tensor
from pyopt.dialects._shaped.sizes import cast_back, cast_to, known_dim
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.dialects.bufferization.copies import cast_or_copy
from pyopt.dialects.bufferization.layouts import always_casts, contiguous_type
from pyopt.dialects.bufferization.writes import is_written, may_be_written
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.views import view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.traits import HeapAllocation
from pyopt.ir.types import i1
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter

# Bridges.


@fold
def tensor_of_fresh_buffer(op: bufferization.ToTensor) -> Value | None:
    """Only right after the buffer is made, since it may be written later."""
    bridge = op.memref.owner
    if not (isinstance(bridge, bufferization.ToBuffer) and bridge.next is op):
        return None
    return bridge.tensor if bridge.tensor.type is op.result.type else None


@canonicalization
def buffer_of_loaded_tensor(op: bufferization.ToBuffer, rewriter: Rewriter) -> Value | None:
    """A write to the new buffer must not reach the old one, unless that was given up."""
    bridge = op.tensor.owner
    if not isinstance(bridge, bufferization.ToTensor):
        return None
    is_given_up = bridge.restrict and bridge.writable and op.tensor.sole_user and op.block is bridge.block
    if is_written(op.result) and not is_given_up:
        return None
    source, target = bridge.memref.type, op.result.type
    can_allocate = isinstance(target, MemRefType) and (
        not memref.symbol_count(target) or always_casts(target.replace(layout=None), target)
    )
    if not (source is target or always_casts(source, target) or can_allocate) or _is_overwritten(bridge, op):
        return None
    return cast_or_copy(rewriter, bridge.memref, target)


def _is_overwritten(bridge: bufferization.ToTensor, op: Op) -> bool:
    """Whether an op may write the buffer, by that very name, after it was read as a tensor."""
    for user in bridge.memref.users:
        is_earlier = user.block is bridge.block and user.is_before(bridge)
        if not is_earlier and ("write", bridge.memref) in (user.effects() or ()):
            return True
    return False


@canonicalization
def buffer_of_cast(op: bufferization.ToBuffer, rewriter: Rewriter) -> Value | None:
    cast = op.tensor.owner
    if not (isinstance(cast, tensor.Cast) and isinstance(cast.source.type, TensorType)):
        return None
    type = contiguous_type(cast.source.type, op.result.type.space)
    if not always_casts(type, op.result.type):
        return None
    return cast_back(rewriter, bufferization.ToBuffer(cast.source, read_only=op.read_only, result=type), op)


@canonicalization
def load_from_tensor(op: memref.Load) -> Op | None:
    bridge = op.memref.owner
    if not isinstance(bridge, bufferization.ToBuffer) or (not bridge.read_only and may_be_written(op.memref)):
        return None
    return tensor.Extract(bridge.tensor, op.indices)


@canonicalization
def dim_of_tensor_in_buffer(op: memref.Dim) -> Op | None:
    bridge = op.source.owner
    return tensor.Dim(bridge.tensor, op.index) if isinstance(bridge, bufferization.ToBuffer) else None


@canonicalization
def dim_of_placed_tensor(op: tensor.Dim, rewriter: Rewriter) -> Op | Value | None:
    match op.source.owner:
        case bufferization.ToTensor(memref=buffer):
            return memref.Dim(buffer, op.index)
        case bufferization.AllocTensor(copy=Value() as copied):
            return tensor.Dim(copied, op.index)
        case bufferization.AllocTensor() as allocation if (dim := known_dim(op.source, op.index)) is not None:
            return rewriter.index(allocation.mixed_sizes[dim])
    return None


@canonicalization
def tensor_of_constant_size(op: bufferization.AllocTensor, rewriter: Rewriter) -> Value | None:
    if op.copy:
        return None
    dynamic, shape = split_mixed(with_constants(op.mixed_sizes))
    if shape == op.result.type.shape:
        return None
    type = op.result.type.replace(shape=shape)
    static = bufferization.AllocTensor(dynamic, None, op.size_hint, memory_space=op.memory_space, result=type)
    return cast_back(rewriter, static, op)


# Clones.


@fold
def clone_of_cast(op: bufferization.Clone) -> Op | None:
    cast = op.source.owner
    if not (isinstance(cast, memref.Cast) and isinstance(cast.source.type, MemRefType)):
        return None
    op.source = cast.source
    return op


@canonicalization
def clone_of_which_one_is_freed(op: bufferization.Clone, rewriter: Rewriter) -> Value | None:
    """If one of the two buffers is freed before either changes, the other can do for both."""
    if op.source.type is not op.result.type and not always_casts(op.source.type, op.result.type):
        return None
    base: Value = op.source
    while source := view_source_of(base):
        base = source
    own, other = ([it for it in value.users if ("free", value) in (it.effects() or ())] for value in (op.result, base))
    here = [free for free in own + other if free.block is op.block]
    if len(own) > 1 or len(other) > 1 or len(here) != 1 or not isinstance(here[0], memref.Dealloc):
        return None
    between = op.next
    while between is not here[0]:
        if not between or _changes_memory(between):
            return None
        between = between.next
    rewriter.erase(here[0])
    return cast_to(rewriter, op.source, op.result.type)


def _changes_memory(op: Op) -> bool:
    return any(
        isinstance(inner, bufferization.Dealloc | CallLike)
        or any(effect in ("write", "free") for effect, _ in inner.effects() or ())
        for inner in op.walk()
    )


# Deallocations.


def _listing(op: bufferization.Dealloc, freed: Sequence[tuple[Value, Value]]) -> Op | None:
    """The op with other memrefs and conditions, if they differ."""
    memrefs, conditions = tuple(it for it, _ in freed), tuple(it for _, it in freed)
    if (memrefs, conditions) == (op.memrefs, op.conditions):
        return None
    return bufferization.Dealloc.build(memrefs, conditions, op.retained)


@canonicalization
def dealloc_of_nothing(op: bufferization.Dealloc, rewriter: Rewriter) -> list[Value] | None:
    return None if op.memrefs else [rewriter.constant(0, i1) for _ in op.results]


@canonicalization
def memref_listed_twice(op: bufferization.Dealloc, rewriter: Rewriter) -> Op | None:
    freed: dict[Value, Value] = {}
    for buffer, condition in zip(op.memrefs, op.conditions, strict=True):
        if freed.setdefault(buffer, condition) is not condition:
            freed[buffer] = rewriter.value(arith.OrI(freed[buffer], condition))
    return _listing(op, list(freed.items()))


@canonicalization
def memref_retained_twice(op: bufferization.Dealloc, rewriter: Rewriter) -> list[Value] | None:
    distinct = list(dict.fromkeys(op.retained))
    if len(distinct) == len(op.retained):
        return None
    owned = dict(
        zip(
            distinct,
            rewriter.add(bufferization.Dealloc.build(op.memrefs, op.conditions, distinct)).results,
            strict=True,
        )
    )
    return [owned[buffer] for buffer in op.retained]


@canonicalization
def memref_never_freed(op: bufferization.Dealloc) -> Op | None:
    return _listing(op, [pair for pair in zip(op.memrefs, op.conditions, strict=True) if integer_of(pair[1]) != 0])


def _is_on_heap(buffer: Value) -> bool:
    return isinstance(buffer.owner, Op) and buffer.owner.has(HeapAllocation)


@canonicalization
def base_of_allocation(op: bufferization.Dealloc) -> Op | None:
    """An allocation is its own base buffer."""

    def simplest(buffer: Value) -> Value:
        parts = buffer.owner
        is_base = isinstance(parts, memref.ExtractStridedMetadata) and _is_on_heap(parts.source)
        return view_source_of(buffer) or buffer if is_base else buffer

    return _listing(op, list(zip(map(simplest, op.memrefs), op.conditions, strict=True)))


@canonicalization
def buffer_that_is_only_freed(op: bufferization.Dealloc) -> Op | None:
    pairs = zip(op.memrefs, op.conditions, strict=True)
    return _listing(op, [pair for pair in pairs if not (isinstance(pair[0].owner, memref.Alloc) and pair[0].sole_user)])
