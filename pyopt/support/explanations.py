"""Whether the user has asked passes to say why they leave something as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_explaining = ContextVar("explaining", default=False)


def is_explaining() -> bool:
    return _explaining.get()


@contextmanager
def explaining(enabled: bool = True) -> Iterator[None]:
    token = _explaining.set(enabled)
    try:
        yield
    finally:
        _explaining.reset(token)
