"""Products of the small matrices that one invocation holds. Such a matrix is a list of columns."""

from pyopt.dialects.spirv.base import CooperativeMatrix, Float, SpirvOp, Vector
from pyopt.dialects.spirv.types import MatrixType, lane_count
from pyopt.ir.constraints import instance_of
from pyopt.ir.fields import operand, result
from pyopt.ir.traits import Pure, SameTypes
from pyopt.ir.types import Type

_Matrix, _Vector = instance_of(MatrixType, "SPIR-V matrix"), Vector.of(Float)


def _component(type: Type) -> Type:
    return type.element.scalar if isinstance(type, MatrixType) else type.scalar


def _sizes(type: Type) -> tuple[int, ...]:
    """The numbers of rows and of columns, or the length of a vector."""
    return (lane_count(type.element), type.count) if isinstance(type, MatrixType) else (lane_count(type),)


class _MatrixOp(SpirvOp, traits=(Pure,)):
    needs = ("Matrix",)

    def verify(self) -> None:
        if len({_component(type) for type in self.operand_types + self.result_types}) > 1:
            raise self.error("operands and result must have the same component type")


class MatrixTimesScalar(_MatrixOp, name="spirv.MatrixTimesScalar", traits=(SameTypes("matrix", "result"),)):
    """Multiplies each component by one number."""

    matrix = operand(_Matrix | CooperativeMatrix.of(Float))
    factor = operand(Float)
    result = result()
    syntax = "$matrix `,` $factor attr-dict `:` type($matrix) `,` type($factor)"


class MatrixProduct(_MatrixOp):
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"

    def verify(self) -> None:
        super().verify()
        (*rows, inner), (other_inner, *columns) = map(_sizes, self.operand_types)
        if inner != other_inner or _sizes(self.result.type) != (*rows, *columns):
            raise self.error("the sizes of the operands and the result don't fit a matrix product")


class MatrixTimesMatrix(MatrixProduct, name="spirv.MatrixTimesMatrix"):
    """The product of two matrices."""

    lhs = operand(_Matrix)
    rhs = operand(_Matrix)
    result = result(_Matrix)


class MatrixTimesVector(MatrixProduct, name="spirv.MatrixTimesVector"):
    """The product of a matrix and a column."""

    lhs = operand(_Matrix)
    rhs = operand(_Vector)
    result = result(_Vector)


class VectorTimesMatrix(MatrixProduct, name="spirv.VectorTimesMatrix"):
    """The product of a row and a matrix."""

    lhs = operand(_Vector)
    rhs = operand(_Matrix)
    result = result(_Vector)


class Transpose(_MatrixOp, name="spirv.Transpose"):
    """Turns the rows of a matrix into its columns."""

    matrix = operand(_Matrix)
    result = result(_Matrix)
    syntax = "$matrix attr-dict `:` type($matrix) `->` type($result)"

    def verify(self) -> None:
        super().verify()
        if _sizes(self.matrix.type)[::-1] != _sizes(self.result.type):
            raise self.error("the result must have as many rows as the operand has columns, and the reverse")
