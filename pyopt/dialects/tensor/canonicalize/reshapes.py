"""Reshapes of constants, of new tensors and of casts."""

from pyopt.dialects import tensor
from pyopt.dialects._shaped.reshape_ops import collapse
from pyopt.dialects._shaped.sizes import cast_back, cast_to, merge_shapes
from pyopt.dialects._shaped.slice_ops import static_part, with_constants
from pyopt.dialects.tensor.canonicalize.casts import more_static_source
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, compatible_shapes
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def reshape_of_constant(op: tensor.ExpandShape | tensor.CollapseShape) -> Folded:
    constant, type = constant_of(op.source), op.result.type
    return DenseAttr(type, constant.contents) if isinstance(constant, DenseAttr) and type.is_static else None


@canonicalization
def reshape_of_new_tensor(op: tensor.ExpandShape | tensor.CollapseShape) -> Op | None:
    new, type = op.source.owner, op.result.type
    if not (isinstance(new, tensor.Splat | tensor.FromElements) and type.is_static and op.source.type.is_static):
        return None
    return new.create(new.operands, [type])


@canonicalization
def collapse_of_cast(op: tensor.CollapseShape, rewriter: Rewriter) -> Value | None:
    source = more_static_source(op.source)
    return cast_back(rewriter, tensor.CollapseShape.build(source, op.reassociation), op) if source else None


@canonicalization
def expand_of_cast(op: tensor.ExpandShape, rewriter: Rewriter) -> Value | None:
    """Makes constant sizes static in the groups whose product the cast's source knows."""
    source, sizes = more_static_source(op.source), op.mixed_output_shape
    if not source or sizes is None:
        return None
    known = list(sizes)
    for group, size in zip(op.reassociation, source.type.shape, strict=True):
        for dim in group if size is not None else ():
            known[dim] = with_constants(sizes)[dim]
    type = op.result.type.replace(shape=merge_shapes(op.result.type.shape, static_part(known)))
    shape = collapse(type.shape, op.reassociation)
    if known == sizes or not compatible_shapes(shape, source.type.shape):
        return None
    input = cast_to(rewriter, op.source, source.type.replace(shape=shape))
    return cast_back(rewriter, tensor.ExpandShape.build(input, op.reassociation, type, known), op)


@fold
def reshape_of_reshape(op: tensor.Reshape) -> Op | None:
    if not isinstance(inner := op.source.owner, tensor.Reshape):
        return None
    op.source = inner.source
    return op


@fold
def reshape_to_own_shape(op: tensor.Reshape) -> Value | None:
    type, shape = op.source.type, op.shape.owner
    if type is not op.result.type or not isinstance(type, TensorType):
        return None
    if type.rank < 2:
        return op.source
    if not isinstance(shape, tensor.FromElements):
        return None
    return op.source if all(_is_size_of(op.source, type, *pair) for pair in enumerate(shape.elements)) else None


def _is_size_of(source: Value, type: TensorType, dim: int, size: Value) -> bool:
    if isinstance(size.owner, tensor.Dim):
        return size.owner.source is source and integer_of(size.owner.index) == dim
    return type.shape[dim] is not None and integer_of(size) == type.shape[dim]
