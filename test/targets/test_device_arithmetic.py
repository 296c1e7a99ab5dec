"""Each op of arith and math gives on each device what it gives in the interpreter, on all pairs of awkward values."""

import functools
import itertools
import math

import numpy as np
import pytest
from support import cuda, vulkan
from support.reading import function_named, read
from support.transforming import after

from pyopt.interpreter.calling.functions import run_function
from pyopt.interpreter.faults import Poison, Undefined

FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.5, -3.0, 0.25, 0.001953125, 7.75, -100.0, math.inf, -math.inf, math.nan]


def each(name, words):
    return pytest.mark.parametrize(name, words.split())


def samples(type):
    if type[0] == "f":
        return FLOATS
    top = 1 << (64 if type == "index" else int(type[1:])) - 1
    return [0, 1] if type == "i1" else [0, 1, -1, 2, 3, -7, 5, 100, top - 1, -top]


def expected_of(code, types, result, rows):
    """`None` where the op has no defined result."""
    parameters = ", ".join(f"%{name}: {type}" for name, type in zip("ab", types, strict=False))
    function = function_named(read(f"func.func @f({parameters}) -> {result} {{ {code} return %r : {result} }}"), "f")
    for row in rows:
        try:
            (value,) = run_function(function, row)
        except Undefined:
            value = None
        yield None if isinstance(value, Poison) else value


def run_on_cuda(text, arguments):
    cuda.device()
    return cuda.run(after(text, *cuda.LOWERING), arguments, "f")


@pytest.fixture(params=[vulkan.run, run_on_cuda], ids=["vulkan", "cuda"])
def compare(request):
    return functools.partial(compare_on, request.param)


def compare_on(run, code, types, result, tolerance=0.0, rows=None):
    """`code` computes `%r` from `%a`, and perhaps `%b`."""
    rows = rows or list(itertools.product(*map(samples, types)))
    buffers = dict(zip("ab", [f"memref<{len(rows)}x{type}>" for type in types], strict=False))
    out = f"memref<{len(rows)}x{result}>"
    parameters = "".join(f"%{name}s: {type}, " for name, type in buffers.items()) + f"%out: {out}"
    loads = "".join(f"%{name} = memref.load %{name}s[%i] : {type}\n" for name, type in buffers.items())
    text = vulkan.launching(parameters, f"{loads}{code}\nmemref.store %r, %out[%i] : {out}", grid=len(rows))
    found = run(text, [*map(np.array, zip(*rows, strict=True)), np.zeros(len(rows))])[-1].tolist()
    outcomes = zip(rows, found, expected_of(code, types, result, rows), strict=True)
    defined = [(row, actual, expected) for row, actual, expected in outcomes if expected is not None]
    assert defined
    for row, actual, expected in defined:
        if tolerance and math.isfinite(expected) and expected:
            assert actual == pytest.approx(expected, rel=tolerance, abs=0), row
        else:
            assert repr(actual) == repr(expected), row


@each("type", "i8 i32 i64")
@each(
    "op",
    "addi subi muli andi ori xori maxsi minsi maxui minui divsi divui remsi remui ceildivsi shli shrsi shrui",
)
def test_integers(compare, op, type):
    compare(f"%r = arith.{op} %a, %b : {type}", [type] * 2, type)


@each("op", "addi subi muli andi ori xori maxsi minsi maxui minui")
def test_booleans(compare, op):
    compare(f"%r = arith.{op} %a, %b : i1", ["i1"] * 2, "i1")


@each("type", "i1 i16")
@each("predicate", "eq ne slt sle sgt sge ult ule ugt uge")
def test_integer_comparisons(compare, predicate, type):
    compare(f"%r = arith.cmpi {predicate}, %a, %b : {type}", [type] * 2, "i1")


@each("predicate", "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")
def test_float_comparisons(compare, predicate):
    compare(f"%r = arith.cmpf {predicate}, %a, %b : f32", ["f32"] * 2, "i1")


@each("op", "mulsi_extended mului_extended")
def test_the_high_half_of_a_product(compare, op):
    compare(f"%low, %r = arith.{op} %a, %b : i32", ["i32"] * 2, "i32")


def test_the_carry_of_a_sum(compare):
    compare("%sum, %r = arith.addui_extended %a, %b : i32, i1", ["i32"] * 2, "i1")


@each("type", "i8 i32 i64")
@each("op", "absi ctpop ctlz cttz")
def test_bit_counts(compare, op, type):
    compare(f"%r = math.{op} %a : {type}", [type], type)


@each("type", "f16 f32 f64")
@each("op", "arith.addf arith.subf arith.mulf arith.maximumf arith.minimumf math.copysign")
def test_exact_floats(compare, op, type):
    compare(f"%r = {op} %a, %b : {type}", [type] * 2, type)


