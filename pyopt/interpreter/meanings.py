"""Says what ops do. The annotation of the first parameter names the ops, as with patterns.

    @meaning
    def load(op: memref.Load, frame: Frame) -> Datum:
        return frame.view(op.memref).load(op, frame.stamp, frame.integers(op.indices))

    @pure_meaning
    def shape_cast(op: vector.ShapeCast) -> Callable[..., Datum]:
        return lambda source: source.reshape(op.result.type.shape)

Both give the value of the op's result, or a sequence if its class can have several. A `meaning` that runs
regions or waits for other invocations is a generator: it has `yield from frame.run(...)`. That of a
branch gives a `Jump`. A `pure_meaning` is asked once, for a function of the operands' values.
Terminators without successors need no meaning: their region gives their operands.
"""

import importlib
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from pyopt.ir.operation import Op
from pyopt.ir.registry import is_built_in, modules_in
from pyopt.support.diagnostics import UsageError
from pyopt.support.memo import memoized

F = TypeVar("F", bound=Callable[..., Any])


class Meaning(NamedTuple):
    function: Callable[..., Any]
    is_pure: bool


_meanings: dict[type[Op] | str, Meaning] = {}
_exceptions: dict[type[Op], tuple[Callable[[Op], bool], Meaning]] = {}


def _declare(function: F, is_pure: bool) -> F:
    hint = get_type_hints(function)[function.__code__.co_varnames[0]]
    _meanings.update(dict.fromkeys(get_args(hint) or [hint], Meaning(function, is_pure)))
    return function


def meaning(function: F) -> F:
    return _declare(function, is_pure=False)


def pure_meaning(function: F) -> F:
    return _declare(function, is_pure=True)


def meaning_if(test: Callable[[Op], bool]) -> Callable[[F], F]:
    """Like `meaning`, for those ops of a class that pass the test. The others keep the class's."""

    def declare(function: F) -> F:
        _exceptions[get_type_hints(function)[function.__code__.co_varnames[0]]] = test, Meaning(function, is_pure=False)
        return function

    return declare


def declare_for_dialect(dialect: str, function: Callable[..., Any]) -> None:
    """Gives a pure meaning to all of a dialect's ops that have none of their own."""
    _meanings[dialect] = Meaning(function, is_pure=True)


def declare_for_kind(kind: type[Op], function: Callable[..., Any]) -> None:
    """Gives a plug-in's op a meaning, which takes the op and the frame."""
    if is_built_in(kind):
        raise UsageError(f"a plug-in can give a meaning only to its own ops, not to '{kind.name or kind.__name__}'")
    _meanings[kind] = Meaning(function, is_pure=False)


def meaning_of(op: Op) -> Meaning | None:
    """That of the op's class, or of the nearest base that has one."""
    _load(op.dialect)
    if (exception := _exceptions.get(type(op))) and exception[0](op):
        return exception[1]
    return next((_meanings[kind] for kind in type(op).__mro__ if kind in _meanings), _meanings.get(op.dialect))


@memoized
def _load(dialect: str) -> None:
    if dialect in modules_in("interpreter.dialects"):
        importlib.import_module(f"pyopt.interpreter.dialects.{dialect}")
