"""Passes that are defined outside pyopt."""

import inspect
import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin, get_type_hints, overload

from pyopt.api.rules import annotated_kinds
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.passes import add_pass
from pyopt.rewrite.passes import Option, Pass

F = TypeVar("F", bound=Callable[..., object])


@overload
def define_pass(function: F, /) -> F: ...
@overload
def define_pass(*, name: str | None = None, parallel: bool = False, reorders: bool = False) -> Callable[[F], F]: ...
def define_pass(
    function: Any = None, /, *, name: str | None = None, parallel: bool = False, reorders: bool = False
) -> Any:
    """Makes the function `my_pass` the pass `--my-pass`, with its docstring as help.

    The annotation of the first parameter names the ops that it runs on, and keyword-only parameters are its options.
    `parallel` promises that it treats each op of the module alone and keeps no state, so that it may run on parts
    of a large module in several processes. One that `reorders` sums of floats has them checked with a tolerance.
    """

    def define(function: F) -> F:
        add_pass(_PluginPass(function, name or function.__name__.strip("_").replace("_", "-"), parallel, reorders))
        return function

    return define if function is None else define(function)


class _PluginPass(Pass):
    def __init__(self, written: Callable[..., object], name: str, parallel: bool, reorders: bool) -> None:
        if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII):
            raise ValueError(f"a pass's name has letters, digits and dashes, unlike {name!r}")
        if inspect.isgeneratorfunction(written) or inspect.iscoroutinefunction(written):
            raise TypeError(f"pass '{name}' must be a plain function")

        def run(op: Op, /, **options: object) -> None:
            written(op, **options)  # whatever it returns, the verifier runs

        super().__init__(name, run, _anchors(written), parallel, reorders)
        self.name, self.written, self.may_fork = name, written, parallel
        self.origin = f"{written.__module__}.{written.__qualname__}"
        self.documentation = inspect.getdoc(written) or ""
        _ = self.options  # so that a fault in them shows at the definition

    @cached_property
    def options(self) -> dict[str, Option]:
        hints = get_type_hints(self.written, include_extras=True)
        parameters = list(inspect.signature(self.written).parameters.values())[1:]
        options = [_option(parameter, hints.get(parameter.name, type(parameter.default))) for parameter in parameters]
        return {option.name: option for option in options}


def _anchors(function: Callable[..., object]) -> tuple[str, ...]:
    kinds = annotated_kinds(function, default=Op)
    if kinds == (Op,):
        return ()
    for kind in kinds:
        if not kind.name or IsolatedFromAbove not in kind.traits:
            raise TypeError(
                f"a pass can't run on '{kind.name or kind.__name__}', which is no function or module; "
                "take a func.Func, and walk it"
            )
    return tuple(kind.name for kind in kinds)


def _option(parameter: inspect.Parameter, hint: Any) -> Option:
    if parameter.kind is not parameter.KEYWORD_ONLY or parameter.default is parameter.empty:
        raise TypeError(f"the option '{parameter.name}' must come after a `*`, and have a default")
    type, help = get_args(hint)[:2] if get_origin(hint) is Annotated else (hint, "")
    if not _is_option_type(type):
        raise TypeError(
            f"the option '{parameter.name}' must be a bool, int, float, str, Literal of strings or tuple[X, ...]"
        )
    return Option(parameter.name.replace("_", "-"), type, parameter.default, str(help))


def _is_option_type(type: Any) -> bool:
    if get_origin(type) is tuple:
        return get_args(type)[1:] == (...,) and _is_option_type(get_args(type)[0])
    if get_origin(type) is Literal:
        return all(isinstance(choice, str) for choice in get_args(type))
    return type in (bool, int, float, str)
