"""The ops that make vectors and move their lanes."""

from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.memory.regrouping import bitcast
from pyopt.interpreter.values import Array, Datum, array_of, check_size, filled, item, lanes_of, poison_of, updated
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type


def shaped_as(lanes: Datum, type: Type) -> Datum:
    """The same lanes as a vector or scalar of this type."""
    shape = lanes_of(type)
    array = filled((), item(lanes), type).reshape(shape)
    return item(array[()]) if type is type.scalar else array


@pure_meaning
def broadcast(op: vector.Broadcast | vector.Splat) -> Callable[..., Array]:
    type = op.result.type
    check_size(op, type.shape)
    return lambda source: np.broadcast_to(filled((), source, type), type.shape)


@pure_meaning
def shape_cast(op: vector.ShapeCast) -> Callable[..., Array]:
    return lambda source: source.reshape(op.result.type.shape)


@pure_meaning
def bitcast_rows(op: vector.BitCast) -> Callable[..., Array]:
    return lambda source: bitcast(source, op.source.type, op.result.type).reshape(op.result.type.shape)


@pure_meaning
def transpose(op: vector.Transpose) -> Callable[..., Array]:
    return lambda source: source.transpose(op.permutation)


@pure_meaning
def flat_transpose(op: vector.FlatTranspose) -> Callable[..., Array]:
    return lambda source: source.reshape(op.columns, op.rows).T.ravel()


@pure_meaning
def from_elements(op: vector.FromElements) -> Callable[..., Array]:
    return lambda *elements: array_of(elements, op.result.type.shape, op.result.type)


@pure_meaning
def to_elements(op: vector.ToElements) -> Callable[..., list[Datum]]:
    return lambda source: source.ravel().tolist()


@pure_meaning
def step(op: vector.Step) -> Callable[..., Array]:
    check_size(op, op.result.type.shape)
    return lambda: np.arange(op.result.type.shape[0])


def _position(op: Op, whole: Array, dynamic: Sequence[Datum]) -> tuple[int, ...] | Poison:
    """The indices that an op addresses, unless one is poison or out of bounds, as -1 is."""
    position, remaining = list(dynamic), iter(dynamic)
    if isinstance(op, vector.Positioned):
        position = [next(remaining) if isinstance(index, Value) else index for index in op.position]
    for index, size in zip(position, whole.shape, strict=False):
        if isinstance(index, Poison):
            return index
        if not 0 <= index < size:
            return Poison(op, f"the position {position} is outside the shape {list(whole.shape)}")
    return tuple(position)


@pure_meaning
def extract(op: vector.Extract | vector.ExtractElement) -> Callable[..., Datum]:
    type = op.result.type

    def part(source: Array, *dynamic: Datum) -> Datum:
        position = _position(op, source, dynamic)
        lanes = filled(lanes_of(type), position, type) if isinstance(position, Poison) else source[position]
        return shaped_as(lanes, type)

    return part


@pure_meaning
def insert(op: vector.Insert | vector.InsertElement) -> Callable[..., Array]:
    def replaced(value: Datum, dest: Array, *dynamic: Datum) -> Array:
        position = _position(op, dest, dynamic)
        if isinstance(position, Poison):
            return filled(dest.shape, position, op.result.type)
        return updated(dest, (*position, ...), value)

    return replaced


@pure_meaning
def shuffle(op: vector.Shuffle) -> Callable[..., Array]:
    picks = np.array(op.mask)
    unused = picks == vector.POISON_INDEX
    poison = poison_of(op, op.result.type.element, "a lane is picked by -1")

    def pick(lhs: Array, rhs: Array) -> Array:
        picked: Array = np.concatenate(np.atleast_1d(lhs, rhs))[picks]
        return updated(picked, unused, poison) if unused.any() else picked

    return pick


@pure_meaning
def interleave(op: vector.Interleave) -> Callable[..., Array]:
    return lambda lhs, rhs: np.stack([lhs, rhs], -1).reshape(op.result.type.shape)


@pure_meaning
def deinterleave(op: vector.Deinterleave) -> Callable[..., tuple[Array, Array]]:
    return lambda source: (source[..., 0::2], source[..., 1::2])


def _block(offsets: Sequence[int], sizes: Sequence[int]) -> tuple[slice, ...]:
    """The verifier allows no stride but 1."""
    return tuple(slice(offset, offset + size) for offset, size in zip(offsets, sizes, strict=True))


@pure_meaning
def extract_strided_slice(op: vector.ExtractStridedSlice) -> Callable[..., Array]:
    block = _block(op.offsets, op.sizes)
    return lambda source: source[block]


@pure_meaning
def insert_strided_slice(op: vector.InsertStridedSlice) -> Callable[..., Array]:
    block = _block(op.offsets, op.sizes)
    return lambda value, dest: updated(dest, block, value)
