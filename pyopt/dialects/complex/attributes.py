"""A complex number as an attribute."""

from typing import Self

from pyopt.ir.attributes import FloatAttr, spell_number
from pyopt.ir.types import ComplexType, FloatType
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.reading.numbers import raw_number, read_literal
from pyopt.syntax.reading.parser import Parser


class NumberAttr(DialectAttr, name="complex.number"):
    """`#complex.number<:f32 1.0, 2.0> : complex<f32>`."""

    real: FloatAttr
    imaginary: FloatAttr

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<", ":")
        element = parser.read_type_of(FloatType, "a float type")
        real = FloatAttr(raw_number(parser, read_literal(parser), element), element)
        parser.expect(",")
        imaginary = FloatAttr(raw_number(parser, read_literal(parser), element), element)
        parser.expect(">")
        if parser.accept(":") and parser.read_type() is not ComplexType(element):
            raise ValueError(f"a number of '{element}' has the type '{ComplexType(element)}'")
        return cls(real, imaginary)

    def spell(self) -> str:
        element = self.real.type
        parts = ", ".join([spell_number(part.bits, element) for part in (self.real, self.imaginary)])
        return f"#complex.number<:{element} {parts}> : {ComplexType(element)}"
