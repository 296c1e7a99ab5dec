"""Lets a writer give up deep inside a type or a constant, and still report an error at the op."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.ir.operation import Op


class Unwritable(Exception):
    """The output format can't express something. The message follows the op's name, after `prefix`."""

    prefix = ""


@contextmanager
def blaming(op: Op) -> Iterator[None]:
    try:
        yield
    except Unwritable as reason:
        raise op.error(f"{reason.prefix}{reason}") from None
