"""Values, blocks and regions: the graph that ops form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from pyopt.ir.types import Type

if TYPE_CHECKING:
    import typing_extensions

    from pyopt.ir.operation import Op
    from pyopt.support.source import Location

    T_co = typing_extensions.TypeVar("T_co", bound=Type, default=Type, covariant=True)
else:
    T_co = TypeVar("T_co", bound=Type, covariant=True)

_NEAR = 32  # blocks
_SPACING = 1 << 32  # between the numbers of neighbouring ops, at first


class Value(Generic[T_co]):
    """A result of an op or an argument of a block. `users` holds each using op once, oldest first."""

    __slots__ = ("index", "owner", "type", "users")

    def __init__(self, type: T_co, owner: Op | Block, index: int) -> None:
        self.type = type
        self.owner = owner
        self.index = index
        self.users: dict[Op, None] = {}

    @property
    def block(self) -> Block:
        """The block in which the value is defined."""
        return self.owner if isinstance(self.owner, Block) else self.owner.block

    @property
    def location(self) -> Location:
        return None if isinstance(self.owner, Block) else self.owner.location

    @property
    def sole_user(self) -> Op | None:
        """The using op, if the value is used exactly once."""
        if len(self.users) != 1:
            return None
        (user,) = self.users
        return user if user.operands.count(self) == 1 else None

    def uses(self) -> list[tuple[Op, int]]:
        """Each use, as an op and a position among its operands."""
        return [(op, at) for op in self.users for at, operand in enumerate(op.operands) if operand is self]

    def replace_uses(self, new: Value, where: Callable[[Op], bool] | None = None) -> None:
        if new is self:
            return
        for op in [op for op in self.users if where(op)] if where else list(self.users):
            self.replace_uses_in(op, new)

    def replace_uses_in(self, user: Op, new: Value) -> None:
        """`replace_uses` for one op, without a look at the other users."""
        operands = list(user.operands)
        for position, operand in enumerate(operands):
            if operand is self:
                operands[position] = new
        user.operands = tuple(operands)
        del self.users[user]
        new.users[user] = None

    def __repr__(self) -> str:
        origin = "argument" if isinstance(self.owner, Block) else f"{self.owner.name} result"
        return f"<{origin} {self.index}: {self.type}>"


class Argument(Value):
    __slots__ = ("location",)

    location: Location


class Block:
    """A doubly linked list of ops. `users` holds the terminators that branch here."""

    __slots__ = ("_order", "arguments", "first", "last", "parent", "symbols_seen", "users")

    symbols_seen: dict[str, Op]  # set by `find_symbol`, and perhaps out of date

    def __init__(self, argument_types: Iterable[Type] = (), location: Location = None) -> None:
        self.arguments: list[Value] = []
        self.first: Op | None = None
        self.last: Op | None = None
        self.parent: Region | None = None
        self.users: dict[Op, None] = {}
        self._order: dict[Op, int] | None = None
        for type in argument_types:
            self.add_argument(type, location)

    def __iter__(self) -> Iterator[Op]:
        """The ops in order. The current one may be erased or moved."""
        op = self.first
        while op:
            following = op.next
            yield op
            op = following

    @property
    def ops(self) -> list[Op]:
        ops, op = [], self.first
        while op:
            ops.append(op)
            op = op.next
        return ops

    @property
    def terminator(self) -> Op:
        assert self.last, "the block is empty"
        return self.last

    @property
    def region(self) -> Region:
        assert self.parent, "the block is in no region"
        return self.parent

    @property
    def parent_op(self) -> Op | None:
        return self.parent.parent if self.parent else None

    @property
    def is_entry(self) -> bool:
        return self.region.blocks[0] is self

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return types_of(self.arguments)

    @property
    def successors(self) -> tuple[Block, ...]:
        return self.last.successors if self.last else ()

    def add_argument(self, type: Type, location: Location = None) -> Argument:
        argument = Argument(type, self, len(self.arguments))
        argument.location = location
        self.arguments.append(argument)
        return argument

    def erase_arguments(self, positions: Iterable[int]) -> None:
        doomed = set(positions)
        self.arguments = [argument for argument in self.arguments if argument.index not in doomed]
        for position, argument in enumerate(self.arguments):
            argument.index = position

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Puts `op` in front of `before`, or at the end. It leaves the block it was in."""
        if op is before:
            return
        if op.parent:
            op.parent.remove(op)
        previous = before.prev if before else self.last
        op.parent, op.prev, op.next = self, previous, before
        if previous:
            previous.next = op
        else:
            self.first = op
        if before:
            before.prev = op
        else:
            self.last = op
        if self._order is not None:
            self._number(op, self._order)

    def remove(self, op: Op) -> None:
        """Unlinks `op`, which keeps its operands and its users."""
        if op.prev:
            op.prev.next = op.next
        else:
            self.first = op.next
        if op.next:
            op.next.prev = op.prev
        else:
            self.last = op.prev
        op.parent = op.prev = op.next = None

    def split_before(self, op: Op) -> Block:
        """Moves `op` and all that follows to a new block after this one."""
        tail, moving = Block(), op
        self.region.insert(tail, after=self)
        while following := moving.next:
            tail.insert(moving)
            moving = following
        tail.insert(moving)
        return tail

    def order(self, op: Op) -> int:
        """A number that grows along the block. Ops are numbered only once someone asks."""
        if self._order is None:
            self._order = {op: position * _SPACING for position, op in enumerate(self.ops)}
        return self._order[op]

    def _number(self, op: Op, order: dict[Op, int]) -> None:
        """Where there is no gap, it spreads out as few of the next ops as make room for long (Dietz and Sleator)."""
        if not op.prev:
            order[op] = order[op.next] - _SPACING if op.next else 0
            return
        low, crowded, following = order[op.prev], [op], op.next
        while following and order[following] - low <= (len(crowded) + 1) ** 2:
            crowded.append(following)
            following = following.next
        step = (order[following] - low) // (len(crowded) + 1) if following else _SPACING
        for count, each in enumerate(crowded, 1):
            order[each] = low + count * step

    def walk(self) -> list[Op]:
        """All ops in the block at any depth, each before those nested in it."""
        found: list[Op] = []
        _collect(self, found)
        return found


