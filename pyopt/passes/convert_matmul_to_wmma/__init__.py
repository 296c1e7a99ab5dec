"""Turns each kernel that multiplies f16 matrices into WMMA ops on tiles in workgroup memory.

    gpu.func @k(%a: memref<256x64xf16>, %b: memref<64x256xf16>, %c: memref<256x256xf32>) kernel {
      linalg.matmul ins(%a, %b : ...) outs(%c : ...)

becomes, with its grid and workgroup size recorded for --configure-launches,

    gpu.func @k(...) workgroup(%a_tiles : memref<2x128x40xf16, ...>, %b_tiles : memref<2x32x136xf16, ...>) kernel {
      %sums:16 = scf.for %step = %c0 to %c2 step %c1 iter_args(...) {
        %lhs = gpu.subgroup_mma_load_matrix %a_tiles[...]
        %sum = gpu.subgroup_mma_compute %lhs, %rhs, %acc
        vector.store %fetched, %a_tiles[...] : ..., vector<8xf16>
        %next = vector.load %a[...] : ..., vector<8xf16>
        gpu.barrier
      }
      gpu.subgroup_mma_store_matrix %sums#0, %c[...]

It takes the kernels of --outline-kernels that hold a `linalg.matmul` or `batch_matmul` from f16 to f16 or f32, on
whole buffers of any static size. Either factor may be transposed. Other kernels stay as they are. Each buffer must
start at a multiple of 32 bytes, as CUDA's allocations do. Tiles shrink to fit a small product.

Tensor cores add in an order of their own, and don't round each product to f16, so sums may differ by rounding.
"""

from typing import Annotated

from pyopt.dialects import gpu
from pyopt.ir.builder import Builder
from pyopt.passes.convert_matmul_to_wmma.kernel import emit_kernel
from pyopt.passes.convert_matmul_to_wmma.plans import Plan, Product, Tiling
from pyopt.rewrite.passes import define_pass
from pyopt.transforms import launch

Tile = Annotated[tuple[int, ...], "The m, n and k of the tile that a workgroup multiplies in one step."]
WarpTile = Annotated[tuple[int, ...], "The m and n of the results that a warp keeps in registers."]
Buffers = Annotated[int, "Tiles of each factor in workgroup memory: 2 saves a barrier in each step, 1 saves room."]
Padding = Annotated[int, "Spare elements after each row of a tile, which avoid bank conflicts. A multiple of 8."]

DEFAULT = Tiling(tile=(128, 128, 32), warp_tile=(64, 64), buffers=2, padding=8)


@define_pass("ConvertMatmulToWmmaPass", on=("gpu.func",), reorders=True)
def run(
    kernel: gpu.Func,
    *,
    tile: Tile = DEFAULT.tile,
    warp_tile: WarpTile = DEFAULT.warp_tile,
    buffers: Buffers = DEFAULT.buffers,
    padding: Padding = DEFAULT.padding,
) -> bool:
    tiling = Tiling(tile, warp_tile, buffers, padding)
    tiling.check()
    product = Product.of(kernel)
    if not product:
        return False
    plan = Plan(product, tiling)
    if not plan.fits_grid:
        return False
    emit_kernel(Builder.before(product.op), kernel, plan)
    product.op.erase()
    launch.set_workgroup_size(kernel, (plan.threads, 1, 1))
    launch.set_workgroup_count(kernel, plan.grid)
    return True
