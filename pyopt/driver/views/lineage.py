"""Finds out what became of ops, blocks and values, by comparing the IR before and after a pass.

Passes don't announce their replacements, which would cost time on every rewrite. There are two witnesses instead.
An op that survives shows what took the place of its operands. And a new op has the location of the op that it was
made for, or copied from.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from pyopt.ir.effects import constant_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike
from pyopt.support.source import Location, position_of

Part = Op | Block | Value
T = TypeVar("T")

# What two ops must share to be paired, from the most convincing to the least. Inlining keeps just the position.
_LIKENESSES: Sequence[Callable[[Op], Hashable]] = (
    lambda op: (position_of(op.location), op.name, op.attributes, len(op.results)),
    lambda op: (position_of(op.location), op.name, len(op.results)),
    lambda op: (position_of(op.location), len(op.results)),
)


class Lineage:
    """Make it before the pass, and call `settle` after it."""

    def __init__(self, root: Op) -> None:
        self._root = root
        self._operands = {op: op.operands for op in root.walk()}
        self._blocks = {op: _blocks_of(op) for op in self._operands if op.regions}
        self._arguments = {block: list(block.arguments) for blocks in self._blocks.values() for block in blocks}
        self._present: set[Part] = set()
        self._forebears: dict[Part, Part] = {}
        self.heirs: dict[Part, Part] = {}  # for what is gone, what took its place. That may be older than the pass.
        self.copies: dict[Part, Part] = {}  # for what is new and no heir, what it seems to be a copy of

    def settle(self) -> None:
        ops = self._root.walk()
        blocks = [block for op in ops for block in _blocks_of(op)]
        self._present = {*ops, *blocks, *(it for op in ops for it in op.results)}
        self._present.update(argument for block in blocks for argument in block.arguments)
        for op in ops:
            if self._operands.get(op, op.operands) != op.operands:
                self._follow_operands(op)
        new = [op for op in ops if op not in self._operands]
        gone = [op for op in self._operands if op not in self._present and position_of(op.location)]
        for likeness in _LIKENESSES:
            self._pair_alike(gone, new, likeness)
        for block in blocks:
            self._record(_pairs(self._arguments.get(block, ()), block.arguments))
        self._find_copies([op for op in new if op not in self._forebears])

    def _record(self, pairs: Iterable[tuple[Part, Part]]) -> None:
        for old, new in pairs:
            if old not in self._present and old not in self.heirs:
                self.heirs[old] = new
                self._forebears.setdefault(new, old)

    def _follow_operands(self, op: Op) -> None:
        """Compares without regard to position, since operands may also have been reordered."""
        before, after = dict.fromkeys(self._operands[op]), dict.fromkeys(op.operands)
        for old, new in _pairs([it for it in before if it not in after], [it for it in after if it not in before]):
            if old in self._present or constant_of(old) not in (None, constant_of(new)):
                continue  # the op was given another operand, not a replacement
            self._record([(old, new)])
            if isinstance(old.owner, Op) and isinstance(new.owner, Op) and new.owner not in self._operands:
                self._record(self._parts(old.owner, new.owner, with_results=False))

    def _pair_alike(self, gone: Sequence[Op], new: Sequence[Op], likeness: Callable[[Op], Hashable]) -> None:
        candidates = _grouped([op for op in new if op not in self._forebears], likeness)
        for key, olds in _grouped([op for op in gone if op not in self.heirs], likeness).items():
            news = candidates.get(key, [])
            if len(olds) == 1 and len(news) > 1:
                news = list(filter(_is_outermost, news))[-1:]
            for old, heir in _pairs(olds, news):
                self._record(self._parts(old, heir))

    def _find_copies(self, new: Sequence[Op]) -> None:
        originals = _grouped(self._operands if new else (), _LIKENESSES[0])
        for op in new:
            found = originals.get(_LIKENESSES[0](op), [])
            if len(found) == 1 and position_of(op.location):
                self.copies.update((copy, original) for original, copy in self._parts(found[0], op))

    def _parts(self, old: Op, new: Op, with_results: bool = True) -> list[tuple[Part, Part]]:
        """The two ops, and what corresponds in them."""
        pairs: list[tuple[Part, Part]] = [(old, new), *_pairs(old.results if with_results else (), new.results)]
        for old_block, new_block in _pairs(self._blocks.get(old, ()), _blocks_of(new)):
            if new_block not in self._arguments:
                pairs += [(old_block, new_block), *_pairs(self._arguments[old_block], new_block.arguments)]
        return pairs

    def first_made_for(self) -> dict[Location, Op]:
        """By location, the first new op. Constants don't count, since they move far from their users."""
        new = [op for op in self._root.walk() if op not in self._operands and not op.has(ConstantLike)]
        return {op.location: op for op in reversed(new) if position_of(op.location)}

    def gone(self) -> list[Op]:
        return [op for op in self._operands if op not in self._present]


def _blocks_of(op: Op) -> list[Block]:
    return [block for region in op.regions for block in region.blocks]


def _pairs(olds: Sequence[T], news: Sequence[T]) -> list[tuple[T, T]]:
    """One for one, or not at all."""
    return list(zip(olds, news, strict=True)) if len(olds) == len(news) else []


def _grouped(ops: Iterable[Op], key: Callable[[Op], Hashable]) -> dict[Hashable, list[Op]]:
    groups = defaultdict(list)
    for op in ops:
        groups[key(op)].append(op)
    return groups


def _is_outermost(op: Op) -> bool:
    """Whether the op is what the rest of the program sees of those that were made for one location."""
    if op.results:
        return any(user.location != op.location for result in op.results for user in result.users)
    return op.parent_op is None or op.parent_op.location != op.location
