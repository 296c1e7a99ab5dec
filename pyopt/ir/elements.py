"""Attributes that give a value to each element of a vector or tensor."""

from collections.abc import Iterable, Sequence
from functools import cache

from pyopt.editions import Change
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, TypedAttr, quote, spell_key, spell_number, wrap
from pyopt.ir.interned import Spelled, Style
from pyopt.ir.shaped import ShapedType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, ScalarType, Type

HEX_ABOVE = 100  # longer lists of elements print as one hexadecimal blob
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


class DenseAttr(ElementsAttr):
    """Numbers in row-major order; a splat keeps just one.

    Integers are kept by value and floats as bits. A complex element takes two entries.
    """

    raw: tuple[int, ...]

    @staticmethod
    def of(type: ShapedType, scalars: Iterable[IntegerAttr | FloatAttr]) -> "DenseAttr":
        return DenseAttr(type, tuple(map(raw_value, scalars)))

    @staticmethod
    def splat(type: ShapedType, scalar: IntegerAttr | FloatAttr) -> "DenseAttr":
        return DenseAttr(type, (raw_value(scalar),))

    def settle(self) -> None:
        part, raw, step = number_type(self.type.element), self.raw, self._step
        if isinstance(part, IntegerType | IndexType) and raw:
            low, high = min(raw), max(raw)
            if wrap(low, part) != low or wrap(high, part) != high:
                raw = tuple([wrap(value, part) for value in raw])
        self.raw = raw[:step] if raw[step:] == raw[:-step] else raw

    @property
    def _step(self) -> int:
        return 2 if isinstance(self.type.element, ComplexType) else 1

    @property
    def is_splat(self) -> bool:
        return len(self.raw) == self._step

    @property
    def splat_value(self) -> IntegerAttr | FloatAttr | None:
        return self.at(0) if len(self.raw) == 1 else None

    def at(self, position: int) -> IntegerAttr | FloatAttr:
        """The element at a row-major position. Not for complex elements."""
        return scalar_attr(self.raw[0 if self.is_splat else position], self.type.element)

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
        part = number_type(self.type.element)
        assert part
        if not self.is_splat and 0 <= hex_above * self._step < len(self.raw):
            return f'"0x{pack(self.raw, part).hex().upper()}"'
        items = list(map(cache(lambda raw: spell_number(raw, part)), self.raw))
        if self._step == 2:
            items = [f"({real},{imaginary})" for real, imaginary in zip(items[::2], items[1::2], strict=True)]
        return _nest(items, self.type.static_shape)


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
        return f"sparse<{body if self.indices.raw else ''}> : {self.type.text}"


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
    """A named blob from the end of a file: four bytes of alignment, then the data."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.blob: bytes | None = None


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
    if constant is None or isinstance(constant, IntegerAttr | FloatAttr):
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


def pack(raw: Sequence[int], type: ScalarType) -> bytes:
    """Numbers as a blob: little-endian whole bytes, except that booleans go eight to the byte."""
    if type.bit_width == 1:
        bits = "".join([str(value & 1) for value in reversed(raw)])
        return int(bits, 2).to_bytes((len(raw) + 7) // 8, "little")
    size, mask = (type.bit_width + 7) // 8, (1 << type.bit_width) - 1
    return b"".join([(value & mask).to_bytes(size, "little") for value in raw])


def unpack(blob: bytes, type: ScalarType) -> tuple[int, ...]:
    if type.bit_width == 1:
        return tuple([byte >> bit & 1 for byte in blob for bit in range(8)])
    size, mask = max((type.bit_width + 7) // 8, 1), (1 << type.bit_width) - 1
    return tuple([int.from_bytes(blob[at : at + size], "little") & mask for at in range(0, len(blob), size)])
