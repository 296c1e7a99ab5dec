"""`gpu.shuffle` gives each lane the same before and after each lowering, and on a device."""

import numpy as np
import pytest
from support import cuda, vulkan
from support.running import interpreted
from support.transforming import after

from pyopt.support.diagnostics import CompileError

OFFSETS = [1, 3, 0, 5, 33, -1]
SOURCES = {"xor": np.bitwise_xor, "up": np.subtract, "down": np.add, "idx": lambda lane, offset: lane * 0 + offset}


def shuffling(mode, type, lanes):
    """Each workgroup tries one of the offsets. A lane that has nothing to read keeps its own value."""
    values, offsets = f"memref<{len(OFFSETS) * lanes}x{type}>", f"memref<{len(OFFSETS)}xi32>"
    body = f"""%workgroup = gpu.block_id x
      %offset = memref.load %offsets[%workgroup] : {offsets}
      %own = memref.load %values[%i] : {values}
      %other, %valid = gpu.shuffle {mode} %own, %offset, %width : {type}
      %kept = arith.select %valid, %other, %own : {type}
      memref.store %kept, %values[%i] : {values}"""
    return vulkan.launching(f"%values: {values}, %offsets: {offsets}, %width: i32", body, len(OFFSETS), lanes)


def check(run, mode, type, lanes, width):
    dtype = f"{type[0]}{int(type[1:]) // 8}"
    values = (np.arange(len(OFFSETS) * lanes).reshape(-1, lanes) * (3**30 if type == "i64" else 1.1)).astype(dtype)
    lane, offset = np.arange(lanes), np.array(OFFSETS, "i4")[:, None]
    source = SOURCES[mode](lane, offset)
    is_valid = (lane < width) & (offset >= 0) & (offset < width) & (source >= 0) & (source < width)
    found = run(shuffling(mode, type, lanes), [values.flatten(), offset.ravel(), width])[0]
    np.testing.assert_array_equal(found, np.take_along_axis(values, np.where(is_valid, source, lane), 1).ravel())


def interpreting(*passes):
    return lambda text, arguments: interpreted(after(text, *passes), arguments, "f")


CASES = [("xor", "f32", 8), ("up", "i64", 6), ("down", "f16", 4), ("idx", "f64", 8)]


@pytest.mark.parametrize("passes", [(), cuda.LOWERING, vulkan.LOWERING], ids=["source", "nvvm", "spirv"])
@pytest.mark.parametrize(("mode", "type", "width"), CASES)
def test_in_the_interpreter(passes, mode, type, width):
    check(interpreting(*passes), mode, type, 8, width)


@pytest.mark.parametrize(("mode", "type", "width"), CASES)
def test_on_vulkan(mode, type, width):
    check(vulkan.run, mode, type, 4, min(width, 4))


@pytest.mark.parametrize(("mode", "type", "width"), CASES)
def test_on_cuda(mode, type, width):
    check(lambda text, arguments: cuda.run(after(text, *cuda.LOWERING), arguments, "f"), mode, type, 32, width * 4)


def test_the_ptx_assembles(tmp_path):
    text = cuda.ptx_of(after(shuffling("xor", "f64", 32), *cuda.LOWERING))
    assert text.count("shfl.sync.bfly.b32") == 2
    cuda.assemble(text, tmp_path)


def test_a_width_beyond_the_subgroups_of_the_device_is_an_error():
    with pytest.raises(CompileError, match=r"needs 256 invocations in a subgroup, for a shuffle, but .* allows"):
        check(vulkan.run, "xor", "f32", 4, 256)
