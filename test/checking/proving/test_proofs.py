"""What is proved, what is refuted, and above all what must not be proved."""

import importlib.util

import pytest
from support.reading import read

import pyopt
from pyopt import declare
from pyopt.checking import QUICK, compare_modules
from pyopt.dialects import arith
from pyopt.driver.session import Session
from pyopt.driver.settings import Settings

z3 = pytest.importorskip("z3")

EFFORT = QUICK._replace(trials=1, proof_limit=3)  # so that the solver, not sampling, has to find each fault


def verdict(signature, before, after, new_signature=None, effort=EFFORT):
    """Each version is a body that ends in `%r`, if there is a result."""
    end = f"return %r : {signature.partition(') -> ')[2]}" if ") -> " in signature else "return"
    texts = [(signature, before), (new_signature or signature, after)]
    return compare_modules(*(read(f"func.func @f{it} {{ {body} {end} }}") for it, body in texts), effort=effort)["@f"]


def constant(name, value, type):
    return f"%{name} = arith.constant {value} : {type} "


FLOATS, INTEGERS = "(%x: f16, %y: f16) -> f16", "(%x: i32, %y: i32) -> i32"
BUFFERS = "(%a: memref<4xi32>, %b: memref<4xi32>, %x: i32) -> i32"
ZERO, ONE = constant("c0", 0, "index"), constant("c1", 1, "index")
X = "%r = arith.select %t, %x, %x : {} ".join(["%t = arith.constant true ", ""])
STORE, LOAD = "memref.store %x, %a[%c1] : memref<4xi32> ", "%r = memref.load %b[%c0] : memref<4xi32> "
ADD_ZERO = constant("z", "0.0", "f16") + "%r = arith.addf %x, %z fastmath<{}> : f16"
TIMES_ZERO = constant("z", "0.0", "f16") + "%r = arith.mulf %x, %z fastmath<{}> : f16"
SUM = "%r = arith.addf %x, %y fastmath<{}> : f16"


def loop(upper, body):
    header = f"%r = scf.for %i = %c0 to {upper} step %c1 iter_args(%sum = %x) -> index"
    return f"{ZERO} {ONE} {header} {{ {body} scf.yield %next : index }}"


PROVED = {
    "a dropped flag": (FLOATS, SUM.format("fast"), SUM.format("contract")),
    "swapped operands": (FLOATS, SUM.format("fast"), "%r = arith.addf %y, %x fastmath<fast> : f16"),
    "a zero without a sign": (FLOATS, ADD_ZERO.format("nsz"), X.format("f16")),
    "a product with zero": (FLOATS, TIMES_ZERO.format("nnan,nsz"), constant("r", "0.0", "f16")),
    "an uninterpreted function": (FLOATS, "%r = math.exp %x : f16", "%r = llvm.intr.exp(%x) : (f16) -> f16"),
    "less undefined behaviour": (INTEGERS, "%r = arith.divui %x, %x : i32", constant("r", 1, "i32")),
    "quotients of 64 bits": (
        "(%x: index) -> index",
        "%r = affine.apply affine_map<(d) -> (d floordiv 3 floordiv 5)>(%x)",
        "%r = affine.apply affine_map<(d) -> (d floordiv 15)>(%x)",
    ),
    "a load past a store to what can't alias": (
        "(%a: memref<4xi32> {llvm.noalias}, %b: memref<4xi32>, %x: i32) -> i32",
        ZERO + ONE + STORE + LOAD,
        ZERO + ONE + LOAD + STORE,
    ),
    "a buffer of any size": (
        "(%m: memref<?x?xi8>, %i: index, %x: i8) -> i8",
        "memref.store %x, %m[%i, %i] : memref<?x?xi8> %r = memref.load %m[%i, %i] : memref<?x?xi8>",
        "memref.store %x, %m[%i, %i] : memref<?x?xi8> " + X.format("i8"),
    ),
    "a loop that the program bounds": (
        "(%x: index, %n: index) -> index",
        constant("c3", 3, "index")
        + "%m = arith.minui %n, %c3 : index"
        + loop("%m", "%next = arith.addi %sum, %c1 : index"),
        constant("c3", 3, "index") + "%m = arith.minui %n, %c3 : index %r = arith.addi %x, %m : index",
    ),
}


@pytest.mark.parametrize("name", PROVED)
def test_proved(name):
    assert verdict(*PROVED[name]) == ("proved", (), 0, "")


def needle(type, number):
    """`%hit` holds for one `%x` alone."""
    product = f"{constant('k', 69069, type)} {constant('n', number, type)} %p = arith.muli %x, %k : {type} "
    return product + f"%hit = arith.cmpi eq, %p, %n : {type} "


