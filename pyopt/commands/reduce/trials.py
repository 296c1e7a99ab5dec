"""Runs a command on a text, in a forked process with a time limit, and says how it failed."""

import contextlib
import importlib
import os
import re
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, NoReturn

from pyopt.support.diagnostics import UsageError
from pyopt.support.source import from_bytes, to_bytes

Command = Callable[[Path], int]  # takes the input, and gives an exit status; it has a process to itself

_ERROR_LINE = re.compile(r"^(?!.*: (?:warning|note|remark): ).*(?:error:|assertion|unreachable).*", re.I | re.M)
_PLACE = re.compile(r"^.*?: (?=error: )|(?<=\S)(?::\d+)+")
_NAME = re.compile(r"""([%^@])(?:"[^"]*"|[\w$.#-]+)|(#|\b0x|\b(?:line|result|argument|operand) )\d[\da-f]*""")


class Failure(NamedTuple):
    """`status` is negative for a signal, and `None` for a run that didn't end in time."""

    status: int | None
    message: str = ""

    def __str__(self) -> str:
        if self.status is None:
            return "no end within the time limit"
        return self.message or (f"signal {-self.status}" if self.status < 0 else f"exit status {self.status}")


def without_places_and_names(message: str) -> str:
    return _NAME.sub(lambda name: f"{name[1] or name[2]}_", _PLACE.sub("", message)).strip()


def external_command(line: str) -> Command:
    """The line is cut into words before the file's name replaces `{}`, and no shell ever sees either."""
    try:
        words = shlex.split(line)
    except ValueError as reason:
        raise UsageError(f"cannot read the command of --test: {reason}") from None
    if not any("{}" in word for word in words[1:]):
        raise UsageError("the command of --test needs {} where the file's name goes")
    if not shutil.which(words[0]):
        raise UsageError(f"cannot find the program '{words[0]}' of --test")

    def run(path: Path) -> int:
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and programs would inherit that
        os.execvp(words[0], [word.replace("{}", str(path)) for word in words])

    return run


class Trials:
    """`folder` is scratch space. Each text is tried under the same file name."""

    def __init__(self, command: Command, folder: Path, time_limit: float) -> None:
        self.command, self.time_limit = command, time_limit
        self.input, self._errors, self._imports = folder / "input.mlir", folder / "errors", folder / "imports"
        self.count = 0

    def run(self, text: str) -> Failure | None:
        self.count += 1
        self.input.write_bytes(to_bytes(text))
        status = self._run_in_child()
        if status is None:
            return Failure(None)
        self._import_as_child_did()
        line = _ERROR_LINE.search(from_bytes(self._errors.read_bytes()))
        return Failure(status, without_places_and_names(line[0]) if line else "") if status else None

    def _run_in_child(self) -> int | None:
        child = os.fork() or self._be_child()
        deadline, ended = time.monotonic() + self.time_limit, 0
        try:
            while time.monotonic() < deadline:
                ended, status = os.waitpid(child, os.WNOHANG)
                if ended:
                    return os.waitstatus_to_exitcode(status)
                time.sleep(0.002)
            return None
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child, signal.SIGKILL)  # whatever it started, too
            if not ended:
                with contextlib.suppress(ProcessLookupError, ChildProcessError):
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)

    def _be_child(self) -> NoReturn:
        status = 126  # as shells say that a command can't be run
        try:
            os.setsid()  # so that Ctrl-C reaches only the parent, and is never taken for a failure
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(os.open(self._errors, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), 2)
            known = set(sys.modules)
            status = self.command(self.input)
            self._imports.write_text(" ".join(it for it in sys.modules if it not in known and it.startswith("pyopt.")))
        except OSError as reason:
            os.write(2, to_bytes(f"error: cannot run the command: {reason.strerror}\n"))
        finally:
            os._exit(status)

    def _import_as_child_did(self) -> None:
        """pyopt imports its parts on demand, which each child would otherwise do anew."""
        with contextlib.suppress(FileNotFoundError, ImportError):
            for name in self._imports.read_text().split():
                importlib.import_module(name)
