"""Branches and assertions."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.ir.constraints import I1
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, operand, optional_attribute, successor, variadic_operand
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure, Terminator
from pyopt.syntax.attributes.constraints import I32ArrayKind, StringKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Edge(NamedTuple):
    """Where a branch goes, and what it passes there."""

    target: Block
    arguments: tuple[Value, ...] = ()


def spell_edge(printer: Printer, target: Block, arguments: Sequence[Value]) -> str:
    return printer.label(target) + (f"({printer.typed(arguments)})" if arguments else "")


def read_edge(reader: Reader) -> Edge:
    target = reader.read_successor()
    if not reader.accept("("):
        return Edge(target)
    arguments = reader.read_typed_operands()
    reader.expect(")")
    return Edge(target, tuple(arguments))


class Assert(Op, name="cf.assert"):
    """Stops the program with a message unless the condition holds."""

    condition = operand(I1)
    msg = attribute(StringKind)
    syntax = "$condition `,` $msg attr-dict"

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", None)]


class Br(Op, name="cf.br", traits=(Pure, Terminator)):
    """Jumps to a block."""

    arguments = variadic_operand()
    target = successor("arguments")
    syntax = "$target (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"


class CondBr(Op, name="cf.cond_br", traits=(Pure, Terminator)):
    """Jumps to one of two blocks."""

    condition = operand(I1)
    true_arguments = variadic_operand()
    false_arguments = variadic_operand()
    true_target = successor("true_arguments")
    false_target = successor("false_arguments")
    branch_weights = optional_attribute(I32ArrayKind)
    syntax = """
        $condition (`weights` `(` $branch_weights^ `)`)? `,`
        $true_target (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
        $false_target (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict
    """

    def edge_for(self, condition: int) -> Edge:
        if condition:
            return Edge(self.true_target, self.true_arguments)
        return Edge(self.false_target, self.false_arguments)

    def verify(self) -> None:
        weights = self.branch_weights
        if weights and len(weights) != 2:
            raise self.error(f"expects one branch weight for each of its 2 successors, but got {len(weights)}")
        if weights and not any(weights):
            raise self.error("branch weights cannot all be zero")
