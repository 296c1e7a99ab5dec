"""Runs a structured op as its loop nest would, but where it can on whole arrays.

A loop is *wide* if each output has a dimension that it alone indexes. Two trips of it then touch different
output elements, so the payload can run on all of them at once, with arrays for scalars. The other loops are
stepped through in order, which keeps the order of each reduction, and so every bit of the result.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from pyopt.dialects import linalg
from pyopt.interpreter.dialects.scf import grid_points
from pyopt.interpreter.elementwise import array_function
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.kernels.cooperation import once_per_workgroup
from pyopt.interpreter.kernels.overlap import overlap
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import gather, gather_masked, is_inside, read_whole, scatter
from pyopt.interpreter.memory.regrouping import Regrouped
from pyopt.interpreter.memory.shaped import ELEMENTS_PER_STEP, TensorBuffer, destination, new_tensors, source
from pyopt.interpreter.values import Datum, check_size, constant_value, item, may_be_poison, narrow
from pyopt.ir.affine_expr import AffineBinary, AffineDim, AffineExpr, compute
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.types import ScalarType

_FEWEST_WIDE_POINTS = 8  # below this, NumPy costs more than it saves
_STEPS_PER_ACCESS = 10  # for the subscripts of one operand at one step


@meaning
def structured(op: linalg.Structured, frame: Frame) -> Running[Sequence[Datum]]:
    return (yield from once_per_workgroup(op, frame, _run(op, frame)))


@meaning
def loop_index(op: linalg.Index, frame: Frame) -> Datum:
    """The enclosing op has bound the result."""
    return frame[op.result]


def _run(op: linalg.Structured, frame: Frame) -> Running[Sequence[Datum]]:
    nest = _Nest(op, frame)
    if all(nest.sizes):
        yield from nest.run_on_arrays() if nest.can_run_on_arrays() else nest.run_by_points()
    return new_tensors([output.view for output in nest.outputs])


class _Payload:
    """What is the same each time that an op runs."""

    def __init__(self, op: linalg.Structured) -> None:
        self.region, self.maps = op.payload(), op.indexing_maps
        self.elements = self.region.arguments[len(self.region.arguments) - len(op.operands) :]
        self.index_ops = [
            inner
            for inner in self.region.walk()
            if isinstance(inner, linalg.Index) and inner.enclosing(linalg.Structured) in (op, None)
        ]
        computing = [inner for inner in self.region.entry.ops[:-1] if inner not in self.index_ops]
        types = [*self.region.entry.argument_types, *(type for inner in computing for type in inner.operand_types)]
        is_arithmetic = all(inner.dialect in ("arith", "math") for inner in computing)
        self.takes_arrays = is_arithmetic and all(isinstance(type, ScalarType) for type in types)
        self.size = len(computing)
        self.slow_ops = sum(bool(inner.operands) and not array_function(inner) for inner in computing if inner.results)


class _Operand(NamedTuple):
    """A tensor or memref."""

    view: View
    map: AffineMap
    is_read: bool
    padding: Datum | None

    @property
    def loops(self) -> set[int]:
        return {part.position for result in self.map.results for part in result.walk() if isinstance(part, AffineDim)}


class _Nest:
    def __init__(self, op: linalg.Structured, frame: Frame) -> None:
        self.op, self.frame = op, frame
        if op not in frame.machine.globals:
            frame.machine.globals[op] = _Payload(op)
        self.payload: _Payload = frame.machine.globals[op]
        self.operands = {
            position: self._operand(position)
            for position, value in enumerate(op.operands)
            if isinstance(value.type, TensorType | MemRefType)
        }
        self.outputs = [self.operands[position] for position in range(len(op.inputs), len(op.operands))]
        self.sizes = self._loop_sizes()
        self.wide = [
            loop
            for loop in range(len(self.sizes))
            if all(AffineDim(loop) in output.map.results for output in self.outputs)
        ]
        self.wide_shape = [self.sizes[loop] for loop in self.wide]
        if frame.machine.trusts_parallel and "parallel" in op.iterator_types:
            self._check_apart()

    def _check_apart(self) -> None:
        for output, other in product(self.outputs, self.operands.values()):
            is_in_place = output.view == other.view and output.map is other.map and output.map.is_permutation
            if other is not output and not is_in_place and overlap(output.view, other.view):
                raise Undefined(self.op, "has parallel loops, but its output overlaps another operand")

    def _operand(self, position: int) -> _Operand:
        op, value, padding = self.op, self.op.operands[position], self.op.padding_value(position)
        view = source(self.frame, value) if position < len(op.inputs) else destination(op, self.frame, value)
        is_read = bool(self.payload.elements[position].users)
        return _Operand(view, self.payload.maps[position], is_read, padding and constant_value(op, padding))

    def _loop_sizes(self) -> list[int]:
        sizes: dict[int, int] = {}
        for position, operand in self.operands.items():
            for subscript, size in zip(operand.map.results, operand.view.shape, strict=True):
                if isinstance(subscript, AffineDim) and sizes.setdefault(loop := subscript.position, size) != size:
                    counts = f"{sizes[loop]} trips, and {size} for operand #{position}"
                    raise Undefined(self.op, f"has shapes that disagree: loop {loop} has {counts}")
        return [sizes[loop] for loop in sorted(sizes)]

    # Point by point.

    def run_by_points(self) -> Running[None]:
        for point in grid_points([range(size) for size in self.sizes]):
            elements = [self._element(position, point) for position in range(len(self.op.operands))]
            self.frame.machine.spend(self.op, len(elements))
            self._write(point, (yield from self._compute(point, elements)))

    def _element(self, position: int, point: Sequence[Datum]) -> Datum:
        if position not in self.operands:
            return self.frame[self.op.operands[position]]
        view, map, is_read, padding = self.operands[position]
        if not is_read:
            return None
        subscripts = [_evaluate(self.op, subscript, point) for subscript in map.results]
        if padding is None:
            return gather(self.op, self.frame, view, subscripts)
        inside = is_inside(view, subscripts, range(len(subscripts)))
        return item(gather_masked(self.op, self.frame, view, subscripts, inside, padding)[()])

    def _compute(self, point: Sequence[Datum], elements: Sequence[Datum]) -> Running[Sequence[Datum]]:
        self.frame.values.update((index.result, point[index.dim]) for index in self.payload.index_ops)
        arguments = [*point, *elements] if isinstance(self.op, linalg.IndexedGeneric) else elements
        return self.frame.run(self.payload.region, arguments)

    def _write(self, point: Sequence[Datum], values: Sequence[Datum]) -> None:
        for output, value in zip(self.outputs, values, strict=True):
            subscripts = [_evaluate(self.op, subscript, point) for subscript in output.map.results]
            scatter(self.op, self.frame, output.view, subscripts, value)

    # On arrays.

    def can_run_on_arrays(self) -> bool:
        return (
            self.payload.takes_arrays
            and math.prod(self.wide_shape) >= _FEWEST_WIDE_POINTS
            and all(output.loops <= set(self.wide) for output in self.outputs)
            and not any(isinstance(operand.view.buffer, Regrouped) for operand in self.operands.values())
            and not any(map(self._is_aliased, self.outputs))
        )

    def _is_aliased(self, output: _Operand) -> bool:
        """Whether some point may see, other than as its own output element, what another one has written."""
        if isinstance(output.view.buffer, TensorBuffer):
            return False
        if _may_repeat(output.view):
            return True
        for position, other in self.operands.items():
            is_input = position < len(self.op.inputs)
            if other is output or other.view.buffer is not output.view.buffer or (is_input and not other.is_read):
                continue
            works_in_place = (other.view, other.map) == (output.view, output.map) and len(self.wide) == len(self.sizes)
            if not works_in_place and np.isin(other.view.addresses(), output.view.addresses()).any():
                return True
        return False

    def run_on_arrays(self) -> Running[None]:
        """The outputs are read before the first step, and written after the last."""
        check_size(self.op, self.wide_shape)
        inputs, width = range(len(self.op.inputs)), math.prod(self.wide_shape)
        first = next(self._wide_points())
        totals: Sequence[Datum] = [self._element(len(inputs) + output, first) for output in range(len(self.outputs))]
        readers = [self._reader(position) for position in inputs]
        for point in self._wide_points():
            elements = [*(read(point) for read in readers), *totals]
            slow_ops = self.payload.size if any(map(may_be_poison, elements)) else self.payload.slow_ops
            work = width * slow_ops + width * self.payload.size // ELEMENTS_PER_STEP
            self.frame.machine.spend(self.op, work + len(elements) * _STEPS_PER_ACCESS)
            totals = yield from self._compute(point, elements)
        self._write(first, totals)

    def _reader(self, position: int) -> Callable[[Sequence[Datum]], Datum]:
        """Gives an input's elements at a step. One that plain loops index is read once, and then only sliced."""
        operand, loops = self.operands.get(position), range(len(self.sizes))
        if not (operand and operand.is_read and operand.padding is None):
            return partial(self._element, position)
        own = [result.position for result in operand.map.results if isinstance(result, AffineDim)]
        if len(set(own)) < len(operand.view.shape) or set(own).isdisjoint(self.wide):
            return partial(self._element, position)
        stepped = [loop for loop in loops if loop in own and loop not in self.wide]
        axes = [own.index(loop) for loop in stepped + self.wide if loop in own]
        shape = [self.sizes[loop] if loop in own else 1 for loop in stepped + self.wide]
        array = np.ascontiguousarray(read_whole(self.op, self.frame, operand.view).transpose(axes)).reshape(shape)
        return lambda point: narrow(array[tuple([point[loop] for loop in stepped])], operand.view.buffer.element)

    def _wide_points(self) -> Iterator[list[Datum]]:
        """Each step, with an array of all indices for each wide loop."""
        spread = dict(zip(self.wide, np.indices(self.wide_shape, sparse=True), strict=True))
        for step in grid_points([range(1 if loop in spread else size) for loop, size in enumerate(self.sizes)]):
            yield [spread.get(loop, index) for loop, index in enumerate(step)]


def _may_repeat(view: View) -> bool:
    """False if each stride steps over all that the smaller ones reach, so that no two elements share an address."""
    reach = 0
    for stride, size in sorted(zip(map(abs, view.strides), view.shape, strict=True)):
        if size > 1 and stride <= reach:
            return True
        reach += stride * (size - 1)
    return False


def _evaluate(op: Op, subscript: AffineExpr, point: Sequence[Datum]) -> Datum:
    """Unlike `AffineExpr.evaluate`, this takes arrays of indices."""
    if isinstance(subscript, AffineDim):
        return point[subscript.position]
    if not isinstance(subscript, AffineBinary):
        return subscript.constant
    value = compute(subscript.operator, _evaluate(op, subscript.left, point), _evaluate(op, subscript.right, point))
    if value is None:
        raise Undefined(op, f"has a divisor that is not positive in the subscript {subscript}")
    return value
