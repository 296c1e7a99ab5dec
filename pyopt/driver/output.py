"""Reads and writes the tool's files and streams. An output file is replaced whole, or not at all."""

import contextlib
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from typing import BinaryIO, TextIO

from pyopt.driver.terminal.colours import is_coloured, paint_diagnostic
from pyopt.ir.plugins import loaded_files
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import BYTECODE_MAGIC, Bytecode, Source, scripts_read, to_bytes

_Parts = Iterable[bytes | memoryview]

_inputs = ContextVar[tuple[str, ...]]("inputs", default=())
_MOST_LINKS = 40  # as many as Linux follows


def read_source(path: str) -> Source:
    with open_input(path) as file:
        return _read_source(file, "<stdin>" if path == "-" else path)


def decode_source(data: bytes, name: str) -> Source:
    """Large constants of bytecode stay in `data`."""
    return Bytecode(bytes(data), name) if data[:4] == BYTECODE_MAGIC else _read_source(io.BytesIO(data), name)


def _read_source(file: BinaryIO, name: str) -> Source:
    try:
        return Source.read(file, name)
    except UnicodeDecodeError as error:
        raise UsageError(f"cannot read '{name}' as {error.encoding}: {error.reason} at byte {error.start}") from None


def read_bytes(path: str) -> bytes:
    with open_input(path) as file:
        return file.read()


@contextlib.contextmanager
def open_input(path: str) -> Iterator[BinaryIO]:
    try:
        if path == "-":
            yield sys.stdin.buffer if sys.stdin else io.BytesIO()
        else:
            with open(path, "rb") as file:
                yield file
    except OSError as error:
        raise UsageError(f"cannot open input file '{path}': {error.strerror}") from None


def write_output(path: str, data: bytes | _Parts) -> None:
    """Data in parts is never joined, so a large output need not be in memory at once."""
    parts = [data] if isinstance(data, bytes) else data
    try:
        if path == "-":
            _write_stream(sys.stdout, parts)
        else:
            _write_file(path, parts)
    except BrokenPipeError:
        raise
    except OSError as error:
        target = "the output" if path == "-" else f"'{path}'"
        raise UsageError(f"cannot write {target}: {error.strerror}") from None


@contextlib.contextmanager
def protecting(*inputs: str) -> Iterator[None]:
    """Within this, only `-o` may replace one of these files, a plug-in or a script."""
    token = _inputs.set((*_inputs.get(), *inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


def require_no_input(path: str, writer: str) -> None:
    inputs = ["/dev/stdin" if it == "-" else it for it in (*_inputs.get(), *loaded_files, *scripts_read)]
    if any(_is_same_file(path, it) for it in inputs):
        raise UsageError(f"{writer} needs a file of its own, but '{path}' is an input")


def require_own_files(extras: Mapping[str, str | None], output: str) -> None:
    """Checks before any work that the extra files, given by what writes them, replace nothing else of this run."""
    taken = {"the output": output}
    for writer, path in extras.items():
        if path:
            require_no_input(path, writer)
            for owner, other in taken.items():
                if path == other == "-" or _is_same_file(path, other):
                    raise UsageError(f"{writer} needs a file of its own, but '{path}' is {owner}")
            taken[writer] = path


def write_extra(path: str, data: bytes, writer: str) -> None:
    """Writes a file other than that of `-o`."""
    require_no_input(path, writer)
    write_output(path, data)


def _is_same_file(path: str, other: str) -> bool:
    """Under whatever names. Writing to a device or a pipe replaces nothing."""
    if "-" in (path, other):
        return False
    if os.path.exists(path) and os.path.exists(other):
        return os.path.isfile(path) and os.path.samefile(path, other)
    return os.path.realpath(path) == os.path.realpath(other)


def show(text: str) -> None:
    """Writes to standard output."""
    write_output("-", to_bytes(text))


def say(text: str) -> None:
    """Writes a line to standard error."""
    with contextlib.suppress(OSError):
        _write_stream(sys.stderr, [to_bytes(text.replace("\ud800", "") + "\n")])


def say_diagnostic(text: str) -> None:
    """Like `say`, in colour on a terminal."""
    say(paint_diagnostic(text) if is_coloured() else text)


def warn(message: str) -> None:
    say_diagnostic(f"pyopt: warning: {message}")


def _write_stream(stream: TextIO | None, parts: _Parts) -> None:
    if stream is None:
        raise OSError(0, "the stream is closed")
    if not hasattr(stream, "buffer"):  # a notebook's streams take only text
        stream.write(b"".join(parts).decode(errors="replace"))
        return
    stream.flush()
    for part in parts:
        rest = memoryview(part)
        while rest:  # an unbuffered stream may take only some
            rest = rest[stream.buffer.write(rest) :]
    stream.buffer.flush()


def _write_file(path: str, parts: _Parts) -> None:
    descriptor = _descriptor_named(path)
    old = os.stat(path) if os.path.exists(path) else None
    if descriptor is not None or (old and not stat.S_ISREG(old.st_mode)):
        with open(path if descriptor is None else descriptor, "wb", closefd=descriptor is None) as file:
            file.writelines(parts)
    elif old and not _may_replace(path, old):
        _overwrite(path, parts)
    else:
        _replace(path, parts, old)


def _descriptor_named(path: str) -> int | None:
    """The open file behind a name such as `/dev/stdout`. Opening it anew would lose what others wrote there."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd") and os.path.exists(path):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _may_replace(path: str, old: os.stat_result) -> bool:
    """A new file would lack the old one's other names and its owner, and would ignore its write protection."""
    folder = os.path.dirname(os.path.realpath(path))
    is_own = not hasattr(os, "geteuid") or old.st_uid == os.geteuid()
    return old.st_nlink == 1 and is_own and os.access(path, os.W_OK) and os.access(folder, os.W_OK)


def _overwrite(path: str, parts: _Parts) -> None:
    """Keeps the file itself, and puts its old contents back if the disk fills up or the run is interrupted."""

    def fill(contents: _Parts) -> None:
        with open(path, "r+b") as file:
            file.writelines(contents)
            file.truncate()

    with open(path, "r+b") as file:
        old = file.read()
    try:
        fill(parts)
    except BaseException:
        fill([old])
        raise


def _replace(path: str, parts: _Parts, old: os.stat_result | None) -> None:
    path = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(path), f".pyopt-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.writelines(parts)
        if old:
            os.chmod(temporary, stat.S_IMODE(old.st_mode))
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(temporary)
