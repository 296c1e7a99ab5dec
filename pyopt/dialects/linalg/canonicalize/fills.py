"""A filled tensor stays one when its elements are only moved about."""

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.affine import index_math
from pyopt.editions import Change
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.effects import constant_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter

PADDED_FILLS = Change("2022-02-28", "padding folds into linalg.fill")
MOVED_FILLS = Change("2023-06-01", "reading, copying and rearranging fold into linalg.fill")


def _fill_of(value: Value) -> linalg.Fill | None:
    """The fill that made `value`, unless it is an old one that converts what it fills with."""
    fill = value.owner
    return fill if isinstance(fill, linalg.Fill) and fill.value.type is value.type.scalar else None


def _fill(value: Value, output: Value) -> linalg.Fill:
    return linalg.Fill.build([value], [output])


def _are_equal(first: Value, second: Value) -> bool:
    constant = constant_of(first)
    return first is second or (constant is not None and constant is constant_of(second))


@canonicalization(since=MOVED_FILLS)
def element_of_fill(op: tensor.Extract) -> Value | None:
    return fill.value if (fill := _fill_of(op.tensor)) else None


@canonicalization
def reshape_of_fill(op: tensor.CollapseShape | tensor.ExpandShape, rewriter: Rewriter) -> Op | None:
    if not (fill := _fill_of(op.source)):
        return None
    return _fill(fill.value, rewriter.value(op.clone({op.source: fill.output})))


@canonicalization(since=MOVED_FILLS)
def transpose_of_fill(op: linalg.Transpose) -> Op | None:
    return _fill(fill.value, op.output) if (fill := _fill_of(op.input)) else None


@canonicalization(since=MOVED_FILLS)
def copy_of_or_over_fill(op: linalg.Copy) -> Op | None:
    source, target = op.operands
    if (fill := _fill_of(source)) and source.type.scalar is target.type.scalar:
        return _fill(fill.value, target)
    if fill := _fill_of(target):
        return linalg.Copy.build([source], [fill.output], cast=op.cast)
    return None


@canonicalization(since=MOVED_FILLS)
def pack_of_fill(op: linalg.Pack) -> Op | None:
    fill = _fill_of(op.source)
    if not fill or not op.dest.sole_user or (op.padding_value and not _are_equal(fill.value, op.padding_value)):
        return None
    return _fill(fill.value, op.dest)


@canonicalization(since=MOVED_FILLS)
def concat_of_fills(op: tensor.Concat, rewriter: Rewriter) -> Op | None:
    fills = [fill for fill in map(_fill_of, op.inputs) if fill]
    if len(fills) < len(op.inputs) or not all(_are_equal(fills[0].value, fill.value) for fill in fills):
        return None
    outputs = rewriter.value(tensor.Concat([fill.output for fill in fills], dim=op.dim, result=op.result.type))
    return _fill(fills[0].value, outputs)


@canonicalization(since=PADDED_FILLS)
def pad_of_fill(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
    fill = _fill_of(op.source)
    if not fill or op.uniform_value is not fill.value:
        return None
    empty = rewriter.value(tensor.Empty.build(op.reify_result_shape(rewriter, 0), fill.value.type))
    return cast_to(rewriter, rewriter.value(_fill(fill.value, empty)), op.result.type)


@canonicalization(since=PADDED_FILLS)
def insert_unpadded_into_fill(op: tensor.InsertSlice, rewriter: Rewriter) -> Outcome:
    """Padding needn't be written where the destination is known to hold that value already."""
    pad = op.source.owner
    if not isinstance(pad, tensor.Pad) or pad.result.type.rank != op.result.type.rank:
        return None
    untouched = op.dest
    while isinstance(earlier := untouched.owner, tensor.InsertSlice) and earlier.slice.avoids(op.slice):
        untouched = earlier.dest
    fill = _fill_of(untouched)
    if not fill or pad.uniform_value is not fill.value or not all_equal(op.mixed_strides, 1):
        return None
    low, offset = affine_dims(2)
    pairs = zip(pad.mixed_low, op.mixed_offsets, strict=True)
    offsets = [index_math.apply(rewriter, low + offset, pair) for pair in pairs]
    sizes = linalg.emit_shape(rewriter, pad.source)
    return tensor.InsertSlice.build(pad.source, op.dest, offsets, sizes, op.mixed_strides)
