"""Reads ops, blocks and regions token by token. Its public methods serve hand-written `Op.read`."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pyopt.ir.attributes import NO_ATTRIBUTES, Attribute, DictAttr
from pyopt.ir.graph import Argument, Block, Region, Value
from pyopt.ir.locations import LocationAttr
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoTerminator
from pyopt.ir.types import Type
from pyopt.support.diagnostics import CompileError, plural
from pyopt.support.limits import MAX_REGION_DEPTH
from pyopt.syntax.formats import compiler as formats
from pyopt.syntax.older_forms import modernize
from pyopt.syntax.reading.location_reader import read_location
from pyopt.syntax.reading.op_reader import read_custom_op, read_generic_op
from pyopt.syntax.reading.parser import PLAIN_TYPE, Parser
from pyopt.syntax.reading.scanner import DEFINITION, LABEL, SUFFIX_NAME, ParseError
from pyopt.syntax.reading.scopes import BlockScope, LaterLocation, NamedArgument, Use, ValueScope
from pyopt.syntax.shortcuts.line_reader import read_known_lines
from pyopt.syntax.shortcuts.line_table import LineTable
from pyopt.syntax.shortcuts.line_templates import Extent, RegionAsRead, Templates, remember_label, remember_line

__all__ = ["NamedArgument", "Reader"]

_USE = re.compile(rf"%{SUFFIX_NAME}(?:#\d+)?", re.ASCII)
_PLAIN_ARGUMENT = re.compile(rf"(?:\(|, )(%{SUFFIX_NAME}): ({PLAIN_TYPE})", re.ASCII)
_LOCATION_ALIAS = re.compile(rf"loc\s*\(\s*(#{SUFFIX_NAME})\s*\)", re.ASCII)
_REPEATABLE_EXPANSION = 1000  # lines whose aliases expand to more are counted each time


class Reader(Parser):
    def __init__(
        self, *args: Any, fast: bool = True, templates: dict[str, Templates] | None = None, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        self.fast = fast
        self.values = ValueScope(self)
        self.labels = BlockScope(self)
        self.later_locations: list[tuple[Op | Argument, str, int]] = []  # with the fields of a `LaterLocation`
        self.kind: type[Op] = Op  # of the op whose custom form is being read
        self.op_pos = 0  # where its name starts
        self.default_dialect = "builtin"
        self._templates = defaultdict(Templates) if templates is None else templates  # by the default dialect
        self._line_table = LineTable("", 0)
        self.set_aside: dict[int, tuple[Region, int]] = {}  # regions read ahead, by start, with their end
        self.last_region = RegionAsRead(Region(), 0, 0, ())
        self._unrepeatable: set[int] = set()  # the positions of ops that may leave no template
        self._region_depth = 0

    # Operands and attributes.

    def read_use(self) -> Use:
        if found := self.match(_USE):
            return Use(found[0], found.start())
        raise self.expected("an SSA operand")

    def read_uses(self) -> list[Use]:
        """Any number of operands with commas between them."""
        return self.read_separated(self.read_use) if self.peek("%") else []

    def resolve(self, use: Use, type: Type) -> Value:
        return self.values.resolve(use, type)

    def resolve_all(self, uses: Sequence[Use], types: Sequence[Type] | Type) -> list[Value]:
        if isinstance(types, Type):
            types = [types] * len(uses)
        if len(uses) != len(types):
            message = f"{plural(len(uses), 'operand')} present, but expected {len(types)}"
            raise self.error(message, uses[0].pos if uses else self.op_pos)
        return list(map(self.values.resolve, uses, types))

    def read_typed_operands(self) -> list[Value]:
        """`%a, %b : f32, i32`, or nothing."""
        if uses := self.read_uses():
            self.expect(":")
        return self.resolve_all(uses, self.read_types() if uses else [])

    def accept_attributes(self, keyword: bool = False) -> DictAttr:
        """The op's `{...}` if it is there, after the word `attributes` if `keyword`."""
        if not (self.accept("attributes") if keyword else self.peek("{")):
            return NO_ATTRIBUTES
        return self.op_attributes(self.read_dictionary())

    def op_attributes(self, written: dict[str, Attribute]) -> DictAttr:
        """Attributes as the op keeps them: in today's form and without defaults."""
        return modernize(self.kind, written, self, self.op_pos)

    def read_successor(self) -> Block:
        if found := self.match(LABEL):
            return self.labels.resolve(found[0], found.start())
        raise self.expected("a block name")

    def depends_on_names(self) -> None:
        """Says that another choice of operands, such as one value twice, would give other attributes."""
        self._unrepeatable.add(self.op_pos)

    def read_by_format(self, kind: type[Op]) -> Op:
        return formats.read_op(kind, self)

    # Regions.

    def read_definition(self) -> Use:
        """The name of a new value."""
        if found := self.match(DEFINITION):
            return Use(found[0], found.start())
        raise self.error("expected a name after '%'") if self.peek("%") else self.expected("an SSA value name")

    def read_argument(self, with_attributes: bool = False) -> NamedArgument:
        """`%name: type`, with an optional location."""
        use, type = self.read_definition(), self.read_colon_type()
        attributes = DictAttr.of(self.read_dictionary()) if with_attributes and self.peek("{") else NO_ATTRIBUTES
        return NamedArgument(use, type, attributes, self.accept_location())

    def accept_plain_arguments(self) -> list[NamedArgument]:
        """A shortcut for `(%a: f32, %b: i32)`, spaced just so and with known types. It takes nothing else."""
        arguments: list[NamedArgument] = []
        text, pos = self.text, self.pos
        while self.fast and text.startswith("," if arguments else "(", pos):
            plain = _PLAIN_ARGUMENT.match(text, pos)
            if not (plain and (type := self.type_spelled(plain[2]))):
                break
            arguments.append(NamedArgument(Use(plain[1], plain.start(1)), type))
            pos = plain.end()
        if not (arguments and text.startswith(")", pos)):
            return []
        self.advance(pos + 1)
        return arguments

    def read_assignments(self) -> list[tuple[Use, Use]]:
        """`(%argument = %operand, ...)`."""

        def read_assignment() -> tuple[Use, Use]:
            argument = self.read_definition()
            self.expect("=")
            return argument, self.read_use()

        return self.read_list("(", read_assignment)

    def read_region(
        self, arguments: Sequence[NamedArgument] = (), isolated: bool = False, final: bool = False
    ) -> Region:
        """`{ ... }`, completed with the op's implicit terminator.

        An `isolated` region may reuse outer names. A `final` one goes into the op unseen and unchanged,
        which lets the line that opens it leave a template.
        """
        if self._region_depth >= MAX_REGION_DEPTH:
            raise self.error(f"regions may nest only {MAX_REGION_DEPTH} deep")
        brace = self.pos
        if brace in self.set_aside:
            region, end = self.set_aside.pop(brace)
            self.advance(end)
            self.depends_on_names()
            return region
        if isolated or not final:
            self.depends_on_names()
        if not self.accept("{"):
            raise self.expected("'{'")
        kind, op_pos = self.kind, self.op_pos
        outer = self.values, self.labels, self.default_dialect
        self.values = ValueScope(self) if isolated else self.values
        self.labels, self.default_dialect = BlockScope(self), kind.default_dialect
        visible = len(self.values.defined)
        self._region_depth += 1
        try:
            region = self._read_blocks(arguments)
            self.labels.finish()
            if isolated:
                self.values.finish()
        except ParseError as error:
            error.final = True
            raise
        finally:
            self._region_depth -= 1
            self.values.forget_all_but(visible)
            self.values, self.labels, self.default_dialect = outer
        implicit = kind.declaration.implicit_terminator
        if not region.blocks and (implicit or NoTerminator in kind.traits):
            region.insert(Block())
        if implicit:
            implicit.ensure(region.blocks[-1], self.location(op_pos))
        self.last_region = RegionAsRead(region, brace, self.last_end, arguments)
        return region

    def _read_blocks(self, arguments: Sequence[NamedArgument]) -> Region:
        first = self.text[self.pos : self.pos + 1]
        if arguments and first == "^":
            raise self.error("invalid block name in region with named arguments")
        region = Region(Block()) if arguments or first not in ("^", "}") else Region()
        if region.blocks:
            self._read_block(region.blocks[0], arguments)
        while self.text[self.pos : self.pos + 1] == "^" and (label := self.match(LABEL)):
            block = region.insert(self.labels.define(label[0], label.start()))
            arguments, expansion = [], self.expansion
            if not self.accept(":"):
                if self.peek("("):
                    arguments = self.accept_plain_arguments() or self.read_list("(", self.read_argument)
                self.expect(":")
            if self.fast and self.expansion - expansion < _REPEATABLE_EXPANSION:
                remember_label(self, label.start(), arguments, self._templates[self.default_dialect])
            self._read_block(block, arguments)
        if not self.accept("}"):
            raise self.expected("'}'")
        return region

    def _read_block(self, block: Block, arguments: Sequence[NamedArgument]) -> None:
        for use, type, _, location in arguments:
            argument = block.add_argument(type, (self.source, self.base + use.pos))
            if location:
                self.locate(argument, location)
            self.values.define(use.name, argument, use.pos)
        templates, blocks = self._templates[self.default_dialect], block.region.blocks
        while self.text[self.pos : self.pos + 1] not in ("}", "^", ""):
            if not (self.fast and read_known_lines(self, blocks[-1], templates)):
                self.read_op(blocks[-1])

    def line_table(self) -> LineTable:
        """The lines from about here on."""
        if self.pos >= self._line_table.limit:
            self._line_table = LineTable(self.text, self.pos)
        return self._line_table

    def accept_location(self) -> LocationAttr | LaterLocation | None:
        if not self.peek("loc"):
            return None
        if alias := self.match(_LOCATION_ALIAS):
            return LaterLocation(alias[1], alias.start(1))
        return self.nested(read_location)

    def locate(self, target: Op | Argument, location: LocationAttr | LaterLocation | None) -> None:
        if isinstance(location, LaterLocation):
            self.later_locations.append((target, *location))
        elif location:
            target.location = location

    # Ops.

    def read_op(self, block: Block) -> Op:
        """Reads one op, in either form, onto the end of `block`."""
        start, expansion, table = self.pos, self.expansion, self._line_table
        groups = []
        if self.peek("%"):
            groups = self.read_separated(self._read_result_group)
            self.expect("=")
        outer = self.kind, self.op_pos
        name_pos = self.op_pos = self.pos
        try:
            op = read_generic_op(self) if self.peek('"') else read_custom_op(self)
        except CompileError as error:
            error.diagnostic.location = error.diagnostic.location or self.location(name_pos)
            raise
        finally:
            self.kind, self.op_pos = outer
        op.location, end = self.location(name_pos), self.last_end
        self.locate(op, self.accept_location())
        block.insert(op)
        if groups:
            self.define_results(op, groups)
        plain = name_pos not in self._unrepeatable and len(groups) == bool(op.results)
        if plain and self.fast and self.expansion - expansion < _REPEATABLE_EXPANSION:
            remember_line(self, op, table, Extent(start, name_pos, end), self._templates[self.default_dialect])
        return op

    def _read_result_group(self) -> tuple[Use, int]:
        use = self.read_definition()
        count = self.read_integer() if self.accept(":") else 1
        if count < 1:
            raise self.error("expected named operation to have at least 1 result", use.pos)
        return use, count

    def define_results(self, op: Op, groups: list[tuple[Use, int]]) -> None:
        named = sum([count for _, count in groups])
        if named != len(op.results):
            message = f"operation defines {plural(len(op.results), 'result')} but was provided {named} to bind"
            raise self.error(message, groups[0][0].pos)
        start = 0
        for use, count in groups:
            self.values.define_group(use, op.results[start : start + count])
            start += count
