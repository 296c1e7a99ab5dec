"""Calls a function of a module on Python's numbers and NumPy's arrays."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pyopt.interpreter.exchange import dtype_of, to_datum, to_python
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.functions import run_function
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.support.diagnostics import UsageError, did_you_mean, plural
from pyopt.syntax.functions import FunctionLike


def call(module: Op, name: str, given: Sequence[object], step_limit: int | None) -> object:
    function = _find(module, name)
    signature = function.function_type
    if len(given) != len(signature.inputs):
        raise UsageError(f"@{name} takes {plural(len(signature.inputs), 'argument')}, but got {len(given)}")
    arguments = [_argument(function, at, *pair) for at, pair in enumerate(zip(given, signature.inputs, strict=True))]
    buffers = [
        (array, view, type)
        for array, view, type in zip(given, arguments, signature.inputs, strict=True)
        if isinstance(array, np.ndarray) and isinstance(view, View)
    ]
    if any(np.shares_memory(first[0], second[0]) for first, second in combinations(buffers, 2)):
        raise UsageError(f"the arrays for the memrefs of @{name} overlap")
    results = run_function(function, arguments, Machine(step_limit))
    answers = [_answer(function, result, type) for result, type in zip(results, signature.results, strict=True)]
    for array, contents in [(array, _answer(function, view, type)) for array, view, type in buffers]:
        if array.flags.writeable:
            array[...] = contents
        elif array.tobytes() != np.asarray(contents).tobytes():
            raise UsageError(f"@{name} changes a memref whose array is read-only")
    return answers[0] if len(answers) == 1 else tuple(answers) or None


def _find(module: Op, name: str) -> FunctionLike:
    defined = [function for function in module.walk(FunctionLike) if function.body.blocks]
    found = [function for function in defined if function.sym_name == name]
    if not found:
        hint = did_you_mean(name, [function.sym_name for function in defined])
        raise UsageError(f"the module defines no function '{name}'{hint}")
    outermost = [function for function in found if function.parent_op is module] or found
    if len(outermost) > 1:
        raise UsageError(f"several nested modules define a function '{name}'")
    return outermost[0]


def _argument(function: FunctionLike, position: int, value: object, type: Type) -> Datum:
    try:
        datum = to_datum(value, type)
        if not isinstance(type, MemRefType):
            return datum
        if not isinstance(value, np.ndarray) or value.dtype != dtype_of(type):
            raise ValueError(f"'{type}' changes in place, so it takes a NumPy array of {dtype_of(type)}")
    except ValueError as reason:
        raise UsageError(f"argument {position} of @{function.sym_name}: {reason}") from None
    if type.layout and not type.strided:
        raise Unsupported(function, f"takes '{type}', whose layout has no strides")
    return View.holding(function, datum, type.element, type.strided if type.layout else None)


def _answer(function: FunctionLike, datum: Datum, type: Type) -> object:
    datum = datum.read_all(function, None) if isinstance(datum, View) else datum
    if poison := first_poison(datum):
        raise poison.reaching(function)
    try:
        return to_python(datum, type)
    except ValueError as reason:
        raise Unsupported(function, f"has a result that can't leave the interpreter: {reason}") from None
