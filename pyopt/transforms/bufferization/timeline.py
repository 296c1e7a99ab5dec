"""The order in which the ops of a function may run."""

from collections.abc import Callable
from enum import Enum

from pyopt.ir.dominance import reverse_postorder
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op


class Timing(Enum):
    """Whether a write can run after a tensor is defined and before it is read."""

    NEVER = 0
    ONCE = 1  # on the way from the one to the other, or in the very op that reads
    REPEATED = 2  # also in an earlier trip of a loop around both


def blocks_in_order(region: Region) -> list[Block]:
    """Each after those that dominate it."""
    return list(dict.fromkeys(reverse_postorder(region) + region.blocks)) if len(region.blocks) > 1 else region.blocks


class Timeline:
    """Numbers `root` and the ops in it. Those inside an op have the numbers after its `start`, up to its `end`."""

    def __init__(self, root: Op, runs_once: Callable[[Op], bool]) -> None:
        self.runs_once = runs_once
        self.start: dict[Op, int] = {}  # outer ops first
        self.end: dict[Op, int] = {}  # inner ops first
        self._reached: dict[tuple[Block, Block | None], set[Block]] = {}
        self._number(root)

    def _number(self, op: Op) -> None:
        self.start[op] = len(self.start)
        for region in op.regions:
            for block in blocks_in_order(region):
                for nested in block:
                    self._number(nested)
        self.end[op] = len(self.start) - 1

    def position(self, value: Value) -> int:
        """The arguments of blocks come right after their op."""
        op = value.block.parent_op if isinstance(value.owner, Block) else value.owner
        return self.start.get(op, -1) + isinstance(value.owner, Block) if op else 0

    def repeats(self, op: Op) -> bool:
        """Whether one run of the op may run its regions more than once, or more than one of them."""
        return not (self.runs_once(op) or (isinstance(op, RegionBranch) and not isinstance(op, LoopLike)))

    def confinement(self, op: Op) -> int:
        """The position where the innermost region around `op` begins that may run several times at once."""
        for outer in op.ancestors():
            if outer in self.start and self.repeats(outer) and (not isinstance(outer, LoopLike) or outer.is_parallel):
                return self.start[outer] + 1
        return 0

    def span(self, definition: Value, reader: Op) -> tuple[int, int]:
        """The positions outside of which no write runs between the two."""
        first, last, home = self.position(definition), self.end[reader], definition.block
        inner = reader
        while inner.parent is not home and (outer := inner.parent_op) and outer in self.start:
            region = inner.block.region
            if region is home.parent:
                return min(first, self.start[outer]), self.end[outer]
            if len(region.blocks) > 1 or self.repeats(outer):
                last = self.end[outer]
            inner = outer
        return first, last

    def timing(self, definition: Value, writer: Op, reader: Op) -> Timing:
        home = definition.block
        writers, readers = _path_from(home.region, writer), _path_from(home.region, reader)
        if not (writers and readers):
            return Timing.NEVER
        if writers[0].block is home and isinstance(op := definition.owner, Op):
            if writer is op:
                return Timing.ONCE
            if self.start[writer] <= self.end[op]:
                return Timing.NEVER
        for depth, (first, second) in enumerate(zip(writers, readers, strict=False)):
            region = first.block.region
            if depth and self.repeats(writers[depth - 1]):
                return Timing.REPEATED
            if region is not second.block.region:
                return Timing.NEVER
            if len(region.blocks) > 1:
                barrier = None if depth else home
                if second.block in self._reached_from(first.block, barrier):
                    is_cycle = first.block in self._reached_from(second.block, barrier)
                    return Timing.REPEATED if is_cycle else Timing.ONCE
                if first.block is not second.block:
                    return Timing.NEVER
            if first is not second:
                return Timing.ONCE if self.start[first] < self.start[second] else Timing.NEVER
        return Timing.ONCE

    def _reached_from(self, block: Block, barrier: Block | None) -> set[Block]:
        """The blocks at the end of one or more branches, none of which goes to `barrier`."""
        if (block, barrier) not in self._reached:
            reached = self._reached[block, barrier] = set()
            pending = [block]
            while pending:
                new = [it for it in pending.pop().successors if it is not barrier and it not in reached]
                reached.update(new)
                pending += new
        return self._reached[block, barrier]


def _path_from(region: Region, op: Op) -> list[Op]:
    """The ops around `op`, from the one in `region` down to itself. Empty if it is outside."""
    path = [op]
    while (block := path[-1].parent) and block.parent is not region and (outer := block.parent_op):
        path.append(outer)
    return path[::-1] if block and block.parent is region else []
