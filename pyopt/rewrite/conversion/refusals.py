"""Why an op was not converted, and how that is told to the user."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.operation import Op
from pyopt.rewrite.tracing import NO_MATCH
from pyopt.support.diagnostics import CompileError, Diagnostic, report
from pyopt.support.explanations import is_explaining


class Refused(Exception):
    """Ends the current pattern as if it had returned a `Refusal`. It is for the helpers that patterns call."""


class Attempt(NamedTuple):
    """A pattern that was tried on an op in vain."""

    pattern: str
    reason: str


def explain(op: Op, attempts: Sequence[Attempt]) -> None:
    if attempts and is_explaining():
        report(_add_notes(Diagnostic("remark", op.location, f"'{op.written_name}' was not converted"), attempts))


def failure(op: Op, attempts: Sequence[Attempt], is_illegal: bool) -> CompileError:
    clause = " that was explicitly marked illegal" if is_illegal else ""
    error = CompileError(op.location, f"failed to legalize operation '{op.written_name}'{clause}", op=op)
    _add_notes(error.diagnostic, attempts)
    return error


def _add_notes(diagnostic: Diagnostic, attempts: Sequence[Attempt]) -> Diagnostic:
    for pattern, reason in [attempt for attempt in attempts if attempt.reason != NO_MATCH] or attempts:
        diagnostic.note(diagnostic.location, f"pattern '{pattern}': {reason}")
    return diagnostic
