"""Tensors. One without contents is poison throughout."""

from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects import tensor
from pyopt.interpreter.faults import Poison, Undefined
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.memory import views
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import block_at, defined_array, gather, read_whole, scatter, write_whole
from pyopt.interpreter.memory.regrouping import bitcast
from pyopt.interpreter.memory.shaped import (
    check_fits,
    check_same_shape,
    check_sizes,
    destination,
    size_along,
    source,
    tensor_in,
)
from pyopt.interpreter.values import Array, Datum, array_of, check_size, filled, lanes_of, narrow
from pyopt.ir.operation import Op


def _new_shape(op: Op, sizes: Sequence[int]) -> Sequence[int]:
    check_sizes(op, sizes)
    check_size(op, sizes)
    return sizes


@meaning
def empty(op: tensor.Empty, frame: Frame) -> Array:
    return without_contents(op, frame.integers(op.mixed_sizes))


def without_contents(op: Op, sizes: Sequence[int]) -> Array:
    shape, element = _new_shape(op, sizes), op.result.type.scalar
    return filled([*shape, *lanes_of(element)], Poison(op, "an element is read before it is written"), element)


@meaning
def splat(op: tensor.Splat, frame: Frame) -> Array:
    return filled(_new_shape(op, frame.integers(op.mixed_sizes)), frame[op.value], op.result.type.element)


@pure_meaning
def from_elements(op: tensor.FromElements) -> Callable[..., Array]:
    element = op.result.type.element
    shape = op.result.type.static_shape + lanes_of(element)
    if lanes_of(element):
        return lambda *vectors: narrow(np.array(vectors, object).reshape(shape), element)
    return lambda *scalars: array_of(scalars, shape, element)


@meaning
def generate(op: tensor.Generate, frame: Frame) -> Running[Array]:
    made = View.allocate(op, frame.integers(op.mixed_sizes), op.result.type.element)
    for point in np.ndindex(made.shape) if all(made.shape) else ():
        made.store(op, None, point, *(yield from frame.run(op.body, point)))
    return tensor_in(made)


@meaning
def pad(op: tensor.Pad, frame: Frame) -> Running[Array]:
    inner, low, high = source(frame, op.source), frame.integers(op.mixed_low), frame.integers(op.mixed_high)
    if any(amount < 0 for amount in low + high):
        raise Undefined(op, f"has a negative amount in {low} or {high}")
    made = View.allocate(op, list(map(sum, zip(low, inner.shape, high, strict=True))), op.result.type.element)
    check_fits(op, made.shape, op.result.type)
    middle = tuple(slice(start, start + size) for start, size in zip(low, inner.shape, strict=True))
    is_padding = np.ones(made.shape, bool)
    is_padding[middle] = False
    for point in np.argwhere(is_padding).tolist():
        made.store(op, None, point, *(yield from frame.run(op.body, point)))
    scatter(op, frame, made, block_at(low, inner.shape), frame[op.source])
    return tensor_in(made)


@meaning
def concat(op: tensor.Concat, frame: Frame) -> Array:
    parts, element = frame.all(op.inputs), op.result.type.element
    for part in parts:
        check_same_shape(op, np.delete(parts[0].shape, op.dim).tolist(), np.delete(part.shape, op.dim).tolist())
    joined = narrow(np.concatenate(parts, op.dim), element)
    check_fits(op, joined.shape[: op.result.type.rank], op.result.type)
    return joined


@meaning
def extract(op: tensor.Extract, frame: Frame) -> Datum:
    return source(frame, op.tensor).load(op, None, frame.integers(op.indices))


@meaning
def insert(op: tensor.Insert, frame: Frame) -> Array:
    target = destination(op, frame, op.dest)
    target.store(op, None, frame.integers(op.indices), frame[op.scalar])
    return tensor_in(target)


@meaning
def extract_slice(op: tensor.ExtractSlice, frame: Frame) -> Array:
    return read_whole(op, frame, views.sliced(op, frame, source(frame, op.source)))


@meaning
def insert_slice(op: tensor.SliceInsertion, frame: Frame) -> Array:
    target = destination(op, frame, op.dest)
    write_whole(op, frame, views.sliced(op, frame, target), frame[op.source])
    return tensor_in(target)


@meaning
def parallel_insert_slice(op: tensor.ParallelInsertSlice, frame: Frame) -> None:
    """The loop finds the new tensor in the place of the shared one."""
    frame.values[op.dest] = insert_slice(op, frame)


def _slices_at(op: tensor.Gather | tensor.Scatter, frame: Frame, whole: View, axes: Sequence[int]) -> list[Datum]:
    """The subscripts of a slice for each row of coordinates, which are those along `axes`."""
    coordinates = defined_array(op, frame[op.indices])
    others = [axis for axis in range(len(whole.shape)) if axis not in axes]
    subscripts = block_at([0] * len(whole.shape), [whole.shape[axis] for axis in others], others)
    for column, axis in enumerate(axes):
        subscripts[axis] = coordinates[..., column].reshape(coordinates.shape[:-1] + (1,) * len(others))
    return subscripts


@meaning
def gather_slices(op: tensor.Gather, frame: Frame) -> Array:
    whole = source(frame, op.source)
    found: Array = gather(op, frame, whole, _slices_at(op, frame, whole, op.gather_dims))
    batch = op.indices.type.rank - 1
    if op.result.type.rank == batch + len(whole.shape):
        return np.expand_dims(found, [batch + axis for axis in op.gather_dims])
    return found


@meaning
def scatter_slices(op: tensor.Scatter, frame: Frame) -> Array:
    target, slices, batch = destination(op, frame, op.dest), frame[op.source], op.indices.type.rank - 1
    subscripts = _slices_at(op, frame, target, op.scatter_dims)
    rows = frame[op.indices].reshape(-1, len(op.scatter_dims)).tolist()
    if len(set(map(tuple, rows))) < len(rows):
        raise Undefined(op, "has coordinates that are not unique")
    if op.source.type.rank == batch + len(target.shape):
        slices = slices.squeeze(tuple(batch + axis for axis in op.scatter_dims))
    covered = np.broadcast_shapes(*map(np.shape, subscripts))
    check_same_shape(op, slices.shape, covered + lanes_of(target.buffer.element))
    scatter(op, frame, target, subscripts, slices)
    return tensor_in(target)


@meaning
def dim(op: tensor.Dim, frame: Frame) -> int:
    return size_along(op, source(frame, op.source), frame.integer(op.index))


@meaning
def rank(op: tensor.Rank, frame: Frame) -> int:
    return len(source(frame, op.tensor).shape)


@meaning
def cast(op: tensor.Cast, frame: Frame) -> Datum:
    check_fits(op, source(frame, op.source).shape, op.result.type)
    return frame[op.source]


@pure_meaning
def bitcast_elements(op: tensor.Bitcast) -> Callable[..., Array]:
    return lambda array: bitcast(array, op.source.type, op.result.type).reshape(array.shape)


@meaning
def collapse_shape(op: tensor.CollapseShape, frame: Frame) -> Array:
    return tensor_in(views.collapsed(op, source(frame, op.source), op.reassociation))


@meaning
def expand_shape(op: tensor.ExpandShape, frame: Frame) -> Array:
    return tensor_in(views.expanded_source(op, frame))


@meaning
def reshape(op: tensor.Reshape, frame: Frame) -> Array:
    return tensor_in(views.reshaped(op, frame, op.source, op.shape))
