"""Puts small buffers on the stack, if they don't outlive their function.

    %m = memref.alloc() : memref<4xf32>

becomes

    %m = memref.alloca() : memref<4xf32>

A buffer with a dynamic size is small if that size is the rank of a memref. One in a loop stays on the heap, since each
trip would take more of the stack: run `--buffer-loop-hoisting` first. So does one that is freed already.
"""

from typing import Annotated

from pyopt.dialects import memref
from pyopt.dialects.dlti.attributes import index_width
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import AllocationScope
from pyopt.ir.types import ScalarType, index
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.placement import Placement


@define_pass(title="PromoteBuffersToStackPass")
def promote_buffers_to_stack(
    function: FunctionLike,
    *,
    max_alloc_size_in_bytes: Annotated[int, "The size up to which a static buffer is small."] = 1024,
    max_rank_of_allocated_memref: Annotated[int, "The rank up to which a dynamic buffer can be small."] = 1,
) -> None:
    placement = Placement(function)
    local = [op for op in function.walk(memref.Alloc) if _ends_with_its_scope(op, placement)]
    for op in local:
        if _is_small(op, max_alloc_size_in_bytes, max_rank_of_allocated_memref):
            Rewriter(op).replace(op, memref.Alloca.create(op.operands, op.result_types, op.attributes))


def _is_small(op: memref.Alloc, most_bytes: int, most_dimensions: int) -> bool:
    type, element = op.result.type, op.result.type.element
    if not type.is_static:
        return type.rank <= most_dimensions and all(isinstance(size.owner, memref.Rank) for size in op.operands)
    lanes, scalar = (element.element_count, element.element) if isinstance(element, VectorType) else (1, element)
    if not isinstance(scalar, ScalarType):
        return False
    bits = (index_width(op) if scalar is index else None) or scalar.bit_width
    return type.element_count * lanes * bits <= most_bytes * 8


def _ends_with_its_scope(op: memref.Alloc, placement: Placement) -> bool:
    if placement.is_pinned(op.result) or placement.is_returned(op.result):
        return False
    inner = op.block
    while (outer := inner.parent_op) and not (isinstance(outer, LoopLike) or placement.is_on_cycle(inner)):
        if outer.has(AllocationScope):
            return all(map(inner.region.defines, placement.outermost_aliases(op.result)))
        if not isinstance(outer, RegionBranch):
            break
        inner = outer.block
    return False
