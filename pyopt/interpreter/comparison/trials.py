"""Runs one version of a function on one set of inputs, and records all that a caller could see."""

from collections.abc import Mapping, Sequence

import numpy as np

from pyopt.dialects import memref
from pyopt.interpreter.abi import run_as
from pyopt.interpreter.bindings import bindings_of
from pyopt.interpreter.comparison.grids import grid_for
from pyopt.interpreter.comparison.outside import Outside, Seen, contents, placed
from pyopt.interpreter.comparison.sampling import Sampler, cost_of
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Datum, constant_value
from pyopt.ir.elements import DenseAttr
from pyopt.syntax.functions import FunctionLike


class Trial:
    def __init__(self, original: FunctionLike, sampler: Sampler) -> None:
        self.original, self.sampler = original, sampler
        arguments = {f"argument {it.index}": it for it in original.body.arguments[: len(original.signature.inputs)]}
        bindings = bindings_of(original)
        self.types = {name: it.type for name, it in arguments.items()} | {
            name: it.type for name, it in bindings.items()
        }
        self.inputs = {name: sampler.input(original, value) for name, value in arguments.items()}
        self.inputs |= {name: sampler.binding(original, binding) for name, binding in bindings.items()}

    @property
    def has_empty_input(self) -> bool:
        return any(isinstance(value, np.ndarray) and not value.size for value in self.inputs.values())

    def run(self, function: FunctionLike, machine: Machine, globals: Mapping[str, memref.Global]) -> dict[str, Seen]:
        """The results, the calls to declarations, and what is left in buffers and in `globals`."""
        signature = self.original.signature
        given = {name: placed(function, type, self.inputs[name]) for name, type in self.types.items()}
        machine.outside = outside = Outside(self.sampler)
        machine.globals.update(given.items())
        machine.spend(function, sum(cost_of(np.size(value)) for value in self.inputs.values()))
        inputs: Sequence[Datum] = list(given.values())
        grid = grid_for(function, self.original, inputs, self.sampler.trial)
        results = run_as(signature, function, inputs[: len(signature.inputs)], machine, grid)
        seen = outside.trace() | {
            f"result {position}": Seen(type, contents(function, result))
            for position, (type, result) in enumerate(zip(signature.results, results, strict=False))
        }
        for name, view in given.items():
            if isinstance(view, View) and not view.buffer.is_freed:
                seen[name] = Seen(self.types[name], view.read_all(function, None))
        for name, definition in globals.items():
            if definition in machine.globals:
                seen[f"global @{name}"] = Seen(definition.type, contents(function, machine.globals[definition]))
            elif isinstance(definition.initial_value, DenseAttr):
                seen[f"global @{name}"] = Seen(definition.type, constant_value(definition, definition.initial_value))
        return seen
