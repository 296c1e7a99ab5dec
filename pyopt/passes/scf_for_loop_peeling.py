"""Gives the last trip of each `scf.for` a loop of its own, if it may have less than a whole step left.

    scf.for %i = %c0 to %c18 step %c4 {
      %size = affine.min affine_map<(i) -> (4, 18 - i)>(%i)
      ...

becomes

    scf.for %i = %c0 to %c16 step %c4 {
      %size = arith.constant 4 : index
      ...
    scf.for %i = %c16 to %c18 step %c4 {
      %size = affine.apply affine_map<(i) -> (18 - i)>(%i)
      ...

Unless the lower bound is known not to exceed the upper one, a maximum or a minimum keeps the new loop from running
when the old one wouldn't. The pass also folds ops and removes dead ones.
"""

from typing import Annotated

from pyopt.dialects import scf
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.peeling import peel_first, peel_last

_MOST_OPS = 1_000_000  # each level of a nest may double what is inside it


@define_pass(title="SCFForLoopPeeling")
def scf_for_loop_peeling(
    root: Op,
    *,
    peel_front: Annotated[bool, "Peel the first trip instead."] = False,
    skip_partial: Annotated[bool, "Leave the loops inside a peeled last trip as they are."] = True,
) -> None:
    pending, added = _outermost_loops(root), 0
    while pending:
        loop = pending.pop()
        peeled = peel_first(loop) if peel_front else peel_last(loop)
        pending += _outermost_loops(loop)
        if peeled and (peel_front or not skip_partial):
            pending += _outermost_loops(peeled)
            if (added := added + len(peeled.walk())) > _MOST_OPS:
                raise loop.error(f"is nested too deeply: peeling would add over {_MOST_OPS} ops")
    apply_greedily(root)


def _outermost_loops(op: Op) -> list[scf.For]:
    inner = [it for region in op.regions for block in region.blocks for it in block if it.regions]
    return [loop for it in inner for loop in ([it] if isinstance(it, scf.For) else _outermost_loops(it))]
