"""Turns the solver's values into a trial that the interpreter can run."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
import z3

from pyopt.checking.agreement import SHOWN
from pyopt.checking.proving.inputs import Inputs
from pyopt.checking.sampling import LARGEST_INPUT, Sampler
from pyopt.checking.search import Search
from pyopt.checking.trials import Trial
from pyopt.interpreter.calling.calls import input_types
from pyopt.interpreter.faults import Poison, TooLarge
from pyopt.interpreter.memory import buffers
from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.memory.shaped import row_major
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, lanes_in, number_of, regrouped, width_of
from pyopt.interpreter.symbolic.memory import Access, View
from pyopt.interpreter.symbolic.terms import Bits, Condition, index_constant, resized
from pyopt.interpreter.values import Datum, array_of, filled, lanes_of, narrow
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.types import IndexType, Type

_SLOT_BITS = 40  # of an address, within the place of one buffer
_LARGEST = 1 << 10  # of a size, an offset or a shift that the solver chooses
_SMALL_INDEX = 1 << 14  # as the sampler has it


def wishes(search: Search, inputs: Inputs, accesses: Sequence[Access]) -> Iterator[list[Condition]]:
    """What a counterexample must be like for a replay, with the plainest kind first."""
    views = inputs.views
    slots = {position: z3.LShR(view.buffer.base, _SLOT_BITS) for position, view in views.items()}
    needs = [need for view in views.values() for need in _small(inputs, view)]
    apart = {pair: slots[pair[0]] != slots[pair[1]] for pair in combinations(views, 2)}
    needs += [is_apart for pair, is_apart in apart.items() if pair not in search.may_alias]
    for value, type in zip(inputs.values, inputs.types, strict=True):
        if search.limits.small_indices and isinstance(type.scalar, IndexType) and not isinstance(value, View):
            needs += [z3.And(lane.bits >= -_SMALL_INDEX, lane.bits < _SMALL_INDEX) for lane in lanes_in(value)]
    cells = [inputs.space.initial(address) for access in accesses for address in access.addresses]
    no_poison = [inputs.has_no_poison, *(z3.Not(cell.poison) for cell in cells)]
    no_overlap = [*apart.values(), *(_shift(view) == 0 for view in views.values())]
    for poison, overlap in product([no_poison, []], [no_overlap, []] if search.may_alias else [no_overlap]):
        yield [*needs, *poison, *overlap]


def _shift(view: View) -> Bits:
    """The cells between the start of its slot and its base."""
    return view.buffer.base & (1 << _SLOT_BITS) - 1


def _small(inputs: Inputs, view: View) -> Iterator[Condition]:
    yield view.buffer.base >= 0
    yield z3.And(z3.ULE(_shift(view), _LARGEST), z3.URem(_shift(view), view.cells(inputs.function)) == 0)
    yield from (z3.ULE(it, _LARGEST) for it in (view.offset, *view.shape) if z3.is_const(it) and not z3.is_bv_value(it))
    span = index_constant(1)
    for size, stride in reversed(list(zip(view.shape, view.strides, strict=True))):
        if not z3.is_bv_value(stride):
            yield z3.And(span <= stride, stride <= span + _LARGEST)
        span = z3.If(size > 0, span + (size - 1) * stride, span)


class Counterexample(Trial):
    """Memory that neither version reaches holds zeros."""

    def __init__(self, sampler: Sampler, inputs: Inputs, accesses: Sequence[Access], model: z3.ModelRef) -> None:
        self.original, self.sampler = inputs.function, sampler
        self.types, self.extent, self._model = input_types(inputs.function), 1, model
        self._poison = Poison(inputs.function, "it is given as an input")
        named = dict(zip(self.types, inputs.values, strict=True))
        self._views = {name: view for name, view in named.items() if isinstance(view, View)}
        self._slots = {name: self._number(z3.LShR(it.buffer.base, _SLOT_BITS)) for name, it in self._views.items()}
        self._reached = {self._number(it) for access in accesses for it in access.addresses}
        placed = self._placed()
        self.inputs = {
            name: placed[name].read_all(self.original, None) if name in placed else self._datum(it, self.types[name])
            for name, it in named.items()
        }
        self.layouts = {
            name: StridedLayout(view.strides, view.offset)
            for name, view in placed.items()
            if view != row_major(view.buffer, 0, view.shape)
        }
        groups = [tuple(name for name in placed if self._slots[name] == slot) for slot in self._slots.values()]
        self.aliases = [names for names in dict.fromkeys(groups) if len(names) > 1]

    def __str__(self) -> str:
        """Adds the elements that a long array doesn't show."""
        hidden = [
            f"{name} has {array.flat[position]} at {list(map(int, np.unravel_index(position, array.shape)))}"
            for name, array in self.inputs.items()
            if isinstance(array, np.ndarray)
            for position in np.flatnonzero(array)
            if position >= SHOWN
        ]
        return "; ".join([super().__str__(), *hidden])

    def fresh_inputs(self, function: FunctionLike) -> dict[str, Datum]:
        return self.inputs | self._placed()

    def _number(self, bits: Bits) -> int:
        return int(self._model.eval(bits, model_completion=True).as_signed_long())

    def _datum(self, value: Symbolic, type: Type) -> Datum:
        if isinstance(value, np.ndarray):
            return array_of([self._datum(lane, type.scalar) for lane in value.flat], value.shape, type.scalar)
        if z3.is_true(self._model.eval(value.poison, model_completion=True)):
            return self._poison
        return number_of(self._number(value.bits) % (1 << width_of(type)), type)

    def _placed(self) -> dict[str, buffers.View]:
        """The memrefs, in new buffers."""
        op, placed = self.original, {}
        for slot in dict.fromkeys(self._slots.values()):
            sharing = {name: view for name, view in self._views.items() if self._slots[name] == slot}
            first = next(iter(sharing.values()))
            length = max(self._number(_shift(it) + it.buffer.last) // it.cells(op) + 1 for it in sharing.values())
            buffer = self._buffer(first, slot << _SLOT_BITS, max(length, 0))
            for name, view in sharing.items():
                offset = self._number(_shift(view)) // view.cells(op) + self._number(view.offset)
                shape, strides = (tuple(map(self._number, it)) for it in (view.shape, view.strides))
                placed[name] = buffers.View(buffer, offset, shape, strides)
        return placed

    def _buffer(self, view: View, start: int, length: int) -> buffers.Buffer:
        op, space, scalar, lanes = self.original, view.buffer.space, view.element.scalar, lanes_of(view.element)
        if length * math.prod(lanes) > LARGEST_INPUT:
            raise TooLarge(op, f"may differ, but on an input of more than {LARGEST_INPUT} elements")
        data = filled((length, math.prod(lanes)), number_of(0, scalar), scalar).astype(object)
        count = space.cells(size_of(op, scalar))
        for address in self._reached:
            element, within = divmod(address - start, view.cells(op))
            if 0 <= element < length and within // count < data.shape[1]:
                cells = [space.initial(index_constant(address - within % count + at)) for at in range(count)]
                (padded,) = regrouped(cells, 8 * size_of(op, scalar))
                lane = Lane(resized(padded.bits, width_of(scalar)), padded.poison)
                data[element, within // count] = self._datum(lane, scalar)
        return buffers.Buffer(narrow(data.reshape(length, *lanes), scalar), view.element)
