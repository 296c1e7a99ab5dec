"""The ops through which a kernel of today's IREE reaches its buffers and push constants."""

from typing import Self

from pyopt.ir.attributes import ArrayAttr, Attribute, IntegerAttr, spell_key
from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, optional_attribute, optional_operand, result, variadic_operand
from pyopt.ir.interfaces.views import NamedBuffer
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.traits import NoEffects, Pure
from pyopt.ir.types import i32
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import IndexKind, InstanceKind, IntegerKind
from pyopt.syntax.attributes.dialect_values import DialectAttr, keep_as_written
from pyopt.syntax.reading.parser import Parser

keep_as_written("#hal.pipeline.binding", "#hal.descriptor_type")

_DESCRIPTOR_FLAGS = {"ReadOnly": 1, "Indirect": 2, "Unused": 4}


class PipelineLayout(DialectAttr, name="hal.pipeline.layout"):
    """How many push constants and which buffers a dispatch gives to its kernel."""

    constants: int
    bindings: ArrayAttr
    flags: str | None

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.evidence.is_for_iree = True
        parser.expect("<")
        constants = 0
        if parser.accept("constants"):
            parser.expect("=")
            constants = parser.read_integer()
            parser.expect(",")
        parser.expect("bindings", "=")
        bindings, flags = parser.read_attribute_of(ArrayAttr, "a list of bindings"), None
        if parser.accept(","):
            parser.expect("flags", "=")
            flags = parser.read_key("flags")
        parser.expect(">")
        return cls(constants, bindings, flags)

    def spell_body(self) -> str:
        constants = f"constants = {self.constants}, " if self.constants else ""
        flags = "" if self.flags is None else f", flags = {spell_key(self.flags)}"
        return f"<{constants}bindings = {self.bindings.text}{flags}>"

    def alias(self) -> str:
        return "#pipeline_layout"


class _DescriptorFlagsKind(IntegerKind):
    """Bits, which the custom form shows as `ReadOnly` or `"ReadOnly|Indirect"`."""

    def accepts(self, attribute: Attribute) -> bool:
        return super().accepts(attribute) and isinstance(attribute, IntegerAttr) and 0 <= attribute.value < 8

    def read(self, parser: Parser) -> Attribute:
        start, words = parser.pos, {word.strip() for word in parser.read_key("flags").split("|")} - {"None"}
        if not words <= _DESCRIPTOR_FLAGS.keys():
            raise parser.error(f"expected flags out of: {', '.join(_DESCRIPTOR_FLAGS)}", start)
        return self.encode(sum(_DESCRIPTOR_FLAGS[word] for word in words))

    def spell(self, attribute: IntegerAttr) -> str:
        words = [word for word, bit in _DESCRIPTOR_FLAGS.items() if attribute.value & bit]
        return spell_key("|".join(words)) if words else '"None"'


_LayoutKind = InstanceKind(PipelineLayout, "pipeline layout")


class _LaidOut(Op):
    layout = attribute(_LayoutKind)

    @staticmethod
    def read_layout(parser: Parser) -> Attribute:
        return _LayoutKind.read(parser)

    def write_layout(self, printer: object) -> str:
        return self.layout.text


class InterfaceConstantLoad(_LaidOut, name="hal.interface.constant.load", traits=(Pure,)):
    """Reads a push constant, in today's IREE. `alignment` and `values` tell what the host may pass."""

    ordinal = attribute(IndexKind)
    alignment = optional_attribute(IndexKind)
    values = optional_attribute(InstanceKind(ArrayAttr, "array attribute"))
    result = result()
    syntax = """
        `layout` `(` custom<layout>($layout) `)` `ordinal` `(` $ordinal `)` (`alignment` `(` $alignment^ `)`)?
        (`values` `(` $values^ `)`)? attr-dict `:` type($result)
    """

    def verify(self) -> None:
        if self.ordinal not in range(self.layout.constants):
            raise self.error(
                f"reads constant {self.ordinal} of a layout with {plural(self.layout.constants, 'constant')}"
            )


class LayoutBindingSubspan(_LaidOut, NamedBuffer, name="hal.interface.binding.subspan", traits=(NoEffects,)):
    """Views a bound buffer from a byte offset on, in today's IREE, which numbers the bindings of a layout."""

    binding = attribute(IndexKind)
    byte_offset = optional_operand(Index)
    dynamic_sizes = variadic_operand(Index)
    alignment = optional_attribute(IndexKind)
    descriptor_flags = optional_attribute(_DescriptorFlagsKind(i32))
    result = result()
    syntax = """
        `layout` `(` custom<layout>($layout) `)` `binding` `(` $binding `)` (`alignment` `(` $alignment^ `)`)?
        (`offset` `(` $byte_offset^ `)`)? (`flags` `(` $descriptor_flags^ `)`)?
        attr-dict `:` type($result) (`{` $dynamic_sizes^ `}`)?
    """

    @property
    def buffer_name(self) -> Attribute | None:
        return self.attributes.get("binding")

    def verify(self) -> None:
        count, type = len(self.layout.bindings.items), self.result.type
        if self.binding not in range(count):
            raise self.error(f"views binding {self.binding} of a layout with {plural(count, 'binding')}")
        if isinstance(type, ShapedType) and len(self.dynamic_sizes) != (expected := type.shape.count(None)):
            raise self.error(f"expected {plural(expected, 'dynamic size')}, but got {len(self.dynamic_sizes)}")
