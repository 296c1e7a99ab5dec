"""The builder that patterns get. Changes made through it are heard by the driver that runs them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value, redirect_uses
from pyopt.ir.operation import Op

OpT = TypeVar("OpT", bound=Op)

_FEW = 8  # values that are quicker to replace one by one


class History:
    """What all rewriters have done during `recording`, for code that holds on to ops while others change them."""

    def __init__(self) -> None:
        self.values: dict[Value, Value] = {}  # what took the place of each
        self.ops: dict[Op, Op] = {}
        self.added: set[Op] = set()
        self.edits = 0  # how often something was replaced or erased


_history: ContextVar[History | None] = ContextVar("history", default=None)


@contextmanager
def recording(history: History) -> Iterator[History]:
    token = _history.set(history)
    try:
        yield history
    finally:
        _history.reset(token)


class Rewriter(Builder):
    """On its own it just makes the changes. Drivers override the `on_*` hooks."""

    def __init__(self, op: Op | None = None) -> None:
        super().__init__(Block())
        if op:
            self.start_at(op)

    @staticmethod
    def before(op: Op) -> "Rewriter":
        return Rewriter(op)

    @staticmethod
    def after(op: Op) -> "Rewriter":
        return Rewriter(op).move_to(op.block, op.next)

    def start_at(self, op: Op) -> None:
        self.block = op.parent  # type: ignore[assignment]  # `op.block` without the call, as each pattern starts here
        self.anchor, self.location = op, op.location

    def add(self, op: OpT) -> OpT:
        super().add(op)
        if history := _history.get():
            history.added.add(op)
        self.on_change(op)
        return op

    def changed(self, op: Op) -> None:
        """Says that `op` was changed in place."""
        self.on_change(op)

    def set_operand(self, op: Op, position: int, value: Value) -> None:
        op.set_operand(position, value)
        self.on_change(op)

    def set_operands(self, op: Op, operands: Iterable[Value]) -> None:
        op.set_operands(operands)
        self.on_change(op)

    def set_attribute(self, op: Op, name: str, value: Attribute | None) -> None:
        op.set_attribute(name, value)
        self.on_change(op)

    def move(self, op: Op) -> None:
        """Moves an op to the insertion point."""
        self.block.insert(op, self.anchor)
        self.on_change(op)

    def replace_uses(self, old: Value, new: Value) -> None:
        for user in reversed(old.users):
            self.on_change(user)
        old.replace_uses(new)
        if history := _history.get():
            history.values[old] = new
            history.edits += 1

    def replace_uses_in(self, old: Value, new: Value, where: Callable[[Op], bool]) -> None:
        """Replaces the value in the users that `where` accepts. It lives on in the others."""
        for user in [user for user in old.users if where(user)]:
            self.on_change(user)
        old.replace_uses(new, where)

    def replace_all_uses(self, olds: Collection[Value], news: Iterable[Value]) -> None:
        """Replaces each of `olds` by its counterpart. With many, that is much faster than one by one."""
        if len(olds) <= _FEW or _history.get():
            for old, new in zip(olds, news, strict=True):
                self.replace_uses(old, new)
            return
        for old in olds:
            for user in reversed(old.users):
                self.on_change(user)
        redirect_uses(dict(zip(olds, news, strict=True)))

    def replace(self, op: Op, replacement: Op | Value | Sequence[Value]) -> None:
        """Redirects the uses of `op` and erases it. A detached op is inserted in its place first."""
        if isinstance(replacement, Value):
            replacement = (replacement,)
        elif isinstance(replacement, Op):
            if not replacement.parent:
                with self.at(op.block, op):
                    self.add(replacement)
            if history := _history.get():
                history.ops[op] = replacement
            replacement = replacement.results
        if len(op.results) == 1 == len(replacement):
            self.replace_uses(op.results[0], replacement[0])
        else:
            self.replace_all_uses(op.results, replacement)
        self.erase(op)

    def supersede(self, op: Op, heir: Op) -> None:
        """Erases an op whose results are unused by now, for one that does its work but has other results."""
        if history := _history.get():
            history.ops[op] = heir
        self.erase(op)

    def erase(self, op: Op) -> None:
        if self.anchor is op:
            self.anchor = op.next
        if (history := _history.get()) and op not in history.added:
            history.edits += 1
        self.on_erase(op)
        op.erase()

    def erase_block(self, block: Block) -> None:
        for op in reversed(block.ops):
            self.erase(op)
        if block.parent:
            block.parent.remove(block)

    def inline(self, block: Block, arguments: Sequence[Value] = ()) -> None:
        """Moves all ops of `block` to the insertion point, with `arguments` for its own, and drops it."""
        self.replace_all_uses(block.arguments, arguments)
        for op in block:
            self.block.insert(op, self.anchor)
            self.on_change(op)
        if block.parent:
            block.parent.remove(block)

    def inline_body(self, block: Block, arguments: Sequence[Value] = ()) -> tuple[Value, ...]:
        """Inlines `block` without its terminator, and gives the values that this yielded."""
        terminator = block.terminator
        self.inline(block, arguments)
        self.erase(terminator)
        return terminator.operands

    def on_change(self, op: Op) -> None:
        pass

    def on_erase(self, op: Op) -> None:
        pass
