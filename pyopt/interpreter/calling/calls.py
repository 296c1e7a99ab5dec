"""Calls a function from outside the program, on its arguments and on what its interface binds."""

from collections.abc import Mapping, Sequence

from pyopt.interpreter.calling.abi import run_as
from pyopt.interpreter.kernels.bindings import bindings_of
from pyopt.interpreter.kernels.launches import grid_for
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import contents
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.types import FunctionType, Type
from pyopt.support.diagnostics import UsageError, did_you_mean, plural


def find_function(functions: Mapping[str, FunctionLike], name: str) -> FunctionLike:
    """By its path, such as `@kernels::@main`, or else by its own name. The first `@` may be left out."""
    name = name.removeprefix("@")
    if by_path := functions.get(f"@{name}"):
        return by_path
    paths = [path for path, function in functions.items() if function.sym_name == name]
    if not paths:
        raise UsageError(f"there is no function @{name} with a body{did_you_mean(f'@{name}', functions)}")
    if len(paths) > 1:
        raise UsageError(f"several functions are called @{name}; choose from {', '.join(paths)}")
    return functions[paths[0]]


def input_types(function: FunctionLike) -> dict[str, Type]:
    """Those of the arguments and then of the bindings, by the names that messages have for them."""
    arguments = {f"argument {position}": type for position, type in enumerate(function.signature.inputs)}
    return arguments | {name: binding.type for name, binding in bindings_of(function).items()}


def check_input_count(function: FunctionLike, types: Mapping[str, Type], count: int) -> None:
    if count == len(types):
        return
    message = f"@{function.sym_name} takes {plural(len(types), 'argument')}, but got {count}"
    if count < len(types):
        name = list(types)[count]
        message += f"; {name} ('{types[name]}') has none"
    raise UsageError(message)


def call(
    function: FunctionLike,
    inputs: Mapping[str, Datum],
    machine: Machine,
    original: FunctionLike | None = None,
    extent: int = 1,
    signature: FunctionType | None = None,
) -> Sequence[Datum]:
    """Gives the results. `inputs` fit the `input_types` of the function, or of the `original` that it was made from.

    Axes of the grid that the IR leaves open get the length `extent`. If bufferization lies between the two functions,
    `signature` has the types that the inputs and results have instead.
    """
    original, values = original or function, list(inputs.values())
    machine.globals.update(inputs.items())
    signature = signature or original.signature
    is_only_bufferized = function.signature is signature is not original.signature
    grid = grid_for(function, function if is_only_bufferized else original, values, extent)
    return run_as(signature, function, values[: len(signature.inputs)], machine, grid)


def defined_contents(function: FunctionLike, output: Datum) -> Datum:
    """What a caller gets of a result or a memref argument. Poison in it is an error."""
    data = contents(function, output)
    if poison := first_poison(data):
        raise poison.reaching(function)
    return data
