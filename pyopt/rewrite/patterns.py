"""Rewrite patterns: small functions that say what an op can be replaced with.

    @canonicalization
    def extract_of_broadcast(op: Extract) -> Value | None: ...

The annotation of the first parameter names the ops that the pattern sees. A second parameter gets a
rewriter, which inserts in front of the op. `@pattern` only adds options; `@canonicalization` also
adds the pattern to `--canonicalize`.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, overload

from pyopt.editions import Change, Edition, current_edition
from pyopt.ir import registry
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.tables import annotated_classes, unwrapped
from pyopt.rewrite.answers import check_replacement
from pyopt.rewrite.releases import followed_release, follows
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


class Pattern:
    """A function together with the ops that it sees. It can still be called.

    Higher `benefit` is tried first. `since` and `until` say which of upstream's releases had the pattern. `needs` is
    the change that brought an op or a form which it builds, and which older text therefore can't hold.
    """

    def __init__(
        self,
        function: Rule,
        kinds: tuple[type[Op], ...] | None = None,
        takes_rewriter: bool | None = None,
        benefit: int = 1,
        since: Change | None = None,
        until: Change | None = None,
        needs: Change | None = None,
    ) -> None:
        self.function, self.kinds = function, kinds or annotated_classes(function)
        self.takes_rewriter = unwrapped(function).__code__.co_argcount > 1 if takes_rewriter is None else takes_rewriter
        self.benefit, self.since, self.until, self.needs = benefit, since, until, needs
        self.name = self.__name__ = function.__name__
        self.is_trusted = registry.is_built_in(function)  # else its answers are checked, for clear errors

    @staticmethod
    def of(rule: Rule) -> "Pattern":
        return rule if isinstance(rule, Pattern) else Pattern(rule)

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)

    def is_current(self) -> bool:
        """Whether the release that passes follow has the pattern, and the edition can hold what it builds."""
        in_period = (not self.since or follows(self.since)) and not (self.until and follows(self.until))
        return in_period and (not self.needs or current_edition().has(self.needs))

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
        if not self.is_trusted:
            check_replacement(op, self.name, outcome)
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
        self, *, benefit: int = 1, since: Change | None = None, until: Change | None = None, needs: Change | None = None
    ) -> Callable[[Rule], Pattern]: ...
    def __call__(self, function: Rule | None = None, **options: Any) -> Any:
        def make(function: Rule) -> Pattern:
            made = Pattern(function.function if isinstance(function, Pattern) else function, **options)
            if self.into is not None:
                self.into.append(made)
            return made

        return make(function) if function else make


class PatternSet:
    """Patterns indexed by the class of op, on demand."""

    def __init__(self, patterns: Iterable[Rule] = ()) -> None:
        self.patterns = list(map(Pattern.of, patterns))
        self._index: dict[tuple[type[Op], Edition, Edition], list[Pattern]] = {}

    def append(self, pattern: Pattern) -> None:
        if not pattern.is_trusted:  # a notebook's cell may run twice, and its newer function replaces the older
            self.patterns = [known for known in self.patterns if _origin(known) != _origin(pattern)]
        self.patterns.append(pattern)
        self._index.clear()

    def for_op(self, kind: type[Op]) -> list[Pattern]:
        found = self._index.get(key := (kind, current_edition(), followed_release()))
        if found is None:
            found = self._index[key] = sorted(self.select(kind), key=lambda pattern: -pattern.benefit)
        return found

    def select(self, kind: type[Op]) -> list[Pattern]:
        return [pattern for pattern in self.patterns if issubclass(kind, pattern.kinds) and pattern.is_current()]


def _origin(pattern: Pattern) -> object:
    return pattern.function.__module__, pattern.function.__qualname__, pattern.kinds


class DialectPatterns(PatternSet):
    """Patterns that dialects declare in their module named `part`, which is loaded when its ops turn up."""

    part = "canonicalize"

    def select(self, kind: type[Op]) -> list[Pattern]:
        registry.load_part(kind.name.partition(".")[0], self.part)
        return super().select(kind)


CANONICALIZATIONS = DialectPatterns()

pattern = Decorator()
canonicalization = Decorator(CANONICALIZATIONS)
