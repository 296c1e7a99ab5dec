"""The ops that end a block without leaving the function."""

from typing import Self

from pyopt.dialects import cf
from pyopt.dialects.cf.ops import read_edge, spell_edge
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import LlvmValue
from pyopt.editions import Change
from pyopt.ir.attributes import to_unsigned
from pyopt.ir.constraints import I1
from pyopt.ir.fields import operand, optional_attribute, successor, variadic_operand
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
    syntax = "$target (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"


class CondBr(LlvmOp, name="llvm.cond_br", traits=(Pure, Terminator)):
    """Jumps to one of two blocks."""

    condition = operand(I1)
    true_arguments = variadic_operand(LlvmValue)
    false_arguments = variadic_operand(LlvmValue)
    true_target = successor("true_arguments")
    false_target = successor("false_arguments")
    branch_weights = optional_attribute(I32ArrayKind)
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


class Unreachable(LlvmOp, name="llvm.unreachable", traits=(Terminator,)):
    """A place that the program never gets to."""

    syntax = "attr-dict"
