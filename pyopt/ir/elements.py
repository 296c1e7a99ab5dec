"""Attributes that give a value to each element of a vector or tensor."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Self

from pyopt.editions import Change
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, TypedAttr, quote, spell_key, spell_number, wrap
from pyopt.ir.interned import Spelled, Style
from pyopt.ir.packing import Buffer, clear_spare_bits, pack, pack_bits, size_of, unpack, unpack_bits
from pyopt.ir.shaped import ShapedType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, ScalarType, Type
from pyopt.support.memo import lazy

HEX_ABOVE = 100  # longer lists of elements print as one hexadecimal blob
BUFFER_ABOVE = 1024  # more numbers are kept as bytes
_SPELLED_AT_ONCE = 1 << 16  # bytes, few enough that their digits stay in the processor's cache
ELIDED = "__elided__"
NO_OPAQUE_ELEMENTS = Change("2022-08-01", "dense_resource in place of opaque elements")


def scalar_attr(raw: int, type: Type) -> IntegerAttr | FloatAttr:
    """The attribute for an integer's value or a float's bits."""
    if isinstance(type, FloatType):
        return FloatAttr(raw, type)
    assert isinstance(type, IntegerType | IndexType), f"{type} is no scalar"
    return IntegerAttr(raw, type)


def raw_value(scalar: IntegerAttr | FloatAttr) -> int:
    return scalar.bits if isinstance(scalar, FloatAttr) else scalar.value


def number_type(element: Type) -> ScalarType | None:
    """The type of the numbers that make up an element: itself, or the parts of a complex one."""
    part = element.element if isinstance(element, ComplexType) else element
    return part if isinstance(part, ScalarType) else None


class ElementsAttr(TypedAttr):
    type: ShapedType

    def spell_in(self, style: Style) -> str:
        if style.elide_above is not None and self.type.element_count > style.elide_above:
            return OpaqueElementsAttr(self.type, "_", "0xDEADBEEF").spell_in(style)
        return self.spell_whole(style)

    def spell_whole(self, style: Style) -> str:
        return self.spell()


class HexDigits(Spelled):
    """Stands for the digits of a blob in printed text. They are spelled last, as the text is written out."""

    data: Buffer

    def depends_on_style(self) -> bool:
        return True

    def spell(self) -> str:
        return "".join(self.spell_in_parts())

    def spell_in_parts(self) -> Iterator[str]:
        for start in range(0, len(self.data), _SPELLED_AT_ONCE):
            yield self.data[start : start + _SPELLED_AT_ONCE].hex().upper()


class DenseAttr(ElementsAttr):
    """Numbers in row-major order; a splat keeps just one. A complex element takes two entries.

    It is made of its `raw` or its `data`. A large one keeps only the latter until someone asks for `raw`.
    """

    contents: tuple[int, ...] | Buffer

    def __new__(cls, type: ShapedType, contents: tuple[int, ...] | Buffer) -> Self:
        """Does the work of `settle`, which would leave the given form of a large value in the pool too."""
        return super().__new__(cls, type, _normal_form(contents, type.element))

    @staticmethod
    def of(type: ShapedType, scalars: Iterable[IntegerAttr | FloatAttr]) -> "DenseAttr":
        return DenseAttr(type, tuple(map(raw_value, scalars)))

    @staticmethod
    def splat(type: ShapedType, scalar: IntegerAttr | FloatAttr) -> "DenseAttr":
        return DenseAttr(type, (raw_value(scalar),))

    @staticmethod
    def from_blob(type: ShapedType, blob: Buffer) -> "DenseAttr":
        """The inverse of `blob`. Raises `ValueError` if the size is neither that of one element nor that of all."""
        (part, step), count = _parts(type.element), type.element_count
        if part.bit_width == 1:
            if blob in (b"\0", b"\xff"):
                return DenseAttr(type, (blob[0] & 1,) * step)
            if len(blob) == (count * step + 7) // 8:
                return DenseAttr(type, unpack_bits(blob, count * step))
        elif len(blob) in [(part.bit_width + 7) // 8 * step * elements for elements in (1, count)]:
            return DenseAttr(type, blob)
        raise ValueError("the size of the hexadecimal data doesn't fit the type")

    @lazy
    def raw(self) -> tuple[int, ...]:
        """Integers by value and floats as bits."""
        return self.contents if isinstance(self.contents, tuple) else unpack(self.contents, self._part)

    @property
    def data(self) -> Buffer:
        """The numbers as they lie in memory (see `packing`), without a copy if they are many."""
        return pack(self.contents, self._part) if isinstance(self.contents, tuple) else self.contents

    @property
    def blob(self) -> Buffer:
        """`data` as hexadecimal text and bytecode have it, where booleans go eight to the byte."""
        if self._part.bit_width != 1:
            return self.data
        return b"\xff" if self.contents == (1,) else pack_bits(self.data)

    @property
    def number_count(self) -> int:
        """The length of `raw`."""
        return len(self.contents) if isinstance(self.contents, tuple) else len(self.contents) // size_of(self._part)

    @property
    def _part(self) -> ScalarType:
        return _parts(self.type.element)[0]

    @property
    def _step(self) -> int:
        return 2 if isinstance(self.type.element, ComplexType) else 1

    @property
    def is_splat(self) -> bool:
        return len(self.contents) == self._step

    @property
    def splat_value(self) -> IntegerAttr | FloatAttr | None:
        return self.at(0) if len(self.contents) == 1 else None

    def at(self, position: int) -> IntegerAttr | FloatAttr:
        """The element at a row-major position. Not for complex elements."""
        if isinstance(self.contents, tuple):
            return scalar_attr(self.contents[0 if self.is_splat else position], self.type.element)
        size = size_of(self._part)
        return scalar_attr(unpack(self.contents[position * size : (position + 1) * size], self._part)[0], self._part)

    def expanded(self) -> tuple[int, ...]:
        """`raw` with a splat written out. Check `type.element_count` first: a splat may be vast."""
        return self.raw * self.type.element_count if self.is_splat else self.raw

    def depends_on_style(self) -> bool:
        return not self.is_splat

    def spell_whole(self, style: Style) -> str:
        return self.spell() if style.hex_above is None else self.spell(style.hex_above)

    def spell(self, hex_above: int = HEX_ABOVE) -> str:
        return f"dense<{self.spell_elements(hex_above)}> : {self.type.text}"

    def spell_elements(self, hex_above: int = HEX_ABOVE) -> str:
        """A negative `hex_above` keeps any number of elements decimal."""
        if not self.is_splat and 0 <= hex_above * self._step < self.number_count:
            return f'"0x{HexDigits(self.blob).text}"'
        part = self._part
        items = list(map(cache(lambda raw: spell_number(raw, part)), self.raw))
        if self._step == 2:
            items = [f"({real},{imaginary})" for real, imaginary in zip(items[::2], items[1::2], strict=True)]
        return _nest(items, self.type.static_shape)


def _parts(element: Type) -> tuple[ScalarType, int]:
    """The type of an element's numbers, and how many it has."""
    part = number_type(element)
    assert part, f"{element} is made of no numbers"
    return part, 1 if part is element else 2


