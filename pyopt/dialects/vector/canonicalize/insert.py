"""Folds and patterns of the ops that put a lane or a part into a vector."""

from collections.abc import Sequence
from itertools import takewhile

from pyopt.dialects.vector import TO_ELEMENTS, Broadcast, FromElements, Insert, InsertElement, ToElements
from pyopt.dialects.vector.canonicalize.facts import (
    MAX_COPIED_LANES,
    MAX_SPELLED_LANES,
    chain_of,
    common_splat,
    dense_of,
    respread,
    with_block,
    with_blocks,
)
from pyopt.dialects.vector.canonicalize.row_major import lane_at
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def insert_of_everything(op: Insert) -> Value | None:
    return op.value if not op.static_position and op.value.type is op.result.type else None


@fold
def overwritten_insert(op: Insert) -> Op | None:
    earlier = op.dest.owner
    if not isinstance(earlier, Insert) or earlier.static_position != op.static_position:
        return None
    if earlier.dynamic_position != op.dynamic_position or earlier.value.type is not op.value.type:
        return None
    op.dest = earlier.dest
    return op


@fold
def insert_into_constant(op: Insert) -> Attribute | None:
    """A chain of inserts into a long vector folds at once, at its end. Link by link, each would copy all lanes."""
    whole, chain = op.dest.type, [op]
    if whole.is_scalable or not _inserts_constant(op):
        return None
    if whole.element_count > MAX_COPIED_LANES:
        user = op.result.sole_user
        if not user or (isinstance(user, Insert) and user.dest is op.result and _inserts_constant(user)):
            return None
        links = chain_of(Insert, op.result, "dest")
        chain = list(takewhile(lambda link: _inserts_constant(link) and link.result.sole_user, links))
    dense = dense_of(chain[-1].dest)
    return dense and with_blocks(dense, [(constant_of(link.value), *_block_written(link)) for link in reversed(chain)])


def _inserts_constant(op: Insert) -> bool:
    is_number = isinstance(constant_of(op.value), DenseAttr | IntegerAttr | FloatAttr)
    return is_number and op.fixed_position is not None and op.fills_position


def _block_written(op: Insert) -> tuple[Sequence[int], Sequence[int]]:
    """Its offsets and sizes."""
    position = op.fixed_position or ()
    return position, (1,) * len(position) + op.dest.type.shape[len(position) :]


@fold
def element_into_constant(op: InsertElement) -> Attribute | None:
    dense, whole, lane = dense_of(op.dest), op.dest.type, integer_of(op.position or 0)
    if not dense or lane is None or not 0 <= lane < whole.element_count or whole.is_scalable:
        return None
    return with_block(dense, constant_of(op.value), [lane] * whole.rank, [1] * whole.rank)


@canonicalization
def insert_under_unit_dims(op: Insert) -> Op | None:
    leading = dims_of(op.dest.type)[: len(op.static_position)]
    if isinstance(op.value.type, VectorType) and op.fills_position and all(dim == UNIT_DIM for dim in leading):
        return Broadcast(op.value, result=op.result.type)
    return None


@canonicalization
def splat_into_same_splat(op: Insert) -> Op | None:
    maker = common_splat(op.value, op.dest)
    return respread(maker, op.result.type) if maker else None


def _lanes_written(op: Insert) -> range:
    start = lane_at(op.dest.type.shape, op.fixed_position or ())
    return range(start, start + (op.value.type.element_count if isinstance(op.value.type, VectorType) else 1))


@canonicalization(needs=TO_ELEMENTS)
def inserts_that_fill_a_vector(op: Insert, rewriter: Rewriter) -> Op | None:
    """A chain of inserts that leaves no lane of its first vector is a list of elements."""
    whole = op.result.type
    if any(isinstance(user, Insert) and user.dest is op.result for user in op.result.users):
        return None
    if whole.is_scalable or whole.element_count > MAX_SPELLED_LANES:
        return None
    visible, covered = [], set[int]()
    for insert in chain_of(Insert, op.result, "dest"):
        if insert.fixed_position is None or not insert.fills_position or not (insert is op or insert.result.sole_user):
            return None
        if len(covered) < whole.element_count:
            visible.append(insert)
            covered.update(_lanes_written(insert))
    if len(covered) < whole.element_count:
        return None
    elements: dict[int, Value] = {}
    for insert in reversed(visible):
        is_vector = isinstance(insert.value.type, VectorType)
        values = rewriter.add(ToElements(insert.value)).elements if is_vector else (insert.value,)
        elements.update(zip(_lanes_written(insert), values, strict=True))
    return FromElements([elements[lane] for lane in range(whole.element_count)], result=whole)
