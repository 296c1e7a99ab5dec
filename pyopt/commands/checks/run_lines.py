"""Reads a test's RUN lines. Only a pipe of pyopt commands into FileCheck can be run, and no shell is needed for it."""

import contextlib
import io
import os
import re
import shlex
import signal
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from pyopt.driver.flags.command import run_command
from pyopt.ir.plugins import loaded_files
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import from_bytes, to_bytes

_OPT = re.compile(r"(?:pyopt|mlir-opt|iree-opt)(?:-\d+)?")
_FILECHECK = re.compile(r"(?:Iree)?FileCheck(?:-\d+)?|filecheck")
_PREFIXES = re.compile(r"""-check-prefix(?:es)?[= ]\s*["']?([\w,-]+)""")
_HARMLESS_OPTION = re.compile(r"--?(?:check-prefix|enable-var-scope|allow-|dump-input|implicit-check-not|D|v)")
_SHELL_OPERATOR = re.compile(r"[();<>|&]+")


class Unsupported(Exception):
    """Why a RUN line is skipped."""


class RunLine(NamedTuple):
    number: int
    text: str

    @property
    def prefixes(self) -> list[str]:
        """Those that it checks this file with. They are known even for a line that can't be run."""
        if not _FILECHECK.search(self.text):
            return []
        named = [prefix for listed in _PREFIXES.findall(self.text) for prefix in listed.split(",") if prefix]
        return named or ["CHECK"]


def find_run_lines(lines: Sequence[str]) -> Iterator[RunLine]:
    """A backslash at the end continues a line in the next one."""
    pending: RunLine | None = None
    for number, line in enumerate(lines, 1):
        if "RUN:" in line:
            text = line.partition("RUN:")[2].strip()
            pending = RunLine(pending.number, pending.text[:-1] + " " + text) if pending else RunLine(number, text)
            if not text.endswith("\\"):
                yield pending
                pending = None
    if pending:
        yield pending


def read_pipe(line: RunLine, path: str, pyopt: click.Command) -> list[list[str]]:
    """The arguments of each pyopt command. The first reads the test from its standard input."""
    *stages, check = _split_stages(line.text)
    for program in [stage[0] for stage in stages]:
        if not _OPT.fullmatch(program):
            raise Unsupported(f"it runs '{program}'")
    if not stages or not _FILECHECK.fullmatch(check[0]) or "%s" not in check:
        raise Unsupported("it doesn't end in '| FileCheck %s'")
    for word in check[1:]:
        if word.startswith("-") and not _HARMLESS_OPTION.match(word):
            raise Unsupported(f"it gives FileCheck '{word}'")
    if [stage.count("%s") for stage in stages] != [1] + [0] * (len(stages) - 1):
        raise Unsupported("it doesn't start from %s alone")
    pipe = [[_substitute(word, path) for word in stage[1:]] for stage in stages]
    for arguments in pipe:
        _check_options(arguments, pyopt)
    return pipe


def _split_stages(text: str) -> list[list[str]]:
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError as reason:
        raise Unsupported(str(reason).lower()) from None
    stages: list[list[str]] = [[]]
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word == "|":
            stages.append([])
        elif not _SHELL_OPERATOR.fullmatch(word):
            stages[-1].append(word)
        elif (word, following) != ("<", "%s"):
            raise Unsupported(f"its '{word}' needs a shell")
    if not all(stages):
        raise Unsupported("a command is missing")
    return stages


def _substitute(word: str, path: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        if found[0] not in ("%S", "%p", "%%"):
            raise Unsupported(f"it uses {found[0]}")
        return "%" if found[0] == "%%" else os.path.dirname(os.path.abspath(path))

    return "-" if word == "%s" else re.sub(r"%[%{\w]", replacement, word)


def _check_options(arguments: Sequence[str], pyopt: click.Command) -> None:
    """A test that someone sent mustn't write files, or load code that the user didn't ask for."""
    with_paths = {name.lstrip("-") for it in pyopt.params if it.metavar in ("FILE", "DIR") for name in it.opts}
    for word, following in zip(arguments, [*arguments[1:], ""], strict=False):
        name, equals, value = word.lstrip("-").partition("=") if word.startswith("-") else ("", "", "")
        value = value if equals else following
        if name == "load":
            if os.path.realpath(value) not in map(os.path.realpath, loaded_files):
                raise Unsupported(f"it loads {value!r}; if you trust that, give it to --load")
        elif name in with_paths and (name not in ("o", "output") or value != "-"):
            raise Unsupported(f"its '{word}' names a file")
        elif name == "keep-names":
            raise Unsupported("its output would hold the CHECK lines themselves")


def run_pipe(pipe: Sequence[Sequence[str]], text: str, path: str, pyopt: click.Command) -> str:
    for position, arguments in enumerate(pipe):
        output, errors = io.TextIOWrapper(io.BytesIO()), io.StringIO()
        with _reading_from(text), contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
            status = run_command(pyopt, arguments)
        if status == 128 + signal.SIGINT:
            raise KeyboardInterrupt
        if status:
            raise UsageError(errors.getvalue().rstrip().replace("<stdin>", "<stdin>" if position else path))
        output.seek(0)
        text = from_bytes(output.buffer.read())
    return text


@contextlib.contextmanager
def _reading_from(text: str) -> Iterator[None]:
    saved, sys.stdin = sys.stdin, io.TextIOWrapper(io.BytesIO(to_bytes(text)))
    try:
        yield
    finally:
        sys.stdin = saved
