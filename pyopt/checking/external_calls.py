"""Stands in for the functions that a program only declares, and records what it hands to them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.checking.sampling import Sampler, cost_of
from pyopt.checking.signatures import bufferized
from pyopt.conversions.llvm.c_interface import WRAPPER_PREFIX
from pyopt.dialects.func.bufferization import ACCESS
from pyopt.interpreter.calling.abi import received_arguments, return_results
from pyopt.interpreter.calling.exchange import can_compare
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.memory.aggregates import lanes
from pyopt.interpreter.memory.buffers import View, contents, placed
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import Attribute, StringAttr, spell_symbol
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import FunctionType, Type, none

CALLS, NOTHING = "the list of calls to declarations", "empty"
_STEPS_PER_ARGUMENT = 20


class Seen(NamedTuple):
    """Something that can be observed from outside a function."""

    type: Type
    value: Datum


def observe(op: Op, type: Type, value: Datum) -> Seen:
    """A value in a form that two runs can compare: a scalar or an array, which holds no part of either run's IR."""
    if not can_compare(type):
        raise Unsupported(op, f"hands out a '{type}', whose values can't be compared without a method 'same_values'")
    if isinstance(value, Op):
        return Seen(type, spell_symbol(symbol_name(value) or ""))
    value = contents(op, value)
    return Seen(type, np.fromiter(_scalars(value), object) if isinstance(value, tuple) else value)


def _scalars(aggregate: Datum) -> list[Datum]:
    if isinstance(aggregate, tuple):
        return [scalar for member in aggregate for scalar in _scalars(member)]
    return lanes(aggregate)


class ExternalCalls:
    """A callee reads all of its arguments, overwrites its buffers and gives made-up results.

    What it makes up depends only on the trial and on the number of earlier calls. `declared` has the declarations of
    the original by name: in terms of those, a call looks the same after bufferization and after a lowering.
    """

    def __init__(self, sampler: Sampler, declared: Mapping[str, FunctionLike]) -> None:
        self._sampler, self._declared = sampler, declared
        self._callees: list[str] = []
        self._arguments: dict[str, Seen] = {}

    def __call__(self, call: Op, callee: FunctionLike, given: Sequence[Datum], frame: Frame) -> Running[list[Datum]]:
        names = callee.sym_name, callee.sym_name.removeprefix(WRAPPER_PREFIX)
        original = next((self._declared[name] for name in names if name in self._declared), callee)
        signature = bufferized(original.signature, callee)
        if not signature or len(given) != len(callee.signature.inputs):
            raise Unsupported(call, "has arguments or results that don't correspond to the original declaration")
        self._callees.append(spell_symbol(original.sym_name))
        arguments = yield from received_arguments(call, callee, signature, given, frame)
        self._read(call, original, arguments, frame)
        self._overwrite(call, original, arguments, frame)
        sampler = self._sampler.apart(f"call {len(self._callees)}")
        made = [sampler.any_value(call, type) for type in original.signature.results]
        results = [placed(call, type, value) for type, value in zip(signature.results, made, strict=True)]
        for view in results:
            if isinstance(view, View):
                frame.machine.note_allocation(call, view.buffer)
        return (yield from return_results(call, callee, signature, given, results, frame))

    def _read(self, call: Op, original: FunctionLike, arguments: Sequence[Datum], frame: Frame) -> None:
        for position, (type, value) in enumerate(zip(original.signature.inputs, arguments, strict=True)):
            if isinstance(type, FunctionType) or not _may(original, position, "read"):
                continue
            seen = observe(call, type, value)
            if isinstance(value, Pointer | tuple) and any(isinstance(it, Pointer) for it in _scalars(value)):
                raise Unsupported(call, "passes a pointer to a declaration, and nothing says what it points to")
            self._arguments[f"argument {position} of call {len(self._callees)}, to {self._callees[-1]},"] = seen
            frame.machine.spend(call, _STEPS_PER_ARGUMENT + cost_of(np.size(seen.value)))

    def _overwrite(self, call: Op, original: FunctionLike, arguments: Sequence[Datum], frame: Frame) -> None:
        for position, (type, view) in enumerate(zip(original.signature.inputs, arguments, strict=True)):
            if isinstance(view, View) and not view.buffer.allocation.is_constant and _may(original, position, "write"):
                sampler = self._sampler.apart(f"argument {position} of call {len(self._callees)}")
                view.write_all(call, frame.stamp, sampler.any_value(call, TensorType(view.shape, type.scalar)))

    def trace(self) -> dict[str, Seen]:
        return {CALLS: Seen(none, " ".join(self._callees) or NOTHING), **self._arguments}


def _may(declaration: FunctionLike, position: int, access: str) -> bool:
    stated = argument_attribute(declaration, position, ACCESS)
    return not isinstance(stated, StringAttr) or access in stated.value.split("-")


def argument_attribute(function: FunctionLike, position: int, name: str) -> Attribute | None:
    return function.arg_attrs[position].get(name) if function.arg_attrs else None
