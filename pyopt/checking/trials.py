"""Runs one version of a function on one set of inputs, and records all that a caller could see."""

from collections.abc import Mapping

import numpy as np

from pyopt.checking.outside import Outside, Seen, observe
from pyopt.checking.sampling import Sampler, cost_of
from pyopt.dialects import memref
from pyopt.interpreter.calling.calls import call, input_types
from pyopt.interpreter.kernels.bindings import bindings_of
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View, placed
from pyopt.interpreter.values import Datum, constant_value
from pyopt.ir.elements import DenseAttr
from pyopt.ir.interfaces.functions import FunctionLike

_GRID_EXTENTS = (2, 3, 1)  # in turn, where a function doesn't record its grid


class Trial:
    def __init__(self, original: FunctionLike, sampler: Sampler) -> None:
        self.original, self.sampler = original, sampler
        self.types = input_types(original)
        arguments = original.body.arguments[: len(original.signature.inputs)]
        values = [sampler.input(original, argument) for argument in arguments]
        values += [sampler.binding(original, binding) for binding in bindings_of(original).values()]
        self.inputs = dict(zip(self.types, values, strict=True))

    @property
    def has_empty_input(self) -> bool:
        return any(isinstance(value, np.ndarray) and not value.size for value in self.inputs.values())

    def fresh_inputs(self, function: FunctionLike) -> dict[str, Datum]:
        """The inputs, with each memref in a buffer of its own."""
        return {name: placed(function, type, self.inputs[name]) for name, type in self.types.items()}

    def run(self, function: FunctionLike, machine: Machine, globals: Mapping[str, memref.Global]) -> dict[str, Seen]:
        """The results, the calls to declarations, and what is left in buffers and in `globals`."""
        given = self.fresh_inputs(function)
        machine.outside = outside = Outside(self.sampler)
        machine.spend(function, sum(cost_of(np.size(value)) for value in self.inputs.values()))
        extent = _GRID_EXTENTS[self.sampler.trial % len(_GRID_EXTENTS)]
        results = call(function, given, machine, self.original, extent)
        seen = outside.trace()
        for position, (type, result) in enumerate(zip(self.original.signature.results, results, strict=False)):
            seen[f"result {position}"] = observe(function, type, result)
        for name, view in given.items():
            if isinstance(view, View) and not view.buffer.is_freed:
                seen[name] = observe(function, self.types[name], view)
        for name, definition in globals.items():
            if definition in machine.globals:
                seen[f"global @{name}"] = observe(function, definition.type, machine.globals[definition])
            elif isinstance(definition.initial_value, DenseAttr):
                seen[f"global @{name}"] = Seen(definition.type, constant_value(definition, definition.initial_value))
        return seen
