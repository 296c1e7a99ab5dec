"""How the warps' sums start, and how they get to C. A warp's fragments are listed row by row."""

import itertools
from collections.abc import Sequence

from pyopt.dialects import arith, gpu, memref, scf
from pyopt.dialects.nvvm import WARP_SIZE
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.graph import Value
from pyopt.passes.convert_matmul_to_wmma.plans import FRAGMENT
from pyopt.passes.convert_matmul_to_wmma.workgroup import LANE, STEP, WARP, Workgroup
from pyopt.transforms.loops.nests import loop_nest

Position = Sequence[AffineExpr]  # a row and a column of C


class Sums:
    """Where tiles divide C, fragments are loaded from it and stored to it."""

    def __init__(self, group: Workgroup) -> None:
        self.group, self.builder, self.plan = group, group.builder, group.plan
        self.output = self.plan.product.output.buffer
        self.type = gpu.MmaMatrixType((FRAGMENT, FRAGMENT), self.output.type.element, "COp")
        self.corners = list(itertools.product(self._starts("m"), self._starts("n")))

    def _starts(self, loop: str) -> list[AffineExpr]:
        first = self.group.tile_start(loop) + self.group.warp_start(loop)
        return [first + offset for offset in range(0, self.plan.warp_tile[loop], FRAGMENT)]

    def start(self) -> list[Value]:
        return [self._load(corner) for corner in self.corners]

    def finish(self, fragments: Sequence[Value]) -> None:
        for fragment, corner in zip(fragments, self.corners, strict=True):
            indices = [*self.group.batch, *self.group.indices(corner)]
            self.builder.add(
                gpu.SubgroupMmaStoreMatrix(fragment, self.output, indices, lead_dimension=self.plan.sizes["n"])
            )

    def _load(self, corner: Position) -> Value:
        indices = [*self.group.batch, *self.group.indices(corner)]
        load = gpu.SubgroupMmaLoadMatrix(self.output, indices, lead_dimension=self.plan.sizes["n"], result=self.type)
        return self.builder.value(load)


class RaggedSums(Sums):
    """WMMA can't store part of a fragment. So the sums start at zero, and each fragment passes through workgroup
    memory, from where the lanes add those of its elements that C has.
    """

    def start(self) -> list[Value]:
        zero = self.builder.constant(0, self.type.element)
        return [self.builder.value(gpu.SubgroupMmaConstantMatrix(zero, result=self.type))] * len(self.corners)

    def finish(self, fragments: Sequence[Value]) -> None:
        builder, group = self.builder, self.group
        scratch = group.shared_buffer((self.plan.threads // WARP_SIZE, FRAGMENT, FRAGMENT), self.type.element)
        own = group.indices([WARP, 0, 0])
        lower, upper, step = group.indices([0, FRAGMENT, WARP_SIZE // FRAGMENT])
        for fragment, corner in zip(fragments, self.corners, strict=True):
            builder.add(gpu.SubgroupMmaStoreMatrix(fragment, scratch, own, lead_dimension=FRAGMENT))
            group.barrier()
            with loop_nest(builder, (lower, upper, step)) as (row,):
                self._add_rows(scratch, corner, row)
            group.barrier()

    def _add_rows(self, scratch: Value, corner: Position, first_row: Value) -> None:
        """Each lane takes one element."""
        builder, group = self.builder, self.group
        row, column = STEP + LANE // FRAGMENT, LANE % FRAGMENT
        position = corner[0] + row, corner[1] + column
        is_inside = group.is_inside(dict(zip("mn", position, strict=True)), first_row)
        assert is_inside, "C is ragged"
        guard = builder.add(scf.If.build(is_inside))
        with builder.at(guard.then.entry, guard.then.entry.terminator):
            indices = [*group.batch, *group.indices(position, first_row)]
            addend = builder.value(memref.Load(scratch, group.indices([WARP, row, column], first_row)))
            total = builder.value(arith.AddF(builder.value(memref.Load(self.output, indices)), addend))
            builder.add(memref.Store(total, self.output, indices))
