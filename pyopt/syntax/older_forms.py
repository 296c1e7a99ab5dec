"""Translates an op's attributes at the text boundary. In memory they always have today's key and form."""

from pyopt.editions import Edition
from pyopt.editions.history import CAMEL_CASE_SEGMENTS, DENSE_ARRAYS
from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.declared_checks import SEGMENT_SIZES, spread
from pyopt.ir.elements import DenseAttr
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i32
from pyopt.syntax.reading.parser import Parser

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
            if upgraded and older.is_tolerated:
                parser.saw_tolerated(older.change)
            elif upgraded is not attributes[field.key]:  # an empty list may look the same in both
                parser.saw(older.change, upgraded is None, pos)
            attributes[field.key] = upgraded or attributes[field.key]
        if field.arity == "one" and attributes[field.key] is field.default_attribute:
            del attributes[field.key]
            if field.since and not isinstance(field.default_attribute, IntegerAttr):  # any release keeps a number
                parser.saw(field.since, True, pos)
    if kind.declaration.stores_segments and (sizes := attributes.pop(_OLD_SEGMENT_SIZES, None)):
        if isinstance(sizes, DenseAttr) and (sizes.type.element_count or 0) <= len(kind.declaration.operands):
            if any(sizes.expanded()):  # mlir-opt 22 takes sizes that it can't read for zeros
                parser.saw(DENSE_ARRAYS, False, pos)
            parser.saw_tolerated(DENSE_ARRAYS)
            sizes = DenseArrayAttr(sizes.expanded(), i32)
        parser.saw_tolerated(CAMEL_CASE_SEGMENTS)
        attributes[SEGMENT_SIZES] = sizes
    if kind.newer_operands and isinstance(sizes := attributes.get(SEGMENT_SIZES), DenseArrayAttr):
        attributes[SEGMENT_SIZES] = _with_newer_operands(kind, sizes, parser, pos)
    return DictAttr.of(attributes)


def _with_newer_operands(kind: type[Op], sizes: DenseArrayAttr, parser: Parser, pos: int) -> DenseArrayAttr:
    """Older text has no sizes for the fields that came later."""
    written = names = [field.name for field in kind.declaration.operands]
    for change, added in reversed(list(kind.newer_operands.items())):
        parser.saw(change, len(written) <= len(sizes.values), pos)
        if len(written) <= len(sizes.values):
            break
        written = [name for name in written if name not in added]
    if len(written) != len(sizes.values):
        return sizes
    by_name = dict(zip(written, sizes.values, strict=True))
    return DenseArrayAttr(tuple(by_name.get(name, 0) for name in names), i32)


def restore_segments(op: Op, parser: Parser, pos: int) -> None:
    """The generic form has no sizes from when at most one field of operands could vary in length."""
    fields = list(op.declaration.operands)
    for change, added in reversed(list(op.newer_operands.items())):
        fields = [field for field in fields if field.name not in added]
        if sum(field.arity != "one" for field in fields) <= 1:
            sizes = dict(zip(fields, spread(fields, len(op.operands)), strict=True))
            if op.operands:  # mlir-opt 22 takes missing sizes for zeros
                parser.saw(change, False, pos)
            restored = tuple(sizes.get(field, 0) for field in op.declaration.operands)
            op.set_attribute(SEGMENT_SIZES, DenseArrayAttr(restored, i32))
            return


def _without_newer_operands(kind: type[Op], sizes: DenseArrayAttr, edition: Edition) -> DenseArrayAttr | None:
    newer = [name for change, added in kind.newer_operands.items() if not edition.has(change) for name in added]
    by_field = zip(kind.declaration.operands, sizes.values, strict=False)
    kept = {field: size for field, size in by_field if size or field.name not in newer}
    return sizes.replace(values=tuple(kept.values())) if sum(it.arity != "one" for it in kept) > 1 else None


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
    if kind.newer_operands and isinstance(sizes := written.get(SEGMENT_SIZES), DenseArrayAttr):
        del written[SEGMENT_SIZES]
        if older_sizes := _without_newer_operands(kind, sizes, edition):
            written[SEGMENT_SIZES] = older_sizes
    if kind.declaration.stores_segments and SEGMENT_SIZES in written and not edition.has(CAMEL_CASE_SEGMENTS):
        sizes = written.pop(SEGMENT_SIZES)
        if isinstance(sizes, DenseArrayAttr) and sizes.values and not edition.has(DENSE_ARRAYS):
            sizes = DenseAttr(VectorType((len(sizes.values),), i32), sizes.values)
        written[_OLD_SEGMENT_SIZES] = sizes
    return written
