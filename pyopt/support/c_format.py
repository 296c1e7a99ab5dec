"""The format strings of C's `printf`, as far as they print numbers."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_DIRECTIVE = re.compile(r"%(?:%|([-+ #0]*\d{0,4}(?:\.\d{0,4})?)(hh|h|ll|l|z|j|t|)([diuoxXcfFeEgG]))?")
_BITS = {"hh": 8, "h": 16, "": 32}


class Conversion(NamedTuple):
    """`%-8.3lld` has the `style` `-8.3`, the `length` `ll` and the `letter` `d`."""

    style: str
    length: str
    letter: str

    @property
    def is_float(self) -> bool:
        return self.letter in "fFeEgG"

    @property
    def passed_bits(self) -> int:
        """The width of the argument, which C has promoted."""
        return 64 if self.is_float or self.length not in _BITS else 32

    def spell(self, number: float) -> str:
        if self.is_float:
            return f"%{self.style}{self.letter}" % number
        bits = 8 if self.letter == "c" else _BITS.get(self.length, 64)
        whole = int(number) % (1 << bits)
        if self.letter in "di" and whole >> bits - 1:
            whole -= 1 << bits
        return (f"%{self.style}{self.letter}" % whole).replace("0o", "0")


def conversions_in(format: str) -> list[Conversion]:
    """Raises `ValueError` if one takes something else than a number."""
    directives = list(_DIRECTIVE.finditer(format))
    if unknown := next((it for it in directives if it[0] == "%"), None):
        raise ValueError(f"its format has {format[unknown.start() : unknown.start() + 4]!r}, which prints no number")
    return [Conversion(*it.groups()) for it in directives if it[3]]


def check_arguments(format: str, are_floats: Iterable[bool]) -> list[Conversion]:
    """The conversions, if each gets the kind of number that it prints. Raises `ValueError` otherwise."""
    conversions = conversions_in(format)
    if [it.is_float for it in conversions] != list(are_floats)[: len(conversions)]:
        raise ValueError("its values don't fit its format: there are too few, or an integer and a float are mixed up")
    return conversions


def formatted(format: str, numbers: Iterable[float]) -> str:
    remaining = iter(numbers)
    return _DIRECTIVE.sub(lambda it: Conversion(*it.groups()).spell(next(remaining)) if it[3] else "%", format)
