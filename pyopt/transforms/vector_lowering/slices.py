"""Lowers strided slices to shuffles, row by row."""

from pyopt.dialects import vector
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.rewrite.patterns import Outcome, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import cannot_unroll, extract, insert, poison, stacked


@pattern
def unroll_extracted_slice(op: vector.ExtractStridedSlice, rewriter: Rewriter) -> Outcome:
    if not op.offsets:
        return op.source
    if (refusal := cannot_unroll(dims_of(op.result.type)[:1])) is not None:
        return refusal
    picked = tuple(range(op.offsets[0], op.offsets[0] + op.sizes[0]))
    if len(op.offsets) == 1 and not op.source.type.is_scalable:
        return vector.Shuffle(op.source, op.source, mask=picked)

    def make_row(row: int) -> Value:
        whole, rest = extract(rewriter, op.source, row), slice(1, None)
        inner = vector.ExtractStridedSlice(
            whole, offsets=op.offsets[rest], sizes=op.sizes[rest], strides=op.strides[rest]
        )
        return rewriter.value(inner)

    start = rewriter.constant(0, op.result.type) if op.offsets[1:] else poison(rewriter, op.result.type)
    return stacked(rewriter, start, map(make_row, picked))


@pattern
def unroll_inserted_slice(op: vector.InsertStridedSlice, rewriter: Rewriter) -> Outcome:
    part, whole = op.value.type, op.dest.type
    if depth := whole.rank - part.rank:
        place = op.offsets[:depth]
        updated = _inserted(rewriter, op.value, extract(rewriter, op.dest, *place), op.offsets[depth:])
        return insert(rewriter, updated, op.dest, *place)
    if (refusal := cannot_unroll(dims_of(whole if whole.rank == 1 else part)[:1])) is not None:
        return refusal
    start, count = op.offsets[0], part.shape[0]
    if whole.rank == 1:
        length = whole.shape[0]
        widened = rewriter.value(vector.Shuffle(op.value, op.value, mask=(*range(count), *[0] * (length - count))))
        mask = [lane - start if start <= lane < start + count else length + lane for lane in range(length)]
        return vector.Shuffle(widened, op.dest, mask=tuple(mask))
    result: Value = op.dest
    for row in range(count):
        new, old = extract(rewriter, op.value, row), extract(rewriter, op.dest, start + row)
        result = insert(rewriter, _inserted(rewriter, new, old, op.offsets[1:]), result, start + row)
    return result


def _inserted(builder: Builder, part: Value, whole: Value, offsets: tuple[int, ...]) -> Value:
    return builder.value(vector.InsertStridedSlice(part, whole, offsets=offsets, strides=(1,) * len(offsets)))


PATTERNS = [unroll_extracted_slice, unroll_inserted_slice]
