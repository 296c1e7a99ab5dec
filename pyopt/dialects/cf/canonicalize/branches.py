"""Jumps, two-way branches and assertions."""

from pyopt.dialects import arith, ub
from pyopt.dialects.cf import Assert, Br, CondBr, Edge
from pyopt.dialects.cf.canonicalize.edges import jump, only_way_in, shortcut
from pyopt.ir.attributes import FALSE, TRUE
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def assertion_that_holds(op: Assert, rewriter: Rewriter) -> bool:
    if integer_of(op.condition) != 1:
        return False
    rewriter.erase(op)
    return True


@canonicalization
def merge_with_only_successor(op: Br, rewriter: Rewriter) -> bool:
    target = op.target
    if target is op.block or not only_way_in(target) or any(value.owner is target for value in op.arguments):
        return False
    rewriter.erase(op)
    rewriter.inline(target, op.arguments)
    return True


@canonicalization
def jump_to_jump(op: Br) -> Op | None:
    edge = Edge(op.target, op.arguments)
    return None if (shorter := shortcut(edge)) is edge else jump(shorter)


@canonicalization
def constant_condition(op: CondBr) -> Op | None:
    condition = integer_of(op.condition)
    return None if condition is None else jump(op.edge_for(condition))


@canonicalization
def branch_to_jump(op: CondBr) -> Op | None:
    edges = op.edge_for(True), op.edge_for(False)
    if_true, if_false = map(shortcut, edges)
    if (if_true, if_false) == edges:
        return None
    return CondBr(
        op.condition,
        if_true.arguments,
        if_false.arguments,
        true_target=if_true.target,
        false_target=if_false.target,
        branch_weights=op.branch_weights,
    )


@canonicalization
def same_target_either_way(op: CondBr, rewriter: Rewriter) -> Op | None:
    """Selects the arguments that differ, if no other block leads to the target."""
    if op.true_target is not op.false_target:
        return None
    if op.true_arguments != op.false_arguments and len(op.true_target.users) > 1:
        return None
    arguments = [
        first if first is second else rewriter.value(arith.Select(op.condition, first, second))
        for first, second in zip(op.true_arguments, op.false_arguments, strict=True)
    ]
    return Br(arguments, target=op.true_target)


@canonicalization
def repeated_condition(op: CondBr) -> Op | None:
    earlier = only_way_in(op.block)
    if isinstance(earlier, CondBr) and earlier.condition is op.condition:
        return jump(op.edge_for(earlier.true_target is op.block))
    return None


@canonicalization
def condition_known_in_targets(op: CondBr, rewriter: Rewriter) -> bool:
    """A block that only this edge leads to sees a constant for the condition."""
    condition, changed = op.condition, False
    for target, truth in ((op.true_target, TRUE), (op.false_target, FALSE)):
        users = [user for user in target if user in condition.users] if only_way_in(target) else []
        if not users:
            continue
        constant, changed = rewriter.constant(truth), True
        for user in reversed(users):
            user.set_operands([constant if operand is condition else operand for operand in user.operands])
            rewriter.changed(user)
    return changed


@canonicalization
def branch_to_unreachable(op: CondBr) -> Op | None:
    for condition in (True, False):
        if isinstance(op.edge_for(condition).target.first, ub.Unreachable):
            return jump(op.edge_for(not condition))
    return None
