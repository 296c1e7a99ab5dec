"""Computing things once."""

import functools
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def memoized(function: F) -> F:
    """`functools.cache`, typed so that the function keeps its signature and classes count as arguments."""
    return cast(F, functools.cache(function))


class lazy(Generic[T]):
    """`functools.cached_property` without the lock that makes its first use slow in Python 3.11."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        value = self.compute(instance)
        setattr(instance, self.compute.__name__, value)
        return value
