"""Calls, loops and alternatives."""

from collections.abc import Iterator, Sequence

from pyopt.dialects.transform import (
    Alternatives,
    CollectMatching,
    Foreach,
    ForeachMatch,
    Include,
    NamedSequence,
    Payload,
    SequenceOp,
)
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.definitions import action
from pyopt.scheduling.failures import Silenceable, definite
from pyopt.scheduling.interpreter import Interpreter, Items
from pyopt.scheduling.searching import inner_first
from pyopt.support.diagnostics import CompileError, Diagnostic

_MOST_NEAR_MISSES = 3


@action
def include(op: Include, arguments: list[list[Payload]], interpreter: Interpreter) -> tuple[Items, ...]:
    callee = interpreter.script.callee(op, op.target)
    return tuple(interpreter.run_sequence(callee, arguments, op.failures == "suppress"))


@action
def sequence(op: SequenceOp, interpreter: Interpreter) -> tuple[Items, ...]:
    arguments = [interpreter.handles.items(handle, op) for handle in op.operands]
    return tuple(interpreter.run_block(op.body.entry, arguments, op.failures == "suppress"))


@action
def foreach(op: Foreach, targets: list[list[Payload]], interpreter: Interpreter) -> tuple[Items, ...]:
    if not op.with_zip_shortest and len(set(map(len, targets))) > 1:
        raise op.error(f"needs handles of one length, but they have {', '.join(str(len(it)) for it in targets)} items")
    results = [Items() for _ in op.results]
    for items in zip(*targets, strict=False):
        arguments = [interpreter.handles.current([item], op) for item in items]
        _extend(results, interpreter.run_block(op.body.entry, arguments))
    return tuple(results)


def _extend(results: Sequence[Items], yielded: Sequence[Items]) -> None:
    for items, more in zip(results, yielded, strict=True):
        items += more


@action
def alternatives(op: Alternatives, scope: list[Op], interpreter: Interpreter) -> tuple[Items, ...]:
    scope = scope if op.scope else [interpreter.root]
    for owner in scope:
        if not owner.has(IsolatedFromAbove):
            error = definite(op, "can undo changes only in a function or a module")
            raise error.note(owner.location, f"the scope is '{owner.written_name}'")
    summary = Silenceable(op.location, f"'{op.name}' op has no alternative that succeeds")
    for number, alternative in enumerate(op.alternatives):
        backups = [owner.clone() for owner in scope]
        try:
            with interpreter.trying():
                return tuple(interpreter.run_block(alternative.entry, [list(scope)]))
        except Silenceable as failure:
            summary.note(failure.diagnostic.location, f"alternative #{number}: {failure.message}")
        with interpreter.step(op):
            for owner, backup in zip(scope, backups, strict=True):
                if not interpreter.handles.is_alive(owner):
                    raise op.error(f"can't undo alternative #{number}, which replaced its scope")
                _restore(owner, backup)
    raise summary


def _restore(owner: Op, backup: Op) -> None:
    owner.attributes = backup.attributes
    for region, saved in zip(owner.regions, backup.regions, strict=True):
        for block in list(region.blocks):
            Rewriter().erase_block(block)
        for block in list(saved.blocks):
            region.insert(block)


class _Matching:
    """Runs matchers, and keeps the failures that came furthest, to say why nothing matched."""

    def __init__(self, op: Op, interpreter: Interpreter) -> None:
        self._op, self._interpreter = op, interpreter
        self._near_misses: list[tuple[int, Op, CompileError]] = []
        self.has_matched = False

    def run(self, matcher: NamedSequence, candidate: Op, extra: Sequence[Items] = ()) -> list[Items] | None:
        try:
            with self._interpreter.trying(matching=True):
                yielded = self._interpreter.run_sequence(matcher, [[candidate], *extra])
        except Silenceable as failure:
            if not self.has_matched:
                self._near_misses.append((_progress(matcher.body.entry, failure), candidate, failure))
            return None
        self.has_matched = True
        return yielded

    def explain(self, matchers: Sequence[NamedSequence]) -> Diagnostic | None:
        if self.has_matched:
            return None
        names = " or ".join(f"@{matcher.sym_name}" for matcher in matchers)
        miss = Diagnostic("note", self._op.location, f"no op matches {names}")
        for progress, candidate, failure in sorted(self._near_misses, key=lambda it: -it[0])[:_MOST_NEAR_MISSES]:
            if progress:
                miss.note(candidate.location, f"'{candidate.written_name}' comes close")
                miss.note(failure.diagnostic.location, f"but {failure.message}")
        return miss


def _progress(matcher: Block, failure: CompileError) -> int:
    """How many ops of the matcher stand before the one that failed."""
    return next((at for at, op in enumerate(matcher.walk()) if op.location is failure.diagnostic.location), 0)


@action
def collect_matching(op: CollectMatching, root: list[Op], interpreter: Interpreter) -> tuple[Items, ...]:
    matcher, matching = interpreter.script.callee(op, op.matcher), _Matching(op, interpreter)
    results = [Items() for _ in op.results]
    for candidate in [it for owner in root for it in inner_first(owner)]:
        if (yielded := matching.run(matcher, candidate)) is not None:
            _check_single(op, yielded)
            _extend(results, yielded)
    interpreter.handles.last_miss = matching.explain([matcher])
    return tuple(results)


def _check_single(op: Op, yielded: Sequence[Items]) -> None:
    for position, items in enumerate(yielded):
        if len(items) != 1:
            raise definite(op, f"needs one item in each yielded handle, but #{position} has {len(items)}")


@action
def foreach_match(
    op: ForeachMatch, root: list[Op], inputs: list[list[Payload]], interpreter: Interpreter
) -> tuple[list[Op] | Items, ...]:
    matchers, actions = ([interpreter.script.callee(op, it) for it in names] for names in (op.matchers, op.actions))
    matching, results = _Matching(op, interpreter), [Items() for _ in op.outputs]
    failures = []
    for candidate in _candidates(op, root, interpreter):
        for matcher, callee in zip(matchers, actions, strict=True):
            if (matched := matching.run(matcher, candidate, inputs)) is not None:
                try:
                    yielded = interpreter.run_sequence(callee, matched)
                except Silenceable as failure:
                    failures.append(failure.note(candidate.location, f"@{matcher.sym_name} matched this op"))
                    break
                _check_single(op, () if op.flatten_results else yielded)
                _extend(results, yielded)
                break
    if failures:
        raise failures[0]
    interpreter.handles.last_miss = matching.explain(matchers)
    return root, *results


def _candidates(op: ForeachMatch, roots: Sequence[Op], interpreter: Interpreter) -> Iterator[Op]:
    """The ops that were there at the start, unless an earlier action has erased them."""
    for root in roots:
        candidates = [root] if op.restrict_root else inner_first(root)[:-1]
        yield from filter(interpreter.handles.is_alive, candidates)
