"""The ops of linalg that move elements without computing: packing, and the reshapes of older text."""

import numpy as np

from pyopt.dialects import linalg
from pyopt.dialects._shaped.reshape_ops import groups_of_sizes
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory import views
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import gather, gather_masked, is_inside, scatter_masked
from pyopt.interpreter.memory.shaped import check_same_shape, destination, is_memref, source, tensor_in
from pyopt.interpreter.values import Array, Datum


def _plain_subscripts(op: linalg.Relayout, frame: Frame, plain: View, packed: View) -> list[Array]:
    """For each element of the packed tensor, its place in the plain one, which may be past the end."""
    rank, tiles = len(plain.shape), dict(zip(op.inner_dims_pos, frame.integers(op.tiles), strict=True))
    if any(tile <= 0 for tile in tiles.values()):
        raise Undefined(op, f"has a tile size that is not positive in {list(tiles.values())}")
    order = op.outer_dims_perm or range(rank)
    outer_shape = [-(-plain.shape[axis] // tiles.get(axis, 1)) for axis in order]
    check_same_shape(op, packed.shape, [*outer_shape, *tiles.values()])
    indices = np.indices(packed.shape)
    outer, inner = dict(zip(order, indices[:rank], strict=True)), dict(zip(tiles, indices[rank:], strict=True))
    return [outer[axis] * tiles.get(axis, 1) + inner.get(axis, 0) for axis in range(rank)]


@meaning
def pack(op: linalg.Pack, frame: Frame) -> Datum:
    plain = source(frame, op.source)
    subscripts = _plain_subscripts(op, frame, plain, source(frame, op.dest))
    if not subscripts:
        return frame[op.source]
    if not op.padding_value:
        return gather(op, frame, plain, subscripts)
    inside = is_inside(plain, subscripts, range(len(subscripts)))
    return gather_masked(op, frame, plain, subscripts, inside, frame[op.padding_value])


@meaning
def unpack(op: linalg.Unpack, frame: Frame) -> Array:
    plain = destination(op, frame, op.dest)
    subscripts = _plain_subscripts(op, frame, plain, source(frame, op.source))
    scatter_masked(op, frame, plain, subscripts, is_inside(plain, subscripts, range(len(subscripts))), frame[op.source])
    return tensor_in(plain)


@meaning
def reshape(op: linalg.Regrouping, frame: Frame) -> Datum:
    view, shape = source(frame, op.source), op.result.type.shape
    groups = groups_of_sizes(len(map.results) for map in op.reassociation)
    collapses = len(shape) < len(view.shape)
    view = views.collapsed(op, view, groups) if collapses else views.expanded(op, view, groups, shape)
    return view if is_memref(op.result) else tensor_in(view)
