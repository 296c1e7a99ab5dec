"""Reductions and products. Lanes are combined in row-major order, after the accumulator."""

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from pyopt.dialects import arith, vector
from pyopt.dialects.math import Fma
from pyopt.dialects.vector.combiners import combining_op
from pyopt.interpreter.combining import empty_reduction
from pyopt.interpreter.encodings.vector.masks import set_lanes
from pyopt.interpreter.lane_orders import products_of, rows_along, scanned
from pyopt.interpreter.symbolic.elementwise import like
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lane_by_lane, lanes_in, lifted, merged
from pyopt.interpreter.symbolic.table import NoEncoding, encoding
from pyopt.interpreter.symbolic.terms import FALSE, TRUE, Condition, all_of
from pyopt.interpreter.values import Array
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType


def _combining(op: Op, frame: Frame, kind: str) -> Callable[..., Symbolic]:
    element = op.results[0].type.scalar
    if not (combiner := combining_op(kind, element)):
        raise NoEncoding(f"has no encoding on '{element}'")
    flags = {"fastmath": op.fastmath} if isinstance(op, vector.Reduction) and isinstance(element, FloatType) else {}
    return like(frame, combiner, element, element, result=element, **flags)


def _reduce(op: Op, frame: Frame, kind: str, lanes: Array, mask: Array, axes: Sequence[int], acc: Symbolic) -> Symbolic:
    """Combines the lanes at which `mask` is set along `axes`. `acc` may be `None`."""
    type, combine = op.results[0].type, _combining(op, frame, kind)
    columns, masks = (rows.T.tolist() for rows in rows_along(axes, lanes, mask))
    is_full = all_of(*mask.flat) if acc is None else FALSE
    neutral = lifted(op, empty_reduction(combining_op(kind, type.scalar), type.scalar), type.scalar)

    def total(start: Lane, column: Sequence[Lane], is_set: Sequence[Condition]) -> Symbolic:
        if is_full is TRUE:
            return reduce(combine, column)
        for lane, counts in zip(column, is_set, strict=True):
            start = start if counts is FALSE else merged(counts, combine(start, lane), start)
        return start if is_full is FALSE else merged(is_full, reduce(combine, column), start)

    return from_lanes(op, type, map(total, [neutral] * len(columns) if acc is None else lanes_in(acc), columns, masks))


@encoding
def reduction(op: vector.Reduction | vector.MultiReduction, frame: Frame) -> Symbolic:
    lanes = frame[op.source]
    axes = op.dims if isinstance(op, vector.MultiReduction) else range(lanes.ndim)
    return _reduce(op, frame, op.kind, lanes, set_lanes(op, frame), axes, frame[op.acc] if op.acc else None)


@encoding
def scan(op: vector.Scan, frame: Frame) -> tuple[Array, Array]:
    return scanned(op, _combining(op, frame, op.kind), frame[op.source], frame[op.initial_value])


def _fused(op: Op, frame: Frame) -> Callable[..., Symbolic]:
    element = op.result.type.scalar
    return like(frame, Fma, element, element, element, result=element)


@encoding
def fma(op: vector.Fma, frame: Frame) -> Symbolic:
    return _fused(op, frame)(*frame.all(op.operands))


@encoding
def outer_product(op: vector.OuterProduct, frame: Frame) -> Symbolic:
    lhs, rhs = frame[op.lhs], frame[op.rhs]
    column = lhs[:, None] if isinstance(rhs, np.ndarray) else lhs
    if op.acc and op.kind == "add" and isinstance(op.result.type.scalar, FloatType):
        combined = _fused(op, frame)(column, rhs, frame[op.acc])
    else:
        products = _combining(op, frame, "mul")(column, rhs)
        if not op.acc:
            return products
        combined = _combining(op, frame, op.kind)(frame[op.acc], products)
    return lane_by_lane(merged, set_lanes(op, frame), combined, frame[op.acc])


@encoding
def contract(op: vector.Contract, frame: Frame) -> Symbolic:
    lhs, rhs = (_widened(op, frame, factor) for factor in (op.lhs, op.rhs))
    products, mask, axes = products_of(op, _combining(op, frame, "mul"), lhs, rhs, set_lanes(op, frame))
    return _reduce(op, frame, op.kind, products, mask, axes, frame[op.acc])


def _widened(op: Op, frame: Frame, factor: Value) -> Symbolic:
    narrower, wider = factor.type.scalar, op.results[0].type.scalar
    if narrower is wider:
        return frame[factor]
    if isinstance(narrower, FloatType) != isinstance(wider, FloatType):
        raise NoEncoding(f"has no encoding from '{narrower}' to '{wider}'")
    extension = arith.ExtF if isinstance(wider, FloatType) else arith.ExtSI
    return like(frame, extension, narrower, result=wider)(frame[factor])
