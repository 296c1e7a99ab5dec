"""Keeps the results of analyses from one pass to the next, for as long as they are true."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from pyopt.ir.operation import Op

_kept: ContextVar[dict[Op, dict[type, Any]] | None] = ContextVar("analyses", default=None)


class Analysis:
    """Facts about an op and all that is nested in it. A subclass finds them in `__init__`, or when asked."""

    def __init__(self, root: Op) -> None:
        self.root = root

    @classmethod
    def of(cls, root: Op) -> Self:
        """The result that was kept for `root`, or a new one.

        Results are kept while a pipeline runs. One goes at the end of a pass that ran in or around its root, unless
        that is one of pyopt's own and returns `False`. A pass that needs facts about its own changes builds a new one.
        """
        if (kept := _kept.get()) is None:
            return cls(root)
        results = kept.setdefault(root, {})
        if cls not in results:
            results[cls] = cls(root)
        found: Self = results[cls]
        return found


@contextmanager
def keeping_analyses() -> Iterator[None]:
    """Outside this, nobody hears of changes, so nothing is kept. Inside another, it shares that one's results."""
    kept = _kept.get()
    token = _kept.set({} if kept is None else kept)
    try:
        yield
    finally:
        _kept.reset(token)


def invalidate_analyses(changed: Op) -> None:
    """Drops the results for this op, for those around it, and for those inside it."""
    if kept := _kept.get():
        for root in [changed, *changed.ancestors(), *(changed.walk() if len(kept) > (changed in kept) else ())]:
            kept.pop(root, None)
