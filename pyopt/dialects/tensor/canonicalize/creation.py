"""New tensors that are constants, or whose sizes can be static."""

from itertools import chain

from pyopt.dialects import tensor
from pyopt.dialects._shaped.sizes import cast_back, cast_to
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.dialects.tensor.canonicalize.casts import learnt_shape, says_as_much
from pyopt.editions import Change
from pyopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, number_type, raw_value
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter

EMPTY_STAYS_WHOLE = Change("2022-11-23", "slices and reshapes of an empty tensor are no longer canonicalized")


@fold
def splat_of_constant(op: tensor.Splat) -> Folded:
    scalar = constant_of(op.value)
    if isinstance(scalar, IntegerAttr | FloatAttr) and op.result.type.is_static:
        return DenseAttr.splat(op.result.type, scalar)
    return None


@fold
def constant_elements(op: tensor.FromElements) -> Folded:
    parts = list(map(_raw_numbers, op.elements))
    if not (all(parts) and number_type(op.result.type.element)):
        return None
    return DenseAttr(op.result.type, tuple(chain(*parts)))


def _raw_numbers(element: Value) -> tuple[int, ...]:
    """A constant element as a dense attribute keeps it."""
    match constant_of(element):
        case IntegerAttr() | FloatAttr() as scalar:
            return (raw_value(scalar),)
        case ArrayAttr(items=(IntegerAttr() | FloatAttr() as real, IntegerAttr() | FloatAttr() as imaginary)):
            return raw_value(real), raw_value(imaginary)
        case DenseAttr(is_splat=True, raw=raw):
            return raw
    return ()


@canonicalization
def empty_of_constant_size(op: tensor.Empty, rewriter: Rewriter) -> Value | None:
    dynamic, shape = split_mixed(with_constants(op.mixed_sizes))
    if shape == op.result.type.shape:
        return None
    return cast_back(rewriter, tensor.Empty(dynamic, result=op.result.type.replace(shape=shape)), op)


@canonicalization
def generate_of_constant_size(op: tensor.Generate, rewriter: Rewriter) -> Value | None:
    dynamic, shape = split_mixed(with_constants(op.mixed_sizes))
    if shape == op.result.type.shape:
        return None
    static = tensor.Generate(dynamic, body=op.body.take(), result=op.result.type.replace(shape=shape))
    return cast_back(rewriter, static, op)


@canonicalization
def cast_of_empty(op: tensor.Cast) -> Op | None:
    empty, shape = op.source.owner, learnt_shape(op)
    if not isinstance(empty, tensor.Empty) or shape is None:
        return None
    dynamic = [size for size, static in zip(empty.mixed_sizes, shape, strict=True) if static is None]
    return tensor.Empty(dynamic, result=op.result.type)


@canonicalization(until=EMPTY_STAYS_WHOLE)
def slice_of_empty(op: tensor.ExtractSlice) -> Op | None:
    return tensor.Empty(op.sizes, result=op.result.type) if isinstance(op.source.owner, tensor.Empty) else None


@canonicalization(until=EMPTY_STAYS_WHOLE)
def reshape_of_empty(op: tensor.ExpandShape | tensor.CollapseShape, rewriter: Rewriter) -> Value | None:
    if not isinstance(op.source.owner, tensor.Empty):
        return None
    return cast_back(rewriter, tensor.Empty.build(op.reify_result_shape(rewriter, 0), op.result.type.element), op)


@fold
def concat_of_one(op: tensor.Concat) -> Value | None:
    return op.inputs[0] if op.operand_types == op.result_types else None


@canonicalization
def concat_as_cast(op: tensor.Concat, rewriter: Rewriter) -> Value | None:
    return None if op.inputs[1:] else cast_to(rewriter, op.inputs[0], op.result.type)


@canonicalization
def concat_shares_sizes(op: tensor.Concat, rewriter: Rewriter) -> bool:
    """What one input knows about a dimension that isn't joined holds for all."""
    joined, before = op.joined_shape, op.operands
    inputs = []
    for input in op.inputs:
        shape = (*joined[: op.dim], input.type.shape[op.dim], *joined[op.dim + 1 :])
        inputs.append(cast_to(rewriter, input, input.type.replace(shape=shape)))
    op.set_operands(inputs)
    return op.operands != before


@canonicalization
def concat_of_known_size(op: tensor.Concat, rewriter: Rewriter) -> Value | None:
    joined = op.result.type.replace(shape=op.joined_shape)
    if says_as_much(op.result.type, joined):
        return None
    return cast_back(rewriter, tensor.Concat(op.inputs, dim=op.dim, result=joined), op)
