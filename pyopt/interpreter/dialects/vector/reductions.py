"""Reductions and products. Lanes are combined in row-major order, after the accumulator."""

from collections.abc import Callable, Sequence

import numpy as np

from pyopt.dialects import arith, vector
from pyopt.dialects.math import Fma
from pyopt.dialects.vector.combiners import combining_op
from pyopt.interpreter.combining import empty_reduction, function_of
from pyopt.interpreter.dialects.vector.lanes import shaped_as
from pyopt.interpreter.dialects.vector.masks import set_lanes
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.lane_orders import products_of, rows_along, scanned
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.values import Array, Datum, check_size, filled, narrow
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type


def _combining(op: Op, kind: str) -> Callable[..., Datum]:
    element = op.results[0].type.scalar
    combiner = combining_op(kind, element)
    if not combiner:
        raise Unsupported(op, f"has no meaning yet on '{element}'")
    if isinstance(op, vector.Reduction) and op.fastmath and isinstance(element, FloatType):
        flagged = combiner(*Block([element, element]).arguments, fastmath=op.fastmath)
        flagged.location = op.location
        return elementwise(flagged)
    return function_of(combiner, element, element)


def _neutral(op: Op, kind: str, shape: Sequence[int]) -> Array:
    element = op.results[0].type.scalar
    return filled(shape, empty_reduction(combining_op(kind, element), element), element)


def _reduce(op: Op, frame: Frame, kind: str, lanes: Array, mask: Array, axes: Sequence[int], acc: Datum) -> Datum:
    """Combines the lanes at which `mask` is set along `axes`. `acc` may be `None`."""
    type, combine = op.results[0].type, _combining(op, kind)
    frame.machine.spend(op, lanes.size)
    rows, masks = rows_along(axes, lanes, mask)
    if acc is None and mask.all():
        total, rows, masks = rows[0], rows[1:], masks[1:]
    else:
        total = _neutral(op, kind, rows.shape[1:]) if acc is None else filled((), acc, type).ravel()
    for row, is_set in zip(rows, masks, strict=True):
        total = np.where(is_set, combine(total, row), total)
    return shaped_as(narrow(total, type), type)


@meaning
def reduction(op: vector.Reduction | vector.MultiReduction, frame: Frame) -> Datum:
    lanes = frame[op.source]
    axes = op.dims if isinstance(op, vector.MultiReduction) else range(lanes.ndim)
    return _reduce(op, frame, op.kind, lanes, set_lanes(op, frame), axes, frame[op.acc] if op.acc else None)


@meaning
def scan(op: vector.Scan, frame: Frame) -> tuple[Array, Array]:
    return scanned(op, _combining(op, op.kind), frame[op.source], frame[op.initial_value])


@pure_meaning
def fma(op: vector.Fma) -> Callable[..., Datum]:
    return _fused(op.result.type.scalar)


def _fused(element: Type) -> Callable[..., Datum]:
    return function_of(Fma, element, element, element)


@meaning
def outer_product(op: vector.OuterProduct, frame: Frame) -> Array:
    """Adding floats to the accumulator rounds once."""
    element, lhs, rhs = op.result.type.scalar, frame[op.lhs], frame[op.rhs]
    frame.machine.spend(op, op.result.type.element_count)
    column = lhs[:, None] if isinstance(rhs, np.ndarray) else lhs
    products: Array = _combining(op, "mul")(column, rhs)
    if not op.acc:
        return products
    acc = frame[op.acc]
    is_fused = op.kind == "add" and isinstance(element, FloatType)
    combined = _fused(element)(column, rhs, acc) if is_fused else _combining(op, op.kind)(acc, products)
    return np.where(set_lanes(op, frame), np.asarray(combined), np.asarray(acc))


@meaning
def contract(op: vector.Contract, frame: Frame) -> Datum:
    check_size(op, [dim.size for dim in op.loop_dims])
    lhs, rhs = (_widened(op, frame, factor) for factor in (op.lhs, op.rhs))
    products, mask, axes = products_of(op, _combining(op, "mul"), lhs, rhs, set_lanes(op, frame))
    return _reduce(op, frame, op.kind, products, mask, axes, frame[op.acc])


def _widened(op: Op, frame: Frame, factor: Value) -> Datum:
    """A factor in the type of the result. Integers count as signed."""
    narrower, wider = factor.type.scalar, op.results[0].type.scalar
    if narrower is wider:
        return frame[factor]
    if isinstance(narrower, FloatType) != isinstance(wider, FloatType):
        raise Unsupported(op, f"has no meaning yet from '{narrower}' to '{wider}'")
    extension = arith.ExtF if isinstance(wider, FloatType) else arith.ExtSI
    return elementwise(extension(*Block([narrower]).arguments, result=wider))(frame[factor])


@meaning
def matrix_multiply(op: vector.MatrixMultiply, frame: Frame) -> Datum:
    lhs = frame[op.lhs].reshape(1, op.lhs_columns, op.lhs_rows)
    rhs = frame[op.rhs].reshape(op.rhs_columns, op.lhs_columns, 1)
    return _reduce(op, frame, "add", _combining(op, "mul")(lhs, rhs), np.array(True), [1], None)
