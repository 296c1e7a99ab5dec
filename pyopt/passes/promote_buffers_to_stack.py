"""Puts small buffers on the stack, if they don't outlive their function.

    %m = memref.alloc() : memref<4xf32>

becomes

    %m = memref.alloca() : memref<4xf32>

A buffer with a dynamic size is small if that size is the rank of a memref. One in a loop stays on the heap, since each
trip would take more of the stack: run `--buffer-loop-hoisting` first. So does one that is freed already.
"""

from typing import Annotated

from pyopt.dialects import memref
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import AllocationScope
from pyopt.ir.types import ScalarType
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.placement import is_on_cycle, reach_of


@define_pass(title="PromoteBuffersToStackPass")
def promote_buffers_to_stack(
    function: FunctionLike,
    *,
    max_alloc_size_in_bytes: Annotated[int, "The size up to which a static buffer is small."] = 1024,
    max_rank_of_allocated_memref: Annotated[int, "The rank up to which a dynamic buffer can be small."] = 1,
) -> None:
    for op in function.walk(memref.Alloc):
        if _is_small(op, max_alloc_size_in_bytes, max_rank_of_allocated_memref) and _ends_with_its_scope(op):
            Rewriter(op).replace(op, memref.Alloca.create(op.operands, op.result_types, op.attributes))


def _is_small(op: memref.Alloc, most_bytes: int, most_dimensions: int) -> bool:
    type, element = op.result.type, op.result.type.element
    if not type.is_static:
        return type.rank <= most_dimensions and all(isinstance(size.owner, memref.Rank) for size in op.operands)
    lanes, scalar = (element.element_count, element.element) if isinstance(element, VectorType) else (1, element)
    return isinstance(scalar, ScalarType) and type.element_count * lanes * scalar.bit_width <= most_bytes * 8


def _ends_with_its_scope(op: memref.Alloc) -> bool:
    reach, inner = reach_of(op.result), op.block
    while (outer := inner.parent_op) and not (isinstance(outer, LoopLike) or is_on_cycle(inner)):
        if outer.has(AllocationScope):
            return not (reach.is_pinned or reach.is_returned) and all(map(inner.region.defines, reach.aliases))
        if not isinstance(outer, RegionBranch):
            break
        inner = outer.block
    return False
