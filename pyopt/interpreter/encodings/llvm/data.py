"""Constants, the ops that move values into and out of structs and vectors, and control flow."""

from collections.abc import Sequence

import z3

from pyopt.dialects import llvm
from pyopt.interpreter.encodings import cf, func
from pyopt.interpreter.encodings.vector.lanes import extract, insert_lane
from pyopt.interpreter.symbolic.frames import Frame, as_its_meaning
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lanes_in, same_bits, selected
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, encoding
from pyopt.interpreter.symbolic.terms import choose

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
def freeze(op: llvm.Freeze, frame: Frame) -> Symbolic:
    """For poison, the changed version may give any number. The original needs only one way, so it keeps the bits."""

    def frozen(lane: Lane) -> Lane:
        any_number = lane.bits if frame.run.is_original else z3.FreshConst(lane.bits.sort())
        return Lane(choose(lane.poison, any_number, lane.bits))

    return from_lanes(op, op.result.type, map(frozen, lanes_in(frame[op.source])))


@encoding
def assume(op: llvm.Assume, frame: Frame) -> None:
    if len(op.operands) > 1:
        raise NoEncoding("has no encoding with bundles")
    cf.assertion(op, frame)


@encoding
def bitcast(op: llvm.Bitcast, frame: Frame) -> Symbolic:
    return same_bits(op, frame[op.source], op.result.type)
