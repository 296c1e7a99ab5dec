"""Rewrites that give a tensor a destination, or a better one."""

from itertools import product

from pyopt.dialects import linalg, tensor
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.dominance import Dominance
from pyopt.ir.effects import number_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.accumulations import accumulation_of
from pyopt.transforms.fusion.common import make_generic
from pyopt.transforms.padding.pads import emit_dynamic_sizes, emit_padding_value, make_insertion


def to_destination_style(op: tensor.FromElements | tensor.Generate | tensor.Pad) -> Op:
    """Makes the op fill a `tensor.empty`. Gives the op that has its result now."""
    rewriter, type = Rewriter(op), op.result.type
    sizes = (
        emit_dynamic_sizes(rewriter, op)
        if isinstance(op, tensor.Pad)
        else op.operands * isinstance(op, tensor.Generate)
    )
    last: Op = rewriter.add(tensor.Empty(sizes, result=type))
    if isinstance(op, tensor.FromElements):
        numbers = [rewriter.constant(number) for number in range(max(type.static_shape, default=0))]
        for element, place in zip(op.elements, product(*map(range, type.static_shape)), strict=True):
            last = rewriter.add(tensor.Insert(element, last.result, [numbers[it] for it in place]))
    else:
        last = emit_elements(rewriter, op, last.result)
    if isinstance(op, tensor.Pad):
        last = rewriter.add(make_insertion(rewriter, op, last.result))
    rewriter.replace(op, last)
    return last


def emit_elements(rewriter: Rewriter, op: tensor.Generate | tensor.Pad, dest: Value) -> Op:
    """Fills a tensor or a memref with what the body of the op yields for each index."""
    if isinstance(op, tensor.Pad) and op.uniform_value:
        return rewriter.add(linalg.Fill.build([emit_padding_value(rewriter, op)], [dest]))
    rank, payload = op.result.type.rank, Block([dest.type.scalar], op.location)
    with rewriter.at(payload):
        indices = [rewriter.value(linalg.Index(dim=loop)) for loop in range(rank)]
        rewriter.add(linalg.Yield(rewriter.inline_body(op.body.clone().entry, indices)))
    return rewriter.add(make_generic([], [dest], [AffineMap.identity(rank)], ["parallel"] * rank, Region(payload)))


def insert_slice_to_copy(op: tensor.SliceInsertion) -> linalg.Copy:
    """Copies the source into the slice that it replaces, and inserts that. The copy can then be tiled and mapped."""
    if isinstance(op.source.owner, linalg.Copy):
        return op.source.owner
    rewriter = Rewriter(op.parent_op if isinstance(op, tensor.ParallelInsertSlice) else op)
    slot = rewriter.value(tensor.ExtractSlice(op.dest, result=op.source.type, **op.slice.fields()))
    copy = rewriter.add(linalg.Copy.build([op.source], [slot]))
    Rewriter().set_operand(op, 0, copy.result)
    rewriter.changed(op)
    return copy


@pattern
def add_into_destination(op: linalg.Function, rewriter: Rewriter) -> Outcome:
    """What is added to a sum that starts from zero can be its start."""
    if op.function != "add" or not op.is_on_tensors:
        return None
    for summed, other in (op.inputs[::-1], op.inputs):
        maker = summed.owner
        if not (isinstance(maker, linalg.Structured) and summed.sole_user and _sums_from_zero(maker)):
            continue
        if other.type is summed.type is op.result.type and Dominance().dominates(other, maker):
            rewriter.set_operand(maker, len(maker.inputs), other)
            rewriter.changed(maker)
            return summed
    return Refusal("no operand is a sum from zero that comes after the other")


def _sums_from_zero(op: linalg.Structured) -> bool:
    payload, kept = op.payload().entry, op.indexing_maps[-1].positions
    if len(op.outputs) != 1 or kept is None or list(kept) != sorted(kept):
        return False
    found = accumulation_of(payload, payload.arguments[-1], payload.terminator.operands[0])
    start = op.outputs[0].owner.value if isinstance(op.outputs[0].owner, linalg.Fill) else op.outputs[0]
    return found is not None and found.kind == "add" and number_of(start) == 0
