"""Folds and patterns of masks, of ops that rearrange them, and of `vector.mask`."""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith
from pyopt.dialects.vector import (
    ConstantMask,
    CreateMask,
    Extract,
    ExtractStridedSlice,
    Mask,
    ShapeCast,
    Transpose,
    VScale,
)
from pyopt.dialects.vector.canonicalize.facts import uniform_mask
from pyopt.dialects.vector.shapes import UNIT_DIM, Dim, dims_of
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import integer_of
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type, i1
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter


def _constant_mask(type: VectorType, sizes: Sequence[int]) -> ConstantMask:
    """A constant mask of any sizes. The op itself takes only those within bounds, and no zero among others."""
    clamped = [max(0, min(size, room)) for size, room in zip(sizes, type.shape or (1,), strict=True)]
    return ConstantMask(sizes=tuple(clamped) if all(clamped) else (0,) * len(clamped), result=type)


def _with_axes(mask: CreateMask | ConstantMask, axes: Sequence[int], target: Type) -> Op:
    """The same kind of mask, with only the sizes of some axes."""
    return type(mask)(sizes=tuple(mask.sizes[axis] for axis in axes), result=target)


@fold
def uniform_constant_mask(op: ConstantMask) -> Attribute | None:
    lanes = uniform_mask(op.result)
    return None if lanes is None else number_attr(lanes, op.result.type)


def _vscale_multiple(value: Value) -> int | None:
    match value.owner:
        case VScale():
            return 1
        case arith.MulI(lhs=lhs, rhs=rhs) if isinstance(lhs.owner, VScale):
            return integer_of(rhs)
        case arith.MulI(lhs=lhs, rhs=rhs) if isinstance(rhs.owner, VScale):
            return integer_of(lhs)
    return None


def _constant_size(size: Value, dim: Dim) -> int | None:
    """A size as `vector.constant_mask` has it, which sets all of a scalable dimension or none."""
    if (number := integer_of(size)) is not None:
        return None if dim.scalable and number >= 0 else number
    multiple = _vscale_multiple(size)
    return multiple if multiple is not None and multiple >= dim.size else None


@canonicalization
def mask_of_constant_sizes(op: CreateMask) -> Op | None:
    sizes = [size for size in map(_constant_size, op.sizes, op.dims) if size is not None]
    return _constant_mask(op.result.type, sizes) if len(sizes) == len(op.sizes) else None


@canonicalization
def part_of_mask(op: Extract, rewriter: Rewriter) -> Outcome:
    mask, depth = op.source.owner, len(op.static_position)
    if not isinstance(mask, CreateMask) or not isinstance(op.result.type, VectorType) or not op.is_exact:
        return None
    inside = list(map(_is_inside, op.static_position, map(integer_of, mask.sizes), mask.dims))
    if False in inside or uniform_mask(op.source) is False:
        return rewriter.constant(False, op.result.type)
    return CreateMask(mask.sizes[depth:], result=op.result.type) if all(inside) else None


def _is_inside(index: int | None, size: int | None, dim: Dim) -> bool | None:
    """Whether an index is below a mask's size. `None` is unknown."""
    if size is None:
        return None
    if index is None:
        return True if size >= dim.size and not dim.scalable else None
    return index < size


@canonicalization
def slice_of_mask(op: ExtractStridedSlice, rewriter: Rewriter) -> Op | None:
    match op.source.owner:
        case ConstantMask(sizes=fixed):
            return _constant_mask(op.result.type, [size - at for size, at in zip(fixed, op.all_offsets, strict=True)])
        case CreateMask(sizes=sizes):
            pairs = zip(sizes, op.offsets, strict=False)
            shifted = [_less_offset(rewriter, size, offset) for size, offset in pairs]
            return CreateMask([*shifted, *sizes[len(shifted) :]], result=op.result.type)
    return None


def _less_offset(rewriter: Rewriter, size: Value, offset: int) -> Value:
    """A size far below zero would wrap around, and so set every lane."""
    if Bounds()[size].range.least - offset < -(1 << 63):
        size = rewriter.value(arith.MaxSI(size, rewriter.constant(0)))
    return rewriter.value(arith.SubI(size, rewriter.constant(offset)))


@canonicalization
def transpose_of_mask(op: Transpose) -> Op | None:
    mask = op.source.owner
    if isinstance(mask, CreateMask | ConstantMask) and op.permutation:
        return _with_axes(mask, op.permutation, op.result.type)
    return None


@canonicalization
def mask_without_trailing_unit_dims(op: ShapeCast) -> Op | None:
    mask, dims = op.source.owner, dims_of(op.source.type)
    if not isinstance(mask, CreateMask | ConstantMask):
        return None
    rank = max((axis + 1 for axis, dim in enumerate(dims) if dim != UNIT_DIM), default=1)
    if dims[:rank] != dims_of(op.result.type) or any(integer_of(size) != 1 for size in mask.sizes[rank:]):
        return None
    return _with_axes(mask, range(rank), op.result.type)


@fold
def mask_around_nothing(op: Mask) -> Folded:
    return None if op.masked or op.passthru else op.body.entry.terminator.operands or None


@canonicalization
def mask_that_is_all_set(op: Mask, rewriter: Rewriter) -> Outcome:
    if not (masked := op.masked) or not uniform_mask(op.mask):
        return None
    masked.move_before(op)
    rewriter.changed(masked)
    return masked


@canonicalization
def mask_that_only_selects(op: Mask) -> Op | None:
    if op.masked or not op.passthru or op.result_types != (op.passthru.type,):
        return None
    if op.passthru.type.with_element(i1) is not op.mask.type:
        return None
    return arith.Select(op.mask, op.body.entry.terminator.operands[0], op.passthru)
