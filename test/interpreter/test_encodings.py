"""On seeded inputs, each encoding says what the op's meaning does: the same bits, poison and undefined behaviour.

ENCODING_SAMPLES=200 pytest test/interpreter/test_encodings.py tries more inputs.
"""

import math
import os
import random
from pathlib import Path

import numpy as np
import pytest
from support.reading import read

z3 = pytest.importorskip("z3")

from pyopt.checking import functions_by_name  # noqa: E402
from pyopt.checking.proving.counterexamples import Counterexample  # noqa: E402
from pyopt.checking.proving.inputs import Inputs  # noqa: E402
from pyopt.checking.proving.refinement import behaviour_of  # noqa: E402
from pyopt.dialects import llvm, spirv, vector  # noqa: E402
from pyopt.interpreter.calling.functions import run_function  # noqa: E402
from pyopt.interpreter.faults import Poison, Undefined  # noqa: E402
from pyopt.interpreter.memory.aggregates import members_of  # noqa: E402
from pyopt.interpreter.symbolic import table  # noqa: E402
from pyopt.interpreter.symbolic.frames import Run  # noqa: E402
from pyopt.interpreter.symbolic.lanes import lanes_in, number_of  # noqa: E402
from pyopt.ir.registry import modules_in  # noqa: E402
from pyopt.ir.types import FloatType, IndexType  # noqa: E402

SAMPLES = int(os.environ.get("ENCODING_SAMPLES", 8))


def one_op(names, operands, results=None, attributes=""):
    """A function for each name. A name may be followed by attributes of its own, as in `divsi:isExact`."""
    prefix, _, rest = names.partition(" ")
    types = operands.split()
    results = results or types[0]
    arguments = ", ".join(f"%{at}: {type}" for at, type in enumerate(types))
    count = 1 if results.startswith("!") else len(results.split(","))
    for name, _, own in (word.partition(":") for word in rest.split()):
        uses = ", ".join(f"%{at}" for at in range(len(types)))
        op = f'"{prefix}{name}"({uses}) {{{own or attributes}}} : ({", ".join(types)}) -> ({results})'
        returned = ", ".join(f"%r#{at}" for at in range(count))
        yield f"func.func @f({arguments}) -> ({results}) {{ %r:{count} = {op}  return {returned} : {results} }}"


def flagged(names, operands, results, attribute, values):
    return [text for value in values for text in one_op(names, operands, results, attribute.format(value))]


