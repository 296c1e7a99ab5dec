"""Copies that run in the background."""

from collections.abc import Sequence

from pyopt.dialects.memref.access import check_indices
from pyopt.ir.constraints import Index, RankedMemRef
from pyopt.ir.fields import operand, variadic_operand
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType


class DmaStart(Op, name="memref.dma_start"):
    """Starts to copy `count` elements. `stepping` is empty, or a stride and the elements to copy at each."""

    source = operand(RankedMemRef)
    source_indices = variadic_operand(Index)
    target = operand(RankedMemRef)
    target_indices = variadic_operand(Index)
    count = operand(Index)
    tag = operand(RankedMemRef)
    tag_indices = variadic_operand(Index)
    stepping = variadic_operand(Index)
    syntax = """$source `[` $source_indices `]` `,` $target `[` $target_indices `]` `,` $count `,`
                $tag `[` $tag_indices `]` (`,` $stepping^)? attr-dict
                `:` type($source) `,` type($target) `,` type($tag)"""

    def operand_segments(self) -> Sequence[int]:
        """Each memref's rank says how many indices follow it."""
        sizes: list[int] = []
        for field in ("source", "target", "count", "tag"):
            type = next(iter(self.operand_types[sum(sizes) :]), None)
            rank = type.rank if isinstance(type, MemRefType) else 0
            sizes += [1] if field == "count" else [1, rank]
        return [*sizes, len(self.operands) - sum(sizes)]

    def verify(self) -> None:
        if len(self.stepping) not in (0, 2):
            raise self.error("expected a stride together with the number of elements per stride, or neither")


class DmaWait(Op, name="memref.dma_wait"):
    """Waits for the copy that was started with the same tag."""

    tag = operand(RankedMemRef)
    indices = variadic_operand(Index)
    count = operand(Index)
    syntax = "$tag `[` $indices `]` `,` $count attr-dict `:` type($tag)"

    def verify(self) -> None:
        check_indices(self, self.tag, self.indices)
