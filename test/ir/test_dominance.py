import random

import pytest

from pyopt.dialects import cf
from pyopt.ir.dominance import DominatorTree
from pyopt.ir.graph import Block, Region
from pyopt.ir.types import i1


def reachable(entry, without):
    seen, pending = set(), [entry]
    while pending:
        if (block := pending.pop()) is not without and block not in seen:
            seen.add(block)
            pending += block.successors
    return seen


@pytest.mark.parametrize("seed", range(30))
def test_a_dominator_lies_on_every_path(seed):
    rng = random.Random(seed)
    blocks = [Block([i1]), *(Block() for _ in range(9))]
    for block in blocks:
        left, right = rng.choices(blocks[1:], k=2)
        block.insert(cf.CondBr(blocks[0].arguments[0], true_target=left, false_target=right))
    tree = DominatorTree(Region(*blocks))
    for first in blocks:
        avoiding = reachable(blocks[0], without=first)
        assert [tree.dominates(first, second) for second in blocks] == [second not in avoiding for second in blocks]
