"""The CPU device gives the interpreter's bits on generated programs. `CPU_PROGRAMS=200` searches harder."""

import os

import numpy as np
import pytest
from support import programs
from support.reading import function_named, read
from support.running import defined_outcome, spelled

from pyopt.interpreter.memory.buffers import contents, placed
from pyopt.ir.shaped import MemRefType
from pyopt.support.diagnostics import UsageError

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


@pytest.mark.parametrize(("shape", "element"), [((4096,), "f32"), ((2048,), "i1"), ((2, 3), "bf16"), ((3,), "i64")])
def test_vectors_pass_in_and_out(shape, element):
    type = f"vector<{'x'.join(map(str, shape))}x{element}>"
    text = f"func.func @f(%v: {type}, %n: i8) -> ({type}, i8) {{ return %v, %n : {type}, i8 }}"
    lanes = np.random.default_rng(0).integers(2 if element == "i1" else 100, size=shape)
    vector, number = on_cpu(function_named(read(text), "f"), [lanes.astype(float if "f" in element else int), -3])
    assert np.array_equal(vector, lanes) and number == -3


@pytest.mark.parametrize("signature", ["(%v: vector<2xi128>)", "(%v: i128)"])
def test_numbers_that_no_slot_holds_are_refused(signature):
    function = function_named(read(f"func.func @f{signature} {{ return }}"), "f")
    with pytest.raises(UsageError, match="can't pass 'i128'"):
        on_cpu(function, [np.array([1, 2], object) if "vector" in signature else 1])
