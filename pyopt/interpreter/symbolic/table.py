"""Says what ops do, in terms of the solver. As with meanings, the annotation of the first parameter names the ops.

    @encoding
    def load(op: memref.Load, frame: Frame) -> Symbolic:
        return frame[op.memref].load(frame, frame.integers(op.indices))

An encoding gives the op's result, or a sequence if its class can have several. That of a terminator gives its `Jump`s.
The encodings of a dialect are in `encodings/`, under the name that its meanings have in `dialects/`.
"""

import importlib
from collections.abc import Callable
from typing import Any, TypeVar

from pyopt.ir.operation import Op
from pyopt.ir.registry import is_built_in, modules_in
from pyopt.ir.tables import annotated_classes
from pyopt.support.diagnostics import UsageError
from pyopt.support.memo import memoized

Encoding = Callable[..., Any]
F = TypeVar("F", bound=Encoding)

_encodings: dict[type | str, Encoding] = {}
_of_plugins: dict[type, Encoding] = {}


class NoEncoding(Exception):
    """The op that is being encoded is beyond the solver. The argument goes on from the op's name."""


def encoding(function: F) -> F:
    declare_encoding(function, *annotated_classes(function))
    return function


def declare_encoding(function: Encoding, *users: type[Op] | str) -> None:
    """For classes of op, or for all ops of a dialect that have no encoding of their own."""
    _encodings.update(dict.fromkeys(users, function))


def declare_for_plugin(function: Encoding) -> None:
    """This kind of encoding is a function of the operands' terms, which `encodings/_plugins.py` calls."""
    for kind in annotated_classes(function):
        if is_built_in(kind):
            name = kind.name or kind.__name__
            raise UsageError(f"a plug-in can give an encoding only to its own ops, not to '{name}'")
        _of_plugins[kind] = function


def declared_by_plugin(op: Op) -> Encoding | None:
    return next((_of_plugins[kind] for kind in type(op).__mro__ if kind in _of_plugins), None)


def encoding_of(op: Op) -> Encoding | None:
    """That of the op's class, or of the nearest base. A plug-in's op doesn't inherit one of pyopt's."""
    if not is_built_in(type(op)):
        return (
            importlib.import_module("pyopt.interpreter.encodings._plugins").encode if declared_by_plugin(op) else None
        )
    load_encodings(op.dialect)
    return next((_encodings[kind] for kind in type(op).__mro__ if kind in _encodings), _encodings.get(op.dialect))


@memoized
def load_encodings(dialect: str) -> None:
    if dialect in modules_in("interpreter.encodings"):
        importlib.import_module(f"pyopt.interpreter.encodings.{dialect}")
