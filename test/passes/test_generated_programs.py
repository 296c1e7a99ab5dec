"""Every pass keeps the meaning of generated programs. `PROGRAMS_PER_PASS=200` searches harder."""

import os

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from support import programs
from support.reading import read
from support.transforming import after, defined_outcome, function_named, outcome, spelled

from pyopt.passes import pass_names

# What makes a pass do its work on these programs, where its name alone doesn't. `exact` turns off the
# differences that some passes have on purpose, to match mlir-opt.
PIPELINES = {
    "convert-gpu-to-nvvm": ["convert-linalg-to-loops", "lower-affine", "convert-scf-to-cf", "convert-gpu-to-nvvm"],
    "convert-scf-to-cf": ["lower-affine", "convert-scf-to-cf"],
    "convert-vector-reduction-to-spirv-dot-prod": ["convert-vector-reduction-to-spirv-dot-prod exact=true"],
    "convert-vector-to-spirv": ["convert-vector-to-spirv exact=true"],
    "iree-codegen-convert-to-gpu": ["linalg-generalize-named-ops", "iree-codegen-convert-to-gpu"],
    "map-parallel-loops-to-workgroups": ["convert-linalg-to-parallel-loops", "map-parallel-loops-to-workgroups"],
    "tile-to-workgroups": ["outline-dispatches", "tile-to-workgroups"],
    "tile-to-invocations": ["outline-dispatches", "tile-to-workgroups", "tile-to-invocations"],
    "tile": ["tile sizes=2,3"],
}
GRID_PASSES = ("iree-codegen-convert-to-gpu", "map-parallel-loops-to-workgroups")
KERNEL_PASSES = (
    "linalg-to-kernels-pipeline",
    "linalg-to-spirv-pipeline",
    "outline-dispatches",
    "tile",
    "tile-to-invocations",
    "tile-to-workgroups",
)

# Without the narrow types, values are widened, and that rounds and wraps differently.
TARGET = (
    "#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Float16, Float64], []>, #spirv.resource_limits<>>"
)


def programs_for(name, seed):
    """Those that the pass doesn't refuse."""
    kind = "memref" if name in (*GRID_PASSES, "convert-gpu-to-nvvm") or seed % 2 else "tensor"
    if name in (*GRID_PASSES, *KERNEL_PASSES):
        return [programs.kernel(seed, kind)]
    return [programs.function(seed, flat_vectors=name == "convert-gpu-to-nvvm"), programs.kernel(seed, kind)]


def in_context(name, text):
    return (
        f"gpu.module @device {{\n{text}}}"
        if "nvvm" in name
        else f"module attributes {{spirv.target_env = {TARGET}}} {{\n{text}}}"
    )


@pytest.mark.parametrize("name", pass_names())
@settings(
    max_examples=int(os.environ.get("PROGRAMS_PER_PASS", "6")),
    derandomize=True,
    deadline=None,
    database=None,
    phases=["generate"],  # a smaller seed doesn't give a smaller program
    suppress_health_check=list(HealthCheck),
)
@given(seed=st.integers(0, 2**32))
def test_a_pass_keeps_the_meaning(name, seed):
    for program in programs_for(name, seed):
        text = in_context(name, program.text)
        original = function_named(read(text), program.name)
        expected = defined_outcome(original, program.inputs)
        assume(expected is not None)
        changed = function_named(after(text, *PIPELINES.get(name, [name])), program.name)
        assert spelled(outcome(original.signature, changed, program.inputs)) == spelled(expected), text
