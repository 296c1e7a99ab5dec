"""Defines passes, for pyopt and for plug-ins. A pass is a function of an op, and its keyword parameters are options:

@define_pass(title="Canonicalizer")
def canonicalize(op: Op, *, top_down: Annotated[bool, "Visit ops in order."] = True) -> None: ...
"""

import re
import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar, get_type_hints, overload

from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.registry import is_built_in, modules_in
from pyopt.ir.tables import annotated_classes, unwrapped
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.rewrite.options import Option
from pyopt.support.diagnostics import UsageError, did_you_mean

F = TypeVar("F", bound=Callable[..., object])

FUNCTIONS = ("func.func", "gpu.func")  # what a pass on `FunctionLike` runs on: those that hold no lowered code
_NOT_PLAIN = 0x20 | 0x80 | 0x200  # the flags of the code of generators and coroutines; `inspect` is slow to import

# Other names that upstream's tests use for a pass.
ALIASES: dict[str, str] = {
    "resolve-ranked-shaped-type-result-dims": "resolve-shaped-type-result-dims",
    "test-vector-reduction-to-spirv-dot-prod": "convert-vector-reduction-to-spirv-dot-prod",
}

defined_passes: "dict[str, Pass]" = {}


@overload
def define_pass(function: F, /) -> F: ...
@overload
def define_pass(
    *,
    name: str | None = None,
    parallel: bool = False,
    reads_callers: bool = False,
    reorders: bool = False,
    in_steps: bool = False,
    deallocates: bool = False,
    title: str | None = None,
) -> Callable[[F], F]: ...
def define_pass(
    function: Any = None,
    /,
    *,
    name: str | None = None,
    parallel: bool = False,
    reads_callers: bool = False,
    reorders: bool = False,
    in_steps: bool = False,
    deallocates: bool = False,
    title: str | None = None,
) -> Any:
    """Makes the function `my_pass` the pass `--my-pass`. Its help is its docstring, or that of a module `my_pass`.

    The annotation of the first parameter names the ops that it runs on, and keyword-only parameters are its options.
    `parallel` promises that it treats each op of the module alone and keeps no state, so that it may run on parts
    of a large module in several processes. One that `reads_callers` always sees the whole module. One that `reorders`
    sums of floats has them checked with a tolerance. One that works `in_steps` makes each change inside
    `step_of_pass`. One that `deallocates` is checked for leaks. `title` is what IR dumps and timings call it.
    """

    def define(function: F) -> F:
        Pass(function, name, title, parallel, reorders, reads_callers, in_steps, deallocates).register()
        return function

    return define if function is None else define(function)


def built_in_pass_names() -> list[str]:
    return [module.replace("_", "-") for module in modules_in("passes")]


class Pass:
    def __init__(
        self,
        function: Callable[..., Any],
        name: str | None = None,
        title: str | None = None,
        parallel: bool = False,
        reorders: bool = False,
        reads_callers: bool = False,
        in_steps: bool = False,
        deallocates: bool = False,
    ) -> None:
        self.function, self.reorders, self.is_parallel = function, reorders, parallel
        self.reads_callers, self.in_steps, self.deallocates = reads_callers, in_steps, deallocates
        self.name = name or function.__name__.strip("_").replace("_", "-")
        self.title = title or self.name
        self.is_built_in = is_built_in(function)
        self.origin = "pyopt" if self.is_built_in else f"{function.__module__}.{function.__qualname__}"

    def register(self) -> None:
        """The same function may come again, as when a notebook's cell runs twice."""
        if not self.is_built_in:
            self._check_definition()
            known = defined_passes.get(self.name)
            if self.name in (*built_in_pass_names(), *ALIASES) or (known and known.origin != self.origin):
                raise UsageError(f"the pass '{self.name}' is already defined by {known.origin if known else 'pyopt'}")
        defined_passes[self.name] = self

    def _check_definition(self) -> None:
        """So that a fault shows where a plug-in defines the pass. Tests do that for pyopt's own."""
        if not re.fullmatch(r"[A-Za-z][\w-]*", self.name, re.ASCII):
            raise ValueError(f"a pass's name has letters, digits and dashes, unlike {self.name!r}")
        if unwrapped(self.function).__code__.co_flags & _NOT_PLAIN:
            raise TypeError(f"pass '{self.name}' must be a plain function")
        _ = self.anchors, self.options

    @property
    def may_fork(self) -> bool:
        """Whether it may run in another process, where a plug-in's side effects would be lost."""
        return (self.is_built_in or self.is_parallel) and not self.reads_callers

    @cached_property
    def anchors(self) -> tuple[str, ...]:
        """The names of the ops that it runs on. With none, it takes any op."""
        kinds = annotated_classes(self.function, default=Op)
        if kinds in ((Op,), (FunctionLike,)):
            return () if kinds == (Op,) else FUNCTIONS
        for kind in kinds:
            if not kind.name or IsolatedFromAbove not in kind.traits:
                raise TypeError(
                    f"a pass can't run on '{kind.name or kind.__name__}', which is no function or module; "
                    "take a func.Func, and walk it"
                )
        return tuple(kind.name for kind in kinds)

    @property
    def documentation(self) -> str:
        from inspect import cleandoc

        has_own_module = self.function.__module__.rpartition(".")[2] == self.name.replace("-", "_")
        of_module = sys.modules[self.function.__module__].__doc__ if has_own_module else None
        if self.is_built_in:  # an example's indentation would be lost if it were all that follows the first line
            return (of_module or "").strip()
        return cleandoc(self.function.__doc__ or of_module or "")

    @property
    def summary(self) -> str:
        return " ".join(self.documentation.partition("\n\n")[0].split())

    @property
    def described(self) -> str:
        """What messages call it."""
        return f"pass '{self.name}'"

    def may_stand_in(self, anchor: str) -> bool:
        """Whether the text of a pipeline may list the pass under that op. Passes on functions nest themselves."""
        return not self.anchors or "func.func" in self.anchors or anchor in self.anchors

    @cached_property
    def options(self) -> dict[str, Option]:
        function = unwrapped(self.function)
        code, defaults = function.__code__, function.__kwdefaults__ or {}
        hints = get_type_hints(function, include_extras=True)
        for parameter in code.co_varnames[min(code.co_argcount, 1) : code.co_argcount + code.co_kwonlyargcount]:
            if parameter not in defaults:
                raise TypeError(f"the option '{parameter}' must come after a `*`, and have a default")
        options = [Option.declared(name, hints.get(name, type(value)), value) for name, value in defaults.items()]
        return {option.name: option for option in options}

    def parse_options(self, written: Mapping[str, str]) -> dict[str, object]:
        """Keyword arguments for the function, from the options as the user wrote them."""
        arguments = {}
        for name, text in written.items():
            option = self.options.get(name.replace("_", "-"))  # a few of upstream's have underscores
            if not option:
                known = f"; its options are: {', '.join(self.options)}" if self.options else "; it has none"
                raise UsageError(
                    f"pass '{self.name}' has no option '{name}'{did_you_mean(name, self.options) or known}"
                )
            try:
                arguments[option.parameter] = option.parse(text)
            except ValueError:
                message = f"option '{name}' of pass '{self.name}' takes <{option.metavar}>, but got '{text}'"
                raise UsageError(message) from None
        return arguments
