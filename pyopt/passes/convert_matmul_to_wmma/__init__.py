"""Turns each kernel that multiplies f16 matrices into WMMA ops on tiles in workgroup memory.

    gpu.func @k(%a: memref<256x64xf16>, %b: memref<64x256xf16>, %c: memref<256x256xf32>) kernel {
      linalg.matmul ins(%a, %b : ...) outs(%c : ...)

becomes, with each of its launches now 2 by 2 workgroups of 128 threads,

    gpu.func @k(...) workgroup(%a_tiles : memref<2x128x40xf16, ...>, %b_tiles : memref<2x32x136xf16, ...>) kernel {
      %sums:16 = scf.for %step = %c0 to %c2 step %c1 iter_args(...) {
        %lhs = gpu.subgroup_mma_load_matrix %a_tiles[...]
        %sum = gpu.subgroup_mma_compute %lhs, %rhs, %acc
        vector.store %fetched, %a_tiles[...] : ..., vector<8xf16>
        %next = vector.load %a[...] : ..., vector<8xf16>
        gpu.barrier
      }
      gpu.subgroup_mma_store_matrix %sums#0, %c[...]

It takes the kernels of --outline-dispatches that hold a `linalg.matmul` or `batch_matmul` from f16 to f16 or f32, on
whole buffers of any static size. Either factor may be transposed. Other kernels stay as they are. Each buffer must
start at a multiple of 32 bytes, as CUDA's allocations do. Tiles shrink to fit a small product.

Tensor cores add in an order of their own, and don't round each product to f16, so sums may differ by rounding.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated

from pyopt.dialects import builtin, gpu
from pyopt.ir.effects import integer_of
from pyopt.ir.symbols import Symbols
from pyopt.passes.convert_matmul_to_wmma.kernel import emit_kernel
from pyopt.passes.convert_matmul_to_wmma.plans import Plan, Product, Tiling
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping import launch

Tile = Annotated[tuple[int, ...], "The m, n and k of the tile that a workgroup multiplies in one step."]
WarpTile = Annotated[tuple[int, ...], "The m and n of the results that a warp keeps in registers."]
Buffers = Annotated[int, "Tiles of each factor in workgroup memory: 2 saves a barrier in each step, 1 saves room."]
Padding = Annotated[int, "Spare elements after each row of a tile, which avoid bank conflicts. A multiple of 8."]

DEFAULT = Tiling(tile=(128, 128, 32), warp_tile=(64, 64), buffers=2, padding=8)


@define_pass(title="ConvertMatmulToWmmaPass", reorders=True)
def convert_matmul_to_wmma(
    module: builtin.Module,
    *,
    tile: Tile = DEFAULT.tile,
    warp_tile: WarpTile = DEFAULT.warp_tile,
    buffers: Buffers = DEFAULT.buffers,
    padding: Padding = DEFAULT.padding,
) -> bool:
    tiling = Tiling(tile, warp_tile, buffers, padding)
    tiling.check()
    symbols, launches = Symbols(), defaultdict(list)
    for op in module.walk(gpu.LaunchFunc):
        launches[symbols.lookup(op, op.kernel)].append(op)
    converted = [_convert(kernel, launches[kernel], tiling) for kernel in module.walk(gpu.Func)]
    return any(converted)


def _convert(kernel: gpu.Func, launches: Sequence[gpu.LaunchFunc], tiling: Tiling) -> bool:
    product = Product.of(kernel)
    is_serial = all(integer_of(size) == 1 for op in launches for size in (*op.grid_size, *op.block_size))
    if not (product and is_serial and (plan := Plan(product, tiling)).fits_grid):
        return False
    rewriter = Rewriter(product.op)
    emit_kernel(rewriter, kernel, plan)
    rewriter.erase(product.op)
    kernel.known_grid_size, kernel.known_block_size = plan.grid, (plan.threads, 1, 1)
    rewriter.changed(kernel)
    launch.state_distinct_buffers(kernel)
    for op in launches:
        launch.use_known_sizes(op, kernel)
    return True