@each("type", "f16 f32 f64")
@each("op", "arith.negf math.absf math.floor math.ceil math.trunc math.round math.roundeven")
def test_signs_and_rounding(compare, op, type):
    compare(f"%r = {op} %a : {type}", [type], type)


@each("op", "isnan isinf isfinite isnormal")
def test_classes_of_floats(compare, op):
    compare(f"%r = math.{op} %a : f32", ["f32"], "i1")


@each("op", "arith.divf math.powf math.atan2")
def test_functions_of_two_floats(compare, op):
    rows = [row for row in itertools.product(FLOATS, FLOATS) if row != (2.5, -100.0)]  # whose power is subnormal
    compare(f"%r = {op} %a, %b : f32", ["f32"] * 2, "f32", tolerance=2e-5, rows=rows)


@each("op", "maxnumf minnumf")
def test_extremes_that_skip_nan(compare, op):
    rows = [row for row in itertools.product(FLOATS, FLOATS) if any(row)]  # of two zeros, either may win
    compare(f"%r = arith.{op} %a, %b : f32", ["f32"] * 2, "f32", rows=rows)


@each("type", "f16 f32 f64")
def test_a_remainder_is_exact(compare, type):
    limits = np.finfo(f"float{type[1:]}")
    extremes = [limits.max, limits.max / 3, limits.tiny * 1.7, limits.smallest_subnormal * 5, 1.1, 0.1, 7, 2049]
    values = [*FLOATS, *np.array(extremes, limits.dtype).tolist()]
    compare(f"%r = arith.remf %a, %b : {type}", [type] * 2, type, rows=list(itertools.product(values, values)))


@pytest.mark.parametrize(("type", "tolerance"), [("f16", 1e-3), ("f32", 1e-6)])
@each(
    "op",
    "exp exp2 expm1 log log2 log10 log1p sqrt rsqrt cbrt erf sin cos tan asin acos atan sinh cosh tanh asinh "
    "acosh atanh",
)
def test_functions_of_one_float(compare, op, type, tolerance):
    sizes = [1e-30, 1e-7, 1e-3, 0.3, 0.99999994, 1.0000001, math.pi, 20.5, 80.3, 200, 1e5, 1e19, 3e38]
    limits = np.finfo(f"float{type[1:]}")
    sizes = np.minimum(sizes, limits.max).astype(limits.dtype)
    values = [*FLOATS, *sizes.tolist(), *np.negative(sizes).tolist()]
    rows = [(value,) for value in values if value != -100]  # whose exponential is subnormal
    compare(f"%r = math.{op} %a : {type}", [type], type, tolerance, rows)


@each("op", "exp expm1 log log1p cbrt erf atan sinh tanh asinh atanh")
def test_functions_of_a_double(compare, op):
    rows = [(value,) for value in [*FLOATS, 1e-200, 1e-9, 0.3, 1 - 1e-15, 710.2, 1e300]]
    compare(f"%r = math.{op} %a : f64", ["f64"], "f64", 2e-15, rows)


def test_a_double_is_rounded_to_a_half_once(compare):
    near_ties = [65519.999, 65520.0, 2049.00001, 2049.0, -2050.99999, 2.0**-25 * (1 + 1e-12), 2.0**-25, 1e-300, 1e300]
    compare("%r = arith.truncf %a : f64 to f16", ["f64"], "f16", rows=[(value,) for value in FLOATS + near_ties])


def test_an_integer_power(compare):
    compare("%r = math.fpowi %a, %b : f32, i32", ["f32", "i32"], "f32", tolerance=2e-5)


def test_a_product_is_not_fused_with_a_sum(compare):
    code = "%p = arith.mulf %a, %a : f32\n%r = arith.subf %p, %b : f32"
    compare(code, ["f32"] * 2, "f32", rows=[(1 + 2**-12, 1 + 2**-11)])


@each(
    "cast",
    "extsi:i1:i32 extui:i1:i64 extsi:i8:i32 extui:i8:i16 trunci:i64:i8 trunci:i32:i1 index_cast:i64:index "
    "index_castui:i32:index index_cast:index:i16 sitofp:i1:f32 uitofp:i1:f32 sitofp:i32:f32 uitofp:i8:f16 "
    "sitofp:i64:f64 fptosi:f32:i32 fptoui:f32:i8 fptosi:f32:i1 fptoui:f32:i1 extf:f16:f32 extf:f32:f64 "
    "truncf:f64:f32 truncf:f32:f16 bitcast:f32:i32",
)
def test_casts(compare, cast):
    op, source, target = cast.split(":")
    compare(f"%r = arith.{op} %a : {source} to {target}", [source], target)
