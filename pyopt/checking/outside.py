"""Stands in for the functions that a program only declares, and records what it hands to them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyopt.checking.sampling import Sampler, cost_of
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.aggregates import lanes
from pyopt.interpreter.memory.buffers import View, contents, placed
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import spell_symbol
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import FunctionType, Type, none
from pyopt.syntax.attributes.plugin_values import PluginType

CALLS, NO_CALLS = "the list of calls to declarations", "empty"
_STEPS_PER_ARGUMENT = 20


class Seen(NamedTuple):
    """Something that can be observed from outside a function."""

    type: Type
    value: Datum


def observe(op: Op, type: Type, value: Datum) -> Seen:
    """A value in a form that two runs can compare: a scalar or an array, which holds no part of either run's IR."""
    if isinstance(type.scalar, PluginType):
        raise Unsupported(op, f"hands out a '{type}', whose values can't be compared")
    if isinstance(value, Op):
        return Seen(type, spell_symbol(symbol_name(value) or ""))
    value = contents(op, value)
    return Seen(type, np.fromiter(_scalars(value), object) if isinstance(value, tuple) else value)


def _scalars(aggregate: Datum) -> list[Datum]:
    if isinstance(aggregate, tuple):
        return [scalar for member in aggregate for scalar in _scalars(member)]
    return lanes(aggregate)


class Outside:
    """A callee reads all of its arguments, overwrites its buffers and gives made-up results.

    What it makes up depends only on the trial and on the number of earlier calls.
    """

    def __init__(self, sampler: Sampler) -> None:
        self._sampler = sampler
        self._callees: list[str] = []
        self._arguments: dict[str, Seen] = {}

    def __call__(self, call: Op, callee: Op, frame: Frame) -> Sequence[Datum]:
        name = spell_symbol(symbol_name(callee) or "")
        self._callees.append(name)
        number = len(self._callees)
        sampler = self._sampler.apart(f"call {number}")
        arguments = [operand for operand in call.operands if not isinstance(operand.type, FunctionType)]
        for position, argument in enumerate(arguments):
            given = observe(call, argument.type, frame[argument])
            self._arguments[f"argument {position} of call {number}, to {name},"] = given
            frame.machine.spend(call, _STEPS_PER_ARGUMENT + cost_of(np.size(given.value)))
        for argument in arguments:
            if isinstance(view := frame[argument], View) and not view.buffer.is_constant:
                view.write_all(call, frame.stamp, sampler.of_type(call, argument.type, view.shape))
        return [placed(call, result.type, sampler.input(call, result)) for result in call.results]

    def trace(self) -> dict[str, Seen]:
        return {CALLS: Seen(none, " ".join(self._callees) or NO_CALLS), **self._arguments}
