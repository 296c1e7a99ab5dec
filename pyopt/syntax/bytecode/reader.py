"""Reads the ops of a file. Each becomes what the same op in generic form would, so older spellings work alike."""

from typing import NamedTuple

from pyopt.editions import LATEST, history
from pyopt.ir.attributes import NO_ATTRIBUTES, ArrayAttr, Attribute, DictAttr, StringAttr, quote
from pyopt.ir.graph import Block, Region, Value, redirect_uses
from pyopt.ir.locations import LocationAttr, UnknownLocation
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, none
from pyopt.support.limits import MAX_REGION_DEPTH
from pyopt.syntax import op_names
from pyopt.syntax.bytecode import encoding
from pyopt.syntax.bytecode.container import InputFile, OpName
from pyopt.syntax.bytecode.encoding import Decoder, Section, Unsupported, pick
from pyopt.syntax.bytecode.entry_reader import FOR_ANY_TOOL, Entries, FieldDecoder
from pyopt.syntax.bytecode.layouts import layout_of
from pyopt.syntax.bytecode.properties import read_properties
from pyopt.syntax.reading.op_reader import create_generic_op, require_readable
from pyopt.syntax.reading.reader import Reader

_WITHOUT_PROPERTIES = "write it with --emit-bytecode-version=4, which names them"


def read_ops(data: bytes, reader: Reader) -> Block:
    """The top-level ops. `reader` has no text, and gathers the resources and the evidence of the edition."""
    try:
        return _OpReader(InputFile(data), reader).read()
    except Unsupported as reason:
        raise reader.error(f"cannot read this bytecode: {reason}") from None
    except ValueError as reason:
        raise reader.error(f"the bytecode is damaged: {reason}") from None


class _Heading(NamedTuple):
    """What ops with the same name, attributes and properties share."""

    name: str
    properties: Attribute | None
    attributes: DictAttr
    size: int  # toward the limit on expansion


class _Scope:
    """The values of one region lie side by side in the list that all regions up to an isolated one share."""

    def __init__(self, values: list[Value | None], count: int, blocks: list[Block], found: dict[Value, Value]) -> None:
        self.values, self.blocks, self.found = values, blocks, found
        self.start = self.next = len(values)
        self.end = self.start + count
        values += [None] * count

    def use(self, index: int) -> Value:
        """A value that is defined later has a stand-in. `found` learns what that stands for."""
        if not (value := pick(self.values, index, "value")):
            value = self.values[index] = Value(none, _NOWHERE, 0)
        return value

    def define(self, value: Value) -> None:
        if self.next == self.end:
            raise ValueError("a region defines more values than it announces")
        if stand_in := self.values[self.next]:
            self.found[stand_in] = value
        self.values[self.next] = value
        self.next += 1

    def close(self) -> None:
        if self.next != self.end:
            raise ValueError("a region defines fewer values than it announces")
        del self.values[self.start :]


_NOWHERE = Block()


