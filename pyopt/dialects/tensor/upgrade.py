"""Brings old tensor ops up to date."""

from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.upgrade import hide_overrun, list_output_shape
from pyopt.dialects.tensor import ExpandShape, ExtractSlice, Pad, SliceInsertion, Yield
from pyopt.ir.shaped import compatible_shapes
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.upgrading import upgrade


@upgrade
def implied_output_shape(op: ExpandShape, rewriter: Rewriter) -> bool:
    return list_output_shape(op, rewriter)


@upgrade
def slice_out_of_bounds(op: ExtractSlice | SliceInsertion, rewriter: Rewriter) -> bool:
    whole = op.source if isinstance(op, ExtractSlice) else op.dest
    return hide_overrun(op, whole.type.shape, rewriter)


@upgrade
def loosely_typed_insertion(op: SliceInsertion, rewriter: Rewriter) -> bool:
    """The inserted tensor could once be more or less static than the slice's sizes."""
    part = op.source.type
    if part.shape == op.static_sizes or not compatible_shapes(part.shape, op.static_sizes):
        return False
    op.set_operand(0, cast_to(rewriter, op.source, part.replace(shape=op.static_sizes)))
    return True


@upgrade
def padding_with_linalg_yield(op: Pad, rewriter: Rewriter) -> bool:
    terminator = op.body.entry.terminator
    if isinstance(terminator, Yield):
        return False
    rewriter.replace(terminator, Yield(*terminator.operands, location=terminator.location))
    return True
