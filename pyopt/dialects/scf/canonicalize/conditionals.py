"""Folds and patterns for `scf.if`."""

from collections.abc import Mapping, Sequence

from pyopt.dialects import arith, scf
from pyopt.dialects.scf.canonicalize.channels import channels_of, remove_channels, set_results
from pyopt.editions import Change
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter

MERGED_GUARDS = Change("2021-12-10", "canonicalization merges nested conditionals")

_LONG_RUN = 16  # so many conditionals merge at once, since each merge copies all results so far


def only_yields(region: Region) -> bool:
    return not region.blocks or region.entry.first is region.entry.last


def yielded_by(region: Region) -> tuple[Value, ...]:
    return region.entry.terminator.operands if region.blocks else ()


def _users_inside(region: Region, value: Value) -> list[Op]:
    return [op for op in region.walk() if op in value.users]


def replace_inside(region: Region, old: Value, new: Value, rewriter: Rewriter) -> None:
    for user in _users_inside(region, old):
        user.set_operands(new if operand is old else operand for operand in user.operands)
        rewriter.changed(user)


def _negated(condition: Value) -> Value | None:
    """The `x` of `x xor true`."""
    match condition.owner:
        case arith.XOrI(lhs=lhs, rhs=rhs) if integer_of(rhs):
            return lhs
    return None


@fold
def negated_condition(op: scf.If) -> Folded:
    if not (op.otherwise.blocks and (condition := _negated(op.condition))):
        return None
    op.set_operand(0, condition)
    op.regions = op.regions[::-1]
    return op


@canonicalization
def adjacent_conditionals(op: scf.If, rewriter: Rewriter) -> bool:
    """Appends the branches to those of the conditional just before, if one condition decides both."""
    earlier = op.prev
    if not (isinstance(earlier, scf.If) and (run := _run_decided_by(earlier.condition, op))):
        return False
    if len(run) < _LONG_RUN:
        run = {op: run[op]}
    for position, region in enumerate(earlier.regions):
        yielded = dict(zip(earlier.results, yielded_by(region), strict=True))
        for later, branches in run.items():
            _substitute(branches[position], yielded, rewriter)
            yielded.update(zip(later.results, _append(branches[position], region, rewriter), strict=True))
        if region.blocks:
            region.entry.terminator.set_operands(yielded.values())
    set_results(earlier, [result for each in (earlier, *run) for result in each.results])
    for later in run:
        set_results(later, ())
        rewriter.erase(later)
    rewriter.changed(earlier)
    return True


def _run_decided_by(condition: Value, op: Op | None) -> dict[Op, Sequence[Region]]:
    """The conditionals from `op` on, each with its branches for a true and a false `condition`."""
    run: dict[Op, Sequence[Region]] = {}
    while isinstance(op, scf.If):
        if op.condition is condition:
            run[op] = op.regions
        elif _negated(op.condition) is condition or _negated(condition) is op.condition:
            run[op] = op.regions[::-1]
        else:
            break
        op = op.next
    return run


def _substitute(region: Region, replacements: Mapping[Value, Value], rewriter: Rewriter) -> None:
    for user in region.walk():
        if any(operand in replacements for operand in user.operands):
            user.set_operands(map(replacements.get, user.operands, user.operands))
            rewriter.changed(user)


def _append(branch: Region, region: Region, rewriter: Rewriter) -> tuple[Value, ...]:
    """Gives what the branch yielded."""
    if not branch.blocks:
        return ()
    if not region.blocks:
        region.insert(branch.entry)
        return yielded_by(region)
    with rewriter.at(region.entry, region.entry.terminator):
        return rewriter.inline_body(branch.entry)


@canonicalization(since=MERGED_GUARDS)
def nested_conditionals(op: scf.If, rewriter: Rewriter) -> Outcome:
    """A conditional that holds just another one tests both conditions at once."""
    inner = op.then.entry.first
    if not (isinstance(inner, scf.If) and inner.next is op.then.entry.last):
        return None
    if not (only_yields(op.otherwise) and only_yields(inner.otherwise)):
        return None
    choices = list(zip(yielded_by(op.then), yielded_by(op.otherwise), strict=True))
    if any(value.owner is inner and yielded_by(inner.otherwise)[value.index] is not other for value, other in choices):
        return None
    both = rewriter.value(arith.AndI(op.condition, inner.condition))
    for result, (value, other) in zip(op.results, choices, strict=True):
        if value.owner is not inner:
            rewriter.replace_uses(result, rewriter.value(arith.Select(op.condition, value, other)))
    op.set_operand(0, both)
    with rewriter.at(inner.block, inner):
        rewriter.replace(inner, rewriter.inline_body(inner.then.entry))
    return True


@canonicalization
def known_condition(op: scf.If, rewriter: Rewriter) -> bool:
    """The condition is true in the first branch and false in the second."""
    if integer_of(op.condition) is not None or len(op.condition.users) == 1:
        return False
    changed = False
    for branch, truth in ((op.then, True), (op.otherwise, False)):
        if _users_inside(branch, op.condition):
            replace_inside(branch, op.condition, rewriter.constant(truth, i1), rewriter)
            changed = True
    return changed


@canonicalization
def choice_to_select(op: scf.If, rewriter: Rewriter) -> bool:
    """A result that is one of two values from outside needs no branch."""
    choices = [channel for channel in channels_of(op) if all(value.block.parent_op is not op for value in channel.sent)]
    for channel in choices:
        value, other = channel.sent
        chosen = value if value is other else rewriter.value(arith.Select(op.condition, value, other))
        rewriter.replace_uses(channel.receivers[0], chosen)
    if choices:
        remove_channels(op, choices, rewriter)
    return bool(choices)


@canonicalization
def empty_else(op: scf.If, rewriter: Rewriter) -> bool:
    if op.results or not op.otherwise.blocks or not only_yields(op.otherwise):
        return False
    rewriter.erase_block(op.otherwise.entry)
    return True


@canonicalization
def constant_condition(op: scf.If, rewriter: Rewriter) -> Outcome:
    truth = integer_of(op.condition)
    if truth is None:
        return None
    branch = op.then if truth else op.otherwise
    return rewriter.inline_body(branch.entry) if branch.blocks else ()
