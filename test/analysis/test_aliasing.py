"""Which memrefs may refer to the same memory, and which functions call which."""

import pytest

import pyopt
from pyopt.analysis.aliasing import Alias, Aliasing
from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.dominance import DominanceInfo
from pyopt.analysis.views import has_distinct_elements
from pyopt.dialects.builtin import Module
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.passes import find_pass
from pyopt.rewrite.analyses import invalidate_analyses, keeping_analyses
from pyopt.rewrite.manager import PassManager, Step
from pyopt.rewrite.passes import Pass

M = "memref<8xf32>"
NO, MAY, MUST = Alias


def answer(body="", pair="%a, %b", first="", head="", tail="", rest=""):
    """The answer for two values of a function, which are found as the operands of a cast."""
    module = pyopt.parse(f"""memref.global @g : {M}
        memref.global @h : {M}
        func.func {head} @f(%a: {M} {first}, %b: {M}, %n: index, %c: i1, %v: f32) {tail} {{ {body}
          builtin.unrealized_conversion_cast {pair if ":" in pair else f"{pair} : {M}, {M}"} to i1
          return }} {rest}""")
    return Aliasing(module.op).alias(*module.walk(FunctionLike)[0].body.entry.terminator.prev.operands)


def test_arguments():
    store, mapped = f"memref.store %v, %b[%n] : {M}", "attributes {pyopt.workgroup_count = array<i64: 1, 1, 1>}"
    assert answer() is answer(store) is answer(tail=mapped) is MAY
    assert answer(first="{llvm.noalias}") is answer(store, tail=mapped) is NO
    assert answer(pair="%a, %a") is MUST


@pytest.mark.parametrize(
    ("head", "passed", "extra", "expected"),
    [
        ("private", "%x, %y", "", NO),
        ("private", "%x, %x", "", MAY),
        ("public", "%x, %y", "", MAY),
        ("private", "%x, %y", f"%p = func.constant @f : ({M}, {M}, index, i1, f32) -> ()", MAY),
    ],
)
def test_callers(head, passed, extra, expected):
    caller = f"""func.func @main(%x: {M}, %n: index, %c: i1, %v: f32) {{ {extra}
        %y = memref.alloc() : {M}
        call @f({passed}, %n, %c, %v) : ({M}, {M}, index, i1, f32) -> ()
        return }}"""
    assert answer(head=head, rest=caller) is expected


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ("%a, %new", NO),
        ("%g, %new", NO),
        ("%g, %h", NO),
        ("%g, %g2", MUST),
        ("%a, %g", MAY),
        ("%either, %new", MAY),
        ("%either, %h", NO),
        ("%picked, %new", MAY),
    ],
)
def test_allocations_names_and_control_flow(pair, expected):
    body = f"""%new = memref.alloc() : {M}
        %g = memref.get_global @g : {M}
        %g2 = memref.get_global @g : {M}
        %h = memref.get_global @h : {M}
        %either = scf.if %c -> {M} {{ scf.yield %new : {M} }} else {{ scf.yield %g : {M} }}
        %picked = arith.select %c, %new, %a : {M}"""
    assert answer(body, pair) is expected


@pytest.mark.parametrize(
    ("offsets", "stride", "expected"),
    [("%n %n4", 1, NO), ("%n %n3", 1, MAY), ("%n %n", 1, MUST), ("%n %n3", 2, NO), ("%n %n4", 2, MAY)],
)
def test_subviews(offsets, stride, expected):
    part = f"memref<4xf32, strided<[{stride}], offset: ?>>"
    body = "".join(
        f"%k{k} = arith.constant {k} : index %n{k} = arith.addi %n, %k{k} overflow<nsw> : index\n" for k in (3, 4)
    )
    for name, offset in zip("xy", offsets.split(), strict=True):
        body += f"%{name} = memref.subview %a[{offset}] [4] [{stride}] : {M} to {part}\n"
    assert answer(body, f"%x, %y : {part}, {part}") is expected


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("?x4xf32", True),
        ("4x4xf32, strided<[1, 4]>", True),
        ("4x4xf32, strided<[3, 1]>", False),
        ("4xf32, strided<[0]>", False),
        ("4xf32, strided<[?]>", False),
        ("1x4xf32, strided<[?, 1]>", True),
    ],
)
def test_strides_that_overlap(type, expected):
    function = pyopt.parse(f"func.func @f(%a: memref<{type}>) {{ return }}").walk(FunctionLike)[0]
    assert has_distinct_elements(function.body.arguments[0]) is expected


CALLS = """func.func @a() { call @b() : () -> ()  call @c() : () -> ()  return }
    func.func private @b() { call @b() : () -> ()  return }
    func.func private @c()"""


def test_call_graph_and_dominance():
    module = pyopt.parse(CALLS).op
    (a, b, c), graph = module.walk(FunctionLike), CallGraph(module)
    assert graph.reached_from(a) == [b, c]
    assert [graph.is_recursive(it) for it in (a, b)] == [graph.knows_all_calls_to(it) for it in (a, b)] == [False, True]
    first, second = graph.calls_to(b)[0], graph.calls_to(c)[0]
    assert DominanceInfo(a).precedes(first, second) and not DominanceInfo(a).precedes(second, first)


def test_a_change_drops_the_results_in_and_around_it():
    module = pyopt.parse(CALLS).op
    a, b, _ = module.walk(FunctionLike)
    assert CallGraph.of(a) is not CallGraph.of(a)
    with keeping_analyses():
        before = {op: CallGraph.of(op) for op in (module, a, b)}
        invalidate_analyses(a)
        assert [CallGraph.of(op) is result for op, result in before.items()] == [False, False, True]
        invalidate_analyses(module)
        assert CallGraph.of(b) is not before[b]


def test_results_last_until_a_pass_changes_something():
    seen = []

    def peek_at_calls(module: Module) -> bool:
        seen.append(CallGraph.of(module))
        return False

    peek = Pass(peek_at_calls)
    peek.is_built_in = True  # a plug-in's word that it changed nothing is not taken
    PassManager().run([Step(it, {}) for it in (peek, peek, find_pass("inline"), peek)], pyopt.parse(CALLS).op)
    assert seen[0] is seen[1] is not seen[2]
