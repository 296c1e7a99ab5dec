"""The intrinsics on vectors: masked accesses, reductions and matrices."""

from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from pyopt.dialects import arith, llvm
from pyopt.interpreter.combining import function_of
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.memory.aggregates import blank, lanes, size_of
from pyopt.interpreter.memory.gathering import defined_array
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Array, Datum, array_of, check_size
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType, Type

COMBINERS: dict[str, type[Op]] = {
    "add": arith.AddI,
    "mul": arith.MulI,
    "and": arith.AndI,
    "or": arith.OrI,
    "xor": arith.XOrI,
    "smax": arith.MaxSI,
    "smin": arith.MinSI,
    "umax": arith.MaxUI,
    "umin": arith.MinUI,
    "fadd": arith.AddF,
    "fmul": arith.MulF,
    "fmax": arith.MaxNumF,
    "fmin": arith.MinNumF,
    "fmaximum": arith.MaximumF,
    "fminimum": arith.MinimumF,
}

_Read = llvm.MaskedLoad | llvm.MaskedGather | llvm.ExpandLoad
_Write = llvm.MaskedStore | llvm.CompressStore


def _combining(word: str, type: Type) -> Callable[..., Datum]:
    return function_of(COMBINERS[word], type, type)


@pure_meaning
def reduction(op: llvm.Reduce) -> Callable[..., Datum]:
    combine = _combining(op.combiner, op.result.type)
    return lambda *operands: reduce(combine, [*operands[:-1], *lanes(operands[-1])])


@meaning
def predicated_reduction(op: llvm.PredicatedReduce, frame: Frame) -> Datum:
    source, length = frame[op.source], frame.integer(op.length)
    if not 0 <= length <= source.size:
        raise Undefined(op, f"takes {length} lanes of {source.size}")
    chosen = source[:length][defined_array(op, frame[op.mask][:length]) != 0]
    return reduce(_combining(op.combiner, op.result.type), lanes(chosen), frame[op.start])


def _places(op: _Read | _Write, frame: Frame, element: Type) -> Iterator[tuple[int, Pointer]]:
    """Each chosen lane, and where it lies."""
    chosen, size = np.flatnonzero(defined_array(op, frame[op.mask])).tolist(), size_of(op, element)
    for count, lane in enumerate(chosen):
        if isinstance(op, llvm.MaskedGather | llvm.MaskedScatter):
            if not isinstance(pointer := frame[op.address][lane], Pointer):
                raise pointer.reaching(op)
            yield lane, pointer
        else:
            is_packed = isinstance(op, llvm.ExpandLoad | llvm.CompressStore)
            yield lane, frame.defined(op.address) + size * (count if is_packed else lane)


@meaning
def masked_read(op: _Read, frame: Frame) -> Array:
    type = op.result.type
    found = lanes(frame[op.pass_through] if op.pass_through else blank(op, type, "the lane is masked off"))
    for lane, pointer in _places(op, frame, type.element):
        found[lane] = pointer.load(op, frame.stamp, type.element)
    return array_of(found, type.shape, type.element)


@meaning
def masked_write(op: _Write, frame: Frame) -> None:
    element, values = op.value.type.element, lanes(frame[op.value])
    for lane, pointer in _places(op, frame, element):
        pointer.store(op, frame.stamp, element, values[lane])


@pure_meaning
def step(op: llvm.StepVector) -> Callable[..., Datum]:
    shape, element = op.result.type.static_shape, op.result.type.element
    assert isinstance(element, IntegerType)
    check_size(op, shape)
    return lambda: array_of([wrap(lane, element) for lane in range(*shape)], shape, element)


@pure_meaning
def interleave(op: llvm.Interleave) -> Callable[..., Datum]:
    return lambda even, odd: np.stack([even, odd], axis=1).ravel()


@pure_meaning
def deinterleave(op: llvm.Deinterleave) -> Callable[..., Datum]:
    return lambda source: (source[::2], source[1::2])


@pure_meaning
def matrix_transpose(op: llvm.MatrixTranspose) -> Callable[..., Datum]:
    return lambda source: source.reshape(op.columns, op.rows).T.ravel()


@pure_meaning
def matrix_multiply(op: llvm.MatrixMultiply) -> Callable[..., Datum]:
    element = op.result.type.element
    add, multiply = (_combining("f" * isinstance(element, FloatType) + word, element) for word in ("add", "mul"))

    def product(lhs: Array, rhs: Array) -> Datum:
        columns, rows = lhs.reshape(op.lhs_columns, 1, -1), rhs.reshape(-1, op.lhs_columns, 1).swapaxes(0, 1)
        return reduce(add, map(multiply, columns, rows)).ravel()

    return product
