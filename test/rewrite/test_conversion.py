"""The conversion framework, on a toy lowering of `index` to `i32`."""

import pytest
from support.reading import read

from pyopt.dialects import arith, cf, func
from pyopt.ir.types import FunctionType, TupleType, f64, i32, i64, index
from pyopt.ir.verifier import verify
from pyopt.rewrite.conversion import (
    ConversionTarget,
    Refused,
    TypeConverter,
    apply_full_conversion,
    apply_partial_conversion,
)
from pyopt.rewrite.patterns import Refusal, pattern
from pyopt.support.diagnostics import CompileError, reporting_to
from pyopt.support.explanations import explaining
from pyopt.syntax.printing.printer import print_op

ARITHMETIC = """
func.func @f(%a: index, %b: index) -> index {
  %sum = arith.addi %a, %b : index
  %twice = arith.addi %sum, %sum : index
  return %twice : index
}"""


class Narrowing(TypeConverter):
    def lower(self, type):
        if type is f64:
            raise Refused("there is no f64")
        return i64 if isinstance(type, TupleType) else i32 if type is index else type

    def expand(self, type):
        return type.members if isinstance(type, TupleType) else super().expand(type)


def lines(module):
    verify(module)
    return [line.strip() for line in print_op(module).splitlines()[1:-1]]


def narrow_target():
    types = Narrowing()
    return ConversionTarget().legal_if("arith", types.has_legal_types)


@pattern
def retype(op: arith.AddI | arith.AddF | arith.MulI, rewriter):
    return type(op)(*rewriter.converted_all(op.operands))


@pattern
def function(op: func.Func, rewriter):
    body = rewriter.take(op.body)
    rewriter.convert_signatures(body, expand_entry=True)
    results = tuple(map(rewriter.types.convert, op.function_type.results))
    return func.Func(sym_name=op.sym_name, function_type=FunctionType(body.entry.argument_types, results), body=body)


@pattern
def terminator(op: func.Return | cf.Br, rewriter):
    operands = rewriter.converted_all(op.operands)
    rewriter.will_change(op)
    op.set_operands(operands)
    return True


def test_casts_stand_only_at_the_border():
    module = read(ARITHMETIC)
    apply_partial_conversion(module, narrow_target(), [retype], Narrowing())
    assert lines(module)[1:-1] == [
        "%0 = builtin.unrealized_conversion_cast %arg1 : index to i32",
        "%1 = builtin.unrealized_conversion_cast %arg0 : index to i32",
        "%2 = arith.addi %1, %0 : i32",
        "%3 = arith.addi %2, %2 : i32",
        "%4 = builtin.unrealized_conversion_cast %3 : i32 to index",
        "return %4 : index",
    ]


def test_materializations_can_be_real_ops():
    class Casting(Narrowing):
        def materialize(self, builder, value, type):
            return builder.value(arith.IndexCast(value, result=type))

    module = read(ARITHMETIC)
    apply_partial_conversion(module, narrow_target().legal(arith.IndexCast), [retype], Casting())
    assert sum("arith.index_cast" in line for line in lines(module)) == 3


def test_full_conversion_of_blocks_that_come_before_their_dominator():
    module = read("""
    func.func @f(%a: index) -> index {
      cf.br ^first(%a : index)
    ^second:
      %product = arith.muli %sum, %b : index
      return %product : index
    ^first(%b: index):
      %sum = arith.addi %b, %b : index
      cf.br ^second
    }""")
    types = Narrowing()
    target = ConversionTarget().legal_if("arith", types.has_legal_types)
    target.legal_if("func", types.has_legal_types).legal_if("cf", types.has_legal_types)
    apply_full_conversion(module, target, [retype, function, terminator], types)
    text = "\n".join(lines(module))
    assert "index" not in text and "cast" not in text and "^bb2(%1: i32)" in text


def test_one_argument_becomes_several():
    module = read("func.func @f(%pair: tuple<i32, i32>, %x: f32) -> tuple<i32, i32> { return %pair : tuple<i32, i32> }")
    types = Narrowing()
    apply_full_conversion(
        module, ConversionTarget().legal_if("func", types.has_legal_types), [function, terminator], types
    )
    assert lines(module)[:3] == [
        "func.func @f(%arg0: i32, %arg1: i32, %arg2: f32) -> i64 {",
        "%0 = builtin.unrealized_conversion_cast %arg0, %arg1 : i32, i32 to i64",
        "return %0 : i64",
    ]


def test_higher_benefit_goes_first_and_new_ops_are_legalized_in_turn():
    @pattern(benefit=2)
    def to_product(op: arith.AddI):
        return arith.MulI(*op.operands)

    module = read(ARITHMETIC)
    apply_partial_conversion(module, narrow_target(), [retype, to_product], Narrowing())
    assert "%3 = arith.muli %2, %2 : i32" in lines(module)


def test_a_pattern_that_fails_leaves_no_trace():
    @pattern
    def meddle(op: func.Func, rewriter):
        first, second, last = op.body.entry.ops
        rewriter.add(function.function(op, rewriter))
        rewriter.start_at(first)
        rewriter.replace(first, arith.SubI(*rewriter.converted_all(first.operands)))
        tail = rewriter.split_before(second)
        rewriter.move_to(first.block).inline(tail)
        rewriter.split_off_head(last)
        rewriter.will_change(last)
        last.set_operands([])
        return Refusal("second thoughts")

    module = read(ARITHMETIC)
    before, users = lines(module), [dict(value.users) for op in module.walk() for value in op.operands]
    apply_partial_conversion(module, ConversionTarget(), [meddle], Narrowing())
    assert lines(module) == before
    assert [value.users for op in module.walk() for value in op.operands] == users


def test_the_error_gives_the_reason_of_each_pattern():
    @pattern
    def refuse(op: arith.AddI):
        return Refusal("not today")

    @pattern
    def forever(op: arith.AddI):
        return arith.AddI(*op.operands)

    @pattern
    def subtract(op: arith.AddI):
        return arith.SubI(*op.operands)

    target = ConversionTarget().illegal("arith").legal_if(arith.SubI, lambda _: Refusal("it is broken"))
    with pytest.raises(CompileError, match=r"'arith\.addi' that was explicitly marked illegal") as caught:
        apply_partial_conversion(read(ARITHMETIC), target, [refuse, forever, subtract])
    assert [note.message for note in caught.value.diagnostic.notes] == [
        "pattern 'refuse': not today",
        "pattern 'forever': it gives 'arith.addi', which is not legal: not today",
        "pattern 'subtract': it gives 'arith.subi', which is not legal: it is broken",
    ]


def test_full_conversion_rejects_unknown_ops():
    with pytest.raises(CompileError, match=r"failed to legalize operation 'func\.func'\n"):
        apply_full_conversion(read(ARITHMETIC), narrow_target(), [retype], Narrowing())


@pytest.mark.parametrize("enabled", [False, True])
def test_explaining_reports_what_a_partial_conversion_leaves(enabled):
    module = read("func.func @f(%a: f64) -> f64 {\n %b = arith.addf %a, %a : f64\n return %b : f64 }")
    remarks = []
    with explaining(enabled), reporting_to(remarks.append):
        apply_partial_conversion(module, ConversionTarget(), [retype], Narrowing())
    assert [note.message for remark in remarks for note in remark.notes] == [
        "pattern 'retype': there is no f64"
    ] * enabled
