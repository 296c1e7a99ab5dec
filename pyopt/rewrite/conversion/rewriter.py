"""The rewriter of conversion patterns. What is done through it can be taken back.

New ops enter the IR at once. Replacements and erasures are only noted, and made when the whole conversion
ends. So a pattern still sees the source ops around its own, with their source types, and asks for
`converted(value)` to get what a value has become.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import FreshNames
from pyopt.ir.types import Type
from pyopt.rewrite.conversion.casts import CAST, reconcile_casts
from pyopt.rewrite.conversion.refusals import Refused
from pyopt.rewrite.conversion.types import TypeConverter
from pyopt.rewrite.rewriter import Rewriter

OpT = TypeVar("OpT", bound=Op)
Types = TypeVar("Types", bound=TypeConverter, covariant=True)

Checkpoint = tuple[int, int, int, int, int]  # the length of each of the rewriter's records


class ConversionRewriter(Rewriter, Generic[Types]):
    """Blocks and existing ops must be moved through it too, or a pattern that fails would leave traces."""

    def __init__(self, types: Types) -> None:
        super().__init__()
        self.types = types
        self._created: list[Op] = []
        self.erased: dict[Op, None] = {}
        self._replacements: dict[Value, Value] = {}
        self._bridges: dict[tuple[Value, Type], Value] = {}
        self._undo: list[Callable[[], object]] = []
        self._names: dict[Block, FreshNames] = {}
        self.symbols_found: dict[str, Op | None] = {}  # for patterns that look up one name again and again

    # Values.

    def converted(self, value: Value) -> Value:
        """`value` in its converted type: what replaced it, or else a cast."""
        replacements = self._replacements
        latest = replacements.get(value, value)
        if latest.type is self.types.known.get(value.type) and latest not in replacements:
            return latest
        return self._as_type(value, self.types.convert(value.type))

    def converted_all(self, values: Iterable[Value]) -> list[Value]:
        return list(map(self.converted, values))

    def _latest(self, value: Value) -> Value:
        while value in self._replacements:
            value = self._replacements[value]
        return value

    def _as_type(self, value: Value, type: Type) -> Value:
        """The latest stand-in for `value` that has `type`. One is made, just after the definition, if need be."""
        fitting = value if value.type is type and value not in self._replacements else None
        while value in self._replacements:
            value = self._replacements[value]
            fitting = value if value.type is type else fitting
        if fitting:
            return fitting
        if (value, type) not in self._bridges:
            following = value.owner.first if isinstance(value.owner, Block) else value.owner.next
            with self.at(value.block, following):
                self._bridges[value, type] = self.types.materialize(self, value, type)
        return self._bridges[value, type]

    # Ops.

    def add(self, op: OpT) -> OpT:
        if op.regions:
            super().add(op)
        else:
            op.location = op.location or self.location
            self.block.insert(op, self.anchor)
        self._created.append(op)
        return op

    def replace_uses(self, old: Value, new: Value) -> None:
        """`new` may have another type. Users that stay unconverted get a cast back."""
        if self._latest(new) is old:
            raise Refused("a value would stand for itself")
        self._replacements[old] = new

    def replace(self, op: Op, replacement: Op | Value | Sequence[Value]) -> None:
        if isinstance(replacement, Op):
            if not replacement.parent:
                self.block, self.anchor = op.block, op
                self.add(replacement)
            replacement = replacement.results[0] if len(replacement.results) == 1 else replacement.results
        if isinstance(replacement, Value):
            (result,) = op.results
            self.replace_uses(result, replacement)
        else:
            for result, value in zip(op.results, replacement, strict=True):
                self.replace_uses(result, value)
        self.erase(op)

    def erase(self, op: Op) -> None:
        self.erased[op] = None
        if op.regions:
            self.erased |= dict.fromkeys(op.walk())

    def will_change(self, op: Op) -> None:
        """Call it before changing the operands, attributes or successors of an op in place."""
        operands, attributes, successors = op.operands, op.attributes, op.successors

        def restore() -> None:
            op.set_operands(operands)
            op.set_successors(successors)
            op.attributes = attributes

        self._undo.append(restore)

    def move(self, op: Op) -> None:
        """Moves an op to the insertion point."""
        home, following = op.block, op.next
        self._undo.append(lambda: home.insert(op, following))
        self.block.insert(op, self.anchor)

    def fresh_names(self, block: Block) -> FreshNames:
        """Names for the symbols that patterns add to `block`. A pattern that fails gives its names back."""
        if block not in self._names:
            self._names[block] = FreshNames(block)
        self._undo.append(self._names.clear)
        return self._names[block]

    # Blocks.

    def move_block(self, block: Block, region: Region, after: Block | None = None) -> Block:
        """Puts a new or existing block behind `after`, or at the end of `region`."""
        self._detach(block)
        self._undo.append(lambda: block.region.remove(block))
        return region.insert(block, after)

    def take(self, region: Region) -> Region:
        """Moves all blocks of `region` to a new one, for a new op to hold."""
        taken = Region()
        for block in list(region.blocks):
            self.move_block(block, taken)
        return taken

    def split_before(self, op: Op) -> Block:
        """Moves `op` and all that follows it to a new block after its own."""
        head = op.block
        tail = self.move_block(Block(), head.region, after=head)
        with self.at(tail):
            for moving in head.ops[head.ops.index(op) :]:
                self.move(moving)
        return tail

    def split_off_head(self, op: Op) -> Block:
        """Gives a new block, in front of that of `op`, the arguments, the predecessors and the ops before `op`.

        A conversion goes forward, so this moves each op once, where `split_before` would move the rest each time.
        """
        rest, head = op.block, Block()
        rest.region.blocks.insert(rest.region.position(rest), head)
        head.parent = rest.region
        _hand_over(rest, head)
        while rest.first and rest.first is not op:
            head.insert(rest.first)

        def restore() -> None:
            for moved in reversed(head.ops):
                rest.insert(moved, rest.first)
            _hand_over(head, rest)
            rest.region.remove(head)

        self._undo.append(restore)
        return head

    def inline(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        for argument, value in zip(block.arguments, arguments, strict=True):
            self.replace_uses(argument, value)
        for op in block:
            self.move(op)
        self._detach(block)

    def erase_block(self, block: Block) -> None:
        for op in block:
            self.erase(op)
        self._detach(block)

    def _detach(self, block: Block) -> None:
        if region := block.parent:
            position = region.position(block)

            def restore() -> None:
                region.blocks.insert(position, block)
                block.parent = region

            self._undo.append(restore)
            region.remove(block)

    def retype_arguments(self, block: Block, types: Iterable[Type]) -> list[Value]:
        """Gives the block new arguments, and returns the old ones, which the caller then replaces."""
        old, block.arguments = block.arguments, []
        self._undo.append(lambda: setattr(block, "arguments", old))
        for type in types:
            block.add_argument(type, self.location)
        return old

    def convert_signature(self, block: Block, expand: bool = False) -> None:
        """Converts the block's arguments. With `expand`, one may become several, which are packed at the top."""
        types = self.types
        groups = [types.expand(type) if expand else (types.convert(type),) for type in block.argument_types]
        if all(tuple(group) == (type,) for group, type in zip(groups, block.argument_types, strict=True)):
            return
        old_arguments = self.retype_arguments(block, [type for group in groups for type in group])
        new_arguments = iter(block.arguments)
        with self.at(block, block.first):
            for old, group in zip(old_arguments, groups, strict=True):
                parts = [next(new_arguments) for _ in group]
                self.replace_uses(old, types.pack(self, parts, old.type) if expand else parts[0])

    def convert_signatures(self, region: Region, expand_entry: bool = False) -> None:
        """Converts the arguments of every block. The branches to them need patterns of their own."""
        for position, block in enumerate(region.blocks):
            self.convert_signature(block, expand=expand_entry and position == 0)

    # For the driver.

    def checkpoint(self) -> Checkpoint:
        return len(self._created), len(self._undo), len(self.erased), len(self._replacements), len(self._bridges)

    def created_since(self, checkpoint: Checkpoint) -> list[Op]:
        return self._created[checkpoint[0] :]

    def roll_back(self, checkpoint: Checkpoint) -> None:
        created, undo, erased, replacements, bridges = checkpoint
        while len(self._undo) > undo:  # first, so that no source op is left inside a new one
            self._undo.pop()()
        while len(self._created) > created:
            self._created.pop().erase()
        _truncate(self.erased, erased)
        _truncate(self._replacements, replacements)
        _truncate(self._bridges, bridges)

    def commit(self) -> None:
        """Makes the erasures and replacements that were noted."""
        for op in self.erased:
            if op.parent:
                op.erase()
        for old in self._replacements:
            if old.users:
                self.location = old.location
                old.replace_uses(self._as_type(self._latest(old), old.type))  # the ones between are gone
        reconcile_casts([op for op in self._created if op.name == CAST and op.parent])


def _hand_over(old: Block, new: Block) -> None:
    """Of the arguments and the predecessors."""
    new.arguments, old.arguments = old.arguments, []
    for argument in new.arguments:
        argument.owner = new
    for branch in list(old.users):
        branch.set_successors([new if target is old else target for target in branch.successors])


def _truncate(record: dict[Any, Any], length: int) -> None:
    while len(record) > length:
        record.popitem()