DIFFERENT = {
    "the sign of zero": (FLOATS, ADD_ZERO.format("nnan"), X.format("f16"), "argument 0 = -0.0"),
    "NaN": (FLOATS, "%r = arith.maxnumf %x, %y : f16", "%r = arith.maximumf %x, %y : f16", "nan"),
    "a poison argument": (
        "(%c: i1, %d: i1) -> i1",
        "%no = arith.constant false %r = arith.select %c, %d, %no : i1",
        "%r = arith.andi %c, %d : i1",
        "argument 0 = 0; argument 1 = poison",
    ),
    "the upper half of an index": (
        "(%x: index) -> index",
        X.format("index"),
        "%n = arith.index_cast %x : index to i48 %r = arith.index_cast %n : i48 to index",
        "result 0 was",
    ),
    "new undefined behaviour": (
        INTEGERS,
        X.format("i32"),
        needle("i32", 12345) + "scf.if %hit { %q = arith.divui %x, %y : i32 } " + X.format("i32"),
        "division by zero",
    ),
    "arguments that overlap": (BUFFERS, ZERO + ONE + STORE + LOAD, ZERO + ONE + LOAD + STORE, "share a buffer"),
    "a rare store": (
        "(%a: memref<4xi32>, %x: i32)",
        needle("i32", 777) + "scf.if %hit {}",
        ONE + needle("i32", 777) + f"scf.if %hit {{ {STORE} }}",
        "argument 0 was",
    ),
    "an element far into a dynamic buffer": (
        "(%m: memref<?xi32>, %y: i32) -> i32",
        constant("i", 900, "index") + "%r = memref.load %m[%i] : memref<?xi32>",
        f"{constant('i', 900, 'index')} %x = memref.load %m[%i] : memref<?xi32> {needle('i32', 5)}"
        "%r = arith.select %hit, %y, %x : i32",
        " at [900]",
    ),
    "a rare leak": (
        "(%x: i32)",
        needle("i32", 9) + "scf.if %hit {} %m = memref.alloc() : memref<i8> memref.dealloc %m : memref<i8>",
        "%m = memref.alloc() : memref<i8> "
        + needle("i32", 9)
        + "scf.if %hit {} else { memref.dealloc %m : memref<i8> }",
        "it leaks",
    ),
    "one float behind a chain": (
        "(%x: f16, %y: f16) -> i1",
        constant("r", 0, "i1"),
        constant("k", "1234.0", "f16") + "%n = arith.negf %x : f16 %d = arith.subf %n, %y : f16"
        "%s = arith.addf %d, %x : f16 %r = arith.cmpf oeq, %s, %k : f16",
        "was 0, and now is 1",
    ),
    "constants alone": ("() -> i32", constant("r", 1, "i32"), constant("r", 2, "i32"), "was 1, and now is 2"),
}


@pytest.mark.parametrize("name", DIFFERENT)
def test_different(name):
    *programs, said = DIFFERENT[name]
    found = verdict(*programs, effort=EFFORT._replace(trials=0))
    assert found.outcome == "different" and said in " ".join(found.reasons), found


LATE = (
    constant("k", 1000, "index")
    + "%is_late = arith.cmpi eq, %i, %k : index %next = arith.select %is_late, %k, %sum : index"
)
NAN_BITS = "%s = arith.{} : f16 %r = arith.bitcast %s : f16 to i16"
UNPROVED = {
    "a loop without a bound": ("(%x: index, %n: index) -> index", loop("%n", LATE), X.format("index"), "than 8 trips"),
    "a long loop": (
        "(%x: index) -> index",
        X.format("index"),
        constant("n", 300, "index") + loop("%n", LATE),
        "than 256 trips",
    ),
    "a new flag": (FLOATS, SUM.format("none"), SUM.format("nsz"), "doesn't confirm"),
    "a new freedom to round": (FLOATS, SUM.format("nsz"), SUM.format("reassoc"), "doesn't confirm"),
    "the bits of a NaN": (
        "(%x: f16) -> i16",
        "%z = arith.constant -0.0 : f16 " + NAN_BITS.format("addf %x, %z"),
        "%z = arith.constant 1.0 : f16 " + NAN_BITS.format("mulf %x, %z"),
        "doesn't confirm",
    ),
    "a law of an uninterpreted function": (
        FLOATS,
        "%n = arith.negf %x : f16 %r = math.cos %n : f16",
        "%r = math.cos %x : f16",
        "doesn't confirm",
    ),
    "buffers of two types": (
        "(%a: memref<4xi32>, %f: memref<4xf32>, %x: i32) -> f32",
        ONE + STORE + "%r = memref.load %f[%c1] : memref<4xf32>",
        ONE + "%r = memref.load %f[%c1] : memref<4xf32> " + STORE,
        "leaves out",
    ),
    "a tensor without a rank": (
        "(%x: tensor<*xi8>) -> tensor<*xi8>",
        X.format("tensor<*xi8>"),
        "%r = arith.andi %x, %x : tensor<*xi8>",
        "size is not fixed",
    ),
    "an op without an encoding": (
        INTEGERS,
        X.format("i32"),
        "%id = gpu.lane_id " + X.format("i32"),
        "'gpu.lane_id' op has no encoding",
    ),
    "two freezes of one value": (
        INTEGERS,
        constant("r", 0, "i32"),
        "%a = llvm.freeze %x : i32 %b = llvm.freeze %x : i32 %r = arith.subi %a, %b : i32",
        "may give any value for poison",
    ),
    "an original that is never defined": (
        INTEGERS,
        constant("z", 0, "i32") + "%r = arith.divui %x, %z : i32",
        X.format("i32"),
        "undefined on every input",
    ),
}


