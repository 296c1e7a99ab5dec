"""What the invocations of a grid share: globals, atomics and marked ops."""

import numpy as np
import pytest
from support.running import run

from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.memory.races import DataRace

KERNEL = """
memref.global "private" @count : memref<i32, 3> = dense<10>
memref.global "private" constant @fixed : memref<i32> = dense<7>
func.func @kernel(%out: memref<2xi32>) attributes {{
    spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>,
    pyopt.workgroup_count = array<i64: {workgroups}, 1, 1>}} {{
  %one = arith.constant 1 : i32
  {body}
  return
}}
"""
DOUBLE = "linalg.add {marker} ins(%out, %out : memref<2xi32>, memref<2xi32>) outs(%out : memref<2xi32>)"


def run_kernel(body, workgroups=1):
    return run(KERNEL.format(body=body, workgroups=workgroups), np.array([1, 2]))[0].tolist()


def test_each_workgroup_has_its_own_global_and_atomics_do_not_race():
    body = """
    %count = memref.get_global @count : memref<i32, 3>
    %old = memref.atomic_rmw addi %one, %count[] : (i32, memref<i32, 3>) -> i32
    %group = gpu.block_id x
    %unused = memref.atomic_rmw maxs %old, %out[%group] : (i32, memref<2xi32>) -> i32"""
    assert run_kernel(body, workgroups=2) == [13, 13]


def test_constant_global_is_not_written():
    with pytest.raises(Undefined, match="writes to a constant"):
        run_kernel("%fixed = memref.get_global @fixed : memref<i32>\nmemref.store %one, %fixed[] : memref<i32>")


def test_marked_op_is_done_once_by_the_workgroup():
    assert run_kernel(DOUBLE.format(marker='{__internal_linalg_transform__ = "workgroup"}')) == [2, 4]


def test_unmarked_op_is_done_by_everyone():
    with pytest.raises(DataRace):
        run_kernel(DOUBLE.format(marker=""))
