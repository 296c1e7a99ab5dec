"""The ops that end a block without leaving the function."""

from collections.abc import Sequence
from itertools import chain
from typing import Self

from pyopt.dialects import cf
from pyopt.dialects.cf.ops import read_edge, spell_edge
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.loop_hints import LoopAnnotation
from pyopt.dialects.llvm.metadata import NodeKind
from pyopt.dialects.llvm.types import LlvmValue, Pointer
from pyopt.editions import Change
from pyopt.ir.attributes import to_unsigned
from pyopt.ir.constraints import I1
from pyopt.ir.fields import attribute, operand, optional_attribute, successor, variadic_operand, variadic_successor
from pyopt.ir.graph import Value
from pyopt.ir.traits import Pure, Terminator
from pyopt.ir.types import IntegerType, i32
from pyopt.syntax.attributes.constraints import I32ArrayKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

TYPED_SWITCH = Change("2021-11-16", "llvm.switch on integers of any width")


class Br(LlvmOp, name="llvm.br", traits=(Pure, Terminator)):
    """Jumps to a block."""

    arguments = variadic_operand(LlvmValue)
    target = successor("arguments")
    loop_annotation = optional_attribute(NodeKind(LoopAnnotation))
    syntax = "$target (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"


class CondBr(LlvmOp, name="llvm.cond_br", traits=(Pure, Terminator)):
    """Jumps to one of two blocks."""

    condition = operand(I1)
    true_arguments = variadic_operand(LlvmValue)
    false_arguments = variadic_operand(LlvmValue)
    true_target = successor("true_arguments")
    false_target = successor("false_arguments")
    branch_weights = optional_attribute(I32ArrayKind)
    loop_annotation = optional_attribute(NodeKind(LoopAnnotation))
    syntax = cf.CondBr.syntax


class Switch(cf.MultiwayBranch, name="llvm.switch"):
    """Jumps to the block of the first case that equals an integer, or else to the default one."""

    @classmethod
    def read(cls, reader: Reader) -> Self:
        def read_case() -> cf.Case:
            value = reader.read_integer()
            reader.expect(":")
            return value, read_edge(reader)

        use, is_typed = reader.read_use(), reader.accept(":")
        reader.saw(TYPED_SWITCH, is_typed)
        flag = reader.resolve(use, reader.read_type_of(IntegerType, "an integer type") if is_typed else i32)
        reader.expect(",")
        return cls.of(flag, read_edge(reader), reader.read_list("[", read_case), reader.accept_attributes())

    def write(self, printer: Printer) -> str:
        def spell(edge: cf.Edge) -> str:
            return spell_edge(printer, edge.target, edge.arguments)

        is_typed = printer.edition.has(TYPED_SWITCH) or self.flag.type is not i32
        flag, newline = printer.typed([self.flag]) if is_typed else printer.name(self.flag), printer.newline()
        cases = [f"{newline}  {to_unsigned(value, self.flag.type.width)}: {spell(edge)}" for value, edge in self.cases]
        attributes = printer.attributes(self, omit=("case_values", "case_operand_segments"))
        return f" {flag}, {spell(self.default)} [{','.join(cases)}{newline}]{attributes}"


class IndirectBr(LlvmOp, name="llvm.indirectbr", traits=(Pure, Terminator)):
    """Jumps to the one of its targets whose `llvm.blockaddress` it is given."""

    address = operand(Pointer)
    arguments = variadic_operand()
    sizes = attribute(I32ArrayKind, "indbr_operand_segments")
    targets = variadic_successor()

    def forwarded(self, successor: int) -> tuple[Value, ...]:
        return self.arguments[sum(self.sizes[:successor]) :][: self.sizes[successor]]

    def set_forwarded(self, successor: int, values: Sequence[Value]) -> None:
        passed = [values if at == successor else self.forwarded(at) for at in range(len(self.targets))]
        self.arguments, self.sizes = tuple(chain(*passed)), tuple(map(len, passed))

    def verify_in_context(self) -> None:
        sizes = self.sizes
        if len(sizes) != len(self.targets) or sum(sizes) != len(self.arguments) or min(sizes, default=0) < 0:
            raise self.error("'indbr_operand_segments' must give the number of operands that each target gets")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        address = reader.resolve(reader.read_use(), reader.read_colon_type())
        reader.expect(",")
        edges = reader.read_list("[", lambda: read_edge(reader))
        return cls(
            address,
            [argument for edge in edges for argument in edge.arguments],
            sizes=tuple(len(edge.arguments) for edge in edges),
            targets=[edge.target for edge in edges],
            attributes=reader.accept_attributes(),
        )

    def write(self, printer: Printer) -> str:
        newline, attributes = printer.newline(), printer.attributes(self, omit=("indbr_operand_segments",))
        edges = [newline + spell_edge(printer, target, self.forwarded(at)) for at, target in enumerate(self.targets)]
        return f" {printer.typed([self.address])}, [{','.join(edges)}{newline * bool(edges)}]{attributes}"


class Unreachable(LlvmOp, name="llvm.unreachable", traits=(Terminator,)):
    """A place that the program never gets to."""

    syntax = "attr-dict"
