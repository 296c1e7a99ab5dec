"""Lowers `vector.reduction`, with or without a `vector.mask` around it, to LLVM's intrinsics."""

from pyopt.conversions.llvm.building import constant
from pyopt.conversions.llvm.elementwise import check_floats
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm, vector
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, Type, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Pattern, pattern

# The last word of each intrinsic's name, and what takes in the accumulator: an op, or a comparison.
_COMBINERS: dict[type[Op], tuple[str, type[Op] | str]] = {
    arith.AddI: ("add", llvm.Add),
    arith.MulI: ("mul", llvm.Mul),
    arith.AndI: ("and", llvm.And),
    arith.OrI: ("or", llvm.Or),
    arith.XOrI: ("xor", llvm.XOr),
    arith.MinUI: ("umin", "ule"),
    arith.MinSI: ("smin", "sle"),
    arith.MaxUI: ("umax", "uge"),
    arith.MaxSI: ("smax", "sge"),
    arith.AddF: ("fadd", llvm.FAdd),
    arith.MulF: ("fmul", llvm.FMul),
    arith.MinNumF: ("fmin", llvm.MinNum),
    arith.MaxNumF: ("fmax", llvm.MaxNum),
    arith.MinimumF: ("fminimum", llvm.Minimum),
    arith.MaximumF: ("fmaximum", llvm.Maximum),
}


def patterns(reassociate: bool = False) -> list[Pattern]:
    """With `reassociate`, LLVM may add or multiply floats in any order."""

    @pattern
    def reduction(op: vector.Reduction, rewriter: LlvmRewriter) -> Op | Value:
        if vector.is_masked(op):
            raise Refused("it is lowered with the vector.mask around it")
        return _reduce(op, rewriter, rewriter.converted(op.source), reassociate)

    @pattern
    def masked_reduction(op: vector.Mask, rewriter: LlvmRewriter) -> Op | Value:
        if not isinstance(inner := op.masked, vector.Reduction):
            raise Refused("it holds no vector.reduction")
        check_floats(inner)
        lanes, mask = rewriter.converted(inner.source), rewriter.converted(op.mask)
        if predicated := llvm.PREDICATED_REDUCTIONS.get(_COMBINERS[_combiner(inner)][0]):
            return predicated(_start(inner, rewriter), lanes, mask, _length(rewriter, op.mask.type))
        neutral = _neutral(inner, rewriter, lanes.type)
        return _reduce(inner, rewriter, rewriter.value(llvm.Select(mask, lanes, neutral)), reassociate)

    return [reduction, masked_reduction]


def _combiner(op: vector.Reduction) -> type[Op]:
    return op_for_kind(op.kind, op.result.type)


def _neutral(op: vector.Reduction, rewriter: LlvmRewriter, type: Type) -> Value:
    """As in MLIR, a sum of floats starts from +0, and a minimum that passes over NaNs from a negative one."""
    combiner = _combiner(op)
    number = number_attr(0 if combiner is arith.AddF else neutral_element(combiner, type.scalar), type)
    if combiner is arith.MinNumF and isinstance(number, FloatAttr):
        number = number.replace(bits=number.bits | 1 << number.type.bit_width - 1)
    return rewriter.value(llvm.Constant(value=number, result=type))


def _start(op: vector.Reduction, rewriter: LlvmRewriter) -> Value:
    return rewriter.converted(op.acc) if op.acc else _neutral(op, rewriter, rewriter.types.convert(op.result.type))


def _length(rewriter: LlvmRewriter, type: VectorType) -> Value:
    length = constant(rewriter, type.element_count, i32)
    if not type.is_scalable:
        return length
    factor = rewriter.value(arith.IndexCast(rewriter.value(vector.VScale()), result=i32))
    return rewriter.value(arith.MulI(length, factor))


def _reduce(op: vector.Reduction, rewriter: LlvmRewriter, lanes: Value, reassociate: bool) -> Op | Value:
    check_floats(op)
    word, joiner = _COMBINERS[_combiner(op)]
    kind, flags = llvm.REDUCTIONS[word], op.fastmath
    if issubclass(kind, llvm.OrderedReduce):
        return kind(_start(op, rewriter), lanes, fastmath=flags | {"reassoc"} if reassociate else flags)
    total = rewriter.value(kind(lanes, fastmath=flags) if issubclass(kind, llvm.FloatReduce) else kind(lanes))
    if not op.acc:
        return total
    acc = rewriter.converted(op.acc)
    if isinstance(joiner, str):
        return llvm.Select(rewriter.value(llvm.ICmp(acc, total, predicate=joiner)), acc, total)
    return joiner(total, acc) if isinstance(total.type, FloatType) else joiner(acc, total)
