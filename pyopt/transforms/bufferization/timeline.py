"""The order in which the ops of a function may run."""

from collections.abc import Callable
from enum import Enum
from functools import cache

from pyopt.analysis.cycles import Cycle, Cycles
from pyopt.ir.dominance import Dominance
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op


class Timing(Enum):
    """Whether a write can run after a tensor is defined and before it is read."""

    NEVER = 0
    ONCE = 1  # on the way from the one to the other, or in the very op that reads
    REPEATED = 2  # also in an earlier trip of a loop around both


class Timeline:
    """Numbers `root` and the ops in it. Those inside an op have the numbers after its `start`, up to its `end`."""

    def __init__(self, root: Op, runs_once: Callable[[Op], bool]) -> None:
        self.runs_once = runs_once
        self.start: dict[Op, int] = {}  # outer ops first
        self.end: dict[Op, int] = {}  # inner ops first
        self._block_start: dict[Block, int] = {}
        self._cycles, self._dominance = cache(Cycles), Dominance()
        self._number(root)

    def _number(self, op: Op) -> None:
        self.start[op] = len(self.start)
        for region in op.regions:
            for block in self._cycles(region).order if len(region.blocks) > 1 else region.blocks:
                self._block_start[block] = len(self.start)
                for nested in block:
                    self._number(nested)
        self.end[op] = len(self.start) - 1

    def position(self, value: Value) -> int:
        """The arguments of a block have the position of its first op."""
        owner = value.owner
        return self._block_start.get(owner, -1) if isinstance(owner, Block) else self.start.get(owner, -1)

    def repeats(self, op: Op) -> bool:
        """Whether one run of the op may run its regions more than once, or more than one of them."""
        return not (self.runs_once(op) or (isinstance(op, RegionBranch) and not isinstance(op, LoopLike)))

    def confinement(self, op: Op) -> int:
        """The position where the innermost region around `op` begins that may run several times at once."""
        for outer in op.ancestors():
            if outer in self.start and self.repeats(outer) and (not isinstance(outer, LoopLike) or outer.is_parallel):
                return self.start[outer] + 1
        return 0

    def spans(self, definition: Value, reader: Op) -> list[tuple[int, int]]:
        """The ranges of positions, with both ends, outside of which no write runs between the two."""
        firsts: list[int] = []
        lasts, home, inner = [self.end[reader]], definition.block, reader
        while (outer := inner.parent_op) and outer in self.start:
            region = inner.block.region
            if cycle := self._cycle_around(inner.block, home):
                firsts, lasts = [], [self.end[self._cycles(region).order[cycle.positions[-1]].terminator]]
            if region is home.parent:
                break
            if self.repeats(outer):
                firsts, lasts = [], [self.end[outer]]
            elif region is not outer.regions[0]:  # the regions in front of it don't run
                firsts.append(self._block_start[region.entry])
                lasts.append(self.start[outer])
            inner = outer
        return list(zip([*firsts, self.position(definition)], lasts, strict=True))

    def timing(self, definition: Value, writer: Op, reader: Op) -> Timing:
        home = definition.block
        writers, readers = _path_from(home.region, writer), _path_from(home.region, reader)
        if not (writers and readers) or self.start[writer] < self.position(definition):
            return Timing.NEVER
        if writers[0] is definition.owner:
            return Timing.ONCE if writer is definition.owner else Timing.NEVER
        for depth, (first, second) in enumerate(zip(writers, readers, strict=False)):
            if depth and self.repeats(writers[depth - 1]):
                return Timing.REPEATED
            if first.block.parent is not second.block.parent:
                return Timing.NEVER
            if (cycle := self._cycle_around(second.block, home)) and cycle is self._cycle_around(first.block, home):
                return Timing.REPEATED
            if first.block is not second.block:
                return Timing.ONCE if self._leads_to(first.block, second.block, home) else Timing.NEVER
            if first is not second:
                return Timing.ONCE if self.start[first] < self.start[second] else Timing.NEVER
        return Timing.ONCE

    def _cycle_around(self, block: Block, home: Block) -> Cycle | None:
        """The largest cycle that runs `block` again without `home`, where the tensor would be defined anew."""
        if len(block.region.blocks) == 1:
            return None
        return self._cycles(block.region).around(block, after=home if home.parent is block.parent else None)

    def _leads_to(self, source: Block, target: Block, home: Block) -> bool:
        """Whether branches lead from one block to another without passing `home`. The two share no cycle."""
        position, tree = self._cycles(source.region).position, self._dominance.tree(source.region)
        cycle = self._cycle_around(target, home)
        between = range(position.get(home, -1) + 1, cycle.positions.stop if cycle else position[target] + 1)
        seen, pending = {source}, [source] if position[source] < position[target] else []
        while pending:
            if tree.dominates(block := pending.pop(), target):
                return True
            new = [it for it in block.successors if position[it] in between and it not in seen]
            seen.update(new)
            pending += new
        return False


def _path_from(region: Region, op: Op) -> list[Op]:
    """The ops around `op`, from the one in `region` down to itself. Empty if it is outside."""
    path = [op]
    while (block := path[-1].parent) and block.parent is not region and (outer := block.parent_op):
        path.append(outer)
    return path[::-1] if block and block.parent is region else []
