import numpy as np
import pytest
from support.reading import read

from pyopt.dialects import func
from pyopt.interpreter.calling.functions import run_function
from pyopt.interpreter.faults import OutOfSteps, Undefined
from pyopt.interpreter.kernels.grid import Divergence
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.races import DataRace
from pyopt.ir.types import i32

BARRIER = "gpu.barrier"
REVERSE = """
func.func @reverse(%data: memref<4xi32>) attributes {{
    spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [{size}, 1, 1]>,
    pyopt.workgroup_count = array<i64: {count}, 1, 1>}} {{
  %shared = memref.alloc() : memref<4xi32, 3>
  %last = arith.constant 3 : index
  %id = gpu.thread_id x
  %mirror = arith.subi %last, %id : index
  %is_last = arith.cmpi eq, %id, %last : index
  %mine = memref.load %data[%id] : memref<4xi32>
  memref.store %mine, %shared[%id] : memref<4xi32, 3>
  {between}
  %theirs = memref.load %shared[%mirror] : memref<4xi32, 3>
  memref.store %theirs, %data[%id] : memref<4xi32>
  return
}}
"""


def reverse(between=BARRIER, size=4, count=1, machine=None):
    (function,) = read(REVERSE.format(between=between, size=size, count=count)).walk(func.Func)
    data = View.holding(function, np.arange(4), i32)
    run_function(function, [data], machine)
    return data.read_all(function, None).tolist()


def test_invocations_exchange_data_through_workgroup_memory():
    assert reverse() == [3, 2, 1, 0]


def test_missing_barrier_is_a_race():
    with pytest.raises(DataRace, match="no barrier in between"):
        reverse(between="")


def test_barrier_does_not_order_workgroups():
    with pytest.raises(DataRace, match="workgroups have no order"):
        reverse(count=2)


def test_barrier_that_some_invocations_skip():
    with pytest.raises(Divergence, match="is not reached by all of its workgroup"):
        reverse(between=f"{BARRIER}\n scf.if %is_last {{ {BARRIER} }}")


def test_invocation_past_the_end_is_out_of_bounds():
    with pytest.raises(Undefined, match=r"the index is \[4\], and the shape \[4\]"):
        reverse(size=5)


def test_step_limit():
    with pytest.raises(OutOfSteps):
        reverse(machine=Machine(step_limit=20))
