"""Sizes, ranks and strides that are known without asking the buffer."""

from collections.abc import Sequence

from pyopt.dialects import arith, memref
from pyopt.dialects._shaped.sizes import as_folded, cast_back, cast_to, known_dim
from pyopt.dialects._shaped.slice_ops import Slice, all_equal
from pyopt.dialects.memref.canonicalize.casts import bypass_casts
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def known_size(op: memref.Dim) -> Folded:
    dim = known_dim(op.source, op.index)
    if dim is None or not isinstance(op.source.type, MemRefType):
        return None
    if (size := op.source.type.shape[dim]) is not None:
        return as_folded(size)
    match op.source.owner:
        case memref.Allocation(mixed_sizes=sizes) | memref.View(mixed_sizes=sizes) | memref.SubView(part_sizes=sizes):
            return as_folded(sizes[dim])
    return bypass_casts(op)


@fold
def known_rank(op: memref.Rank) -> Folded:
    return as_folded(op.memref.type.rank) if isinstance(op.memref.type, MemRefType) else None


@canonicalization
def dim_of_reshape(op: memref.Dim, rewriter: Rewriter) -> Value | None:
    """Loads the size right after the reshape, since the buffer with the shape may change later."""
    reshape = op.source.owner
    if not (isinstance(reshape, memref.Reshape) and _is_defined_before(op.index, reshape, op)):
        return None
    with rewriter.at(reshape.block, reshape.next):
        size = rewriter.value(memref.Load(reshape.shape, [op.index]))
        return size if size.type is index else rewriter.value(arith.IndexCast(size, result=index))


def _is_defined_before(value: Value, op: Op, user: Op) -> bool:
    """Whether `op` may use `value`, given that `user` uses both the value and the op's result."""
    if value.block is op.block:
        return isinstance(value.owner, Block) or value.owner.is_before(op)
    return user.block is op.block or any(
        outer.block.region is value.block.region for outer in op.ancestors() if outer.parent
    )


def _with_type(type: MemRefType, stated: Slice) -> Slice:
    """The offset, sizes and strides of a view, as integers wherever its type or a constant gives them."""
    layout = memref.strides_of(type)

    def merge(static: Sequence[int | None], items: Sequence[StaticOrDynamic]) -> list[StaticOrDynamic]:
        return [item if number is None else number for number, item in zip(static, items, strict=True)]

    parts = map(merge, ([layout.offset], type.shape, layout.strides), stated)
    return Slice(*parts).with_constants()


def _extracted(op: memref.ExtractStridedMetadata) -> Slice:
    rank = op.source.type.rank
    return _with_type(op.source.type, Slice(op.results[1:2], op.results[2 : 2 + rank], op.results[2 + rank :]))


@canonicalization
def static_metadata(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> bool:
    """Takes what the type tells, and only then looks through a cast, whose source may tell other things."""
    known = [item for items in _extracted(op) for item in items]
    pairs = [(result, item) for result, item in zip(op.results[1:], known, strict=True) if result.users]
    static = [(result, item) for result, item in pairs if isinstance(item, int)]
    for result, number in static:
        rewriter.replace_uses(result, rewriter.constant(number))
    return bool(bypass_casts(op) or static)


@fold
def reinterpret_of_view(op: memref.ReinterpretCast) -> Folded:
    """All of these share the base of their source, which is all that the op takes from them."""
    match op.source.owner:
        case memref.ReinterpretCast(source=source) | memref.Cast(source=source):
            op.source = source
        case memref.SubView(source=source, mixed_offsets=offsets) if all_equal(offsets, 0):
            op.source = source
        case _:
            return None
    return op


@fold
def reinterpret_as_own_type(op: memref.ReinterpretCast) -> Value | None:
    type = op.result.type
    layout = memref.strides_of(type)
    settled = type.is_static and None not in layout.strides and layout.offset == 0
    return op.source if settled and op.source.type is type else None


@canonicalization
def reinterpret_of_metadata(op: memref.ReinterpretCast, rewriter: Rewriter) -> Value | bool:
    metadata = op.source.owner
    if not isinstance(metadata, memref.ExtractStridedMetadata):
        return False
    if _extracted(metadata) == _with_type(op.result.type, op.slice):
        return cast_to(rewriter, metadata.source, op.result.type)
    op.source = metadata.source
    rewriter.changed(metadata)
    return True


@canonicalization
def reinterpret_with_constants(op: memref.ReinterpretCast, rewriter: Rewriter) -> Value | None:
    known = _with_type(op.result.type, op.slice)
    if known == op.slice:
        return None
    static = memref.ReinterpretCast.build(op.source, known.offsets[0], known.sizes, known.strides)
    return cast_back(rewriter, static, op)
