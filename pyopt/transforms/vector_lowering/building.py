"""Short sequences of vector ops that the lowerings share."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from pyopt.dialects import arith, ub, vector
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.dialects.vector.shapes import Dim, dims_of, vector_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.patterns import Refusal
from pyopt.rewrite.rewriter import Rewriter

_MOST_PARTS = 1 << 16  # each costs several ops


def cannot_unroll(dims: Sequence[Dim]) -> Refusal | None:
    """Why there can't be one op for each position in `dims`, if that is so. Test it with `is not None`."""
    if any(dim.scalable for dim in dims):
        return Refusal("a scalable dimension can't be unrolled")
    if math.prod(dim.size for dim in dims) > _MOST_PARTS:
        return Refusal(f"it has more than {_MOST_PARTS} parts, which are too many to unroll")
    return None


def positions(shape: Iterable[int]) -> Iterator[tuple[int, ...]]:
    return product(*map(range, shape))


def part_type(type: VectorType, depth: int = 1) -> VectorType:
    """The type without its first dimensions."""
    return vector_of(dims_of(type)[depth:], type.element)


def extract(builder: Builder, whole: Value, *position: StaticOrDynamic) -> Value:
    return builder.value(vector.Extract.build(whole, position))


def insert(builder: Builder, part: Value, whole: Value, *position: StaticOrDynamic) -> Value:
    return builder.value(vector.Insert.build(part, whole, position))


def poison(builder: Builder, type: Type) -> Value:
    return builder.value(ub.Poison(result=type))


def stacked(builder: Builder, start: Value, parts: Iterable[Value]) -> Value:
    """`start` with each of the parts at its own index. A generator's ops come each just before their insertion."""
    for index, part in enumerate(parts):
        start = insert(builder, part, start, index)
    return start


def broadcast(builder: Builder, source: Value, type: Type) -> Value:
    return source if source.type is type else builder.value(vector.Broadcast(source, result=type))


def reshaped(builder: Builder, source: Value, dims: Iterable[Dim | int]) -> Value:
    type = vector_of([Dim(dim) if isinstance(dim, int) else dim for dim in dims], source.type.scalar)
    return source if source.type is type else builder.value(vector.ShapeCast(source, result=type))


def transposed(builder: Builder, source: Value, order: Sequence[int]) -> Value:
    if list(order) == sorted(order):
        return source
    return builder.value(vector.Transpose(source, permutation=tuple(order)))


def shifted(builder: Builder, index: Value, distance: int) -> Value:
    return add_folded(builder, arith.AddI(index, builder.constant(distance))) if distance else index


def combine(builder: Builder, kind: str, value: Value, acc: Value | None, mask: Value | None = None) -> Value:
    """Combines `value` with the accumulator, which stays as it is where the mask isn't set."""
    if not acc:
        return value
    combined = builder.value(op_for_kind(kind, acc.type.scalar)(value, acc))
    return builder.value(arith.Select(mask, combined, acc)) if mask else combined


def masked(builder: Builder, op: Op, mask: Value | None) -> Value:
    """Inserts an op with one result, in a `vector.mask` if there is a mask."""
    return builder.value(vector.Mask.around(op, mask) if mask else op)


def leave_mask(op: Op, rewriter: Rewriter) -> Value | None:
    """Gives the mask around `op`, if any, and then moves the rewriter in front of it, since its body holds one op."""
    if not isinstance(op.parent_op, vector.Mask):
        return None
    rewriter.start_at(op.parent_op)
    return op.parent_op.mask


def replace_with_mask(op: Op, rewriter: Rewriter, value: Value) -> bool:
    """Replaces `op`, and the `vector.mask` around it."""
    rewriter.replace(op.parent_op if isinstance(op.parent_op, vector.Mask) else op, value)
    return True
