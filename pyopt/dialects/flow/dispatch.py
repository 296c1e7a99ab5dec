"""The region that a grid of workgroups runs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from pyopt.dialects.flow.types import DispatchTensorType, SharedTensorType, has_access
from pyopt.dialects.flow.workgroups import GRID_RANK
from pyopt.dialects.util.extents import check_extents, read_extents, spell_extents, split_extents
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.effects import Effect, all_effects
from pyopt.ir.fields import attribute, region, variadic_operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import HasParent, IsolatedFromAbove, Pure, Terminator
from pyopt.ir.types import Type, index
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import IndexKind, ListKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

UNTIED = -1


def inner_type(type: Type, access: str) -> Type:
    """The type of the argument through which workgroups see a value of `type`."""
    return DispatchTensorType.of(type, access) if isinstance(type, TensorType) else type


class _Entry(NamedTuple):
    """An operand or result as the signature states it."""

    type: Type
    extents: Sequence[Value]
    tie: int = UNTIED


class DispatchWorkgroups(ResultShapes, name="flow.dispatch.workgroups", traits=(IsolatedFromAbove,)):
    """Runs its region once for each workgroup of a grid that covers the workload.

    The region has an argument for each capture, and then one for each result that isn't tied. A tied
    result starts as a copy of its capture, and shares that argument.
    """

    workload = variadic_operand(Index)
    captures = variadic_operand()
    capture_dims = variadic_operand(Index)
    result_dims = variadic_operand(Index)
    tensors = variadic_result(RankedTensor)
    ties = attribute(ListKind(IndexKind), "tied_operands")  # for each result, a position in `captures` or `UNTIED`
    body = region("one")

    @property
    def result_arguments(self) -> list[Value]:
        """For each result, the argument that the region stores it to."""
        arguments = self.body.arguments
        untied = iter(arguments[len(self.captures) :])
        return [next(untied) if tie == UNTIED else arguments[tie] for tie in self.ties]

    @property
    def result_extents(self) -> list[Sequence[Value]]:
        return list(split_extents(self.results, self.result_dims))

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return join_mixed(self.result_extents[index], self.tensors[index].type.shape)

    def effects(self) -> Sequence[tuple[Effect, Value | None]] | None:
        """Loads and stores only make the results. Any other effect in the region counts."""
        found: list[tuple[Effect, Value | None]] = []
        for op in self.body.entry:
            if (effects := all_effects(op)) is None:
                return None
            found += [(kind, None) for kind, on in effects if not (on and isinstance(on.type, SharedTensorType))]
        return found

    def verify(self) -> None:
        if not 1 <= len(self.workload) <= GRID_RANK:
            raise self.error(f"expected a workload of 1 to {GRID_RANK} dimensions, but got {len(self.workload)}")
        check_extents(self, "operands", self.captures, self.capture_dims)
        check_extents(self, "results", self.results, self.result_dims)
        if len(self.ties) != len(self.results):
            raise self.error("expected 'tied_operands' to have an entry for each result")
        for result, tie in zip(self.results, self.ties, strict=True):
            if tie == UNTIED:
                continue
            if tie not in range(len(self.captures)) or self.captures[tie].type is not result.type:
                raise self.error(f"expected result #{result.index} to be tied to an operand of its own type")
            if self.ties.count(tie) > 1:
                raise self.error(f"ties several results to operand #{tie}")

    def verify_regions(self) -> None:
        expected = [
            inner_type(capture.type, "readwrite" if position in self.ties else "readonly")
            for position, capture in enumerate(self.captures)
        ]
        expected += [
            inner_type(result.type, "writeonly") for result in self.results if self.ties[result.index] == UNTIED
        ]
        if len(self.body.arguments) != len(expected):
            raise self.error(f"expected {plural(len(expected), 'argument')}: its operands, then its untied results")
        for argument, type in zip(self.body.arguments, expected, strict=True):
            if argument.type is not type:
                raise self.error(f"expected argument #{argument.index} to be '{type}', not '{argument.type}'")
        if not isinstance(self.body.entry.last, Return):
            raise self.error("expected its region to end with 'flow.return'")
        if self.body.entry.last.operands:
            raise self.body.entry.last.error("expected 0 operands in a dispatch")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        workload = reader.resolve_all(reader.read_list("[", reader.read_use), index)
        uses = reader.read_list("(", reader.read_use)
        reader.expect(":")
        operands = reader.read_list("(", lambda: _read_entry(reader))
        captures = reader.resolve_all(uses, [entry.type for entry in operands])
        reader.expect("->")
        if reader.peek("("):
            results = reader.read_list("(", lambda: _read_result(reader, uses, captures))
        else:
            results = [_read_result(reader, uses, captures)]
        attributes = reader.accept_attributes(keyword=True)
        reader.expect("=")
        body = reader.read_region(reader.read_list("(", reader.read_argument), isolated=True)
        return cls(
            workload,
            captures,
            [extent for entry in operands for extent in entry.extents],
            [extent for entry in results for extent in entry.extents],
            tensors=[entry.type for entry in results],
            ties=_ties_by_access(results, captures, body.arguments),
            body=body,
            attributes=attributes,
        )

    def write(self, printer: Printer) -> str:
        operands = [
            capture.type.text + spell_extents(printer, extents)
            for capture, extents in zip(self.captures, split_extents(self.captures, self.capture_dims), strict=True)
        ]
        results = ", ".join(
            (result.type.text if tie == UNTIED else printer.name(self.captures[tie])) + spell_extents(printer, extents)
            for result, tie, extents in zip(self.results, self.ties, self.result_extents, strict=True)
        )
        return (
            f"[{printer.names(self.workload)}]({printer.names(self.captures)})"
            f" : ({', '.join(operands)}) -> {results if len(self.results) == 1 else f'({results})'}"
            f"{printer.attributes(self, ['tied_operands'], keyword=True)} ={printer.newline()}"
            f"    ({', '.join(map(printer.argument, self.body.arguments))}) {printer.region(self.body, False)}"
        )


def _read_entry(reader: Reader) -> _Entry:
    type = reader.read_type()
    return _Entry(type, read_extents(reader, type))


def _read_result(reader: Reader, uses: Sequence[Use], captures: Sequence[Value]) -> _Entry:
    if not reader.peek("%"):
        return _read_entry(reader)
    tied, names = reader.read_use(), [use.name for use in uses]
    if tied.name not in names:
        raise reader.error(f"a result can be tied only to an operand, and {tied.name} is none", tied.pos)
    tie = names.index(tied.name)
    type = reader.read_type() if reader.accept("as") else captures[tie].type
    return _Entry(type, read_extents(reader, type), tie)


def _ties_by_access(results: Sequence[_Entry], captures: Sequence[Value], arguments: Sequence[Value]) -> list[int]:
    """A name can't tell the captures of one value apart. Results take those that are readwrite, in order."""
    free = [argument.index for argument in arguments[: len(captures)] if has_access(argument.type, "readwrite")]
    ties = [result.tie for result in results]
    for position, named in enumerate(ties):
        if same := [tie for tie in free if named != UNTIED and captures[tie] is captures[named]]:
            ties[position] = same[0]
            free.remove(same[0])
    return ties


class Return(Op, name="flow.return", traits=(Pure, Terminator, HasParent("flow.dispatch.workgroups"))):
    """Ends the work of a workgroup. In today's IREE it also ends regions that give values."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"
