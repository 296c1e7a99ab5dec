"""Patterns and folds that are written outside pyopt. Unlike its own, they have their answers checked."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, get_args, get_type_hints

from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import number_attr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type
from pyopt.rewrite.folding import FOLDS
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.patterns import CANONICALIZATIONS, Pattern, Refusal
from pyopt.support.diagnostics import plural

F = TypeVar("F", bound=Callable[..., object])


def apply_patterns(op: Op, /, *patterns: Callable[..., object]) -> bool:
    """Applies patterns, folds and dead-op removal inside `op` until nothing changes. Says whether anything did.

    A pattern takes an op of the classes in its annotation, and may take a `Rewriter` too. It gives what replaces
    the op; or `True`, if it made its changes through the rewriter; or `None` or a `Refusal`, if it doesn't apply.
    """
    return apply_greedily(op, map(_pattern, patterns), top_down=True).changed


def canonicalization(pattern: F, /) -> F:
    """Adds a pattern to `--canonicalize`."""
    _drop_earlier(CANONICALIZATIONS.patterns, pattern)
    CANONICALIZATIONS.append(_pattern(pattern))
    return pattern


def fold(function: F, /) -> F:
    """Adds a fold, which every rewriting pass applies.

    It takes an op of the classes in its annotation and changes nothing. It gives `None`, or for each result an
    existing value, a number or an attribute.
    """

    @wraps(function)
    def checked(op: Op) -> list[Value | Attribute] | None:
        if (answer := function(op)) is None:
            return None
        items = _one_for_each_result(op, function, answer, Value | Attribute | int | float)
        folded = [_folded(op, item, result.type) for item, result in zip(items, op.results, strict=True)]
        return None if tuple(folded) == op.results else folded

    _drop_earlier(FOLDS.patterns, function)
    FOLDS.append(Pattern(checked, annotated_kinds(function), takes_rewriter=False))
    return function


def number_of(value: Value, /) -> int | float | None:
    """The number in a constant scalar, or in each element of a splat. Signless integers are signed, but `true` is 1."""
    scalar = splat_of(constant_of(value))
    return scalar.value if scalar else None


def annotated_kinds(function: Callable[..., object], default: type[Op] | None = None) -> tuple[type[Op], ...]:
    """The classes of op in the annotation of the first parameter."""
    first = next(iter(inspect.signature(function).parameters), None)
    hint = first and get_type_hints(function).get(first, default)
    kinds: tuple[Any, ...] = get_args(hint) or (hint,)
    if not all(isinstance(kind, type) and issubclass(kind, Op) for kind in kinds):
        raise TypeError(f"the first parameter of {function.__name__} must be annotated with a class of op")
    return kinds


def _pattern(function: Callable[..., object]) -> Pattern:
    @wraps(function)
    def checked(op: Op, *rewriter: object) -> object:
        answer = function(op, *rewriter)
        if answer is None or isinstance(answer, bool | Refusal):
            return answer
        if not op.parent:
            raise op.error(f"was erased by {function.__name__}, which must then give True")
        values = _one_for_each_result(op, function, answer.results if isinstance(answer, Op) else answer, Value)
        if answer is op or (values and tuple(values) == op.results):
            raise op.error(f"is its own replacement in {function.__name__}; give True after a change in place")
        for value in answer.operands if isinstance(answer, Op) else values:
            if isinstance(value.owner, Op) and not value.owner.parent:
                stray = f"the result of an op '{value.owner.written_name}' that is in no block"
                raise op.error(f"gets from {function.__name__} {stray}; insert that with rewriter.value(...)")
        return answer

    return Pattern(checked, annotated_kinds(function), len(inspect.signature(function).parameters) > 1)


def _drop_earlier(known: list[Pattern], function: Callable[..., object]) -> None:
    """A notebook's cell may run twice, and its newer function takes the place of the older."""
    origin = function.__module__, function.__qualname__, annotated_kinds(function)
    known[:] = [it for it in known if (it.function.__module__, it.function.__qualname__, it.kinds) != origin]


def _one_for_each_result(op: Op, function: Callable[..., object], answer: object, allowed: Any) -> Sequence[Any]:
    items = answer if isinstance(answer, list | tuple) else [answer]
    if len(items) != len(op.results) or not all(isinstance(item, allowed) for item in items):
        raise op.error(f"has {plural(len(op.results), 'result')}, for which {function.__name__} gave {answer!r}")
    return items


def _folded(op: Op, item: Value | Attribute | float, type: Type) -> Value | Attribute:
    if isinstance(item, Value | Attribute):
        return item
    if not type.scalar.fits_in_vector() or (isinstance(item, float) and not isinstance(type.scalar, FloatType)):
        raise op.error(f"was folded to {item!r}, which is no '{type}'")
    return number_attr(item, type)
