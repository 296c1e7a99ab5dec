"""The ops that work lane by lane. Most are an op of arith or math under another name."""

from collections.abc import Callable
from math import isnan

from pyopt.dialects import arith, math, spirv
from pyopt.dialects.arith.arithmetic import PoisonResult, ScalarFunction
from pyopt.dialects.arith.arithmetic.numbers import rounder, signed_view, unsigned_view
from pyopt.interpreter.counterparts import borrow, function_of_twin, twin
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.meanings import declare_for_dialect
from pyopt.interpreter.values import Datum
from pyopt.ir import registry
from pyopt.ir.attributes import to_signed, wrap
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType

_COUNTERPARTS: dict[type[Op], type[Op]] = {
    spirv.IAdd: arith.AddI,
    spirv.ISub: arith.SubI,
    spirv.IMul: arith.MulI,
    spirv.SDiv: arith.DivSI,
    spirv.UDiv: arith.DivUI,
    spirv.SRem: arith.RemSI,
    spirv.UMod: arith.RemUI,
    spirv.FAdd: arith.AddF,
    spirv.FSub: arith.SubF,
    spirv.FMul: arith.MulF,
    spirv.FDiv: arith.DivF,
    spirv.FRem: arith.RemF,
    spirv.FNegate: arith.NegF,
    spirv.VectorTimesScalar: arith.MulF,
    spirv.BitwiseAnd: arith.AndI,
    spirv.BitwiseOr: arith.OrI,
    spirv.BitwiseXor: arith.XOrI,
    spirv.BitCount: math.CtPop,
    spirv.ShiftLeftLogical: arith.ShLI,
    spirv.ShiftRightLogical: arith.ShRUI,
    spirv.ShiftRightArithmetic: arith.ShRSI,
    spirv.LogicalAnd: arith.AndI,
    spirv.LogicalOr: arith.OrI,
    spirv.LogicalNotEqual: arith.XOrI,
    spirv.IsNan: math.IsNaN,
    spirv.IsInf: math.IsInf,
    spirv.IsFinite: math.IsFinite,
    spirv.ConvertFToS: arith.FPToSI,
    spirv.ConvertFToU: arith.FPToUI,
    spirv.ConvertSToF: arith.SIToFP,
    spirv.ConvertUToF: arith.UIToFP,
    spirv.SConvert: arith.ExtSI,
    spirv.UConvert: arith.ExtUI,
    spirv.FConvert: arith.TruncF,
    spirv.CLFMax: arith.MaxNumF,
    spirv.CLFMin: arith.MinNumF,
    spirv.CLRint: math.RoundEven,
    spirv.GLInverseSqrt: math.Rsqrt,
    **dict.fromkeys([spirv.GLFAbs, spirv.CLFAbs], math.AbsF),
    **dict.fromkeys([spirv.GLSAbs, spirv.CLSAbs], math.AbsI),
    **dict.fromkeys([spirv.GLPow, spirv.CLPow], math.PowF),
    **dict.fromkeys([spirv.GLSMax, spirv.CLSMax], arith.MaxSI),
    **dict.fromkeys([spirv.GLSMin, spirv.CLSMin], arith.MinSI),
    **dict.fromkeys([spirv.GLUMax, spirv.CLUMax], arith.MaxUI),
    **dict.fromkeys([spirv.GLUMin, spirv.CLUMin], arith.MinUI),
}

_NO_WRAP = {"nsw": "no_signed_wrap", "nuw": "no_unsigned_wrap"}
_ROUNDINGS = {"RTE": "to_nearest_even", "RTZ": "toward_zero", "RTP": "upward", "RTN": "downward"}
_RELATIONS = {"LessThan": "lt", "LessThanEqual": "le", "GreaterThan": "gt", "GreaterThanEqual": "ge"}
_EQUALITIES = {"Equal": "eq", "NotEqual": "ne"}
_PREDICATES = {
    "spirv.LogicalEqual": "eq",
    "spirv.Ordered": "ord",
    "spirv.Unordered": "uno",
    **{f"spirv.I{name}": predicate for name, predicate in _EQUALITIES.items()},
    **{
        f"spirv.{family}{name}": letter + predicate
        for family, letter in (("S", "s"), ("U", "u"), ("FOrd", "o"), ("FUnord", "u"))
        for name, predicate in (_RELATIONS | _EQUALITIES).items()
    },
}

# For which operands GLSL.std.450 gives no result, and what they are then.
_OUTSIDE_DOMAIN: dict[type[Op], tuple[Callable[..., bool], str]] = {
    **dict.fromkeys([spirv.GLFMax, spirv.GLFMin], (lambda lhs, rhs: isnan(lhs) or isnan(rhs), "an operand is NaN")),
    **dict.fromkeys(
        [spirv.GLLog, spirv.GLLog2, spirv.GLInverseSqrt], (lambda it: it <= 0, "the operand is not positive")
    ),
    **dict.fromkeys([spirv.GLAsin, spirv.GLAcos], (lambda it: abs(it) > 1, "the operand is beyond 1")),
    spirv.GLSqrt: (lambda it: it < 0, "the operand is negative"),
    spirv.GLAcosh: (lambda it: it < 1, "the operand is below 1"),
    spirv.GLAtanh: (lambda it: abs(it) >= 1, "the operand is not between -1 and 1"),
    spirv.GLRound: (lambda it: abs(it) % 1 == 0.5, "the operand is halfway between two integers"),
    spirv.GLPow: (
        lambda base, power: base < 0 or (base == 0 and power <= 0),
        "the base is negative, or 0 without a positive power",
    ),
    spirv.GLFClamp: (
        lambda it, lower, upper: isnan(it) or not lower <= upper,
        "an operand is NaN, or the bounds are reversed",
    ),
}