WRAPS, FAST = ["nsw", "nuw"], ["nnan", "ninf"]
PAIR, LANES = "!spirv.struct<(i8, i8)>", "vector<4xi8> vector<4xi8>"
EXACT = [
    *one_op("arith. addi subi muli andi ori xori maxsi maxui minsi minui shli shrsi shrui", "i3 i3"),
    *one_op("arith. divsi divui ceildivsi ceildivui floordivsi remsi remui", "i3 i3"),
    *one_op("arith. divsi shli shrsi maxsi", "i1 i1"),
    *one_op("arith. divsi divui shrsi shrui", "i3 i3", attributes="isExact"),
    *flagged("arith. addi subi muli shli", "i3 i3", None, "overflowFlags = #arith.overflow<{}>", WRAPS),
    *flagged("arith. trunci", "i4", "i2", "overflowFlags = #arith.overflow<{}>", WRAPS),
    *flagged("arith. cmpi", "i2 i2", "i1", "predicate = {}", range(10)),
    *flagged("arith. cmpf", "f16 f16", "i1", "predicate = {}", range(16)),
    *flagged("arith. truncf", "f32", "f16", "roundingmode = {} : i32", range(5)),
    *flagged("arith. addf maxnumf", "f16 f16", None, "fastmath = #arith.fastmath<{}>", FAST),
    *one_op("arith. addui_extended", "i3 i3", "i3, i1"),
    *one_op("arith. mulsi_extended mului_extended", "i3 i3", "i3, i3"),
    *one_op("arith. select", "i1 f32 f32", "f32"),
    *one_op("arith. select", "vector<2xi1> vector<2xi8> vector<2xi8>", "vector<2xi8>"),
    *one_op("arith. extsi extui", "i1", "i8"),
    *one_op("arith. index_cast index_castui", "i8", "index"),
    *one_op("arith. addf subf mulf divf maximumf minimumf maxnumf minnumf", "f32 f32"),
    *one_op("arith. addf mulf", "bf16 bf16"),
    *one_op("arith. negf", "f64"),
    *one_op("arith. extf", "f8E5M2", "f32"),
    *one_op("arith. bitcast", "f16", "i16"),
    *one_op("arith. sitofp uitofp", "i32", "f16"),
    *one_op("arith. sitofp uitofp", "i1", "f32"),
    *one_op("arith. fptosi fptoui", "f16", "i3"),
    *one_op("arith. fptosi fptoui", "f16", "i32"),
    *one_op("math. absf ceil floor trunc round roundeven sqrt", "f32"),
    *one_op("math. isnan isinf isfinite isnormal", "f16", "i1"),
    *one_op("math. copysign", "f32 f32"),
    *one_op("math. fma clampf", "f16 f16 f16"),
    *one_op("math. absi ctlz cttz ctpop", "i5"),
    *one_op("index. add mul ceildivs floordivs divu rems shl shru maxu", "index index"),
    *one_op("index. cmp", "index index", "i1", "pred = #index<cmp_predicate ult>"),
    *one_op("index. casts castu", "i8", "index"),
    *one_op("llvm. add sdiv:isExact urem shl or:isDisjoint intr.smin", "i3 i3"),
    *one_op("llvm. zext:nonNeg sext", "i3", "i8"),
    *one_op("llvm.intr. ctlz cttz", "i2", attributes="is_zero_poison = true"),
    *one_op("llvm.intr. abs", "i2", attributes="is_int_min_poison = true"),
    *one_op("llvm. fsub intr.maxnum intr.copysign", "f16 f16"),
    *one_op("llvm. icmp", "i3 i3", "i1", "predicate = 7"),
    *one_op("llvm. fcmp", "f16 f16", "i1", "predicate = 11"),
    *flagged("llvm.intr. is.fpclass", "f16", "i1", "bit = {} : i32", [0x3, 0x294, 0x168]),
    *one_op("llvm.intr. sadd.with.overflow usub.with.overflow smul.with.overflow", "i3 i3", "!llvm.struct<(i3, i1)>"),
    *one_op("llvm.intr.vector.reduce. umax mul", "vector<3xi8>", "i8"),
    *one_op("llvm.intr.vector.reduce. fminimum", "vector<2xf16>", "f16"),
    *one_op("llvm.intr.vector.reduce. fadd", "f16 vector<2xf16>", "f16"),
    *one_op("spirv. IAdd:no_signed_wrap IMul:no_unsigned_wrap SDiv SMod UMod GL.UMax", "i8 i8"),
    *one_op("spirv. ShiftLeftLogical ShiftRightArithmetic", "i8 i16"),
    *one_op("spirv. SNegate Not BitReverse", "i8"),
    *one_op("spirv. GL.FindUMsb", "i32"),
    *one_op("spirv. LogicalNot", "i1"),
    *one_op("spirv. SConvert UConvert", "i16", "i8"),
    *one_op("spirv.GL. FMax FMin", "f16 f16"),
    *one_op("spirv.GL. Sqrt", "f32"),
    *one_op("spirv.GL. SClamp UClamp", "i8 i8 i8"),
    *one_op("spirv. FUnordLessThan FOrdNotEqual", "f16 f16", "i1"),
    *one_op("spirv. VectorTimesScalar", "vector<2xf16> f16"),
    *one_op("spirv. IAddCarry ISubBorrow SMulExtended UMulExtended", "i8 i8", PAIR),
    *one_op("spirv. All Any", "vector<2xi1>", "i1"),
    *one_op("spirv. Dot", "vector<2xf16> vector<2xf16>", "f16"),
    *one_op("spirv. SDot UDot SUDot", LANES, "i32"),
    *one_op("spirv. SDotAccSat UDotAccSat SUDotAccSat", f"{LANES} i32", "i32"),
]
UNINTERPRETED = [
    *one_op("arith. remf", "f32 f32"),
    *one_op("math. exp", "f32"),
    *one_op("math. sincos", "f32", "f32, f32"),
    *one_op("math. ipowi", "i2 i2"),
    *one_op("llvm.intr. sincos", "f32", "!llvm.struct<(f32, f32)>"),
    *one_op("spirv.GL. Log InverseSqrt Asin Acosh Atanh", "f32"),
    *one_op("spirv.GL. Pow", "f32 f32"),
]
LONGER = functions_by_name(read((Path(__file__).parent / "Inputs/encoded.mlir").read_text()))


def draw_bits(type, chance):
    width = type.bit_width
    if isinstance(type, IndexType):
        return chance.choice([0, 0, 1, 1, 1, 2, 3, -1, -5, chance.choice([1, -1]) << chance.choice([61, 62, 63])])
    if isinstance(type, FloatType):
        numbers = [0.0, 0.5, 1.0, 2.5, 4.0, 8.0, math.inf, math.nan, chance.uniform(0, 9), 2 ** chance.uniform(-26, 17)]
        return type.format.encode(chance.choice(numbers) * chance.choice([1, -1]))
    return chance.choice([0, 1, -1, 1 << width - 1, (1 << width - 1) - 1, *map(chance.getrandbits, [3, width, width])])


