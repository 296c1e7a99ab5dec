"""The interface of ops whose regions are plain control flow, and the values that flow along it."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op


class RegionEdge(NamedTuple):
    """Control may pass from `origin` into the region `target`, or behind the op if that is `None`.

    `origin` is the op itself, or a terminator in one of its regions. Its last operands become `inputs`, which are
    arguments of the region or results of the op.
    """

    origin: Op
    target: Region | None
    inputs: Sequence[Value] = ()

    @property
    def first_passed(self) -> int:
        """The position among the origin's operands of the first one that is passed on."""
        return len(self.origin.operands) - len(self.inputs)

    @property
    def passed(self) -> Sequence[Value]:
        return self.origin.operands[self.first_passed :]


class RegionBranch(InliningHost):
    """An op that runs its regions one at a time, and passes values into, between and out of them unchanged."""

    def region_edges(self) -> list[RegionEdge]:
        """Unless overridden, the op runs one of its regions once, and that yields its results."""
        edges = [RegionEdge(self, region if region.blocks else None) for region in self.regions]
        return edges + [RegionEdge(leave, None, self.results) for region in self.regions for leave in exits(region)]

    def is_speculatable(self) -> bool:
        """Choosing a region is always defined. An op that repeats one must also be known to end."""
        return all(len(region.blocks) <= 1 for region in self.regions)


def exits(region: Region) -> list[Op]:
    """The terminators that pass control back to the op around the region."""
    return [block.last for block in region.blocks if block.last and not block.last.successors and _returns(block.last)]


def _returns(terminator: Op) -> bool:
    """One such as `ub.unreachable` doesn't, and says so by having unknown effects."""
    return terminator.effects() is not None


def incoming_values(value: Value) -> list[Value] | None:
    """The values of which control flow makes one into `value`. `None` if an op computes it, or they aren't known."""
    owner = value.owner
    if isinstance(owner, Block) and not owner.is_entry:
        return _passed_by_branches(owner, value.index)
    op = owner.parent_op if isinstance(owner, Block) else owner
    if not isinstance(op, RegionBranch):
        return None
    found: list[Value] = []
    for edge in op.region_edges():
        if edge.inputs and edge.inputs[0].owner is owner and value.index >= edge.inputs[0].index:
            position = value.index - edge.inputs[0].index
            found += edge.passed[position : position + 1]
    return found or None


def _passed_by_branches(block: Block, position: int) -> list[Value] | None:
    found = []
    for branch in block.users:
        for successor, target in enumerate(branch.successors):
            if target is block:
                if (passed := branch.forwarded(successor)) is None:
                    return None
                found.append(passed[position])
    return found


def shares_stack_with_function(op: Op) -> bool:
    """Whether one buffer at the top of the function can serve each run of `op`. Not if runs may overlap in time."""
    for outer in op.ancestors():
        if not isinstance(outer, RegionBranch):
            return isinstance(outer, FunctionLike)
    return False
