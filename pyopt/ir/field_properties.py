"""The properties through which an op shows its fields, such as `op.lhs`, and takes new values for them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.declared_checks import SEGMENT_SIZES, spread
from pyopt.ir.fields import AttributeField, Field
from pyopt.ir.types import i32

if TYPE_CHECKING:
    from pyopt.ir.declaration import Declaration
    from pyopt.ir.operation import Op


def install_properties(declaration: Declaration) -> None:
    groups: dict[str, Sequence[Field]] = {
        "operands": declaration.operands,
        "results": declaration.results,
        "regions": declaration.regions,
        "successors": declaration.successors,
    }
    for slot, fields in groups.items():
        for position, field in enumerate(fields):
            setter = _operand_setter(declaration, position) if slot == "operands" else None
            setattr(declaration.kind, field.name, property(_getter(slot, fields, position), setter))
    for field in declaration.attributes:
        field.key = field.key or field.name
        setattr(declaration.kind, field.name, _attribute_property(field))


def _getter(slot: str, fields: Sequence[Field], position: int) -> Callable[[Any], Any]:
    field = fields[position]
    variable = [at for at, other in enumerate(fields) if other.arity != "one"]
    if field.arity == "one" and (not variable or position < variable[0] or position > variable[-1]):
        at = position - len(fields) if variable and position > variable[-1] else position
        return _item_getter(slot, at)
    if len(variable) == 1:
        span = slice(position, position + 1 - len(fields) or None)
        if field.arity == "many":
            return _item_getter(slot, span)
        return lambda op: _shown(field, getattr(op, slot)[span])

    def segment(op: Op) -> Any:
        items = getattr(op, slot)
        sizes = op.operand_segments() if slot == "operands" else spread(fields, len(items))
        start = sum(sizes[:position])
        return _shown(field, items[start : start + sizes[position]])

    return segment


def _operand_setter(declaration: Declaration, position: int) -> Callable[[Op, Any], None]:
    def assign(op: Op, given: Any) -> None:
        values, sizes = listed(declaration.operands[position], given), list(op.operand_segments())
        start = sum(sizes[:position])
        op.set_operands((*op.operands[:start], *values, *op.operands[start + sizes[position] :]))
        if op.declaration.stores_segments:
            sizes[position] = len(values)
            op.set_attribute(SEGMENT_SIZES, DenseArrayAttr(tuple(sizes), i32))

    return assign


def _shown(field: Field, items: Sequence[Any]) -> Any:
    return items if field.arity == "many" else items[0] if items else None


def _item_getter(slot: str, at: int | slice) -> Callable[[Op], Any]:
    """The common slots are spelled out, since `getattr` would cost a third more."""
    if slot == "operands":
        return lambda op: op.operands[at]
    if slot == "results":
        return lambda op: op.results[at]
    return (lambda op: op.regions[at]) if slot == "regions" else lambda op: op.successors[at]


def listed(field: Field, given: Any) -> Sequence[Any]:
    return () if given is None else tuple(given) if field.arity == "many" else (given,)


def stored_form(field: AttributeField, value: object) -> Attribute | None:
    """The attribute to keep for a field's value: none for the default of an attribute that is always there."""
    encoded = None if value is None else field.kind.encode(value)
    return None if encoded is field.default_attribute and field.arity == "one" else encoded


def _attribute_property(field: AttributeField) -> property:
    key, decode, default = field.key, field.kind.decode, field.default
    decoded: dict[DictAttr, Any] = {}  # folds ask for the same few values over and over

    def get(op: Op) -> Any:
        attributes = op.attributes
        if attributes not in decoded:
            attribute = attributes.get(key)
            decoded[attributes] = default if attribute is None else decode(attribute)
        return decoded[attributes]

    return property(get, lambda op, value: op.set_attribute(key, stored_form(field, value)))
