"""Translates an op's attributes at the text boundary. In memory they always have today's key and form."""

from pyopt.editions import Edition
from pyopt.editions.history import CAMEL_CASE_SEGMENTS, DENSE_ARRAYS
from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.elements import DenseAttr
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i32
from pyopt.syntax.parser import Parser

_OLD_SEGMENT_SIZES = "operand_segment_sizes"


def modernize(kind: type[Op], written: dict[str, Attribute], parser: Parser, pos: int) -> DictAttr:
    """The attributes to keep, without defaults. Old and new forms both count toward the edition."""
    attributes = dict(written)
    for field in kind.declaration.attributes:
        if field.was and field.key in attributes:
            parser.saw(field.was[0], True, pos)
        elif field.was and field.was[1] in attributes:
            parser.saw(field.was[0], False, pos)
            attributes[field.key] = attributes.pop(field.was[1])
        if field.key not in attributes:
            continue
        if older := field.kind.older:
            upgraded = older.upgrade(attributes[field.key])
            if upgraded is not attributes[field.key]:  # an empty list may look the same in both
                parser.saw(older.change, upgraded is None, pos)
            attributes[field.key] = upgraded or attributes[field.key]
        if field.arity == "one" and attributes[field.key] is field.default_attribute:
            del attributes[field.key]
            if field.since:
                parser.saw(field.since, True, pos)
    if kind.declaration.stores_segments and (sizes := attributes.pop(_OLD_SEGMENT_SIZES, None)):
        if isinstance(sizes, DenseAttr) and sizes.type.element_count == len(kind.declaration.operands):
            parser.saw(DENSE_ARRAYS, False, pos)
            sizes = DenseArrayAttr(sizes.expanded(), i32)
        parser.saw(CAMEL_CASE_SEGMENTS, False, pos)
        attributes[SEGMENT_SIZES] = sizes
    return DictAttr.of(attributes)


def as_written(kind: type[Op], attributes: dict[str, Attribute], edition: Edition) -> dict[str, Attribute]:
    """The same attributes under the keys, and in the forms, of `edition`."""
    written = dict(attributes)
    for field in kind.declaration.attributes:
        if field.key not in written:
            continue
        older = field.kind.older
        if older and not edition.has(older.change) and field.kind.accepts(written[field.key]):
            written[field.key] = older.downgrade(written[field.key]) or written[field.key]
        if field.was and not edition.has(field.was[0]):
            written[field.was[1]] = written.pop(field.key)
    if kind.declaration.stores_segments and SEGMENT_SIZES in written and not edition.has(CAMEL_CASE_SEGMENTS):
        sizes = written.pop(SEGMENT_SIZES)
        if isinstance(sizes, DenseArrayAttr) and sizes.values and not edition.has(DENSE_ARRAYS):
            sizes = DenseAttr(VectorType((len(sizes.values),), i32), sizes.values)
        written[_OLD_SEGMENT_SIZES] = sizes
    return written
