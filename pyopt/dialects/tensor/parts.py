"""The sizes and parts of a tensor, as `ir.parts` asks for them."""

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic


def emit_size(builder: Builder, whole: Value, axis: int) -> Value:
    return builder.value(tensor.Dim(whole, builder.constant(axis)))


def take(builder: Builder, whole: Value, offsets: Sequence[StaticOrDynamic], sizes: Sequence[StaticOrDynamic]) -> Value:
    return builder.value(tensor.ExtractSlice.build(whole, offsets, sizes, [1] * len(sizes)))


def put(
    builder: Builder, part: Value, whole: Value, offsets: Sequence[StaticOrDynamic], sizes: Sequence[StaticOrDynamic]
) -> Value:
    return builder.value(tensor.InsertSlice.build(part, whole, offsets, sizes, [1] * len(sizes)))
