"""`Cycles` agrees with a plain search, on any graph of blocks."""

import random
from itertools import product

import pytest

import pyopt
from pyopt.analysis.cycles import Cycles
from pyopt.dialects import func
from pyopt.ir.dominance import DominatorTree


def random_body(seed, count=7):
    choose = random.Random(seed).randrange
    blocks = [
        f"^b{at}: " + (f"cf.cond_br %c, ^b{choose(count)}, ^b{min(at + 1, count - 1)}" if choose(5) else "return")
        for at in range(count)
    ]
    module = pyopt.parse("func.func @f(%c: i1) { cf.br ^b0\n" + "\n".join(blocks) + "\n}")
    return module.walk(func.Func)[0].body


def reached_from(block, barrier):
    found = [it for it in block.successors if it is not barrier]
    for current in found:
        found += [it for it in current.successors if it is not barrier and it not in found]
    return found


@pytest.mark.parametrize("seed", range(40))
def test_blocks_share_a_cycle_if_each_leads_to_the_other(seed):
    body = random_body(seed)
    cycles, tree = Cycles(body), DominatorTree(body)
    for home, first, second in product(filter(tree.reaches, body.blocks), repeat=3):
        if tree.dominates(home, first) and tree.dominates(home, second):
            assert cycles.position[home] <= cycles.position[first]
            cycle = cycles.around(first, after=home)
            is_shared = cycle is not None and cycle is cycles.around(second, after=home)
            assert is_shared == (second in reached_from(first, home) and first in reached_from(second, home))
