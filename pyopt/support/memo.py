"""`functools.cache`, typed so that the function keeps its signature and classes count as arguments."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def memoized(function: F) -> F:
    return cast(F, functools.cache(function))
