"""Gives ops of a script their actions, and sets of patterns their contents, in pyopt and in plug-ins alike.

@action
def generalize(op: Generalize, target: linalg.Structured) -> Op: ...

@pattern_set
def lower_broadcast(op: LowerBroadcast) -> list[Rule]: ...
"""

import importlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from types import NoneType
from typing import Annotated, Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from pyopt.dialects.transform import Payload
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.registry import is_built_in
from pyopt.ir.tables import annotated_classes
from pyopt.ir.types import index
from pyopt.rewrite.patterns import PatternSet, Rule
from pyopt.scheduling.failures import definite
from pyopt.scheduling.handles import Handles, describe
from pyopt.support.diagnostics import plural

F = TypeVar("F", bound=Callable[..., object])

Sizes = Annotated[list[StaticOrDynamic], "sizes"]

_actions: dict[type, "Action"] = {}
_pattern_sets: dict[type, Callable[[Any], PatternSet | Iterable[Rule]]] = {}


def action(function: F, /) -> F:
    """Says what the ops in the annotation of the first parameter do. Other parameters are named for their operands:

    - `target: Tileable` gets one item of that handle, and any other class fails silenceably. If it is the first
      operand, the function runs once for each item, and further such handles have one item for each run, or one in all.
    - `targets: list[Op]` gets all items. For a variadic operand, that is a list of such lists.
    - `sizes: Sizes` is named for a property that lists integers and handles, or is one handle that holds the whole
      list. It gets integers and payload values.
    - `interpreter` gets the `Interpreter`.

    For each result, the function gives an item, a list of items or `None`; for several, a tuple of those.
    It fails by raising `CompileError`. That is silenceable, unless it has replaced or erased something by then.
    """
    _actions.update(dict.fromkeys(annotated_classes(function), Action(function)))
    return function


def pattern_set(function: F, /) -> F:
    """Says which patterns the ops in the annotation of the first parameter stand for. The function gives a list."""
    _pattern_sets.update(dict.fromkeys(annotated_classes(function), function))  # type: ignore[arg-type]
    return function


def action_of(op: Op) -> "Action":
    found: Action = _find(op, _actions, "action")
    return found


def patterns_of(op: Op) -> PatternSet:
    patterns = _find(op, _pattern_sets, "patterns")(op)
    return patterns if isinstance(patterns, PatternSet) else PatternSet(patterns)


def _find(op: Op, table: dict[type, Any], noun: str) -> Any:
    if is_built_in(kind := type(op)):
        importlib.import_module(f"pyopt.scheduling.actions.{kind.__module__.rpartition('.')[2]}")
    if found := next((table[base] for base in kind.__mro__ if base in table), None):
        return found
    raise definite(op, f"has no {noun} defined")


class _Parameter(NamedTuple):
    name: str
    hint: Any

    @property
    def takes_one(self) -> bool:
        return self.name != "interpreter" and self.hint != Sizes and get_origin(self.hint) is not list


class Action:
    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function

    @cached_property
    def _parameters(self) -> list[_Parameter]:
        hints = get_type_hints(self.function, include_extras=True)
        code = self.function.__code__
        return [_Parameter(name, hints.get(name, Payload)) for name in code.co_varnames[1 : code.co_argcount]]

    def targets(self, op: Op, handles: Handles) -> list[Payload] | None:
        """The items for which the function runs in turn, or `None` if it runs just once."""
        first = op.declaration.operands[0].name if op.operands else None
        if not any(it.name == first and it.takes_one for it in self._parameters):
            return None
        return handles.items(op.operands[0], op)

    def arguments(self, op: Op, handles: Handles, runs: int, interpreter: object) -> list[list[Any]]:
        """Those of each run."""
        columns: list[Sequence[Any]] = []
        for name, hint in self._parameters:
            given: Any = None if name == "interpreter" else getattr(op, name)
            if name == "interpreter":
                columns.append([interpreter] * runs)
            elif hint == Sizes:
                columns.append(_sizes(op, given, handles, runs))
            elif get_origin(hint) is not list:
                columns.append(_dealt(op, given, handles, runs) if given else [None] * runs)
            elif isinstance(given, tuple):
                columns.append([[handles.items(handle, op) for handle in given]] * runs)
            else:
                columns.append([handles.items(given, op) if given else []] * runs)
        return [[column[run] for column in columns] for run in range(runs)]

    def call(self, op: Op, arguments: Sequence[Any]) -> list[list[Payload]]:
        """What one run adds to each result."""
        for (name, hint), argument in zip(self._parameters, arguments, strict=True):
            if name != "interpreter" and hint != Sizes:
                _check_class(op, name, hint, argument)
        answer = self.function(op, *arguments)
        entries = answer if isinstance(answer, tuple) else (answer,) if op.results else ()
        if len(entries) != len(op.results):
            raise definite(op, f"has {plural(len(op.results), 'result')}, but gives {len(entries)}")
        return [[] if entry is None else list(entry) if isinstance(entry, list) else [entry] for entry in entries]


def _check_class(op: Op, name: str, hint: Any, argument: Any) -> None:
    if get_origin(hint) is list:
        for item in argument:
            _check_class(op, name, get_args(hint)[0], item)
    elif not isinstance(argument, hint):
        kinds = [kind for kind in get_args(hint) or [hint] if kind is not NoneType]
        wanted = " or ".join(f"'{it.name}'" if getattr(it, "name", "") else f"a {it.__name__} op" for it in kinds)
        error = op.error(f"takes {wanted} as its {name.replace('_', ' ')}, but got {describe(argument)}")
        raise error.note(argument.location, "in the payload") if isinstance(argument, Op | Value) else error


def _dealt(op: Op, handle: Value, handles: Handles, runs: int) -> list[Payload]:
    items = handles.items(handle, op)
    if len(items) not in (1, runs) and runs:
        position, wanted = op.operands.index(handle), "one item" + f", or {runs}," * (runs > 1)
        raise op.error(f"needs {wanted} in operand #{position}, which has {len(items)}")
    return items if len(items) == runs else items[:1] * runs


def _sizes(
    op: Op, given: Value | Sequence[StaticOrDynamic], handles: Handles, runs: int
) -> list[list[StaticOrDynamic]]:
    if isinstance(given, Value):
        return [[size_of(op, item) for item in handles.items(given, op)]] * runs
    columns = [[it] * runs if isinstance(it, int) else _dealt(op, it, handles, runs) for it in given]
    return [[size_of(op, column[run]) for column in columns] for run in range(runs)]


def size_of(op: Op, item: Payload | int) -> StaticOrDynamic:
    """An integer parameter, an index value, or the only result of an op."""
    size = item.results[0] if isinstance(item, Op) and len(item.results) == 1 else item
    if isinstance(size, IntegerAttr):
        return size.value
    if isinstance(size, int) or (isinstance(size, Value) and size.type is index):
        return size
    assert not isinstance(item, int)
    raise op.error(f"needs each size to be an integer or one index, unlike {describe(item)}")
