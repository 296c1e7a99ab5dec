"""The loops that the branches of a region form, and an order of its blocks that keeps each loop together."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyopt.ir.dominance import reverse_postorder
from pyopt.ir.graph import Block, Region


class Cycle(NamedTuple):
    """Blocks that all lead to each other. Those that still do without the first one form the cycles inside it."""

    positions: range
    outer: "Cycle | None"


class Cycles:
    """In `order`, a branch goes back only to the first block of a cycle around it. Unreachable blocks come last."""

    def __init__(self, region: Region) -> None:
        self._innermost: dict[Block, Cycle | None] = {}
        predecessors = region.predecessors()
        pending: list[tuple[list[Block], Cycle | None]]
        pending = [(part, None) for part in reversed(_components(reverse_postorder(region), predecessors))]
        while pending:
            (head, *rest), cycle = pending.pop()
            if rest or head in head.successors:
                cycle = Cycle(range(len(self._innermost), len(self._innermost) + 1 + len(rest)), cycle)
            self._innermost[head] = cycle
            pending += [(part, cycle) for part in reversed(_components(rest, predecessors))]
        self.order = list(dict.fromkeys([*self._innermost, *region.blocks]))
        self.position = {block: position for position, block in enumerate(self.order)}

    def around(self, block: Block, after: Block | None = None) -> Cycle | None:
        """The outermost cycle with the block in it, of those that begin later than `after`."""
        found, cycle, limit = None, self._innermost.get(block), self.position[after] if after else -1
        while cycle and cycle.positions.start > limit:
            found, cycle = cycle, cycle.outer
        return found


def _components(blocks: Sequence[Block], predecessors: Mapping[Block, Sequence[Block]]) -> list[list[Block]]:
    """The strongly connected parts of blocks in reverse postorder, by Kosaraju's method. Sources come first."""
    heads: dict[Block, Block | None] = dict.fromkeys(blocks)
    parts: dict[Block | None, list[Block]] = {}
    for block in blocks:
        pending = [block]
        while pending:
            if (current := pending.pop()) in heads and not heads[current]:
                heads[current] = block
                pending += predecessors[current]
        parts.setdefault(heads[block], []).append(block)
    return list(parts.values())
