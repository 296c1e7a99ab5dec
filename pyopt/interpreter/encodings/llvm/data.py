"""Constants, the ops that move values into and out of structs and vectors, and control flow."""

from collections.abc import Sequence

from pyopt.dialects import llvm
from pyopt.interpreter.encodings import cf, func
from pyopt.interpreter.encodings.vector.lanes import extract, insert_lane
from pyopt.interpreter.symbolic.frames import Frame, as_its_meaning
from pyopt.interpreter.symbolic.lanes import Symbolic, same_bits, selected
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, encoding

declare_encoding(
    as_its_meaning,
    *(llvm.Constant, llvm.Placeholder, llvm.StepVector, llvm.Expect, llvm.ExtractValue, llvm.InsertValue),
    *(llvm.ShuffleVector, llvm.Interleave, llvm.Deinterleave, llvm.MatrixTranspose),
)
declare_encoding(extract, llvm.ExtractElement)
declare_encoding(insert_lane, llvm.InsertElement)
declare_encoding(cf.branch, llvm.Br)
declare_encoding(cf.conditional_branch, llvm.CondBr)
declare_encoding(cf.unreachable, llvm.Unreachable)
declare_encoding(cf.leave_region, llvm.Return)


@encoding
def select(op: llvm.Select, frame: Frame) -> Symbolic:
    _refuse_flags(op)
    return selected(*frame.all(op.operands))


@encoding
def call(op: llvm.Call, frame: Frame) -> Sequence[Symbolic]:
    _refuse_flags(op)
    return func.call(op, frame)


def _refuse_flags(op: llvm.FastMathOp) -> None:
    if op.fastmath:
        raise NoEncoding("has no encoding with fast-math flags")


@encoding
def assume(op: llvm.Assume, frame: Frame) -> None:
    if len(op.operands) > 1:
        raise NoEncoding("has no encoding with bundles")
    cf.assertion(op, frame)


@encoding
def bitcast(op: llvm.Bitcast, frame: Frame) -> Symbolic:
    return same_bits(op, frame[op.source], op.result.type)
