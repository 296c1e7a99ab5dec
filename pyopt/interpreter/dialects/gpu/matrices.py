"""Matrices that a warp holds. Each lane sees the whole of one; they meet to touch memory or to multiply."""

from collections.abc import Callable

from pyopt.dialects import arith, gpu
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import with_poison
from pyopt.interpreter.faults import Undefined, Unsupported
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
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Array, Datum, filled, map_scalars
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType


def _place(op: gpu.SubgroupMmaLoadMatrix | gpu.SubgroupMmaStoreMatrix, frame: Frame) -> Place:
    view, element = frame.view(op.memref), op.memref.type.element
    if len(op.indices) != len(view.shape):
        raise Undefined(op, f"has {len(op.indices)} indices for a memref of rank {len(view.shape)}")
    offset = view.address(op, frame.integers(op.indices)) * size_of(op, element)
    return Pointer(view.buffer, element, offset), op.lead_dimension


@meaning
def load(op: gpu.SubgroupMmaLoadMatrix, frame: Frame) -> Running[Array]:
    def work(places: list[Place]) -> Array:
        return load_matrix(op, frame, places, op.result.type.shape, op.result.type.element, bool(op.transpose))

    return (yield from once_per_warp(op, frame, _place(op, frame), work))


@meaning
def store(op: gpu.SubgroupMmaStoreMatrix, frame: Frame) -> Running[None]:
    def work(places: list[Place]) -> None:
        store_matrix(op, frame, places, frame[op.matrix], op.matrix.type.element, bool(op.transpose))

    yield from once_per_warp(op, frame, _place(op, frame), work)


@meaning
def compute(op: gpu.SubgroupMmaCompute, frame: Frame) -> Running[Array]:
    """`a_transpose` and `b_transpose` tell the hardware how the factors were loaded, and don't change them."""
    (lhs, rhs, acc), element = frame.all(op.operands), op.result.type.element
    return (yield from once_per_warp(op, frame, None, lambda _: multiply_matrices(lhs, rhs, acc, element)))


@meaning
def constant(op: gpu.SubgroupMmaConstantMatrix, frame: Frame) -> Array:
    return filled(op.result.type.shape, frame[op.value], op.result.type.element)


_ON_FLOATS: dict[str, type[Op]] = {
    "addf": arith.AddF,
    "subf": arith.SubF,
    "mulf": arith.MulF,
    "divf": arith.DivF,
    "maxf": arith.MaximumF,
    "minf": arith.MinimumF,
    "negatef": arith.NegF,
    "extf": arith.ExtF,
}
_ON_INTEGERS: dict[str, type[Op]] = {
    "addi": arith.AddI,
    "subi": arith.SubI,
    "muli": arith.MulI,
    "divs": arith.DivSI,
    "divu": arith.DivUI,
    "negates": arith.SubI,
}
_UNARY = ("negatef", "negates", "extf")


@meaning
def elementwise(op: gpu.SubgroupMmaElementwise, frame: Frame) -> Running[Array]:
    function, operands, element = _element_function(op), frame.all(op.arguments), op.result.type.element
    operands = [0, *operands] if op.operation == "negates" else operands
    return (yield from once_per_warp(op, frame, None, lambda _: map_scalars(function, operands, [element])[0]))


def _element_function(op: gpu.SubgroupMmaElementwise) -> Callable[..., Datum]:
    result = op.result.type
    table, family = (_ON_FLOATS, FloatType) if isinstance(result.element, FloatType) else (_ON_INTEGERS, IntegerType)
    fit = all(it.type.shape == result.shape and isinstance(it.type.element, family) for it in op.arguments)
    if op.operation not in table or not fit or len(op.arguments) != (1 if op.operation in _UNARY else 2):
        raise Unsupported(op, f"has no meaning for '{op.operation}' on these types")
    elements = [argument.type.element for argument in op.arguments] * (2 if op.operation == "negates" else 1)
    return with_poison(op, borrow(op, table[op.operation], elements, result.element))


@meaning
def extract(op: gpu.SubgroupMmaExtractThreadLocal, frame: Frame) -> Datum:
    return extract_own(op, frame, frame[op.matrix], frame.integers(op.indices))


@meaning
def insert(op: gpu.SubgroupMmaInsertThreadLocal, frame: Frame) -> Running[Array]:
    return (yield from insert_own(op, frame, frame[op.matrix], frame.integers(op.indices), frame[op.value]))
