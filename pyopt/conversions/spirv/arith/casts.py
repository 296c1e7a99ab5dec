"""Constants, casts and `select`: the ops that take numbers of any kind."""

from pyopt.conversions.spirv.terms import Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, spirv
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, to_signed
from pyopt.ir.elements import DenseAttr, ResourceAttr, raw_value, scalar_attr
from pyopt.ir.packing import unpack
from pyopt.ir.shaped import MemRefType, TensorType, VectorType
from pyopt.ir.types import FloatType, IndexType, ScalarType, Type, f16, f32, f64, i1, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions import formulas
from pyopt.transforms.expansions.arith import directed_truncation
from pyopt.transforms.expansions.floats import rounded_to_odd

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_ROUNDINGS = {"to_nearest_even": "RTE", "toward_zero": "RTZ", "upward": "RTP", "downward": "RTN"}


@lowering
def constant(op: arith.Constant, rewriter: SpirvRewriter) -> Outcome:
    """A tensor becomes a flat array, or a scalar if it has one element."""
    type, source = rewriter.types.convert(op.result.type), op.result.type
    element = type.element if isinstance(type, spirv.ArrayType) else type.scalar
    if not isinstance(source.scalar, ScalarType):
        return Refusal("its elements are no real numbers")
    raw = tuple(_in_type(number, source.scalar, element) for number in _raw_numbers(op.value, source.scalar))
    if isinstance(type, spirv.ArrayType) and type.count > 1:
        return spirv.Constant(value=DenseAttr(TensorType((type.count,), element), raw), result=type)
    if isinstance(type, VectorType):
        return spirv.Constant(value=DenseAttr(type, raw), result=type)
    return spirv.Constant(value=scalar_attr(raw[0], element), result=element)


def _raw_numbers(value: Attribute, element: ScalarType) -> tuple[int, ...]:
    match value:
        case DenseAttr():
            return value.raw
        case IntegerAttr() | FloatAttr():
            return (raw_value(value),)
        case ResourceAttr() if value.resource.data and element.bit_width > 1:
            numbers = unpack(value.resource.data, element)
            if len(numbers) == value.type.element_count:
                return tuple(raw_value(scalar_attr(number, element)) for number in numbers)
    raise Refused("its elements are not written out")


def _in_type(raw: int, source: Type, target: Type) -> int:
    if isinstance(source, FloatType) and isinstance(target, FloatType) and source is not target:
        return raw_value(FloatAttr.of(FloatAttr(raw, source).value, target))
    if isinstance(source, IndexType) and target is i32 and to_signed(raw, 32) != raw:
        raise Refused(f"the index {raw} doesn't fit in 32 bits")
    return raw


@lowering
def select(op: arith.Select, rewriter: SpirvRewriter) -> Outcome:
    """Before version 1.4, each lane needs a condition of its own."""
    if isinstance(op.result.type, MemRefType) and not rewriter.types.passes_pointers:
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
    signed, element = not isinstance(op, arith.ExtUI | arith.IndexCastUI), rewriter.types.convert(op.result.type).scalar
    (source,) = terms_of(
        op, rewriter, "low bits" if isinstance(op, arith.TruncI) else "signed" if signed else "unsigned"
    )
    outcome = resized(source, element, signed)
    if element is i1 and not rewriter.types.exact:  # as mlir-opt does
        outcome = outcome.select(outcome.constant(1), 0)
    return outcome.value


def resized(source: Term, element: Type, signed: bool) -> Term:
    """An integer or boolean in another width."""
    if source.type.scalar is element:
        return source
    if source.type.scalar is i1:
        return _number_for(source, element, signed)
    if element is i1:
        one = source.constant(1)
        return (source & one).equals(one)
    return source.cast(spirv.SConvert if signed else spirv.UConvert, element)


def _number_for(boolean: Term, element: Type, signed: bool) -> Term:
    zero = boolean.constant(0, boolean.type.with_element(element))
    return boolean.select(zero.constant(-1 if signed else 1), zero)


@lowering
def to_float(op: arith.SIToFP | arith.UIToFP, rewriter: SpirvRewriter) -> Outcome:
    signed, element = isinstance(op, arith.SIToFP), rewriter.types.convert(op.result.type).scalar
    (source,) = terms_of(op, rewriter, "signed" if signed else "unsigned")
    if source.type.scalar is i1:
        if not (signed and rewriter.types.exact):
            return _number_for(source, element, signed).value
        source = _number_for(source, i32, signed)  # Mesa turns a choice of -1.0 or 0.0 into one of -1.0 or -0.0
    return source.cast(spirv.ConvertSToF if signed else spirv.ConvertUToF, element).value


@lowering
def to_integer(op: arith.FPToSI | arith.FPToUI, rewriter: SpirvRewriter) -> Outcome:
    (source,), element = terms_of(op, rewriter, "low bits"), rewriter.types.convert(op.result.type).scalar
    if element is i1:
        return (~(abs(source) < 1)).value
    return source.cast(spirv.ConvertFToS if isinstance(op, arith.FPToSI) else spirv.ConvertFToU, element).value


@lowering
def float_extension(op: arith.ExtF, rewriter: SpirvRewriter) -> Outcome:
    return terms_of(op, rewriter)[0].cast(spirv.FConvert, rewriter.types.convert(op.result.type).scalar).value


@lowering
def float_truncation(op: arith.TruncF, rewriter: SpirvRewriter) -> Outcome:
    (term,), type = terms_of(op, rewriter), rewriter.types.convert(op.result.type)
    if rewriter.types.exact and not rewriter.types.is_opencl:
        return _truncate_in_shader(op, term, rewriter)
    if not op.rounding or term.type is type:
        return term.cast(spirv.FConvert, type.scalar).value
    if op.rounding not in _ROUNDINGS:
        return Refusal(f"SPIR-V has no rounding mode {op.rounding}")
    return spirv.FConvert(term.value, result=type, rounding=_ROUNDINGS[op.rounding])


def _truncate_in_shader(op: arith.TruncF, term: Term, rewriter: SpirvRewriter) -> Outcome:
    if op.rounding not in (None, "to_nearest_even"):
        return Refusal("Vulkan takes a rounding mode only for a value that goes straight to memory")
    source = formulas.Term(rewriter, term.value)
    if source.type.scalar is f64 and op.result.type.scalar is f16:  # drivers go by way of f32, and would round twice
        source = rounded_to_odd(source, source.cast(spirv.FConvert, f32))
    return source.cast(spirv.FConvert, op.result.type.scalar).value


PATTERNS.append(directed_truncation)


@lowering
def reinterpret(op: arith.Bitcast, rewriter: SpirvRewriter) -> Outcome:
    if isinstance(op.result.type, MemRefType):
        return Refusal("Vulkan can't cast a buffer")
    return terms_of(op, rewriter)[0].cast(spirv.Bitcast, rewriter.types.convert(op.result.type).scalar).value
