"""Matrices whose elements are spread over the threads of a subgroup, as tensor cores take them."""

from typing import Self

from pyopt.editions import Change
from pyopt.ir.attributes import quote
from pyopt.ir.constraints import AnyFloat, Index, RankedMemRef, SignlessInteger, instance_of
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.traits import Convergent, Derived, NoEffects, Pure, SameTypes
from pyopt.ir.types import IntegerType, Type, f16, f32, f64, i8, i32
from pyopt.syntax.attributes.constraints import IndexKind, UnitKind
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.type_reader import read_shape

si8, ui8 = IntegerType(8, "s"), IntegerType(8, "u")


class MmaMatrixType(DialectType, name="gpu.mma_matrix"):
    """A matrix for one place in `C += A * B`. Its `role` is "AOp", "BOp" or "COp"."""

    shape: tuple[int, int]
    element: Type
    role: str

    def settle(self) -> None:
        if self.role not in ("AOp", "BOp", "COp"):
            raise ValueError("operand expected to be one of AOp, BOp or COp")
        if self.element not in (si8, ui8, i32, f16, f32, f64):
            raise ValueError("the elements of an mma_matrix must be si8, ui8, i32, f16, f32 or f64")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        shape, element = read_shape(parser), parser.read_type()
        parser.expect(",")
        role = parser.read_string()
        parser.expect(">")
        match shape:
            case int(rows), int(columns):
                return cls((rows, columns), element, role)
        raise ValueError("an mma_matrix must have exactly two dimensions, both static")

    def spell_body(self) -> str:
        rows, columns = self.shape
        return f"<{rows}x{columns}x{self.element.text}, {quote(self.role)}>"


def _holds_matrices(memref: MemRefType) -> bool:
    element = memref.element
    is_row = isinstance(element, VectorType) and element.rank == 1
    return (element.scalar if is_row else element) in (i8, i32, f16, f32, f64)


MmaMatrix = instance_of(MmaMatrixType, "mma_matrix")
MatrixMemRef = RankedMemRef.where("memref of i8, i32, f16, f32, f64 or 1-D vectors of these", _holds_matrices)
MatrixElement = SignlessInteger | AnyFloat


def _element_of(target: str, matrix: str) -> Derived:
    return Derived(target, matrix, lambda type: type.element, "value type matches element type of mma_matrix")


def _check_rows_are_contiguous(op: Op, memref: Value[MemRefType], noun: str) -> None:
    layout = memref.type.strided
    if not layout or layout.strides[-1:] not in ((), (1,)):
        raise op.error(f"expected {noun} memref most minor dim must have unit stride")


class SubgroupMmaLoadMatrix(Op, name="gpu.subgroup_mma_load_matrix", traits=(Convergent,)):
    """Loads a matrix whose rows, or columns with `transpose`, start `leadDimension` elements apart."""

    memref = operand(MatrixMemRef, "read")
    indices = variadic_operand(Index)
    lead_dimension = attribute(IndexKind, "leadDimension")
    transpose = optional_attribute(UnitKind, default=False)
    result = result(MmaMatrix)
    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref) `->` type($result)"
    iree_syntax = """
        $memref `[` $indices `]` `leadDimension` $lead_dimension (`transpose` $transpose^)? attr-dict
        `:` type($memref) `->` type($result)
    """

    def verify(self) -> None:
        _check_rows_are_contiguous(self, self.memref, "source")


class SubgroupMmaStoreMatrix(Op, name="gpu.subgroup_mma_store_matrix", traits=(Convergent,)):
    """Stores an accumulator so that its rows, or columns with `transpose`, start `leadDimension` elements apart."""

    matrix = operand(MmaMatrix)
    memref = operand(MatrixMemRef, "write")
    indices = variadic_operand(Index)
    lead_dimension = attribute(IndexKind, "leadDimension")
    transpose = optional_attribute(UnitKind, default=False)
    syntax = "$matrix `,` $memref `[` $indices `]` attr-dict `:` type($matrix) `,` type($memref)"
    iree_syntax = """
        $matrix `,` $memref `[` $indices `]` `leadDimension` $lead_dimension (`transpose` $transpose^)? attr-dict
        `:` type($matrix) `,` type($memref)
    """

    def verify(self) -> None:
        _check_rows_are_contiguous(self, self.memref, "destination")
        if self.matrix.type.role != "COp":
            raise self.error("expected the operand matrix being stored to have 'COp' operand type")


