"""Vectorizes a `tensor.extract` in a payload: as a read of one element, as a read of a row, or as a gather."""

from collections.abc import Sequence

from pyopt.dialects import arith, linalg, tensor, ub, vector
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of, vector_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.ir.types import i1
from pyopt.transforms.vector_lowering.building import extract
from pyopt.transforms.vectorization.payloads import Widener, spread
from pyopt.transforms.vectorization.spaces import Space, emit_masked


def emit_extract(space: Space, vectors: Widener, op: tensor.Extract) -> Value:
    *outer, last = space.loops
    moves = _moves(op.block, last)
    is_row = all(space.dims[loop] == UNIT_DIM for loop in outer) and space.dims[last] != UNIT_DIM
    if not op.indices:
        return _read(space, vectors, op, ())
    if is_row and not any(moves.get(index, 0) != 0 for index in op.indices[:-1]):
        step = moves.get(op.indices[-1], 0)
        along = space.loops[-len(op.indices) :] if step == 1 else ()
        # The mask of a read covers just the loops that it runs along. The others must be sure to have a trip.
        if step is not None and all(space.static_trips[loop] for loop in space.loops if loop not in along):
            return _read(space, vectors, op, along)
    return _gather(space, vectors, op)


def _moves(payload: Block, loop: int) -> dict[Value, int | None]:
    """How each value changes with a trip of the loop: by 0, by 1, or `None` for any other way."""
    moves: dict[Value, int | None] = dict.fromkeys(payload.arguments)
    for op in payload.ops[:-1]:
        steps = [step for operand in op.operands if (step := moves.get(operand, 0)) != 0]
        if isinstance(op, linalg.Index):
            moves[op.result] = int(op.dim == loop)
        elif isinstance(op, arith.AddI) and steps == [1]:
            moves[op.result] = 1
        else:
            moves.update(dict.fromkeys(op.results, None if steps else 0))
    return moves


def _read(space: Space, vectors: Widener, op: tensor.Extract, along: Sequence[int]) -> Value:
    """The loops `along` run along the last axes of the tensor, and the others repeat what they read."""
    builder, rank = space.builder, len(op.indices)
    starts = [_first_lane(builder, vectors[index]) for index in op.indices]
    axes = [AffineDim(rank - len(space.dims) + loop) if loop in along else 0 for loop in space.loops]
    read = vector.TransferRead(
        op.tensor,
        starts,
        builder.value(ub.Poison(result=op.result.type)),
        result=vector_of(space.dims, op.result.type),
        permutation_map=AffineMap.of(rank, 0, axes),
        stated_in_bounds=(True,) * len(axes),
    )
    mask = space.mask(along) if along else builder.value(vector.ConstantMask(sizes=(1,), result=read.mask_type))
    return emit_masked(builder, read, mask)[0]


def _first_lane(builder: Builder, index: Value) -> Value:
    if not (dims := dims_of(index.type)):
        return index
    return extract(builder, builder.value(vector.ShapeCast(index, result=vector_of(dims[-1:], index.type.scalar))), 0)


def _gather(space: Space, vectors: Widener, op: tensor.Extract) -> Value:
    builder, type = space.builder, vector_of(space.dims, op.result.type)
    everywhere, zeros = builder.constant(1, type.with_element(i1)), builder.constant(0, type)
    origin = [builder.constant(0)] * len(op.indices)
    offsets = vectors.full(op.indices[0])
    for axis, index in enumerate(op.indices[1:], 1):
        size = spread(builder, builder.value(tensor.Dim(op.tensor, builder.constant(axis))), space.dims)
        scaled = builder.value(arith.MulI(offsets, size))
        offsets = builder.value(arith.AddI(vectors.full(index), scaled))
    gather = vector.Gather(op.tensor, origin, offsets, everywhere, zeros, result=type)
    return emit_masked(builder, gather, space.mask(space.loops))[0]
