"""Cuts each copy marked `copy_to_workgroup_memory` into 128-bit pieces, and shares these among a workgroup.

    linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
        ins(%tile : memref<8x16xf32>) outs(%shared : memref<8x16xf32, 3>)

becomes

    scf.for %piece = %invocation to %c32 step %invocations {
      %from = memref.subview %tile[%row, %column] [1, 4] [1, 1]
      %to = memref.subview %shared[%row, %column] [1, 4] [1, 1]
      linalg.copy {__internal_linalg_transform__ = "vectorize"} ins(%from) outs(%to)
    }
    gpu.barrier

Accesses of 128 bits tend to be the fastest on a GPU. The last piece of a row may be shorter, and a piece
is one element if the element's width doesn't divide 128. The design is IREE's.
"""

from pyopt.dialects import linalg, memref, scf
from pyopt.dialects.affine.index_math import minimum
from pyopt.dialects.gpu.spelling import barrier
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import ScalarType, Type
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping import distribution, launch
from pyopt.transforms.mapping.markers import COPY_TO_WORKGROUP_MEMORY, VECTORIZE, marker_of, set_marker
from pyopt.transforms.mapping.workgroup_memory import distribute_copy, is_workgroup_memory

_ACCESS_BITS = 128


@define_pass(title="DistributeWorkgroupCopies")
def iree_codegen_distribute_workgroup_copies(function: FunctionLike) -> None:
    for copy in function.walk(linalg.Copy):
        if marker_of(copy) != COPY_TO_WORKGROUP_MEMORY:
            continue
        operands = copy.operands
        if not all(isinstance(type, MemRefType) and type.strided for type in copy.operand_types):
            raise copy.error("can be cut into pieces only if both operands are strided memrefs")
        if any(map(is_workgroup_memory, operands)):
            Rewriter.after(copy).add(barrier())
        set_marker(copy, VECTORIZE)
        loop = _tile(copy) if copy.iterator_types else distribution.wrap_in_one_iteration(copy)
        distribute_copy(loop, operands, launch.workgroup_size(function))


def _tile(copy: linalg.Copy) -> scf.Parallel:
    """Puts the copy in a loop over its pieces."""
    builder = Rewriter(copy)
    extents = [builder.index(extent) for extent in copy.emit_loop_bounds(builder)]
    steps = [1] * (len(extents) - 1) + [_elements_per_access(copy.operands[0].type.scalar)]
    loop = scf.Parallel.build([builder.constant(0)] * len(extents), extents, [builder.constant(step) for step in steps])
    builder.add(loop)
    Rewriter(loop.terminator).move(copy)
    builder, offsets = Rewriter(copy), loop.induction_variables
    sizes = [*steps[:-1], _piece_length(builder, offsets[-1], extents[-1], steps[-1])]
    for position, map in enumerate(copy.indexing_maps):
        order = map.positions or ()
        slice = [offsets[at] for at in order], [sizes[at] for at in order], [1] * len(order)
        Rewriter().set_operand(copy, position, builder.value(memref.SubView.build(copy.operands[position], *slice)))
    builder.changed(copy)
    return loop


def _elements_per_access(element: Type) -> int:
    scalar = element.scalar
    lanes = element.element_count if isinstance(element, VectorType) else 1
    bits = lanes * scalar.bit_width if isinstance(scalar, ScalarType) else 0
    return _ACCESS_BITS // bits if bits and _ACCESS_BITS % bits == 0 else 1


def _piece_length(builder: Builder, offset: Value, extent: Value, step: int) -> StaticOrDynamic:
    static = integer_of(extent)
    if step == 1 or (static is not None and static % step == 0):
        return step
    return minimum(builder, [step, AffineSymbol(0) - AffineDim(0)], [offset, extent], compose=False)
