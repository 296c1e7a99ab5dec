"""A plug-in's ops get the general passes and analyses by deriving from an interface."""

import textwrap

from support.commands import printed_by

PRELUDE = """
import pyopt
from pyopt import declare
from pyopt.dialects import arith, memref

class Repeat(pyopt.CarryingLoop, name="my.repeat", traits=(declare.RecursiveEffects,)):
    inits = declare.variadic_operand()
    outputs = declare.variadic_result()
    body = declare.region("one")

class Next(pyopt.Op, name="my.next", traits=(declare.Pure, declare.Terminator)):
    values = declare.variadic_operand()

class Half(pyopt.ViewLike, name="my.half", traits=(declare.Pure,)):
    source = declare.operand(declare.RankedMemRef)
    which = declare.attribute(declare.I64Kind)
    result = declare.result(declare.RankedMemRef)
    syntax = "$which $source attr-dict `:` type($source) `to` type($result)"

    def viewed_axes(self):
        return [pyopt.ViewedAxis(self.which * self.result.type.shape[0], 1, 0)]
"""


def script(code, folder):
    return printed_by(PRELUDE + textwrap.dedent(code), folder).splitlines()


def test_a_loop_loses_only_what_is_invariant_and_safe(tmp_path):
    code = """
        module = pyopt.parse('''func.func @f(%x: i32) -> i32 {
          %r = "my.repeat"(%x) ({
          ^bb0(%sum: i32):
            %square = arith.muli %x, %x : i32
            %quotient = arith.divsi %square, %x : i32
            %next = arith.addi %sum, %quotient : i32
            "my.next"(%next) : (i32) -> ()
          }) : (i32) -> i32
          return %r : i32 }''')
        module.run_passes("loop-invariant-code-motion")
        print(*(op.name for op in module.walk(Repeat)[0].body.entry.ops))
    """
    assert script(code, tmp_path) == ["arith.divsi arith.addi my.next"]


def test_aliasing_looks_through_a_view_and_a_loop(tmp_path):
    code = """
        module = pyopt.parse('''func.func @f() {
          %a = memref.alloc() : memref<8xf32>
          %b = memref.alloc() : memref<8xf32>
          %low = my.half 0 %a : memref<8xf32> to memref<4xf32>
          %high = my.half 1 %a : memref<8xf32> to memref<4xf32>
          %r = "my.repeat"(%low) ({
          ^bb0(%view: memref<4xf32>):
            "my.next"(%view) : (memref<4xf32>) -> ()
          }) : (memref<4xf32>) -> memref<4xf32>
          return }''')
        a, b, low, high, r = (op.results[0] for op in module.walk(pyopt.FunctionLike)[0].body.entry.ops[:5])
        alias = pyopt.Aliasing.of(module.op).alias
        print(*(alias(*pair).value for pair in [(low, a), (low, b), (low, high), (r, a), (r, b)]))
    """
    assert script(code, tmp_path) == ["may no no may no"]


def test_bounds_take_a_rule_for_an_op(tmp_path):
    code = """
        class Lane(pyopt.Op, name="my.lane"):
            result = declare.result(declare.Index)

        @pyopt.value_bounds
        def lanes(op: Lane, value, bounds):
            return pyopt.between(value, 0, 31)

        module = pyopt.parse('%0 = "my.lane"() : () -> index %1 = arith.addi %0, %0 : index')
        print(pyopt.Bounds()[module.walk(arith.AddI)[0].result].range)
    """
    assert script(code, tmp_path) == ["Range(least=0, most=62)"]
