"""Compiles an op's assembly format, on first use, into the elements that read and write it.

The language is MLIR's, with the same rules for spaces. `mixed(...)` is pyopt's own, and
`custom<name>(...)` calls methods of the op's class.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.editions import Change, Edition
from pyopt.editions.history import AFTER_MLIR_22
from pyopt.ir.fields import AttributeField, ValueField
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.support.memo import memoized
from pyopt.syntax.attributes.constraints import UnitKind
from pyopt.syntax.formats import elements
from pyopt.syntax.formats.elements import Element, Parts

if TYPE_CHECKING:
    from pyopt.syntax.printing.printer import Printer
    from pyopt.syntax.reading.reader import Reader

_TOKEN = re.compile(r"`[^`]*`|\$?[\w-]+|\S")

# A format, and the changes between which it was the op's syntax.
Period = tuple[str | None, Change | None, Change | None]


@memoized
def _periods(kind: type[Op]) -> list[Period]:
    """The newest first."""
    changes = sorted(kind.older_syntax, key=lambda change: change.date, reverse=True)
    texts = [kind.syntax, *[kind.older_syntax[change] for change in changes]]
    periods: list[Period] = list(zip(texts, [*changes, None], [None, *changes], strict=True))
    # Much text fits both this format and MLIR 22's, so fitting the latter says nothing about the date.
    return [(kind.iree_syntax, AFTER_MLIR_22, None), *periods] if kind.iree_syntax else periods


@memoized
def _custom_periods(kind: type[Op]) -> list[Period]:
    """In the order to try them in, in which what came after MLIR 22 is last."""
    periods = [period for period in _periods(kind) if period[0] is not None]
    return sorted(periods, key=lambda period: period[1] is AFTER_MLIR_22)


def read_op(kind: type[Op], reader: Reader) -> Op:
    """Reads by the newest format that fits."""
    periods = _custom_periods(kind)
    if len(periods) == 1:
        return _read_in(periods[0], kind, reader)
    if not periods:
        raise reader.error(f"'{kind.name}' has no custom form; write it in generic form", reader.op_pos)
    return reader.first_reading(periods, lambda period: _read_in(period, kind, reader))


def _read_in(period: Period, kind: type[Op], reader: Reader) -> Op:
    """Also notes that the text is from that period."""
    text, since, until = period
    parts = Parts()
    for element in compile_format(kind, text or "", ()):  # spelled as for writing, so that both share one
        element.read(reader, parts)
    op = _assemble(kind, parts, reader)
    if since:
        reader.saw(since, True, reader.op_pos)
    if until:
        reader.saw(until, False, reader.op_pos)
    return op


def write_op(op: Op, printer: Printer, shown: tuple[str, ...]) -> str | None:
    format = _format_in(type(op), printer.edition, shown)
    return None if format is None else elements.write_elements(format, op, printer)


@memoized
def _format_in(kind: type[Op], edition: Edition, shown: tuple[str, ...]) -> list[Element] | None:
    text = next(text for text, since, _ in _periods(kind) if not since or edition.has(since))
    return None if text is None else compile_format(kind, text, shown)


@memoized
def treats_types_as_text(kind: type[Op]) -> bool:
    """Whether reading and writing only copy the op's types, so that one template serves all types."""
    hooks = ("read", "write", "write_as_other_ops", "infer_result_types", "operand_segments")
    texts = [text or "custom<generic>" for text, _, _ in _periods(kind)]
    looks_at_types = any("custom<" in text or "functional-type" in text for text in texts)
    return not looks_at_types and not any(map(kind.declaration.overrides, hooks))


def _assemble(kind: type[Op], parts: Parts, reader: Reader) -> Op:
    declaration, items, location = kind.declaration, parts.items, reader.location(reader.op_pos)
    counts = {field.name: len(items.get(field.name, ())) for field in declaration.operands}
    declaration.complete_types(parts.types, counts, location)
    operands: list[Value] = []
    for operand in declaration.operands:
        operands += reader.resolve_all(items.get(operand.name, ()), parts.types.get(operand.name, ()))
    regions: list[Region] = []
    for region in declaration.regions:
        regions += items.get(region.name, [Region()] if region.arity == "one" else [])
    successors: list[Block] = []
    for successor in declaration.successors:
        successors += items.get(successor.name, ())
    op = object.__new__(kind)
    declaration.assemble(op, operands, list(counts.values()), parts.attributes, regions, successors, location)
    declaration.add_results(op, parts.types)
    return op


