"""Reads a test's RUN lines, and cuts one that ends in FileCheck into the commands of its pipe."""

import re
import shlex
from collections.abc import Iterator, Sequence
from os.path import basename
from typing import NamedTuple

# What stands for `%s` and `%S` until a line is cut into words, so that no path is ever read as part of a command.
SOURCE, FOLDER = "\ue000", "\ue001"
UNKNOWN = "\ue002"  # takes the place of the `%` of a substitution that can't be made

_FILECHECK = re.compile(r"(?:Iree)?FileCheck(?:-\d+)?|filecheck")
_PREFIXES = re.compile(r"""-check-prefix(?:es)?[= ]\s*["']?([\w,-]+)""")
_HARMLESS_OPTION = re.compile(r"--?(?:check-prefix|enable-var-scope|allow-|dump-input|implicit-check-not|D|v)")
_SHELL_OPERATOR = re.compile(r"[();<>|&]+")
_SUBSTITUTIONS = {"%s": SOURCE, "%S": FOLDER, "%p": FOLDER, "%%": "%"}


class Unsupported(Exception):
    """Why a RUN line is skipped."""


class RunLine(NamedTuple):
    """The substitutions in `text` are made."""

    number: int
    text: str

    @property
    def prefixes(self) -> list[str]:
        """Those that it checks this file with. They are known even for a line that can't be run."""
        if not _FILECHECK.search(self.text):
            return []
        named = [prefix for listed in _PREFIXES.findall(self.text) for prefix in listed.split(",") if prefix]
        return named or ["CHECK"]


class Command(NamedTuple):
    words: list[str]
    reads_source: bool  # from its standard input, by `< %s`


def find_run_lines(lines: Sequence[str]) -> Iterator[RunLine]:
    """For a test outside any suite. As in lit, a backslash continues a line in the next, and `END.` ends the script."""
    pending: RunLine | None = None
    for number, line in enumerate(lines, 1):
        if "RUN:" in line:
            text = re.sub(r"%(?:%|\{[^}]*\}|\w+)", _substitute, line.partition("RUN:")[2].strip())
            pending = RunLine(pending.number, pending.text[:-1] + " " + text) if pending else RunLine(number, text)
            if not text.endswith("\\"):
                yield pending
                pending = None
        elif line.rstrip().endswith("END."):
            break
    if pending:
        yield pending


def _substitute(found: re.Match[str]) -> str:
    return _SUBSTITUTIONS.get(found[0], UNKNOWN + found[0][1:])


def read_pipe(line: RunLine) -> list[Command]:
    """The commands in front of FileCheck."""
    if unknown := re.search(UNKNOWN + r"(\{[^}]*\}|\w*)", line.text):
        raise Unsupported(f"it uses %{unknown[1]}")
    *pipe, (check, _) = _split_commands(line.text)
    start = next((at for at, word in enumerate(check) if _FILECHECK.fullmatch(basename(word))), len(check))
    if not pipe or SOURCE not in check[start:]:
        raise Unsupported("it doesn't end in '| FileCheck %s'")
    for word in check[start:]:
        if word.startswith("-") and not _HARMLESS_OPTION.match(word):
            raise Unsupported(f"it gives FileCheck '{word}'")
    if any(word.startswith("-") and word.lstrip("-") == "keep-names" for words, _ in pipe for word in words):
        raise Unsupported("its output would hold the CHECK lines themselves")
    return pipe


def _split_commands(text: str) -> list[Command]:
    """A `|` in quotes is part of a word, as in a regular expression."""
    parts = re.findall(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s();<>|&])+|[();<>|&]+""", text)
    commands = [Command([], False)]
    while parts:
        part = parts.pop(0)
        if part == "|":
            commands.append(Command([], False))
        elif part == "<" and parts[:1] == [SOURCE]:
            commands[-1] = commands[-1]._replace(reads_source=bool(parts.pop(0)))
        elif _SHELL_OPERATOR.fullmatch(part):
            raise Unsupported(f"its '{part}' needs a shell")
        else:
            commands[-1].words.extend(_unquoted(part))
    if not all(command.words for command in commands):
        raise Unsupported("a command is missing")
    return commands


def _unquoted(word: str) -> list[str]:
    try:
        return shlex.split(word)
    except ValueError as reason:
        raise Unsupported(str(reason).lower()) from None
