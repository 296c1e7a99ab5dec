"""Replaces the ops of each kernel by loops, loads and stores for a grid of invocations, and launches that grid.

    gpu.func @k(%a: memref<64x32xf32>, %b: memref<32x64xf32>, %c: memref<64x64xf32>) kernel {
      linalg.matmul ins(%a, %b : ...) outs(%c : ...)

becomes

    gpu.func @k(%a: memref<2048xf32>, %b: memref<2048xf32>, %c: memref<4096xf32>) kernel attributes {known_block_size...
      %start = vector.load %c[%here] {alignment = 16 : i64} : memref<4096xf32>, vector<4xf32>
      %sums = scf.for %k = %c0 to %c32 step %c1 iter_args(%sum = %start) -> (vector<4xf32>) { ... }
      vector.store %sums, %c[%here] {alignment = 16 : i64} : memref<4096xf32>, vector<4xf32>

It takes the kernels of `--outline-dispatches` and `--fuse-into-kernels`, unless they have a workgroup size by now. Each
buffer gets one axis, and keeps its position. Dynamic sizes, offsets and strides become further arguments.

An invocation of a contraction computes a tile of up to 8 by 16 results, each summed in order. A reduction along a row,
as in a softmax, is shared by the lanes of a vector, and on a GPU or in a long row by a workgroup. That regroups sums
and products of floats, unless `keep-order` is set. A workgroup also shares an argmax or an argmin, with the same result
as in order. Any other reduction runs in order.

A grid has at most 65,535 workgroups, which loop over what is left. A subscript that comes from data is kept within
bounds.
"""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from pyopt.analysis.aliasing import Aliasing
from pyopt.dialects import builtin, gpu, linalg, linalg_ext
from pyopt.ir.effects import integer_of, is_dead
from pyopt.ir.graph import Block, Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import f32, i32
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.expansions.group_reductions import reduce_by_subgroups
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.generation import Grid, generate, work_of
from pyopt.transforms.kernels.schedules import Hardware
from pyopt.transforms.kernels.shapes import Shapes
from pyopt.transforms.kernels.signatures import drop_unused_scalars, flatten_buffers, launches_by_kernel
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.legality import check_points_apart

KeepOrder = Annotated[bool, "Add and multiply the floats of each reduction in order, which is slower."]
Cpu = Annotated[bool, "The device is a CPU, such as lavapipe."]
SubgroupSize = Annotated[int, "The invocations in a subgroup of the device. It affects only the speed."]
SubgroupOps = Annotated[bool, "The device has reductions over a subgroup, which a workgroup then uses."]
MostInvocations = Annotated[int, "The invocations that the device allows in a workgroup."]

DEFAULT = Hardware(is_cpu=False, subgroup_size=32, most_invocations=128)  # a GPU with the least that Vulkan allows


@define_pass(title="GenerateKernelsPass", reorders=True)
def generate_kernels(
    module: builtin.Module,
    *,
    keep_order: KeepOrder = False,
    cpu: Cpu = DEFAULT.is_cpu,
    subgroup_size: SubgroupSize = DEFAULT.subgroup_size,
    subgroup_ops: SubgroupOps = False,
    most_invocations: MostInvocations = DEFAULT.most_invocations,
    leave_static_ops: Annotated[bool, "Leave the kernels that --tile-to-workgroups can take."] = False,
) -> bool:
    if min(subgroup_size, most_invocations) < 1:
        raise UsageError("subgroup-size and most-invocations must be positive")
    hardware, launches, shapes = Hardware(cpu, subgroup_size, most_invocations), launches_by_kernel(module), Shapes()
    kernels = [it for it in module.walk(gpu.Func) if _is_serial(it, launches[it]) and work_of(it)]
    kernels = [it for it in kernels if not (leave_static_ops and _is_one_static_op(it))]
    for kernel in kernels:
        work = work_of(kernel)
        if isinstance(work[0], Tileable):
            check_points_apart(work[0], Aliasing(kernel, as_mapped=True))
        launch.state_distinct_buffers(kernel)
        flatten_buffers(kernel, launches[kernel], shapes)
        _launch_on(grid := generate(kernel, work, hardware, keep_order), kernel, launches[kernel])
        for op in kernel.walk(gpu.AllReduce) if subgroup_ops else ():
            if op.value.type in (i32, f32):  # other widths take a further feature
                reduce_by_subgroups(op, grid.size)
        _erase_unused_values(kernel)
        if launches[kernel]:
            drop_unused_scalars(kernel, launches[kernel])
        Rewriter().changed(kernel)
    return bool(kernels)


def _erase_unused_values(kernel: gpu.Func) -> None:
    for op in reversed(kernel.body.walk()):
        if op.results and not op.regions and is_dead(op):
            Rewriter(op).erase(op)


def _is_serial(kernel: gpu.Func, launches: Sequence[gpu.LaunchFunc]) -> bool:
    is_placed = launch.workgroup_size(kernel) or launch.workgroup_count(kernel) or kernel.walk(gpu.GridQuery)
    sizes = [size for op in launches for size in (*op.grid_size, *op.block_size)]
    return kernel.is_kernel and not is_placed and all(integer_of(size) == 1 for size in sizes)


def _is_one_static_op(kernel: gpu.Func) -> bool:
    op, buffers = work_of(kernel)[0], [it for it in kernel.signature.inputs if isinstance(it, MemRefType)]
    if not isinstance(op, linalg.Structured | linalg_ext.Reverse) or None in op.static_loop_ranges:
        return False
    is_plain = all(inner.dialect not in ("cf", "tensor") for inner in op.walk())
    return is_plain and all(type.is_static and not type.layout for type in buffers)


def _launch_on(grid: Grid, kernel: gpu.Func, launches: Sequence[gpu.LaunchFunc]) -> None:
    count = grid.workgroups if grid.workgroups.terms or grid.workgroups.constant else grid.workgroups + 1
    kernel.known_block_size = (grid.size, 1, 1)
    kernel.known_grid_size = None if count.terms else (count.constant, 1, 1)
    for op in launches:
        emitter = Emitter(Rewriter(op), partial(_on_host, op))
        one = emitter.constant(1)
        op.grid_x, op.grid_y, op.grid_z = emitter.index(count), one, one
        op.block_x, op.block_y, op.block_z = emitter.constant(grid.size), one, one


def _on_host(op: gpu.LaunchFunc, value: Value) -> Value:
    """Computes a scalar of the kernel ahead of its launch."""
    if isinstance(owner := value.owner, Block):
        return op.arguments[value.index]
    operands = {operand: _on_host(op, operand) for operand in owner.operands}
    return Rewriter(op).add(owner.clone(operands)).results[value.index]
