"""Reverse, scatter, sort and fft, on whole arrays."""

import math
from collections.abc import Sequence

import numpy as np

from pyopt.dialects import arith, linalg_ext
from pyopt.dialects.math import Cos, Sin
from pyopt.interpreter.combining import function_of
from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.kernels.cooperation import once_per_workgroup
from pyopt.interpreter.kernels.overlap import overlap
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import defined_array, read_whole, write_whole
from pyopt.interpreter.memory.shaped import check_same_shape, destination, new_tensors, source
from pyopt.interpreter.values import Array, Datum, array_of, item
from pyopt.ir.types import FloatType


@meaning
def extension(op: linalg_ext.ExtOp, frame: Frame) -> Running[Sequence[Datum]]:
    return (yield from once_per_workgroup(op, frame, _run(op, frame)))


def _run(op: linalg_ext.ExtOp, frame: Frame) -> Running[Sequence[Datum]]:
    outputs = [destination(op, frame, output) for output in op.outputs]
    for position, output in enumerate(outputs):
        check_same_shape(op, outputs[0].shape, output.shape)
        if any(overlap(output, other) for other in [*frame.all(op.inputs), *outputs[:position]]):
            raise Undefined(op, "has an output that overlaps another operand")  # its steps have no fixed order
    match op:
        case linalg_ext.Reverse():
            write_whole(op, frame, outputs[0], _mirrored(op, frame))
        case linalg_ext.Scatter():
            yield from _scatter(op, frame, outputs[0])
        case linalg_ext.Sort():
            yield from _sort(op, frame, outputs)
        case linalg_ext.Fft():
            _fft(op, frame, outputs)
    return new_tensors(outputs)


def _mirrored(op: linalg_ext.Reverse, frame: Frame) -> Array:
    array = read_whole(op, frame, source(frame, op.input))
    return np.flip(array, tuple(op.axes)) if op.axes else array


def _scatter(op: linalg_ext.Scatter, frame: Frame, original: View) -> Running[None]:
    """Rows that name the same place are combined into it in order."""
    updates = read_whole(op, frame, source(frame, op.updates))
    rows = defined_array(op, read_whole(op, frame, source(frame, op.indices))).tolist()
    check_same_shape(op, updates.shape, (len(rows), *original.shape[op.depth :]))
    for point in np.ndindex(updates.shape):
        place = [*rows[point[0]], *point[1:]]
        (new,) = yield from frame.run(op.body, [item(updates[point]), original.load(op, frame.stamp, place)])
        original.store(op, frame.stamp, place, new)


def _sort(op: linalg_ext.Sort, frame: Frame, outputs: Sequence[View]) -> Running[None]:
    arrays = [np.moveaxis(read_whole(op, frame, output), op.axis, -1).copy() for output in outputs]
    for line in np.ndindex(arrays[0].shape[:-1]):
        order = yield from _sorted_order(op, frame, [array[line].tolist() for array in arrays])
        for array in arrays:
            array[line] = array[line][order]
    for output, array in zip(outputs, arrays, strict=True):
        write_whole(op, frame, output, np.moveaxis(array, -1, op.axis))


def _sorted_order(op: linalg_ext.Sort, frame: Frame, lines: Sequence[list[Datum]]) -> Running[list[int]]:
    """The region need not be an order, as on ties and NaNs. So it is asked about neighbours, in up to n passes."""
    order = list(range(len(lines[0])))
    for _ in lines[0]:
        before = order.copy()
        for left in range(len(order) - 1):
            pair = order[left : left + 2]
            (may_stay,) = yield from frame.run(op.body, [line[at] for line in lines for at in pair])
            if isinstance(may_stay, Poison):
                raise may_stay.reaching(op)
            if not may_stay:
                order[left : left + 2] = reversed(pair)
        if order == before:
            break
    return order


def _fft(op: linalg_ext.Fft, frame: Frame, outputs: Sequence[View]) -> None:
    stage, shape, element = frame.integer(op.stage), outputs[0].shape, outputs[0].buffer.element
    if not isinstance(element, FloatType):
        raise Unsupported(op, f"has no meaning yet on '{element}'")
    if not 0 <= stage < 63 or shape[-1] % (1 << stage):
        raise Undefined(op, f"has the stage {stage}, whose blocks don't divide the length {shape[-1]}")
    if not stage or not all(shape):
        return
    half = 1 << stage - 1
    add, subtract, times = (function_of(kind, element, element) for kind in (arith.AddF, arith.SubF, arith.MulF))
    real, imaginary = (read_whole(op, frame, output).reshape(-1, 2, half) for output in outputs)
    cosines, sines = _twiddle_factors(op, frame, half, element)
    turned = (
        subtract(times(cosines, real[:, 1]), times(sines, imaginary[:, 1])),
        add(times(cosines, imaginary[:, 1]), times(sines, real[:, 1])),
    )
    for output, part, term in zip(outputs, (real, imaginary), turned, strict=True):
        write_whole(op, frame, output, np.stack([add(part[:, 0], term), subtract(part[:, 0], term)], 1).reshape(shape))


def _twiddle_factors(op: linalg_ext.Fft, frame: Frame, half: int, element: FloatType) -> list[Array]:
    """The real and the imaginary parts. Without tables, each step towards them rounds as an element does."""
    if op.coefficients:
        tables = [source(frame, table) for table in op.coefficients]
        if any(table.shape[0] < half for table in tables):
            raise Undefined(op, f"is out of bounds: the stage needs {half} coefficients")
        return [read_whole(op, frame, table._replace(shape=(half,))) for table in tables]
    frame.machine.spend(op, 4 * half)
    times, divide = (function_of(kind, element, element) for kind in (arith.MulF, arith.DivF))
    turn, block, *places = (times(1.0, float(number)) for number in (-math.tau, 2 * half, *range(half)))
    angles = times(divide(turn, block), array_of(places, [half], element))
    return [function_of(kind, element)(angles) for kind in (Cos, Sin)]
