"""Padding by nothing, padding whose size can be static, and two paddings as one."""

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.dialects._shaped.sizes import cast_back, cast_to, compute, merge_shapes
from pyopt.dialects._shaped.slice_ops import all_equal, static_part, with_constants
from pyopt.dialects.tensor.canonicalize.casts import more_static_source, says_as_much
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.attributes import DictAttr
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


def _rebuild(
    op: tensor.Pad, source: Value, low: Sequence[StaticOrDynamic], high: Sequence[StaticOrDynamic], shape: Shape
) -> tensor.Pad:
    """Another padding with the attributes of `op`, which loses its body to it."""
    new = tensor.Pad.build(source, low, high, op.body.take(), op.result.type.replace(shape=shape))
    new.attributes = DictAttr.of(op.attributes.to_dict() | new.attributes.to_dict())
    return new


def _known_shape(
    op: tensor.Pad, source: Shape, low: Sequence[StaticOrDynamic], high: Sequence[StaticOrDynamic]
) -> Shape | None:
    """The result's shape with what the arguments add to it, unless they contradict it."""
    shape = tensor.padded_shape(source, static_part(low), static_part(high))
    valid = compatible_shapes(shape, op.result.type.shape) and min(filter(None, shape), default=0) >= 0
    return merge_shapes(shape, op.result.type.shape) if valid else None


@fold
def pad_to_own_type(op: tensor.Pad) -> Value | None:
    same = op.source.type is op.result.type and op.result.type.is_static
    shifts = any((integer_of(amount) or 0) < 0 for amount in op.mixed_low + op.mixed_high)
    return op.source if same and not (op.nofold or shifts) else None


@canonicalization
def pad_by_nothing(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
    if op.nofold or not all_equal(op.mixed_low + op.mixed_high, 0):
        return None
    return cast_to(rewriter, op.source, op.result.type)


@canonicalization
def pad_of_cast(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
    source = more_static_source(op.source)
    if not source or (shape := _known_shape(op, source.type.shape, op.mixed_low, op.mixed_high)) is None:
        return None
    return cast_back(rewriter, _rebuild(op, source, op.mixed_low, op.mixed_high, shape), op)


@canonicalization
def cast_of_pad(op: tensor.Pad, rewriter: Rewriter) -> bool:
    cast = op.result.sole_user
    if not (isinstance(cast, tensor.Cast) and isinstance(type := cast.result.type, TensorType)):
        return False
    if not says_as_much(type, op.result.type):
        return False
    rewriter.replace(cast, rewriter.add(_rebuild(op, op.source, op.mixed_low, op.mixed_high, type.shape)))
    rewriter.erase(op)
    return True


@canonicalization
def pads_of_different_dimensions(op: tensor.Pad, rewriter: Rewriter) -> Op | None:
    """Slicing and padding one dimension and then another, as tiling leaves it, is one slice and one padding."""
    match op.source.owner:
        case tensor.ExtractSlice(source=Value(owner=tensor.Pad(nofold=False) as first)) as second_slice:
            first_slice = first.source.owner
        case _:
            return None
    if not isinstance(first_slice, tensor.ExtractSlice) or first_slice.source.type.rank != op.source.type.rank:
        return None
    plain = all_equal(first_slice.mixed_strides + second_slice.mixed_strides, 1)
    plain = plain and all_equal(first.mixed_low + op.mixed_low, 0)
    fillers = [pad.uniform_value and constant_of(pad.uniform_value) for pad in (first, op)]
    if not (plain and fillers[0] and fillers[0] is fillers[1]):
        return None
    dims = [_merge_dimension(first_slice, first, second_slice, op, dim) for dim in range(op.source.type.rank)]
    if not dims or None in dims:
        return None
    offsets, sizes, high = zip(*filter(None, dims), strict=True)
    source = rewriter.value(tensor.ExtractSlice.build(first_slice.source, offsets, sizes, second_slice.mixed_strides))
    return _rebuild(op, source, op.mixed_low, high, op.result.type.shape)


def _merge_dimension(
    first_slice: tensor.ExtractSlice, first: tensor.Pad, second_slice: tensor.ExtractSlice, second: tensor.Pad, dim: int
) -> tuple[StaticOrDynamic, StaticOrDynamic, StaticOrDynamic] | None:
    """The offset, size and padding that do the work of both steps, if one step leaves `dim` alone."""
    offsets = first_slice.mixed_offsets[dim], second_slice.mixed_offsets[dim]
    size, high = second_slice.mixed_sizes[dim], second.mixed_high[dim]
    second_is_idle = all_equal([offsets[1], high], 0)
    if integer_of(first.mixed_high[dim]) != 0:
        whole = isinstance(size, int) and size == first.result.type.shape[dim]
        return (offsets[0], first_slice.mixed_sizes[dim], first.mixed_high[dim]) if second_is_idle and whole else None
    if second_is_idle:
        return offsets[0], size, 0
    return (offsets[1], size, high) if integer_of(offsets[0]) == 0 else None


@canonicalization
def pad_by_constants(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
    low, high = with_constants(op.mixed_low), with_constants(op.mixed_high)
    shape = _known_shape(op, op.source.type.shape, low, high)
    if shape is None or shape == op.result.type.shape:
        return None
    return cast_back(rewriter, _rebuild(op, op.source, low, high, shape), op)


@canonicalization
def pad_of_pad(op: tensor.Pad, rewriter: Rewriter) -> Value | None:
    inner = op.source.owner
    if not isinstance(inner, tensor.Pad) or op.nofold or inner.nofold:
        return None
    if not op.uniform_value or op.uniform_value is not inner.uniform_value:
        return None

    def add(outer: Sequence[StaticOrDynamic], within: Sequence[StaticOrDynamic]) -> list[StaticOrDynamic]:
        return [compute(rewriter, AffineDim(0) + AffineDim(1), pair) for pair in zip(outer, within, strict=True)]

    high, low = add(op.mixed_high, inner.mixed_high), add(op.mixed_low, inner.mixed_low)
    shape = _known_shape(op, inner.source.type.shape, low, high)
    return None if shape is None else cast_back(rewriter, _rebuild(op, inner.source, low, high, shape), op)
