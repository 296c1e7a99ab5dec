"""Runs one function of a file on a device, for `pyopt-run`."""

import os
import sys
from collections.abc import Mapping, Sequence

import numpy as np

from pyopt.dialects import gpu
from pyopt.driver.arguments import file_dtype, npy_bytes, read_input
from pyopt.driver.checking import read_roots
from pyopt.driver.devices import TARGETS, run_on_target
from pyopt.driver.output import write_output
from pyopt.driver.settings import Settings
from pyopt.editions import using_edition
from pyopt.interpreter.bindings import bindings_of
from pyopt.interpreter.comparison import functions_by_name
from pyopt.interpreter.comparison.grids import grid_for
from pyopt.interpreter.comparison.outside import contents, placed
from pyopt.interpreter.functions import run_function
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.shaped import MemRefType
from pyopt.support.diagnostics import UsageError, did_you_mean, plural
from pyopt.support.source import to_bytes
from pyopt.syntax.functions import FunctionLike


def _interpret(function: FunctionLike, inputs: Mapping[str, Datum]) -> tuple[Sequence[Datum], Sequence[Datum]]:
    """Takes the arguments and then the bindings, by name. Gives the results, and each input as it is afterwards."""
    machine = Machine(on_progress=_show_progress if sys.stderr and sys.stderr.isatty() else None)
    machine.globals.update(inputs.items())
    values = list(inputs.values())
    grid = grid_for(function, function, values, trial=2)  # in that trial, what is not recorded is 1
    try:
        results = run_function(function, values[: len(function.signature.inputs)], machine, grid)
    finally:
        if machine.on_progress:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
    return results, values


def _show_progress(steps: int) -> None:
    print(f"\rrunning: {steps:,} steps", end="", file=sys.stderr, flush=True)


def run_file(
    path: str,
    name: str | None,
    device: str,
    texts: Sequence[str],
    folder: str | None,
    options: str = "",
    benchmark: bool = False,
) -> None:
    """`options` are those of the device's pipeline."""
    if device != "interpreter" and device not in TARGETS:
        raise UsageError(f"there is no device '{device}'; there are: interpreter, {', '.join(TARGETS)}")
    if device == "interpreter" and (options or benchmark):
        raise UsageError("--pipeline-options and --benchmark need a --device other than the interpreter")
    roots, edition = read_roots(path, Settings())
    function = _choose(functions_by_name(*roots), name)
    types = {f"argument {position}": type for position, type in enumerate(function.signature.inputs)}
    types |= {key: binding.type for key, binding in bindings_of(function).items()}
    if len(texts) != len(types):
        missing = "".join(f"; {key} ('{type}') has none" for key, type in list(types.items())[len(texts) :][:1])
        raise UsageError(f"@{function.sym_name} takes {plural(len(types), 'argument')}, but got {len(texts)}{missing}")
    inputs = {
        key: placed(function, type, read_input(key, type, text))
        for (key, type), text in zip(types.items(), texts, strict=True)
    }
    if device == "interpreter":
        with using_edition(edition):
            (results, after), timing = _interpret(function, inputs), ""
    else:
        results, after, timing = run_on_target(TARGETS[device], function, list(inputs.values()), options, benchmark)
    outputs = {f"result{at}": pair for at, pair in enumerate(zip(function.signature.results, results, strict=False))}
    for position, (type, view) in enumerate(zip(types.values(), after, strict=True)):
        if isinstance(type, MemRefType) and not (isinstance(view, View) and view.buffer.is_freed):
            outputs[f"arg{position}"] = type, view
    arrays = {}
    for key, (type, value) in outputs.items():
        if poison := first_poison(data := contents(function, value)):
            raise poison.reaching(function)
        arrays[key] = np.asarray(data, file_dtype(type.scalar.scalar))
    if folder:
        os.makedirs(folder, exist_ok=True)
        for key, array in arrays.items():
            write_output(os.path.join(folder, f"{key}.npy"), npy_bytes(array))
    write_output(
        "-", to_bytes("".join(f"{key}: {outputs[key][0]} = {array!s}\n" for key, array in arrays.items()) + timing)
    )


def _choose(functions: Mapping[str, FunctionLike], name: str | None) -> FunctionLike:
    if name is None:
        matching = [it for it in functions.values() if it.is_public] or list(functions.values())
        if hosts := [it for it in matching if it.walk(gpu.LaunchFunc)]:  # and not the kernels that they launch
            matching = [it for it in matching if it.parent_op is hosts[0].parent_op]
    else:
        name = name.removeprefix("@")
        matching = [it for path, it in functions.items() if name in (it.sym_name, path[1:])]
    if len(matching) == 1:
        return matching[0]
    if name and not matching:
        raise UsageError(f"there is no function @{name} with a body{did_you_mean('@' + name, functions)}")
    raise UsageError(f"choose a function with --function; the file defines: {', '.join(functions) or 'none'}")
