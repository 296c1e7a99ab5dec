"""Ops that upstream has removed."""

from pyopt.dialects.vector.shapes import FlatVector, SameElements
from pyopt.editions import Change
from pyopt.ir.constraints import AnyVector, IntegerOrIndex
from pyopt.ir.fields import attribute, operand, optional_operand, result
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, SameTypes, element_of
from pyopt.syntax.attributes.constraints import I32Kind

NO_MATRIX_INTRINSICS = Change("2025-07-18", "vector.matrix_multiply and vector.flat_transpose were removed")
NO_ELEMENT_OPS = Change("2025-07-28", "vector.extractelement and vector.insertelement were removed")
NO_SPLAT = Change("2025-10-10", "vector.splat was removed")


class Splat(Op, name="vector.splat", traits=(Pure, element_of("source", "result")), until=NO_SPLAT):
    """A vector with one scalar in every lane. Today it is `vector.broadcast`."""

    source = operand()
    result = result(AnyVector)
    syntax = "$source attr-dict `:` type($result)"


def _verify_element_position(op: Op, vector: VectorType, position: Value | None) -> None:
    if vector.rank > 1:
        raise op.error("unexpected >1 vector rank")
    if vector.rank != (position is not None):
        raise op.error("expected a position for a 1-D vector, and none for a 0-D vector")


class ExtractElement(
    Op, name="vector.extractelement", traits=(Pure, element_of("result", "source")), until=NO_ELEMENT_OPS
):
    """The lane of a flat vector at a position of any integer type. Today it is `vector.extract`."""

    source = operand(AnyVector)
    position = optional_operand(IntegerOrIndex)
    result = result()
    syntax = "$source `[` ($position^ `:` type($position))? `]` attr-dict `:` type($source)"

    def verify(self) -> None:
        _verify_element_position(self, self.source.type, self.position)


class InsertElement(
    Op,
    name="vector.insertelement",
    traits=(Pure, SameTypes("dest", "result"), element_of("value", "result")),
    until=NO_ELEMENT_OPS,
):
    """A flat vector with the lane at a position of any integer type replaced. Today it is `vector.insert`."""

    value = operand()
    dest = operand(AnyVector)
    position = optional_operand(IntegerOrIndex)
    result = result(AnyVector)
    syntax = "$value `,` $dest `[` ($position^ `:` type($position))? `]` attr-dict `:` type($result)"

    def verify(self) -> None:
        _verify_element_position(self, self.dest.type, self.position)


class MatrixMultiply(
    Op, name="vector.matrix_multiply", traits=(Pure, SameElements("lhs", "rhs", "result")), until=NO_MATRIX_INTRINSICS
):
    """The product of two matrices that flat vectors hold in column-major order."""

    lhs = operand(FlatVector)
    rhs = operand(FlatVector)
    lhs_rows = attribute(I32Kind)
    lhs_columns = attribute(I32Kind)
    rhs_columns = attribute(I32Kind)
    result = result(FlatVector)
    syntax = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)"


class FlatTranspose(
    Op, name="vector.flat_transpose", traits=(Pure, SameElements("source", "result")), until=NO_MATRIX_INTRINSICS
):
    """The transpose of a matrix that a flat vector holds in column-major order."""

    source = operand(FlatVector)
    rows = attribute(I32Kind)
    columns = attribute(I32Kind)
    result = result(FlatVector)
    syntax = "$source attr-dict `:` type($source) `->` type($result)"
