"""Tables from strings and types to attributes, such as `#dlti.dl_spec<index = 32 : i32>`."""

from typing import Self

from pyopt.editions import Change
from pyopt.ir.attributes import FALSE, TRUE, Attribute, IntegerAttr, StringAttr
from pyopt.ir.interned import Style
from pyopt.ir.operation import Op
from pyopt.ir.types import MAX_INTEGER_WIDTH, Type, index
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.reading.parser import Parser

SHORT_ENTRIES = Change("2024-10-31", "the entries of dlti's tables as `key = value`")

Key = Type | StringAttr


def _read_key(parser: Parser) -> Key:
    if not parser.peek('"'):
        return parser.read_type()
    if not (name := parser.read_string()):
        raise ValueError("empty string as DLTI key is not allowed")
    return StringAttr(name)


class Entry(DialectAttr, name="dlti.dl_entry"):
    key: Key
    value: Attribute

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        key = _read_key(parser)
        parser.expect(",")
        value = parser.read_attribute()
        parser.expect(">")
        return cls(key, value)

    def spell_body(self) -> str:
        return f"<{self.key.text}, {self.value.text}>"


class Table(DialectAttr):
    entries: tuple[Entry, ...]

    def get(self, key: Key) -> Attribute | None:
        return next((entry.value for entry in self.entries if entry.key is key), None)

    def settle(self) -> None:
        if len({entry.key for entry in self.entries}) != len(self.entries):
            raise ValueError("repeated DLTI key")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        def read_entry() -> Entry:
            if parser.peek("#"):
                return parser.read_attribute_of(Entry, "a #dlti.dl_entry")
            parser.saw(SHORT_ENTRIES, True)
            key = _read_key(parser)
            parser.expect("=")
            return Entry(key, parser.read_attribute())

        return cls(tuple(parser.read_list("<", read_entry)))

    def depends_on_style(self) -> bool:
        return True

    def spell_in(self, style: Style) -> str:
        is_short = style.edition.has(SHORT_ENTRIES)
        entries = [f"{entry.key.text} = {entry.value.text}" if is_short else entry.text for entry in self.entries]
        return f"#{self.full_name}<{', '.join(entries)}>"


class Map(Table, name="dlti.map"):
    """Any facts."""


class DataLayoutSpec(Table, name="dlti.dl_spec"):
    """The sizes and alignments of types, and the like."""

    def settle(self) -> None:
        super().settle()
        width = self.get(index)
        if width and not (isinstance(width, IntegerAttr) and 0 < width.value <= MAX_INTEGER_WIDTH):
            raise ValueError("expected a number of bits in the data layout entry for 'index'")
        if self.get(StringAttr("dlti.endianness")) not in (None, StringAttr("big"), StringAttr("little")):
            raise ValueError("'dlti.endianness' is expected to be either 'big' or 'little'")


class TargetDeviceSpec(Table, name="dlti.target_device_spec"):
    """The properties of one device, by name."""

    def settle(self) -> None:
        super().settle()
        if any(isinstance(entry.key, Type) for entry in self.entries):
            raise ValueError("dlti.target_device_spec does not allow a type as a key")


class TargetSystemSpec(Table, name="dlti.target_system_spec"):
    """The devices of a system, by name."""

    def settle(self) -> None:
        super().settle()
        if any(isinstance(it.key, Type) or not isinstance(it.value, TargetDeviceSpec) for it in self.entries):
            raise ValueError("dlti.target_system_spec needs a name and a #dlti.target_device_spec for each device")


class FunctionPointerAlignment(DialectAttr, name="dlti.function_pointer_alignment"):
    alignment: int
    function_dependent: bool

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        alignment = parser.read_integer()
        parser.expect(",", "function_dependent", "=")
        if (flag := parser.read_attribute()) not in (TRUE, FALSE):
            raise ValueError("function_dependent must be true or false")
        parser.expect(">")
        return cls(alignment, flag is TRUE)

    def spell_body(self) -> str:
        return f"<{self.alignment}, function_dependent = {str(self.function_dependent).lower()}>"


def index_width(op: Op) -> int | None:
    """The bits in an `index`, if the data layout of `op` or of an op around it says."""
    return _stated_number(op, index)


def stack_alignment(op: Op) -> int | None:
    """The natural alignment of the stack in bits, if the data layout says."""
    return _stated_number(op, StringAttr("dlti.stack_alignment"))


def _stated_number(op: Op, key: Key) -> int | None:
    for scope in (op, *op.ancestors()):
        layout = scope.attributes.get("dlti.dl_spec")
        if isinstance(layout, DataLayoutSpec) and isinstance(number := layout.get(key), IntegerAttr):
            return number.value
    return None
