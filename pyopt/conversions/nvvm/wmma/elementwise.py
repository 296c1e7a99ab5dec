"""Constants and elementwise ops work register by register.

Which elements a thread holds is unspecified, but the same for matrices of one type.
"""

from collections.abc import Callable, Sequence

from pyopt.conversions.llvm.building import bitcast, constant, lane_of, vector_of
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.conversions.nvvm.wmma.registers import fragment_of, register_of, registers_of
from pyopt.dialects import gpu, llvm
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, f16, f32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern, Refusal, pattern
from pyopt.support.diagnostics import plural

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def constant_matrix(op: gpu.SubgroupMmaConstantMatrix, rewriter: LlvmRewriter) -> Value:
    fragment, lanes = Fragment.of(op.result.type), rewriter.converted(op.value)
    if isinstance(fragment.lanes_type, VectorType):
        lanes = vector_of(rewriter, fragment.lanes_type, lambda _: rewriter.converted(op.value))
    register = bitcast(rewriter, lanes, fragment.registers[0])
    return fragment_of(rewriter, fragment, lambda _: register)


_BINARY_ON_FLOATS = {"addf": llvm.FAdd, "subf": llvm.FSub, "mulf": llvm.FMul, "divf": llvm.FDiv}
_BINARY_ON_INTEGERS = {"addi": llvm.Add, "subi": llvm.Sub, "muli": llvm.Mul, "divs": llvm.SDiv, "divu": llvm.UDiv}


@lowering
def elementwise(op: gpu.SubgroupMmaElementwise, rewriter: LlvmRewriter) -> Value:
    if op.operation == "extf":
        return _extend(op, rewriter)
    return _map_registers(op, rewriter, lambda operands: _combine(rewriter, op.operation, operands))


@pattern(benefit=2)
def inexact_extremum(op: gpu.SubgroupMmaElementwise, rewriter: LlvmRewriter) -> Value | Refusal:
    """It doesn't order -0 below +0, and for f16 it gives a constant that mlir-translate rejects."""
    if op.operation not in ("maxf", "minf"):
        return Refusal("it is neither maxf nor minf")
    predicate = "ogt" if op.operation == "maxf" else "olt"
    return _map_registers(op, rewriter, lambda operands: _extremum(rewriter, predicate, *operands))


def _map_registers(
    op: gpu.SubgroupMmaElementwise, rewriter: LlvmRewriter, combine: Callable[[Sequence[Value]], Value]
) -> Value:
    _check_elementwise(op)
    fragment = Fragment.of(op.result.type)

    def make_register(position: int) -> Value:
        registers = [register_of(rewriter, matrix, position) for matrix in op.arguments]
        lanes = combine([bitcast(rewriter, register, fragment.lanes_type) for register in registers])
        return bitcast(rewriter, lanes, fragment.registers[position])

    return fragment_of(rewriter, fragment, make_register)


def _check_elementwise(op: gpu.SubgroupMmaElementwise) -> None:
    """The op's verifier takes any matrices."""
    matrix, count = op.result.type, 1 if op.operation.startswith("negate") else 2
    if op.operand_types != (matrix,) * count:
        raise Refused(f"'{op.operation}' takes {plural(count, 'operand')} of the result's type")
    is_on_floats = op.operation.endswith("f")
    if isinstance(matrix.element, FloatType) != is_on_floats:
        raise Refused(f"'{op.operation}' takes matrices of {'floats' if is_on_floats else 'integers'}")


def _combine(rewriter: LlvmRewriter, operation: str, operands: Sequence[Value]) -> Value:
    match operation:
        case "negatef":
            return rewriter.value(llvm.FNeg(*operands))
        case "negates":
            return rewriter.value(llvm.Sub(constant(rewriter, 0, operands[0].type), *operands))
        case "maxf" | "minf":
            return rewriter.value((llvm.Maximum if operation == "maxf" else llvm.Minimum)(*operands))
    return rewriter.value((_BINARY_ON_FLOATS | _BINARY_ON_INTEGERS)[operation](*operands))


def _extremum(rewriter: LlvmRewriter, predicate: str, lhs: Value, rhs: Value) -> Value:
    """The operand that wins the comparison, or NaN if either is one. This is mlir-opt's sequence, op for op."""
    winner = rewriter.value(llvm.Select(rewriter.value(llvm.FCmp(lhs, rhs, predicate=predicate)), lhs, rhs))
    is_unordered = rewriter.value(llvm.FCmp(lhs, rhs, predicate="uno"))
    element = lhs.type.scalar
    assert isinstance(element, FloatType)
    nan = rewriter.value(llvm.Constant(value=FloatAttr(element.format.nan, element), result=lhs.type))
    return rewriter.value(llvm.Select(is_unordered, nan, winner))


def _extend(op: gpu.SubgroupMmaElementwise, rewriter: LlvmRewriter) -> Value:
    """This takes accumulators of f16 and of f32 to keep their elements in one order, which PTX leaves open."""
    matrix = op.result.type
    if (matrix.role, matrix.element) != ("COp", f32) or op.operand_types != (matrix.replace(element=f16),):
        raise Refused("'extf' takes one \"COp\" matrix of f16, and gives the same matrix of f32")
    pairs = registers_of(rewriter, op.arguments[0])

    def make_register(position: int) -> Value:
        return rewriter.value(llvm.FPExt(lane_of(rewriter, pairs[position // 2], position % 2), result=f32))

    return fragment_of(rewriter, Fragment.of(matrix), make_register)
