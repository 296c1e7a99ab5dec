"""Cooperative matrices. Like a `!gpu.mma_matrix`, each is a whole array, the same in every lane of a subgroup."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyopt.dialects import arith, spirv
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.kernels.warps import (
    Place,
    extract_own,
    insert_own,
    load_matrix,
    multiply_matrices,
    once_per_warp,
    store_matrix,
)
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning, meaning_if
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.values import Array, Datum, filled, map_scalars
from pyopt.ir.attributes import to_signed
from pyopt.ir.elements import DenseAttr
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType

on_matrices = meaning_if(
    lambda op: any(isinstance(type, spirv.CooperativeMatrixType) for type in op.operand_types + op.result_types)
)


def _place(
    op: spirv.CooperativeMatrixLoad | spirv.CooperativeMatrixStore, type: spirv.CooperativeMatrixType, frame: Frame
) -> Place:
    """The stride counts what the pointer points to."""
    stride, rest = divmod(frame.integer(op.stride) * size_of(op, op.pointer.type.pointee), size_of(op, type.element))
    if rest or type.scope != "Subgroup":
        raise Unsupported(op, "has a meaning only in a subgroup, with rows that lie whole elements apart")
    return frame.defined(op.pointer), stride


@meaning
def load(op: spirv.CooperativeMatrixLoad, frame: Frame) -> Running[Array]:
    type, transposed = op.result.type, op.matrix_layout == "ColumnMajor"

    def work(places: list[Place]) -> Array:
        return load_matrix(op, frame, places, (type.rows, type.columns), type.element, transposed)

    return (yield from once_per_warp(op, frame, _place(op, type, frame), work))


@meaning
def store(op: spirv.CooperativeMatrixStore, frame: Frame) -> Running[None]:
    def work(places: list[Place]) -> None:
        store_matrix(op, frame, places, frame[op.value], op.value.type.element, op.matrix_layout == "ColumnMajor")

    yield from once_per_warp(op, frame, _place(op, op.value.type, frame), work)


@meaning
def multiply(op: spirv.CooperativeMatrixMulAdd, frame: Frame) -> Running[Array]:
    """The flags say which factors are signed, and their types don't."""
    flags = (op.matrix_operands or "").split("|")
    if "AccSat" in flags:
        raise Unsupported(op, "has no meaning yet with AccSat")

    def work(_: Sequence[object]) -> Array:
        lhs, rhs = (
            _read(frame[factor], factor.type.element, flag in flags)
            for factor, flag in ((op.lhs, "ASigned"), (op.rhs, "BSigned"))
        )
        return multiply_matrices(lhs, rhs, frame[op.accumulator], op.result.type.element)

    return (yield from once_per_warp(op, frame, None, work))


def _read(matrix: Array, element: object, is_signed: bool) -> Array:
    if not isinstance(element, IntegerType):
        return matrix

    def view(number: Any) -> Datum:
        if not isinstance(number, int | np.integer):
            return number
        return to_signed(int(number), element.width) if is_signed else int(number) % (1 << element.width)

    return map_scalars(view, [matrix], [IntegerType(64)])[0]


@meaning
def length(op: spirv.CooperativeMatrixLength, frame: Frame) -> int:
    return op.cooperative_matrix_type.rows * op.cooperative_matrix_type.columns // WARP_SIZE


def _filled(op: Op, value: Datum) -> Array:
    type = op.result.type
    assert isinstance(type, spirv.CooperativeMatrixType)
    return filled((type.rows, type.columns), value, type.element)


@on_matrices
def construct(op: spirv.CompositeConstruct, frame: Frame) -> Array:
    return _filled(op, frame[op.constituents[0]])


@on_matrices
def constant(op: spirv.Constant, frame: Frame) -> Array:
    assert isinstance(op.value, DenseAttr)
    return _filled(op, op.value.at(0).value)


@on_matrices
def extract(op: spirv.CompositeExtract, frame: Frame) -> Datum:
    return extract_own(op, frame, frame[op.composite], op.indices)


@on_matrices
def insert(op: spirv.CompositeInsert, frame: Frame) -> Running[Array]:
    return (yield from insert_own(op, frame, frame[op.composite], op.indices, frame[op.value]))


@on_matrices
def scale(op: spirv.MatrixTimesScalar, frame: Frame) -> Datum:
    element = op.result.type.scalar
    kind = arith.MulF if isinstance(element, FloatType) else arith.MulI
    return elementwise(op, borrow(op, kind, [element, element]))(*frame.all(op.operands))
