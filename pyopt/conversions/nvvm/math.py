"""Lowers mathematical functions, most of them to calls into CUDA's libdevice.

libdevice has scalar functions on f32 and f64. So narrower floats take a detour through f32, and vectors go
lane by lane.
"""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import constant, lane_of, vector_of
from pyopt.conversions.llvm.elementwise import one_to_one
from pyopt.conversions.llvm.symbols import call_external
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm, math
from pyopt.ir.effects import number_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, Type, bf16, f16, f32, f64, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern, pattern
from pyopt.transforms.expansions.math import clamp

PATTERNS: list[Pattern] = [clamp]
lowering = Decorator(PATTERNS)

# A function has the name of its op, apart from these.
_RENAMED: dict[type[Op], str] = {
    math.AbsF: "fabs",
    math.RoundEven: "rint",
    math.PowF: "pow",
    math.FPowI: "powi",
    arith.RemF: "fmod",
    arith.MaxNumF: "fmax",
    arith.MinNumF: "fmin",
}
_HAVE_APPROXIMATIONS = ("cos", "exp", "log", "log10", "log2", "pow", "sin", "tan")
_MOST_LANES = 1024  # each lane costs a call


@lowering
def library_call(
    op: math.Unary | math.Binary | math.FPowI | arith.RemF | arith.MaxNumF | arith.MinNumF, rewriter: LlvmRewriter
) -> Value:
    if isinstance(op, math.FPowI) and op.rhs.type.scalar is not i32:
        if (exponent := number_of(op.rhs)) is None or abs(exponent) >= 2**31:
            raise Refused("libdevice takes only exponents of type i32")
        narrow = rewriter.constant(exponent, op.rhs.type.with_element(i32))  # exporters write `x ** 2` with an i64
        return _apply(op, rewriter, "powi", [op.lhs, narrow])
    return _apply(op, rewriter, _RENAMED.get(type(op), op.name.removeprefix("math.")))


@lowering
def sine_and_cosine(op: math.SinCos, rewriter: LlvmRewriter) -> Sequence[Value]:
    return _apply(op, rewriter, "sin"), _apply(op, rewriter, "cos")


def _apply(
    op: math.FloatFunction | arith.FloatBinary, rewriter: LlvmRewriter, function: str, given: Sequence[Value] = ()
) -> Value:
    operands = rewriter.converted_all(given or op.operands)
    type = operands[0].type
    if type.scalar not in (f16, bf16, f32, f64):
        raise Refused(f"libdevice has no functions on '{type.scalar}', but on f16, bf16, f32 and f64")
    name = _library_name(function, type.scalar, may_approximate="afn" in op.fastmath)
    if not isinstance(type, VectorType):
        return _call(op, rewriter, name, operands)
    if type.element_count > _MOST_LANES:
        raise Refused(f"a vector may have at most {_MOST_LANES} lanes here")

    def call_on_lane(lane: int) -> Value:
        return _call(op, rewriter, name, [lane_of(rewriter, operand, lane) for operand in operands])

    return vector_of(rewriter, type, call_on_lane)


def _library_name(function: str, type: Type, may_approximate: bool) -> str:
    if type is f64:
        return f"__nv_{function}"
    return f"__nv_fast_{function}f" if may_approximate and function in _HAVE_APPROXIMATIONS else f"__nv_{function}f"


def _call(op: Op, rewriter: LlvmRewriter, name: str, scalars: Sequence[Value]) -> Value:
    type = scalars[0].type
    if type in (f32, f64):
        return call_external(rewriter, op, name, scalars, type).result
    widened = [rewriter.value(llvm.FPExt(it, result=f32)) if it.type is type else it for it in scalars]
    return rewriter.value(llvm.FPTrunc(call_external(rewriter, op, name, widened, f32).result, result=type))


@lowering
def classify(op: math.IsNaN | math.IsInf | math.IsFinite, rewriter: LlvmRewriter) -> Op:
    source = rewriter.converted(op.source)
    predicate = {math.IsNaN: "uno", math.IsInf: "oeq", math.IsFinite: "one"}[type(op)]
    magnitude, infinity = rewriter.value(llvm.FAbs(source)), constant(rewriter, float("inf"), source.type)
    return llvm.FCmp(magnitude, infinity, predicate=predicate)


@lowering
def is_normal(op: math.IsNormal, rewriter: LlvmRewriter) -> Op:
    magnitude = rewriter.value(llvm.FAbs(rewriter.converted(op.source)))
    element = magnitude.type.scalar
    if not isinstance(element, FloatType) or element.bit_width > 64:
        raise Refused("it takes floats of at most 64 bits")

    def compare(predicate: str, bound: float) -> Op:
        return llvm.FCmp(magnitude, constant(rewriter, bound, magnitude.type), predicate=predicate)

    least_normal = 2.0 ** (1 - element.format.bias)
    tests = compare("oge", least_normal), compare("olt", float("inf"))
    return llvm.And(*map(rewriter.value, tests))


@lowering
def count_zeros(op: math.Ctlz | math.Cttz, rewriter: LlvmRewriter) -> Op:
    kind = llvm.Ctlz if isinstance(op, math.Ctlz) else llvm.Cttz
    return kind(rewriter.converted(op.source), is_zero_poison=False)


@lowering
def integer_magnitude(op: math.AbsI, rewriter: LlvmRewriter) -> Op:
    return llvm.Abs(rewriter.converted(op.source), is_int_min_poison=False)


@pattern(benefit=2)
def magnitude_from_libdevice(op: math.AbsI, rewriter: LlvmRewriter) -> Op | None:
    """mlir-opt's choice. It gives the same as `integer_magnitude`, but can't be compiled without libdevice."""
    return call_external(rewriter, op, "__nv_abs", [op.source], i32) if op.result.type is i32 else None


# A detour through f32 would round an fma of halves twice.
PATTERNS.append(one_to_one({math.Fma: llvm.Fma, math.CtPop: llvm.CtPop}))
