"""Dominance as an analysis. The trees themselves are part of `ir/`, since the verifier needs them."""

from pyopt.ir.dominance import Dominance
from pyopt.ir.operation import Op
from pyopt.rewrite.analyses import Analysis


class DominanceInfo(Analysis, Dominance):
    """`dominates(value, user)` says whether an op may use a value, and `tree(region)` orders blocks."""

    def __init__(self, root: Op) -> None:
        Analysis.__init__(self, root)
        Dominance.__init__(self)

    def precedes(self, first: Op, second: Op) -> bool:
        """Whether `first` has run to its end on every path that reaches `second`."""
        peer = next(
            (op for op in (second, *second.ancestors()) if op.parent and op.block.parent is first.block.parent), None
        )
        if not peer:
            return False
        if peer.block is first.block:
            return first.is_before(peer)
        return self.tree(first.block.region).dominates(first.block, peer.block)
