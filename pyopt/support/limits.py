"""Bounds on input, far above real programs, that keep time and memory in proportion to its size."""

import sys
from _thread import allocate_lock
from collections.abc import Iterator
from contextlib import contextmanager

MAX_REGION_DEPTH = 2000
MAX_NESTING_DEPTH = 200  # of types, attributes, locations and parentheses, through aliases too
MAX_AFFINE_DEPTH = 1000  # a sum of N terms is N deep
MAX_LITERAL_DIGITS = 4000  # decimal conversion takes quadratic time; hexadecimal has no limit
ALIAS_EXPANSION_ALLOWANCE = 32 << 20  # characters that aliases may expand to, beyond...
ALIAS_EXPANSION_FACTOR = 100  # ...this many times the size of the input

_FRAMES_PER_LEVEL = 25

_lock = allocate_lock()
_limits_found: list[int] = []  # one for each `deep_recursion` under way, in any thread


def allow_deep_recursion() -> None:
    """Lets recursive code reach the depths above. Python-to-Python calls use no C stack."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _FRAMES_PER_LEVEL * MAX_REGION_DEPTH))


@contextmanager
def deep_recursion() -> Iterator[None]:
    """`allow_deep_recursion` for a library's callers, who get their own limit back when the last of them is done."""
    with _lock:
        _limits_found.append(sys.getrecursionlimit())
        allow_deep_recursion()
    try:
        yield
    finally:
        with _lock:
            sys.setrecursionlimit(_limits_found.pop())
