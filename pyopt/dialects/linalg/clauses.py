"""The parts of the syntax that most linalg ops share."""

from collections.abc import Sequence

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import spell_results
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


def accept_leading_attributes(reader: Reader) -> dict[str, Attribute]:
    """`<{...}> {...}`, where either may be absent."""
    written: dict[str, Attribute] = {}
    if reader.accept("<"):
        written |= reader.read_attribute_of(DictAttr, "a dictionary").to_dict()
        reader.expect(">")
    return written | accept_dictionary(reader)


def accept_dictionary(reader: Reader) -> dict[str, Attribute]:
    return reader.read_dictionary() if reader.peek("{") else {}


def accept_operands(reader: Reader) -> tuple[list[Value], list[Value]]:
    """`ins(%a, %b : f32, f32) outs(...)`, where either may be absent."""
    return _accept_clause(reader, "ins"), _accept_clause(reader, "outs")


def _accept_clause(reader: Reader, keyword: str) -> list[Value]:
    if not reader.accept(keyword):
        return []
    reader.expect("(")
    operands = reader.read_typed_operands()
    reader.expect(")")
    return operands


def spell_operands(printer: Printer, inputs: Sequence[Value], outputs: Sequence[Value]) -> str:
    clauses = (("ins", inputs), ("outs", outputs))
    return "".join([f" {keyword}({printer.typed(operands)})" for keyword, operands in clauses if operands])


def spell_arrow(op: Op) -> str:
    return f" -> {spell_results(op.result_types)}" if op.results else ""


def accept_maps(reader: Reader) -> dict[str, Attribute]:
    """`indexing_maps = [...]`, or nothing."""
    if not reader.accept("indexing_maps"):
        return {}
    reader.expect("=")
    return {"indexing_maps": reader.read_attribute()}


def spell_maps(maps: Sequence[AffineMap]) -> str:
    return f" indexing_maps = [{', '.join([map.text for map in maps])}]"


def read_call(reader: Reader, count: int) -> tuple[list[Value], DictAttr]:
    """The old syntax `(%a, %b) {...} : type, type`."""
    uses = reader.read_list("(", reader.read_use)
    if len(uses) != count:
        raise reader.error(f"expected {count} operands, but found {len(uses)}", reader.op_pos)
    attributes = reader.accept_attributes()
    reader.expect(":")
    return reader.resolve_all(uses, reader.read_types()), attributes


def spell_call(printer: Printer, op: Op, operands: Sequence[Value]) -> str:
    return f"({printer.names(operands)}){printer.attributes(op)} : {printer.types(operands)}"
