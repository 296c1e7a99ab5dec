"""Text that a pass prints for the user. The driver gives it its place in the output."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

_handler = ContextVar[Callable[[str], None] | None]("printout_handler", default=None)


def print_out(text: str) -> None:
    (_handler.get() or partial(print, end=""))(text)


@contextmanager
def printing_to(handler: Callable[[str], None]) -> Iterator[None]:
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)
