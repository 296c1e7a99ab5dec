"""Every pass keeps the meaning of generated programs. `PROGRAMS_PER_PASS=200` searches harder."""

import os

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from support import programs
from support.reading import function_named, read
from support.running import defined_outcome, outcome, spelled
from support.transforming import after

from pyopt.passes import pass_names
from pyopt.support.diagnostics import CompileError

EXAMPLES = int(os.environ.get("PROGRAMS_PER_PASS", "4"))

# What makes a pass do its work on these programs, where its name alone doesn't. `exact` turns off the
# differences that some passes have on purpose, to match mlir-opt.
PIPELINES = {
    "convert-gpu-to-nvvm": ["convert-linalg-to-loops", "lower-affine", "convert-scf-to-cf", "convert-gpu-to-nvvm"],
    "convert-gpu-to-spirv": [
        "convert-linalg-to-loops",
        "fold-memref-alias-ops",
        "lower-affine",
        "convert-gpu-to-spirv",
    ],
    "convert-scf-to-cf": ["lower-affine", "convert-scf-to-cf"],
    "convert-vector-reduction-to-spirv-dot-prod": ["convert-vector-reduction-to-spirv-dot-prod exact=true"],
    "convert-vector-to-spirv": ["convert-vector-to-spirv exact=true"],
    "iree-codegen-convert-to-gpu": ["linalg-generalize-named-ops", "iree-codegen-convert-to-gpu"],
    "map-parallel-loops-to-workgroups": ["convert-linalg-to-parallel-loops", "map-parallel-loops-to-workgroups"],
    "tile-to-workgroups": ["outline-dispatches", "tile-to-workgroups"],
    "tile-to-invocations": ["outline-dispatches", "tile-to-workgroups", "tile-to-invocations"],
    "tile": ["tile sizes=2,3"],
}
DEVICE_PASSES = ("convert-gpu-to-nvvm", "convert-gpu-to-spirv")

# Without the narrow types, values are widened, and that rounds and wraps differently.
TARGET = (
    "#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Float16, Float64], []>, #spirv.resource_limits<>>"
)


def in_context(name, text):
    opening = "gpu.module @device" if name in DEVICE_PASSES else f"module attributes {{spirv.target_env = {TARGET}}}"
    return f"{opening} {{\n{text}}}"


def compare(name, program):
    """Gives whether the program was checked: it must be defined, and the pass may refuse it."""
    text = in_context(name, program.text)
    original = function_named(read(text), program.name)
    expected = defined_outcome(original, program.inputs)
    try:
        changed = function_named(after(text, *PIPELINES.get(name, [name])), program.name)
    except CompileError:
        return False
    if expected is not None:
        assert spelled(outcome(original.signature, changed, program.inputs)) == spelled(expected), text
    return expected is not None


@pytest.mark.filterwarnings("ignore:(?s).*every invocation will repeat")
@pytest.mark.parametrize("name", pass_names())
def test_a_pass_keeps_the_meaning(name):
    checked = []

    # A smaller seed doesn't give a smaller program, so there is no shrinking.
    @settings(max_examples=EXAMPLES, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def check(seed):
        function = programs.function(seed, for_device=name in DEVICE_PASSES)
        for program in (function, programs.kernel(seed, "memref"), programs.kernel(seed, "tensor")):
            checked.append(compare(name, program))

    check()
    assert any(checked), "the pass refuses every program; PIPELINES can prepare them for it"
