"""The ops that make vectors and move their lanes."""

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.symbolic.frames import Frame, as_its_meaning
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lanes_in, poisoned, same_bits
from pyopt.interpreter.symbolic.table import declare_encoding, encoding
from pyopt.interpreter.symbolic.tensors import Tensor
from pyopt.interpreter.symbolic.terms import INDEX_WIDTH, Bits, Condition, any_of, index_constant, negated, resized
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op

declare_encoding(
    as_its_meaning,
    *(vector.Broadcast, vector.Splat, vector.FromElements, vector.ToElements, vector.Step),
    *(vector.ShapeCast, vector.Transpose, vector.FlatTranspose, vector.Shuffle, vector.Interleave, vector.Deinterleave),
    *(vector.ExtractStridedSlice, vector.InsertStridedSlice),
)


@encoding
def bitcast(op: vector.BitCast, frame: Frame) -> Symbolic:
    return same_bits(op, frame[op.source], op.result.type)


def _position(op: Op, whole: Tensor, dynamic: Sequence[Lane]) -> tuple[list[Bits], Condition]:
    """The indices that an op addresses, and whether one is poison or out of bounds, as -1 is."""
    position, remaining = list(dynamic), iter(dynamic)
    if isinstance(op, vector.Positioned):
        position = [next(remaining) if isinstance(it, Value) else Lane(index_constant(it)) for it in op.position]
    indices = [resized(it.bits, max(it.bits.size(), INDEX_WIDTH), it.bits.size() > 1) for it in position]
    is_huge = [resized(resized(it, INDEX_WIDTH), it.size()) != it for it in indices if it.size() > INDEX_WIDTH]
    indices = [resized(index, INDEX_WIDTH) for index in indices]
    return indices, any_of(*(it.poison for it in position), *is_huge, negated(whole.contains(indices)))


def extract(op: Op, frame: Frame) -> Symbolic:
    source, *dynamic = frame.all(op.operands)
    whole = Tensor(source, op.result.type.scalar)
    indices, is_missing = _position(op, whole, dynamic)
    return poisoned(from_lanes(op, op.result.type, lanes_in(whole.part(frame, indices))), is_missing)


def inserted(op: Op, frame: Frame, value: Symbolic, dest: Symbolic, *dynamic: Lane) -> Symbolic:
    whole = Tensor(dest, op.result.type.scalar)
    indices, is_missing = _position(op, whole, dynamic)
    rest = dest.shape[len(indices) :]
    whole.replace(frame, indices, np.broadcast_to(value, rest) if rest else lanes_in(value)[0])
    return poisoned(whole.array, is_missing)


@encoding
def insert(op: vector.Insert | vector.InsertElement, frame: Frame) -> Symbolic:
    return inserted(op, frame, *frame.all(op.operands))


def insert_lane(op: Op, frame: Frame) -> Symbolic:
    """LLVM and SPIR-V have the vector first."""
    dest, value, position = frame.all(op.operands)
    return inserted(op, frame, value, dest, position)


declare_encoding(extract, vector.Extract, vector.ExtractElement)
