"""Lowers `vector.multi_reduction` and `vector.scan`. Lanes are combined in their row-major order."""

import math
from collections.abc import Sequence

from pyopt.dialects import vector
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.dialects.vector.shapes import Dim, dims_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import (
    broadcast,
    cannot_unroll,
    combine,
    extract,
    insert,
    leave_mask,
    masked,
    replace_with_mask,
    reshaped,
    transposed,
)


def _merged(dims: Sequence[Dim]) -> Dim:
    return Dim(math.prod(dim.size for dim in dims), any(dim.scalable for dim in dims))


def _as_matrix(builder: Builder, value: Value, rows: Sequence[int], columns: Sequence[int]) -> Value:
    """Merges one group of dimensions into rows, and the other into columns. Without `rows` it is flat."""
    dims = dims_of(value.type)
    shape = [_merged([dims[axis] for axis in group]) for group in (rows, columns) if group]
    return reshaped(builder, transposed(builder, value, [*rows, *columns]), shape)


def _axes(op: vector.MultiReduction) -> tuple[list[int], list[int]]:
    """Those that are kept, and those that are reduced."""
    axes = range(op.source.type.rank)
    return [axis for axis in axes if axis not in op.dims], [axis for axis in axes if axis in op.dims]


def _cannot_lower(op: vector.MultiReduction, unrolled: Sequence[int]) -> Refusal | None:
    if sum(op.source.type.scalable) > 1:
        return Refusal("only one dimension may be scalable")
    if not op.acc and vector.is_masked(op):
        return Refusal("with a mask it needs an accumulator")
    return cannot_unroll([dims_of(op.source.type)[axis] for axis in unrolled])


@pattern(benefit=2)
def reduction_of_no_or_all_dimensions(op: vector.MultiReduction, rewriter: Rewriter) -> Outcome:
    kept, reduced = _axes(op)
    if kept and reduced:
        return Refusal("it keeps some dimensions, and reduces others")
    if (refusal := _cannot_lower(op, [])) is not None:
        return refusal
    mask = leave_mask(op, rewriter)
    if kept:
        return replace_with_mask(op, rewriter, combine(rewriter, op.kind, op.source, op.acc, mask))
    lanes, mask = _as_matrix(rewriter, op.source, [], reduced), mask and _as_matrix(rewriter, mask, [], reduced)
    return replace_with_mask(op, rewriter, masked(rewriter, vector.Reduction(lanes, op.acc, kind=op.kind), mask))


@pattern
def reduction_across_rows(op: vector.MultiReduction, rewriter: Rewriter) -> Outcome:
    """Combines whole rows, lane by lane."""
    kept, reduced = _axes(op)
    if (refusal := _cannot_lower(op, reduced)) is not None:
        return refusal
    mask = leave_mask(op, rewriter)
    rows, mask = _as_matrix(rewriter, op.source, reduced, kept), mask and _as_matrix(rewriter, mask, reduced, kept)
    count, width = dims_of(rows.type)
    result = op.acc and reshaped(rewriter, op.acc, [width])
    for row in range(count.size):
        lanes = extract(rewriter, rows, row)
        result = combine(rewriter, op.kind, lanes, result, mask and extract(rewriter, mask, row))
    assert result
    return replace_with_mask(op, rewriter, reshaped(rewriter, result, dims_of(op.result.type)))


@pattern
def reduction_within_rows(op: vector.MultiReduction, rewriter: Rewriter) -> Outcome:
    """Gives each lane of the result a `vector.reduction`."""
    kept, reduced = _axes(op)
    if (refusal := _cannot_lower(op, kept)) is not None:
        return refusal
    mask = leave_mask(op, rewriter)
    rows, mask = _as_matrix(rewriter, op.source, kept, reduced), mask and _as_matrix(rewriter, mask, kept, reduced)
    count = dims_of(rows.type)[0].size
    acc = op.acc and reshaped(rewriter, op.acc, [count])
    result = rewriter.constant(0, op.source.type.replace(shape=(count,), scalable=()))
    for row in range(count):
        reduction = vector.Reduction(extract(rewriter, rows, row), acc and extract(rewriter, acc, row), kind=op.kind)
        result = insert(rewriter, masked(rewriter, reduction, mask and extract(rewriter, mask, row)), result, row)
    return replace_with_mask(op, rewriter, reshaped(rewriter, result, dims_of(op.result.type)))


@pattern
def unroll_scan(op: vector.Scan, rewriter: Rewriter) -> Outcome:
    type = op.source.type
    if (refusal := cannot_unroll([dims_of(type)[op.dim]])) is not None:
        return refusal
    ones, sizes = (1,) * type.rank, (*type.shape[: op.dim], 1, *type.shape[op.dim + 1 :])
    result, combiner = rewriter.constant(0, type), op_for_kind(op.kind, type.element)
    running = previous = result
    for step in range(type.shape[op.dim]):
        offsets = tuple(step if axis == op.dim else 0 for axis in range(type.rank))
        lanes = rewriter.value(vector.ExtractStridedSlice(op.source, offsets=offsets, sizes=sizes, strides=ones))
        if step:
            running = rewriter.value(combiner(running, lanes if op.inclusive else previous))
        elif op.inclusive:
            running = lanes
        elif type.rank == 1:
            running = broadcast(rewriter, op.initial_value, lanes.type)
        else:
            running = reshaped(rewriter, op.initial_value, dims_of(lanes.type))
        result = rewriter.value(vector.InsertStridedSlice(running, result, offsets=offsets, strides=ones))
        previous = lanes
    if type.rank == 1:
        return [result, broadcast(rewriter, extract(rewriter, running, 0), op.initial_value.type)]
    return [result, reshaped(rewriter, running, dims_of(op.initial_value.type))]


INNER_PARALLEL = [reduction_of_no_or_all_dimensions, reduction_across_rows]
INNER_REDUCTION = [reduction_of_no_or_all_dimensions, reduction_within_rows]
SCANS = [unroll_scan]
