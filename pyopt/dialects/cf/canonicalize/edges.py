"""Questions about the edges between blocks."""

from pyopt.dialects.cf import Br, Edge
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op


def jump(edge: Edge) -> Br:
    return Br(edge.arguments, target=edge.target)


def only_way_in(block: Block) -> Op | None:
    """The branch that leads to the block, if just one edge does."""
    if len(block.users) != 1:
        return None
    (branch,) = block.users
    return branch if branch.successors.count(block) == 1 else None


def shortcut(edge: Edge) -> Edge:
    """Skips a target that does nothing but jump on, unless such blocks lead around in a circle."""
    onward = _lone_jump(edge.target)
    if not onward or any(user is not onward for argument in edge.target.arguments for user in argument.users):
        return edge
    if _jumps_forever(edge.target):
        return edge
    passed = dict(zip(edge.target.arguments, edge.arguments, strict=True))
    return Edge(onward.target, tuple(passed.get(value, value) for value in onward.arguments))


def _lone_jump(block: Block) -> Br | None:
    return block.first if isinstance(block.first, Br) else None


def _jumps_forever(block: Block) -> bool:
    seen = set()
    while block not in seen:
        seen.add(block)
        if not (onward := _lone_jump(block)):
            return False
        block = onward.target
    return True
