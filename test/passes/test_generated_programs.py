"""Every pass changes some program, and keeps its meaning. `PROGRAMS_PER_PASS=200` searches harder.

The programs are generated. A pass that finds no work in them gets the inputs of its own lit tests too.
"""

import os
import re
from functools import cache

import pytest
from support import programs
from support.reading import TESTS
from support.transforming import after, steps_of

from pyopt.checking import EXACT, QUICK, REORDERED, compare_modules
from pyopt.checking.matching import structure
from pyopt.editions import LATEST, using_edition
from pyopt.passes import pass_names
from pyopt.rewrite.passes import define_pass, defined_passes
from pyopt.support.diagnostics import Error
from pyopt.support.source import Source
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader

EXAMPLES = int(os.environ.get("PROGRAMS_PER_PASS", "3"))
EFFORT = QUICK._replace(trials=2, always_runs=True)

LOOPS = ["convert-linalg-to-loops", "lower-affine"]
BRANCHES = [*LOOPS, "convert-scf-to-cf"]
BUFFERS = ["one-shot-bufferize bufferize-function-boundaries copy-before-write"]
DISPATCHES = ["outline-dispatches"]

# The passes that give a pass its work.
PREPARATIONS = {
    "buffer-deallocation-pipeline": BUFFERS,
    "buffer-deallocation-simplification": [*BUFFERS, "ownership-based-buffer-deallocation"],
    "bufferization-lower-deallocations": [*BUFFERS, "ownership-based-buffer-deallocation"],
    "convert-cf-to-llvm": BRANCHES,
    "convert-gpu-to-nvvm": BRANCHES,
    "convert-gpu-to-spirv": ["convert-linalg-to-loops", "fold-memref-alias-ops", "lower-affine"],
    "convert-scf-to-cf": ["lower-affine"],
    "convert-to-llvm": ["expand-strided-metadata", *BRANCHES],
    "iree-codegen-convert-to-gpu": ["linalg-generalize-named-ops"],
    "linalg-specialize-generic-ops": ["linalg-generalize-named-ops"],
    "map-parallel-loops-to-workgroups": ["convert-linalg-to-parallel-loops"],
    "ownership-based-buffer-deallocation": BUFFERS,
    "reconcile-unrealized-casts": [*BRANCHES, "convert-arith-to-llvm", "convert-func-to-llvm"],
    "schedule-kernels": ["fuse-into-kernels"],
    "scf-parallel-for-to-nested-fors": ["convert-linalg-to-parallel-loops"],
    "scf-parallel-loop-tiling": ["convert-linalg-to-parallel-loops"],
    "tile-to-invocations": [*DISPATCHES, "tile-to-workgroups"],
    "tile-to-workgroups": DISPATCHES,
}
OPTIONS = {
    "one-shot-bufferize": "bufferize-function-boundaries",
    "scf-parallel-loop-tiling": "parallel-loop-tile-sizes=2,3",
    "schedule-kernels": f"schedule={TESTS}/scheduling/Inputs/kernel-schedules.mlir",
    "tile": "sizes=2,3",
}
DEVICE_PASSES = ("convert-gpu-to-nvvm", "convert-gpu-to-spirv")
CHANGE_NO_IR = {"transform-preload-library"}

# Without the narrow types, values are widened, and that rounds and wraps differently.
TARGET = (
    "#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Float16, Float64], []>, #spirv.resource_limits<>>"
)


def generated_cases(name):
    """Pairs of a program and the passes for it, of which the last is the one under test."""
    passes = [*PREPARATIONS.get(name, ()), f"{name} {OPTIONS.get(name, '')}"]
    opening = "gpu.module @device" if name in DEVICE_PASSES else f"module attributes {{spirv.target_env = {TARGET}}}"
    first_seed = sum(name.encode()) * EXAMPLES
    for seed in range(first_seed, first_seed + EXAMPLES):
        function = programs.function(seed, for_device=name in DEVICE_PASSES)
        for program in (function, programs.kernel(seed, "memref"), programs.kernel(seed, "tensor")):
            yield f"{opening} {{\n{program.text}}}", passes


@cache
def lit_commands():
    """The chunks of each lit test, with the passes of each command in it that checks a result."""
    known, found = set(pass_names()), []
    for path in sorted(TESTS.rglob("*.mlir")):
        text = path.read_text(errors="replace")
        for command in re.findall(
            r"^ *pyopt %s[^|\n]*", "\n".join(re.findall("RUN:(.*)", text)).replace("\\\n", ""), re.M
        ):
            flags = re.findall(r"""--([\w-]+)(?:=("[^"]*"|'[^']*'|\S+))?""", command)
            if ("check-semantics", "off") not in flags:
                passes = [f"{name} " + options.strip("\"'") for name, options in flags if name in known]
                found.append((text.split("// -----"), passes))
    return found


def lit_cases(name):
    for chunks, passes in lit_commands():
        if name in (names := [written.split()[0] for written in passes]):
            yield from ((chunk, passes[: names.index(name) + 1]) for chunk in chunks)


def snapshot(module):
    return structure(module), [type(op.location) for op in module.walk()]


def is_changed_and_checked(text, passes):
    """Not so if the pass refuses the program or leaves it alone, or if the program is undefined."""
    try:
        changed = after(text, *passes)
        if snapshot(changed) == snapshot(after(text, *passes[:-1])):
            return False
    except Error:
        return False
    definitions = [step.definition for step in steps_of(*passes)]
    reorders = any(definition.reorders for definition in definitions)
    deallocated = changed if definitions[-1].deallocates else None
    original = read_file(reader := Reader(Source(text)))
    edition, tolerance = reader.evidence.edition(), REORDERED if reorders else EXACT
    with using_edition(LATEST if definitions[-1].name == "upgrade" else edition):
        verdicts = compare_modules(original, changed, tolerance, EFFORT, edition, deallocated)
    assert not [it.reasons for it in verdicts.values() if it.outcome == "different"], f"{passes} on\n{text}"
    return any(verdict.outcome == "same" for verdict in verdicts.values())


def check(name):
    by_generated = [is_changed_and_checked(*case) for case in generated_cases(name)]
    does_work = any(by_generated) or any(is_changed_and_checked(*case) for case in lit_cases(name))
    assert does_work, "the pass changes no program that can be run; PREPARATIONS or a lit test can give it one"


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", [name for name in pass_names() if name not in CHANGE_NO_IR])
def test_a_pass_does_its_work_and_keeps_the_meaning(name):
    check(name)


@pytest.fixture
def plug_in():
    known = dict(defined_passes)
    yield define_pass
    for name in set(defined_passes) - set(known):
        del defined_passes[name]


def test_a_pass_that_never_changes_anything_fails(plug_in):
    plug_in(name="idle")(lambda root: None)
    with pytest.raises(AssertionError, match="changes no program"):
        check("idle")


def test_a_pass_that_changes_a_result_fails(plug_in):
    @plug_in
    def drop_structured_ops(root):
        for op in root.walk():
            if op.dialect == "linalg" and op.regions and not op.results:
                op.erase()

    with pytest.raises(AssertionError, match="inputs: argument 0"):
        check("drop-structured-ops")
