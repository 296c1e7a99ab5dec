"""Multiply-adds and reductions. An op gets a shorter form where its fast-math flags allow that."""

from functools import reduce

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.conversions.spirv.vectors.lanes import all_lanes
from pyopt.dialects import arith, spirv, vector
from pyopt.ir.attributes import UnitAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, i1, index
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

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
_FLOAT_OPS = {
    "add": (spirv.FAdd,),
    "mul": (spirv.FMul,),
    "minnumf": (spirv.GLFMin, spirv.CLFMin),
    "maxnumf": (spirv.GLFMax, spirv.CLFMax),
    "minimumf": (spirv.GLFMin, spirv.CLFMin),
    "maximumf": (spirv.GLFMax, spirv.CLFMax),
}


@lowering
def fma(op: vector.Fma, rewriter: SpirvRewriter) -> Outcome:
    _check_not_widened(op, rewriter)
    return multiply_add(op, rewriter)


def multiply_add(op: vector.Fma, rewriter: SpirvRewriter) -> Op:
    operands = rewriter.converted_all(op.operands)
    return rewriter.types.choose(spirv.CLFma, spirv.GLFma).create(operands, (operands[0].type,))


@lowering(benefit=2)
def regrouped_sum(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """`Dot` adds in any order, and needn't round its products."""
    if op.kind != "add" or not isinstance(op.result.type, FloatType) or "reassoc" not in op.fastmath:
        return Refusal("it is no sum of floats with the flag reassoc")
    _check_not_widened(op, rewriter)
    product = op.source.owner
    return dot_product(op, rewriter, fuses=isinstance(product, arith.MulF) and "contract" in product.fastmath)


def dot_product(op: vector.Reduction, rewriter: SpirvRewriter, fuses: bool) -> Op | Value:
    """A sum is a dot product: of the factors of its source if it `fuses` them, and else with a vector of ones."""
    total = source = rewriter.converted(op.source)
    if isinstance(source.type, VectorType):
        if fuses and isinstance(source.owner, arith.MulF | spirv.FMul):
            factors = source.owner.operands
        else:
            factors = source, rewriter.value(spirv.Constant.of(1, source.type))
        total = rewriter.value(spirv.Dot(*factors))
    return spirv.FAdd(rewriter.converted(op.acc), total) if op.acc else total


@lowering
def reduction(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """Takes the lanes from left to right. The accumulator comes first where the order affects the rounding."""
    kind, combining = _kind_of(op), combining_op(op, rewriter)
    is_float, is_extreme = isinstance(op.result.type, FloatType), kind.startswith(("min", "max"))
    if is_float or is_extreme:  # the other kinds are right in their low bits
        _check_not_widened(op, rewriter)

    def combine(lhs: Value, rhs: Value) -> Value:
        step = rewriter.add(combining.create((lhs, rhs), (lhs.type,)))
        if is_float and is_extreme:
            return _guard_extreme(op, step, rewriter)
        if is_float and "reassoc" not in op.fastmath and not rewriter.types.is_opencl:
            step.set_attribute("no_contraction", UnitAttr())  # or a shader's compiler may regroup at will
        return step.result

    lanes = all_lanes(rewriter, rewriter.converted(op.source))
    acc = rewriter.converted_all([op.acc] if op.acc else [])
    return reduce(combine, acc + lanes if is_float and not is_extreme else lanes + acc)


def combining_op(op: vector.Reduction, rewriter: SpirvRewriter) -> type[Op]:
    kind = _kind_of(op)
    if op.result.type is not i1:
        return rewriter.types.choose(*(_FLOAT_OPS if isinstance(op.result.type, FloatType) else _INTEGER_OPS)[kind])
    # SPIR-V has no arithmetic on booleans. As a signed number, true is -1.
    if kind in ("add", "xor"):
        return spirv.LogicalNotEqual
    return spirv.LogicalAnd if kind in ("and", "mul", "minui", "maxsi") else spirv.LogicalOr


def _guard_extreme(op: vector.Reduction, step: Op, rewriter: SpirvRewriter) -> Value:
    """`maxnumf` skips NaNs. `maximumf` passes them on, and ranks -0 below +0. Minima are alike."""
    kind, (lhs, rhs), outcome, emit = _kind_of(op), step.operands, step.result, rewriter.value
    skips_nans = kind.endswith("numf")
    if "nsz" not in op.fastmath and not skips_nans:
        outcome = _with_ranked_zeros(rewriter, lhs, rhs, outcome, is_maximum=kind == "maximumf")
    if "nnan" not in op.fastmath and not (skips_nans and isinstance(step, spirv.CLOp)):
        for side, other in ((lhs, rhs), (rhs, lhs)):
            outcome = emit(spirv.Select(emit(spirv.IsNan(side)), other if skips_nans else side, outcome))
    return outcome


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


def _check_not_widened(op: Op, rewriter: SpirvRewriter) -> None:
    element = op.result.type.scalar
    if element is not index and (wider := rewriter.types.convert(element)) is not element:
        raise Refused(f"the target lacks '{element}', and '{wider}' would give other results; exact=false allows that")


def _kind_of(op: vector.Reduction) -> str:
    return vector.current_kind(op.kind, op.result.type)