_Factor = MmaMatrix.where("mma_matrix of si8, ui8, f16, f32 or f64", lambda type: type.element is not i32)
_Accumulator = MmaMatrix.where("mma_matrix of i32, f16, f32 or f64", lambda type: type.element not in (si8, ui8))


class SubgroupMmaCompute(Op, name="gpu.subgroup_mma_compute", traits=(Convergent, Pure, SameTypes("acc", "result"))):
    """Multiplies two matrices and adds a third."""

    lhs = operand(_Factor)
    rhs = operand(_Factor)
    acc = operand(_Accumulator)
    a_transpose = optional_attribute(UnitKind, default=False)
    b_transpose = optional_attribute(UnitKind, default=False)
    result = result(MmaMatrix)
    syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"
    iree_syntax = """
        $lhs `,` $rhs `,` $acc (`a_transpose` $a_transpose^)? (`b_transpose` $b_transpose^)? attr-dict
        `:` type($lhs) `,` type($rhs) `->` type($result)
    """

    def verify(self) -> None:
        lhs, rhs, acc = self.lhs.type, self.rhs.type, self.acc.type
        if (lhs.role, rhs.role, acc.role) != ("AOp", "BOp", "COp"):
            raise self.error("operands must be in the order AOp, BOp, COp")
        if lhs.shape[1] != rhs.shape[0] or acc.shape != (lhs.shape[0], rhs.shape[1]):
            raise self.error("operand shapes do not satisfy matmul constraints")


class SubgroupMmaConstantMatrix(
    Op, name="gpu.subgroup_mma_constant_matrix", traits=(Pure, _element_of("value", "result"))
):
    """A matrix with the same value in every element."""

    value = operand()
    result = result(MmaMatrix.where("mma_matrix of si8, ui8, i32, f16 or f32", lambda type: type.element is not f64))
    syntax = "$value attr-dict `:` type($result)"


MmaElementwise = Enum(
    "gpu.mma_element_wise",
    "addf mulf subf maxf minf divf addi muli subi divs divu negatef negates extf",
    bracketed=False,
)


class SubgroupMmaElementwise(Op, name="gpu.subgroup_mma_elementwise", traits=(Pure,)):
    """Applies one arithmetic operation to the corresponding elements of matrices."""

    arguments = variadic_operand(MmaMatrix)
    operation = attribute(MmaElementwise, "opType", was=(Change("2022-09-29", "the key opType"), "operation"))
    result = result(MmaMatrix)
    syntax = "$operation $arguments attr-dict `:` functional-type($arguments, $result)"


class SubgroupMmaExtractThreadLocal(
    Op, name="gpu.subgroup_mma_extract_thread_local", traits=(NoEffects, _element_of("result", "matrix"))
):
    """One of the elements that this thread holds."""

    matrix = operand(MmaMatrix)
    indices = variadic_operand(Index)
    result = result(MatrixElement)
    syntax = "$matrix `[` $indices `]` attr-dict `:` type($matrix) `->` type($result)"


class SubgroupMmaInsertThreadLocal(
    Op, name="gpu.subgroup_mma_insert_thread_local", traits=(NoEffects, _element_of("value", "matrix"))
):
    """A matrix with one of the elements that this thread holds replaced."""

    value = operand(MatrixElement)
    matrix = operand(MmaMatrix)
    indices = variadic_operand(Index)
    result = result(MmaMatrix)
    syntax = "$value `,` $matrix `[` $indices `]` attr-dict `:` type($value) `,` type($matrix) `->` type($result)"
