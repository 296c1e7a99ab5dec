"""Constants, casts and `select`: the ops that take numbers of any kind."""

from pyopt.conversions.spirv.kernels.terms import Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, spirv
from pyopt.ir.attributes import FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseAttr, raw_value, scalar_attr
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import Type, f16, f32, f64, i1, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions import formulas
from pyopt.transforms.expansions.floats import rounded_to_odd

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def constant(op: arith.Constant, rewriter: SpirvRewriter) -> Outcome:
    type, value = rewriter.types.convert(op.result.type), op.value
    if not isinstance(value, DenseAttr | IntegerAttr | FloatAttr):
        return Refusal("its elements are not written out")
    raw = value.raw if isinstance(value, DenseAttr) else (raw_value(value),)
    converted = DenseAttr(type, raw) if isinstance(type, VectorType) else scalar_attr(raw[0], type)
    return spirv.Constant(value=converted, result=type)


@lowering
def select(op: arith.Select, rewriter: SpirvRewriter) -> Outcome:
    """Before version 1.4, each lane needs a condition of its own."""
    if isinstance(op.result.type, MemRefType):
        return Refusal("Vulkan can't choose between buffers")
    condition, if_true, if_false = rewriter.converted_all(op.operands)
    if (lanes := spirv.lane_count(if_true.type)) != spirv.lane_count(condition.type):
        condition = rewriter.value(spirv.CompositeConstruct([condition] * lanes, result=if_true.type.with_element(i1)))
    return spirv.Select(condition, if_true, if_false)


@lowering
def integer_cast(
    op: arith.ExtSI | arith.ExtUI | arith.TruncI | arith.IndexCast | arith.IndexCastUI, rewriter: SpirvRewriter
) -> Outcome:
    if isinstance(op.result.type, MemRefType):
        return Refusal("it casts a memref")
    (source,), element = terms_of(op, rewriter), rewriter.types.convert(op.result.type).scalar
    return resized(source, element, signed=not isinstance(op, arith.ExtUI | arith.IndexCastUI)).value


def resized(source: Term, element: Type, signed: bool) -> Term:
    """An integer or boolean in another width."""
    if source.type.scalar is element:
        return source
    if source.type.scalar is i1:
        return source.select(source.constant(-1 if signed else 1, source.type.with_element(element)), 0)
    if element is i1:
        return (source & 1).equals(1)
    return source.cast(spirv.SConvert if signed else spirv.UConvert, element)


@lowering
def to_float(op: arith.SIToFP | arith.UIToFP, rewriter: SpirvRewriter) -> Outcome:
    (source,), element = terms_of(op, rewriter), rewriter.types.convert(op.result.type).scalar
    signed = isinstance(op, arith.SIToFP)
    if source.type.scalar is i1:
        source = resized(source, i32, signed)
    return source.cast(spirv.ConvertSToF if signed else spirv.ConvertUToF, element).value


@lowering
def to_integer(op: arith.FPToSI | arith.FPToUI, rewriter: SpirvRewriter) -> Outcome:
    (source,), element = terms_of(op, rewriter), rewriter.types.convert(op.result.type).scalar
    if element is i1:
        return (~(abs(source) < 1)).value
    return source.cast(spirv.ConvertFToS if isinstance(op, arith.FPToSI) else spirv.ConvertFToU, element).value


@lowering
def float_extension(op: arith.ExtF, rewriter: SpirvRewriter) -> Outcome:
    return spirv.FConvert(rewriter.converted(op.source), result=rewriter.types.convert(op.result.type))


@lowering
def float_truncation(op: arith.TruncF, rewriter: SpirvRewriter) -> Outcome:
    if op.rounding not in (None, "to_nearest_even"):
        return Refusal("only the rounding mode to_nearest_even is supported")
    source = formulas.Term(rewriter, rewriter.converted(op.source))
    if source.type.scalar is f64 and op.result.type.scalar is f16:  # drivers go by way of f32, and would round twice
        source = rounded_to_odd(source, source.cast(spirv.FConvert, f32))
    return source.cast(spirv.FConvert, op.result.type.scalar).value


@lowering
def reinterpret(op: arith.Bitcast, rewriter: SpirvRewriter) -> Outcome:
    if isinstance(op.result.type, MemRefType):
        return Refusal("Vulkan can't cast a buffer")
    return spirv.Bitcast(rewriter.converted(op.source), result=rewriter.types.convert(op.result.type))
