"""Which ops may be left when a conversion ends."""

from collections.abc import Callable
from typing import Any, Self

from pyopt.ir.operation import Op
from pyopt.rewrite.conversion.casts import CAST
from pyopt.rewrite.patterns import Refusal

Ops = type[Op] | str
Verdict = bool | Refusal | None  # `None` is for ops on which the target has no opinion
Test = Callable[[Any], Verdict]


class ConversionTarget:
    """Rules name an op or a family of ops by its class, an op by its name, or a whole dialect:

        ConversionTarget().legal("llvm").illegal("gpu").legal(gpu.Module).legal_if(func.Call, has_legal_types)

    The rule for an op goes before that for its family, then its dialect, then `Op` itself. The casts
    that bridge converted and unconverted values are legal to begin with.
    """

    def __init__(self) -> None:
        self.skips: Callable[[Op], bool] = lambda _: False
        self._rules: dict[Ops, bool | Test] = {CAST: True}
        self._by_kind: dict[type[Op], bool | Test | None] = {}

    def legal(self, *ops: Ops) -> Self:
        return self._declare(ops, True)

    def illegal(self, *ops: Ops) -> Self:
        return self._declare(ops, False)

    def legal_if(self, ops: Ops, test: Test) -> Self:
        """Asks `test` about each such op. A `Refusal` makes it illegal, and says why."""
        return self._declare((ops,), test)

    def skip_if(self, test: Callable[[Op], bool]) -> Self:
        """Leaves alone each op with regions that passes `test`, and all that is nested in it."""
        self.skips = test
        return self

    def verdict(self, op: Op) -> Verdict:
        try:
            rule = self._by_kind[type(op)]
        except KeyError:
            kind = type(op)
            keys: list[Ops] = [kind, kind.name, *kind.__mro__[1 : kind.__mro__.index(Op)], op.dialect, Op]
            rule = self._by_kind[kind] = next((self._rules[key] for key in keys if key in self._rules), None)
        return rule(op) if callable(rule) else rule

    def _declare(self, ops: tuple[Ops, ...], rule: bool | Test) -> Self:
        self._rules |= dict.fromkeys(ops, rule)
        self._by_kind.clear()
        return self
