"""Moves broadcasts and transposes behind elementwise ops, and extractions in front of them.

The elementwise ops then have fewer lanes, and the rearrangements meet the transfers and contractions that absorb them.
"""

from collections.abc import Sequence

from pyopt.dialects import arith, memref, vector
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of, rank_of, vector_of
from pyopt.ir.builder import Builder
from pyopt.ir.effects import constant_of, has_no_effects
from pyopt.ir.elements import DenseAttr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import ScalarType, Type
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import extract, transposed


def is_lanewise(op: object) -> bool:
    """Whether an op makes one vector from vectors of that shape, lane by lane."""
    if not (isinstance(op, Op) and op.has(Elementwise) and len(op.results) == 1 and op.operands and not op.regions):
        return False
    return all(isinstance(type, VectorType) for type in op.operand_types + op.result_types) and has_no_effects(op)


def emit_like(builder: Builder, op: Op, operands: Sequence[Value]) -> Value:
    """Copies an op that `is_lanewise`, for operands of another shape."""
    type = operands[0].type.with_element(op.result.type.scalar)
    return builder.value(op.create(operands, [type], op.attributes, location=op.location))


@pattern
def elementwise_of_transposes(op: Op, rewriter: Rewriter) -> Value | None:
    makers = [it.owner for it in op.operands if not constant_of(it)] if is_lanewise(op) else []
    orders = {it.permutation if isinstance(it, vector.Transpose) else None for it in makers}
    if len(orders) != 1 or (order := orders.pop()) is None:
        return None
    undo = sorted(range(len(order)), key=order.__getitem__)
    sources = [
        it.owner.source if isinstance(it.owner, vector.Transpose) else transposed(rewriter, it, undo)
        for it in op.operands
    ]
    return rewriter.value(vector.Transpose(emit_like(rewriter, op, sources), permutation=order))


@pattern
def elementwise_of_broadcasts(op: Op, rewriter: Rewriter) -> Op | None:
    if not is_lanewise(op) or isinstance(op, vector.Fma):  # which has no form for scalars
        return None
    makers = [it.owner for it in op.operands if not splat_of(constant_of(it))]
    types = [it.source.type for it in makers if isinstance(it, vector.Broadcast)]
    if not makers or len(types) < len(makers) or any(it.with_element(types[0].scalar) is not types[0] for it in types):
        return None
    sources = [_unspread(rewriter, operand, types[0]) for operand in op.operands]
    return vector.Broadcast(emit_like(rewriter, op, sources), result=op.result.type)


def _unspread(builder: Builder, lanes: Value, like: Type) -> Value:
    if not (scalar := splat_of(constant_of(lanes))):
        assert isinstance(lanes.owner, vector.Broadcast)
        return lanes.owner.source
    type = like.with_element(lanes.type.scalar)
    return builder.constant(DenseAttr.splat(type, scalar) if isinstance(type, VectorType) else scalar)


@pattern
def extract_of_elementwise(op: vector.Extract, rewriter: Rewriter) -> Value | None:
    inner, position = op.source.owner, op.fixed_position
    if position is None or not (op.source.sole_user and op.is_exact and is_lanewise(inner)):
        return None
    if (
        not isinstance(inner, Op)
        or isinstance(inner, vector.Fma)
        or len(set(inner.operand_types + inner.result_types)) > 1
    ):
        return None
    return emit_like(rewriter, inner, [extract(rewriter, operand, *position) for operand in inner.operands])


@pattern
def extract_of_load(op: vector.Extract, rewriter: Rewriter) -> Value | None:
    load, position = op.source.owner, op.fixed_position
    if not (isinstance(load, vector.Load) and op.source.sole_user and op.is_exact and position and _has_bytes(load)):
        return None
    rewriter.start_at(load)
    indices, first = list(load.indices), len(load.indices) - op.source.type.rank
    for axis, distance in enumerate(position, first):
        if distance:
            indices[axis] = rewriter.value(
                arith.AddI(indices[axis], rewriter.constant(distance), overflow=frozenset({"nsw"}))
            )
    kind = vector.Load if rank_of(op.result.type) else memref.Load
    return rewriter.value(kind(load.base, indices, result=op.result.type))


@pattern
def store_of_broadcast(op: vector.Store) -> Op | None:
    maker = op.value.owner
    if not (isinstance(maker, vector.Broadcast) and op.value.sole_user and _has_bytes(op)):
        return None
    if op.value.type is not vector_of([UNIT_DIM] * len(dims_of(op.value.type)), op.base.type.element):
        return None
    return (vector.Store if isinstance(maker.source.type, VectorType) else memref.Store)(
        maker.source, op.base, op.indices
    )


def _has_bytes(op: vector.Load | vector.Store) -> bool:
    """Narrower elements lie packed in a vector, but not in a memref."""
    element = op.base.type.element
    return isinstance(element, ScalarType) and element.bit_width % 8 == 0


PATTERNS = [elementwise_of_transposes, elementwise_of_broadcasts, extract_of_elementwise]
ACCESSES = [extract_of_load, store_of_broadcast]
