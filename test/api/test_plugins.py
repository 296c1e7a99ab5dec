"""Plug-ins, as their authors use them: from files outside the checkout."""

import re
import textwrap

import pytest
from support.commands import CHECKOUT, printed_by, pyopt, python

PRELUDE = """\
import os, sys
from typing import Annotated, Literal
import pyopt
from pyopt import declare
from pyopt.dialects import arith, func

class Twice(pyopt.Op, name="my.twice", traits=(declare.Pure, declare.SameType)):
    value = declare.operand()
    result = declare.result()
    syntax = "$value attr-dict `:` type($result)"
"""
INPUT = """\
func.func @f(%x: i32) -> i32 {
  %y = my.twice %x : i32
  return %y : i32
}
"""
MARK = """
@pyopt.define_pass
def mark(function: func.Func, *, label: Annotated[str, "The text."] = "seen", times=1):
    '''Labels each function.'''
    function.set_attribute("label", pyopt.StringAttr(label * times))
"""


@pytest.fixture
def run(tmp_path):
    def run(code, *arguments, input=INPUT):
        (tmp_path / "mine.py").write_text(PRELUDE + textwrap.dedent(code))
        (tmp_path / "in.mlir").write_text(input)
        return pyopt("in.mlir", *arguments, "--load", "mine.py", cwd=tmp_path)

    return run


@pytest.fixture
def script(tmp_path):
    def script(code):
        return printed_by(PRELUDE + textwrap.dedent(code), tmp_path).splitlines()

    return script


def test_a_pass_has_a_flag_options_a_place_in_pipelines_and_help(run):
    assert 'label = "seen"' in run(MARK, "--mark").stdout
    assert 'label = "aa"' in run(MARK, "-p", "builtin.module(func.func(mark{label=a times=2}))").stdout
    assert re.search(r"--mark +Labels each function.\n +label=<str> +The text. \[default: seen", run(MARK, "-h").stdout)
    assert "did you mean '--mark'?" in run(MARK, "--makr").stderr
    assert ",my," in run(MARK, "--show-dialects").stdout


def test_files_load_once_and_can_import_each_other(run, tmp_path):
    (tmp_path / "types.py").write_text(
        "import pyopt, mine\n"
        "@pyopt.define_pass\ndef count(root): print('found', len(root.walk(mine.Twice)))\n"
        "@pyopt.define_pass(name='greet')\ndef other(root): print('hello')\n"
    )
    done = run(MARK, "--count", "-load=types.py", "--greet", "--load", "./types.py", "--mark", "-o", "out.mlir")
    assert (done.stdout, done.stderr) == ("found 1\nhello\n", "")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("@pyopt.define_pass\ndef cse(op): pass", "the pass 'cse' is already defined by pyopt"),
        (MARK + "@pyopt.define_pass(name='mark')\ndef other(op): pass", "'mark' is already defined by mine.mark"),
        ("@pyopt.define_pass\ndef explain(op): pass", "the pass 'explain' of mine.explain has the name of an option"),
        ("class Add(pyopt.Op, name='arith.addi'): pass", "the op 'arith.addi' is already defined by pyopt"),
        ("class Add(pyopt.Op, name='std.addi'): pass", "the op 'std.addi' is already defined by pyopt"),
        ("class Again(pyopt.Op, name='my.twice'): pass", "the op 'my.twice' is already defined by mine.Twice"),
        ("class Bare(pyopt.Op, name='bare'): pass", "has the form 'dialect.op'"),
        ("@declare.meaning\ndef add(op: arith.AddI, a, b): pass", "only to its own ops, not to 'arith.addi'"),
        ("class T(declare.DialectType, name='llvm.ptr'): pass", "'!llvm.ptr' is already defined by pyopt"),
        ("class T(declare.DialectType, name='spv.ptr'): pass", "'!spv.ptr' is already defined by pyopt"),
        ("class A(declare.DialectAttr, name='my.a'): pass\nclass B(A, name='my.a'): pass", "already defined by mine.A"),
        ("class T(declare.DialectType, name='my.a b'): pass", "has the form 'dialect.name'"),
        ("class T(declare.DialectType, name='my.t'): size: float", "the field 'size' must be a bool, int"),
        ("class T(declare.DialectType, name='my.t'): text: str", "a field can't be called 'text'"),
        ("declare.instance_of(pyopt.i32)", "instance_of takes a class of type or attribute, unlike i32"),
        ("@pyopt.define_pass\ndef bad(op: arith.AddI): pass", "a pass can't run on 'arith.addi'"),
        ("@pyopt.define_pass\ndef bad(op, size): pass", "the option 'size' must come after a `*`"),
        ("@pyopt.define_pass\ndef bad(op, *, size=None): pass", "the option 'size' must be a bool, int"),
        ("@declare.fold\ndef bad(op): pass", "the first parameter of bad must be annotated"),
        ("import no_such_module", "cannot load plug-in 'mine.py': ModuleNotFoundError"),
        ("def broken(:", 'File "mine.py", line 11'),
        ("sys.exit(0)", "cannot load plug-in 'mine.py': SystemExit"),
    ],
)
def test_a_faulty_definition_stops_the_command(run, code, message):
    done = run(code)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert set(re.findall(r'File "(.*?)"', done.stderr)) <= {"mine.py"}


