"""The intrinsics that combine, number or rearrange the lanes of vectors."""

from pyopt.dialects.llvm.arithmetic import FastMathOp
from pyopt.dialects.llvm.base import LlvmOp, declare_family
from pyopt.dialects.llvm.types import LlvmVector, Pointer, StructType
from pyopt.editions import Change
from pyopt.ir.constraints import I1, AnyFloat, SignlessInteger, exactly
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Derived, Pure, SameTypes, element_of
from pyopt.ir.types import Type, i1, i32
from pyopt.syntax.attributes.constraints import I32Kind, I64Kind


class Reduce(LlvmOp, traits=(Pure, element_of("result", "source"))):
    """Combines lanes in the way that the last word of its name says."""

    @property
    def combiner(self) -> str:
        return self.name.rpartition(".")[2]


class IntegerReduce(Reduce):
    source = operand(LlvmVector.of(SignlessInteger))
    result = result()


class FloatReduce(Reduce, FastMathOp):
    source = operand(LlvmVector.of(AnyFloat))
    result = result()
    syntax = "`(` $source `)` attr-dict `:` functional-type(operands, results)"
    older_syntax = {Change("2023-03-15", "a custom form for LLVM's reductions of floats"): None}


class OrderedReduce(Reduce, FastMathOp, traits=(SameTypes("start", "result"),)):
    start = operand()
    source = operand(LlvmVector.of(AnyFloat))
    result = result()


class PredicatedReduce(Reduce, traits=(SameTypes("start", "result"),)):
    start = operand()
    source = operand(LlvmVector)
    mask = operand(LlvmVector.of(I1))
    length = operand(exactly(i32))
    result = result()

    def verify(self) -> None:
        _check_mask(self, self.mask.type, self.source.type)


def _check_mask(op: Op, mask: Type, lanes: Type) -> None:
    if mask is not lanes.with_element(i1):
        raise op.error(f"expected a mask of type '{lanes.with_element(i1)}'")


def _summaries(combiners: str, lanes: str = "all lanes") -> dict[str, str]:
    return {combiner: f"Combines {lanes} by `{combiner}`." for combiner in combiners.split()}


_ON_INTEGERS = "add mul and or xor smax smin umax umin"

REDUCTIONS: dict[str, type[Reduce]] = {
    **declare_family(IntegerReduce, "llvm.intr.vector.reduce.", _summaries(_ON_INTEGERS)),
    **declare_family(FloatReduce, "llvm.intr.vector.reduce.", _summaries("fmax fmin fmaximum fminimum")),
    **declare_family(OrderedReduce, "llvm.intr.vector.reduce.", _summaries("fadd fmul")),
}
PREDICATED_REDUCTIONS = declare_family(
    PredicatedReduce,
    "llvm.intr.vp.reduce.",
    _summaries(f"{_ON_INTEGERS} fadd fmul fmax fmin", "a start and the chosen ones of the first lanes"),
)


class VScale(LlvmOp, name="llvm.intr.vscale"):
    """The machine's factor on the length of scalable vectors."""

    result = result(SignlessInteger)


class StepVector(LlvmOp, name="llvm.intr.stepvector", traits=(Pure,)):
    """The numbers 0, 1, 2 and so on."""

    result = result(LlvmVector.of(SignlessInteger))
    syntax = "attr-dict `:` type($result)"


def _check_part(op: Op, part: VectorType, whole: VectorType) -> None:
    if part.element is not whole.element:
        raise op.error("expected both vectors to have the same element type")
    if part.is_scalable and not whole.is_scalable:
        raise op.error("expected a part of a fixed-length vector to have a fixed length")


class InsertVector(LlvmOp, name="llvm.intr.vector.insert", traits=(Pure, SameTypes("vector", "result"))):
    """A vector with a run of lanes replaced."""

    vector = operand(LlvmVector)
    part = operand(LlvmVector)
    position = attribute(I64Kind, "pos")
    result = result(LlvmVector)
    syntax = "$part `,` $vector `[` $position `]` attr-dict `:` type($part) `into` type($result)"

    def verify(self) -> None:
        _check_part(self, self.part.type, self.vector.type)


