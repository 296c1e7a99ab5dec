"""Lowers the printing of a vector to loops that print its lanes and the punctuation between them."""

from collections.abc import Sequence

from pyopt.dialects import arith, scf, vector
from pyopt.dialects.vector.shapes import UNIT_DIM, Dim, dims_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import extract, reshaped


@pattern
def print_as_loops(op: vector.Print, rewriter: Rewriter) -> Outcome:
    if not op.source or not isinstance(type := op.source.type, VectorType):
        return Refusal("it prints no vector")
    if type.rank > 1 and type.is_scalable:
        return Refusal("a scalable vector must have one dimension")
    lanes = _in_whole_bytes(rewriter, op.source)
    if type.rank != 1:
        lanes = reshaped(rewriter, lanes, [type.element_count])
    _emit_loops(rewriter, lanes, dims_of(type) or (UNIT_DIM,), [])
    return vector.Print(punctuation=op.punctuation)


def _in_whole_bytes(builder: Builder, lanes: Value) -> Value:
    """LLVM's back ends pick lanes of odd widths badly."""
    element = lanes.type.scalar
    if not isinstance(element, IntegerType) or element.width == (
        width := max(1 << (element.width - 1).bit_length(), 8)
    ):
        return lanes
    if element.signedness:
        lanes = builder.value(vector.BitCast(lanes, result=lanes.type.with_element(IntegerType(element.width))))
    extension = arith.ExtUI if element.width == 1 or element.signedness == "u" else arith.ExtSI
    lanes = builder.value(extension(lanes, result=lanes.type.with_element(IntegerType(width))))
    if element.signedness:
        lanes = builder.value(vector.BitCast(lanes, result=lanes.type.with_element(element.replace(width=width))))
    return lanes


def _emit_loops(builder: Builder, lanes: Value, dims: Sequence[Dim], counters: Sequence[Value]) -> None:
    if len(counters) == len(dims):
        lane, stride = counters[-1], dims[-1].size
        for counter, dim in reversed(list(zip(counters[:-1], dims, strict=False))):
            lane = builder.value(arith.AddI(lane, builder.value(arith.MulI(counter, builder.constant(stride)))))
            stride *= dim.size
        builder.add(vector.Print(extract(builder, lanes, lane), punctuation="no_punctuation"))
        return
    dim = dims[len(counters)]
    zero, size, one = map(builder.constant, (0, dim.size, 1))
    if dim.scalable:
        size = builder.value(arith.MulI(size, builder.value(vector.VScale())))
    last = builder.value(arith.SubI(size, one))
    builder.add(vector.Print(punctuation="open"))
    body = builder.add(scf.For.build(zero, size, one)).body.entry
    with builder.at(body, body.terminator):
        _emit_loops(builder, lanes, dims, [*counters, *body.arguments])
        then = builder.add(scf.If.build(builder.value(arith.CmpI(body.arguments[0], last, predicate="ult")))).then.entry
        builder.move_to(then, then.terminator).add(vector.Print(punctuation="comma"))
    builder.add(vector.Print(punctuation="close"))


PATTERNS = [print_as_loops]
