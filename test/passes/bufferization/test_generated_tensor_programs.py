"""Generated programs on tensors keep their meaning through bufferization, deallocation and the lowering to LLVM."""

import random
import re

import numpy as np
import pytest
from support.commands import python
from support.in_place_programs import WHOLE, Generator

import pyopt
from pyopt.interpreter.memory.buffers import Buffer
from pyopt.ir.traits import HeapAllocation


def results_of(module, trips, p, q):
    inputs = np.arange(1, 5, dtype=np.int32), np.arange(10, 50, 10, dtype=np.int32)
    return [np.asarray(result).tolist() for result in module.run("wrapper", *inputs, trips, p, q)]


def pipelines(choose):
    options = "bufferize-function-boundaries allow-return-allocs-from-loops " + choose(
        ["", "", "analysis-heuristic=top-down", "analysis-fuzzer-seed=5", "copy-before-write"]
    )
    options += choose(["", " function-boundary-type-conversion=identity-layout-map"])
    yield choose(["", "eliminate-empty-tensors,", "cse,", "canonicalize,"]) + f"one-shot-bufferize{{{options}}}"
    yield choose(["canonicalize", "drop-equivalent-buffer-results", "buffer-hoisting,buffer-loop-hoisting"])
    yield choose(["", "promote-buffers-to-stack,"]) + choose(
        [
            "ownership-based-buffer-deallocation",
            "buffer-deallocation-pipeline,convert-bufferization-to-memref",
            "buffer-deallocation-pipeline{private-function-dynamic-ownership}",
        ]
    )


@pytest.fixture
def heap(monkeypatch):
    """The buffers that the interpreter allocates on the heap."""
    buffers, allocate = [], Buffer.uninitialized

    def record(op, *rest):
        buffer = allocate(op, *rest)
        buffers.extend([buffer] * op.has(HeapAllocation))
        return buffer

    monkeypatch.setattr(Buffer, "uninitialized", record)
    return buffers


# The interpreter itself reports a use after free and a double free.
WRAPPER = f"""
func.func @wrapper(%a: {WHOLE}, %b: {WHOLE}, %n: index, %p: i1, %q: i1) -> (vector<4xi32>, vector<4xi32>, i32) {{
  %both = tensor.concat dim(0) %a, %b : ({WHOLE}, {WHOLE}) -> tensor<8xi32>
  %strided = tensor.extract_slice %both[1] [4] [2] : tensor<8xi32> to {WHOLE}
  %r:3 = call @main(%strided, %b, %n, %p, %q) : ({WHOLE}, {WHOLE}, index, i1, i1) -> ({WHOLE}, {WHOLE}, i32)
  %c0 = arith.constant 0 : index
  %x = vector.transfer_read %r#0[%c0], %r#2 : {WHOLE}, vector<4xi32>
  %y = vector.transfer_read %r#1[%c0], %r#2 : {WHOLE}, vector<4xi32>
  return %x, %y, %r#2 : vector<4xi32>, vector<4xi32>, i32
}}"""


@pytest.mark.parametrize("seed", range(30))
def test_same_results_and_no_leak(seed, heap):
    module, runs = (
        pyopt.parse(Generator(seed).module() + WRAPPER),
        [(2, True, False), (0, False, True), (2, True, True)],
    )
    expected = [results_of(module, *run) for run in runs]
    for pipeline in pipelines(random.Random(seed).choice):
        module.run_passes(pipeline)
        heap.clear()
        assert [results_of(module, *run) for run in runs] == expected, pipeline
    assert all(buffer.is_freed for buffer in heap)
    assert not re.search(r"tensor<\S*i32>", module.text())


# Gives all that `@main` does as one number.
CHECKSUM = f"""
func.func @checksum(%n: index, %p: i1, %q: i1) -> i32 {{
  %a = arith.constant dense<[1, 2, 3, 4]> : {WHOLE}
  %b = arith.constant dense<[10, 20, 30, 40]> : {WHOLE}
  %weights = arith.constant dense<[3, 101, 1009, 10007]> : vector<4xi32>
  %x, %y, %total = call @wrapper(%a, %b, %n, %p, %q) : ({WHOLE}, {WHOLE}, index, i1, i1)
      -> (vector<4xi32>, vector<4xi32>, i32)
  %0 = arith.muli %x, %weights : vector<4xi32>
  %1 = arith.addi %0, %y : vector<4xi32>
  %2 = arith.muli %1, %weights : vector<4xi32>
  %3 = vector.reduction <add>, %2, %total : vector<4xi32> into i32
  return %3 : i32
}}
func.func @runs() -> (i32, i32, i32) {{
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %false = arith.constant false
  %0 = call @checksum(%c2, %true, %false) : (index, i1, i1) -> i32
  %1 = call @checksum(%c0, %false, %true) : (index, i1, i1) -> i32
  %2 = call @checksum(%c2, %true, %true) : (index, i1, i1) -> i32
  return %0, %1, %2 : i32, i32, i32
}}"""
TO_LLVM = [
    "convert-bufferization-to-memref,iree-linalg-ext-to-loops,convert-linalg-to-loops,convert-vector-to-scf",
    "expand-strided-metadata,lower-affine,convert-scf-to-cf,convert-vector-to-llvm,convert-to-llvm",
    "reconcile-unrealized-casts",
]


@pytest.mark.parametrize("seed", range(100, 104))
def test_same_results_on_the_cpu(seed):
    pytest.importorskip("llvmlite")
    module = pyopt.parse(Generator(seed).module() + WRAPPER + CHECKSUM)
    expected = module.run("runs")
    module.run_passes(",".join([*pipelines(random.Random(seed).choice), *TO_LLVM]))
    done = python("-m", "pyopt.cli.run", "-", "--device", "cpu", "--function", "runs", input=module.text())
    assert done.returncode == 0, done.stderr
    assert tuple(map(int, re.findall(r"i32 = (-?\d+)", done.stdout))) == expected
