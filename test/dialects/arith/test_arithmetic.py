"""The scalar functions that folds and the interpreter share."""

import itertools
import math
import random
import struct

import pytest

from pyopt.dialects import arith, func
from pyopt.dialects import math as math_ops
from pyopt.dialects.arith.arithmetic import PoisonResult, UndefinedBehaviour, scalar_function, to_number, to_raw
from pyopt.ir.graph import Block
from pyopt.ir.types import FloatType, IntegerType, bf16, f16, f32, f64, i1, i8, i32, i64

NSW, NUW = frozenset({"nsw"}), frozenset({"nuw"})


def function(kind, *types, **fields):
    return scalar_function(kind(*Block(types).arguments, **fields))


@pytest.mark.parametrize(
    ("kind", "lhs", "rhs", "expected"),
    [
        (arith.AddI, 127, 1, -128),
        (arith.MulI, 100, 3, 44),
        (arith.DivSI, -7, 2, -3),
        (arith.FloorDivSI, -7, 2, -4),
        (arith.CeilDivSI, -7, -2, 4),
        (arith.DivUI, -1, 2, 127),
        (arith.CeilDivUI, -1, 2, -128),
        (arith.RemSI, -7, 2, -1),
        (arith.RemSI, -127, -1, 0),
        (arith.RemUI, -1, 10, 5),
        (arith.ShRSI, -128, 7, -1),
        (arith.ShRUI, -128, 7, 1),
        (arith.MaxUI, -1, 5, -1),
        (arith.AddUIExtended, -1, 2, (1, 1)),
        (arith.MulSIExtended, -128, 3, (-128, -2)),
        (arith.MulUIExtended, -1, -1, (1, -2)),
        (math_ops.IPowI, 3, 5, -13),
        (math_ops.IPowI, -1, -3, -1),
    ],
)
def test_bytes(kind, lhs, rhs, expected):
    assert function(kind, i8, i8)(lhs, rhs) == expected


def test_a_set_boolean_is_minus_one_when_signed():
    assert function(arith.CmpI, i1, i1, predicate="slt")(1, 0) == 1
    assert function(arith.ExtSI, i1, result=i8)(1) == -1
    assert function(arith.AddI, i1, i1)(1, 1) == 0


@pytest.mark.parametrize(
    ("kind", "fields", "operands", "signal"),
    [
        (arith.DivUI, {}, (1, 0), UndefinedBehaviour),
        (arith.DivSI, {}, (-128, -1), UndefinedBehaviour),
        (arith.RemSI, {}, (-128, -1), UndefinedBehaviour),
        (math_ops.IPowI, {}, (0, -1), UndefinedBehaviour),
        (arith.ShLI, {}, (1, 8), PoisonResult),
        (arith.ShRUI, {}, (1, -1), PoisonResult),
        (arith.ShLI, {"overflow": NSW}, (64, 1), PoisonResult),
        (arith.DivSI, {"exact": True}, (7, 2), PoisonResult),
        (arith.ShRSI, {"exact": True}, (-3, 1), PoisonResult),
    ],
)
def test_ops_without_a_value(kind, fields, operands, signal):
    with pytest.raises(signal):
        function(kind, i8, i8, **fields)(*operands)


def test_overflow_flags_on_all_nibbles():
    i4 = IntegerType(4)
    signed, unsigned = (function(arith.SubI, i4, i4, overflow=flags) for flags in (NSW, NUW))
    for lhs, rhs in itertools.product(range(-8, 8), repeat=2):
        for subtract, fits in ((signed, -8 <= lhs - rhs < 8), (unsigned, lhs % 16 >= rhs % 16)):
            if fits:
                assert (subtract(lhs, rhs) - (lhs - rhs)) % 16 == 0
            else:
                with pytest.raises(PoisonResult):
                    subtract(lhs, rhs)


def test_flags_can_be_ignored():
    op = arith.AddI(*Block([i8, i8]).arguments, overflow=NSW)
    assert scalar_function(op, heed_flags=False)(127, 1) == -128


