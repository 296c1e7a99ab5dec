"""Sizes and ranks that are known without the tensor."""

from pyopt.dialects import arith, tensor
from pyopt.dialects._shaped.sizes import as_folded, earliest_version, known_dim
from pyopt.dialects.tensor.canonicalize.casts import more_static_source
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import destination_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def known_size(op: tensor.Dim) -> Folded:
    dim = known_dim(op.source, op.index)
    if dim is None or not isinstance(op.source.type, TensorType):
        return None
    if (size := op.source.type.shape[dim]) is not None:
        return as_folded(size)
    match op.source.owner:
        case tensor.Generate(mixed_sizes=sizes) | tensor.ExtractSlice(dropped_dims=(), mixed_sizes=sizes):
            return as_folded(sizes[dim])
    if source := more_static_source(op.source):
        op.source = source
        return op
    return None


@fold
def known_rank(op: tensor.Rank) -> Folded:
    return as_folded(op.tensor.type.rank) if isinstance(op.tensor.type, TensorType) else None


@canonicalization
def dim_of_empty(op: tensor.Dim, rewriter: Rewriter) -> Value | None:
    empty, dim = op.source.owner, known_dim(op.source, op.index)
    return rewriter.index(empty.mixed_sizes[dim]) if isinstance(empty, tensor.Empty) and dim is not None else None


@canonicalization
def dim_of_cast(op: tensor.Dim) -> Op | None:
    cast = op.source.owner
    if not isinstance(cast, tensor.Cast) or (isinstance(cast.source.type, TensorType) and not cast.source.type.rank):
        return None
    return tensor.Dim(cast.source, op.index)


@canonicalization
def dim_of_updated_tensor(op: tensor.Dim, rewriter: Rewriter) -> bool:
    source = earliest_version(op, destination_of, rewriter)
    if source is op.source:
        return False
    op.source = source
    return True


@canonicalization
def dim_of_reshape(op: tensor.Dim, rewriter: Rewriter) -> Value | None:
    reshape = op.source.owner
    if not isinstance(reshape, tensor.Reshape):
        return None
    size = rewriter.value(tensor.Extract(reshape.shape, [op.index]))
    return size if size.type is index else rewriter.value(arith.IndexCast(size, result=index))
