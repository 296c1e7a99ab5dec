"""Writes rounding division, carries, extremes, directed rounding and scaled casts with the basic ops of arith."""

from pyopt.dialects import arith
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, UnrankedType
from pyopt.ir.types import FloatType, IntegerType, Type, bf16, f16, f32, f64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter

SCALE = FloatType("f8E8M0FNU")  # a power of two


def splat(builder: Builder, number: float, type: Type) -> Value:
    """A number, or a vector or tensor that is full of it."""
    if isinstance(type, UnrankedType) or (isinstance(type, ShapedType) and not type.is_static):
        raise Refused(f"it needs a constant of type '{type}', whose shape is not static")
    return builder.constant(number, type)


def compare(builder: Builder, lhs: Value, predicate: str, rhs: Value) -> Value:
    kind = arith.CmpF if isinstance(lhs.type.scalar, FloatType) else arith.CmpI
    return builder.value(kind(lhs, rhs, predicate=predicate))


# Integers.


@pattern
def signed_ceiling_division(op: arith.CeilDivSI, rewriter: Rewriter) -> Op:
    """Division rounds toward zero, which is down if the operands have the same sign."""
    zero, one = splat(rewriter, 0, op.lhs.type), splat(rewriter, 1, op.lhs.type)
    quotient, is_inexact = _divide(op, rewriter)
    is_low = rewriter.value(arith.AndI(is_inexact, _compare_signs(op, rewriter, "eq", zero)))
    return arith.Select(is_low, rewriter.value(arith.AddI(quotient, one)), quotient)


@pattern
def signed_floor_division(op: arith.FloorDivSI, rewriter: Rewriter) -> Op:
    """Division rounds toward zero, which is up if the operands have different signs."""
    quotient, is_inexact = _divide(op, rewriter)
    signs_differ = _compare_signs(op, rewriter, "ne", splat(rewriter, 0, op.lhs.type))
    is_high = rewriter.value(arith.AndI(is_inexact, signs_differ))
    return arith.Select(is_high, rewriter.value(arith.AddI(quotient, splat(rewriter, -1, op.lhs.type))), quotient)


def _divide(op: arith.IntegerBinary, builder: Builder) -> tuple[Value, Value]:
    """The quotient, and whether there is a remainder."""
    quotient = builder.value(arith.DivSI(op.lhs, op.rhs))
    return quotient, compare(builder, op.lhs, "ne", builder.value(arith.MulI(quotient, op.rhs)))


def _compare_signs(op: arith.IntegerBinary, builder: Builder, predicate: str, zero: Value) -> Value:
    return compare(builder, compare(builder, op.lhs, "slt", zero), predicate, compare(builder, op.rhs, "slt", zero))


@pattern
def unsigned_ceiling_division(op: arith.CeilDivUI, rewriter: Rewriter) -> Op:
    """`(n - 1) / d + 1` can't overflow, unlike `(n + d - 1) / d`, but it is wrong for 0."""
    zero = splat(rewriter, 0, op.lhs.type)
    is_zero, one = compare(rewriter, op.lhs, "eq", zero), splat(rewriter, 1, op.lhs.type)
    quotient = rewriter.value(arith.DivUI(rewriter.value(arith.SubI(op.lhs, one)), op.rhs))
    return arith.Select(is_zero, zero, rewriter.value(arith.AddI(quotient, one)))


@pattern
def add_with_carry(op: arith.AddUIExtended, rewriter: Rewriter) -> list[Value]:
    total = rewriter.value(arith.AddI(op.lhs, op.rhs))
    return [total, compare(rewriter, total, "ult", op.lhs)]


@pattern
def integer_extreme(op: arith.MaxSI | arith.MinSI | arith.MaxUI | arith.MinUI, rewriter: Rewriter) -> Op:
    predicate = {arith.MaxSI: "sgt", arith.MinSI: "slt", arith.MaxUI: "ugt", arith.MinUI: "ult"}[type(op)]
    return arith.Select(compare(rewriter, op.lhs, predicate, op.rhs), op.lhs, op.rhs)


# Floats.


@pattern
def float_extreme(op: arith.MaximumF | arith.MinimumF | arith.MaxNumF | arith.MinNumF, rewriter: Rewriter) -> Op:
    """The comparison takes `lhs` if either is NaN. A NaN wins in `maximumf`, and loses in `maxnumf`."""
    is_maximum = isinstance(op, arith.MaximumF | arith.MaxNumF)
    takes_lhs = compare(rewriter, op.lhs, "ugt" if is_maximum else "ult", op.rhs)
    chosen = rewriter.value(arith.Select(takes_lhs, op.lhs, op.rhs))
    if isinstance(op, arith.MaxNumF | arith.MinNumF):
        return arith.Select(compare(rewriter, op.lhs, "uno", op.lhs), op.rhs, chosen)
    if "nsz" not in op.fastmath:
        tie = _merge_bits(op, rewriter, arith.AndI if is_maximum else arith.OrI)
        chosen = rewriter.value(arith.Select(compare(rewriter, op.lhs, "oeq", op.rhs), tie, chosen))
    return arith.Select(compare(rewriter, op.rhs, "uno", op.rhs), op.rhs, chosen)


