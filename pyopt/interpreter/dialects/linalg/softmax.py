"""Softmax, rounded as its decomposition into structured ops is."""

from functools import reduce

import numpy as np

from pyopt.dialects import arith, linalg
from pyopt.dialects.math import Exp
from pyopt.interpreter.combining import function_of
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.gathering import read_whole, write_whole
from pyopt.interpreter.memory.shaped import check_same_shape, destination, new_tensors, source
from pyopt.interpreter.values import Array
from pyopt.ir.types import FloatType


@meaning
def softmax(op: linalg.Softmax, frame: Frame) -> list[Array]:
    scores, output, element = source(frame, op.input), destination(op, frame, op.output), op.input.type.element
    if not isinstance(element, FloatType) or element is not op.output.type.element:
        raise Unsupported(op, f"has no meaning yet from '{element}' to '{op.output.type.element}'")
    check_same_shape(op, scores.shape, output.shape)
    if all(scores.shape):
        kinds = arith.MaxNumF, arith.SubF, arith.AddF, arith.DivF
        greater, subtract, add, divide = (function_of(kind, element, element) for kind in kinds)
        moved = np.moveaxis(read_whole(op, frame, scores), op.dimension, 0)
        rows = moved.reshape(len(moved), -1)
        frame.machine.spend(op, 2 * rows.size)
        powers = function_of(Exp, element)(subtract(rows, reduce(greater, rows)))
        shares = divide(powers, reduce(add, powers)).reshape(moved.shape)
        write_whole(op, frame, output, np.moveaxis(shares, 0, op.dimension))
    return new_tensors([output])
