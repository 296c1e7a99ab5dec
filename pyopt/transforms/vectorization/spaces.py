"""The loops of a structured op as the dimensions of vectors, with masks for the lanes that have no trip."""

from collections.abc import Iterable, Sequence
from typing import Any

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, cf, linalg, vector
from pyopt.dialects.vector.shapes import Dim, vector_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import plural
from pyopt.transforms.vector_lowering.transfer_loops import emit_size


def choose_dims(op: Op, extents: Sequence[Dimension], sizes: Sequence[Dim]) -> list[Dim]:
    """The sizes, if they cover the extents. Without any, the extents themselves.

    Where only the running program can tell, it gets an assertion. So this must be the last check on `op`.
    """
    if sizes and len(sizes) != len(extents):
        raise op.error(f"needs {plural(len(extents), 'vector size')}, but got {len(sizes)}")
    if not sizes and any(extent.static_size is None for extent in extents):
        raise op.error("has a dynamic shape, so it needs vector sizes")
    dims = list(sizes) or [Dim(extent.static_size or 0) for extent in extents]
    if any(dim.size <= 0 for dim in dims) or any(extent.static_size == 0 for extent in extents):
        raise op.error("can't work on vectors that have no lanes")
    bounds = Bounds()
    for position, (extent, dim) in enumerate(zip(extents, dims, strict=True)):
        if (least := bounds[extent].range.least) > dim.size:
            raise op.error(f"has {least} elements along dimension #{position}, more than the vector size {dim.size}")
        if not dim.scalable and (most := bounds.upper_bound(extent) or 0) > dim.size:
            raise op.error(
                f"may have {most} elements along dimension #{position}, more than the vector size {dim.size}"
            )
    for extent, dim in zip(extents, dims, strict=True):
        if not bounds[extent].is_at_most(dim.size):
            _emit_assertion(Rewriter.after(op), extent, dim)
    return dims


def _emit_assertion(builder: Builder, extent: Dimension, dim: Dim) -> None:
    trips, lanes = builder.index(extent.emit_size(builder)), emit_size(builder, dim)
    fits = builder.value(arith.CmpI(trips, lanes, predicate="sle"))
    builder.add(cf.Assert(fits, msg=f"a dimension has more elements than the vector size {dim}"))


def loop_extents(op: linalg.Structured) -> list[Dimension]:
    """For each loop, a dimension that has its trip count: a static one if there is any."""
    found = op.loop_dimensions()
    operands = sorted(zip(op.operands, op.indexing_maps, strict=True), key=lambda it: it[1].positions is None)
    plain = [
        (subscript.position, Dimension(operand, axis))
        for operand, map in operands
        for axis, subscript in enumerate(map.results)
        if isinstance(subscript, AffineDim)
    ]
    found.update(sorted(plain, key=lambda it: it[1].static_size is None)[::-1])
    return [found[loop] for loop in sorted(found)]


def plain_loops(map: AffineMap) -> list[int]:
    return [subscript.position for subscript in map.results if isinstance(subscript, AffineDim)]


def emit_masked(builder: Builder, op: Op, mask: Value | None) -> Sequence[Value]:
    return builder.add(vector.Mask.around(op, mask) if mask else op).results


class Space:
    """With `assume_full`, each dynamic loop is taken to have a trip for each lane."""

    def __init__(self, builder: Builder, op: linalg.Structured, dims: Sequence[Dim], assume_full: bool = False) -> None:
        self.builder, self.dims, extents = builder, dims, loop_extents(op)
        self.static_trips = [extent.static_size for extent in extents]
        self.partial = [
            not assume_full if trips is None else Dim(trips) != dim
            for trips, dim in zip(self.static_trips, dims, strict=True)
        ]
        self._trips = [builder.index(extent.emit_size(builder)) for extent in extents if any(self.partial)]
        self._masks: dict[tuple[int, ...], Value] = {}

    @property
    def loops(self) -> range:
        return range(len(self.dims))

    def dims_of(self, loops: Iterable[int]) -> list[Dim]:
        return [self.dims[loop] for loop in loops]

    def mask(self, loops: Sequence[int]) -> Value | None:
        """Which lanes along these loops have a trip, unless all do."""
        if not any(self.partial[loop] for loop in loops):
            return None
        if (key := tuple(loops)) not in self._masks:
            trips, type = [self._trips[loop] for loop in loops], vector_of(self.dims_of(loops), i1)
            self._masks[key] = self.builder.value(vector.CreateMask(trips, result=type))
        return self._masks[key]

    def place(self, map: AffineMap, loops: Sequence[int], zero: Value) -> dict[str, Any]:
        """The fields of a transfer on an operand, for a vector that runs along `loops`."""
        axes = [AffineDim(map.results.index(AffineDim(it))) if AffineDim(it) in map.results else 0 for it in loops]
        return {
            "indices": [self.builder.constant(it.constant) if it.constant else zero for it in map.results],
            "permutation_map": AffineMap.of(len(map.results), 0, axes),
            "stated_in_bounds": (bool(plain_loops(map)) or not map.results,) * len(loops),
        }
