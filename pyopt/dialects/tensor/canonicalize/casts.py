"""Chains of casts, and which casts an op may absorb."""

from typing import cast

from pyopt.dialects import tensor
from pyopt.dialects._shaped.sizes import keeps_static, merge_shapes
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.ir.traits import same_container
from pyopt.ir.types import Type
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization


def says_as_much(type: Type, other: Type) -> bool:
    """Whether both are ranked, and `type` has every static size of `other` and is otherwise the same."""
    if not (isinstance(type, TensorType) and isinstance(other, TensorType)):
        return False
    alike = (type.rank, type.element, type.encoding) == (other.rank, other.element, other.encoding)
    return alike and keeps_static(type.shape, of=other.shape)


def more_static_source(value: Value) -> Value[TensorType] | None:
    """The source of a cast that only forgets sizes."""
    match value.owner:
        case tensor.Cast(source=source) if says_as_much(source.type, value.type):
            return cast(Value[TensorType], source)
    return None


def learnt_shape(op: tensor.Cast) -> Shape | None:
    """The result's shape, if the cast adds static sizes and forgets none."""
    source, result = op.source.type, op.result.type
    if isinstance(result, TensorType) and result is not source and says_as_much(result, source):
        return result.shape
    return None


@fold
def cast_to_own_type(op: tensor.Cast | tensor.Bitcast) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@canonicalization
def bitcast_of_bitcast(op: tensor.Bitcast) -> Op | None:
    inner = op.source.owner
    if not (isinstance(inner, tensor.Bitcast) and same_container(inner.source.type, op.result.type)):
        return None
    return tensor.Bitcast(inner.source, result=op.result.type)


@canonicalization
def cast_of_cast(op: tensor.Cast) -> Op | None:
    """The type in the middle stays if it asserts something that neither end does."""
    inner = op.source.owner
    if not isinstance(inner, tensor.Cast):
        return None
    ends = [type.shape for type in (inner.source.type, op.result.type) if isinstance(type, TensorType)]
    if ends and not compatible_shapes(ends[0], ends[-1]):
        return None
    middle = op.source.type
    if isinstance(middle, TensorType) and not (ends and keeps_static(merge_shapes(ends[0], ends[-1]), middle.shape)):
        return None
    return tensor.Cast(inner.source, result=op.result.type)
