"""Reads and writes the tool's files and streams. An output file is replaced whole, or not at all."""

import contextlib
import os
import stat
import sys
from typing import TextIO

from pyopt.driver.terminal.colours import is_coloured, paint_diagnostic
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import Source, to_bytes


def read_source(path: str) -> Source:
    return Source.decode(read_bytes(path), "<stdin>" if path == "-" else path)


def read_bytes(path: str) -> bytes:
    try:
        if path == "-":
            return sys.stdin.buffer.read() if sys.stdin else b""
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise UsageError(f"cannot open input file '{path}': {error.strerror}") from None


def write_output(path: str, data: bytes) -> None:
    try:
        if path == "-":
            _write_stream(sys.stdout, data)
        else:
            _write_file(path, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        target = "the output" if path == "-" else f"'{path}'"
        raise UsageError(f"cannot write {target}: {error.strerror}") from None


def say(text: str) -> None:
    """Writes a line to standard error."""
    with contextlib.suppress(OSError):
        _write_stream(sys.stderr, to_bytes(text.replace("\ud800", "") + "\n"))


def say_diagnostic(text: str) -> None:
    """Like `say`, in colour on a terminal."""
    say(paint_diagnostic(text) if is_coloured() else text)


def warn(message: str) -> None:
    say_diagnostic(f"pyopt: warning: {message}")


def _write_stream(stream: TextIO | None, data: bytes) -> None:
    if stream is None:
        raise OSError(0, "the stream is closed")
    if not hasattr(stream, "buffer"):  # a notebook's streams take only text
        stream.write(data.decode(errors="replace"))
        return
    stream.flush()
    rest = memoryview(data)
    while rest:  # an unbuffered stream may take only a part
        rest = rest[stream.buffer.write(rest) :]
    stream.buffer.flush()


def _write_file(path: str, data: bytes) -> None:
    mode = os.stat(path).st_mode if os.path.exists(path) else None
    if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe can't be replaced
        with open(path, "wb") as file:
            file.write(data)
        return
    path = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(path), f".pyopt-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
        if mode is not None:
            os.chmod(temporary, stat.S_IMODE(mode))
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
