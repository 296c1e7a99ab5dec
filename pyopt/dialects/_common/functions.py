"""What the function ops of all dialects share: fields, checks and most of their syntax."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from pyopt.editions import Change
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr, spell_symbol
from pyopt.ir.fields import attribute, optional_attribute, region
from pyopt.ir.graph import Region, types_of
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.symbols import VISIBILITIES
from pyopt.ir.types import FunctionType, Type, spell_results
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import DictKind, ListKind, StringKind, SymbolNameKind, TypeKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader
from pyopt.syntax.reading.scopes import Use

FUNCTION_TYPE_KEY = Change("2022-03-17", "a function's type under the key function_type")


class Signature(NamedTuple):
    """`(%a: f32 {attr}, ...) -> (f32 {attr})` as read. A declaration has no names."""

    arguments: list[NamedArgument]
    results: list[tuple[Type, DictAttr]]
    is_variadic: bool = False

    @property
    def type(self) -> FunctionType:
        return FunctionType(tuple([it.type for it in self.arguments]), tuple([type for type, _ in self.results]))

    @property
    def attribute_fields(self) -> dict[str, Any]:
        """`arg_attrs` and `res_attrs` for the op's builder."""
        lists = {"arg_attrs": [it.attributes for it in self.arguments], "res_attrs": [it for _, it in self.results]}
        return {key: tuple(dicts) for key, dicts in lists.items() if dicts.count(NO_ATTRIBUTES) < len(dicts)}


def read_signature(reader: Reader, allow_variadic: bool = False) -> Signature:
    arguments, is_variadic = reader.accept_plain_arguments(), False
    if not arguments:
        arguments, is_variadic = _read_arguments(reader, allow_variadic)
    if not reader.accept("->"):
        results = []
    elif reader.peek("("):
        results = reader.read_list("(", lambda: _read_attributed_type(reader))
    else:
        results = [(reader.read_type(), NO_ATTRIBUTES)]
    return Signature(arguments, results, is_variadic)


def _read_arguments(reader: Reader, allow_variadic: bool) -> tuple[list[NamedArgument], bool]:
    """Also says whether the list ends in `...`."""

    def read_argument() -> NamedArgument | None:
        if reader.peek("%"):
            return reader.read_argument(with_attributes=True)
        if allow_variadic and reader.accept("..."):
            return None
        return NamedArgument(Use("", reader.pos), *_read_attributed_type(reader), reader.accept_location())

    listed = reader.read_list("(", read_argument)
    arguments = [argument for argument in listed if argument]
    if None in listed[:-1]:
        raise reader.error("'...' must end the argument list", reader.op_pos)
    for argument in arguments:
        if bool(argument.use.name) != bool(arguments[0].use.name):
            raise reader.error("either all arguments have names, or none", argument.use.pos)
    return arguments, None in listed


def _read_attributed_type(reader: Reader) -> tuple[Type, DictAttr]:
    return reader.read_type(), DictAttr.of(reader.read_dictionary()) if reader.peek("{") else NO_ATTRIBUTES


def accept_body(reader: Reader, arguments: Sequence[NamedArgument]) -> Region:
    """The function's region, which is empty for a declaration."""
    if not reader.peek("{") or reader.peek("{-#"):
        return Region()
    start = reader.pos
    body = reader.read_region([argument for argument in arguments if argument.use.name])
    if not body.blocks:
        raise reader.error("expected non-empty function body", start)
    return body


def read_function_fields(reader: Reader) -> dict[str, Any]:
    """All that follows the name of an op with the syntax of `func.func`."""
    visibility, name = reader.accept_one_of(*VISIBILITIES), reader.read_symbol_name()
    signature = read_signature(reader)
    return {
        "sym_name": name,
        "sym_visibility": visibility,
        "function_type": signature.type,
        "attributes": reader.accept_attributes(keyword=True),
        "body": accept_body(reader, signature.arguments),
        **signature.attribute_fields,
    }


class FunctionOp(FunctionLike):
    """Reads and writes as `func.func` does. Other dialects reuse the pieces around their own keywords."""

    sym_name = attribute(SymbolNameKind)
    function_type = attribute(TypeKind(FunctionType, "function type"), was=(FUNCTION_TYPE_KEY, "type"))
    sym_visibility = optional_attribute(StringKind)
    arg_attrs = optional_attribute(ListKind(DictKind))
    res_attrs = optional_attribute(ListKind(DictKind))
    body = region()

    SHOWN = ("sym_name", "function_type", "sym_visibility", "arg_attrs", "res_attrs")

    def verify(self) -> None:
        if self.arg_attrs is not None:
            self._verify_attributes("argument", self.arg_attrs, self.signature.inputs)
        if self.res_attrs is not None:
            self._verify_attributes("result", self.res_attrs, self.signature.results)
        blocks = self.body.blocks
        if blocks and types_of(blocks[0].arguments) != self.entry_types:
            found, expected = (", ".join(map(str, it)) for it in (blocks[0].argument_types, self.entry_types))
            raise self.error(f"entry block arguments ({found}) must match the function signature ({expected})")

    def _verify_attributes(self, noun: str, dicts: Sequence[DictAttr], types: Sequence[Type]) -> None:
        if len(dicts) != len(types):
            raise self.error(f"has attributes for {plural(len(dicts), noun)}, but {plural(len(types), noun)}")
        if any("." not in key for attributes in dicts for key, _ in attributes.entries):
            raise self.error(f"{noun}s may only have dialect attributes")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(**read_function_fields(reader))

    def write(self, printer: Printer) -> str:
        visibility = f" {self.sym_visibility}" if self.sym_visibility else ""
        head = f"{visibility} {spell_symbol(self.sym_name)}{self.write_signature(printer)}"
        return head + printer.attributes(self, self.SHOWN, keyword=True) + self.write_body(printer)

    def write_signature(self, printer: Printer, is_variadic: bool = False) -> str:
        signature, blocks = self.signature, self.body.blocks
        inputs, results = signature.inputs, signature.results
        dicts = self.arg_attrs or [NO_ATTRIBUTES] * len(inputs)
        if blocks:
            arguments = list(map(printer.argument, blocks[0].arguments, dicts))
        else:
            arguments = list(map(_attributed, inputs, dicts))
        text = f"({', '.join(arguments + ['...'] * is_variadic)})"
        if self.res_attrs and any(attributes.entries for attributes in self.res_attrs):
            return f"{text} -> ({', '.join(map(_attributed, results, self.res_attrs))})"
        return f"{text} -> {spell_results(results)}" if results else text

    def write_body(self, printer: Printer) -> str:
        return " " + printer.region(self.body, arguments=False) if self.body.blocks else ""


def _attributed(type: Type, attributes: DictAttr) -> str:
    return f"{type.text} {attributes.text}" if attributes.entries else type.text
