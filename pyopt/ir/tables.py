"""Tables of functions on ops, for what only some passes need. A dialect's entries load on demand.

tile_emitters = OpTable[Callable[..., Tiled]]("tiles")

@tile_emitters.add  # in dialects/linalg/tiles.py, or anywhere in a plug-in
def emit_tile(op: Structured, ...) -> Tiled: ...
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, get_args, get_type_hints

from pyopt.ir import registry
from pyopt.ir.operation import Op

F = TypeVar("F", bound=Callable[..., Any])
G = TypeVar("G", bound=Callable[..., Any])


def unwrapped(function: Any) -> Any:
    """The function as its author wrote it, inside any decorators."""
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    return function


def annotated_classes(function: Callable[..., Any], default: type[Op] | None = None) -> tuple[type[Op], ...]:
    """The classes of op that the annotation of the function's first parameter names."""
    function = unwrapped(function)
    first = function.__code__.co_varnames[0] if function.__code__.co_argcount else ""
    hint = function.__annotations__.get(first, default if first else None)
    hint = get_type_hints(function)[first] if isinstance(hint, str) else hint
    kinds: tuple[Any, ...] = get_args(hint) or (hint,)
    if not all(isinstance(kind, type) and issubclass(kind, Op) for kind in kinds):
        raise TypeError(f"the first parameter of {function.__name__} must be annotated with a class of op")
    return kinds


class OpTable(Generic[F]):
    """At most one function for each class of op. Each dialect keeps its entries in its module named `part`."""

    def __init__(self, part: str) -> None:
        self.part = part
        self._declared: dict[type, Any] = {}
        self._found: dict[type[Op], F | None] = {}

    def add(self, function: G) -> G:
        """Enters the function for the ops in the annotation of its first parameter, and for their subclasses."""
        self._declared.update(dict.fromkeys(annotated_classes(function), function))
        self._found.clear()
        return function

    def find(self, op: Op) -> F | None:
        """The entry of the op's own class, or else of its nearest base."""
        if (kind := type(op)) not in self._found:
            registry.load_part(op.dialect, self.part)
            self._found[kind] = next((self._declared[base] for base in kind.__mro__ if base in self._declared), None)
        return self._found[kind]