def pinned(inputs, chance):
    """Conditions that fix all inputs. Memrefs share a buffer now and then."""
    rate = chance.choice([0, 0, 0, 0.2])
    for position, (value, type) in enumerate(zip(inputs.values, inputs.types, strict=True)):
        if position in inputs.views:
            yield value.buffer.base == chance.randrange(2) << 40
        else:
            for lane in lanes_in(value):
                yield lane.bits == draw_bits(type.scalar, chance)
                yield lane.poison == (chance.random() < rate)
    for address in [slot << 40 | cell for slot in range(2) for cell in range(12)] if inputs.views else []:
        cell = inputs.space.initial(z3.BitVecVal(address, 64))
        yield z3.And(cell.bits == chance.getrandbits(8), cell.poison == (chance.random() < rate))


def scalars(value, type):
    """Each with its type."""
    if isinstance(value, tuple):
        return [pair for member in zip(value, members_of(None, type), strict=True) for pair in scalars(*member)]
    return [(it, type.scalar) for it in (value.ravel().tolist() if isinstance(value, np.ndarray) else [value])]


def described(number, is_exact):
    return "poison" if isinstance(number, Poison) else repr(number) if is_exact else "defined"


def check(function, is_exact=True, samples=SAMPLES):
    inputs, chance, types = Inputs(function), random.Random(0), function.signature.results
    behaviour = behaviour_of(function, inputs, run := Run(is_original=False))
    accesses = [access for access in run.accesses if access.buffer.space is inputs.space]
    solver = z3.Then("solve-eqs", "simplify", "solve-eqs", "smt").solver()
    for _ in range(samples):
        solver.reset()
        solver.add(*pinned(inputs, chance), *(fact.holds for fact in run.facts))
        assert solver.check() == z3.sat
        model = solver.model()

        def holds(condition, model=model):
            return z3.is_true(model.eval(condition, model_completion=True))

        def number(lane, type, model=model):
            return Poison(None, "") if holds(lane.poison) else number_of(model.eval(lane.bits, True).as_long(), type)

        trial = Counterexample(None, inputs, accesses, model)
        assert not holds(behaviour.is_unknown), str(trial)
        try:
            results = run_function(function, list(trial.fresh_inputs(function).values()))
        except Undefined:
            assert holds(behaviour.is_undefined), str(trial)
            continue
        assert not holds(behaviour.is_undefined), str(trial)
        for result, encoded, type in zip(results, behaviour.results, types, strict=True):
            found = [described(number(*pair), is_exact) for pair in scalars(encoded, type)]
            assert found == [described(it, is_exact) for it, _ in scalars(result, type)], str(trial)


def only_function(text):
    return functions_by_name(read(text))["@f"]


@pytest.mark.parametrize("text", EXACT, ids=lambda text: text.split('"')[1])
def test_one_op(text):
    check(only_function(text))


@pytest.mark.parametrize("text", UNINTERPRETED, ids=lambda text: text.split('"')[1])
def test_an_uninterpreted_op_is_defined_where_its_meaning_is(text):
    check(only_function(text), is_exact=False)


@pytest.mark.parametrize("name", LONGER)
def test_longer_function(name):
    check(LONGER[name], samples=2 * SAMPLES)


@pytest.mark.parametrize("name", ["arith.divsi", "arith.remsi", "arith.remui", "llvm.srem", "math.ipowi"])
@pytest.mark.parametrize("dividend", ["ub.poison", "arith.constant -2"])
def test_a_division_of_poison_or_of_the_least_number(name, dividend):
    body = f"%x = {dividend} : i2  %r = {name} %x, %y : i2  return %r : i2"
    check(only_function(f"func.func @f(%y: i2) -> i2 {{ {body} }}"), is_exact=name != "math.ipowi", samples=12)


def test_each_encoding_is_tried():
    """Those left out share their encoding with an op that is tried."""
    left_out = {vector.Splat, vector.FlatTranspose, vector.ExtractElement, vector.InsertElement}
    left_out |= {spirv.Loop, spirv.Yield, spirv.Return, spirv.AssumeTrue, spirv.PtrAccessChain, llvm.Null}
    for dialect in modules_in("interpreter.encodings"):
        table.load_encodings(dialect)
    functions = [*LONGER.values(), *map(only_function, EXACT + UNINTERPRETED)]
    tried = {kind for function in functions for op in function.walk() for kind in type(op).__mro__}
    assert {kind for kind in table._encodings if not isinstance(kind, str)} - tried <= left_out
