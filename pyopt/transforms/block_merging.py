"""Merges blocks that do the same with different values, and drops block arguments that can have only one value."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError

Edge = tuple[Op, int]  # a branch, and the position of one of its successors


def merge_blocks(root: Op) -> bool:
    """Says whether anything changed."""
    changed, rewriter = False, Rewriter()
    for region in [region for op in root.walk() for region in op.regions if len(region.blocks) > 1]:
        while sum(_merge(blocks, rewriter) for blocks in _look_alikes(region)):
            changed = True
        for block in region.blocks[1:]:
            changed |= _drop_fixed_arguments(block, rewriter)
    return changed


def _look_alikes(region: Region) -> list[list[Block]]:
    groups: dict[Hashable, list[Block]] = defaultdict(list)
    for block in region.blocks[1:]:
        if _can_merge(block):
            groups[_outline(block)].append(block)
    return [blocks for blocks in groups.values() if len(blocks) > 1]


def _defined_in(block: Block) -> list[Value]:
    return [*block.arguments, *[result for op in block for result in op.results]]


def _can_merge(block: Block) -> bool:
    """Invocations that ran two copies of a convergent op apart would meet in the merged one."""
    if any(op.has(Convergent) or any(region.blocks for region in op.regions) for op in block):
        return False
    is_self_contained = all(user.parent is block for value in _defined_in(block) for user in value.users)
    return is_self_contained and all(branch.forwarded(position) is not None for branch, position in _edges_to(block))


def _outline(block: Block) -> tuple[object, ...]:
    """All about a block except which values it takes from outside."""
    numbers = {value: number for number, value in enumerate(_defined_in(block))}
    ops = [
        (type(op), op.attributes, op.result_types, op.successors, *[numbers.get(it, it.type) for it in op.operands])
        for op in block
    ]
    return tuple(argument.type for argument in block.arguments), *ops


def _edges_to(block: Block) -> Iterator[Edge]:
    for branch in list(block.users):
        yield from [(branch, position) for position, target in enumerate(branch.successors) if target is block]


def _merge(blocks: Sequence[Block], rewriter: Rewriter) -> bool:
    """Keeps the first block. Where the blocks use different values, it gets an argument."""
    kept = blocks[0]
    if any(_outline(block) != _outline(kept) for block in blocks[1:]):  # another merge has changed their branches
        return False
    uses: dict[tuple[Value, ...], list[tuple[Op, int]]] = defaultdict(list)  # by the value that each block has there
    for twins in zip(*blocks, strict=True):
        for position, values in enumerate(zip(*[op.operands for op in twins], strict=True)):
            if values[0].block is not kept and len(set(values)) > 1:
                uses[values].append((twins[0], position))
    if any(_is_made_by_branch(value) for values in uses for value in values) or not _take_as_arguments(kept, uses):
        return False
    for number, edges in enumerate([list(_edges_to(block)) for block in blocks]):
        for branch, position in edges:
            branch.set_successors((*branch.successors[:position], kept, *branch.successors[position + 1 :]))
            if uses:
                branch.set_forwarded(position, [*(branch.forwarded(position) or ()), *[it[number] for it in uses]])
            rewriter.changed(branch)
    for block in blocks[1:]:
        rewriter.erase_block(block)
    return True


def _is_made_by_branch(value: Value) -> bool:
    """No branch can pass on its own result."""
    return isinstance(value.owner, Op) and bool(value.owner.successors)


def _take_as_arguments(block: Block, uses: dict[tuple[Value, ...], list[tuple[Op, int]]]) -> bool:
    """Takes that back if an op needs to see where its operand comes from, as one that wants a constant does."""
    count, before = len(block.arguments), [(op, op.operands) for op in block]
    for values, places in uses.items():
        argument = block.add_argument(values[0].type, values[0].location)
        for op, position in places:
            Rewriter().set_operand(op, position, argument)
    try:
        for op in block:
            op.verify_in_context()
    except CompileError:
        for op, operands in before:
            Rewriter().set_operands(op, operands)
        block.erase_arguments(range(count, len(block.arguments)))
        return False
    return True


def _drop_fixed_arguments(block: Block, rewriter: Rewriter) -> bool:
    """An argument for which all branches pass the same value is that value."""
    passed = [branch.forwarded(position) for branch, position in _edges_to(block)]
    if not passed or None in passed:
        return False
    fixed = {
        argument: values[0]
        for argument, values in zip(block.arguments, zip(*[it or () for it in passed], strict=True), strict=True)
        if len(set(values)) == 1 and values[0].block is not block
    }
    for argument, value in fixed.items():
        rewriter.replace_uses(argument, value)
    if fixed:
        for branch in list(block.users):
            branch.drop_forwarded(fixed)
        block.erase_arguments([argument.index for argument in fixed])
    return bool(fixed)
