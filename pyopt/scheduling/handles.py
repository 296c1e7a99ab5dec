"""What each value of a running script holds. Handles follow replacements, and end when their payload is consumed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyopt.dialects.transform import HandleType, ParameterType, Payload
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import History
from pyopt.scheduling.failures import definite
from pyopt.support.diagnostics import Diagnostic

MOST_ITEMS = 2**22  # in a handle; a few lines of a script can double one again and again
_MOST_WRAPPERS = 3  # casts and reshapes between a result and the op that took its place


class _Ending(NamedTuple):
    consumer: Op
    handle: Value  # the one that it consumed, which may be another
    item: Payload | None  # what the two had in common


class Handles:
    def __init__(self, root: Op, history: History) -> None:
        self._root, self._history = root, history
        self._items: dict[Value, list[Payload]] = {}
        self._endings: dict[Value, _Ending] = {}
        self.misses: dict[Value, Diagnostic] = {}  # for an empty handle, the match that found nothing
        self.omissions: dict[Value, list[Diagnostic]] = {}  # for a merged handle, those of its empty parts
        self.last_miss: Diagnostic | None = None  # of the op that is running

    def bind(self, handle: Value, items: Iterable[Payload], op: Op) -> None:
        """Raises an error at `op`, and leaves the handle empty, if its type can't hold an item."""
        self.forget([handle])
        self._items[handle] = []
        items, type = list(items), handle.type
        if not isinstance(type, HandleType):
            raise definite(op, f"has a result of type '{type}', which is no handle or parameter")
        if len(items) > MOST_ITEMS:
            raise definite(op, f"makes a handle of over {MOST_ITEMS} items")
        for item in items:
            if not type.holds(item):
                error = op.error(f"can't put {describe(item)} in a handle of type '{type}'")
                raise error.note(item.location, "in the payload") if isinstance(item, Op | Value) else error
        self._items[handle] = items

    def forget(self, handles: Iterable[Value]) -> None:
        for handle in handles:
            for table in (self._items, self._endings, self.misses, self.omissions):
                table.pop(handle, None)

    def items(self, handle: Value, user: Op) -> list[Payload]:
        """What the handle holds now: replaced ops and values give way to their heirs, and erased ones drop out."""
        if handle in self._endings:
            raise self._used_too_late(handle, user)
        self._items[handle] = self.current(self._items[handle], user)
        return list(self._items[handle])

    def current(self, items: Iterable[Payload], user: Op) -> list[Payload]:
        return [found for item in items if (found := self._follow(item, user)) is not None]

    def is_alive(self, item: Payload) -> bool:
        owner = item.owner if isinstance(item, Value) else item
        if isinstance(owner, Block):
            return item in owner.arguments and owner.parent_op is not None and self.is_alive(owner.parent_op)
        return not isinstance(owner, Op) or owner is self._root or owner.parent is not None

    def _follow(self, item: Payload, user: Op) -> Payload | None:
        if self.is_alive(item):
            return item
        if isinstance(item, Value):
            return self._latest(item)
        assert isinstance(item, Op)
        heirs = self._heirs(item)
        if heir := next((it for it in heirs if it.name == item.name), None):
            return self._follow(heir, user)
        if heirs and heirs[0] in self._history.added and heirs[0].operands:  # one that was folded away just drops out
            became = f"{describe(item)} has since become {describe(heirs[0])}"
            raise user.error(f"uses a handle whose {became}; match it anew").note(item.location, "in the payload")
        return None

    def _heirs(self, op: Op) -> list[Op]:
        """The op that took the place of an erased one, and those behind it if it is a cast or a reshape."""
        if heir := self._history.ops.get(op):
            return [heir]
        heirs: list[Op] = []
        value = next(filter(None, map(self._latest, op.results)), None)
        while value and isinstance(owner := value.owner, Op) and len(heirs) <= _MOST_WRAPPERS:
            heirs.append(owner)
            value = owner.operands[0] if owner.operands and not owner.regions else None
        return heirs

    def _latest(self, value: Value | None) -> Value | None:
        seen = set()
        while value and not self.is_alive(value):
            seen.add(value)
            value = None if (heir := self._history.values.get(value)) in seen else heir
        return value

    # Consuming.

    def ended_by(self, consumer: Op, handles: Sequence[Value]) -> dict[Value, _Ending]:
        """The handles that end if these are consumed. Ask before the payload changes."""
        endings = {}
        for handle in handles:
            if isinstance(handle.type, ParameterType):
                continue
            doomed = _with_nested(self.items(handle, consumer))
            for other, items in self._items.items():
                if other is handle or not doomed.isdisjoint(items):
                    endings[other] = _Ending(consumer, handle, next((it for it in items if it in doomed), None))
        return endings

    def end(self, endings: dict[Value, _Ending]) -> None:
        for handle, ending in endings.items():
            if self._items.pop(handle, None) is not None:
                self._endings[handle] = ending

    def _used_too_late(self, handle: Value, user: Op) -> Exception:
        consumer, consumed, item = self._endings[handle]
        error = definite(user, "uses a handle that is no longer valid")
        error.note(handle.location, "the handle is defined here")
        how = "it" if consumed is handle else f"operand #{consumer.operands.index(consumed)}, which holds its payload"
        error.note(consumer.location, f"'{consumer.name}' consumed {how}; use that op's results, or match anew")
        return error.note(item.location, "the payload") if isinstance(item, Op | Value) else error


def _with_nested(items: Iterable[Payload]) -> set[Payload]:
    """Consuming a value gives up the op that defines it, or the block."""
    ops: list[Op] = []
    found: set[Payload] = set(items)
    for item in found:
        owner = item.owner if isinstance(item, Value) else item
        ops += owner.walk() if isinstance(owner, Op | Block) else ()
    for op in ops:
        found.update([op, *op.results])
        found.update(argument for region in op.regions for block in region.blocks for argument in block.arguments)
    return found


def describe(item: Payload) -> str:
    if isinstance(item, Op):
        return f"'{item.written_name}'"
    return f"a value of type '{item.type}'" if isinstance(item, Value) else f"'{item}'"
