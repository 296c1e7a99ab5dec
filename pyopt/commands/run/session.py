"""Runs one function of a file on a device, for `pyopt-run`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.checking import functions_by_name
from pyopt.commands.run.arguments import file_dtype, npy_bytes, read_input
from pyopt.commands.run.devices import TARGETS, run_on_target
from pyopt.dialects import gpu
from pyopt.driver.checking import read_roots
from pyopt.driver.output import write_output
from pyopt.driver.settings import Settings
from pyopt.driver.terminal.progress import show_progress
from pyopt.editions import using_edition
from pyopt.interpreter.calling import calls
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View, placed
from pyopt.interpreter.values import Array, Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import to_bytes


class _Output(NamedTuple):
    name: str
    type: Type
    array: Array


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
    functions = functions_by_name(*roots)
    function = _obvious_choice(functions) if name is None else calls.find_function(functions, name)
    types = calls.input_types(function)
    calls.check_input_count(function, types, len(texts))
    inputs = {
        key: placed(function, type, read_input(key, type, text))
        for (key, type), text in zip(types.items(), texts, strict=True)
    }
    after: Sequence[Datum] = list(inputs.values())  # the interpreter changes their buffers in place
    if device == "interpreter":
        with using_edition(edition):
            results, timing = _interpret(function, inputs), ""
    else:
        results, after, timing = run_on_target(TARGETS[device], function, after, options, benchmark)
    outputs = _outputs(function, results, zip(types.values(), after, strict=True))
    if folder:
        os.makedirs(folder, exist_ok=True)
        for output in outputs:
            write_output(os.path.join(folder, f"{output.name}.npy"), npy_bytes(output.array))
    write_output("-", to_bytes("".join(f"{it.name}: {it.type} = {it.array!s}\n" for it in outputs) + timing))


def _obvious_choice(functions: Mapping[str, FunctionLike]) -> FunctionLike:
    """The only public function, not counting the kernels that it launches."""
    candidates = [it for it in functions.values() if it.is_public] or list(functions.values())
    if hosts := [it for it in candidates if it.walk(gpu.LaunchFunc)]:
        candidates = [it for it in candidates if it.parent_op is hosts[0].parent_op]
    if len(candidates) != 1:
        raise UsageError(f"choose a function with --function; the file defines: {', '.join(functions) or 'none'}")
    return candidates[0]


def _interpret(function: FunctionLike, inputs: Mapping[str, Datum]) -> Sequence[Datum]:
    machine = Machine(on_progress=lambda steps: show_progress(f"running: {steps:,} steps"))
    try:
        return calls.call(function, inputs, machine)
    finally:
        show_progress("")


def _outputs(function: FunctionLike, results: Sequence[Datum], inputs: Iterable[tuple[Type, Datum]]) -> list[_Output]:
    """The results, and the memrefs among the inputs that were not freed."""
    values = {f"result{at}": pair for at, pair in enumerate(zip(function.signature.results, results, strict=False))}
    for position, (type, view) in enumerate(inputs):
        if isinstance(type, MemRefType) and not (isinstance(view, View) and view.buffer.is_freed):
            values[f"arg{position}"] = type, view
    return [
        _Output(name, type, np.asarray(calls.defined_contents(function, value), file_dtype(type.scalar.scalar)))
        for name, (type, value) in values.items()
    ]
