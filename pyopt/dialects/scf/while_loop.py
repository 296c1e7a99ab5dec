"""Loops that run for as long as a condition holds."""

from typing import Self

from pyopt.dialects.scf.ops import Yield
from pyopt.ir.constraints import I1
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.fields import operand, region, variadic_operand, variadic_result
from pyopt.ir.graph import types_of
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch, RegionEdge
from pyopt.ir.operation import Op
from pyopt.ir.traits import HasParent, Pure, RecursiveEffects, Terminator
from pyopt.ir.types import spell_signature
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader


class Condition(Op, name="scf.condition", traits=(Pure, Terminator, HasParent("scf.while"))):
    """Passes values to the loop's body if the condition holds, and otherwise to its results."""

    condition = operand(I1)
    values = variadic_operand()
    syntax = "`(` $condition `)` attr-dict ($values^ `:` type($values))?"


class While(LoopLike, RegionBranch, name="scf.while", traits=(RecursiveEffects,)):
    """Runs `before`, and for as long as its condition holds, `after` and `before` again."""

    inits = variadic_operand()
    outputs = variadic_result()
    before = region("one")
    after = region("one")

    @property
    def check(self) -> Condition:
        """The terminator of `before`."""
        terminator = self.before.entry.terminator
        assert isinstance(terminator, Condition)
        return terminator

    @property
    def terminator(self) -> Op:
        """The terminator of `after`."""
        return self.after.entry.terminator

    def region_edges(self) -> list[RegionEdge]:
        return [
            RegionEdge(self, self.before, self.before.arguments),
            RegionEdge(self.check, self.after, self.after.arguments),
            RegionEdge(self.check, None, self.results),
            RegionEdge(self.terminator, self.before, self.before.arguments),
        ]

    def verify(self) -> None:
        if not isinstance(self.before.entry.last, Condition) or not self.check.operands:
            raise self.error("expects the 'before' region to terminate with 'scf.condition'")
        if not isinstance(self.after.entry.last, Yield):
            raise self.error("expects the 'after' region to terminate with 'scf.yield'")
        carried, passed = self.before.entry.argument_types, types_of(self.check.values)
        expect_types(self, "the initial values", self.operand_types, carried)
        expect_types(self, "the yielded values", self.terminator.operand_types, carried)
        expect_types(self, "the condition's values", passed, self.result_types)
        expect_types(self, "the arguments of the 'after' region", self.after.entry.argument_types, passed)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        assignments = reader.read_assignments() if reader.peek("(") else []
        reader.expect(":")
        signature = reader.read_function_type()
        inits = reader.resolve_all([init for _, init in assignments], signature.inputs)
        arguments = [NamedArgument(name, init.type) for (name, _), init in zip(assignments, inits, strict=True)]
        before = reader.read_region(arguments)
        reader.expect("do")
        after = reader.read_region()
        attributes = reader.accept_attributes(keyword=True)
        return cls(inits, outputs=signature.results, before=before, after=after, attributes=attributes)

    def write(self, printer: Printer) -> str:
        text = f" {printer.assignments(self.before.arguments, self.inits)}" if self.inits else ""
        text += f" : {spell_signature(self.operand_types, self.result_types)}"
        text += f" {printer.region(self.before, arguments=False)} do {printer.region(self.after)}"
        return text + printer.attributes(self, keyword=True)
