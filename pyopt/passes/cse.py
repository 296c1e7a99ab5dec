"""Replaces each op that repeats an earlier one with that one's results, and removes dead ops.

    %a = arith.muli %x, %y : i32
    %b = arith.muli %y, %x : i32
    return %a, %b : i32, i32

becomes

    %a = arith.muli %x, %y : i32
    return %a, %a : i32, i32

Ops that read memory are merged only within one block, and only if nothing between them may write. Subgroup ops
are merged only within one block too, since other invocations may reach another.
"""

from collections.abc import Hashable, Iterable

from pyopt.ir.dominance import DominatorTree, is_graph
from pyopt.ir.effects import Effect, effects_within, is_removable
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.traits import Commutative, Convergent, DependsOnParent, IsolatedFromAbove, NoEffects, Pure, Terminator
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter

Known = dict[Hashable, Op]  # in order of insertion, so that leaving a scope drops the newest

_NO_EFFECTS: frozenset[Effect] = frozenset()
_READING: frozenset[Effect] = frozenset(("read",))
_ALL_BUT_WRITING: frozenset[Effect] = frozenset(("read", "allocate", "free"))


@define_pass(title="CSE", parallel=True)
def cse(op: Op) -> bool:
    doomed: list[Op] = []
    for region in op.regions:
        _visit_region(region, {}, doomed)
    rewriter = Rewriter()
    for dead in doomed:
        rewriter.erase(dead)
    return bool(doomed)


def _visit_region(region: Region, known: Known, doomed: list[Op]) -> None:
    """Visits the blocks down the dominator tree, so that each sees the ops of those that dominate it."""
    outer = len(known)
    if len(region.blocks) == 1:
        _visit_block(region.blocks[0], known, doomed)
    elif region.blocks:
        children, pending = DominatorTree(region).children, [(region.entry, outer)]
        while pending:
            block, visible = pending.pop()
            _keep_oldest(known, visible)
            _visit_block(block, known, doomed)
            pending += [(child, len(known)) for child in reversed(children.get(block, ()))]
    _keep_oldest(known, outer)


def _keep_oldest(known: Known, count: int) -> None:
    while len(known) > count:
        known.popitem()


def _visit_block(block: Block, known: Known, doomed: list[Op]) -> None:
    reads: Known = {}  # those since the last write
    for op in block.ops:
        traits = op.traits
        for region in op.regions:
            isolated = IsolatedFromAbove in traits or isinstance(op, UnregisteredOp)
            _visit_region(region, {} if isolated else known, doomed)
        if Terminator in traits:
            continue
        if not op.is_used and is_removable(op):
            doomed.append(op)
            continue
        if not (op.results or reads):  # nothing to merge, and nothing for a write to spoil
            continue
        is_plain = (Pure in traits or NoEffects in traits) and not op.regions and not _is_bound_to_block(op)
        table = known if is_plain else _table_for(op, known, reads)
        first = op if table is None or not op.results else table.setdefault(_key(op, {}), op)
        if first is not op and not (is_graph(block.region) and _is_used_earlier(op)):
            Rewriter().replace_all_uses(op.results, first.results)
            doomed.append(op)


def _table_for(op: Op, known: Known, reads: Known) -> Known | None:
    """Where to look for an equal op, if it may be merged at all. An op that may write empties `reads`."""
    if not effects_within(op, _READING):
        if not effects_within(op, _ALL_BUT_WRITING):
            reads.clear()
        return None
    if op.regions and any(len(region.blocks) > 1 for region in op.regions):
        return None
    if not effects_within(op, _NO_EFFECTS) or DependsOnParent in op.traits:
        return reads
    return reads if any(Convergent in nested.traits for nested in op.walk()) else known


def _is_bound_to_block(op: Op) -> bool:
    return Convergent in op.traits or DependsOnParent in op.traits


def _is_used_earlier(op: Op) -> bool:
    """Such a user is a key already, which must not change."""
    return any(user.parent is op.parent and user.is_before(op) for result in op.results for user in result.users)


def _key(op: Op, local: dict[Value, int]) -> Hashable:
    """Equal for ops that compute the same. `local` numbers the values that are defined inside the op."""
    operands = tuple(map(local.get, op.operands, op.operands)) if local else op.operands
    unordered = len(operands) == 2 and Commutative in op.traits
    own = op.name, op.attributes, types_of(op.results), frozenset(operands) if unordered else operands
    if not op.regions:
        return own
    key: list[Hashable] = [own]
    for region in op.regions:
        key.append(len(region.blocks))
        for block in region.blocks:
            key.append(block.argument_types)
            _number(block.arguments, local)
            for nested in block.ops:
                key.append((_key(nested, local), nested.successors))
                _number(nested.results, local)
    return tuple(key)


def _number(values: Iterable[Value], local: dict[Value, int]) -> None:
    for value in values:
        local[value] = len(local)
