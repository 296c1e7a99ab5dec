"""The sizes and parts of a memref, as `ir.parts` asks for them."""

from collections.abc import Sequence

from pyopt.dialects import memref
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import MemRefType
from pyopt.support.diagnostics import CompileError


def emit_size(builder: Builder, whole: Value, axis: int) -> Value:
    return builder.value(memref.Dim(whole, builder.constant(axis)))


def take(
    builder: Builder, whole: Value[MemRefType], offsets: Sequence[StaticOrDynamic], sizes: Sequence[StaticOrDynamic]
) -> Value:
    if not whole.type.strided:
        raise CompileError(builder.location, f"can't view a part of '{whole.type}', whose layout isn't strided")
    return builder.value(memref.SubView.build(whole, offsets, sizes, [1] * len(sizes)))


def put(
    builder: Builder,
    part: Value,
    whole: Value[MemRefType],
    offsets: Sequence[StaticOrDynamic],
    sizes: Sequence[StaticOrDynamic],
) -> Value:
    builder.add(memref.Copy(part, take(builder, whole, offsets, sizes)))
    return whole
