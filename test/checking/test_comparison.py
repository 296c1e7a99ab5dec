"""Each case is a right program and an edit that breaks it, as some pass once did."""

import pytest
from support.reading import read

from pyopt.checking import THOROUGH, compare_modules

LOOP = """
func.func @f(%init: vector<2xf32>, %trips: index) -> vector<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = vector.extract %init[0] : f32 from vector<2xf32>
  %splat = vector.broadcast %first : f32 to vector<2xf32>
  %last = scf.for %i = %c0 to %trips step %c1 iter_args(%carried = %init) -> vector<2xf32> {
    %lane = vector.extract %carried[0] : f32 from vector<2xf32>
    %next = vector.broadcast %lane : f32 to vector<2xf32>
    scf.yield %next : vector<2xf32>
  }
  return %last : vector<2xf32>
}
"""
REVERSE = """
func.func @f(%data: memref<4xi32>) attributes {
    spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [6, 1, 1]>} {
  %shared = memref.alloc() : memref<4xi32, 3>
  %last = arith.constant 3 : index
  %always = arith.constant true
  %id = gpu.thread_id x
  %inside = arith.cmpi sle, %id, %last : index
  scf.if %inside {
    %mine = memref.load %data[%id] : memref<4xi32>
    memref.store %mine, %shared[%id] : memref<4xi32, 3>
  }
  gpu.barrier
  scf.if %inside {
    %mirror = arith.subi %last, %id : index
    %theirs = memref.load %shared[%mirror] : memref<4xi32, 3>
    memref.store %theirs, %data[%id] : memref<4xi32>
  }
  return
}
"""
FAULTS = {
    "zero trips": (LOOP, "%carried = %init", "%carried = %splat", "result 0 was"),
    "unmirrored offset": (REVERSE, "%shared[%mirror]", "%shared[%id]", "argument 0 was"),
    "missing guard": (REVERSE, "scf.if %inside", "scf.if %always", "out of bounds"),
    "missing barrier": (REVERSE, "gpu.barrier", "", "data race"),
    "workgroup smaller than its tile": (REVERSE, "[6, 1, 1]", "[3, 1, 1]", "argument 0 was"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_a_difference(fault):
    text, right, wrong, reason = FAULTS[fault]
    verdict = compare_modules(read(text), read(text.replace(right, wrong)))["@f"]
    assert verdict.outcome == "different"
    assert reason in verdict.reasons[-1]


def test_a_workgroup_that_just_covers_its_tile_is_the_same():
    verdict = compare_modules(read(REVERSE), read(REVERSE.replace("[6, 1, 1]", "[4, 1, 1]")))["@f"]
    assert verdict.outcome == "same" and verdict.trials > 0


def test_an_original_that_is_never_defined_is_not_checked():
    racy = read(REVERSE.replace("gpu.barrier", ""))
    assert compare_modules(racy, read(REVERSE))["@f"].outcome == "not checked"


@pytest.mark.parametrize(("steps_per_weight", "outcome"), [(0, "not checked"), (1, "different")])
def test_a_model_gets_steps_for_its_weights(steps_per_weight, outcome):
    model = f"""func.func @f(%x: tensor<2x8xf32>, %sums: tensor<2x512xf32>) -> tensor<2x512xf32> {{
      %weights = arith.constant dense<"0x{"0000803F00000040" * 2048}"> : tensor<8x512xf32>
      %y = linalg.matmul ins(%x, %weights : tensor<2x8xf32>, tensor<8x512xf32>) outs(%sums : tensor<2x512xf32>)
        -> tensor<2x512xf32>
      return %y : tensor<2x512xf32>
    }}"""
    effort = THOROUGH._replace(original_steps=100, changed_steps=100, steps_per_weight=steps_per_weight)
    verdicts = compare_modules(read(model), read(model.replace('0040"', '0041"')), effort=effort)
    assert verdicts["@f"].outcome == outcome
