"""Defines passes. A pass is a function of an op, and its keyword parameters are its options:

    @define_pass("Canonicalizer")
    def run(op: Op, *, top_down: Annotated[bool, "Visit ops in order."] = True) -> None: ...

Its module gives it its name, and the module's docstring is its documentation. A pass may return
`False` to say that it changed nothing, which saves verifying the op again.
"""

import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from pyopt.support.diagnostics import UsageError, did_you_mean

FUNCTIONS = ("func.func", "gpu.func")
_BOOLEANS = {"": True, "true": True, "1": True, "false": False, "0": False}


def parse_boolean(text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise ValueError(text)
    return _BOOLEANS[text.lower()]


class Option(NamedTuple):
    """`type` is `bool`, `int`, `str`, a `Literal` of strings, or a tuple of any number of one of these."""

    name: str
    type: Any
    default: object
    help: str

    @property
    def metavar(self) -> str:
        return _describe(self.type)

    def parse(self, text: str) -> object:
        return _parse(self.type, text)

    @staticmethod
    def spell(value: object) -> str:
        if isinstance(value, tuple):
            return ",".join(map(Option.spell, value))
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return f"{{{text}}}" if " " in text else text


def _describe(type: Any) -> str:
    if get_origin(type) is tuple:
        return f"{_describe(get_args(type)[0])},..."
    return "|".join(get_args(type)) if get_origin(type) is Literal else str(type.__name__)


def _parse(type: Any, text: str) -> object:
    if get_origin(type) is tuple:
        return tuple(_parse(get_args(type)[0], item.strip()) for item in text.split(",")) if text else ()
    if get_origin(type) is Literal:
        return get_args(type)[get_args(type).index(text)]
    return parse_boolean(text) if type is bool else type(text)


class Pass:
    """`anchors` names the ops that it runs on. With none, it takes any op."""

    origin = "pyopt"  # or the function of a plug-in
    may_fork = True  # whether it may run in another process, where its side effects are lost

    def __init__(
        self,
        title: str,
        function: Callable[..., bool | None],
        anchors: tuple[str, ...],
        is_local: bool,
        reorders: bool = False,
    ) -> None:
        self.reorders = reorders
        self.title, self.function, self.anchors, self.is_local = title, function, anchors, is_local
        self.name = function.__module__.rpartition(".")[2].replace("_", "-")
        self.documentation = (sys.modules[function.__module__].__doc__ or "").strip()

    @property
    def summary(self) -> str:
        return " ".join(self.documentation.partition("\n\n")[0].split())

    def may_stand_in(self, anchor: str) -> bool:
        """Whether the text of a pipeline may list the pass under that op. Passes on functions nest themselves."""
        return not self.anchors or "func.func" in self.anchors or anchor in self.anchors

    @cached_property
    def options(self) -> dict[str, Option]:
        hints = get_type_hints(self.function, include_extras=True)
        options = [
            Option(name.replace("_", "-"), get_args(hints[name])[0], default, get_args(hints[name])[1])
            for name, default in (self.function.__kwdefaults__ or {}).items()
        ]
        return {option.name: option for option in options}

    def parse_options(self, written: Mapping[str, str]) -> dict[str, object]:
        """Keyword arguments for the function, from the options as the user wrote them."""
        arguments = {}
        for name, text in written.items():
            option = self.options.get(name)
            if not option:
                known = f"; its options are: {', '.join(self.options)}" if self.options else "; it has none"
                raise UsageError(
                    f"pass '{self.name}' has no option '{name}'{did_you_mean(name, self.options) or known}"
                )
            try:
                arguments[name.replace("-", "_")] = option.parse(text)
            except ValueError:
                message = f"option '{name}' of pass '{self.name}' takes <{option.metavar}>, but got '{text}'"
                raise UsageError(message) from None
        return arguments


def define_pass(
    title: str, on: tuple[str, ...] = (), local: bool = False, reorders: bool = False
) -> Callable[[Callable[..., bool | None]], Pass]:
    """`title` is what IR dumps and timings call the pass.

    A pass for any op is `local` if it treats each op of a module alone, and adds none. Like passes with
    anchors, it may then run on parts of a large module in several processes.

    One that `reorders` a reduction, or fuses a multiply-add, has its floats checked with a tolerance.
    """
    return lambda function: Pass(title, function, on, local, reorders)
