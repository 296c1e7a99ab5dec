import random

import pytest
from support.reading import read

from pyopt import Module
from pyopt.dialects import arith, cf, func, scf
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import f32, i1, i32
from pyopt.syntax.printing.printer import print_op

LOOP = """
func.func @f(%n: index, %x: i32) -> i32 {
  %total = scf.for %i = %n to %n step %n iter_args(%sum = %x) -> i32 {
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %total : i32
}
"""


def test_equal_types_are_one_object():
    assert VectorType((4,), f32) is VectorType(shape=(4,), element=f32, scalable=(False,))


def test_builder_infers_result_types():
    (lanes,) = Block([VectorType((4,), i32)]).arguments
    assert arith.CmpI(lanes, lanes, predicate="eq").result.type is VectorType((4,), i1)


def test_builder_names_the_fields_on_a_mistake():
    with pytest.raises(TypeError, match="lhs, rhs"):
        arith.AddI(left=None)


def test_users_follow_edits():
    a, b = Block([i32, i32]).arguments
    op = arith.AddI(a, a)
    op.rhs = b
    assert (a.uses(), b.uses()) == ([(op, 0)], [(op, 1)])
    a.replace_uses(b)
    assert (a.uses(), b.uses(), b.sole_user) == ([], [(op, 0), (op, 1)], None)
    op.erase()
    assert not b.users


def test_assigning_a_variadic_field_keeps_the_others():
    condition, a, b = Block([i1, i32, i32]).arguments
    branch = cf.CondBr(condition, [a], [b], true_target=Block(), false_target=Block())
    branch.true_arguments = (b, a)
    assert (branch.true_arguments, branch.false_arguments) == ((b, a), (b,))


def test_clone_maps_inner_values_and_keeps_outer_ones():
    module = read(LOOP)
    (function,), (loop,) = module.walk(func.Func), module.walk(scf.For)
    before = print_op(module)
    copy = Builder.after(loop).add(loop.clone())
    assert copy.walk(arith.AddI)[0].operands == (copy.carried[0], function.body.arguments[1])
    copy.erase()
    assert print_op(module) == before


def test_order_survives_insertions():
    rng, block = random.Random(0), Block()
    first = Builder(block).constant(0).owner
    for _ in range(200):
        anchor = first if rng.random() < 0.7 else rng.choice([None, *block.ops])
        Builder(block, anchor).constant(0)
        ops = block.ops
        assert sorted(ops, key=block.order) == ops


def test_the_top_module_is_in_no_block():
    assert Module().op.block is None


@pytest.mark.parametrize("seed", range(3))
def test_order_holds_where_many_ops_go_into_one_gap(seed):
    rng, block = random.Random(seed), Block()
    block.insert(anchor := Op.create())
    block.order(anchor)
    for _ in range(500):
        block.insert(new := Op.create(), anchor)
        anchor = rng.choices([anchor, new, block.first], [60, 60, 1])[0]
    numbers = [block.order(op) for op in block]
    assert numbers == sorted(set(numbers))
