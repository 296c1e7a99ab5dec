"""The host of a device: what it may do between launches, and when memory and work go to the device."""

import numpy as np
import pytest
from support import vulkan
from support.reading import function_named
from support.transforming import after

from pyopt.support.diagnostics import CompileError
from pyopt.targets.host import run_host

DOUBLING = """
module attributes {gpu.container_module} {
  func.func @f(%a: memref<4xf32>, %times: index) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    scf.for %i = %c0 to %times step %c1 {
      gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1) args(%a : memref<4xf32>)
      BETWEEN
    }
    %first = memref.load %a[%c0] : memref<4xf32>
    return %first : f32
  }
  gpu.module @m {
    gpu.func @k(%a: memref<4xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
      %i = gpu.thread_id x
      %x = memref.load %a[%i] : memref<4xf32>
      %y = arith.addf %x, %x : f32
      memref.store %y, %a[%i] : memref<4xf32>
      gpu.return
    }
  }
}"""
ROTATE = "%x = memref.load %a[%c1] : memref<4xf32>\n memref.store %x, %a[%c0] : memref<4xf32>"


def run(between, times=3):
    module = after(DOUBLING.replace("BETWEEN", between), *vulkan.LOWERING)
    return run_host(function_named(module, "f"), [np.arange(1, 5), times], vulkan.device())


@pytest.fixture
def submissions(monkeypatch):
    device, counted = vulkan.device(), []
    finish = device.finish
    monkeypatch.setattr(device, "finish", lambda: counted.append(None) or finish())
    return counted


def test_launches_in_a_row_are_one_submission(submissions):
    outcome = run("")
    assert (outcome.results, list(outcome.arguments[0]), len(submissions)) == ([8], [8, 16, 24, 32], 1)


def test_the_host_sees_what_kernels_wrote_and_they_see_its_stores(submissions):
    outcome = run(ROTATE)
    assert (list(outcome.arguments[0]), len(submissions)) == ([16, 16, 24, 32], 3)


def test_memory_that_the_host_cannot_map_is_reached_through_staging(monkeypatch):
    device = vulkan.device()
    monkeypatch.setattr(device._connection, "shares_memory", False)
    buffer = device.allocate(16)
    assert buffer.address is None
    device.free(buffer)
    assert list(run(ROTATE).arguments[0]) == [16, 16, 24, 32]


def test_a_failed_run_leaves_the_device_usable():
    with pytest.raises(CompileError, match="fails: stop"):
        run('%no = arith.constant false\n cf.assert %no, "stop"')
    assert run("", times=1).results == [2]
