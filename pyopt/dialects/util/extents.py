"""IREE's ops list the dynamic sizes of a tensor behind its type, as in `tensor<?x4xf32>{%rows}`."""

from collections.abc import Iterable, Iterator, Sequence

from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import Type, index
from pyopt.support.diagnostics import plural
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


def extent_count(type: Type) -> int:
    return type.shape.count(None) if isinstance(type, TensorType) else 0


def split_extents(values: Iterable[Value], extents: Sequence[Value]) -> Iterator[Sequence[Value]]:
    """Each value's share of the list that an op keeps for all of them."""
    start = 0
    for value in values:
        end = start + extent_count(value.type)
        yield extents[start:end]
        start = end


def check_extents(op: Op, what: str, values: Iterable[Value], extents: Sequence[Value]) -> None:
    expected = sum(extent_count(value.type) for value in values)
    if len(extents) != expected:
        raise op.error(f"expected {plural(expected, 'dynamic size')} for its {what}, but got {len(extents)}")


def read_extents(reader: Reader, type: Type) -> list[Value]:
    """The list that follows `type`, which a static type hasn't."""
    start, expected = reader.pos, extent_count(type)
    uses = reader.read_list("{", reader.read_use) if expected else []
    if len(uses) != expected:
        raise reader.error(f"expected {plural(expected, 'dynamic size')} for '{type}', but got {len(uses)}", start)
    return reader.resolve_all(uses, index)


def spell_extents(printer: Printer, extents: Sequence[Value]) -> str:
    return f"{{{printer.names(extents)}}}" if extents else ""