def test_pyopt_run_loads_a_dialect():
    arguments = ["examples/poly.mlir", "--input", 10, "--load", "examples/poly.py"]
    assert "result0: i32 = 345" in python("-m", "pyopt.cli.run", *arguments, cwd=CHECKOUT).stdout


def test_pyopt_translate_reads_past_the_ops_of_a_plug_in():
    text = """func.func @f(%x: i32) { %y = poly.eval [1] at %x : i32 return }
              gpu.module @kernels { llvm.func @k() { llvm.return } }"""
    done = python("-m", "pyopt.cli.translate", "--mlir-to-llvmir", "--load=examples/poly.py", cwd=CHECKOUT, input=text)
    assert "define" in done.stdout, done.stderr


def test_a_pass_that_reorders_is_checked_with_a_tolerance(script):
    assert script("""
        def regroup(function: func.Func):
            inner, outer = function.walk(arith.AddF)
            inner.lhs, outer.rhs = outer.rhs, inner.lhs
        for name, reorders in (("exact", False), ("loose", True)):
            pyopt.define_pass(name=name, reorders=reorders)(regroup)
            module = pyopt.parse("func.func @f(%a: f32, %b: f32, %c: f32) -> f32 { %x = arith.addf %a, %b : f32 "
                                 "%y = arith.addf %x, %c : f32 return %y : f32 }")
            try:
                module.run_passes(name, check_semantics=True)
            except pyopt.CompileError as error:
                print(error.message)
    """) == ["pass 'exact' changed what @f computes"]


def test_a_pattern_can_say_why_it_does_not_apply(run):
    code = "@declare.canonicalization\ndef rule(op: Twice): return pyopt.Refusal('it is too small')"
    done = run(code, "--canonicalize", "--trace-rewrites=rule")
    assert "in.mlir:2:8: pattern 'rule' on 'my.twice': not applied: it is too small" in done.stderr


def test_pyopt_reduce_takes_load_as_the_other_commands_do(run, tmp_path):
    run("@pyopt.define_pass\ndef refuse(root):\n    for op in root.walk(Twice): raise op.error('is refused')")
    done = python("-m", "pyopt.cli.reduce", "--load", "mine.py", "in.mlir", "--", "--refuse", cwd=tmp_path)
    assert "my.twice" in done.stdout, done.stderr


def test_a_missing_file_is_named(tmp_path):
    assert "cannot open plug-in 'none.py'" in pyopt("--load=none.py", cwd=tmp_path).stderr


