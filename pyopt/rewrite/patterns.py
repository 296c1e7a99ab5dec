"""Rewrite patterns: small functions that say what an op can be replaced with.

    @canonicalization
    def extract_of_broadcast(op: Extract) -> Value | None: ...

The annotation of the first parameter names the ops that the pattern sees. A second parameter gets a
rewriter, which inserts in front of the op.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, overload

from pyopt.editions import Change, current_edition
from pyopt.ir import registry
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.tables import annotated_classes
from pyopt.rewrite.rewriter import Rewriter


class Refusal:
    """A pattern's answer that it doesn't apply, and why. It counts as false."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __bool__(self) -> bool:
        return False


# What replaces the op; or `True`, if the pattern made its changes through the rewriter; or no match.
Outcome = Op | Value | Sequence[Value] | bool | Refusal | None
Rule = Callable[..., Any]


class Pattern(NamedTuple):
    """Higher `benefit` is tried first. `since` and `until` limit it to some editions."""

    function: Rule
    kinds: tuple[type[Op], ...]
    takes_rewriter: bool
    benefit: int = 1
    since: Change | None = None
    until: Change | None = None

    @property
    def name(self) -> str:
        return self.function.__name__

    def applies_to(self, kind: type[Op]) -> bool:
        edition = current_edition()
        in_period = (not self.since or edition.has(self.since)) and not (self.until and edition.has(self.until))
        return in_period and issubclass(kind, self.kinds)

    def apply(self, op: Op, rewriter: Rewriter) -> bool | Refusal:
        if self.takes_rewriter:
            rewriter.start_at(op)
            outcome: Outcome = self.function(op, rewriter)
        else:
            outcome = self.function(op)
        if outcome is None or outcome is False:
            return False
        if outcome is True or isinstance(outcome, Refusal):
            return outcome
        if not self.takes_rewriter:
            rewriter.start_at(op)
        rewriter.replace(op, outcome)
        return True


class Decorator:
    """Makes a `Pattern` of a function, with or without options, and keeps it in `into` if given."""

    def __init__(self, into: "list[Pattern] | PatternSet | None" = None) -> None:
        self.into = into

    @overload
    def __call__(self, function: Rule) -> Pattern: ...
    @overload
    def __call__(
        self, *, benefit: int = 1, since: Change | None = None, until: Change | None = None
    ) -> Callable[[Rule], Pattern]: ...
    def __call__(self, function: Rule | None = None, **options: Any) -> Any:
        def make(function: Rule) -> Pattern:
            made = Pattern(function, annotated_classes(function), function.__code__.co_argcount > 1, **options)
            if self.into is not None:
                self.into.append(made)
            return made

        return make(function) if function else make


class PatternSet:
    """Patterns indexed by the class of op, on demand."""

    def __init__(self, patterns: Iterable[Pattern] = ()) -> None:
        self.patterns = list(patterns)
        self._index: dict[tuple[type[Op], object], list[Pattern]] = {}

    def append(self, pattern: Pattern) -> None:
        self.patterns.append(pattern)
        self._index.clear()

    def for_op(self, kind: type[Op]) -> list[Pattern]:
        found = self._index.get(key := (kind, current_edition()))
        if found is None:
            found = self._index[key] = sorted(self.select(kind), key=lambda pattern: -pattern.benefit)
        return found

    def select(self, kind: type[Op]) -> list[Pattern]:
        return [pattern for pattern in self.patterns if pattern.applies_to(kind)]


class DialectPatterns(PatternSet):
    """Patterns that dialects declare in their module named `part`, which is loaded when its ops turn up."""

    part = "canonicalize"

    def select(self, kind: type[Op]) -> list[Pattern]:
        registry.load_part(kind.name.partition(".")[0], self.part)
        return super().select(kind)


CANONICALIZATIONS = DialectPatterns()

pattern = Decorator()
canonicalization = Decorator(CANONICALIZATIONS)
