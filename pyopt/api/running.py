"""Calls a function of a module on Python's numbers and NumPy's arrays."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pyopt.interpreter.bindings import bindings_of
from pyopt.interpreter.comparison import functions_by_name
from pyopt.interpreter.comparison.grids import grid_for
from pyopt.interpreter.comparison.outside import contents, placed
from pyopt.interpreter.exchange import dtype_of, to_datum, to_python
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.functions import run_function
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Array, Datum, first_poison
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.support.diagnostics import UsageError, did_you_mean, plural
from pyopt.syntax.functions import FunctionLike


def call(module: Op, name: str, given: Sequence[object], step_limit: int | None) -> object:
    function = _find(module, name.removeprefix("@"))
    signature, bindings = function.signature, bindings_of(function)
    types, count = [*signature.inputs, *(value.type for value in bindings.values())], len(signature.inputs)
    if len(given) != len(types):
        raise UsageError(f"@{function.sym_name} takes {plural(len(types), 'argument')}, but got {len(given)}")
    inputs = [_argument(function, at, *pair) for at, pair in enumerate(zip(given, types, strict=True))]
    buffers = [
        (array, view, type)
        for array, view, type in zip(given, inputs, types, strict=True)
        if isinstance(array, np.ndarray) and isinstance(view, View)
    ]
    if any(np.shares_memory(first[0], second[0]) for first, second in combinations(buffers, 2)):
        raise UsageError(f"the arrays for the memrefs of @{function.sym_name} overlap")
    machine = Machine(step_limit)
    machine.globals.update(zip(bindings, inputs[count:], strict=True))
    grid = grid_for(function, function, inputs, trial=2)  # in that trial, what is not recorded is 1
    results = run_function(function, inputs[:count], machine, grid)
    answers = [_answer(function, result, type) for result, type in zip(results, signature.results, strict=True)]
    _write_back(function, [it for it in buffers if not it[1].buffer.is_freed])
    return answers[0] if len(answers) == 1 else tuple(answers) or None


def _find(module: Op, name: str) -> FunctionLike:
    """By its path, such as `kernels::@main`, or else by its own name."""
    functions = functions_by_name(module)
    if by_path := functions.get(f"@{name}"):
        return by_path
    paths = [path for path, function in functions.items() if function.sym_name == name]
    if not paths:
        raise UsageError(f"there is no function @{name} with a body{did_you_mean(f'@{name}', functions)}")
    if len(paths) > 1:
        raise UsageError(f"several functions are called @{name}; choose from {', '.join(paths)}")
    return functions[paths[0]]


def _argument(function: FunctionLike, position: int, value: object, type: Type) -> Datum:
    try:
        datum = to_datum(value, type)
        if isinstance(type, MemRefType) and not (isinstance(value, np.ndarray) and value.dtype == dtype_of(type)):
            raise ValueError(f"'{type}' changes in place, so it takes a NumPy array of {dtype_of(type)}")
    except (ValueError, OverflowError) as reason:
        raise UsageError(f"argument {position} of @{function.sym_name}: {reason}") from None
    return placed(function, type, datum)


def _answer(function: FunctionLike, datum: Datum, type: Type) -> object:
    if poison := first_poison(datum := contents(function, datum)):
        raise poison.reaching(function)
    try:
        return to_python(datum, type)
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