class ExtractVector(LlvmOp, name="llvm.intr.vector.extract", traits=(Pure,)):
    """A run of lanes of a vector."""

    vector = operand(LlvmVector)
    position = attribute(I64Kind, "pos")
    result = result(LlvmVector)
    syntax = "$vector `[` $position `]` attr-dict `:` type($result) `from` type($vector)"

    def verify(self) -> None:
        _check_part(self, self.result.type, self.vector.type)


def _doubled(type: VectorType) -> Type:
    return type.replace(shape=(type.element_count * 2,))


def _halves(type: VectorType) -> Type:
    if type.element_count % 2:
        raise ValueError("expected an even number of lanes")
    return StructType((type.replace(shape=(type.element_count // 2,)),) * 2)


class Interleave(
    LlvmOp,
    name="llvm.intr.vector.interleave2",
    traits=(Pure, SameTypes("even", "odd"), Derived("result", "even", _doubled, "the result is twice as long")),
):
    """Alternates the lanes of two vectors."""

    even = operand(LlvmVector)
    odd = operand(LlvmVector)
    result = result(LlvmVector)


class Deinterleave(
    LlvmOp,
    name="llvm.intr.vector.deinterleave2",
    traits=(Pure, Derived("result", "source", _halves, "the result is a pair of vectors of half the length")),
):
    """Parts the even lanes from the odd ones."""

    source = operand(LlvmVector)
    result = result()


class ExpandLoad(LlvmOp, name="llvm.intr.masked.expandload", traits=(SameTypes("pass_through", "result"),)):
    """Loads consecutive elements into the chosen lanes."""

    address = operand(Pointer, "read")
    mask = operand(LlvmVector.of(I1))
    pass_through = operand(LlvmVector)
    result = result(LlvmVector)

    def verify(self) -> None:
        _check_mask(self, self.mask.type, self.result.type)


class CompressStore(LlvmOp, name="llvm.intr.masked.compressstore"):
    """Stores the chosen lanes in consecutive elements."""

    value = operand(LlvmVector)
    address = operand(Pointer, "write")
    mask = operand(LlvmVector.of(I1))

    def verify(self) -> None:
        _check_mask(self, self.mask.type, self.value.type)


def _check_matrix(op: Op, type: VectorType, rows: int, columns: int) -> None:
    if min(rows, columns) < 1 or type.element_count != rows * columns or type.is_scalable:
        raise op.error(f"expected '{type}' to hold a matrix of {rows} by {columns}")


class MatrixMultiply(LlvmOp, name="llvm.intr.matrix.multiply", traits=(Pure,)):
    """The product of two matrices that vectors hold column by column."""

    lhs = operand(LlvmVector)
    rhs = operand(LlvmVector)
    lhs_rows = attribute(I32Kind)
    lhs_columns = attribute(I32Kind)
    rhs_columns = attribute(I32Kind)
    result = result(LlvmVector)
    syntax = "$lhs `,` $rhs attr-dict `:` `(` type($lhs) `,` type($rhs) `)` `->` type($result)"

    def verify(self) -> None:
        _check_matrix(self, self.lhs.type, self.lhs_rows, self.lhs_columns)
        _check_matrix(self, self.rhs.type, self.lhs_columns, self.rhs_columns)
        _check_matrix(self, self.result.type, self.lhs_rows, self.rhs_columns)


class MatrixTranspose(LlvmOp, name="llvm.intr.matrix.transpose", traits=(Pure, SameTypes("source", "result"))):
    """The transpose of a matrix that a vector holds column by column."""

    source = operand(LlvmVector)
    rows = attribute(I32Kind)
    columns = attribute(I32Kind)
    result = result(LlvmVector)
    syntax = "$source attr-dict `:` type($source) `into` type($result)"

    def verify(self) -> None:
        _check_matrix(self, self.source.type, self.rows, self.columns)