def _lane_by_lane(op: Op) -> Callable[..., Datum]:
    function = _function_of(op)
    if type(op) not in _OUTSIDE_DOMAIN:
        return elementwise(op, function)
    is_outside, reason = _OUTSIDE_DOMAIN[type(op)]

    def checked(*operands: float) -> Datum:
        if is_outside(*operands):
            raise PoisonResult(f"SPIR-V leaves the result open when {reason}")
        return function(*operands)

    return elementwise(op, checked)


declare_for_dialect("spirv", _lane_by_lane)


def counterpart(op: Op) -> Op | None:
    """The op of arith or math that computes the same for one lane, wherever SPIR-V gives a result."""
    if isinstance(op, spirv.FConvert) and op.rounding:
        return twin(op, arith.TruncF, rounding=_ROUNDINGS[op.rounding])
    if kind := _COUNTERPARTS.get(type(op)):
        promises = frozenset(flag for flag, decoration in _NO_WRAP.items() if decoration in op.attributes)
        return twin(op, kind, overflow=promises) if issubclass(kind, arith.Wrapping) else twin(op, kind)
    if op.name in _PREDICATES:
        kind = arith.CmpF if isinstance(op, spirv.FloatComparison) else arith.CmpI
        return twin(op, kind, predicate=_PREDICATES[op.name])
    mnemonic = op.name.rpartition(".")[2].lower()
    if isinstance(op, spirv.GLOp | spirv.CLOp) and (namesake := registry.find_op(f"math.{mnemonic}")):
        return twin(op, namesake)
    return None


def _function_of(op: Op) -> ScalarFunction:
    if any(isinstance(type, spirv.ImageType | spirv.SampledImageType | spirv.PointerType) for type in op.operand_types):
        raise Unsupported(op, "has no meaning yet")
    if found := counterpart(op):
        return function_of_twin(op, found)
    if len(op.results) == 1 and isinstance(element := op.results[0].type.scalar, FloatType):
        return _on_floats(op, element)
    if len(op.results) == 1 and isinstance(element, IntegerType):
        function = _on_integers(op, element)
        return lambda *operands: wrap(function(*operands), element)
    raise Unsupported(op, "has no meaning yet")


def _on_floats(op: Op, type: FloatType) -> ScalarFunction:
    rounded = rounder(type)
    match op:
        case spirv.GLFMax():
            return max
        case spirv.GLFMin():
            return min
        case spirv.GLFClamp():
            return lambda value, lower, upper: min(max(value, lower), upper)
        case spirv.GLFSign():
            return lambda value: float((value > 0) - (value < 0))
        case spirv.GLFract():
            floor = borrow(op, math.Floor)
            return lambda value: rounded(value - floor(value))
        case spirv.GLFMix():
            return lambda start, end, part: rounded(rounded(start * rounded(1 - part)) + rounded(end * part))
        case spirv.CLMix():
            return lambda start, end, part: rounded(start + rounded(rounded(end - start) * part))
        case spirv.FMod():
            return lambda lhs, rhs: rounded(lhs % rhs) if rhs else float("nan")
    raise Unsupported(op, "has no meaning yet")


def _on_integers(op: Op, type: IntegerType) -> ScalarFunction:
    """The result may need wrapping."""
    signed, unsigned = signed_view(type), unsigned_view(type)
    match op:
        case spirv.SNegate():
            return lambda value: -value
        case spirv.Not() | spirv.LogicalNot():
            return lambda value: ~value
        case spirv.SMod():
            quotient = borrow(op, arith.FloorDivSI)
            return lambda lhs, rhs: lhs - quotient(lhs, rhs) * rhs
        case spirv.BitReverse():
            return lambda value: int(f"{unsigned(value):0{type.width}b}"[::-1], 2)
        case spirv.GLSSign():
            return lambda value: (signed(value) > 0) - (signed(value) < 0)
        case spirv.GLFindILsb():
            return lambda value: (value & -value).bit_length() - 1
        case spirv.GLFindUMsb():
            return lambda value: unsigned(value).bit_length() - 1
        case spirv.GLFindSMsb():
            return lambda value: max(signed(value), ~signed(value)).bit_length() - 1
        case spirv.GLSClamp() | spirv.GLUClamp():
            view = signed if isinstance(op, spirv.GLSClamp) else unsigned
            return lambda *operands: _clamp(*map(view, operands))
        case spirv.BitFieldUExtract():
            return lambda base, offset, count: (base & _field(type, offset, count)) >> offset
        case spirv.BitFieldSExtract():
            return lambda base, offset, count: (
                to_signed((base & _field(type, offset, count)) >> offset, count) if count else 0
            )
        case spirv.BitFieldInsert():
            return lambda base, bits, offset, count: base ^ (_field(type, offset, count) & (base ^ bits << offset))
    raise Unsupported(op, "has no meaning yet")


def _clamp(value: int, lower: int, upper: int) -> int:
    if lower > upper:
        raise PoisonResult("the lower bound is above the upper one")
    return min(max(value, lower), upper)


def _field(type: IntegerType, offset: int, count: int) -> int:
    """The mask of a bit field."""
    if min(offset, count) < 0 or offset + count > type.width:
        raise PoisonResult(f"{count} bits from bit {offset} on don't lie in an {type}")
    return (1 << count) - 1 << offset
