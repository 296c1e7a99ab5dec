"""Runs one version of a function on one set of inputs, and records all that a caller could see."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.dialects import memref
from pyopt.interpreter.abi import run_as
from pyopt.interpreter.bindings import bindings_of
from pyopt.interpreter.comparison.grids import grid_for
from pyopt.interpreter.comparison.sampling import Sampler
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Datum, constant_value
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.syntax.functions import FunctionLike


class Seen(NamedTuple):
    type: Type
    value: Datum


class Trial:
    def __init__(self, original: FunctionLike, sampler: Sampler) -> None:
        self.original, self.number = original, sampler.trial
        arguments = original.body.arguments[: len(original.signature.inputs)]
        self.parameters: dict[str, Value] = {f"argument {it.index}": it for it in arguments} | bindings_of(original)
        self.inputs = {name: sampler.input(original, value) for name, value in self.parameters.items()}

    @property
    def has_empty_input(self) -> bool:
        return any(isinstance(value, np.ndarray) and not value.size for value in self.inputs.values())

    def run(self, function: FunctionLike, machine: Machine, globals: Mapping[str, memref.Global]) -> dict[str, Seen]:
        """The results, and what is left in buffers and in `globals`."""
        signature = self.original.signature
        given = {name: placed(function, it.type, self.inputs[name]) for name, it in self.parameters.items()}
        machine.globals.update(given.items())
        machine.spend(function, sum(map(np.size, self.inputs.values())) // 20)
        inputs: Sequence[Datum] = list(given.values())
        grid = grid_for(function, self.original, inputs, self.number)
        results = run_as(signature, function, inputs[: len(signature.inputs)], machine, grid)
        seen = {
            f"result {position}": Seen(type, contents(function, result))
            for position, (type, result) in enumerate(zip(signature.results, results, strict=False))
        }
        for name, view in given.items():
            if isinstance(view, View) and not view.buffer.is_freed:
                seen[name] = Seen(self.parameters[name].type, view.read_all(function, None))
        for name, definition in globals.items():
            if definition in machine.globals:
                seen[f"global @{name}"] = Seen(definition.type, contents(function, machine.globals[definition]))
            elif isinstance(definition.initial_value, DenseAttr):
                seen[f"global @{name}"] = Seen(definition.type, constant_value(definition, definition.initial_value))
        return seen


def placed(op: Op, type: Type, value: Datum) -> Datum:
    return View.holding(op, value, type.element, type.strided) if isinstance(type, MemRefType) else value


def contents(op: Op, value: Datum) -> Datum:
    return value.read_all(op, None) if isinstance(value, View) else value