@pytest.mark.parametrize("name", UNPROVED)
def test_unproved(name):
    *programs, reason = UNPROVED[name]
    found = verdict(*programs)
    assert found.outcome in ("same", "not checked") and reason in found.unproved, found


def test_a_new_promise_about_an_argument_is_not_proved():
    found = verdict(INTEGERS, X.format("i32"), X.format("i32"), "(%x: i32 {llvm.noundef}, %y: i32) -> i32")
    assert found.outcome == "same" and "llvm.noundef" in found.unproved
    apart = BUFFERS.replace("xi32>", "xi32> {llvm.noalias}", 1)
    assert verdict(BUFFERS, ZERO + ONE + STORE + LOAD, ZERO + ONE + STORE + LOAD, apart).outcome == "same"


def test_a_narrower_index_is_neither_proved_nor_different():
    lowered = """%n = builtin.unrealized_conversion_cast %x : index to i32  %s = arith.addi %n, %n : i32
                 %r = builtin.unrealized_conversion_cast %s : i32 to index"""
    found = verdict("(%x: index) -> index", "%r = arith.addi %x, %x : index", lowered)
    assert found.outcome == "same" and "small `index`" in found.unproved


def test_a_hard_question_ends_at_the_limit():
    squares = "%p = arith.mulf %x, %y : f64 %r = arith.mulf %p, %two : f64"
    doubled = "%q = arith.mulf %x, %y : f64 %p = arith.negf %q : f64 %r = arith.subf %q, %p : f64"
    effort = EFFORT._replace(proof_limit=1)
    found = verdict("(%x: f64, %y: f64) -> f64", constant("two", "2.0", "f64") + squares, doubled, effort=effort)
    assert found.outcome == "same" and found.unproved == "the solver has reached --prove-limit=1"


def test_without_the_solver_the_error_names_the_extra(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(pyopt.UsageError, match=r"pyopt-mlir\[prove\]"):
        verdict(*PROVED["a dropped flag"])


class Twice(pyopt.Op, name="proving.twice", traits=(declare.Pure, declare.Elementwise, declare.SameType)):
    value = declare.operand()
    result = declare.result()
    syntax = "$value attr-dict `:` type($result)"


class First(pyopt.Op, name="proving.first", traits=(declare.Pure,)):
    value = declare.operand()
    result = declare.result()


class Inherits(arith.AddI, name="proving.inherits"):
    pass


@declare.meaning
def twice(op: Twice, value):
    return value + value


@declare.encoding
def encode_twice(op: Twice, value):
    return value + value


@declare.encoding
def encode_first(op: First, lanes):
    return lanes[0]


def test_a_plugin_gives_an_encoding():
    assert verdict(FLOATS, "%r = proving.twice %x : f16", "%r = arith.addf %x, %x : f16").outcome == "proved"
    assert verdict(INTEGERS, "%r = proving.twice %x : i32", "%r = arith.addi %x, %x : i32").outcome == "proved"
    flagged = "%r = arith.addi %x, %x overflow<nsw> : i32"
    assert verdict(INTEGERS, "%r = proving.twice %x : i32", flagged).outcome == "different"
    first, lane = '%r = "proving.first"(%v) : (vector<2xi8>) -> i8', "%r = vector.extract %v[0] : i8 from vector<2xi8>"
    assert verdict("(%v: vector<2xi8>) -> i8", first, lane).outcome == "proved"


def test_a_plugin_s_op_inherits_no_encoding_and_can_give_none_to_ours():
    found = verdict(INTEGERS, '%r = "proving.inherits"(%x, %y) : (i32, i32) -> i32', "%r = arith.addi %x, %y : i32")
    assert "has no encoding" in found.unproved

    def encode(op: arith.AddI, lhs, rhs):
        return lhs

    with pytest.raises(pyopt.UsageError, match="only to its own ops"):
        declare.encoding(encode)


def test_an_encoding_of_the_wrong_sort_is_an_error_at_the_op():
    wrong = '%r = "proving.first"(%v) : (vector<2xi8>) -> i16'
    with pytest.raises(pyopt.CompileError, match="no term for a 'i16'"):
        verdict("(%v: vector<2xi8>) -> i16", wrong, constant("r", 0, "i16"))


def test_the_flag_alone_is_an_error():
    with pytest.raises(pyopt.UsageError, match="--prove needs --check-semantics"):
        Session(Settings(prove=True))
