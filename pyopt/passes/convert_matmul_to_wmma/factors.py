"""The way of a factor's tile: threads *fetch* it to registers, *stage* it in workgroup memory, and warps *load*
fragments from there.
"""

import math
from collections.abc import Sequence

from pyopt.dialects import gpu, scf, vector
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import f16
from pyopt.passes.convert_matmul_to_wmma.plans import FRAGMENT, WIDEST_COPY, Operand
from pyopt.passes.convert_matmul_to_wmma.workgroup import STEP, THREAD, Formula, Workgroup


class Factor:
    """A or B. Its tiles keep the layout of its buffer, so a transposed one is turned only as fragments are loaded."""

    def __init__(self, group: Workgroup, operand: Operand, role: str) -> None:
        self.group, self.builder, self.plan = group, group.builder, group.plan
        self.buffer, self.axes = operand
        self.is_transposed = self.axes != ("mk" if role == "AOp" else "kn")
        self.fragment_type = gpu.MmaMatrixType((FRAGMENT, FRAGMENT), f16, role)
        rows, columns = (self.plan.tile[loop] for loop in self.axes)
        self.row_length = columns + self.plan.padding
        self.tiles = group.shared_buffer((self.plan.buffers, rows, self.row_length), f16)

        # A piece is what one access moves. It divides the buffer's rows, so it is aligned and never straddles an edge.
        share = rows * columns // self.plan.threads
        self.width = math.gcd(WIDEST_COPY, share, self.plan.sizes[self.axes[1]])
        self.pieces = [self._piece(turn, columns // self.width) for turn in range(share // self.width)]
        self.alignment = self.width * f16.bit_width // 8

    def _piece(self, turn: int, per_row: int) -> tuple[AffineExpr, AffineExpr]:
        """Where in the tile the thread's piece starts. Neighbouring threads take neighbouring pieces."""
        row, column = divmod(turn * self.plan.threads, per_row)
        return THREAD // per_row + row, (THREAD % per_row + column) * self.width

    def fetch(self, step: StaticOrDynamic) -> list[Value]:
        return [self._fetch_piece(piece, step) for piece in self.pieces]

    def _fetch_piece(self, piece: Sequence[AffineExpr], step: StaticOrDynamic) -> Value:
        """What lies beyond an edge reads as zeros."""
        builder, group, type = self.builder, self.group, VectorType((self.width,), f16)
        position = {loop: group.tile_start(loop) + offset for loop, offset in zip(self.axes, piece, strict=True)}
        indices = [*group.batch, *group.indices(list(position.values()), step)]
        load = vector.Load(self.buffer, indices, result=type, alignment=self.alignment)
        is_inside = group.is_inside(position, step)
        if not is_inside:
            return builder.value(load)
        zeros, guard = builder.constant(0, type), builder.add(scf.If.build(is_inside, [type]))
        with builder.at(guard.then.entry, guard.then.entry.terminator):
            builder.set_operands(guard.then.entry.terminator, [builder.value(load)])
        builder.set_operands(guard.otherwise.entry.terminator, [zeros])
        return guard.result

    def stage(self, fetched: Sequence[Value], step: StaticOrDynamic) -> None:
        for value, piece in zip(fetched, self.pieces, strict=True):
            self.builder.add(vector.Store(value, self.tiles, self._staged(piece, step), alignment=self.alignment))

    def load(self, step: StaticOrDynamic, depth: int) -> list[Value]:
        """The warp's fragments that start `depth` elements into the tile, along k."""
        outer = self.axes.replace("k", "")
        fragments = []
        for offset in range(0, self.plan.warp_tile[outer], FRAGMENT):
            corner = [depth if loop == "k" else self.group.warp_start(outer) + offset for loop in self.axes]
            load = gpu.SubgroupMmaLoadMatrix(
                self.tiles,
                self._staged(corner, step),
                lead_dimension=self.row_length,
                transpose=self.is_transposed,
                result=self.fragment_type,
            )
            fragments.append(self.builder.value(load))
        return fragments

    def _staged(self, position: Sequence[Formula], step: StaticOrDynamic) -> list[Value]:
        return self.group.indices([STEP % self.plan.buffers, *position], step)
