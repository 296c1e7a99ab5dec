"""What a device can't do is an error, and never a wrong answer."""

import numpy as np
import pytest
from support import vulkan

from pyopt.support.diagnostics import CompileError, UsageError
from pyopt.transforms.mapping.loop_budget import LAVAPIPE_BUDGET

SHARED = "memref<1000000xf32, #gpu.address_space<workgroup>>"
# The sum is one of floats, so that the driver can't work it out without the loop.
COUNT = """%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%one = arith.constant 1.0 : f32
{}
scf.for %j = %c0 to %upper step %c1 {{
  %old = memref.load %out[] : memref<f32>
  %new = arith.addf %old, %one : f32
  memref.store %new, %out[] : memref<f32>
}}"""
WHILE = """%upper = memref.load %n[] : memref<index>
%one = arith.constant 1.0 : f32
%c1 = arith.constant 1 : index
%end = scf.while (%j = %i) : (index) -> index {
  %goes_on = arith.cmpi slt, %j, %upper : index
  scf.condition(%goes_on) %j : index
} do {
^bb0(%j: index):
  %old = memref.load %out[] : memref<f32>
  %new = arith.addf %old, %one : f32
  memref.store %new, %out[] : memref<f32>
  %next = arith.addi %j, %c1 : index
  scf.yield %next : index
}"""
TOO_LONG = "needs more than the 65535 loop iterations that lavapipe allows"


@pytest.fixture
def lavapipe():
    if not vulkan.device().name.startswith("llvmpipe"):
        pytest.skip("the device is not lavapipe")


@pytest.mark.parametrize(
    ("launch", "message"),
    [
        ({"grid": 2**32}, "needs 4294967296 workgroups along x, but .* allows"),
        ({"grid": -1}, "has a negative number of workgroups"),
        ({"block": 2**20}, "needs 1048576 invocations along x in a workgroup"),
        ({"attributions": f"workgroup(%shared: {SHARED})"}, "needs 4000000 bytes of workgroup memory"),
    ],
)
def test_a_launch_beyond_the_limits(launch, message):
    body = f"memref.store %x, %shared[%i] : {SHARED}" if "attributions" in launch else ""
    with pytest.raises(CompileError, match=message):
        vulkan.run(vulkan.launching("%x: f32", body, **launch), [1.0])


def test_another_workgroup_size_than_the_kernel_has():
    text = vulkan.launching("%x: f32", "", block=4).replace("array<i32: 4", "array<i32: 2")
    with pytest.raises(CompileError, match=r"but the kernel was compiled for \(2, 1, 1\)"):
        vulkan.run(text, [1.0])


def test_a_kernel_that_was_not_lowered():
    with pytest.raises(CompileError, match="names a kernel that has no SPIR-V"):
        vulkan.run(vulkan.launching("%x: f32", ""), [1.0], passes=())


def test_a_missing_feature(monkeypatch):
    monkeypatch.setattr(vulkan.device()._connection, "capabilities", ["Shader"])
    with pytest.raises(CompileError, match="needs the capability Float64, which is missing on"):
        vulkan.run(vulkan.launching("%x: f64", ""), [1.0])


def test_a_buffer_beyond_the_range():
    with pytest.raises(UsageError, match="can bind at most"):
        vulkan.device().allocate(2**40)


def test_the_longest_loop_is_right_and_a_longer_one_refused(lavapipe):
    text = vulkan.launching("%out: memref<f32>, %upper: index", COUNT.format(""))
    assert vulkan.run(text, [np.zeros(()), LAVAPIPE_BUDGET - 1])[0] == LAVAPIPE_BUDGET - 1
    with pytest.raises(CompileError, match=TOO_LONG):
        vulkan.run(text, [np.zeros(()), LAVAPIPE_BUDGET])


@pytest.mark.parametrize(
    "loop", [COUNT.format("%upper = memref.load %n[] : memref<index>"), WHILE], ids=["for", "while"]
)
def test_a_loop_whose_length_is_data_is_right_or_an_error(lavapipe, loop):
    text = vulkan.launching("%out: memref<f32>, %n: memref<index>", loop)
    assert vulkan.run(text, [np.zeros(()), 65_000])[0] == 65_000
    with pytest.raises(CompileError, match=TOO_LONG) as caught:
        vulkan.run(text, [np.zeros(()), LAVAPIPE_BUDGET + 1])
    assert [note.message for note in caught.value.diagnostic.notes] == ["this loop may be too long"]


def test_one_invocation_that_runs_too_long_is_noticed_among_many(lavapipe):
    text = vulkan.launching(
        "%out: memref<f32>, %n: memref<64xindex>", COUNT.format("%upper = memref.load %n[%i] : memref<64xindex>"), 2, 32
    )
    with pytest.raises(CompileError, match=TOO_LONG):
        vulkan.run(text, [np.zeros(()), 70_000 * (np.arange(64) == 43)])


@pytest.mark.parametrize("shape", [(1, 200_001), (700, 701), (50_000, 3)])
def test_the_pipeline_unrolls_a_long_reduction(shape):
    type = "memref<{}x{}xf32>".format(*shape)
    text = f"""func.func @f(%a: {type}, %sum: memref<f32>) {{
      linalg.reduce {{ arith.addf }} ins(%a : {type}) outs(%sum : memref<f32>) dimensions = [0, 1]
      return
    }}"""
    numbers = np.random.default_rng(0).integers(0, 9, shape)
    assert vulkan.run(text, [numbers, 0], ["linalg-to-spirv-pipeline"])[1] == numbers.sum()
