"""Cleans up regions of several blocks: unreachable blocks, and values that only feed each other."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from pyopt.ir.dominance import reverse_postorder
from pyopt.ir.effects import is_removable
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op


def branching_regions(root: Region, ops: list[Op]) -> list[Region]:
    """Those of `root` and the regions of its `ops` that have several blocks."""
    regions = [root, *[region for op in ops if op.regions for region in op.regions]]
    return [region for region in reversed(regions) if len(region.blocks) > 1]


def simplify_control_flow(regions: list[Region]) -> bool:
    """Says whether anything changed."""
    return sum(_erase_unreachable(region) | _erase_dead_values(region) for region in regions) > 0


def erase_unreachable_blocks(regions: list[Region]) -> bool:
    """Ops in such blocks may use their own results, which no pattern expects."""
    return sum(map(_erase_unreachable, regions)) > 0


def _erase_unreachable(region: Region) -> bool:
    reachable = set(reverse_postorder(region))
    doomed = [block for block in region.blocks if block not in reachable]
    for block in doomed:
        for op in block.ops:
            op.erase()
        block.parent = None
    region.blocks = [block for block in region.blocks if block in reachable]
    return bool(doomed)


class Reachability:
    """Follows which blocks the rewrites of one sweep cut off, so that the driver leaves their ops alone.

    Each reachable block has a predecessor that comes earlier in reverse postorder. So a region is searched anew only
    when a block is left with later ones alone, as the head of a loop is.
    """

    def __init__(self) -> None:
        self.cut_off: set[Block] = set()
        self._ranks: dict[Block, int] = {}

    def is_cut_off(self, op: Op) -> bool:
        return any(inner.parent in self.cut_off for inner in (op, *op.ancestors()))

    def watch(self, region: Region) -> None:
        """Call it before a branch in the region changes."""
        if region.entry not in self._ranks:
            self._search(region)

    def recheck(self, targets: Iterable[Block]) -> None:
        """Call it with the blocks that a changed branch used to lead to."""
        pending = list(targets)
        while pending:
            block = pending.pop()
            if block.parent is None or block in self.cut_off:
                continue
            sources = [branch.block for branch in block.users if branch.parent not in self.cut_off]
            if not sources:
                self.cut_off.add(block)
                pending += block.successors
            elif not any(self._ranks.get(source, math.inf) < self._ranks.get(block, 0) for source in sources):
                self._search(block.parent)

    def _search(self, region: Region) -> None:
        ranks = {block: rank for rank, block in enumerate(reverse_postorder(region))}
        self._ranks |= ranks
        self.cut_off.update(block for block in region.blocks if block not in ranks)


def _erase_dead_values(region: Region) -> bool:
    live = _Liveness(region)
    dead_ops = [op for block in region.blocks for op in block.ops if op not in live.ops]
    for op in dead_ops:
        op.erase()
    dead = {argument for block in region.blocks[1:] for argument in block.arguments if argument not in live.values}
    if dead:
        for block in region.blocks:
            block.terminator.drop_forwarded(dead)
        for block in region.blocks[1:]:
            block.erase_arguments([argument.index for argument in block.arguments if argument in dead])
    return bool(dead_ops or dead)


class _Liveness:
    """What the effects and results of a region depend on. A branch needs only the arguments that are live."""

    def __init__(self, region: Region) -> None:
        self.ops: set[Op] = set()
        self.values: set[Value] = set()
        self._pending: list[Value] = []
        self._passed_to: defaultdict[Value, list[Value]] = defaultdict(list)  # by block argument
        for block in region.blocks:
            for op in block.ops:
                if op is block.last or not is_removable(op):
                    self._keep(op)
        while self._pending:
            value = self._pending.pop()
            if value not in self.values and value.block.parent is region:
                self.values.add(value)
                if isinstance(value.owner, Block):
                    self._pending += self._passed_to[value]
                elif value.owner not in self.ops:
                    self._keep(value.owner)

    def _keep(self, op: Op) -> None:
        self.ops.add(op)
        operands = [operand for nested in op.walk() for operand in nested.operands]
        self._pending += self._less_forwarded(op, operands) if op.successors else operands

    def _less_forwarded(self, branch: Op, operands: list[Value]) -> list[Value]:
        """Sets aside what the branch passes on, until the argument that takes it turns out to be live."""
        needed = Counter(operands)
        for position, target in enumerate(branch.successors):
            if (passed := branch.forwarded(position)) is None:
                needed.update(target.arguments)
                continue
            for argument, value in zip(target.arguments, passed, strict=True):
                self._passed_to[argument].append(value)
                needed[value] -= 1
        return [value for value, count in needed.items() if count]
