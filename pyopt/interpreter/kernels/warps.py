"""What the 32 invocations of a warp do together, which is mostly to work on matrices.

A `!gpu.mma_matrix` is a whole array, the same in every lane. Once lowered, each lane holds a fragment: counted
row by row, elements `lane`, `lane + 32` and so on, starting over if the registers have room for more. Hardware
has layouts of its own, but keeps them secret, so a correct program can't tell the difference.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.interpreter.faults import Poison, Undefined
from pyopt.interpreter.kernels.grid import WARP_SIZE
from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.memory.aggregates import assembled, blank, lanes
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Array, Datum, array_of, first_poison, item, native_dtype, reinterpret, updated
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, ScalarType, Type

T = TypeVar("T")

_STEPS_PER_LANE = 30  # to meet, and to take a matrix apart or put it together


def lane_of(frame: Frame) -> int:
    return frame.invocation.rank % WARP_SIZE


def warp_of(frame: Frame) -> int:
    return frame.invocation.rank // WARP_SIZE


def warp_count(frame: Frame) -> int:
    return math.ceil(math.prod(frame.invocation.workgroup_size) / WARP_SIZE)


def from_lane(op: Op, values: Sequence[Datum], lane: int) -> Datum:
    """One lane's contribution, as the op's first result."""
    if 0 <= lane < len(values):
        return values[lane]
    return blank(op, op.results[0].type, "it reads a lane that takes no part")


def once_per_warp(op: Op, frame: Frame, contribution: object, work: Callable[[list[Any]], T]) -> Running[T]:
    """The first lane does the `work` on everyone's contribution, and all get its result."""
    answers = yield Meeting(op, "warp", (contribution, []))
    if len(answers) != WARP_SIZE:
        raise Undefined(op, f"needs a whole warp of {WARP_SIZE} invocations, but has {len(answers)}")
    outcome: list[T] = answers[0][1]
    if not outcome:
        frame.machine.spend(op, WARP_SIZE * _STEPS_PER_LANE)
        outcome.append(work([given for given, _ in answers]))
    return outcome[0]


# Memory. A `Place` is where a matrix starts, and the distance between its rows, or columns if it is transposed.

Place = tuple[Pointer, int]


def load_matrix(
    op: Op, frame: Frame, places: Sequence[Place], shape: Sequence[int], element: Type, transposed: bool
) -> Array:
    start, stride = _agreed(op, places)
    return start.gather(op, frame.stamp, element, _distances(shape, stride, transposed))


def store_matrix(op: Op, frame: Frame, places: Sequence[Place], matrix: Array, element: Type, transposed: bool) -> None:
    start, stride = _agreed(op, places)
    start.scatter(op, frame.stamp, element, _distances(matrix.shape, stride, transposed), matrix)


def _agreed(op: Op, places: Sequence[Place]) -> Place:
    start, stride = places[0]
    for lane, (other_start, other_stride) in enumerate(places):
        if not start.is_same(other_start) or stride != other_stride:
            raise Undefined(op, f"needs one address and stride for its warp, but lanes 0 and {lane} disagree")
    return start, stride


def _distances(shape: Sequence[int], stride: int, transposed: bool) -> Array:
    rows, columns = np.indices(shape)
    distances: Array = columns * stride + rows if transposed else rows * stride + columns
    return distances


def multiply_matrices(lhs: Array, rhs: Array, acc: Array, element: Type) -> Array:
    """Rounds once, at the end. PTX leaves the order and the precision of the sums open."""
    poison = first_poison(lhs, rhs, acc)
    wide = np.float64 if isinstance(element, FloatType) else np.int64
    spoilt = [np.frompyfunc(isinstance, 2, 1)(it, np.array(Poison)).astype(bool) for it in (lhs, rhs, acc)]
    lhs, rhs, acc = (np.where(mask, 0, it).astype(wide) for mask, it in zip(spoilt, (lhs, rhs, acc), strict=True))
    total = (lhs[:, :, None] * rhs).sum(axis=1) + acc
    result: Array = (total if wide is np.float64 else total.astype(np.int32)).astype(native_dtype(element))
    if poison:
        result = result.astype(object)
        result[spoilt[0].any(axis=1)[:, None] | spoilt[1].any(axis=0) | spoilt[2]] = poison
    return result


# Fragments.


def position_in_matrix(lane: Any, position: Any, size: int) -> Any:
    """Which of a matrix's elements a lane holds at a position of its fragment."""
    return (position * WARP_SIZE + lane) % size


def _own_element(op: Op, frame: Frame, matrix: Array, indices: Sequence[int]) -> int:
    held = matrix.size // WARP_SIZE
    if len(indices) != 1 or not 0 <= indices[0] < held:
        raise Undefined(op, f"is out of bounds: the index is {list(indices)}, and a lane holds {held} elements")
    return int(position_in_matrix(lane_of(frame), indices[0], matrix.size))


def extract_own(op: Op, frame: Frame, matrix: Array, indices: Sequence[int]) -> Datum:
    """One of the elements that this lane holds."""
    return item(matrix.flat[_own_element(op, frame, matrix, indices)])


def insert_own(op: Op, frame: Frame, matrix: Array, indices: Sequence[int], value: Datum) -> Running[Array]:
    """The matrix after each lane has replaced one of its elements."""

    def work(changes: Sequence[tuple[int, Datum]]) -> Array:
        changed = matrix
        for position, element in changes:
            changed = updated(changed, divmod(position, matrix.shape[1]), element)
        return changed

    return (yield from once_per_warp(op, frame, (_own_element(op, frame, matrix, indices), value), work))


def fragment_of(op: Op, fragment: Fragment, matrix: Array, lane: int) -> Datum:
    element, register = _scalar_types(fragment)
    per_register = fragment.lanes_type.element_count if isinstance(fragment.lanes_type, VectorType) else 1
    positions = np.arange(len(fragment.registers) * per_register)
    held = matrix.ravel()[position_in_matrix(lane, positions, matrix.size)]
    scalars = held.tolist() if element is register else reinterpret(held, element, register)
    return assembled(op, fragment.type, iter(scalars))


def matrix_of(fragment: Fragment, registers_by_lane: Sequence[Sequence[Datum]]) -> Array:
    element, register = _scalar_types(fragment)
    held = [scalar for registers in registers_by_lane for value in registers for scalar in lanes(value)]
    if element is not register:
        held = reinterpret(np.array(held, object), register, element)
    rows, columns = fragment.matrix.shape
    by_position = array_of(held, (WARP_SIZE, -1), element).T
    return by_position.ravel()[: rows * columns].reshape(rows, columns)


def _scalar_types(fragment: Fragment) -> tuple[ScalarType, ScalarType]:
    """Those of the matrix's elements and of the registers."""
    element, register = fragment.matrix.element, fragment.registers[0].scalar
    assert isinstance(element, ScalarType) and isinstance(register, ScalarType)
    return element, register
