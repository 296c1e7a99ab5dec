"""Meanings that are written outside pyopt: functions of plain numbers, arrays, buffers and callable regions."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from types import EllipsisType
from typing import Any

import numpy as np

from pyopt.interpreter.calling.exchange import can_leave, to_datum, to_python
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import declare_for_kind
from pyopt.interpreter.memory.buffers import View, placed
from pyopt.interpreter.memory.shaped import charge
from pyopt.interpreter.values import Array, Datum, check_size, first_poison, lanes_of
from pyopt.ir.graph import Region
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, compatible_shapes
from pyopt.ir.tables import annotated_classes
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import Type
from pyopt.support.diagnostics import plural


def add_meaning(function: Callable[..., object]) -> None:
    for kind in annotated_classes(function):
        declare_for_kind(kind, lambda op, frame: _Call(function, op, frame).run())


class _Call:
    """One run of an op. The plug-in's function gets its operands, and then a callable for each of its regions."""

    def __init__(self, function: Callable[..., object], op: Op, frame: Frame) -> None:
        self.function, self.op, self.frame = function, op, frame

    def run(self) -> Datum:
        op, operands = self.op, self.frame.all(self.op.operands)
        if op.successors:
            raise Unsupported(op, "is a branch, which a plug-in's meaning can't be")
        if op.has(Elementwise) and op.operands and op.results:
            results = self._apply_by_element(operands)
        else:
            results = self._apply(operands, op.operand_types, op.result_types)
        return results[0] if [field.arity for field in op.declaration.results] == ["one"] else results

    def _apply_by_element(self, operands: Sequence[Datum]) -> Sequence[Datum]:
        op, has_one_result = self.op, len(self.op.results) == 1
        if any(isinstance(type, MemRefType) for type in op.operand_types + op.result_types):
            raise Unsupported(op, "works element by element, so its meaning can't have memrefs")
        inputs, outputs = [type.scalar for type in op.operand_types], [type.scalar for type in op.result_types]

        def on_scalars(*scalars: Datum) -> Datum:
            results = self._apply(scalars, inputs, outputs)
            return results[0] if has_one_result else results

        results = elementwise(op, on_scalars)(*operands)
        return [results] if has_one_result else list(results)

    def _apply(self, operands: Sequence[Datum], inputs: Sequence[Type], outputs: Sequence[Type]) -> tuple[Datum, ...]:
        op, name = self.op, self.function.__name__
        _check_types(op, [*inputs, *outputs])
        regions = [partial(self._run_region, region) if region.blocks else None for region in op.regions]
        answer = self.function(op, *map(self._to_python, operands, inputs), *regions)
        answers = [answer] if len(outputs) == 1 else [] if answer is None else answer
        if not isinstance(answers, list | tuple) or len(answers) != len(outputs):
            raise op.error(f"has {plural(len(outputs), 'result')}, for which {name} gave {answer!r}")
        try:
            return tuple(map(self._to_datum, answers, outputs))
        except ValueError as reason:
            raise op.error(f"got a wrong result from {name}: {reason}") from None

    def _run_region(self, region: Region, *arguments: object) -> object:
        """Gives what the region's terminator has: a value, a tuple of several, or `None`."""
        types, exits = region.entry.argument_types, [it.terminator for it in region.blocks if not it.successors]
        if len(exits) != 1:
            raise Unsupported(self.op, "has a region without exactly one exit, which a plug-in's meaning can't run")
        _check_types(self.op, [*types, *exits[0].operand_types])
        if len(arguments) != len(types):
            raise TypeError(f"the region takes {plural(len(types), 'argument')}, but got {len(arguments)}")
        for meeting in self.frame.run(region, list(map(self._to_datum, arguments, types))):
            raise Unsupported(meeting.op, "waits for other invocations, which it can't do inside a plug-in's op")
        yielded = tuple(self._to_python(self.frame[value], value.type) for value in exits[0].operands)
        return yielded[0] if len(yielded) == 1 else yielded or None

    def _to_python(self, datum: Datum, type: Type) -> object:
        return _Buffer(self.op, self.frame, datum) if isinstance(datum, View) else _defined(self.op, datum, type)

    def _to_datum(self, value: object, type: Type) -> Datum:
        """For a memref, a buffer stays the same memory, and an array goes into a new one."""
        if not isinstance(value, _Buffer):
            return placed(self.op, type, to_datum(value, type))
        match type:
            case MemRefType(shape, element) if element is value.element and compatible_shapes(shape, value.shape):
                return value.view
        raise ValueError(f"{value!r} is no '{type}'")


def _check_types(op: Op, types: Sequence[Type]) -> None:
    for type in types:
        if not can_leave(type):
            raise Unsupported(op, f"has a '{type}', which a plug-in's meaning can't take or give")


def _defined(op: Op, datum: Datum, type: Type) -> object:
    if first_poison(datum):
        raise Unsupported(op, "gets poison, which a plug-in's meaning can't take")
    return to_python(datum, type)


class _Buffer:
    """A `declare.Buffer`. Only the elements that are indexed count as accessed, so races and poison are exact."""

    __iter__ = None  # Python would otherwise iterate by index, until that is out of bounds

    def __init__(self, op: Op, frame: Frame, view: View) -> None:
        self.op, self.frame, self.view = op, frame, view
        self.shape, self.element = view.shape, view.buffer.element

    def __getitem__(self, key: Any) -> object:
        where, type = self._locate(key)
        return _defined(self.op, self.view.buffer.read(self.op, self.frame.stamp, where), type)

    def __setitem__(self, key: Any, value: Any) -> None:
        where, type = self._locate(key)
        array = value if isinstance(value, np.ndarray) else np.array(value, object)
        spread = np.broadcast_to(array, np.shape(where) + lanes_of(self.element))
        self.view.buffer.write(self.op, self.frame.stamp, where, to_datum(spread, type))

    def __repr__(self) -> str:
        return f"<buffer of {list(self.shape)} '{self.element}'>"

    def _locate(self, key: Any) -> tuple[int | Array, Type]:
        """The addresses that an index names, and the type of all that is there."""
        indices = key if isinstance(key, tuple) else (key,)
        if len(indices) == len(self.shape) and all(isinstance(index, int | np.integer) for index in indices):
            self.frame.machine.spend(self.op, 1)
            return self.view.address(self.op, list(map(int, indices))), self.element
        positions = [index for index in indices if not isinstance(index, slice | EllipsisType | None)]
        if any(np.any(np.less(index, 0)) for index in positions):
            raise Undefined(self.op, "is out of bounds: an index is negative")
        try:
            where = np.asarray(self._addresses[key])
        except IndexError as reason:
            raise Undefined(self.op, f"is out of bounds: {reason}") from None
        charge(self.op, self.frame, where.size)
        return where, TensorType(where.shape, self.element)

    @cached_property
    def _addresses(self) -> Array:
        check_size(self.op, self.shape)
        return self.view.addresses()
