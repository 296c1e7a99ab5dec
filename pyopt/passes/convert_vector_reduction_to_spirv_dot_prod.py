"""Turns a sum of products of bytes into one of SPIR-V's integer dot products.

    %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
    %y = arith.extsi %b : vector<4xi8> to vector<4xi32>
    %m = arith.muli %x, %y : vector<4xi32>
    %r = vector.reduction <add>, %m : vector<4xi32> into i32

becomes

    %r = spirv.SDot %a, %b : vector<4xi8> -> i32

The sum is an i32 or i64 over three or four lanes, and each factor is signed or unsigned. The pass doesn't
look at the target environment, which must have the capabilities DotProduct and DotProductInput4x8Bit.

An accumulator is added by `spirv.IAdd`. `SDotAccSat` and its like saturate, so they replace only an `arith.addi` of
the sum whose flag `nsw` or `nuw` rules out overflow. With `exact=false` they take any accumulator, as in mlir-opt.
"""

from typing import Annotated

from pyopt.dialects import arith, spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i8, i32, i64
from pyopt.rewrite.conversion.refusals import Attempt, explain
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.explanations import is_explaining

Extension = arith.ExtSI | arith.ExtUI

# By the number of signed factors: the plain op, and the one that also accumulates.
_DOTS = (spirv.UDot, spirv.UDotAccSat), (spirv.SUDot, spirv.SUDotAccSat), (spirv.SDot, spirv.SDotAccSat)
_THREE_BYTES, _FOUR_BYTES = VectorType((3,), i8), VectorType((4,), i8)


@define_pass(title="ConvertVectorReductionToSPIRVDotProd")
def convert_vector_reduction_to_spirv_dot_prod(
    op: FunctionLike, *, exact: Annotated[bool, "Let the accumulator wrap around, not saturate."] = True
) -> None:
    @pattern
    def dot_product(reduction: vector.Reduction, rewriter: Rewriter) -> Outcome:
        factors = _factors(reduction)
        return factors if isinstance(factors, Refusal) else _dot(reduction, factors, rewriter, exact)

    apply_greedily(op, [dot_product, accumulation])
    if is_explaining():
        for left in op.walk(vector.Reduction):
            if isinstance(refusal := _factors(left), Refusal):
                explain(left, [Attempt(dot_product.name, refusal.reason)])


@pattern
def accumulation(op: arith.AddI) -> Outcome:
    """A sum that can't overflow may as well saturate."""
    for term, acc in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        for plain, saturating in _DOTS:
            flag = "nuw" if plain is spirv.UDot else "nsw"
            if isinstance(dot := term.owner, plain) and len(term.users) == 1 and flag in op.overflow:
                return saturating(*dot.operands, acc) if dot.operands[0].type is _FOUR_BYTES else None
    return None


def _factors(op: vector.Reduction) -> list[Extension] | Refusal:
    """The extensions whose product the op sums, with a signed one first."""
    if op.kind != "add" or op.result.type not in (i32, i64):
        return Refusal("it is no sum in i32 or i64")
    if isinstance(op.parent_op, vector.Mask):
        return Refusal("it is masked")
    if not isinstance(product := op.source.owner, arith.MulI):
        return Refusal("the source is no arith.muli")
    factors = [factor.owner for factor in product.operands if isinstance(factor.owner, Extension)]
    if len(factors) < 2 or any(factor.source.type not in (_THREE_BYTES, _FOUR_BYTES) for factor in factors):
        return Refusal("the factors are not both extended from three or four lanes of i8")
    return sorted(factors, key=lambda factor: isinstance(factor, arith.ExtUI))


def _dot(op: vector.Reduction, factors: list[Extension], rewriter: Rewriter, exact: bool) -> Op:
    plain, saturating = _DOTS[sum(isinstance(factor, arith.ExtSI) for factor in factors)]
    operands = _padded(factors, rewriter)
    if op.acc and not exact:
        return saturating(*operands, op.acc)
    dot = plain(*operands, result=op.result.type)
    return spirv.IAdd(rewriter.value(dot), op.acc) if op.acc else dot


def _padded(factors: list[Extension], rewriter: Rewriter) -> list[Value]:
    """The factors' bytes, with a zero for a missing fourth lane."""
    sources = [factor.source for factor in factors]
    if sources[0].type is _FOUR_BYTES:
        return sources
    zero = rewriter.value(spirv.Constant.of(0, i8))
    return [rewriter.value(spirv.CompositeConstruct((source, zero), result=_FOUR_BYTES)) for source in sources]
