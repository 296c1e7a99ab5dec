"""mlir-opt's lowerings of arithmetic and accesses, which `exact=false` selects. Each says what it gets wrong."""

from functools import reduce

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.conversions.spirv.vectors import arithmetic, memory
from pyopt.conversions.spirv.vectors.lanes import all_lanes
from pyopt.dialects import arith, spirv, vector
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, i1
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def fma(op: vector.Fma, rewriter: SpirvRewriter) -> Outcome:
    """A widened type is not rounded to its own precision."""
    return arithmetic.multiply_add(op, rewriter)


@lowering(benefit=2)
def float_sum(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """The device may regroup the sum, and fuse a product that feeds it, whatever the flags say."""
    if op.kind != "add" or not isinstance(op.result.type, FloatType):
        return Refusal("it is no sum of floats")
    product = rewriter.converted(op.source).owner
    return arithmetic.dot_product(op, rewriter, fuses=isinstance(product, arith.MulF | spirv.FMul))


@lowering
def reduction(op: vector.Reduction, rewriter: SpirvRewriter) -> Outcome:
    """The accumulator comes last, and what a minimum or maximum gives for a NaN is up to the device."""
    combine, source = arithmetic.combining_op(op, rewriter), rewriter.converted(op.source)
    if not isinstance(source.type, VectorType):
        return Refusal("the source has one lane; --canonicalize removes such a reduction")
    if op.result.type is i1 and combine is not spirv.LogicalNotEqual:
        vote = spirv.AllLanes if combine is spirv.LogicalAnd else spirv.AnyLane  # MLIR 22 can't read these
        terms = [rewriter.value(vote(source))]
    else:
        terms = all_lanes(rewriter, source)
    terms += rewriter.converted_all([op.acc] if op.acc else [])
    return reduce(lambda lhs, rhs: rewriter.value(combine.create((lhs, rhs), (lhs.type,))), terms)


@lowering
def load(op: vector.Load, rewriter: SpirvRewriter) -> Outcome:
    """Vulkan forbids the cast of a pointer that this takes if the memref holds scalars."""
    return spirv.Load(memory.pointer_to_all(op, op.result.type, rewriter), **memory.aligned(op.alignment))


@lowering
def store(op: vector.Store, rewriter: SpirvRewriter) -> Outcome:
    pointer = memory.pointer_to_all(op, op.value.type, rewriter)
    return spirv.Store(pointer, rewriter.converted(op.value), **memory.aligned(op.alignment))
