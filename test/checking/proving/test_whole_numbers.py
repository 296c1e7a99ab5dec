"""The restatement in whole numbers must allow every answer that the bit vectors have."""

import operator
import random

import pytest

z3 = pytest.importorskip("z3")

from pyopt.checking.proving.whole_numbers import in_whole_numbers  # noqa: E402

ARITHMETIC = [
    *(operator.add, operator.sub, operator.mul, operator.truediv, operator.mod, z3.SRem, z3.UDiv, z3.URem),
    lambda lhs, rhs: -lhs + ~rhs,
    lambda lhs, rhs: z3.Extract(4, 2, z3.Concat(lhs, rhs)),
    lambda lhs, rhs: z3.Extract(3, 1, z3.SignExt(2, lhs) * z3.ZeroExt(2, rhs)),
    lambda lhs, rhs: z3.SignExt(2, z3.Extract(0, 0, lhs) ^ z3.Extract(2, 2, rhs) & z3.Extract(1, 1, lhs)),
    *(lambda lhs, rhs, holds=it: z3.If(holds(lhs, rhs), lhs, rhs + 1) for it in (z3.ULT, z3.UGE, operator.le)),
]


def is_possible(goal):
    solver = z3.SimpleSolver()
    solver.add(in_whole_numbers(goal))
    return solver.check() == z3.sat


@pytest.mark.parametrize("compute", ARITHMETIC)
def test_each_rule_gives_the_right_number_and_no_other(compute):
    chance, (x, y) = random.Random(0), z3.BitVecs("x y", 3)
    for lhs, rhs in [(-4, -1), (3, 0), *((chance.randint(-4, 3), chance.choice([-4, -3, 2, 3])) for _ in range(6))]:
        expected = z3.simplify(compute(z3.BitVecVal(lhs, 3), z3.BitVecVal(rhs, 3)))
        given, result = z3.And(x == lhs, y == rhs), compute(x, y) * 1
        assert is_possible(z3.And(given, result == expected))
        assert rhs == 0 or not is_possible(z3.And(given, result != expected))
