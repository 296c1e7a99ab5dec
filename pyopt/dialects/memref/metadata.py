"""Ops that ask about a buffer without touching its elements."""

from collections.abc import Sequence

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import known_dim
from pyopt.dialects.memref.layouts import StridedMemRef
from pyopt.ir.constraints import AnyMemRef, Index
from pyopt.ir.fields import operand, result, variadic_result
from pyopt.ir.interfaces.views import ViewLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import NoEffects, Pure
from pyopt.ir.types import Type, index, spell_types

_WithDimensions = AnyMemRef.where(
    "unranked memref or memref of non-zero rank", lambda type: not isinstance(type, MemRefType) or type.rank > 0
)


class Dim(Op, name="memref.dim", traits=(NoEffects,)):
    """Gives the size of one dimension."""

    source = operand(_WithDimensions)
    index = operand(Index)
    result = result(Index)
    syntax = "attr-dict $source `,` $index `:` type($source)"
    result_names = named("dim")

    def is_speculatable(self) -> bool:
        return known_dim(self.source, self.index) is not None


class Rank(Op, name="memref.rank", traits=(Pure,)):
    """Gives the number of dimensions."""

    memref = operand(AnyMemRef)
    result = result(Index)
    syntax = "$memref attr-dict `:` type($memref)"


class ExtractAlignedPointerAsIndex(Op, name="memref.extract_aligned_pointer_as_index", traits=(Pure,)):
    """Gives the address at which the underlying allocation's data starts."""

    source = operand(AnyMemRef)
    result = result(Index)
    syntax = "$source `:` type($source) `->` type($result) attr-dict"
    result_names = named("intptr")


class ExtractStridedMetadata(ViewLike, name="memref.extract_strided_metadata", traits=(Pure,)):
    """Takes a memref apart into its base buffer, offset, sizes and strides."""

    source = operand(StridedMemRef)
    outputs = variadic_result()
    syntax = "$source `:` type($source) `->` type($outputs) attr-dict"

    def infer_result_types(self) -> Sequence[Type]:
        type = self.source.type
        return (MemRefType((), type.element, None, type.space), *[index] * (1 + 2 * type.rank))

    def verify(self) -> None:
        if self.result_types != (expected := self.infer_result_types()):
            raise self.error(f"expected results of the types {spell_types(expected)}")

    def result_names(self) -> Sequence[str | None]:
        rest = [None] * (len(self.results) // 2 - 2)
        return ("base_buffer", "offset", "sizes", *rest, "strides", *rest)
