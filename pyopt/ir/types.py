"""The builtin types that have no shape."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from pyopt.ir.floats import FLOAT_FORMATS, FloatFormat
from pyopt.ir.interned import Spelled

MAX_INTEGER_WIDTH = (1 << 24) - 1


class Type(Spelled):
    @property
    def scalar(self) -> "Type":
        """The element type of a shaped type; any other type is its own."""
        return self

    def with_element(self, element: "Type") -> "Type":
        """The same shape around another scalar: `i1` for `f32`, `vector<4xi1>` for `vector<4xf32>`."""
        return element

    def fits_in_vector(self) -> bool:
        return False

    def fits_in_memref(self) -> bool:
        return self.fits_in_vector()


class ScalarType(Type):
    """An integer, index or float."""

    @property
    def bit_width(self) -> int:
        raise NotImplementedError

    def fits_in_vector(self) -> bool:
        return True


class IntegerType(ScalarType):
    width: int
    signedness: str = ""  # "s", "u", or "" for signless

    def settle(self) -> None:
        if self.width > MAX_INTEGER_WIDTH:
            raise ValueError(f"integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")

    @property
    def bit_width(self) -> int:
        return self.width

    def spell(self) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(ScalarType):
    """An integer as wide as the target's addresses. Constants hold 64 bits."""

    @property
    def bit_width(self) -> int:
        return 64

    def spell(self) -> str:
        return "index"


class FloatType(ScalarType):
    name: str

    @cached_property
    def format(self) -> FloatFormat:
        return FLOAT_FORMATS[self.name]

    @property
    def bit_width(self) -> int:
        return self.format.width

    def spell(self) -> str:
        return self.name


class NoneType(Type):
    def spell(self) -> str:
        return "none"


class ComplexType(Type):
    element: Type

    def settle(self) -> None:
        if not isinstance(self.element, IntegerType | FloatType):
            raise ValueError("invalid element type for complex")

    def fits_in_memref(self) -> bool:
        return True

    def spell(self) -> str:
        return f"complex<{self.element.text}>"


class TupleType(Type):
    members: tuple[Type, ...]

    def alias(self) -> str | None:
        return "!tuple" if len(self.members) > 16 else None

    def spell(self) -> str:
        return f"tuple<{spell_types(self.members)}>"


class FunctionType(Type):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]

    def spell(self) -> str:
        return spell_signature(self.inputs, self.results)


def spell_types(types: Iterable[Type]) -> str:
    return ", ".join([type.text for type in types])


def spell_results(types: Sequence[Type]) -> str:
    """What follows an arrow: one type stands bare, unless it has an arrow of its own."""
    if len(types) == 1 and not isinstance(types[0], FunctionType):
        return types[0].text
    return f"({spell_types(types)})"


def spell_signature(inputs: Iterable[Type], results: Sequence[Type]) -> str:
    return f"({spell_types(inputs)}) -> {spell_results(results)}"


i1, i8, i16, i32, i64 = (IntegerType(width) for width in (1, 8, 16, 32, 64))
f16, bf16, f32, f64 = (FloatType(name) for name in ("f16", "bf16", "f32", "f64"))
index = IndexType()
none = NoneType()