PASS = "@pyopt.define_pass\ndef faulty(function: func.Func):\n    "
FAULTS = {
    "pass": (PASS + "for op in function.walk(Twice): 1 / 0", ["--faulty"], " in pass 'faulty'"),
    "pattern": (
        "def rule(twice: Twice): 1 / 0\n" + PASS + "pyopt.apply_patterns(function, rule)",
        ["--faulty"],
        " in pass 'faulty'",
    ),
    "canonicalization": (
        "@declare.canonicalization\ndef rule(op: Twice): 1 / 0",
        ["--canonicalize"],
        " in pass 'canonicalize'",
    ),
    "fold": ("@declare.fold\ndef rule(op: Twice): 1 / 0", ["--canonicalize"], " in pass 'canonicalize'"),
    "verifier": ("    def verify(self): 1 / 0\nclass Other: pass", [], ""),
    "meaning": (
        "@declare.meaning\ndef compute(op: Twice, value): 1 / 0\n"
        "def rule(op: Twice): return arith.AddI(op.value, op.value)\n" + PASS + "pyopt.apply_patterns(function, rule)",
        ["--faulty", "--check-semantics"],
        " in pass 'faulty'",
    ),
}


@pytest.mark.parametrize(("code", "arguments", "where"), FAULTS.values(), ids=FAULTS)
def test_an_exception_names_the_pass_and_the_op_and_shows_the_authors_frames(run, code, arguments, where):
    done = run(code, *arguments)
    assert done.returncode == 1
    assert done.stderr.startswith(f"in.mlir:2:8: error: a plug-in failed{where} on 'my.twice': ZeroDivisionError")
    assert set(re.findall(r'File "(.*?)"', done.stderr)) == {"mine.py"}
    assert "1 / 0" in done.stderr


def test_a_chain_of_exceptions_shows_only_the_authors_frames(run):
    done = run(
        PASS + "try: arith.AddI(left=1)\n    except TypeError as error: raise OSError('mine') from error", "--faulty"
    )
    assert "the fields of arith.addi are" in done.stderr
    assert re.findall(r'File "(.*?)"', done.stderr) == ["mine.py"] * 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("@declare.fold\ndef rule(op: Twice): return 'two'", "op has 1 result, for which rule gave 'two'"),
        ("@declare.fold\ndef rule(op: Twice): return 0.5", "op was folded to 0.5, which is no 'i32'"),
        ("@declare.canonicalization\ndef rule(op: Twice): return 2", "op has 1 result, for which rule gave 2"),
        ("@declare.canonicalization\ndef rule(op: Twice): return op", "op is its own replacement in rule"),
        ("@declare.canonicalization\ndef rule(op: Twice): return Twice(op.value)", "doesn't come to rest"),
        (
            "@declare.canonicalization\ndef rule(op: Twice): return arith.AddI(op.value, op.value).result",
            "the result of an op 'arith.addi' that is in no block; insert that with rewriter.value(...)",
        ),
        ("@declare.canonicalization\ndef rule(op: Twice): return Twice(2)", "must be a Value, unlike 2"),
        ("Twice.syntax = '$valu attr-dict'", "a plug-in failed on 'my.twice': TypeError: in the syntax of my.twice"),
        (PASS + "function.walk(Twice)[0].erase(); return False", "(after pass 'faulty')"),
    ],
)
def test_a_wrong_answer_is_blamed_on_the_plug_in(run, code, message):
    done = run(code, "--faulty" if "faulty" in code else "--canonicalize")
    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.parametrize("parallel", [False, True])
def test_a_pass_runs_in_several_processes_only_if_it_says_so(run, parallel):
    code = f"""
    os.sched_getaffinity = lambda _: {{0, 1}}
    @pyopt.define_pass(parallel={parallel})
    def stamp(function: func.Func):
        function.set_attribute("process", pyopt.IntegerAttr(os.getpid()))
    """
    large = "".join(INPUT.replace("@f", f"@f{number}") for number in range(3000))
    for arguments in (["--stamp"], ["-p", "builtin.module(func.func(stamp))"]):
        processes = re.findall(r"process = (\d+)", run(code, *arguments, input=large).stdout)
        assert (len(processes), len(set(processes))) == (3000, 1 + parallel)


def test_a_script_catches_the_crash_of_its_pass(script):
    assert script(f"""
        @pyopt.define_pass
        def faulty(function: func.Func): raise KeyError("mine")
        try:
            pyopt.parse({INPUT!r}).run_passes("faulty")
        except pyopt.Crash as crash:
            print(crash.pass_name, crash.op.name, crash.line, repr(crash.cause), crash.__cause__ is crash.cause)
    """) == ["faulty func.func 1 KeyError('mine') True"]