def _normal_form(contents: tuple[int, ...] | Buffer, element: Type) -> tuple[int, ...] | Buffer:
    """Equal numbers give equal contents: one element for a splat, a tuple for a few, and bytes for many."""
    part, step = _parts(element)
    if not isinstance(contents, tuple):
        data, size = clear_spare_bits(contents, part), size_of(part)
        first = bytes(data[: step * size])
        if data[-len(first) :] == first and first * (len(data) // (step * size)) == bytes(data):
            return unpack(first, part)
        return data if len(data) > BUFFER_ABOVE * size else unpack(data, part)
    if len(contents) > BUFFER_ABOVE:
        return _normal_form(pack(contents, part), element)
    if isinstance(part, IntegerType | IndexType) and contents:
        low, high = min(contents), max(contents)
        if wrap(low, part) != low or wrap(high, part) != high:
            contents = tuple([wrap(value, part) for value in contents])
    return contents[:step] if contents[step:] == contents[:-step] else contents


class DenseStringsAttr(ElementsAttr):
    values: tuple[str, ...]

    def settle(self) -> None:
        if self.values[1:] == self.values[:-1]:
            self.values = self.values[:1]

    def depends_on_style(self) -> bool:
        return len(self.values) != 1

    def spell_elements(self) -> str:
        return _nest([quote(value) for value in self.values], self.type.static_shape)

    def spell(self) -> str:
        return f"dense<{self.spell_elements()}> : {self.type.text}"


class SparseAttr(ElementsAttr):
    indices: DenseAttr
    values: DenseAttr | DenseStringsAttr

    def depends_on_style(self) -> bool:
        return True

    def spell(self) -> str:
        body = f"{self.indices.spell_elements(hex_above=-1)}, {self.values.spell_elements()}"
        return f"sparse<{body if self.indices.number_count else ''}> : {self.type.text}"


class OpaqueElementsAttr(ElementsAttr):
    """Elements that only a dialect can decode, in old text. Nearly always they stand for elided ones."""

    dialect: str
    data: str

    def depends_on_style(self) -> bool:
        return True

    def spell_in(self, style: Style) -> str:
        is_elided = self.data == "0xDEADBEEF" and style.edition.has(NO_OPAQUE_ELEMENTS)
        return f"dense_resource<{ELIDED}> : {self.type.text}" if is_elided else self.spell()

    def spell(self) -> str:
        return f"opaque<{quote(self.dialect)}, {quote(self.data)}> : {self.type.text}"


class Resource:
    """Named bytes from the end of a file, which may lack them. Numbers lie in them as in `DenseAttr.data`."""

    __slots__ = ("alignment", "data", "name")

    def __init__(self, name: str, data: Buffer | None = None, alignment: int = 1) -> None:
        self.name, self.data, self.alignment = name, data, alignment


class ResourceName(Spelled):
    """The name of a resource in printed text. The printer appends the blob of each one that it meets."""

    resource: Resource

    def depends_on_style(self) -> bool:
        return True

    def spell(self) -> str:
        return spell_key(self.resource.name)


class ResourceAttr(ElementsAttr):
    resource: Resource

    def spell_in(self, style: Style) -> str:
        return self.spell()

    def spell(self) -> str:
        return f"dense_resource<{ResourceName(self.resource).text}> : {self.type.text}"


def splat_of(constant: Attribute | None) -> IntegerAttr | FloatAttr | None:
    """A scalar constant itself, or the one value of a splat."""
    if constant is None or isinstance(constant, (IntegerAttr, FloatAttr)):
        return constant
    return constant.splat_value if isinstance(constant, DenseAttr) else None


def number_attr(number: float, type: Type) -> IntegerAttr | FloatAttr | DenseAttr:
    """A constant of any scalar, vector or static tensor type with that value in every element."""
    element = type.scalar
    scalar = FloatAttr.of(number, element) if isinstance(element, FloatType) else scalar_attr(int(number), element)
    return DenseAttr.splat(type, scalar) if isinstance(type, ShapedType) else scalar


def _nest(items: list[str], shape: Sequence[int]) -> str:
    if len(items) <= 1:
        return "".join(items)
    for size in reversed(shape):
        items = [f"[{', '.join(items[start : start + size])}]" for start in range(0, len(items), size)]
    return items[0]
