"""Brings old tensor ops up to date."""

from pyopt.dialects._shaped.upgrade import hide_overrun, list_output_shape
from pyopt.dialects.tensor import ExpandShape, ExtractSlice, Pad, SliceInsertion, Yield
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
def padding_with_linalg_yield(op: Pad, rewriter: Rewriter) -> bool:
    terminator = op.body.entry.terminator
    if isinstance(terminator, Yield):
        return False
    rewriter.replace(terminator, Yield(*terminator.operands, location=terminator.location))
    return True
