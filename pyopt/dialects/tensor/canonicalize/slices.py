"""Slices that change nothing, undo each other, or can have more static types."""

from pyopt.dialects import tensor
from pyopt.dialects._shaped.sizes import cast_back, cast_to, has_constant_operand
from pyopt.dialects._shaped.slice_ops import Slice, SliceOp, static_part
from pyopt.dialects.tensor.canonicalize.casts import learnt_shape, more_static_source
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


def _same_part(first: SliceOp, second: SliceOp) -> bool:
    return first.part_type is second.part_type and first.slice == second.slice


def _with_part_shape(op: SliceOp, shape: Shape) -> Slice:
    """The op's slice, with the sizes that are static in `shape`, a shape for its part."""
    sizes, dropped = op.mixed_sizes, op.dropped_dims
    kept = [dim for dim in range(len(sizes)) if dim not in dropped]
    for dim, size in zip(kept, shape, strict=True):
        sizes[dim] = sizes[dim] if size is None else size
    return op.slice._replace(sizes=sizes)


@fold
def slice_of_everything(op: tensor.ExtractSlice | tensor.InsertSlice) -> Value | None:
    return op.source if op.source.type is op.result.type and op.slice.covers(op.source.type.shape) else None


@fold
def extract_of_insert(op: tensor.ExtractSlice) -> Value | None:
    insert = op.source.owner
    return insert.source if isinstance(insert, tensor.InsertSlice) and _same_part(insert, op) else None


@fold
def insert_over_insert(op: tensor.InsertSlice) -> Op | None:
    earlier = op.dest.owner
    if not (isinstance(earlier, tensor.InsertSlice) and _same_part(earlier, op)):
        return None
    op.dest = earlier.dest
    return op


@fold
def insert_that_changes_nothing(op: tensor.InsertSlice) -> Value | None:
    extract = op.source.owner
    put_back = isinstance(extract, tensor.ExtractSlice) and extract.source is op.dest and _same_part(extract, op)
    return op.dest if put_back or 0 in map(integer_of, op.mixed_sizes) else None


@canonicalization
def extract_with_constants(op: tensor.ExtractSlice, rewriter: Rewriter) -> Value | None:
    slice = op.slice.with_constants()
    if slice == op.slice or not slice.fits(op.source.type.shape):
        return None
    return cast_back(rewriter, tensor.ExtractSlice.build(op.source, *slice, op.dropped_dims), op)


@canonicalization
def extract_of_cast(op: tensor.ExtractSlice) -> Op | None:
    source = None if has_constant_operand(op) else more_static_source(op.source)
    if not (source and op.slice.fits(source.type.shape)):
        return None
    return tensor.ExtractSlice(source, result=op.result.type, **op.slice.fields())


@canonicalization
def cast_of_extract(op: tensor.Cast) -> Op | None:
    extract, shape = op.source.owner, learnt_shape(op)
    if not isinstance(extract, tensor.ExtractSlice) or shape is None:
        return None
    slice = _with_part_shape(extract, shape)
    if not slice.fits(extract.source.type.shape):
        return None
    return tensor.ExtractSlice(extract.source, result=op.result.type, **slice.fields())


@canonicalization
def insert_with_constants(op: tensor.SliceInsertion, rewriter: Rewriter) -> Op | None:
    slice, dropped = op.slice.with_constants(), op.dropped_dims
    if slice == op.slice or not slice.fits(op.dest.type.shape):
        return None
    shape = static_part([size for dim, size in enumerate(slice.sizes) if dim not in dropped])
    # Only insertions may stand in the terminator of a parallel loop.
    anchor = op.parent_op if isinstance(op, tensor.ParallelInsertSlice) and op.parent_op else op
    with rewriter.at(anchor.block, anchor):
        source = cast_to(rewriter, op.source, op.source.type.replace(shape=shape))
    return op.build(source, op.dest, *slice)


@canonicalization
def insert_of_casts(op: tensor.SliceInsertion, rewriter: Rewriter) -> Op | Value | None:
    source, dest = more_static_source(op.source) or op.source, more_static_source(op.dest) or op.dest
    if has_constant_operand(op) or (source, dest) == (op.source, op.dest):
        return None
    slice = _with_part_shape(op, source.type.shape)
    if not slice.fits(dest.type.shape):
        return None
    insert = op.build(source, dest, *slice)
    return cast_back(rewriter, insert, op) if op.results else insert
