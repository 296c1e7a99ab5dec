"""The interpreter and LLVM's JIT agree on generated programs. It is slow: `AGAINST_RUNNER=1000` asks for it."""

import itertools
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from support import programs
from support.commands import run_tool
from support.reading import function_named, read
from support.running import defined_outcome

COUNT = int(os.environ.get("AGAINST_RUNNER", "0"))
BATCH = 100
RUNNER = shutil.which("mlir-runner-22")
LOWERING = [
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--arith-expand",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def defined_programs():
    for seed in itertools.count():
        program = programs.function(seed)
        results = defined_outcome(function_named(read(program.text), program.name), program.inputs)
        if results is not None:
            yield program, results


def print_bits(writer, value, type):
    """Prints each lane on a line, as a signed integer."""
    if type.shape:
        for lane in range(*type.shape):
            print_bits(writer, writer.emit(f"vector.extract {value}[{lane}] : {type.scalar} from {type}"), type.scalar)
    elif type.is_float:
        bits = programs.Type(f"i{programs.WIDTHS[type.element]}")
        print_bits(writer, writer.emit(f"arith.bitcast {value} : {type} to {bits}"), bits)
    elif type == programs.INDEX:
        print_bits(writer, writer.emit(f"arith.index_cast {value} : index to i64"), programs.Type("i64"))
    else:
        writer.say(f"vector.print {value} : {type}")


def main_of(batch):
    writer = programs.Writer(0)
    for program in batch:
        constants = map(programs.literal, program.inputs, program.parameters)
        arguments = programs.listed(writer.emit(f"arith.constant {constant}") for constant in constants)
        results = writer.name()
        signature = f"({programs.listed(program.parameters)}) -> ({programs.listed(program.results)})"
        writer.say(f"{results}:{len(program.results)} = call @{program.name}({arguments}) : {signature}")
        for position, type in enumerate(program.results):
            print_bits(writer, f"{results}#{position}", type)
    return writer.finish("main", [], [])


def run_natively(batch):
    text = "".join(program.text for program in batch) + main_of(batch)
    lowered = run_tool("mlir-opt-22", *LOWERING, input=text).stdout
    utilities = Path(RUNNER).resolve().parents[1] / "lib" / "libmlir_c_runner_utils.so"
    printed = run_tool(RUNNER, "--entry-point-result=void", f"--shared-libs={utilities}", input=lowered).stdout
    return map(int, printed.split())


def from_bits(bits, element):
    if element not in programs.FLOATS:
        return bits
    return np.array(bits, f"int{programs.WIDTHS[element]}").view(programs.FLOATS[element]).item()


@pytest.mark.skipif(not COUNT or not RUNNER, reason="needs mlir-runner-22, and a number of programs in AGAINST_RUNNER")
def test_results_have_the_same_bits():
    """A float's `repr` tells any two apart, except for NaNs, whose sign and payload are up to the machine."""
    remaining, differences = itertools.islice(defined_programs(), COUNT), []
    while batch := list(itertools.islice(remaining, BATCH)):
        printed = run_natively([program for program, _ in batch])
        for program, results in batch:
            for position, (value, type) in enumerate(zip(results, program.results, strict=True)):
                ours = np.ravel(value).tolist()
                theirs = [from_bits(next(printed), type.element) for _ in ours]
                if repr(ours) != repr(theirs):
                    differences.append(f"result {position} of {program.name}: {ours} here, {theirs} natively")
        assert next(printed, None) is None
    assert not differences, "\n".join(differences)