@memoized
def compile_format(kind: type[Op], text: str, shown: tuple[str, ...] = ()) -> list[Element]:
    format = _Compiler(kind, text, shown).sequence()
    _Spacing().place(format)
    return format


class _Compiler:
    def __init__(self, kind: type[Op], text: str, shown: tuple[str, ...]) -> None:
        self.kind = kind
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.shown = set(shown)
        self.anchor: Element | None = None

    def accept(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.mistake(f"expected '{token}' before '{self.tokens[-1]}'")

    def mistake(self, message: str) -> TypeError:
        return TypeError(f"in the syntax of {self.kind.name}: {message}")

    def sequence(self) -> list[Element]:
        found = []
        while self.tokens[-1] not in ("", ")"):
            found.append(self.element())
            if self.accept("^"):
                self.anchor = found[-1]
            self.accept(",")
        return found

    def arguments(self) -> list[Element]:
        self.expect("(")
        found = self.sequence()
        self.expect(")")
        return found

    def element(self) -> Element:
        if self.tokens[-1] == "(":
            return self.group()
        match token := self.tokens.pop():
            case _ if token.startswith("`"):
                return elements.Literal(token[1:-1])
            case _ if token.startswith("$"):
                return self.variable(token[1:])
            case "attr-dict" | "attr-dict-with-keyword":
                return elements.AttributeDictionary(token != "attr-dict", self.shown)
            case "operands" | "results":
                return elements.Types(getattr(self.kind.declaration, token))
            case "custom":
                self.expect("<")
                name = self.tokens.pop()
                self.expect(">")
                return elements.Custom(self.kind, name, self.arguments())
        return self.directive(token, self.arguments())

    def variable(self, name: str) -> Element:
        field = self.kind.declaration.fields.get(name)
        if field is None:
            raise self.mistake(f"there is no field '{name}'")
        if isinstance(field, AttributeField):
            self.shown.add(field.key)
            return elements.AttributeVariable(field)
        return elements.Variable(field)

    def directive(self, name: str, arguments: list[Element]) -> Element:
        match name, arguments:
            case "type", [argument]:
                return self.types(argument)
            case "functional-type", [inputs, results]:
                return elements.FunctionalType(self.types(inputs), self.types(results))
            case "qualified", [elements.AttributeVariable(field=field)]:
                return elements.AttributeVariable(field, qualified=True)
            case "mixed", [elements.Variable() as dynamic, elements.AttributeVariable() as static, *opener]:
                return elements.StaticOrDynamic(dynamic, static, "(" if opener else "[")
        raise self.mistake(f"'{name}' is no directive, or can't take these arguments")

    def types(self, argument: Element) -> elements.Types:
        match argument:
            case elements.Types():
                return argument
            case elements.Variable(field=ValueField() as field):
                return elements.Types([field])
        raise self.mistake("only operands and results have types")

    def group(self) -> Element:
        outer, self.anchor = self.anchor, None
        then = self.arguments()
        anchor, self.anchor = self.anchor, outer
        otherwise = self.arguments() if self.accept(":") else []
        self.expect("?")
        if anchor is None:
            raise self.mistake("an optional group needs an element marked with '^'")
        if isinstance(anchor, elements.AttributeVariable) and anchor.field.kind is UnitKind:
            anchor.silent = True
        return elements.OptionalGroup(then, anchor, otherwise)


class _Spacing:
    """Decides where spaces go. As in MLIR, that depends on the format alone and not on the op."""

    def __init__(self) -> None:
        self.wanted, self.after_punctuation = True, False

    def place(self, format: Sequence[Element]) -> None:
        for element in format:
            match element:
                case elements.OptionalGroup():
                    self.place(element.elements)
                    self.place(element.otherwise)
                case elements.AttributeVariable(silent=True) | elements.Literal(text="\n"):
                    pass
                case elements.AttributeDictionary():
                    self.after_punctuation = False
                case elements.Literal(text="" | " " as text):
                    self.wanted, self.after_punctuation = False, not text
                case elements.Literal(text=text):
                    tight = len(text) == 1 and text in (">)}]," if self.after_punctuation else "<>(){}[],")
                    element.space = " " * (self.wanted and not tight)
                    self.wanted = text not in ("<", "(", "{", "[")
                    self.after_punctuation = not (text[0].isalpha() or text[0] == "_")
                case _:
                    element.space = " " * (self.wanted or not self.after_punctuation)
                    self.wanted, self.after_punctuation = True, False
