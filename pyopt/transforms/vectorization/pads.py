"""Lets vector transfers do the work of a `tensor.pad`, since they pad what is out of bounds themselves."""

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import tensor, vector
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.vector.shapes import Dim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.padding.pads import emit_padding_value
from pyopt.transforms.vector_lowering.transfers import layout
from pyopt.transforms.vectorization.blocks import read_block
from pyopt.transforms.vectorization.payloads import is_lane


@pattern(benefit=2)
def padding_into_users(op: tensor.Pad, rewriter: Rewriter) -> bool:
    if not (op.uniform_value and all_equal(op.mixed_low, 0) and is_lane(op.result.type.element)):
        return False
    changed = False
    for user in dict.fromkeys(op.result.users):
        match user:
            case vector.TransferRead() if all(user.in_bounds) and _runs_along_padding(user, op):
                rewriter.start_at(user)
                user.base, user.padding = op.source, emit_padding_value(rewriter, op)
                user.stated_in_bounds = (False,) * len(user.axes)
                rewriter.changed(user)
            case vector.TransferWrite() if _runs_along_padding(user, op) and (cut := _unpadding(user, op)):
                rewriter.start_at(user)
                fields = layout(user, user.axes, [False] * len(user.axes))
                written = rewriter.value(vector.TransferWrite(user.value, op.source, user.indices, **fields))
                rewriter.replace(cut, cast_to(rewriter, written, cut.result.type))
                rewriter.erase(user)
            case tensor.InsertSlice() if user.dest is not op.result and _takes_block(user):
                _insert_as_vector(rewriter, user, op)
            case _:
                continue
        changed = True
    return changed


def _runs_along_padding(transfer: vector.Transfer, pad: tensor.Pad) -> bool:
    """An index along any other axis must stay in bounds."""
    is_plain = (
        not (transfer.mask or vector.is_masked(transfer)) and transfer.vector_type.element is pad.result.type.element
    )
    return is_plain and all(axis in transfer.axes or integer_of(high) == 0 for axis, high in enumerate(pad.mixed_high))


def _unpadding(write: vector.TransferWrite, pad: tensor.Pad) -> Op | None:
    """The slice that cuts the written tensor back to the size of the source, if nothing else uses it."""
    cut, bounds = write.result.sole_user, Bounds()
    if not isinstance(cut, tensor.ExtractSlice) or cut.dropped_dims:
        return None
    sizes = enumerate(cut.mixed_sizes)
    is_whole = all((bounds[size] - bounds[Dimension(pad.source, axis)]).number == 0 for axis, size in sizes)
    return cut if is_whole and all_equal(cut.mixed_offsets, 0) and all_equal(cut.mixed_strides, 1) else None


def _takes_block(op: tensor.InsertSlice) -> bool:
    return op.source.type.is_static and op.source.type.element_count > 0 and all_equal(op.mixed_strides, 1)


def _insert_as_vector(rewriter: Rewriter, op: tensor.InsertSlice, pad: tensor.Pad) -> None:
    rewriter.start_at(op)
    dims = [Dim(size) for size in op.source.type.static_shape]
    lanes = read_block(rewriter, pad.source, dims, emit_padding_value(rewriter, pad), masks=False)
    starts = [rewriter.index(offset) for offset in op.mixed_offsets]
    map = AffineMap.projection(len(starts), [axis for axis in range(len(starts)) if axis not in op.dropped_dims])
    write = vector.TransferWrite(lanes, op.dest, starts, permutation_map=map, stated_in_bounds=(True,) * len(dims))
    rewriter.replace(op, write)
