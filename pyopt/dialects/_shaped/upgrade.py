"""Upgrades that tensor and memref ops share."""

from pyopt.dialects._shaped.reshape_ops import Expand
from pyopt.dialects._shaped.sizes import expanded_sizes
from pyopt.dialects._shaped.slice_ops import SliceOp
from pyopt.ir.builder import Builder
from pyopt.ir.indices import split_mixed
from pyopt.ir.shaped import Shape


def list_output_shape(op: Expand, builder: Builder) -> bool:
    if op.static_output_shape is not None:
        return False
    dynamic, op.static_output_shape = split_mixed(expanded_sizes(builder, op))
    op.output_shape = tuple(dynamic)
    return True


def hide_overrun(op: SliceOp, whole: Shape, builder: Builder) -> bool:
    """A slice may be empty or never be reached, but it may no longer state numbers that leave the whole."""
    if op.slice.fits(whole):
        return False
    op.offsets = tuple(map(builder.index, op.mixed_offsets))
    op.static_offsets = (None,) * len(whole)
    return True
