"""Cooperative matrices, which the invocations of a scope load, multiply and store together."""

from pyopt.dialects.spirv.base import CooperativeMatrix, Integer, SpirvOp
from pyopt.dialects.spirv.enums import MatrixLayout, MatrixOperands, MemoryAccess
from pyopt.dialects.spirv.memory import Access
from pyopt.dialects.spirv.types import CooperativeMatrixType, is_scalar, is_vector
from pyopt.ir.constraints import I32
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.traits import Convergent, Pure, SameTypes
from pyopt.syntax.attributes.constraints import TypeKind

_NEEDS = ("v1.6", "CooperativeMatrixKHR", "SPV_KHR_cooperative_matrix")


class _MatrixAccess(Access, traits=(Convergent,)):
    matrix_layout = attribute(MatrixLayout)
    memory_access = optional_attribute(MemoryAccess, "memory_operand")
    needs = _NEEDS

    def verify(self) -> None:
        super().verify()
        pointee = self.pointer.type.pointee
        if not (is_scalar(pointee) or is_vector(pointee)):
            raise self.error(f"pointer must point to a scalar or vector type, but provided '{pointee}'")


class CooperativeMatrixLoad(_MatrixAccess, name="spirv.KHR.CooperativeMatrixLoad"):
    """Reads a matrix whose rows, or columns, lie `stride` elements apart."""

    stride = operand(Integer)
    result = result(CooperativeMatrix)
    syntax = """
        $pointer `,` $stride `,` $matrix_layout (`,` $memory_access^)? (`,` $alignment^)? attr-dict
        `:` type(operands) `->` type($result)
    """


class CooperativeMatrixStore(_MatrixAccess, name="spirv.KHR.CooperativeMatrixStore"):
    """Writes a matrix, with its rows or columns `stride` elements apart."""

    value = operand(CooperativeMatrix)
    stride = operand(Integer)
    syntax = """
        $pointer `,` $value `,` $stride `,` $matrix_layout (`,` $memory_access^)? (`,` $alignment^)? attr-dict
        `:` type(operands)
    """


class CooperativeMatrixMulAdd(
    SpirvOp, name="spirv.KHR.CooperativeMatrixMulAdd", traits=(Convergent, Pure, SameTypes("accumulator", "result"))
):
    """Multiplies two matrices and adds a third."""

    lhs = operand(CooperativeMatrix)
    rhs = operand(CooperativeMatrix)
    accumulator = operand(CooperativeMatrix)
    matrix_operands = optional_attribute(MatrixOperands)
    result = result(CooperativeMatrix)
    syntax = """
        $lhs `,` $rhs `,` $accumulator (`,` $matrix_operands^)? attr-dict
        `:` type($lhs) `,` type($rhs) `->` type($accumulator)
    """
    needs = _NEEDS

    def verify(self) -> None:
        lhs, rhs, total = self.lhs.type, self.rhs.type, self.accumulator.type
        if (lhs.use, rhs.use, total.use) != ("MatrixA", "MatrixB", "MatrixAcc"):
            raise self.error("operands must be of the uses MatrixA, MatrixB and MatrixAcc")
        if not lhs.scope == rhs.scope == total.scope:
            raise self.error("matrix scope mismatch")
        if (lhs.rows, lhs.columns, rhs.columns) != (total.rows, rhs.rows, total.columns):
            raise self.error("matrix sizes must be MxK, KxN and MxN")


class CooperativeMatrixLength(SpirvOp, name="spirv.KHR.CooperativeMatrixLength", traits=(Pure,)):
    """How many elements of a matrix of this type each invocation holds."""

    cooperative_matrix_type = attribute(TypeKind(CooperativeMatrixType, "cooperative matrix"))
    result = result(I32)
    syntax = "attr-dict `:` $cooperative_matrix_type"
    needs = _NEEDS
