"""Launches each kernel with the grid that it records, and gives it its workgroup memory from outside.

    gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    gpu.func @k() kernel attributes {pyopt.workgroup_count = array<i64: 4, 2, 1>, spirv.entry_point_abi = ...} {
      %staged = memref.alloc() : memref<64xf32, #gpu.address_space<workgroup>>

becomes

    gpu.launch_func @m::@k blocks in (%c4, %c2, %c1) threads in (%c8, %c8, %c1)
    gpu.func @k() workgroup(%staged : memref<64xf32, #gpu.address_space<workgroup>>) kernel
        attributes {known_block_size = array<i32: 8, 8, 1>, known_grid_size = array<i32: 4, 2, 1>, ...} {

It takes the kernels that record a constant count and a size. Their ops must be mapped to invocations already.
The buffers that such a kernel writes get `llvm.noalias`, since it demands that they overlap no other.

Vulkan promises only 65,535 workgroups along an axis, so a count is cut to that. The kernel must then loop over
what is left, as those that `--tile-to-workgroups` distributes do. One that has no such loop keeps its count.
"""

from pyopt.dialects import builtin, gpu, scf
from pyopt.ir.graph import Value
from pyopt.ir.symbols import Symbols
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.workgroup_memory import declare_workgroup_memory

_MOST_WORKGROUPS = 65_535


@define_pass(title="ConfigureLaunchesPass")
def configure_launches(module: builtin.Module) -> None:
    configured = {kernel for kernel in module.walk(gpu.Func) if _configure(kernel)}
    symbols = Symbols()
    for op in module.walk(gpu.LaunchFunc):
        kernel = symbols.lookup(op, op.kernel)
        if isinstance(kernel, gpu.Func) and kernel in configured:
            launch.use_known_sizes(op, kernel)


def _configure(kernel: gpu.Func) -> bool:
    size, count = launch.workgroup_size(kernel), launch.workgroup_count(kernel)
    numbers = [result.constant for result in count.results if result.constant] if count else []
    if not size or len(numbers) < launch.DIMENSIONS:
        return False
    if unmapped := kernel.walk(Tileable):
        raise unmapped[0].error(
            "would be repeated by every invocation; map it first, with --iree-codegen-convert-to-gpu"
        )
    cyclic = [op.dimension for op in kernel.walk(gpu.GridDim) if _steps_a_loop(op.result)]
    axes = zip(gpu.DIMENSIONS, numbers, strict=True)
    grid = tuple(min(number, _MOST_WORKGROUPS) if axis in cyclic else number for axis, number in axes)
    if min(grid) < 1 or max(grid) >= 2**31:
        raise kernel.error(f"can't be launched with {list(grid)} workgroups")
    kernel.known_grid_size, kernel.known_block_size = grid, size
    Rewriter().set_attribute(kernel, launch.WORKGROUP_COUNT, None)
    launch.state_distinct_buffers(kernel)
    declare_workgroup_memory(kernel)
    return True


def _steps_a_loop(count: Value) -> bool:
    """Whether the count, or a value made from it, is the step of a loop."""
    steps = [count, *[result for user in count.users for result in user.results]]
    return any(isinstance(user, scf.For) and user.step is step for step in steps for user in step.users)
