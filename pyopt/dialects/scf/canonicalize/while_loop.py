"""Patterns for `scf.while`."""

from pyopt.dialects import arith, scf
from pyopt.dialects.arith.predicates import negated
from pyopt.dialects.scf.canonicalize.channels import add_result, set_results
from pyopt.dialects.scf.canonicalize.conditionals import only_yields, replace_inside, yielded_by
from pyopt.ir.types import i1
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@canonicalization
def passed_condition(op: scf.While, rewriter: Rewriter) -> bool:
    """The condition is true wherever the body sees it."""
    passed = zip(op.check.values, op.after.arguments, strict=True)
    copies = [argument for value, argument in passed if value is op.check.condition and argument.users]
    for argument in copies:
        rewriter.replace_uses(argument, rewriter.constant(True, i1))
    return bool(copies)


@canonicalization
def repeated_comparison(op: scf.While, rewriter: Rewriter) -> bool:
    """The body repeats the comparison that let it run, or asks the opposite."""
    test = op.check.condition.owner
    if not isinstance(test, arith.CmpI):
        return False
    origins = dict(zip(op.after.arguments, op.check.values, strict=True))
    changed = False
    for user in dict.fromkeys(user for argument in origins for user in argument.users):
        if isinstance(user, arith.CmpI) and tuple(origins.get(side, side) for side in user.operands) == test.operands:
            same = user.predicate == test.predicate
            if same or user.predicate == negated(test.predicate):
                rewriter.replace(user, rewriter.constant(same, i1))
                changed = True
    return changed


@canonicalization
def shuffled_arguments(op: scf.While) -> bool:
    """A condition that passes on just the arguments of its region does so in their order."""
    passed, arguments = op.check.values, tuple(op.before.arguments)
    if passed == arguments or len(passed) != len(arguments) or set(passed) != set(arguments):
        return False
    order = sorted(range(len(passed)), key=lambda position: passed[position].index)
    op.check.values = arguments
    set_results(op, [op.results[position] for position in order])
    body = op.after.entry
    body.arguments = [body.arguments[position] for position in order]
    for position, argument in enumerate(body.arguments):
        argument.index = position
    return True


@canonicalization
def guarded_tail(op: scf.While, rewriter: Rewriter) -> bool:
    """What runs last in `before`, and only if the loop goes on, can run first in `after`."""
    check, body = op.check, op.after.entry
    guard = check.prev
    if not (isinstance(guard, scf.If) and guard.condition is check.condition and only_yields(guard.otherwise)):
        return False
    needed = [value for value in guard.then.captured_values() if value.block is guard.block]
    for value, argument in zip(check.values, body.arguments, strict=True):
        if value.owner is guard:
            rewriter.replace_uses(argument, yielded_by(guard.then)[value.index])
    with rewriter.at(body, body.first):
        rewriter.inline_body(guard.then.entry)
    rewriter.replace(guard, yielded_by(guard.otherwise))
    for value in needed:
        check.values += (value,)
        add_result(op, value.type)
        replace_inside(op.after, value, body.add_argument(value.type, op.location), rewriter)
    return True
