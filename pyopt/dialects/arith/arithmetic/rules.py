"""The table that leads from an op to its function."""

from collections.abc import Callable
from typing import Any

from pyopt.dialects.arith import ExtF, Select
from pyopt.dialects.arith.arithmetic.numbers import exceeds_double
from pyopt.ir import registry
from pyopt.ir.operation import Op

ScalarFunction = Callable[..., Any]
Rule = Callable[[Any], ScalarFunction]
Guard = Callable[[Any, ScalarFunction], ScalarFunction]

_RULES: dict[type[Op], Rule] = {}
_GUARDS: list[Guard] = []


class PoisonResult(ArithmeticError):
    """The result is poison, which does no harm until something depends on it."""


class UndefinedBehaviour(ArithmeticError):
    """Running the op at all is undefined."""


def scalar_function(op: Op, heed_flags: bool = True) -> ScalarFunction | None:
    """The op's function, or `None` if it is of another dialect or computes in f80 or f128.

    Unless `heed_flags`, a broken promise such as `nsw`, `exact` or `nnan` doesn't give poison.
    """
    registry.load_part(op.dialect, "arithmetic")
    make = _RULES.get(type(op))
    if not make or (exceeds_double(op.results[0].type.scalar) and not isinstance(op, ExtF | Select)):
        return None
    function = make(op)
    for add_check in _GUARDS if heed_flags else ():
        function = add_check(op, function)
    return function


def rule(*kinds: type[Op]) -> Callable[[Rule], Rule]:
    """Declares what makes the function for ops of these kinds."""

    def register(make: Rule) -> Rule:
        _RULES.update(dict.fromkeys(kinds, make))
        return make

    return register


def guard(add_check: Guard) -> Guard:
    """Declares what adds the check of a flag to a function. It leaves alone those of ops without the flag."""
    _GUARDS.append(add_check)
    return add_check


@rule(Select)
def _select(op: Select) -> ScalarFunction:
    return lambda condition, if_true, if_false: if_true if condition else if_false
