"""The builtin attributes, apart from elements, affine maps and locations."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import count
from typing import ClassVar

from pyopt.ir.interned import Spelled
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type, f64, i1, i64
from pyopt.support.limits import MAX_LITERAL_DIGITS
from pyopt.support.source import to_bytes

_BARE_NAME = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_NEEDS_ESCAPE = re.compile(r"[^ !#-\[\]-~]")


def quote(text: str) -> str:
    """A string literal in which nothing of `text` can be mistaken for syntax."""

    def escape(match: re.Match[str]) -> str:
        return "\\\\" if match[0] == "\\" else "".join(f"\\{byte:02X}" for byte in to_bytes(match[0]))

    return f'"{_NEEDS_ESCAPE.sub(escape, text)}"'


def spell_key(name: str) -> str:
    return name if _BARE_NAME.fullmatch(name) else quote(name)


def spell_symbol(name: str) -> str:
    return "@" + spell_key(name)


def to_unsigned(value: int, width: int) -> int:
    return value if value >= 0 and value.bit_length() <= width else value & ((1 << width) - 1)


def to_signed(value: int, width: int) -> int:
    if value.bit_length() < width:
        return value
    value = to_unsigned(value, width)
    return value - (1 << width) if width and value >> (width - 1) else value


def wrap(value: int, type: IntegerType | IndexType) -> int:
    """The form in which integers are kept: signed, except for `i1` and unsigned types."""
    if type is i1 or (isinstance(type, IntegerType) and type.signedness == "u"):
        return to_unsigned(value, type.bit_width)
    return to_signed(value, type.bit_width)


def spell_number(raw: int, type: Type) -> str:
    """An integer's value or a float's bits, without the type."""
    if isinstance(type, FloatType):
        return type.format.spell(raw)
    if type is i1:
        return "true" if raw else "false"
    return str(raw) if raw.bit_length() < 3 * MAX_LITERAL_DIGITS else hex(raw)


class Attribute(Spelled):
    is_builtin: ClassVar[bool] = True
    constant_op: ClassVar[str | None] = None  # the op that makes a value of it, if only one can


class TypedAttr(Attribute):
    """An attribute that can be the value of a constant."""

    @property
    def value_type(self) -> Type:
        type: Type = getattr(self, "type")  # noqa: B009 (each subclass has the field, with its own bound)
        return type


class UnitAttr(Attribute):
    def spell(self) -> str:
        return "unit"


class IntegerAttr(TypedAttr):
    """An integer, wrapped to the width of its type. Booleans are 0 and 1 of type `i1`."""

    value: int
    type: IntegerType | IndexType = i64

    def settle(self) -> None:
        self.value = wrap(int(self.value), self.type)

    @property
    def signed(self) -> int:
        return to_signed(self.value, self.type.bit_width)

    @property
    def unsigned(self) -> int:
        return to_unsigned(self.value, self.type.bit_width)

    def spell(self) -> str:
        number = spell_number(self.value, self.type)
        return number if self.type is i1 else f"{number} : {self.type.text}"


class FloatAttr(TypedAttr):
    """A float, kept as bits so that the two zeros differ and each NaN equals itself."""

    bits: int
    type: FloatType = f64

    @staticmethod
    def of(value: float, type: FloatType = f64) -> "FloatAttr":
        return FloatAttr(type.format.encode(value), type)

    @cached_property
    def value(self) -> float:
        return self.type.format.decode(self.bits)

    def spell(self) -> str:
        return f"{self.type.format.spell(self.bits)} : {self.type.text}"


class StringAttr(Attribute):
    value: str
    type: Type | None = None

    def spell(self) -> str:
        return quote(self.value) + (f" : {self.type.text}" if self.type else "")


class TypeAttr(Attribute):
    value: Type

    def spell(self) -> str:
        return self.value.text


_UNREADABLE_NUMBERS = count(1 << 64)  # no text has a distinct attribute with such a number


class DistinctAttr(Attribute):
    """`distinct[0]<value>`, which differs from any with another number. The printer numbers them anew."""

    number: int
    value: Attribute

    @staticmethod
    def fresh() -> "DistinctAttr":
        return DistinctAttr(next(_UNREADABLE_NUMBERS), UNIT)

    def depends_on_style(self) -> bool:
        return True

    def alias(self) -> str | None:
        return None if self.value is UNIT else "#distinct"

    def spell(self) -> str:
        return f"distinct[{self.number}]<{'' if self.value is UNIT else self.value.text}>"


class SymbolRef(Attribute):
    """`@root::@nested`."""

    root: str
    nested: tuple[str, ...] = ()

    @property
    def leaf(self) -> str:
        return self.nested[-1] if self.nested else self.root

    def spell(self) -> str:
        return "::".join(map(spell_symbol, (self.root, *self.nested)))


class ArrayAttr(Attribute):
    items: tuple[Attribute, ...]

    def spell(self) -> str:
        return f"[{', '.join([spell_untyped(item) for item in self.items])}]"


class DenseArrayAttr(Attribute):
    """`array<i32: 1, 2>`. Floats are kept as bits."""

    values: tuple[int, ...]
    element: IntegerType | FloatType = i64

    def spell_values(self) -> str:
        return ", ".join([spell_number(value, self.element) for value in self.values])

    def spell(self) -> str:
        return f"array<{self.element.text}{': ' if self.values else ''}{self.spell_values()}>"


class DictAttr(Attribute):
    """Attributes by name, sorted. An op's attributes are one of these."""

    entries: tuple[tuple[str, Attribute], ...]

    @staticmethod
    def of(mapping: Mapping[str, Attribute]) -> "DictAttr":
        return DictAttr(tuple(sorted(mapping.items())))

    def settle(self) -> None:
        self._mapping = dict(self.entries)

    def get(self, name: str) -> Attribute | None:
        return self._mapping.get(name)

    def to_dict(self) -> dict[str, Attribute]:
        return self._mapping.copy()

    def __contains__(self, name: str) -> bool:
        return name in self._mapping

    def set(self, name: str, value: Attribute | None) -> "DictAttr":
        """A copy with the entry replaced, or removed if `value` is `None`."""
        return DictAttr.of(self._mapping | {name: value}) if value else self.without(name)

    def without(self, *names: str) -> "DictAttr":
        return DictAttr(tuple(entry for entry in self.entries if entry[0] not in names))

    def spell(self) -> str:
        return spell_entries(self.entries)


def spell_entries(entries: Iterable[tuple[str, Attribute]]) -> str:
    parts = [spell_key(name) if value is UNIT else f"{spell_key(name)} = {value.text}" for name, value in entries]
    return f"{{{', '.join(parts)}}}"


def spell_untyped(value: Spelled) -> str:
    """Leaves out `: i64` and `: f64`, which a reader assumes."""
    if isinstance(value, IntegerAttr | FloatAttr) and value.type in (i64, f64):
        number = value.text.partition(" : ")[0]
        return value.text if number.startswith("0x") else number
    return value.text


UNIT = UnitAttr()
TRUE, FALSE = IntegerAttr(1, i1), IntegerAttr(0, i1)
NO_ATTRIBUTES = DictAttr(())