def test_a_cell_that_runs_again_replaces_its_definitions(script):
    assert script("""
        try:
            pyopt.parse("%x = cell.number : i32")
        except pyopt.CompileError:
            print("unknown")
        for number in (1, 2):
            class Number(pyopt.Op, name="cell.number", traits=(declare.Pure,)):
                result = declare.result()
                syntax = "attr-dict `:` type($result)"
            @declare.fold
            def known(op: Number, number=number): return number
            @declare.fold
            def doubled(op: Twice, number=number): return 10 * number
            @pyopt.define_pass
            def report(op, *, number=number): print(number)
            module = pyopt.parse("func.func @f(%a: i32) -> (i32, i32) { %x = cell.number : i32 "
                                 "%y = my.twice %a : i32 return %x, %y : i32, i32 }")
            module.run_passes("canonicalize,report")
            print(module.run("f", 0))
    """) == ["unknown", "1", "(1, 10)", "2", "(2, 20)"]


def test_meanings_take_numbers_and_arrays(script):
    assert script("""
        import numpy as np
        class Split(pyopt.Op, name="my.split", traits=(declare.Elementwise, declare.SameType)):
            value = declare.operand(declare.FloatLike)
            third, rest = declare.result(), declare.result()
        class Sum(pyopt.Op, name="my.sum", traits=(declare.element_of("result", "value"),)):
            value = declare.operand(declare.AnyVector.of(declare.AnyInteger))
            result = declare.result()
            syntax = "$value attr-dict `:` type($value)"
        @declare.meaning
        def split(op: Split, value): return value / 3, value - value / 3
        @declare.meaning
        def total(op: Sum, value): return sum(value.tolist())
        @declare.meaning
        def twice(op: Twice, value): return np.concatenate([value, value])
        module = pyopt.parse('''
          func.func @split(%x: vector<1xf16>) -> (vector<1xf16>, vector<1xf16>) {
            %y:2 = "my.split"(%x) : (vector<1xf16>) -> (vector<1xf16>, vector<1xf16>)
            return %y#0, %y#1 : vector<1xf16>, vector<1xf16> }
          func.func @sum(%x: vector<2xi8>) -> i8 { %y = my.sum %x : vector<2xi8> return %y : i8 }
          func.func @wrong(%x: vector<2xi8>) { %y = my.twice %x : vector<2xi8> return }
          func.func @other() { %x = ub.poison : tuple<f32> %y = my.twice %x : tuple<f32> return }''')
        print(*(part.tolist() for part in module.run("split", [1])), module.run("sum", [100, 100]))
        for call in (["wrong", [1, 2]], ["other"]):
            try:
                module.run(*call)
            except pyopt.CompileError as error:
                print(error.message)
    """) == [
        "[0.333251953125] [0.66650390625] -56",
        "'my.twice' op got a wrong result from twice: the shape (4,) doesn't fit 'vector<2xi8>'",
        "'my.twice' op has a 'tuple<f32>', which a plug-in's meaning can't take or give",
    ]


def test_an_op_can_have_a_region_and_optional_fields(run):
    code = """
    class Scope(pyopt.Op, name="my.scope"):
        label = declare.optional_attribute(declare.StringKind)
        inputs = declare.variadic_operand(declare.Index)
        body = declare.region()
        syntax = "($label^)? `(` $inputs `)` $body attr-dict"
    class End(pyopt.Op, name="my.end", traits=(declare.Terminator,)):
        syntax = "attr-dict"
    """
    done = run(code, "--verify-roundtrip", input='my.scope "a"() { my.end }\nmy.scope() { my.end }')
    assert (done.stderr, done.stdout.count("my.end")) == ("", 2)


def test_a_field_of_any_kind_keeps_the_name_of_a_dialects_attribute(run):
    code = """
    class Note(pyopt.Op, name="my.note"):
        what = declare.attribute(declare.AnyKind)
        syntax = "$what attr-dict"
    """
    assert "my.note #gpu.address_space<global>" in run(code, input="my.note #gpu.address_space<global>").stdout
