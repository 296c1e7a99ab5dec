"""Moves an allocation out of the branches that pass its buffer on, so that it comes before all that refers to it.

    %m = scf.if %c -> memref<4xf32> {
      %new = memref.alloc() : memref<4xf32>
      scf.yield %new : memref<4xf32>
    } else { ... }

becomes

    %new = memref.alloc() : memref<4xf32>
    %m = scf.if %c -> memref<4xf32> {
      scf.yield %new : memref<4xf32>
    } else { ... }

It never leaves a loop, nor passes the definition of its sizes. A buffer stays if it is freed already, or if a size
may be negative.
"""

from pyopt.dialects import memref
from pyopt.ir.dominance import Dominance
from pyopt.ir.graph import Block
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.placement import Placement


@define_pass(title="BufferHoistingPass")
def buffer_hoisting(function: FunctionLike) -> None:
    placement = Placement(function)
    dominance = placement.dominance
    for op in function.walk(memref.Alloc):
        if placement.is_pinned(op.result) or not placement.may_run_early(op):
            continue
        aliases = placement.outermost_aliases(op.result)
        while not all(_dominates(op.block, alias.block, dominance) for alias in aliases):
            place = _place_above(op.block, placement)
            if not (place and all(dominance.dominates(operand, place) for operand in op.operands)):
                break
            Rewriter(place).move(op)


def _dominates(block: Block, other: Block, dominance: Dominance) -> bool:
    while other.parent is not block.parent:
        if not (other.parent_op and other.parent_op.parent):
            return False
        other = other.parent_op.block
    return dominance.tree(block.region).dominates(block, other)


def _place_above(block: Block, placement: Placement) -> Op | None:
    """The nearest op outside the block that runs once before each run of it."""
    if block.is_entry:
        parent = block.parent_op
        return parent if isinstance(parent, RegionBranch) and not isinstance(parent, LoopLike) else None
    above = placement.dominance.tree(block.region).parents.get(block)
    return above.terminator if above and not placement.is_on_cycle(block) else None
