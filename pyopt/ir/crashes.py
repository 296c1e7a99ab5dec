"""Exceptions that nobody meant to raise, in pyopt's code or a plug-in's, traced back to the op that they hit."""

import os
import sys
from types import FrameType

from pyopt.ir.operation import Op
from pyopt.ir.registry import is_built_in
from pyopt.support.diagnostics import Diagnostic, Error
from pyopt.support.source import Position

_LIBRARIES = sys.stdlib_module_names | {"pyopt", "click", "lark", "numpy"}

_Frame = tuple[FrameType, int]  # with the line that it had reached


class Crash(Error):
    """Python code failed: a fault of its author, not of the input.

    `op` is the op that the code was busy with. In a pass, `root` is the op that the pass was given.
    """

    def __init__(self, cause: BaseException, pass_name: str | None = None, root: Op | None = None) -> None:
        self.cause, self.pass_name, self.root = cause, pass_name, root
        frames = _authors_frames(cause) or _frames(cause)
        declared = _plugin_op_in(frames)  # a wrong declaration fails in pyopt's frames
        self.is_internal = not (is_from_plugin(cause) or declared)
        self.op = _op_in(frames) or root
        op_name = self.op.written_name if self.op else declared
        where = f" in pass '{pass_name}'" if pass_name else ""
        where += f" on '{op_name}'" if op_name else ""
        if self.is_internal:
            super().__init__(f"internal error{where}: {cause!r}; please report it (PYOPT_DEBUG=1 shows where)")
        else:
            super().__init__(f"a plug-in failed{where}: {_summary(cause)}")
        self.diagnostic = Diagnostic("error", self.op.location if self.op else None, self.message)

    @property
    def position(self) -> Position | None:
        return self.diagnostic.position

    def __str__(self) -> str:
        return self.diagnostic.render() if self.position else f"error: {self.message}"

    def report(self) -> str:
        """The message, and of the traceback the author's frames or, if there are none, all with `PYOPT_DEBUG`."""
        import traceback

        if is_from_plugin(self.cause):
            return f"{self}\n{_authors_traceback(self.cause)}"
        if os.environ.get("PYOPT_DEBUG"):
            return f"{self}\n{''.join(traceback.format_exception(self.cause)).rstrip()}"
        return str(self)


def is_from_plugin(error: BaseException) -> bool:
    """Whether the exception came through code that is neither pyopt's nor that of a library that it uses."""
    return bool(_authors_frames(error))


def describe(error: BaseException) -> str:
    """One line about a plug-in's exception, and then the author's part of the traceback."""
    return f"{_summary(error)}\n{_authors_traceback(error)}"


def _frames(error: BaseException) -> list[_Frame]:
    import traceback

    return list(traceback.walk_tb(error.__traceback__))


def _authors_frames(error: BaseException) -> list[_Frame]:
    def is_authors(frame: FrameType) -> bool:
        is_generated = "__spec__" not in frame.f_globals  # as the methods of a named tuple are
        return not is_generated and frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES

    return [(frame, line) for frame, line in _frames(error) if is_authors(frame)]


def _op_in(frames: list[_Frame]) -> Op | None:
    """The innermost op in a variable `op` or a first parameter. Looking only now keeps the drivers free of cost."""
    for frame, _ in reversed(frames):
        for name in ("op", *frame.f_code.co_varnames[: min(frame.f_code.co_argcount, 1)]):
            found = frame.f_locals.get(name)
            if isinstance(found, Op) and getattr(found, "location", None):  # one that is being built has none
                return found
    return None


def _plugin_op_in(frames: list[_Frame]) -> str | None:
    for frame, _ in reversed(frames):
        for kind in (type(frame.f_locals.get("op")), frame.f_locals.get("kind")):
            if isinstance(kind, type) and issubclass(kind, Op) and not is_built_in(kind):
                return kind.name
    return None


def _summary(error: BaseException) -> str:
    first_line = str(error).partition("\n")[0]
    return f"{type(error).__name__}: {first_line}" if first_line else type(error).__name__


def _authors_traceback(error: BaseException) -> str:
    """As Python would print it, had it run only the author's code."""
    import traceback

    whole = traceback.TracebackException.from_exception(error)
    part: traceback.TracebackException | None = whole
    raised: BaseException | None = error
    while part and raised:
        files = {frame.f_code.co_filename for frame, _ in _authors_frames(raised)}
        part.stack[:] = [frame for frame in part.stack if frame.filename in files]
        part, raised = (part.__cause__, raised.__cause__) if part.__cause__ else (part.__context__, raised.__context__)
    return "".join(whole.format()).rstrip()
