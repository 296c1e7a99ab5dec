"""Multiply-adds and reductions."""

from collections.abc import Callable
from functools import reduce

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.conversions.spirv.vectors.lanes import all_lanes
from pyopt.dialects import arith, spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, i1
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal, pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

# The ops that combine two lanes. Where a target has both GL and CL, the order here makes upstream's choice.
_INTEGER_OPS = {
    "add": (spirv.IAdd,),
    "mul": (spirv.IMul,),
    "and": (spirv.BitwiseAnd,),
    "or": (spirv.BitwiseOr,),
    "xor": (spirv.BitwiseXor,),
    "minsi": (spirv.CLSMin, spirv.GLSMin),
    "maxsi": (spirv.CLSMax, spirv.GLSMax),
    "minui": (spirv.CLUMin, spirv.GLUMin),
    "maxui": (spirv.CLUMax, spirv.GLUMax),
}
_FLOAT_OPS = {"add": spirv.FAdd, "mul": spirv.FMul}
_FLOAT_EXTREMES = {
    "minnumf": (spirv.GLFMin, spirv.CLFMin),
    "maxnumf": (spirv.GLFMax, spirv.CLFMax),
    "minimumf": (spirv.GLFMin, spirv.CLFMin),
    "maximumf": (spirv.GLFMax, spirv.CLFMax),
}


@lowering
def fma(op: vector.Fma, rewriter: SpirvRewriter) -> Outcome:
    operands = rewriter.converted_all(op.operands)
    return rewriter.types.choose(spirv.CLFma, spirv.GLFma).create(operands, (operands[0].type,))


@lowering(benefit=2)
def float_sum(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """A sum of products is a dot product, and any other sum is one with a vector of ones."""
    if op.kind != "add" or not isinstance(op.result.type, FloatType):
        return Refusal("it is no sum of floats")
    total = source = rewriter.converted(op.source)
    if isinstance(source.type, VectorType):
        if isinstance(source.owner, arith.MulF | spirv.FMul):
            factors = source.owner.operands
        else:
            factors = source, rewriter.value(spirv.Constant.of(1, source.type))
        total = rewriter.value(spirv.Dot(*factors))
    return spirv.FAdd(rewriter.converted(op.acc), total) if op.acc else total


@lowering
def reduction(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    kind = _kind_of(op)
    if kind in _FLOAT_EXTREMES:
        return Refusal("it is a minimum or maximum of floats")
    if op.result.type is i1:
        return _boolean_reduction(op, rewriter)
    is_float = isinstance(op.result.type, FloatType)
    return _chain_of(_FLOAT_OPS[kind] if is_float else rewriter.types.choose(*_INTEGER_OPS[kind]), op, rewriter)


def _boolean_reduction(op: vector.Reduction, rewriter: SpirvRewriter) -> Op | Value:
    """SPIR-V has no arithmetic on booleans. As a signed number, true is -1."""
    kind = _kind_of(op)
    if kind in ("add", "xor"):
        return _chain_of(spirv.LogicalNotEqual, op, rewriter)
    needs_all = kind in ("and", "mul", "minui", "maxsi")
    vote, combine = (spirv.AllLanes, spirv.LogicalAnd) if needs_all else (spirv.AnyLane, spirv.LogicalOr)
    outcome = rewriter.value(vote(_vector_source(op, rewriter)))
    return combine(outcome, rewriter.converted(op.acc)) if op.acc else outcome


@pattern
def float_extreme(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """What this gives for a NaN is up to the device."""
    return _chain_of(_extreme_op(op, rewriter), op, rewriter)


@pattern
def exact_float_extreme(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """`maxnumf` skips NaNs. `maximumf` passes them on, and ranks -0 below +0. Minima are alike."""
    extreme, kind = _extreme_op(op, rewriter), _kind_of(op)
    skips_nans = kind.endswith("numf")
    needs_nan_guard = "nnan" not in op.fastmath and not (skips_nans and issubclass(extreme, spirv.CLOp))
    needs_zero_guard = "nsz" not in op.fastmath and not skips_nans
    emit = rewriter.value

    def combine(lhs: Value, rhs: Value) -> Value:
        outcome = emit(extreme(lhs, rhs))
        if needs_zero_guard:
            outcome = _with_ranked_zeros(rewriter, lhs, rhs, outcome, is_maximum=kind == "maximumf")
        if needs_nan_guard:
            for side, other in ((lhs, rhs), (rhs, lhs)):
                outcome = emit(spirv.Select(emit(spirv.IsNan(side)), other if skips_nans else side, outcome))
        return outcome

    return _chain(combine, op, rewriter)


def _with_ranked_zeros(rewriter: SpirvRewriter, lhs: Value, rhs: Value, otherwise: Value, is_maximum: bool) -> Value:
    """The sum of two zeros is the greater one, and negation turns that into the lesser."""
    emit = rewriter.value
    zero = emit(spirv.Constant.of(0, lhs.type))
    are_zeros = emit(spirv.LogicalAnd(emit(spirv.FOrdEqual(lhs, zero)), emit(spirv.FOrdEqual(rhs, zero))))
    if is_maximum:
        ranked = emit(spirv.FAdd(lhs, rhs))
    else:
        ranked = emit(spirv.FNegate(emit(spirv.FSub(emit(spirv.FNegate(lhs)), rhs))))
    return emit(spirv.Select(are_zeros, ranked, otherwise))


def _extreme_op(op: vector.Reduction, rewriter: SpirvRewriter) -> type[Op]:
    if _kind_of(op) not in _FLOAT_EXTREMES:
        raise Refused("it is no minimum or maximum of floats")
    return rewriter.types.choose(*_FLOAT_EXTREMES[_kind_of(op)])


def _kind_of(op: vector.Reduction) -> str:
    return vector.current_kind(op.kind, op.result.type)


def _chain_of(binary: type[Op], op: vector.Reduction, rewriter: SpirvRewriter) -> Value:
    return _chain(lambda lhs, rhs: rewriter.value(binary.create((lhs, rhs), (lhs.type,))), op, rewriter)


def _chain(combine: Callable[[Value, Value], Value], op: vector.Reduction, rewriter: SpirvRewriter) -> Value:
    """Combines the lanes from left to right, and the accumulator last."""
    terms = all_lanes(rewriter, _vector_source(op, rewriter))
    return reduce(combine, [*terms, rewriter.converted(op.acc)] if op.acc else terms)


def _vector_source(op: vector.Reduction, rewriter: SpirvRewriter) -> Value:
    source = rewriter.converted(op.source)
    if not isinstance(source.type, VectorType):
        raise Refused("the source has one lane; --canonicalize removes such a reduction")
    return source
