"""The CPU device gives the interpreter's bits on generated programs. `CPU_PROGRAMS=200` searches harder."""

import os

import pytest
from support import programs
from support.reading import function_named, read
from support.running import defined_outcome, spelled

from pyopt.interpreter.memory.buffers import contents, placed
from pyopt.ir.shaped import MemRefType

pytest.importorskip("llvmlite")

from pyopt.commands.run.cpu import run_on_cpu

KINDS = {
    "scalars": programs.function,
    "memrefs": lambda seed: programs.kernel(seed, "memref"),
    "tensors": lambda seed: programs.kernel(seed, "tensor"),
}


def on_cpu(function, inputs):
    types = function.signature.inputs
    arguments = [placed(function, type, value) for type, value in zip(types, inputs, strict=True)]
    results, after, _ = run_on_cpu(function, function.signature, arguments, "", False)
    changed = [value for type, value in zip(types, after, strict=True) if isinstance(type, MemRefType)]
    return [contents(function, value) for value in [*results, *changed]]


@pytest.mark.parametrize("kind", KINDS)
def test_results_have_the_interpreters_bits(kind):
    checked = 0
    for program in map(KINDS[kind], range(int(os.environ.get("CPU_PROGRAMS", "5")))):
        function = function_named(read(program.text), program.name)
        if (expected := defined_outcome(function, program.inputs)) is not None:
            assert spelled(on_cpu(function, program.inputs)) == spelled(expected), program.text
            checked += 1
    assert checked