def _collect(block: Block, found: list[Op]) -> None:
    op = block.first
    while op:
        found.append(op)
        if op.regions:
            for region in op.regions:
                for nested in region.blocks:
                    _collect(nested, found)
        op = op.next


class Region:
    __slots__ = ("_last_found", "blocks", "parent")

    def __init__(self, *blocks: Block) -> None:
        self.blocks = list(blocks)
        self.parent: Op | None = None
        self._last_found = 0
        for block in blocks:
            block.parent = self

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    @property
    def arguments(self) -> Sequence[Value]:
        return self.blocks[0].arguments if self.blocks else ()

    def insert(self, block: Block, after: Block | None = None) -> Block:
        """Puts `block` behind `after`, or at the end. It leaves the region it was in."""
        if block.parent:
            block.parent.remove(block)
        self.blocks.insert(self.position(after) + 1 if after else len(self.blocks), block)
        block.parent = self
        return block

    def position(self, block: Block) -> int:
        """Looks first at the end and near the last answer, since passes work their way along a region."""
        if block is self.blocks[-1]:
            return len(self.blocks) - 1
        start = max(self._last_found - _NEAR, 0)
        is_near = block in self.blocks[start : self._last_found + _NEAR]
        self._last_found = self.blocks.index(block, start if is_near else 0)
        return self._last_found

    def remove(self, block: Block) -> None:
        del self.blocks[self.position(block)]
        block.parent = None

    def take(self) -> Region:
        """Moves all blocks to a new region, for another op to hold."""
        blocks, self.blocks = self.blocks, []
        return Region(*blocks)

    def walk(self) -> list[Op]:
        found: list[Op] = []
        for block in self.blocks:
            _collect(block, found)
        return found

    def predecessors(self) -> dict[Block, list[Block]]:
        """For each block, where each edge to it comes from, in the order of the text."""
        sources: dict[Block, list[Block]] = defaultdict(list)
        for block in self.blocks:
            for target in block.successors:
                sources[target].append(block)
        return sources

    def defines(self, value: Value) -> bool:
        """Whether `value` is defined in this region, at any depth."""
        region = value.block.parent
        while region and region is not self:
            op = region.parent
            region = op.parent.parent if op and op.parent else None
        return region is self

    def captured_values(self) -> list[Value]:
        """The values that are used inside but defined outside, in order of first use."""
        used = dict.fromkeys(operand for op in self.walk() for operand in op.operands)
        return [value for value in used if not self.defines(value)]

    def clone(self, mapping: dict[Value, Value] | None = None) -> Region:
        """A deep copy. `mapping` gives values to substitute, and learns the copies of those defined here."""
        mapping = {} if mapping is None else mapping
        copies = {block: Block() for block in self.blocks}
        for block, copy in copies.items():
            for argument in block.arguments:
                mapping[argument] = copy.add_argument(argument.type, argument.location)
        for block, copy in copies.items():
            for op in block:
                copy.insert(op.clone(mapping, copies))
        region = Region(*copies.values())
        if len(copies) > 1:  # a use may precede its definition in the text
            for op in region.walk():
                op.set_operands([mapping.get(operand, operand) for operand in op.operands])
        return region


def redirect_uses(replacements: Mapping[Value, Value]) -> None:
    """`Value.replace_uses` for many values at once, so that an op that uses them all is rewritten only once."""
    moves = [(old.users, new) for old, new in replacements.items()]
    for old in replacements:
        old.users = {}
    for users, new in moves:
        new.users.update(users)
    for op in dict.fromkeys(op for users, _ in moves for op in users):
        op.operands = tuple([replacements.get(operand, operand) for operand in op.operands])


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    types = []
    for value in values:  # in Python 3.11, a comprehension takes twice as long for so few
        types.append(value.type)
    return tuple(types)
