"""Brings old vector ops up to date."""

import math

from pyopt.dialects import arith, vector
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.editions import using_edition
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.rewrite.upgrading import Upgrader, upgrade


@upgrade
def splat(op: vector.Splat) -> Op:
    return vector.Broadcast(op.source, result=op.result.type, attributes=op.attributes)


@upgrade
def extract_element(op: vector.ExtractElement, rewriter: Rewriter) -> Op:
    return vector.Extract.build(op.source, _position(rewriter, op.position, op.source.type))


@upgrade
def insert_element(op: vector.InsertElement, rewriter: Rewriter) -> Op:
    return vector.Insert.build(op.value, op.dest, _position(rewriter, op.position, op.dest.type))


def _position(builder: Builder, position: Value | None, whole: VectorType) -> list[StaticOrDynamic]:
    if not position:
        return []
    number = integer_of(position)
    if number is not None and 0 <= number < whole.shape[0]:
        return [number]
    return [position if position.type is index else builder.value(arith.IndexCastUI(position, result=index))]


@upgrade
def matrix_multiply(op: vector.MatrixMultiply, rewriter: Rewriter) -> Op:
    """A column-major matrix reshapes into its own transpose, which the maps allow for."""
    rows, inner, columns = op.lhs_rows, op.lhs_columns, op.rhs_columns
    lhs, rhs = _as_matrix(rewriter, op, op.lhs, inner, rows), _as_matrix(rewriter, op, op.rhs, columns, inner)
    zeros = _neutral(rewriter, "add", VectorType((columns, rows), op.result.type.element))
    maps = tuple(AffineMap.projection(3, loops) for loops in ((2, 1), (0, 2), (0, 1)))
    product = vector.Contract(lhs, rhs, zeros, indexing_maps=maps, iterator_types=("parallel", "parallel", "reduction"))
    return vector.ShapeCast(rewriter.value(product), result=op.result.type)


@upgrade
def flat_transpose(op: vector.FlatTranspose, rewriter: Rewriter) -> Op:
    matrix = _as_matrix(rewriter, op, op.source, op.columns, op.rows)
    type = op.source.type.replace(shape=(op.rows, op.columns))
    transposed = rewriter.value(vector.Transpose(matrix, permutation=(1, 0), result=type))
    return vector.ShapeCast(transposed, result=op.result.type)


def _as_matrix(builder: Builder, op: Op, flat: Value[VectorType], *shape: int) -> Value:
    if min(shape) < 1 or math.prod(shape) != flat.type.element_count:
        raise op.error(f"states sizes that don't fit '{flat.type}'")
    return builder.value(vector.ShapeCast(flat, result=VectorType(shape, flat.type.element)))


@upgrade
def retired_kind(
    op: vector.Reduction | vector.MultiReduction | vector.Scan | vector.Contract | vector.OuterProduct,
    rewriter: Upgrader,
) -> bool:
    with using_edition(rewriter.source_edition):
        kind = vector.current_kind(op.kind, op.result_types[0].scalar)
    if kind == op.kind:
        return False
    op.kind = kind
    return True


@upgrade
def missing_accumulator(op: vector.MultiReduction, rewriter: Rewriter) -> bool:
    if op.acc:
        return False
    vector.verify_kind(op, op.kind, op.source.type.element)
    op.acc = _neutral(rewriter, op.kind, op.result.type)
    return True


def _neutral(builder: Builder, kind: str, type: Type) -> Value:
    """A constant that leaves whatever is combined with it as it was."""
    return builder.constant(neutral_element(op_for_kind(kind, type.scalar), type), type)


@upgrade
def unstated_bounds(op: vector.Transfer) -> bool:
    if op.stated_in_bounds is not None:
        return False
    op.stated_in_bounds = op.in_bounds
    return True