def test_float_to_integer_out_of_range_is_poison():
    convert = function(arith.FPToUI, f32, result=i8)
    assert (convert(255.9), convert(-0.9)) == (-1, 0)
    for value in (256.0, -1.0, math.nan, math.inf):
        with pytest.raises(PoisonResult):
            convert(value)


def test_fast_math_excludes_special_values():
    with pytest.raises(PoisonResult):
        function(arith.DivF, f32, f32, fastmath=frozenset({"ninf"}))(1.0, 0.0)


def test_floats_round_to_their_type():
    assert function(arith.AddF, f16, f16)(2048.0, 1.0) == 2048.0
    assert function(arith.MulF, f16, f16)(300.0, -300.0) == -math.inf
    assert function(arith.AddF, bf16, bf16)(256.0, 3.0) == 260.0


def test_rounding_happens_once():
    assert function(arith.SIToFP, i64, result=f32)((1 << 60) + (1 << 36) + 1) == float((1 << 60) + (1 << 37))
    assert function(math_ops.Fma, f64, f64, f64)(1 + 2.0**-30, 1 - 2.0**-30, -1.0) == -(2.0**-60)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("to_nearest_even", (2048, -2048, math.inf)),
        ("to_nearest_away", (2050, -2050, math.inf)),
        ("upward", (2050, -2048, math.inf)),
        ("downward", (2048, -2050, 65504)),
        ("toward_zero", (2048, -2048, 65504)),
    ],
)
def test_rounding_modes(mode, expected):
    assert tuple(map(function(arith.TruncF, f32, result=f16, rounding=mode), (2049.0, -2049.0, 1e9))) == expected


def test_scales_count_by_their_exponent():
    assert function(arith.ScalingExtF, f16, f32, result=f32)(1.5, 7.0) == 6.0
    assert function(arith.ScalingTruncF, f32, f32, result=f16)(6.0, 4.0) == 1.5


@pytest.mark.parametrize(
    ("kind", "operands", "expected"),
    [
        (arith.DivF, (1.0, -0.0), "-inf"),
        (arith.DivF, (0.0, 0.0), "nan"),
        (arith.RemF, (math.inf, 1.0), "nan"),
        (arith.MaximumF, (-0.0, 0.0), "0.0"),
        (arith.MinimumF, (1.0, math.nan), "nan"),
        (arith.MinNumF, (math.nan, 1.0), "1.0"),
        (math_ops.Log, (0.0,), "-inf"),
        (math_ops.Sqrt, (-1.0,), "nan"),
        (math_ops.Rsqrt, (-0.0,), "-inf"),
        (math_ops.Sinh, (-1e6,), "-inf"),
        (math_ops.PowF, (-0.0, -3.0), "-inf"),
        (math_ops.Ceil, (-0.5,), "-0.0"),
        (math_ops.Round, (-2.5,), "-3.0"),
        (math_ops.RoundEven, (2.5,), "2.0"),
        (math_ops.ClampF, (5.0, 0.0, 1.0), "1.0"),
    ],
)
def test_special_floats(kind, operands, expected):
    assert str(function(kind, *[f32] * len(operands))(*operands)) == expected


def test_bits_survive_being_a_float():
    there, back = function(arith.Bitcast, i32, result=f32), function(arith.Bitcast, f32, result=i32)
    generator = random.Random(0)
    for bits in [0x7F800001, -1, -(1 << 31), *[generator.randrange(-(1 << 31), 1 << 31) for _ in range(500)]]:
        assert back(there(bits)) == bits


def test_halves_agree_with_the_standard_library():
    for raw in range(0, 1 << 16, 7):
        (expected,) = struct.unpack("<e", raw.to_bytes(2, "little"))
        assert str(to_number(raw, f16)) == str(expected)
        assert to_raw(to_number(raw, f16), f16) == raw


def test_ops_that_have_no_function():
    assert function(arith.AddF, FloatType("f128"), FloatType("f128")) is None
    assert scalar_function(func.Return([])) is None
