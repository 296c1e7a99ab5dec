"""Reads and writes the properties of one op, given its layout."""

from collections.abc import Mapping, Sequence

from pyopt.ir.attributes import UNIT, Attribute, DenseArrayAttr, IntegerAttr
from pyopt.ir.types import i32
from pyopt.syntax.bytecode.entry_reader import FieldDecoder
from pyopt.syntax.bytecode.entry_writer import FieldEncoder
from pyopt.syntax.bytecode.layouts import Form, Slot

_MOST_INDEX_BITS = 8
_MOST_NEWER = 16  # properties of a newer release, which do no harm while they are absent


def read_properties(layout: Sequence[Slot], fields: FieldDecoder) -> dict[str, Attribute]:
    properties = {slot.key: value for slot in layout if (value := _read_slot(slot, fields))}
    if fields.left > _MOST_NEWER or any(fields.optional_attribute() for _ in range(fields.left)):
        raise ValueError("there are more than it has")
    return properties


def _read_slot(slot: Slot, fields: FieldDecoder) -> Attribute | None:
    match slot.form:
        case Form.REQUIRED:
            return fields.attribute()
        case Form.OPTIONAL:
            return fields.optional_attribute()
        case Form.NUMBER:
            return IntegerAttr(fields.number(), i32)
        case Form.FLAG:
            return UNIT if fields.byte() else None
        case Form.SIZES:
            return DenseArrayAttr(_read_sizes(slot.length, fields), i32)


def _read_sizes(length: int, fields: FieldDecoder) -> tuple[int, ...]:
    """Either all of them, or those that aren't zero, each with its position in its low bits."""
    count, is_sparse = fields.flagged()
    index_bits = fields.number() if is_sparse and count else 0
    if count > length or index_bits > _MOST_INDEX_BITS:
        raise ValueError(f"it has only {length} segments")
    numbers = [fields.number() for _ in range(count)]
    sizes = {it % (1 << index_bits): it >> index_bits for it in numbers} if is_sparse else dict(enumerate(numbers))
    if any(position >= length or size >> 31 for position, size in sizes.items()):
        raise ValueError("a segment lies outside its operands")
    return tuple([sizes.get(position, 0) for position in range(length)])


def has_required(layout: Sequence[Slot], attributes: Mapping[str, Attribute]) -> bool:
    return all(slot.key in attributes for slot in layout if slot.form in (Form.REQUIRED, Form.SIZES))


def write_properties(layout: Sequence[Slot], attributes: dict[str, Attribute], fields: FieldEncoder) -> None:
    """What it writes leaves `attributes`."""
    for slot in layout:
        match slot.form, attributes.pop(slot.key, None):
            case Form.REQUIRED, value:
                fields.refer(value)
            case Form.OPTIONAL, value:
                fields.optional_attribute(value)
            case Form.NUMBER, value:
                fields.number(value.unsigned if isinstance(value, IntegerAttr) else 0)
            case Form.FLAG, value:
                fields.byte(value is not None)
            case Form.SIZES, DenseArrayAttr(sizes):
                fields.flagged(len(sizes), False)
                for size in sizes:
                    fields.number(size)
