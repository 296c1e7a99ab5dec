"""The two ways in which an op of a script fails."""

from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError


class Silenceable(CompileError):
    """The op doesn't apply, and the payload is sound. `alternatives`, matchers and `failures(suppress)` go on."""


class Definite(CompileError):
    """The script is wrong, or the payload may be half changed. Nothing goes on."""


def at_script(op: Op, error: CompileError, kind: type[CompileError], verb: str = "failed") -> CompileError:
    """The error as a failure of `op`. One about the payload moves to the script, and keeps its place in a note."""
    cause = error.diagnostic
    if cause.location is op.location:
        failure = kind(op.location, cause.message)
    else:
        failure = kind(op.location, f"'{op.name}' op {verb}: {cause.message}").note(cause.location, "in the payload")
    failure.diagnostic.notes += cause.notes
    return failure


def definite(op: Op, message: str) -> CompileError:
    return at_script(op, op.error(message), Definite)