class _OpReader:
    def __init__(self, file: InputFile, reader: Reader) -> None:
        self.file, self.reader, self.entries = file, reader, Entries(file, reader)
        self.edition = file.edition
        self.properties: list[Decoder] = []
        if (section := file.sections.get(Section.PROPERTIES)) and section.left:
            self.properties += section.many(lambda: section.part(section.number(), "the list"))
        self.moved = _moved_properties(file, self.entries)
        self.headings: dict[tuple[int, int, int], _Heading] = {}
        self.templates: dict[_Heading, tuple[type[Op], DictAttr]] = {}
        self.found: dict[Value, Value] = {}
        self.waiting: dict[Op, _Heading] = {}  # blank ops, until the types of their operands are known
        self.unclaimed = file.sections[Section.OPS].left  # each value and block takes at least one of these bytes
        self.depth = 0

    def read(self) -> Block:
        if self.edition.has(history.PROPERTIES):
            self.reader.saw(history.PROPERTIES, True)
        ops, body = self.file.sections[Section.OPS], Block()
        self.read_block(ops, body, _Scope([], 0, [], {}))
        ops.finish()
        redirect_uses(self.found)
        self.replace_blanks()
        return body

    def replace_blanks(self) -> None:
        results: dict[Value, Value] = {}
        for blank, heading in self.waiting.items():
            regions, blank.regions = blank.regions, ()
            op = self.create(heading, blank.operands, blank.result_types, blank.successors, regions)
            op.location = blank.location
            op.move_before(blank)
            blank.erase()
            results.update(zip(blank.results, op.results, strict=True))
        redirect_uses(results)

    def read_block(self, ops: Decoder, block: Block, scope: _Scope) -> None:
        count, has_arguments = ops.flagged()
        if has_arguments:
            for _ in range(ops.count()):
                scope.define(block.add_argument(*self.read_argument(ops)))
            if self.file.version >= encoding.USE_ORDERS and ops.byte():
                _skip_use_orders(ops, len(block.arguments))
        for _ in range(ops.fitting(count)):
            op = self.read_op(ops, scope)
            block.insert(op)
            for result in op.results:
                scope.define(result)

    def read_argument(self, ops: Decoder) -> tuple[Type, LocationAttr]:
        is_optional = self.file.version >= encoding.OPTIONAL_ARGUMENT_LOCATIONS
        index, has_location = ops.flagged() if is_optional else (ops.number(), True)
        location = self.entries.attribute_at(ops.number(), LocationAttr) if has_location else UnknownLocation()
        return self.entries.type_at(index, Type), location

    def read_op(self, ops: Decoder, scope: _Scope) -> Op:
        entries, number = self.entries, ops.number
        name, mask, location = number(), ops.byte(), number()
        attributes = number() if mask & encoding.HAS_ATTRIBUTES else -1
        key = name, attributes, number() if mask & encoding.HAS_PROPERTIES else -1
        if heading := self.headings.get(key):
            entries.expand(heading.size)
        else:
            heading = self.headings[key] = self.read_heading(*key)
        types = ops.many(lambda: entries.type_at(number(), Type)) if mask & encoding.HAS_RESULTS else ()
        uses = ops.many(number) if mask & encoding.HAS_OPERANDS else ()
        targets = ops.many(lambda: pick(scope.blocks, number(), "block")) if mask & encoding.HAS_SUCCESSORS else ()
        if mask & encoding.HAS_USE_ORDERS:
            _skip_use_orders(ops, len(types))
        regions = self.read_regions(ops, scope) if mask & encoding.HAS_REGIONS else ()
        operands = tuple(map(scope.use, uses))
        if not regions and (template := self.templates.get(heading)):
            op = template[0].create(operands, types, template[1], (), targets)
        elif any(operand.owner is _NOWHERE for operand in operands):
            op = Op.create(operands, types, NO_ATTRIBUTES, regions, targets)
            self.waiting[op] = heading
        else:
            op = self.create(heading, operands, types, targets, regions)
        op.location = entries.attribute_at(location, LocationAttr)
        return op

    def create(
        self,
        heading: _Heading,
        operands: tuple[Value, ...],
        types: tuple[Type, ...],
        successors: tuple[Block, ...],
        regions: tuple[Region, ...],
    ) -> Op:
        name, properties, attributes, _ = heading
        op = create_generic_op(
            self.reader, name, operands, types, successors, properties, regions, attributes.to_dict()
        )
        has_choices = op_names.candidates(name)[1:] or op.newer_operands or op.declaration.overrides("modernize")
        if not (has_choices or regions):
            self.templates[heading] = type(op), op.attributes
        return op

    def read_heading(self, name_index: int, attributes: int, properties: int) -> _Heading:
        """An index is negative if the op lacks that part."""
        name, expansion = pick(self.file.op_names, name_index, "op name"), self.entries.expansion
        is_known = bool(op_names.candidates(name.name))
        if not is_known and name.is_registered and properties >= 0:
            advice = f"{_WITHOUT_PROPERTIES}, or {FOR_ANY_TOOL}; then pass --allow-unregistered-dialect"
            raise Unsupported(f"pyopt lacks the op {quote(name.name)}, and so can't decode its properties; {advice}")
        require_readable(self.reader, name.name)
        given: Attribute | None = NO_ATTRIBUTES if is_known and self.edition.has(history.PROPERTIES) else None
        if properties >= 0:
            given = self.read_properties(name, pick(self.properties, properties, "list of properties"))
        dictionary = self.entries.attribute_at(attributes, DictAttr) if attributes >= 0 else NO_ATTRIBUTES
        if moved := self.moved.get((name.name, dictionary)):
            given, dictionary = moved, DictAttr(tuple([it for it in dictionary.entries if it[0] not in moved]))
        return _Heading(name.name, given, dictionary, self.entries.expansion - expansion)

    def read_properties(self, name: OpName, part: Decoder) -> Attribute:
        if not name.is_registered:
            return FieldDecoder(self.entries, part.pos, part.end, "a list of properties").attribute()
        for candidate in op_names.candidates(name.name):
            layout = layout_of(candidate.kind, self.edition, self.file.version)
            try:
                found = read_properties(layout, FieldDecoder(self.entries, part.pos, part.end, part.title))
                if self.edition != LATEST:
                    _check_kinds(candidate.kind, found)
                return DictAttr.of(found)
            except Unsupported:
                raise
            except ValueError as error:
                reason = error
        problem = f"the properties of {quote(name.name)} don't fit the op ({reason})"
        raise Unsupported(f"{problem}; if {quote(self.file.producer[:40])} defines others, {_WITHOUT_PROPERTIES}")

    def read_regions(self, ops: Decoder, scope: _Scope) -> tuple[Region, ...]:
        if self.depth >= MAX_REGION_DEPTH:
            raise self.reader.error(f"regions may nest only {MAX_REGION_DEPTH} deep")
        count, is_isolated = ops.flagged()
        has_section = is_isolated and count and self.file.version >= encoding.REGION_SECTIONS
        contents = ops.section_of(Section.OPS) if has_section else ops
        values = [] if is_isolated else scope.values
        self.depth += 1
        regions = tuple([self.read_region(contents, values) for _ in range(contents.fitting(count))])
        self.depth -= 1
        if has_section:
            contents.finish()
        return regions

    def read_region(self, ops: Decoder, values: list[Value | None]) -> Region:
        block_count = ops.count()
        value_count = ops.count() if block_count else 0
        self.unclaimed -= block_count + value_count
        if self.unclaimed < 0:
            raise ValueError(f"{ops.title} has no room for all the blocks and values that its regions announce")
        region = Region(*[Block() for _ in range(block_count)])
        scope = _Scope(values, value_count, region.blocks, self.found)
        for block in region.blocks:
            self.read_block(ops, block, scope)
        scope.close()
        return region


def _moved_properties(file: InputFile, entries: Entries) -> dict[tuple[str, DictAttr], DictAttr]:
    """By an op's name and dictionary, the part of that which pyopt's writer took from its properties."""
    moved = {}
    for note in () if file.notes is None else entries.attribute_at(file.notes, ArrayAttr).items:
        match note:
            case ArrayAttr((StringAttr(name), DictAttr() as whole, DictAttr() as properties)):
                moved[name, whole] = properties
    return moved


def _check_kinds(kind: type[Op], properties: dict[str, Attribute]) -> None:
    """Another release may have a property that pyopt doesn't know of, which shifts those after it."""
    for field in kind.declaration.attributes:
        if field.key in properties and not (field.kind.older or field.kind.accepts(properties[field.key])):
            raise ValueError(f"'{field.key}' is not {field.kind.summary}")


def _skip_use_orders(ops: Decoder, value_count: int) -> None:
    """They would restore the order in which MLIR lists the uses of a value, which means nothing."""
    for _ in range(ops.count() if value_count > 1 else 1):
        if value_count > 1:
            ops.number()
        for _ in range(ops.fitting(ops.flagged()[0])):
            ops.number()
