"""Prints ops as mlir-opt does, byte for byte. Its public methods serve hand-written `Op.write`."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from pyopt.editions import Edition, current_edition
from pyopt.editions.history import QUIET_ENTRY_BLOCKS
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.interned import Style
from pyopt.ir.locations import location_attr
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.support.limits import allow_deep_recursion
from pyopt.support.memo import memoized
from pyopt.syntax.formats import compiler as formats
from pyopt.syntax.older_forms import as_written
from pyopt.syntax.op_names import custom_name
from pyopt.syntax.printing import aliases
from pyopt.syntax.printing.generic_printer import spell_dictionary, write_generic
from pyopt.syntax.printing.value_names import LocatedNames, ValueNames
from pyopt.syntax.shortcuts.line_writers import (
    MOST_VALUES,
    LineWriter,
    line_writer,
    name_hole,
    no_writer,
    type_hole,
    writer_by_types,
)

_type_of = attrgetter("type")
_Key = tuple[object, ...]
_Writers = dict[_Key, LineWriter]
_UNKNOWN_VALUE = "<<UNKNOWN SSA VALUE>>"
# Each op copies the text of its regions. Parking that text now and then spares a deep nest a copy at every level.
_PARKING_INDENT = 64
_PARKED = "\ud800"  # around the number of a parked text; no input can spell it


class PrintOptions(NamedTuple):
    generic: bool = False
    debug_info: bool = False
    local_scope: bool = False
    elide_above: int | None = None
    hex_above: int | None = None
    skip_regions: bool = False
    unique_names: bool = False
    names_from_locations: bool = False
    resources: bool = True  # whether the blobs follow a top-level op
    foreign_resources: aliases.ForeignResources = aliases.ForeignResources()


def print_op(op: Op, options: PrintOptions = PrintOptions(), scope: Op | None = None) -> str:  # noqa: B008 (immutable)
    """The text of `op` in the current edition. Values get the names that they have within `scope`."""
    return "".join(aliases.spell_pieces(print_in_pieces(op, options, scope)))


def print_in_pieces(op: Op, options: PrintOptions, scope: Op | None = None) -> list[aliases.Piece]:
    allow_deep_recursion()
    text = Printer(scope or op, options).op(op)
    return finish_text(text, options, is_nested=op.parent is not None)


def finish_text(text: str, options: PrintOptions, is_nested: bool = False) -> list[aliases.Piece]:
    """Turns what a `Printer` gave into plain text, with aliases and resources around a top-level op."""
    style = Style(current_edition(), options.elide_above, options.hex_above)
    resources = options.foreign_resources if options.resources and not is_nested else None
    return aliases.finish(text, style, not (options.local_scope or is_nested), resources)


@memoized
def _known_lines(edition: Edition, generic: bool, debug_info: bool) -> tuple[dict[str, _Writers], set[_Key]]:
    """The writers by default dialect, and the lines met so far: only the second of a kind repays a writer."""
    return defaultdict(dict), set()


class Printer:
    def __init__(self, scope: Op, options: PrintOptions) -> None:
        self.options = options
        self.edition = current_edition()
        naming = LocatedNames if options.names_from_locations else ValueNames
        self._naming = naming(scope, options.generic, options.unique_names)
        self._names = self._naming.values
        self._indent = ""
        self._default_dialect = "builtin"
        self._writers, self._met = _known_lines(self.edition, options.generic, options.debug_info)
        self._type_holes: dict[Value, str] = {}
        self._parked: list[str] = []

    # The parts of an op.

    def name(self, value: Value) -> str:
        return self._names.get(value, _UNKNOWN_VALUE)

    def names(self, values: Iterable[Value]) -> str:
        return ", ".join([self._names.get(value, _UNKNOWN_VALUE) for value in values])

    def types(self, values: Iterable[Value]) -> str:
        return ", ".join([self._type_holes.get(value) or value.type.text for value in values])

    def typed(self, values: Sequence[Value]) -> str:
        """`%a, %b : f32, i32`, or nothing."""
        return f"{self.names(values)} : {self.types(values)}" if values else ""

    def assignments(self, arguments: Iterable[Value], operands: Iterable[Value]) -> str:
        pairs = zip(arguments, operands, strict=True)
        return f"({', '.join([f'{self.name(argument)} = {self.name(operand)}' for argument, operand in pairs])})"

    def argument(self, argument: Value, attributes: DictAttr = NO_ATTRIBUTES) -> str:
        text = f"{self.name(argument)}: {argument.type.text}"
        if attributes.entries:
            text += " " + attributes.text
        return text + self.argument_location(argument) if self.options.debug_info else text

    def argument_location(self, argument: Value) -> str:
        """` loc(...)`, if locations are printed."""
        if not self.options.debug_info:
            return ""
        location = location_attr(argument.location)
        return f" {aliases.visit_only(location.text)}{location.spell()}"

    def label(self, block: Block) -> str:
        return self._names.get(block, "^INVALID")

    def newline(self) -> str:
        return "\n" + self._indent

    def attributes(self, op: Op, omit: Collection[str] = (), keyword: bool = False) -> str:
        """` {...}` with the attributes whose keys aren't in `omit`, or nothing if none is left."""
        if op.attributes is NO_ATTRIBUTES:
            return ""
        kept = {}
        for key, value in op.attributes.entries:
            if key not in omit and not (key == SEGMENT_SIZES and op.declaration.has_segments):
                kept[key] = value
        if not kept:
            return ""
        for field in op.declaration.attributes:
            if field.default_attribute and kept.get(field.key) is field.default_attribute:
                del kept[field.key]
        text = spell_dictionary(as_written(type(op), kept, self.edition))
        return text and (" attributes " if keyword else " ") + text

    def region(self, region: Region, arguments: bool = True, terminator: bool = False) -> str:
        """`{ ... }`, less an implicit `terminator`. Without `arguments`, the op has named them already."""
        implicit = region.parent is not None and region.parent.declaration.implicit_terminator is not None
        return self.blocks(region, arguments and bool(region.arguments), implicit and not terminator)

    def write_by_format(self, op: Op, shown: Sequence[str] = ()) -> str | None:
        """What the op's `syntax` gives. `shown` has the keys of attributes that the caller writes itself."""
        return formats.write_op(op, self, tuple(shown))

    def generic(self, op: Op) -> str:
        return write_generic(op, self)

    # Ops and blocks.

    def op(self, op: Op) -> str:
        text = self._op_text(op)
        if self._parked and not self._indent:
            text = "".join(self._unparked(text))
        if op.results:
            text = f"{self._naming.groups.get(op) or self.name(op.results[0])} = {text}"
        if self.options.debug_info:
            location = location_attr(op.location)
            return f"{aliases.visit_only(location.text, trailing=True)}{text} loc({aliases.unvisited(location.nested)})"
        return text

    def _op_text(self, op: Op) -> str:
        if replacement := op.write_as_other_ops(self):
            return replacement
        custom = None if self.options.generic else op.write(self)
        if custom is None:
            return self.generic(op)
        return custom_name(op.name, self.edition, self._default_dialect) + custom

    def blocks(self, region: Region, header: bool, hide_terminator: bool = False) -> str:
        """The region in braces. `header` says whether its first block has a label."""
        if self.options.skip_regions:
            return "{...}"
        outer = self._indent, self._default_dialect
        self._indent += "  "
        self._default_dialect = region.parent.default_dialect if region.parent else ""
        lines, sources = ["{"], region.predecessors() if header or len(region.blocks) > 1 else {}
        for position, block in enumerate(region.blocks):
            if position or header:
                lines.append(outer[0] + self._block_header(block, position, sources[block]))
            self._add_lines(block.first, block.last if hide_terminator and _is_bare(block.last) else None, lines)
        lines.append(outer[0] + "}")
        self._indent, self._default_dialect = outer
        if not self._indent or len(self._indent) % _PARKING_INDENT:
            return "\n".join(lines)
        self._parked.append("\n".join(lines))
        return f"{_PARKED}{len(self._parked) - 1}{_PARKED}"

    def _unparked(self, text: str) -> Iterator[str]:
        for position, part in enumerate(text.split(_PARKED)):
            yield from self._unparked(self._parked[int(part)]) if position % 2 else [part]

    def _add_lines(self, op: Op | None, stop: Op | None, lines: list[str]) -> None:
        """Ops of one class with the same attributes share a writer, or one for each choice of types."""
        names, indent, writers = self._names, self._indent, self._writers[self._default_dialect]
        while op is not stop and op is not None:
            results, operands = op.results, op.operands
            key: _Key = type(op), op.attributes, len(results), len(operands)
            if op.successors:
                key += (len(op.successors),)
            write = writers.get(key) or self._make_writer(op, key, writers)
            if write is writer_by_types:
                key = (key, *map(_type_of, results + operands))
                write = writers.get(key) or self._make_writer(op, key, writers, by_types=True)
            try:
                line = write(results, operands + op.successors, names, indent)
            except KeyError:  # an operand from outside the scope has no name
                line = ""
            lines.append(line or indent + self.op(op))
            op = op.next

    def _make_writer(self, op: Op, key: _Key, writers: _Writers, by_types: bool = False) -> LineWriter:
        declared, values = op.declaration, op.results + op.operands
        named = values + op.successors
        if declared.regions or isinstance(op, UnregisteredOp):
            return writers.setdefault(key, no_writer)
        if self.options.debug_info or len(op.results) > 1 or len(named) > MOST_VALUES:
            return writers.setdefault(key, no_writer)
        if values and not by_types and (self.options.generic or not formats.treats_types_as_text(type(op))):
            return writers.setdefault(key, writer_by_types)
        if key not in self._met or len(set(named)) < len(named):  # a repeated operand hides which hole is which
            self._met.add(key)
            return no_writer
        names, self._names = self._names, {it: name_hole(at) for at, it in enumerate(named)}
        self._type_holes = {} if by_types else {value: type_hole(at) for at, value in enumerate(values)}
        text = self.op(op)
        self._names, self._type_holes = names, {}
        writers[key] = no_writer if "\n" in text else line_writer(text, len(op.results), len(named) - len(op.results))
        return writers[key]

    def _block_header(self, block: Block, position: int, sources: Sequence[Block]) -> str:
        arguments = ", ".join([self.argument(argument) for argument in block.arguments])
        header = f"{self.label(block)}({arguments}):" if arguments else f"{self.label(block)}:"
        if not sources:
            quiet = position == 0 and self.edition.has(QUIET_ENTRY_BLOCKS)
            return header if quiet else header + "  // no predecessors"
        count = "pred" if len(sources) == 1 else f"{len(sources)} preds"
        return f"{header}  // {count}: {', '.join(map(self.label, sources))}"


def _is_bare(op: Op | None) -> bool:
    return op is not None and not (op.operands or op.attributes.entries or (op.regions and op.walk()[1:]))
