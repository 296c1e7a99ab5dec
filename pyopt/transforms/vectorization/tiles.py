"""Rewrites a small structured op on memrefs to work on vectors.

Its parallel loops become the dimensions of the vectors, and its reductions stay loops. So each lane does just
what the scalar code did for its element, in the same order.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import linalg, scf, vector
from pyopt.dialects.affine.index_math import apply_each
from pyopt.dialects.linalg.subscripts import is_linear, loops_in, slopes
from pyopt.dialects.vector.shapes import Dim, vector_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import Pure
from pyopt.ir.types import Type, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vectorization.payloads import Widener, can_widen, has_zero

MOST_LANES = 256  # the vectors will be unrolled, and should fit in registers


class Lanes(NamedTuple):
    """What a parallel loop becomes. If it isn't `full`, the loop may have fewer trips than there are lanes."""

    width: int
    full: bool


def vector_loops(op: linalg.Structured) -> dict[int, Lanes]:
    """By loop, the dimensions of the vectors that the op can work on. There are none if it can't."""
    found = {}
    for loop, (shaped, axis) in sorted(op.loop_dimensions().items()):
        if op.is_independent(loop) and (extent := Bounds().origin(Dimension(shaped, axis))) != 1:
            found[loop] = Lanes(Bounds().upper_bound(extent) or 0, isinstance(extent, int))
    lanes = math.prod(max(it.width, 0) for it in found.values())
    return found if 1 < lanes <= MOST_LANES and can_vectorize(op, list(found)) else {}


def can_vectorize(op: linalg.Structured, loops: Sequence[int]) -> bool:
    """Whether the op can run these loops across lanes, if their trips are few enough."""
    if not op.is_on_memrefs or isinstance(op, linalg.IndexedGeneric):
        return False
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=True)):
        if not _fits_lane(linalg.element_type_of(operand)) or op.padding_value(position):
            return False
        if (axes := _walked_axes(map, loops)) is None:
            return False
        # Each lane must keep to elements of its own, or their updates would change order.
        own = [loop for loop, axis in axes.items() if loops_in(map.results[axis]) == [loop]]
        if position >= len(op.inputs) and len(own) < len(loops):
            return False
    *body, _ = op.payload().entry
    return all(_works_on_lanes(inner) for inner in body)


def _works_on_lanes(op: Op) -> bool:
    """It must be pure too, since lanes past the end of a loop compute on padding."""
    return op.has(Pure) and can_widen(op) and all(map(_fits_lane, op.operand_types + op.result_types))


def _fits_lane(type: Type) -> bool:
    """Shaders have no vectors of indices."""
    return has_zero(type) and type is not index


def _walked_axes(map: AffineMap, loops: Sequence[int]) -> dict[int, int] | None:
    """By loop, the axis that it steps along. `None` unless each takes steps of 1, along one axis of its own at most."""
    axes: dict[int, int] = {}
    for axis, subscript in enumerate(map.results):
        for loop in [loop for loop in loops if loop in loops_in(subscript)]:
            if loop in axes or axis in axes.values() or not is_linear(subscript):
                return None
            if slopes(subscript, map.dims)[loop] != 1:
                return None
            axes[loop] = axis
    return axes


def vectorize_tile(op: linalg.Structured, lanes: Mapping[int, Lanes]) -> None:
    """Replaces the op, given its `vector_loops`."""
    builder = Rewriter(op)
    indices: list[StaticOrDynamic] = [0] * op.loop_count
    for loop, bound in enumerate(op.emit_loop_bounds(builder)):
        if not op.is_independent(loop):
            level = builder.add(scf.For.build(builder.constant(0), builder.index(bound), builder.constant(1)))
            builder.move_to(level.body.entry, level.terminator)
            indices[loop] = level.induction_variable
    vectors = Widener(builder, [Dim(it.width) for it in lanes.values()])
    payload = op.payload().entry
    for operand, indexing, element in zip(op.operands, op.indexing_maps, payload.arguments, strict=True):
        if not isinstance(operand.type, MemRefType):
            vectors[element] = operand
        elif element.users:
            padding, type = builder.constant(0, element.type), vector_of(vectors.dims, element.type)
            place = _place(builder, indexing, indices, lanes)
            vectors[element] = builder.value(vector.TransferRead(operand, padding=padding, result=type, **place))
    for inner in payload.ops[:-1]:
        vectors.widen(inner)
    outputs = zip(payload.terminator.operands, op.outputs, op.indexing_maps[len(op.inputs) :], strict=True)
    for scalar, output, indexing in outputs:
        builder.add(vector.TransferWrite(vectors.full(scalar), output, **_place(builder, indexing, indices, lanes)))
    builder.erase(op)


def _place(
    builder: Builder, map: AffineMap, indices: Sequence[StaticOrDynamic], lanes: Mapping[int, Lanes]
) -> dict[str, Any]:
    """The fields that tell a transfer where the lanes are in an operand."""
    axes = _walked_axes(map, list(lanes)) or {}
    steps = [AffineDim(axes[loop]) if loop in axes else 0 for loop in lanes]
    return {
        "indices": [builder.index(subscript) for subscript in apply_each(builder, map, indices)],
        "permutation_map": AffineMap.of(len(map.results), 0, steps),
        "stated_in_bounds": tuple(it.full or loop not in axes for loop, it in lanes.items()),
    }
