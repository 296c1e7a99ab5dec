"""The pieces of an assembly format. Each one reads its part of an op, and writes it back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.attributes import UNIT, Attribute
from pyopt.ir.field_properties import listed, stored_form
from pyopt.ir.fields import AttributeField, Field, RegionField, SuccessorField, ValueField
from pyopt.ir.graph import Value, types_of
from pyopt.ir.indices import split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, spell_signature
from pyopt.syntax.index_lists import read_mixed, spell_mixed
from pyopt.syntax.reading.type_reader import starts_type

if TYPE_CHECKING:
    from pyopt.syntax.printing.printer import Printer
    from pyopt.syntax.reading.reader import Reader


class Parts:
    """What has been read of an op so far, by field name."""

    def __init__(self) -> None:
        self.items: dict[str, Sequence[Any]] = {}  # uses, regions and successors
        self.types: dict[str, Sequence[Type]] = {}
        self.attributes: dict[str, Attribute] = {}


class Element:
    space = ""  # written in front of it

    def read(self, reader: Reader, parts: Parts) -> None:
        raise NotImplementedError

    def accept(self, reader: Reader, parts: Parts) -> bool:
        """Reads the element if it is next. This decides whether an optional group is there."""
        start = reader.pos
        reader.attempt(lambda: self.read(reader, parts))
        return reader.pos > start

    def write(self, op: Op, printer: Printer) -> str:
        raise NotImplementedError

    def is_present(self, op: Op) -> bool:
        """Whether the optional group that this element anchors is written."""
        return True

    def store(self, parts: Parts, value: Any) -> None:
        """Takes what a `custom<...>` hook read for this argument."""
        raise NotImplementedError


class Literal(Element):
    def __init__(self, text: str) -> None:
        self.text = text

    def read(self, reader: Reader, parts: Parts) -> None:
        if self.text.strip():
            reader.expect(self.text)

    def accept(self, reader: Reader, parts: Parts) -> bool:
        return reader.accept(self.text)

    def write(self, op: Op, printer: Printer) -> str:
        return printer.newline() if self.text == "\n" else self.text


class Variable(Element):
    """An operand, region or successor."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self.opener = "%" if isinstance(field, ValueField) else "{" if isinstance(field, RegionField) else "^"

    def read(self, reader: Reader, parts: Parts) -> None:
        read: Callable[[], Any] = reader.read_use
        if self.opener != "%":
            read = reader.read_region if self.opener == "{" else reader.read_successor
        if self.field.arity == "one" or reader.peek(self.opener):
            parts.items[self.field.name] = reader.read_separated(read) if self.field.arity == "many" else [read()]

    def accept(self, reader: Reader, parts: Parts) -> bool:
        return reader.peek(self.opener) and super().accept(reader, parts)

    def write(self, op: Op, printer: Printer) -> str:
        items = listed(self.field, getattr(op, self.field.name))
        if isinstance(self.field, SuccessorField):
            return ", ".join(map(printer.label, items))
        return printer.names(items) if self.opener == "%" else ", ".join([printer.region(item) for item in items])

    def is_present(self, op: Op) -> bool:
        items = listed(self.field, getattr(op, self.field.name))
        return bool(items[0].blocks if self.opener == "{" and self.field.arity == "one" else items)

    def store(self, parts: Parts, value: Any) -> None:
        parts.items[self.field.name] = listed(self.field, value)


class AttributeVariable(Element):
    def __init__(self, field: AttributeField, qualified: bool = False) -> None:
        self.field, self.qualified = field, qualified
        self.silent = False  # a unit attribute that anchors a group shows only through that group

    def read(self, reader: Reader, parts: Parts) -> None:
        field = self.field
        if self.silent:
            parts.attributes[field.key] = UNIT
            return
        start = reader.pos
        read: Callable[[], Attribute] = reader.read_attribute if self.qualified else lambda: field.kind.read(reader)
        attribute = read() if field.arity == "one" else reader.attempt(read)
        if attribute and not field.kind.accepts(attribute):
            raise reader.error(f"expected {field.kind.summary}, but got '{attribute}'", start)
        if attribute and (field.arity != "one" or attribute is not field.default_attribute):
            parts.attributes[field.key] = attribute

    def write(self, op: Op, printer: Printer) -> str:
        attribute = op.attributes.get(self.field.key) or self.field.default_attribute
        if self.silent or not attribute:
            return ""
        return attribute.text if self.qualified else self.field.kind.spell(attribute)

    def is_present(self, op: Op) -> bool:
        return op.attributes.get(self.field.key) not in (None, self.field.default_attribute)

    def store(self, parts: Parts, value: Any) -> None:
        if attribute := stored_form(self.field, value):
            parts.attributes[self.field.key] = attribute


class Types(Element):
    """`type($field)`, or `type(operands)` and `type(results)` for several fields."""

    def __init__(self, fields: Sequence[ValueField]) -> None:
        self.fields = fields
        self.single = len(fields) == 1 and fields[0].arity != "many"

    def of(self, op: Op) -> list[Value]:
        return [value for field in self.fields for value in listed(field, getattr(op, field.name))]

    def read(self, reader: Reader, parts: Parts) -> None:
        if any(field.arity == "one" for field in self.fields) or starts_type(reader):
            self.assign(reader, parts, [reader.read_type()] if self.single else reader.read_types())

    def assign(self, reader: Reader, parts: Parts, types: Sequence[Type]) -> None:
        """Deals the types out: an operand field takes as many as it has operands."""
        fixed = sum(field.arity == "one" for field in self.fields)
        start = 0
        for field in self.fields:
            count = len(parts.items.get(field.name, ()))
            if field.arity == "one":
                count = 1
            elif field.is_result or len(self.fields) == 1:
                count = max(len(types) - fixed, 0)
            parts.types[field.name] = types[start : start + count]
            start += count
        if start != len(types):
            raise reader.error(f"expected {start} types, but found {len(types)}", reader.last_end)

    def write(self, op: Op, printer: Printer) -> str:
        return printer.types(self.of(op))

    def is_present(self, op: Op) -> bool:
        return bool(self.of(op))

    def store(self, parts: Parts, value: Any) -> None:
        parts.types[self.fields[0].name] = listed(self.fields[0], value)


class FunctionalType(Element):
    def __init__(self, inputs: Types, results: Types) -> None:
        self.inputs, self.results = inputs, results

    def read(self, reader: Reader, parts: Parts) -> None:
        signature = reader.read_function_type()
        self.inputs.assign(reader, parts, signature.inputs)
        self.results.assign(reader, parts, signature.results)

    def write(self, op: Op, printer: Printer) -> str:
        return spell_signature(types_of(self.inputs.of(op)), types_of(self.results.of(op)))


class AttributeDictionary(Element):
    """The attributes that no other element shows."""

    def __init__(self, keyword: bool, shown: set[str]) -> None:
        self.keyword, self.shown = keyword, shown

    def read(self, reader: Reader, parts: Parts) -> None:
        parts.attributes.update(reader.accept_attributes(self.keyword).entries)

    def write(self, op: Op, printer: Printer) -> str:
        return printer.attributes(op, self.shown, self.keyword)


class StaticOrDynamic(Element):
    """`mixed($values, $static)`: a list such as `[%i, 4]`, held as operands and an array with gaps.

    With a third argument, the literal `(`, the list stands in parentheses.
    """

    def __init__(self, dynamic: Variable, static: AttributeVariable, opener: str) -> None:
        self.dynamic, self.static, self.opener = dynamic, static, opener

    def read(self, reader: Reader, parts: Parts) -> None:
        uses, static = split_mixed(read_mixed(reader, self.opener))
        self.dynamic.store(parts, uses)
        self.static.store(parts, static)

    def write(self, op: Op, printer: Printer) -> str:
        values, static = getattr(op, self.dynamic.field.name), getattr(op, self.static.field.name)
        return spell_mixed(printer, values, static, self.opener)

    def is_present(self, op: Op) -> bool:
        return bool(getattr(op, self.static.field.name))


class Custom(Element):
    """`custom<name>(...)`: the op's class has `read_name(reader)` and `write_name(self, printer)`.

    The reading hook gives one item for each argument, in a tuple if there are several.
    """

    def __init__(self, kind: type[Op], name: str, arguments: Sequence[Element]) -> None:
        self.read_hook, self.write_hook = getattr(kind, f"read_{name}"), getattr(kind, f"write_{name}")
        self.arguments = arguments

    def read(self, reader: Reader, parts: Parts) -> None:
        values = self.read_hook(reader)
        for argument, value in zip(self.arguments, values if self.arguments[1:] else [values], strict=True):
            argument.store(parts, value)

    def write(self, op: Op, printer: Printer) -> str:
        text: str = self.write_hook(op, printer)
        return text

    def is_present(self, op: Op) -> bool:
        return any(argument.is_present(op) for argument in self.arguments)


class OptionalGroup(Element):
    """`( ... anchor^ ... )?`, or `( ... ):( otherwise )?`."""

    def __init__(self, elements: list[Element], anchor: Element, otherwise: list[Element]) -> None:
        self.elements, self.anchor, self.otherwise = elements, anchor, otherwise
        self.significant = [item for item in elements if not isinstance(item, Literal) or item.text.strip()]

    def read(self, reader: Reader, parts: Parts) -> None:
        for element in self.significant[1:] if self.significant[0].accept(reader, parts) else self.otherwise:
            element.read(reader, parts)

    def write(self, op: Op, printer: Printer) -> str:
        return write_elements(self.elements if self.anchor.is_present(op) else self.otherwise, op, printer)


def write_elements(elements: Sequence[Element], op: Op, printer: Printer) -> str:
    return "".join([element.space + element.write(op, printer) for element in elements])
