"""Calls a function of a module on Python's numbers and NumPy's arrays."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pyopt.checking import functions_by_name
from pyopt.interpreter.calling import calls
from pyopt.interpreter.calling.exchange import dtype_of, to_datum, to_python
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View, placed
from pyopt.interpreter.output import Console
from pyopt.interpreter.values import Array, Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.support.diagnostics import UsageError


def call(module: Op, name: str, given: Sequence[object], step_limit: int | None) -> object:
    return call_on(Machine(step_limit), calls.find_function(functions_by_name(module), name), given)


def call_on(machine: Machine, function: FunctionLike, given: Sequence[object]) -> object:
    types = calls.input_types(function)
    calls.check_input_count(function, types, len(given))
    inputs = {key: _argument(function, key, value, types[key]) for key, value in zip(types, given, strict=True)}
    buffers = [
        (array, view, type)
        for array, view, type in zip(given, inputs.values(), types.values(), strict=True)
        if isinstance(array, np.ndarray) and isinstance(view, View)
    ]
    if any(np.shares_memory(first[0], second[0]) for first, second in combinations(buffers, 2)):
        raise UsageError(f"the arrays for the memrefs of @{function.sym_name} overlap")
    machine.output = Console(lambda text: print(text, end=""))
    results = calls.call(function, inputs, machine)
    answers = [_answer(function, *pair) for pair in zip(results, function.signature.results, strict=False)]
    _write_back(function, [it for it in buffers if not it[1].buffer.is_freed])
    return answers[0] if len(answers) == 1 else tuple(answers) or None


def _argument(function: FunctionLike, key: str, value: object, type: Type) -> Datum:
    try:
        datum = to_datum(value, type)
        if isinstance(type, MemRefType) and not (isinstance(value, np.ndarray) and value.dtype == dtype_of(type)):
            raise ValueError(f"'{type}' changes in place, so it takes a NumPy array of {dtype_of(type)}")
    except (ValueError, OverflowError) as reason:
        raise UsageError(f"{key} of @{function.sym_name}: {reason}") from None
    return placed(function, type, datum)


def _answer(function: FunctionLike, datum: Datum, type: Type) -> object:
    try:
        return to_python(calls.defined_contents(function, datum), type)
    except ValueError as reason:
        raise Unsupported(function, f"has a result that can't leave the interpreter: {reason}") from None


def _write_back(function: FunctionLike, buffers: Sequence[tuple[Array, View, Type]]) -> None:
    """Changes all of the caller's arrays, or none."""
    pairs = [(array, np.asarray(_answer(function, view, type))) for array, view, type in buffers]
    changed = [(array, after) for array, after in pairs if array.tobytes() != after.tobytes()]
    if not all(array.flags.writeable for array, _ in changed):
        raise UsageError(f"@{function.sym_name} changes a memref whose array is read-only")
    for array, after in changed:
        array[...] = after
