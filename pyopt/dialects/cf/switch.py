"""The branch with many targets."""

from collections.abc import Container, Sequence
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from typing import Self

from pyopt.dialects.cf.ops import Edge, read_edge, spell_edge
from pyopt.editions import Change, Edition
from pyopt.ir.attributes import NO_ATTRIBUTES, Attribute, DenseArrayAttr, DictAttr, to_unsigned
from pyopt.ir.constraints import AnyInteger
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.elements import DenseAttr
from pyopt.ir.fields import attribute, operand, optional_attribute, successor, variadic_operand, variadic_successor
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure, Terminator
from pyopt.ir.types import IntegerType, i32
from pyopt.syntax.attributes.constraints import CaseSegmentsKind, DenseKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

CASE_SEGMENTS = Change("2021-08-23", "a switch counts the operands of each case, and no longer says where they start")
_OFFSETS = "case_operand_offsets"

Case = tuple[int, Edge]


class MultiwayBranch(Op, traits=(Pure, Terminator)):
    """The fields and checks of a switch, in any dialect."""

    flag = operand(AnyInteger)
    default_arguments = variadic_operand()
    case_arguments = variadic_operand()
    case_values = optional_attribute(DenseKind)
    case_sizes = attribute(CaseSegmentsKind, "case_operand_segments")
    default_target = successor("default_arguments")
    case_targets = variadic_successor()

    @classmethod
    def of(cls, flag: Value, default: Edge, cases: Sequence[Case], attributes: DictAttr = NO_ATTRIBUTES) -> Self:
        values = tuple(value for value, _ in cases)
        return cls(
            flag,
            default.arguments,
            [argument for _, edge in cases for argument in edge.arguments],
            case_values=DenseAttr(VectorType((len(cases),), flag.type), values) if cases else None,
            case_sizes=tuple(len(edge.arguments) for _, edge in cases),
            default_target=default.target,
            case_targets=[edge.target for _, edge in cases],
            attributes=attributes,
        )

    @property
    def default(self) -> Edge:
        return Edge(self.default_target, self.default_arguments)

    @property
    def cases(self) -> list[Case]:
        values = self.case_values.expanded() if self.case_values else ()
        arguments = iter(self.case_arguments)
        return [
            (value, Edge(target, tuple(islice(arguments, size))))
            for value, target, size in zip(values, self.case_targets, self.case_sizes, strict=True)
        ]

    def edge_for(self, flag: int) -> Edge:
        return next((edge for value, edge in self.cases if value == flag), self.default)

    def forwarded(self, successor: int) -> tuple[Value, ...]:
        if successor == 0:
            return self.default_arguments
        start = sum(self.case_sizes[: successor - 1])
        return self.case_arguments[start : start + self.case_sizes[successor - 1]]

    def set_forwarded(self, successor: int, values: Sequence[Value]) -> None:
        self._pass([values if at == successor else self.forwarded(at) for at in range(len(self.successors))])

    def drop_forwarded(self, dead: Container[Value]) -> None:
        edges = [self.default, *[edge for _, edge in self.cases]]
        self._pass([[edge.arguments[it.index] for it in edge.target.arguments if it not in dead] for edge in edges])

    def _pass(self, arguments: Sequence[Sequence[Value]]) -> None:
        default, *cases = arguments
        self.default_arguments = tuple(default)
        self.case_arguments, self.case_sizes = tuple(chain(*cases)), tuple(map(len, cases))

    def modernize(self, reader: Reader) -> None:
        offsets, sizes = self.attributes.get(_OFFSETS), self.attributes.get(SEGMENT_SIZES)
        if "case_operand_segments" in self.attributes or not (isinstance(sizes, DenseArrayAttr) and sizes.values):
            return
        cases = len(self.successors) - 1
        if isinstance(offsets, DenseAttr) and offsets.type is VectorType((max(cases, 1),), i32):
            starts = offsets.expanded()
        elif not (offsets or cases):
            starts = ()
        else:
            return
        reader.saw(CASE_SEGMENTS, False, reader.op_pos)
        self.set_attribute(_OFFSETS, None)
        self.case_sizes = tuple(end - start for start, end in pairwise([*starts, sizes.values[-1]]))

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        sizes = attributes.get("case_operand_segments")
        if isinstance(sizes, DenseArrayAttr) and not edition.has(CASE_SEGMENTS):
            del attributes["case_operand_segments"]
            if starts := tuple(accumulate(sizes.values, initial=0))[:-1]:
                attributes[_OFFSETS] = DenseAttr(VectorType((len(starts),), i32), starts)

    def verify(self) -> None:
        if sum(self.case_sizes) != len(self.case_arguments) or any(size < 0 for size in self.case_sizes):
            raise self.error("'case_operand_segments' doesn't add up to the number of operands that the cases pass")
        if self.case_values and (element := self.case_values.type.element) is not self.flag.type:
            raise self.error(f"'flag' type ('{self.flag.type}') should match case value type ('{element}')")

    def verify_in_context(self) -> None:
        values = self.case_values.type.element_count if self.case_values else 0
        targets = len(self.case_targets)
        if not values == targets == len(self.case_sizes):
            raise self.error(f"expects a value and a list of operands for each of its {targets} case destinations")


class Switch(MultiwayBranch, name="cf.switch"):
    """Jumps to the block of the first case that equals an integer, or else to the default one."""

    @classmethod
    def read(cls, reader: Reader) -> Op:
        use = reader.read_use()
        reader.expect(":")
        flag = reader.resolve(use, reader.read_type_of(IntegerType, "an integer type"))
        reader.expect(",", "[", "default")
        default = _read_destination(reader)
        cases = reader.read_separated(partial(_read_case, reader)) if reader.accept(",") else []
        reader.expect("]")
        return cls.of(flag, default, cases, reader.accept_attributes())

    def write(self, printer: Printer) -> str:
        newline, width = printer.newline(), self.flag.type.width
        lines = [f"default: {spell_edge(printer, *self.default)}"]
        lines += [f"{to_unsigned(value, width)}: {spell_edge(printer, *edge)}" for value, edge in self.cases]
        body = ",".join(f"{newline}  {line}" for line in lines) + (newline if self.case_values else "")
        attributes = printer.attributes(self, omit=("case_values", "case_operand_segments"))
        return f" {printer.typed([self.flag])}, [{body}]{attributes}"


def _read_case(reader: Reader) -> Case:
    value = reader.accept_integer()
    if value is None:
        raise reader.expected("an integer")
    return value, _read_destination(reader)


def _read_destination(reader: Reader) -> Edge:
    reader.expect(":")
    return read_edge(reader)
