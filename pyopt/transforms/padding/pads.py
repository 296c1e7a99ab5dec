"""Builds `tensor.pad`, and spells it out."""

from collections.abc import Sequence

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter


def static_shape_of(value: Value) -> tuple[int, ...]:
    assert isinstance(value.type, TensorType)
    return value.type.static_shape


def make_pad(
    source: Value, low: Sequence[StaticOrDynamic], high: Sequence[StaticOrDynamic], value: Value, type: TensorType
) -> tensor.Pad:
    body = Block([index] * type.rank)
    body.insert(tensor.Yield(value))
    return tensor.Pad.build(source, low, high, Region(body), type)


def emit_padding_value(builder: Builder, op: tensor.Pad) -> Value:
    """The op's `uniform_value` for use outside it. That may be a constant in its body."""
    value = op.uniform_value
    assert value
    return builder.value(value.owner.clone()) if op.body.defines(value) and isinstance(value.owner, Op) else value


def emit_dynamic_sizes(builder: Builder, op: tensor.Pad) -> list[Value]:
    sizes = op.reify_result_shape(builder, 0)
    return [builder.index(size) for size, static in zip(sizes, op.result.type.shape, strict=True) if static is None]


def make_insertion(builder: Builder, op: tensor.Pad, dest: Value) -> tensor.InsertSlice:
    """Puts the source where it belongs in `dest`, which holds the padding."""
    sizes = sizes_of(builder, op.source)
    sizes = [
        builder.index(it) if static is None else it for it, static in zip(sizes, op.source.type.shape, strict=True)
    ]
    return tensor.InsertSlice.build(op.source, dest, op.mixed_low, sizes, [1] * len(sizes))


def decompose_pad(op: tensor.Pad, rewriter: Rewriter) -> tensor.InsertSlice:
    """A pattern that fills or generates the whole result, and inserts the source."""
    sizes = emit_dynamic_sizes(rewriter, op)
    if op.uniform_value:
        empty = rewriter.value(tensor.Empty(sizes, result=op.result.type))
        padding: Op = linalg.Fill.build([emit_padding_value(rewriter, op)], [empty])
    else:
        padding = tensor.Generate(sizes, result=op.result.type, body=op.body.clone())
    return make_insertion(rewriter, op, rewriter.value(padding))
