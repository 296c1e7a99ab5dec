"""The view from one thread: where it and its warp are, and the memory that it shares with the others."""

from collections.abc import Mapping, Sequence

from pyopt.dialects import arith, gpu
from pyopt.dialects.affine import index_math
from pyopt.dialects.gpu.spelling import workgroup_space
from pyopt.dialects.nvvm import WARP_SIZE
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import DictAttr, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.passes.convert_matmul_to_wmma.plans import Plan
from pyopt.rewrite.rewriter import Rewriter

# Each index in the kernel is a formula in these.
THREAD, BLOCK_X, BLOCK_Y, STEP = map(AffineDim, range(4))
WARP, LANE = THREAD // WARP_SIZE, THREAD % WARP_SIZE

Formula = AffineExpr | int

_WMMA_ALIGNMENT = 32  # bytes


class Workgroup:
    """Emits what the parts of the kernel share: indices from formulas, bounds checks, buffers and barriers."""

    def __init__(self, builder: Rewriter, kernel: gpu.Func, plan: Plan) -> None:
        self.builder, self.kernel, self.plan = builder, kernel, plan
        blocks = [builder.value(gpu.BlockId(dimension=axis)) for axis in "xy"]
        self._ids = [builder.value(gpu.ThreadId(dimension="x")), *blocks]
        # The leading indices of each operand.
        self.batch = [builder.value(gpu.BlockId(dimension="z"))] if plan.product.output.buffer.type.rank > 2 else []

    def tile_start(self, loop: str) -> AffineExpr:
        """Where the workgroup's tile starts in the matrices."""
        return {"m": BLOCK_Y, "n": BLOCK_X, "k": STEP}[loop] * self.plan.tile[loop]

    def warp_start(self, loop: str) -> AffineExpr:
        """Where the warp's part starts in the tile."""
        across = self.plan.warps["n"]
        return (WARP // across if loop == "m" else WARP % across) * self.plan.warp_tile[loop]

    def indices(self, formulas: Sequence[Formula], step: StaticOrDynamic = 0) -> list[Value]:
        values = index_math.apply_each(self.builder, AffineMap.of(4, 0, formulas), [*self._ids, step])
        return list(map(self.builder.index, values))

    def least(self, formulas: Sequence[Formula], step: StaticOrDynamic = 0) -> Value:
        return self.builder.index(index_math.minimum(self.builder, AffineMap.of(4, 0, formulas), [*self._ids, step]))

    def is_inside(self, position: Mapping[str, Formula], step: StaticOrDynamic = 0) -> Value | None:
        """Whether the matrices reach as far as `position`, which is by loop. `None` if they reach all of each tile."""
        verdict = None
        for loop in filter(self.plan.is_ragged, position):
            bounded = self.indices([position[loop], self.plan.sizes[loop]], step)
            is_below = self.builder.value(arith.CmpI(*bounded, predicate="slt"))
            verdict = self.builder.value(arith.AndI(verdict, is_below)) if verdict else is_below
        return verdict

    def shared_buffer(self, shape: tuple[int, ...], element: Type) -> Value:
        kernel = self.kernel
        aligned = DictAttr.of({"llvm.align": IntegerAttr(_WMMA_ALIGNMENT)})
        kernel.workgroup_count = (kernel.workgroup_count or 0) + 1
        kernel.workgroup_attrib_attrs = (*(kernel.workgroup_attrib_attrs or ()), aligned)
        return kernel.body.entry.add_argument(MemRefType(shape, element, None, workgroup_space()), kernel.location)

    def barrier(self) -> None:
        self.builder.add(gpu.Barrier())
