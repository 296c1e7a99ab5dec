from support.reading import read

from pyopt.dialects import arith
from pyopt.driver.views.trace import TracePrinter
from pyopt.rewrite.conversion import ConversionTarget, apply_partial_conversion
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.patterns import Refusal, pattern
from pyopt.rewrite.tracing import tracing

TEXT = "func.func @f(%a: f32) -> f32 {\n  %0 = arith.addf %a, %a : f32\n  return %0 : f32\n}"


@pattern(benefit=3)
def declines(op: arith.AddF):
    return Refusal("the moon is full")


@pattern(benefit=2)
def by_detour(op: arith.AddF, rewriter):
    return arith.DivF(rewriter.value(arith.SubF(op.lhs, op.rhs)), op.rhs)


@pattern
def to_product(op: arith.AddF | arith.SubF):
    return arith.MulF(op.lhs, op.rhs)


def trace_of(capsys, wanted, rewrite):
    with tracing(TracePrinter(wanted)):
        rewrite(read(TEXT, "in.mlir"))
    return capsys.readouterr().err.splitlines()


def test_a_refusal_gives_its_reason(capsys):
    assert trace_of(capsys, "declines,to_*", lambda root: apply_greedily(root, [declines, to_product])) == [
        "in.mlir:2:8: pattern 'declines' on 'arith.addf': not applied: the moon is full",
        "in.mlir:2:8: pattern 'to_product' on 'arith.addf': fired",
    ]


def test_a_conversion_shows_what_it_took_back(capsys):
    target = ConversionTarget().legal(arith.MulF).illegal(arith.AddF)
    lines = trace_of(capsys, "by_*,to_*", lambda root: apply_partial_conversion(root, target, [by_detour, to_product]))
    assert lines == [
        "in.mlir:2:8: pattern 'by_detour' on 'arith.addf': not applied: it gives 'arith.divf', which is not legal",
        "in.mlir:2:8:   pattern 'to_product' on 'arith.subf': fired, then undone",
        "in.mlir:2:8: pattern 'to_product' on 'arith.addf': fired",
    ]
