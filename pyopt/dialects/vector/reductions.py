"""Ops that combine the lanes of one vector."""

from collections.abc import Sequence

from pyopt.dialects.arith import NO_FLAGS, FastMath
from pyopt.dialects.vector.combining import REDUCTION_KINDS, CombiningKind, ReductionKind, verify_kind
from pyopt.dialects.vector.shapes import ProperVector, dense_since, dims_of, vector_or_scalar
from pyopt.editions import Change
from pyopt.ir.attributes import quote
from pyopt.ir.constraints import AnyVector
from pyopt.ir.fields import attribute, operand, optional_operand, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure, SameTypes, element_of
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import BoolKind, I64ArrayKind, I64Kind
from pyopt.syntax.attributes.enums import EnumAttr
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

UNQUALIFIED_KINDS = Change("2021-12-08", "<add> for #vector.kind<add> on vector.multi_reduction")
MULTI_REDUCTION_ACCUMULATES = Change("2022-07-12", "the accumulator of vector.multi_reduction")
REDUCTION_FAST_MATH = Change("2023-09-20", "fast-math flags on vector.reduction")
DENSE_REDUCTION_DIMS = Change("2024-08-10", "the dimensions of vector.multi_reduction as a dense array")


class Reduction(Op, name="vector.reduction", traits=(Pure, element_of("result", "source"), SameTypes("result", "acc"))):
    """Combines all lanes of a flat vector, and the accumulator if there is one."""

    kind = attribute(ReductionKind)
    source = operand(AnyVector)
    acc = optional_operand()
    fastmath = attribute(FastMath, default=NO_FLAGS, since=REDUCTION_FAST_MATH)
    result = result()
    syntax = (
        "$kind `,` $source (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `into` type($result)"
    )
    older_syntax = {
        REDUCTION_KINDS: "custom<quoted>($kind) `,` $source (`,` $acc^)? attr-dict"
        " `:` type($source) `into` type($result)"
    }

    @staticmethod
    def read_quoted(reader: Reader) -> str:
        return CombiningKind.read_value(reader)

    def write_quoted(self, printer: Printer) -> str:
        return quote(self.kind)

    def verify(self) -> None:
        if self.source.type.rank > 1:
            raise self.error(f"unsupported reduction rank: {self.source.type.rank}")
        verify_kind(self, self.kind, self.result.type)


class MultiReduction(Op, name="vector.multi_reduction", traits=(Pure, SameTypes("result", "acc"))):
    """Combines the lanes along some dimensions, into an accumulator that has the others."""

    kind = attribute(CombiningKind)
    source = operand(ProperVector)
    acc = optional_operand()  # older text has none
    dims = attribute(dense_since(DENSE_REDUCTION_DIMS, I64ArrayKind), "reduction_dims")
    result = result()
    syntax = "custom<kind>($kind) `,` $source (`,` $acc^)? attr-dict $dims `:` type($source) `to` type($result)"

    @classmethod
    def read(cls, reader: Reader) -> Op:
        op = reader.read_by_format(cls)
        reader.saw(MULTI_REDUCTION_ACCUMULATES, len(op.operands) > 1, reader.op_pos)
        return op

    @staticmethod
    def read_kind(reader: Reader) -> str:
        start, kind = reader.pos, CombiningKind.read(reader)
        if not isinstance(kind, EnumAttr) or not CombiningKind.accepts(kind):
            raise reader.error(f"expected a combining kind, but got '{kind}'", start)
        return kind.word

    def write_kind(self, printer: Printer) -> str:
        return f"<{self.kind}>" if printer.edition.has(UNQUALIFIED_KINDS) else CombiningKind.encode(self.kind).text

    def infer_result_types(self) -> Sequence[Type]:
        kept = [dim for axis, dim in enumerate(dims_of(self.source.type)) if axis not in self.dims]
        return [vector_or_scalar(kept, self.source.type.element)]

    def verify(self) -> None:
        if not all(0 <= axis < self.source.type.rank for axis in self.dims):
            raise self.error(f"expected reduction dimensions below {self.source.type.rank}")


class Scan(
    Op,
    name="vector.scan",
    traits=(Pure, SameTypes("source", "dest"), SameTypes("initial_value", "accumulated_value")),
    since=Change("2022-01-28", "vector.scan"),
):
    """The running combination of the lanes along one dimension, and the last step of it."""

    kind = attribute(CombiningKind)
    source = operand(ProperVector)
    initial_value = operand(AnyVector)
    dim = attribute(I64Kind, "reduction_dim")
    inclusive = attribute(BoolKind)
    dest = result(ProperVector)
    accumulated_value = result(AnyVector)
    syntax = "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)"

    def result_names(self) -> Sequence[str]:
        return ["dest", "accumulated_value"]

    def verify(self) -> None:
        shape = self.source.type.shape
        if not 0 <= self.dim < len(shape):
            raise self.error(f"reduction dimension {self.dim} has to be less than {len(shape)}")
        if self.initial_value.type.shape != shape[: self.dim] + shape[self.dim + 1 :]:
            raise self.error("incompatible input/initial value shapes")
        verify_kind(self, self.kind, self.source.type.element)
