"""Lowers `vector.shape_cast` to moves of the largest runs of lanes that both shapes keep together."""

import math

from pyopt.dialects import vector
from pyopt.dialects.vector.canonicalize.row_major import position_of
from pyopt.dialects.vector.shapes import Dim, dims_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import cannot_unroll, extract, insert, part_type, poison, positions


@pattern
def unroll_shape_cast(op: vector.ShapeCast, rewriter: Rewriter) -> Outcome:
    source, target = dims_of(op.source.type), dims_of(op.result.type)
    while source and target and source[-1] == target[-1]:
        source, target = source[:-1], target[:-1]
    is_scalable = any(dim.scalable for dim in source + target)
    if is_scalable and not (_scales_rows(op.source.type) and _scales_rows(op.result.type)):
        return Refusal("only the last dimension may be scalable")
    old, new = [dim.size for dim in source], [dim.size for dim in target]
    run = math.gcd(old[-1], new[-1]) if old and new else 1
    if (refusal := cannot_unroll([Dim(math.prod(old) // run)])) is not None:
        return refusal
    if is_scalable or (run > 1 and not op.source.type.is_scalable):
        return _move_runs(rewriter, op, old, new, run)
    result = poison(rewriter, op.result.type)
    for origin, destination in zip(positions(old), positions(new), strict=True):
        result = insert(rewriter, extract(rewriter, op.source, *origin), result, *destination)
    return result


def _scales_rows(type: VectorType) -> bool:
    return type.scalable == (False,) * (type.rank - 1) + (True,)


def _move_runs(builder: Builder, op: vector.ShapeCast, old: list[int], new: list[int], run: int) -> Value:
    """`old` and `new` are the leading sizes in which the shapes differ. `run` divides the last of both."""
    result = poison(builder, op.result.type)
    source_row = row = result
    for start in range(0, math.prod(old), run):
        (*origin, offset), (*destination, place) = position_of(old, start), position_of(new, start)
        if offset == 0:
            source_row = extract(builder, op.source, *origin)
        if place == 0:
            row = poison(builder, part_type(op.result.type, len(destination)))
        row = _put(builder, _take(builder, source_row, offset, run), row, place)
        if place + run == new[-1]:
            result = insert(builder, row, result, *destination)
    return result


def _take(builder: Builder, row: Value, offset: int, size: int) -> Value:
    assert isinstance(row.type, VectorType)
    if size == row.type.shape[0]:
        return row
    if row.type.scalable[0]:
        return builder.value(vector.ScalableExtract(row, position=offset, result=row.type.replace(shape=(size,))))
    return builder.value(vector.ExtractStridedSlice(row, offsets=(offset,), sizes=(size,), strides=(1,)))


def _put(builder: Builder, run: Value, row: Value, offset: int) -> Value:
    assert isinstance(row.type, VectorType)
    if run.type is row.type:
        return run
    if row.type.scalable[0]:
        return builder.value(vector.ScalableInsert(run, row, position=offset))
    offsets = (offset,) + (0,) * (row.type.rank - 1)
    return builder.value(vector.InsertStridedSlice(run, row, offsets=offsets, strides=(1,) * row.type.rank))


PATTERNS = [unroll_shape_cast]
