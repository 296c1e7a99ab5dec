"""Removes structured ops that do nothing, and merges those that only move elements."""

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.editions import Change
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter

UNIT_LOOP_INDEX = Change("2025-04-22", "the index of a loop of one trip folds to zero")


@canonicalization
def without_elements(op: linalg.Structured, rewriter: Rewriter) -> Outcome:
    """A loop over an empty dimension has no trips."""
    if op.results:
        return None
    for position, operand in enumerate(op.operands):
        if isinstance(operand.type, MemRefType) and 0 in operand.type.shape and not op.padding_value(position):
            rewriter.erase(op)
            return True
    return None


@fold(since=UNIT_LOOP_INDEX)
def index_of_single_trip(op: linalg.Index) -> Folded:
    parent = op.parent_op
    is_single = isinstance(parent, linalg.Structured) and parent.static_loop_ranges[op.dim] == 1
    return IntegerAttr(0, index) if is_single else None


@canonicalization
def identity(op: linalg.Generic | linalg.Broadcast | linalg.Copy, rewriter: Rewriter) -> Outcome:
    """A payload that yields its own arguments, at the same place of every operand, copies whole operands."""
    maps, payload = op.indexing_maps, op.body.entry
    if len(set(maps)) != 1 or not maps[0].is_permutation or payload.first is not payload.last:
        return None
    yielded = payload.terminator.operands
    if not all(value.owner is payload for value in yielded):
        return None
    sources = [op.operands[value.index] for value in yielded]
    if op.is_on_memrefs and op.inputs == op.outputs == tuple(sources):
        rewriter.erase(op)
        return True
    if not op.is_on_tensors or (isinstance(op, linalg.Copy) and op.inputs != op.outputs):
        return None
    if not all(isinstance(source.type, TensorType) for source in sources):
        return None
    if not all(tensor.can_cast(source.type, type) for source, type in zip(sources, op.result_types, strict=True)):
        return None
    return [cast_to(rewriter, source, type) for source, type in zip(sources, op.result_types, strict=True)]


@fold
def identity_transpose(op: linalg.Transpose) -> Value | None:
    keeps_order = list(op.permutation) == sorted(op.permutation)
    return op.input if keeps_order and op.result_types == (op.input.type,) else None


@canonicalization
def transpose_of_transpose(op: linalg.Transpose) -> Outcome:
    match op.input.owner:
        case linalg.Transpose(input=source, permutation=first):
            return linalg.Transpose.build([source], op.outputs, permutation=[first[axis] for axis in op.permutation])
    return None


@canonicalization
def transpose_before_broadcast(op: linalg.Transpose, rewriter: Rewriter) -> Outcome:
    """There is less to move before the broadcast."""
    broadcast = op.input.owner
    if not (isinstance(broadcast, linalg.Broadcast) and op.input.sole_user):
        return None
    source, kept = broadcast.input, list(broadcast.input_axes)
    permutation = [kept.index(axis) for axis in op.permutation if axis in kept]
    sizes = linalg.emit_shape(rewriter, source)
    empty = rewriter.value(tensor.Empty.build([sizes[axis] for axis in permutation], source.type.scalar))
    transposed = rewriter.value(linalg.Transpose.build([source], [empty], permutation=permutation))
    dimensions = [op.input_axes[axis] for axis in broadcast.dimensions]
    return linalg.Broadcast.build([transposed], op.outputs, dimensions=dimensions)


@canonicalization
def broadcast_of_broadcast(op: linalg.Broadcast) -> Outcome:
    match op.input.owner:
        case linalg.Broadcast(input=source, dimensions=first):
            dimensions = sorted([*op.dimensions, *[op.input_axes[axis] for axis in first]])
            return linalg.Broadcast.build([source], op.outputs, dimensions=dimensions)
    return None
