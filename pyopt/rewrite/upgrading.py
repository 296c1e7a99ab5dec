"""Patterns that bring old ops up to date. Each dialect keeps its own in the module `upgrade`.

    @upgrade
    def splat(op: Splat) -> Op: ...

They run in the latest edition, and must leave an op alone that is valid there.
"""

from collections import deque

from pyopt.editions import Edition
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Decorator, DialectPatterns
from pyopt.rewrite.rewriter import Rewriter


class _Upgrades(DialectPatterns):
    part = "upgrade"


UPGRADES = _Upgrades()
upgrade = Decorator(UPGRADES)


class Upgrader(Rewriter):
    """Applies the upgrades and nothing else: it neither folds nor erases dead ops, so the text stays familiar."""

    def __init__(self, source_edition: Edition) -> None:
        super().__init__()
        self.source_edition = source_edition
        self.worklist: deque[Op] = deque()
        self.queued: set[Op] = set()

    def run(self, root: Op) -> None:
        for op in root.walk():
            self.on_change(op)
        while self.worklist:
            op = self.worklist.popleft()
            self.queued.remove(op)
            for pattern in UPGRADES.for_op(type(op)):
                if op.parent:
                    pattern.apply(op, self)

    def on_change(self, op: Op) -> None:
        if op not in self.queued:
            self.queued.add(op)
            self.worklist.append(op)
