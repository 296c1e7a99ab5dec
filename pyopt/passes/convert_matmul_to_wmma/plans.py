"""What a kernel multiplies, and how that is cut into tiles.

`C += A * B`, where A is m by k and B is k by n. A *workgroup* owns a tile of C, and walks along k in *steps*. Each
of its *warps* owns a part of that tile, which it holds as 16 by 16 *fragments*.
"""

import math
from typing import NamedTuple, TypeGuard

from pyopt.dialects import gpu, linalg
from pyopt.dialects.nvvm import WARP_SIZE
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import f16, f32
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.mapping import launch

FRAGMENT = 16
WIDEST_COPY = 8  # halves in 128 bits

_LARGEST_TILE, _LARGEST_WARP_TILE, _MOST_PADDING = 512, 128, 64
_MOST_WARPS, _MOST_WARPS_ALONG_AXIS = 32, 8  # with more along an axis, a tile may have fewer elements than threads
_LARGEST_GRID = (2**31 - 1, 65_535, 65_535)


class Tiling(NamedTuple):
    """The options of the pass."""

    tile: tuple[int, ...]
    warp_tile: tuple[int, ...]
    buffers: int
    padding: int

    def check(self) -> None:
        _check_sizes("tile", self.tile, 3, _LARGEST_TILE)
        _check_sizes("warp-tile", self.warp_tile, 2, _LARGEST_WARP_TILE)
        warps = [max(whole // part, 1) for whole, part in zip(self.tile[:2], self.warp_tile, strict=True)]
        if max(warps) > _MOST_WARPS_ALONG_AXIS or math.prod(warps) > _MOST_WARPS:
            raise UsageError(
                f"these tiles need {warps[0]} by {warps[1]} warps, but a workgroup may have at most "
                f"{_MOST_WARPS_ALONG_AXIS} along an axis and {_MOST_WARPS} in all"
            )
        if self.buffers not in (1, 2):
            raise UsageError(f"buffers must be 1 or 2, but is {self.buffers}")
        if self.padding not in range(0, _MOST_PADDING + 1, WIDEST_COPY):
            raise UsageError(f"padding must be a multiple of 8 from 0 to {_MOST_PADDING}, but is {self.padding}")


def _check_sizes(option: str, sizes: tuple[int, ...], count: int, largest: int) -> None:
    if len(sizes) != count or not all(FRAGMENT <= size <= largest and size.bit_count() == 1 for size in sizes):
        raise UsageError(f"{option} takes {count} powers of two from {FRAGMENT} to {largest}, but got {list(sizes)}")


class Operand(NamedTuple):
    """`axes` names the loops along its rows and columns, such as "mk", or "km" if it is transposed."""

    buffer: Value[MemRefType]
    axes: str


class Product(NamedTuple):
    op: linalg.Structured
    lhs: Operand
    rhs: Operand
    output: Operand
    sizes: dict[str, int]  # of the loops m, n and k, and of b, the batch

    @staticmethod
    def of(kernel: gpu.Func) -> "Product | None":
        """The product that is all that the kernel does, if tensor cores can take it."""
        op = kernel.body.entry.first
        if not (isinstance(op, linalg.Matmul | linalg.BatchMatmul) and isinstance(op.next, gpu.Return)):
            return None
        if not kernel.is_kernel or launch.workgroup_size(kernel) or len(kernel.body.arguments) > len(kernel.parameters):
            return None
        loops = "bmnk"[-op.loop_count :]
        operands = []
        for buffer, map, axes in zip(op.operands, op.indexing_maps, ("mk", "kn", "mn"), strict=True):
            letters = "".join([loops[position] for position in map.positions or ()])
            if not _is_dense(buffer) or letters not in (loops[:-3] + axes, loops[:-3] + axes[::-1]):
                return None
            operands.append(Operand(buffer, letters[-2:]))
        lhs, rhs, output = operands
        elements = tuple(buffer.type.scalar for buffer in op.operands)
        if elements not in ((f16, f16, f16), (f16, f16, f32)) or output.axes != "mn" or output.buffer in op.inputs:
            return None
        sizes = {loop: size or 0 for loop, size in zip(loops, op.static_loop_ranges, strict=True)}
        return Product(op, lhs, rhs, output, {"b": 1} | sizes)


def _is_dense(buffer: Value) -> TypeGuard[Value[MemRefType]]:
    type = buffer.type
    return (
        isinstance(type, MemRefType) and type.is_static and type.element_count > 0 and not (type.layout or type.space)
    )


class Plan:
    """The tiling of one product. Sizes are by the letter of their loop."""

    def __init__(self, product: Product, tiling: Tiling) -> None:
        self.product, self.sizes = product, product.sizes
        self.buffers, self.padding = tiling.buffers, tiling.padding
        self.tile = {
            loop: min(size, _covering(self.sizes[loop])) for loop, size in zip("mnk", tiling.tile, strict=True)
        }
        self.warp_tile = {loop: min(size, self.tile[loop]) for loop, size in zip("mn", tiling.warp_tile, strict=True)}
        self.warps = {loop: self.tile[loop] // self.warp_tile[loop] for loop in "mn"}
        self.threads = self.warps["m"] * self.warps["n"] * WARP_SIZE
        self.steps = self._tile_count("k")
        self.grid = (self._tile_count("n"), self._tile_count("m"), self.sizes["b"])

    @property
    def fits_grid(self) -> bool:
        return all(count <= most for count, most in zip(self.grid, _LARGEST_GRID, strict=True))

    def is_ragged(self, loop: str) -> bool:
        """Whether the last tile reaches beyond the matrices."""
        return self.sizes[loop] % self.tile[loop] != 0

    def _tile_count(self, loop: str) -> int:
        return -(-self.sizes[loop] // self.tile[loop])


def _covering(size: int) -> int:
    """The smallest tile that holds `size` elements."""
    return max(1 << (size - 1).bit_length(), FRAGMENT)
