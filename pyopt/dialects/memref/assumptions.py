"""Ops that tell the compiler what it may assume about a buffer."""

from collections.abc import Sequence

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.editions import Change, current_edition
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import RankedMemRef
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, operand, optional_result, variadic_operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.views import ViewLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoEffects
from pyopt.ir.types import Type, i32
from pyopt.syntax.attributes.constraints import IntegerKind
from pyopt.syntax.reading.reader import Reader

ALIGNED_RESULTS = Change("2025-05-18", "memref.assume_alignment has a result")


def _follows_equals_sign(reader: Reader) -> bool:
    end = reader.op_pos
    while end and reader.text[end - 1].isspace():
        end -= 1
    return reader.text.endswith("=", 0, end)


class AssumeAlignment(ViewLike, ResultShapes, name="memref.assume_alignment"):
    """Gives the same buffer, with the promise that its data is aligned to so many bytes."""

    memref = operand(RankedMemRef)
    alignment = attribute(IntegerKind(i32, least=1))
    aligned = optional_result(RankedMemRef)  # absent in older text
    syntax = "$memref `,` $alignment attr-dict `:` type($memref)"
    result_names = named("assume_align")

    @classmethod
    def read(cls, reader: Reader) -> Op:
        op = super().read(reader)
        if is_named := _follows_equals_sign(reader):
            reader.saw(ALIGNED_RESULTS, True, reader.op_pos)
        else:  # today's result may go unnamed
            reader.saw_tolerated(ALIGNED_RESULTS)
            reader.evidence.assumed[ALIGNED_RESULTS] = None
        has_result = is_named or current_edition().has(ALIGNED_RESULTS)
        op.set_result_types(op.operand_types if has_result else ())
        return op

    def modernize(self, reader: Reader) -> None:
        reader.saw(ALIGNED_RESULTS, bool(self.results), reader.op_pos)

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return sizes_of(builder, self.memref)

    def effects(self) -> Sequence[tuple[Effect, Value | None]] | None:
        """Without a result to be used, only unknown effects keep the op alive."""
        return () if self.results else None

    def verify(self) -> None:
        if self.alignment.bit_count() != 1:
            raise self.error("alignment must be power of 2")
        if self.aligned and self.aligned.type is not self.memref.type:
            raise self.error("requires the same type for all operands and results")


class DistinctObjects(Op, name="memref.distinct_objects", traits=(NoEffects,)):
    """Gives the same buffers, with the promise that none overlaps another."""

    inputs = variadic_operand(RankedMemRef)
    outputs = variadic_result(RankedMemRef)
    syntax = "$inputs attr-dict `:` type($inputs)"

    def infer_result_types(self) -> Sequence[Type]:
        return self.operand_types

    def verify(self) -> None:
        if not self.inputs:
            raise self.error("expected at least one operand")
        if self.operand_types != self.result_types:
            raise self.error("operand types and result types must match")
