"""Lets a listener hear of each pattern and fold that a driver tries.

A driver asks for the tracer when it looks up its rules, and then runs wrapped ones. So its loops have no checks.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, Protocol

from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Pattern, Refusal

NO_MATCH = "it doesn't match"

Conclude = Callable[[str | None], None]  # takes the reason why the rule was not applied, or `None` if it was


class Tracer(Protocol):
    def trying(self, kind: str, name: str, op: Op) -> AbstractContextManager[Conclude]:
        """Spans one attempt of a "fold" or a "pattern". In a conversion, those on the ops it makes lie inside it."""


_tracer: ContextVar[Tracer | None] = ContextVar("tracer", default=None)
current_tracer = _tracer.get


@contextmanager
def tracing(tracer: Tracer | None) -> Iterator[None]:
    token = _tracer.set(tracer)
    try:
        yield
    finally:
        _tracer.reset(token)


def traced(tracer: Tracer, kind: str, rules: list[Pattern]) -> list[Pattern]:
    """The same rules, telling the tracer of each call."""

    def wrap(rule: Pattern) -> Pattern:
        @wraps(rule.function)
        def function(op: Op, *rewriter: object) -> Any:
            with tracer.trying(kind, rule.name, op) as conclude:
                outcome = rule.function(op, *rewriter)
                is_no_match = outcome is None or outcome is False or outcome in op.results[:1]
                conclude(outcome.reason if isinstance(outcome, Refusal) else NO_MATCH if is_no_match else None)
            return outcome

        return Pattern(function, rule.kinds, rule.takes_rewriter)

    return list(map(wrap, rules))
