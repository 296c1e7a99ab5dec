"""The meanings of a plug-in's ops on its own types, on regions and on memrefs."""

import textwrap
from pathlib import Path

import pytest
from support.commands import printed_by, pyopt

INPUTS = Path(__file__).parent / "Inputs"
PRELUDE = """\
import numpy as np, pyopt, toy
from fractions import Fraction

def run(text, *arguments):
    try:
        print(pyopt.parse(text).run("f", *arguments))
    except pyopt.CompileError as error:
        print(error.message)
"""
BUMP = "func.func @f(%m: memref<TYPE>, %i: index) { toy.bump %m[%i] : memref<TYPE> return }"


@pytest.fixture
def script(tmp_path):
    def script(code):
        return printed_by(PRELUDE + textwrap.dedent(code), tmp_path, [INPUTS]).splitlines()

    return script


def check(text, *flags):
    return pyopt("--load", "toy.py", "--check-semantics", *flags, cwd=INPUTS, input=text).stderr


def test_a_value_of_a_plug_ins_type_is_any_object(script):
    assert script("""
        run("func.func @f(%x: i32) -> !toy.ratio { %r = toy.divide %x by 6 return %r : !toy.ratio }", 4)
        run("func.func @f(%r: !toy.ratio) -> i32 { %x = toy.part <bottom> %r : !toy.ratio return %x : i32 }",
            Fraction(1, 5))
    """) == ["2/3", "5"]


def test_a_type_is_interned_and_checks_its_fields(script):
    assert script("""
        fields = "", pyopt.f32, pyopt.UnitAttr()
        made = toy.Mixed(True, 1, *fields, side=toy.Side("top"))
        print(made, made is pyopt.parse_type(str(made)))
        try:
            toy.Mixed(1, True, *fields, side="top")
        except ValueError as error:
            print(error)
    """) == ['!toy.mixed<1, true, "", f32, unit, <top>, []> True', "the field 'side' of '!toy.mixed' can't be 'top'"]


def test_a_region_is_a_function_that_sees_the_values_around_it(script):
    assert script("""
        run('''func.func @f(%a: i8, %b: i8) -> (i8, i8) {
          %r:2 = toy.repeat 3(%a, %b) {
          ^bb0(%x: i8, %y: i8):
            %z = arith.muli %x, %b : i8
            cf.br ^bb1
          ^bb1:
            toy.yield %z, %x : i8, i8
          } : (i8, i8) -> (i8, i8)
          return %r#0, %r#1 : i8, i8 }''', 2, 5)
        run("func.func @f() { toy.repeat 1() { gpu.barrier toy.yield } : () -> () return }")
        run('''func.func @f(%c: i1) {
          toy.repeat 1() { cf.cond_br %c, ^a, ^b  ^a: toy.yield  ^b: toy.yield } : () -> ()
          return }''', True)
    """) == [
        "(-6, 50)",
        "'gpu.barrier' op waits for other invocations, which it can't do inside a plug-in's op",
        "'toy.repeat' op has a region without exactly one exit, which a plug-in's meaning can't run",
    ]


def test_a_buffer_is_indexed_like_an_array_but_not_from_the_end(script):
    lines = script(f"""
        for type, shape in (("2xi8", (2,)), ("2x2xi8", (2, 2)), ("2xvector<2xi8>", (2, 2))):
            data = np.full(shape, 127, np.int8)
            for row in (1, 2, -1):
                run({BUMP!r}.replace("TYPE", type), data, row)
            print(data.tolist())
    """)
    assert lines[3::4] == ["[127, -128]", "[[127, 127], [-128, -128]]", "[[127, 127], [-128, -128]]"]
    assert all(line.startswith("'toy.bump' op is out of bounds") for line in lines[1::4] + lines[2::4])


def test_a_meaning_can_fill_new_memory_and_give_a_memref(script):
    assert script("""
        text = '''func.func @f() -> memref<2xi8> {
          %c0 = arith.constant 0 : index
          %m = memref.alloc() : memref<2xi8>
          %n = toy.fill %m copy COPY : memref<2xi8> to memref<SIZExi8>
          toy.bump %n[%c0] : memref<SIZExi8>
          return %m : memref<2xi8> }'''
        for copy, size in (("false", "?"), ("true", "?"), ("false", "3")):
            run(text.replace("COPY", copy).replace("SIZE", size))
    """) == [
        "[8 7]",
        "[7 7]",
        "'toy.fill' op got a wrong result from fill: <buffer of [2] 'i8'> is no 'memref<3xi8>'",
    ]


def test_only_the_elements_that_a_meaning_indexes_can_race(script):
    done, racy = script("""
        text = '''func.func @f(%m: memref<2xi8>) attributes {gpu.known_block_size = array<i32: 2, 1, 1>} {
          %zero = arith.constant 0 : index
          %own = gpu.thread_id x
          toy.bump %m[ROW] : memref<2xi8>
          return }'''
        for row in ("%own", "%zero"):
            run(text.replace("ROW", row), np.zeros(2, np.int8))
    """)
    assert done == "None"
    assert racy.startswith("'toy.bump' op has a data race")


def test_the_lowering_of_an_op_on_memory_is_checked():
    text = BUMP.replace("TYPE", "?xi32")
    assert check(text, "--lower-bump") == ""
    assert "pass 'lower-bump' changed what @f computes" in check(text, "--lower-bump=amount=2")


def test_a_plug_ins_type_is_checked_only_inside_a_function():
    start = "(%x: i32) -> TYPE { %unused = arith.constant 0 : i8 %r = toy.divide %x by 6 "
    inside = start.replace("TYPE", "i32") + "%y = toy.part <top> %r : !toy.ratio return %y : i32 }"
    outside = start.replace("TYPE", "!toy.ratio") + "return %r : !toy.ratio }"
    messages = check(f"func.func @inside{inside}\nfunc.func @outside{outside}", "--cse")
    assert "@outside is not checked after pass 'cse': 'func.func' op hands out a '!toy.ratio'" in messages
    assert "@inside is not checked" not in messages
