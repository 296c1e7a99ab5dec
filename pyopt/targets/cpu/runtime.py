"""The functions that a compiled program calls back into Python: MLIR's runner utilities, `puts` and `abort`."""

import ctypes
import os
import time
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_float, c_int, c_int64, c_uint16, c_uint64
from functools import partial
from typing import Any, NoReturn

import numpy as np

from pyopt.support.runner_utils import PUNCTUATION, Memref, MemrefFunction, spell_float, spell_flops
from pyopt.support.source import to_bytes
from pyopt.targets.cpu.memory import Descriptor, words_at

LIBC = ctypes.CDLL(None)
NUMBERED_ABORT = "abort at"  # no function of the C library has such a name

_DTYPES = {"index": "i8", "bf16": "u2", "complex<f32>": "c8", "complex<f64>": "c16"}  # of the others, by their width
_OUTPUT, _ERRORS = 1, 2


class Stopped(Exception):
    """The run gave no outcome.

    `abort` is the number of the call that ended it, `line` is what `puts` printed last, and nothing defines `symbol`.
    """

    def __init__(
        self, reason: str, abort: int | None = None, line: str | None = None, symbol: str | None = None
    ) -> None:
        super().__init__(reason, abort, line, symbol)
        self.reason, self.abort, self.line, self.symbol = reason, abort, line, symbol


class Runtime:
    """`stop` ends the process."""

    def __init__(self, stop: Callable[[Stopped | BrokenPipeError], NoReturn]) -> None:
        self.is_quiet = False
        self._stop = stop
        self._last_line: str | None = None
        self._callbacks: list[Any] = []  # the program holds only their addresses
        self._functions: dict[str, tuple[Any, ...]] = {
            **{name: (partial(self._write, text), None) for name, text in PUNCTUATION.items()},
            "printI64": (self._print, None, c_int64),
            "printU64": (self._print, None, c_uint64),
            "printF32": (self._print, None, c_float),
            "printF64": (self._print, None, c_double),
            "printF16": (lambda bits: self._print(float(np.uint16(bits).view("f2"))), None, c_uint16),
            "printBF16": (lambda bits: self._print(float(np.uint32(bits << 16).view("f4"))), None, c_uint16),
            "printString": (lambda text: self._write(_decoded(text)), None, c_char_p),
            "printFlops": (lambda flops: self._write(spell_flops(flops), _ERRORS), None, c_double),
            "rtclock": (time.time, c_double),
            "nanoTime": (time.time_ns, c_int64),
            "puts": (self._puts, c_int, c_char_p),
            "abort": (lambda: stop(Stopped("aborted")), None),
            NUMBERED_ABORT: (lambda number: stop(Stopped("aborted", number, self._last_line)), None, c_int),
        }

    def address_of(self, name: str) -> int | None:
        """Where the program finds the function of that name, if it is one of these."""
        if on_memrefs := MemrefFunction.named(name):
            words = 1 if on_memrefs.is_c_interface else 2 if on_memrefs.rank is None else 3 + 2 * on_memrefs.rank
            function, result, *inputs = (
                partial(self._on_memrefs, on_memrefs),
                c_int64,
                *[c_int64] * words * on_memrefs.arity,
            )
        elif known := self._functions.get(name.removeprefix("_mlir_ciface_")):
            function, result, *inputs = known
        else:
            return None
        self._callbacks.append(ctypes.CFUNCTYPE(result, *inputs)(partial(self._guarded, name, function)))
        return ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value

    def _guarded(self, name: str, function: Callable[..., Any], *arguments: Any) -> Any:
        """An exception can't pass through compiled code."""
        try:
            return function(*arguments)
        except BrokenPipeError as error:
            self._stop(error)
        except Exception as error:
            self._stop(Stopped(f"failed in @{name}: {error}"))

    def _write(self, text: str, stream: int = _OUTPUT) -> None:
        LIBC.fflush(None)  # what the program gave to printf comes first
        rest = b"" if self.is_quiet else to_bytes(text)
        while rest:
            rest = rest[os.write(stream, rest) :]

    def _print(self, number: float) -> None:
        self._write(spell_float(number) if isinstance(number, float) else str(number))

    def _puts(self, line: bytes) -> int:
        self._last_line = _decoded(line)
        self._write(self._last_line + "\n")
        return 0

    def _on_memrefs(self, function: MemrefFunction, *words: int) -> int:
        each = len(words) // function.arity
        memrefs = [_memref(function, words[start : start + each]) for start in range(0, len(words), each)]
        if function.job == "verifyMemRef":
            return function.mismatches(*memrefs)
        self._write(function.heading(memrefs[0]) + function.body(memrefs[0]))
        return 0


def _decoded(text: bytes) -> str:
    return text.decode(errors="surrogateescape")


def _memref(function: MemrefFunction, words: tuple[int, ...]) -> Memref:
    if function.rank is None:
        descriptor = Descriptor.at(*(words_at(words[0], 2) if function.is_c_interface else words))
    else:
        descriptor = Descriptor.at(function.rank, words[0]) if function.is_c_interface else Descriptor.of(words)
    element = function.element
    array = descriptor.read(np.dtype(_DTYPES.get(element) or f"{element[0]}{int(element[1:]) // 8}"))
    if element == "bf16":
        array = (array.astype("u4") << 16).view("f4")
    return Memref(*descriptor, array.ravel().tolist())