def _merge_bits(op: arith.FloatBinary, builder: Builder, kind: type[Op]) -> Value:
    """Comparisons find -0 and +0 equal. Equal floats differ at most in that sign bit, so `and` gives the greater."""
    bits = op.lhs.type.with_element(IntegerType(arith.element_width(op.lhs.type)))
    merged = builder.value(kind(*[builder.value(arith.Bitcast(it, result=bits)) for it in op.operands]))
    return builder.value(arith.Bitcast(merged, result=op.lhs.type))


@pattern
def directed_truncation(op: arith.TruncF, rewriter: Rewriter) -> Op | None:
    """Rounds to the nearest, and takes one step back if that went the wrong way. A step changes the bits by 1."""
    if op.rounding in (None, "to_nearest_even") or op.result.type.scalar not in (f16, bf16, f32, f64):
        return None
    wide, narrow = op.source.type, op.result.type
    integers = narrow.with_element(IntegerType(arith.element_width(narrow)))

    def widened(bits: Value) -> Value:
        return rewriter.value(arith.ExtF(rewriter.value(arith.Bitcast(bits, result=narrow)), result=wide))

    bits = rewriter.value(arith.Bitcast(rewriter.value(arith.TruncF(op.source, result=narrow)), result=integers))
    outer, inner = (rewriter.value(arith.AddI(bits, splat(rewriter, step, integers))) for step in (1, -1))
    nearest, is_negative = widened(bits), compare(rewriter, bits, "slt", splat(rewriter, 0, integers))
    is_above, is_below = (compare(rewriter, nearest, predicate, op.source) for predicate in ("ogt", "olt"))
    match op.rounding:
        case "downward":
            is_wrong, right = is_above, rewriter.value(arith.Select(is_negative, outer, inner))
        case "upward":
            is_wrong, right = is_below, rewriter.value(arith.Select(is_negative, inner, outer))
        case "toward_zero":
            is_wrong, right = rewriter.value(arith.Select(is_negative, is_below, is_above)), inner
        case _:  # a tie goes away from zero
            gaps = (rewriter.value(arith.SubF(*pair)) for pair in ((op.source, nearest), (widened(outer), op.source)))
            is_wrong, right = compare(rewriter, next(gaps), "oeq", next(gaps)), outer
    return arith.Bitcast(rewriter.value(arith.Select(is_wrong, right, bits)), result=narrow)


@pattern
def scaled_extension(op: arith.ScalingExtF, rewriter: Rewriter) -> Op:
    scale = _scale_in(op.result.type, op, rewriter)
    wide = rewriter.value(arith.ExtF(op.source, result=op.result.type, fastmath=op.fastmath))
    return arith.MulF(wide, scale, fastmath=op.fastmath or arith.NO_FLAGS)


@pattern
def scaled_truncation(op: arith.ScalingTruncF, rewriter: Rewriter) -> Op:
    scale = _scale_in(op.source.type, op, rewriter)
    scaled = rewriter.value(arith.DivF(op.source, scale, fastmath=op.fastmath or arith.NO_FLAGS))
    return arith.TruncF(scaled, result=op.result.type, rounding=op.rounding, fastmath=op.fastmath)


def _scale_in(type: Type, op: arith.ScalingExtF | arith.ScalingTruncF, builder: Builder) -> Value:
    """Only the exponent of a scale counts."""
    scale = op.scale
    if arith.element_width(type) <= SCALE.bit_width:
        raise Refused(f"it would apply the scale in '{type.scalar}', which is no wider than '{SCALE}'")
    if scale.type.scalar is not SCALE:
        if arith.element_width(scale.type) <= SCALE.bit_width:
            raise Refused(f"the scale must be '{SCALE}', or wider")
        narrow = scale.type.with_element(SCALE)
        scale = builder.value(arith.TruncF(scale, result=narrow, rounding="toward_zero", fastmath=op.fastmath))
    return builder.value(arith.ExtF(scale, result=type, fastmath=op.fastmath))


ROUNDING_DIVISIONS = [signed_ceiling_division, signed_floor_division, unsigned_ceiling_division]
