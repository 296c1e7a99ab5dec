"""Prints an op in the generic form: `"name"(operands)[successors] <{properties}> (regions) {attributes} : type`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from pyopt.editions import Edition
from pyopt.editions.history import AFTER_MLIR_19, LATER_PROPERTIES, PROPERTIES, QUIET_ENTRY_BLOCKS
from pyopt.editions.names import spell_name
from pyopt.ir.attributes import Attribute, quote, spell_entries
from pyopt.ir.graph import Region
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.types import spell_signature
from pyopt.syntax.older_forms import as_written
from pyopt.syntax.printing import aliases

if TYPE_CHECKING:
    from pyopt.syntax.printing.printer import Printer


def write_generic(op: Op, printer: Printer) -> str:
    edition = printer.edition
    attributes = with_defaults(op, edition)
    op.backdate(attributes, edition)
    visits = "".join([aliases.visit_only(attributes[key].text) for key in sorted(attributes)])
    properties = _take_properties(op, attributes, edition)
    text = f"{quote(spell_name(op.name, edition))}({printer.names(op.operands)})"
    if op.successors:
        text += f"[{', '.join(map(printer.label, op.successors))}]"
    if properties:
        text += f" <{aliases.unvisited(properties)}>"
    if op.regions:
        regions = [printer.blocks(region, header=_needs_header(region)) for region in op.regions]
        text += f" ({'' if edition.has(QUIET_ENTRY_BLOCKS) else ' '}{', '.join(regions)})"
    if dictionary := spell_dictionary(as_written(type(op), attributes, edition)):
        text += f" {aliases.unvisited(dictionary)}"
    return f"{text} : {spell_signature(op.operand_types, op.result_types)}{visits}"


def spell_dictionary(attributes: Mapping[str, Attribute]) -> str:
    """`{...}`, or nothing for an empty one."""
    return spell_entries(sorted(attributes.items())) if attributes else ""


def with_defaults(op: Op, edition: Edition) -> dict[str, Attribute]:
    attributes = op.attributes.to_dict()
    for field in op.declaration.attributes:
        if field.arity == "one" and field.default_attribute and edition.has(field.since or PROPERTIES):
            attributes.setdefault(field.key, field.default_attribute)
    return attributes


def _take_properties(op: Op, attributes: dict[str, Attribute], edition: Edition) -> str:
    """The text between `<` and `>`. What it shows leaves `attributes`."""
    if isinstance(op, UnregisteredOp):
        opaque = attributes.pop(op.PROPERTIES, None)
        return opaque.text if opaque else ""
    keys = op.declaration.attribute_keys if edition.has(PROPERTIES) else {}
    outside = op.outside_properties
    for change, moved in op.newer_properties.items():
        outside += () if edition.has(change) else moved
    if not edition.has(AFTER_MLIR_19):
        outside += tuple(key for key in LATER_PROPERTIES.get(op.name, "").split() if key in op.attributes)
    declared = {key: attributes.pop(key) for key in keys if key in attributes and key not in outside}
    return spell_dictionary(as_written(type(op), declared, edition))


def _needs_header(region: Region) -> bool:
    return bool(region.blocks) and (bool(region.arguments) or not region.entry.first)
