"""Runs one function of a file on a device, for `pyopt-run`."""

import importlib.util
import os
from collections.abc import Iterable, Mapping, Sequence
from types import ModuleType
from typing import NamedTuple

import numpy as np

from pyopt.checking import functions_by_name
from pyopt.commands.run.arguments import file_dtype, npy_bytes, read_input
from pyopt.commands.run.devices import run_on_device
from pyopt.dialects import llvm
from pyopt.driver.checking import read_roots
from pyopt.driver.devices import TARGETS, choose_function
from pyopt.driver.output import protecting, require_no_input, show, write_output
from pyopt.driver.settings import Settings
from pyopt.driver.terminal.progress import show_progress
from pyopt.editions import using_edition
from pyopt.interpreter.calling import calls
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View, placed
from pyopt.interpreter.output import Console
from pyopt.interpreter.values import Array, Datum
from pyopt.ir.attributes import TypeAttr
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import FunctionType, ScalarType, Type
from pyopt.passes.record_signatures import SIGNATURE
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import to_bytes

_Typed = Iterable[tuple[Type, Datum]]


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
    per_kernel: bool = False,
) -> None:
    """`options` are those of the device's pipeline."""
    if device not in ("interpreter", "cpu", *TARGETS):
        raise UsageError(f"there is no device '{device}'; there are: interpreter, cpu, {', '.join(TARGETS)}")
    if device == "interpreter" and (options or benchmark):
        raise UsageError("--pipeline-options and --benchmark need a --device other than the interpreter")
    if per_kernel and not (benchmark and device in TARGETS):
        raise UsageError(f"--per-kernel needs --benchmark, and one of the devices {', '.join(TARGETS)}")
    roots, edition = read_roots(path, Settings())
    functions = functions_by_name(*roots)
    function = choose_function(functions, name, "with --function")
    signature = _source_signature(function) if device == "cpu" else function.signature
    types = calls.input_types(function)
    if device == "cpu":
        types = {f"argument {position}": type for position, type in enumerate(signature.inputs)}
    calls.check_input_count(function, types, len(texts))
    inputs = {
        key: placed(function, type, read_input(key, type, text))
        for (key, type), text in zip(types.items(), texts, strict=True)
    }
    after: Sequence[Datum] = list(inputs.values())  # a run changes their buffers in place
    if device == "interpreter":
        with using_edition(edition):
            results, timing = _interpret(function, inputs), ""
    elif device == "cpu":
        with using_edition(edition):
            results, after, timing = _cpu().run_on_cpu(function, signature, after, options, benchmark)
    else:
        with using_edition(edition):
            results, timing = run_on_device(device, function, inputs, options, benchmark, per_kernel)
    outputs = _outputs(function, zip(signature.results, results, strict=False), zip(types.values(), after, strict=True))
    if folder:
        os.makedirs(folder, exist_ok=True)
        files = {os.path.join(folder, f"{output.name}.npy"): output.array for output in outputs}
        with protecting(path, *[text for text in texts if text.endswith(".npy")]):
            for file in files:
                require_no_input(file, "each saved array")
        for file, array in files.items():
            write_output(file, npy_bytes(array))
    write_output("-", to_bytes("".join(f"{it.name}: {it.type} = {it.array!s}\n" for it in outputs) + timing))


def _source_signature(function: FunctionLike) -> FunctionType:
    """The type that the function had before it was lowered, if that is noted."""
    match function.attributes.get(SIGNATURE):
        case TypeAttr(value=FunctionType() as signature):
            return signature
    results = function.signature.results
    if len(results) == 1 and isinstance(results[0], llvm.StructType):  # several results
        results = results[0].members or ()
    if isinstance(function, llvm.Func) and not all(
        isinstance(it.scalar, ScalarType) for it in (*function.signature.inputs, *results)
    ):
        advice = "run --record-signatures before the lowering, as --lower-to-llvm-pipeline does"
        raise function.error(f"has pointers or arrays in its type, which don't say what they stand for; {advice}")
    return FunctionType(function.signature.inputs, results)


def _cpu() -> ModuleType:
    """Loads LLVM, which only this device needs."""
    if not importlib.util.find_spec("llvmlite"):
        raise UsageError("--device cpu needs llvmlite; install it with `pip install 'pyopt-mlir[cpu]'`")
    return importlib.import_module("pyopt.commands.run.cpu")


def _interpret(function: FunctionLike, inputs: Mapping[str, Datum]) -> Sequence[Datum]:
    machine = Machine(on_progress=lambda steps: show_progress(f"running: {steps:,} steps"))
    machine.output = Console(show)
    try:
        return calls.call(function, inputs, machine)
    finally:
        show_progress("")


def _outputs(function: FunctionLike, results: _Typed, inputs: _Typed) -> list[_Output]:
    """The results, and the memrefs among the inputs that were not freed."""
    values = {f"result{at}": pair for at, pair in enumerate(results)}
    for position, (type, view) in enumerate(inputs):
        if isinstance(type, MemRefType) and not (isinstance(view, View) and view.buffer.is_freed):
            values[f"arg{position}"] = type, view
    return [
        _Output(name, type, np.asarray(calls.defined_contents(function, value), file_dtype(type.scalar.scalar)))
        for name, (type, value) in values.items()
    ]
