"""Runs functions on the Vulkan device, if there is one. Each binary must pass spirv-val first."""

import functools

import pytest
from support.commands import run_tool
from support.reading import function_named
from support.transforming import after

from pyopt.dialects import spirv
from pyopt.support.diagnostics import UsageError
from pyopt.targets.host import run_host
from pyopt.targets.spirv_binary import serialize
from pyopt.targets.vulkan import VulkanDevice

LOWERING = ("convert-gpu-to-spirv push-constants", "spirv-lower-abi-attrs", "spirv-update-vce")


@functools.cache
def device():
    try:
        return VulkanDevice()
    except UsageError as error:
        pytest.skip(str(error))


def validate(module):
    for kernels in module.walk(spirv.Module):
        run_tool("spirv-val", "--target-env", "vulkan1.1", "-", input=serialize(kernels), text=False)


def run(text, arguments, passes=LOWERING):
    """The arguments of `@f`, as it leaves them."""
    module = after(text, *passes)
    validate(module)
    return run_host(function_named(module, "f"), arguments, device()).arguments


def launching(parameters, body, grid=1, block=1, attributions=""):
    """A module whose `@f` launches one kernel, in which `%i` is the global id."""
    return f"""
    module attributes {{gpu.container_module}} {{
      func.func @f({parameters}) {{
        %one = arith.constant 1 : index
        %grid = arith.constant {grid} : index
        %block = arith.constant {block} : index
        gpu.launch_func @m::@k blocks in (%grid, %one, %one) threads in (%block, %one, %one) args({parameters})
        return
      }}
      gpu.module @m {{
        gpu.func @k({parameters}) {attributions} kernel attributes {{known_block_size = array<i32: {block}, 1, 1>}} {{
          %i = gpu.global_id x
          {body}
          gpu.return
        }}
      }}
    }}"""
