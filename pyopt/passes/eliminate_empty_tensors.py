"""Lets a tensor be computed right where it is going to be put, so that bufferization needs no buffer for it.

    %empty = tensor.empty() : tensor<4xf32>
    %part = linalg.fill ins(%x : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
    %whole = tensor.insert_slice %part into %t[8] [4] [1] : tensor<4xf32> into tensor<16xf32>

becomes

    %slot = tensor.extract_slice %t[8] [4] [1] : tensor<16xf32> to tensor<4xf32>
    %part = linalg.fill ins(%x : f32) outs(%slot : tensor<4xf32>) -> tensor<4xf32>
    %whole = tensor.insert_slice %part into %t[8] [4] [1] : tensor<4xf32> into tensor<16xf32>

The same goes for `tensor.parallel_insert_slice`, `linalg.copy` and `bufferization.materialize_in_destination`. The
destination and its indices move up if they are defined too late, and can do without the empty tensor.
"""

from collections.abc import Iterator, Sequence

from pyopt.dialects import bufferization, linalg, scf, tensor, vector
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects.bufferization.interface import Context, Options, Use, is_tensor
from pyopt.ir.dominance import Dominance
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.flow import Flow

Insertion = tensor.SliceInsertion | linalg.Copy | bufferization.MaterializeInDestination


@define_pass(title="EmptyTensorEliminationPass", parallel=True)
def eliminate_empty_tensors(op: Op) -> None:
    flow, dominance, rewriter = Flow(op, Context(Options())), Dominance(), Rewriter()
    for insertion in flow.ops:
        if isinstance(insertion, Insertion) and _has_slot(insertion):
            for use in list(_uses_of_empty_tensors(insertion, flow)):
                fits = _has_slot(insertion) and tensor.can_cast(use.value.type, insertion.operands[0].type)
                if (
                    fits
                    and _goes_unseen(use.op, insertion)
                    and (place := _place_for(insertion.operands[1:], use, dominance, rewriter))
                ):
                    rewriter.start_at(place)
                    _use_slot(use, _slot_of(insertion, rewriter), rewriter)


def _has_slot(op: Insertion) -> bool:
    source, dest = op.operands[:2]
    if isinstance(op, bufferization.MaterializeInDestination) and not op.results:
        return op.restrict and isinstance(source.type, TensorType)
    return isinstance(source.type, TensorType) and is_tensor(dest) and source.type.element is dest.type.scalar


def _uses_of_empty_tensors(insertion: Op, flow: Flow) -> Iterator[Use]:
    """Follows the source back through ops that keep its buffer and its shape."""
    uses, seen = [Use(insertion, 0)], set()
    for use in uses:
        value = use.value
        if isinstance(value.owner, tensor.Empty):
            yield use
        elif value not in seen:
            seen.add(value)
            for origin in flow.origins.get(value, ()):
                keeps_shape = origin.value.type is value.type or isinstance(value.owner, tensor.Cast)
                if keeps_shape and value in flow.accesses[origin].equivalents:
                    uses.append(origin)


def _goes_unseen(first_user: Op, insertion: Op) -> bool:
    """A memref may be written early only if it is sure to be written, and nothing looks at it in between."""
    if is_tensor(insertion.operands[1]):
        return True
    op = next((op for op in (first_user, *first_user.ancestors()) if op.parent is insertion.block), None)
    while op and op is not insertion and not any(map(_may_touch_memory, op.walk())):
        op = op.next
    return op is insertion


def _may_touch_memory(op: Op) -> bool:
    if isinstance(op, bufferization.ToTensor | bufferization.MaterializeInDestination) and op.restrict:
        return False
    effects = op.effects()
    return effects is None or any(effect != "allocate" for effect, _ in effects)


def _place_for(needed: Sequence[Value], use: Use, dominance: Dominance, rewriter: Rewriter) -> Op | None:
    """An op in front of the use before which all that is needed is defined: the empty tensor, if that will do."""
    empty, user = use.value.owner, use.op
    assert isinstance(empty, Op)
    if isinstance(user.parent_op, scf.InParallel | vector.Mask):  # whose regions take no other ops
        user = user.parent_op
    if use.value in needed:
        return None
    for op in (empty, user):
        if all(dominance.dominates(value, op) for value in needed):
            return op
    return user if _move_definitions(needed, user, dominance, rewriter) else None


def _move_definitions(values: Sequence[Value], user: Op, dominance: Dominance, rewriter: Rewriter) -> bool:
    """Moves the ops that compute the values in front of `user`, if they can do without it."""
    moved: set[Op] = set()
    pending = list(values)
    while pending:
        value = pending.pop()
        if value.owner not in moved and not dominance.dominates(value, user):
            op = value.owner
            if not isinstance(op, Op) or op is user or op.block is not user.block or not has_no_effects(op):
                return False
            moved.add(op)
            pending += [*op.operands, *(captured for region in op.regions for captured in region.captured_values())]
    for op in sorted(moved, key=user.block.order):
        Rewriter(user).move(op)
        rewriter.changed(op)
    return True


def _slot_of(op: Insertion, rewriter: Rewriter) -> Value:
    source, dest = op.operands[:2]
    if isinstance(op, tensor.SliceInsertion):
        return rewriter.value(tensor.ExtractSlice.build(dest, *op.slice, op.dropped_dims))
    if isinstance(op, bufferization.MaterializeInDestination) and not op.results:
        op.restrict = False  # the promise moves to the tensor, and may be made only once
        rewriter.changed(op)
        assert isinstance(source.type, TensorType) and isinstance(dest.type, MemRefType)
        type = source.type.replace(shape=dest.type.shape)
        return rewriter.value(bufferization.ToTensor(dest, restrict=True, writable=True, result=type))
    return dest


def _use_slot(use: Use, slot: Value, rewriter: Rewriter) -> None:
    rewriter.set_operand(use.op, use.position, cast_to(rewriter, slot, use.value.type))
    rewriter.changed(use.op)
