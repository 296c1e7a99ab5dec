"""Number literals, which get their meaning from a type that usually comes after them."""

import re

from pyopt.ir.types import FloatType, IndexType, IntegerType, Type, i1
from pyopt.syntax.reading.scanner import Scanner

NUMBER = re.compile(r"(-?) *(0x[0-9A-Fa-f]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?)", re.ASCII)
_BOOLEAN = r"(?a)(-?) *(true\b|false\b)"


def read_literal(scanner: Scanner) -> re.Match[str]:
    """A number or a boolean, as (sign, digits)."""
    if literal := scanner.match(NUMBER) or scanner.match(re.compile(_BOOLEAN)):
        return literal
    raise scanner.expected("a number")


def raw_number(scanner: Scanner, literal: re.Match[str], type: Type) -> int:
    """The integer value, or the float's bits, of a literal of `type`."""
    sign, digits = literal.groups()
    problem = None
    if digits in ("true", "false"):
        if type is i1 and not sign:
            return int(digits == "true")
        problem = f"expected a number of type '{type}'"
    elif isinstance(type, FloatType):
        if "." in digits:
            return type.format.encode(float(sign + digits))
        if not digits.startswith("0x"):
            problem = "unexpected decimal integer literal for a floating point value; add a trailing dot"
        elif sign or int(digits, 16) >> type.bit_width:
            problem = "a hexadecimal float must fit its type and have no sign"
        else:
            return int(digits, 16)
    elif "." in digits or not isinstance(type, IntegerType | IndexType):
        problem = f"{'floating point value' if '.' in digits else 'integer literal'} not valid for type '{type}'"
    elif _fits(value := scanner.integer_value(sign, digits, literal.start()), type):
        return value
    raise scanner.error(problem or f"integer constant out of range for type '{type}'", literal.start())


def _fits(value: int, type: IntegerType | IndexType) -> bool:
    signedness = type.signedness if isinstance(type, IntegerType) else "s"
    if value < 0:
        return signedness != "u" and (~value).bit_length() < type.bit_width
    return value.bit_length() <= type.bit_width - (signedness == "s")
