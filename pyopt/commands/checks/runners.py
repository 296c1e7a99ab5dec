"""The two ways to run a pipe: with each program as itself, or with pyopt alone for a test that nobody vouches for."""

import contextlib
import io
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import click

from pyopt.commands.checks.run_lines import FOLDER, SOURCE, Command, Unsupported
from pyopt.driver.flags.command import run_command
from pyopt.ir.plugins import loaded_files
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import from_bytes, to_bytes

_STOOD_IN_FOR = re.compile(r"(?:mlir-opt|iree-opt)(?:-\d+)?")


class Runner(Protocol):
    def run(self, pipe: Sequence[Command], text: str, path: str) -> str:
        """What the pipe prints if the test at `path` holds `text`. In it, that file is called `<stdin>`."""
        ...


def _arguments(command: Command, source: str, path: str) -> list[str]:
    folder = os.path.dirname(os.path.abspath(path))
    return [re.sub(f"{SOURCE}|{FOLDER}", lambda it: source if it[0] == SOURCE else folder, it) for it in command.words]


class Programs(NamedTuple):
    """Starts each program, as lit would. `folder` is where, if it exists."""

    environment: Mapping[str, str]
    folder: str = ""

    def run(self, pipe: Sequence[Command], text: str, path: str) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            (copy := Path(scratch, os.path.basename(path))).write_bytes(to_bytes(text))
            folder, data = self.folder if os.path.isdir(self.folder) else scratch, b""
            for command in pipe:
                data = to_bytes(text) if command.reads_source else data
                done = self._start(_arguments(command, str(copy), path), folder, data)
                if done.returncode:
                    errors = from_bytes(done.stderr).rstrip().replace(str(copy), path)
                    raise UsageError(errors or f"'{done.args[0]}' ended with the status {done.returncode}")
                data = done.stdout
        return from_bytes(data).replace(str(copy), "<stdin>")

    def _start(self, arguments: list[str], folder: str, data: bytes) -> subprocess.CompletedProcess[bytes]:
        """pyopt's commands are found even where their virtual environment is not on the path."""
        search = os.pathsep.join([self.environment.get("PATH", os.defpath), os.path.dirname(sys.executable)])
        if not shutil.which(
            os.path.join(folder, arguments[0]) if os.sep in arguments[0] else arguments[0], path=search
        ):
            raise Unsupported(f"'{arguments[0]}' is not installed")
        environment = {**self.environment, "PATH": search}
        try:
            return subprocess.run(arguments, input=data, capture_output=True, cwd=folder, env=environment)
        except (OSError, ValueError) as reason:
            raise UsageError(f"'{arguments[0]}' doesn't start: {reason}") from None


class OnlyPyopt(NamedTuple):
    """Starts no program, writes no file, and loads no code that the user didn't ask for."""

    pyopt: click.Command

    def run(self, pipe: Sequence[Command], text: str, path: str) -> str:
        for position, command in enumerate(pipe):
            self._check(command, path, is_first=position == 0)
        for position, command in enumerate(pipe):
            output, errors = io.TextIOWrapper(io.BytesIO()), io.StringIO()
            with _reading_from(text), contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
                status = run_command(self.pyopt, _arguments(command, "-", path)[1:])
            if status == 128 + signal.SIGINT:
                raise KeyboardInterrupt
            if status:
                raise UsageError(errors.getvalue().rstrip().replace("<stdin>", "<stdin>" if position else path))
            output.seek(0)
            text = from_bytes(output.buffer.read())
        return text

    def _check(self, command: Command, path: str, is_first: bool) -> None:
        """pyopt stands in for the tool under test, but not for a later one, whose output would differ."""
        program, *arguments = _arguments(command, "-", path)
        if program != "pyopt" and not (is_first and _STOOD_IN_FOR.fullmatch(program)):
            raise Unsupported(f"it runs '{program}'; if you trust the test, give --trust")
        uses = [word for word in command.words if SOURCE in word] + [SOURCE] * command.reads_source
        if uses != [SOURCE] * is_first:
            raise Unsupported("it doesn't start from %s alone")
        options = [it for it in self.pyopt.params if it.metavar in ("FILE", "DIR")]
        with_paths = {name.lstrip("-") for it in options for name in it.opts}
        for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
            name, equals, value = word.lstrip("-").partition("=") if word.startswith("-") else ("", "", "")
            value = value if equals else following
            if name == "load":
                if os.path.realpath(value) not in map(os.path.realpath, loaded_files):
                    raise Unsupported(f"it loads {value!r}; if you trust that, give it to --load")
            elif name in with_paths and (name not in ("o", "output") or value != "-"):
                raise Unsupported(f"its '{word}' names a file")


@contextlib.contextmanager
def _reading_from(text: str) -> Iterator[None]:
    saved, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(to_bytes(text)))
    try:
        yield
    finally:
        sys.stdin = saved
