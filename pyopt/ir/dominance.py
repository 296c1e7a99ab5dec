"""Which definitions come before which uses on every path."""

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.traits import GraphRegions
from pyopt.support.memo import lazy


def reverse_postorder(region: Region) -> list[Block]:
    """The blocks that the entry reaches, each before its successors except along back edges."""
    order: list[Block] = []
    seen = {region.entry}
    stack = [(region.entry, iter(region.entry.successors))]
    while stack:
        for following in stack[-1][1]:
            if following not in seen:
                seen.add(following)
                stack.append((following, iter(following.successors)))
                break
        else:
            order.append(stack.pop()[0])
    return order[::-1]


class DominatorTree:
    """The reachable blocks of a region, by the iteration of Cooper, Harvey and Kennedy."""

    def __init__(self, region: Region) -> None:
        blocks = reverse_postorder(region)
        parents = _immediate_dominators(blocks)
        self.parents = {block: blocks[parent] for block, parent in zip(blocks[1:], parents[1:], strict=True)}
        sizes = [1] * len(blocks)
        for position in range(len(blocks) - 1, 0, -1):
            sizes[parents[position]] += sizes[position]
        self._spans = {blocks[0]: range(len(blocks))}  # the preorder numbers of each subtree
        free = [1] * len(blocks)  # the number for the next child of each block
        for position in range(1, len(blocks)):
            start = free[parents[position]]
            free[parents[position]], free[position] = start + sizes[position], start + 1
            self._spans[blocks[position]] = range(start, start + sizes[position])

    @lazy
    def children(self) -> dict[Block, list[Block]]:
        children: dict[Block, list[Block]] = {block: [] for block in self._spans}
        for block, parent in self.parents.items():
            children[parent].append(block)
        return children

    def reaches(self, block: Block) -> bool:
        return block in self._spans

    def preorder(self, blocks: list[Block]) -> list[Block]:
        """Each block right before those that it dominates, and the unreachable ones last."""
        return sorted(blocks, key=lambda block: self._spans[block].start if self.reaches(block) else len(self._spans))

    def dominates(self, first: Block, second: Block) -> bool:
        return second not in self._spans or self._spans[second].start in self._spans.get(first, ())


def _immediate_dominators(blocks: list[Block]) -> list[int]:
    number = {block: position for position, block in enumerate(blocks)}
    sources: list[list[int]] = [[] for _ in blocks]
    for position, block in enumerate(blocks):
        for successor in block.successors:
            sources[number[successor]].append(position)
    parents = [0] + [earliest for earliest, *_ in sources[1:]]  # which comes before the block itself
    joins = [position for position in range(1, len(blocks)) if len(sources[position]) > 1]
    changed = True
    while changed:
        changed = False
        for position in joins:
            meet = sources[position][-1]
            for other in (*reversed(sources[position]), parents[position]):
                while meet != other:
                    meet, other = (parents[meet], other) if meet > other else (meet, parents[other])
            changed |= parents[position] != meet
            parents[position] = meet
    return parents


def is_graph(region: Region) -> bool:
    """Whether the order of the region's ops may be meaningless."""
    op = region.parent
    return len(region.blocks) == 1 and op is not None and (op.has(GraphRegions) or isinstance(op, UnregisteredOp))


class Dominance:
    """Answers dominance queries. Make a new one after changing branches."""

    def __init__(self) -> None:
        self._trees: dict[Region, DominatorTree] = {}

    def tree(self, region: Region) -> DominatorTree:
        if region not in self._trees:
            self._trees[region] = DominatorTree(region)
        return self._trees[region]

    def dominates(self, value: Value, user: Op) -> bool:
        """Whether `user` may use `value`."""
        owner = value.owner
        block = owner if isinstance(owner, Block) else owner.parent
        if not (block and block.parent):
            return False
        peer: Op | None = user
        while peer and not (peer.parent and peer.parent.parent is block.parent):
            peer = peer.parent_op
        if not peer:
            return False
        if peer.block is not block:
            return self.tree(block.parent).dominates(block, peer.block)
        if isinstance(owner, Block) or is_graph(block.parent) or owner.is_before(peer):
            return True
        return not self.tree(block.parent).reaches(block)
