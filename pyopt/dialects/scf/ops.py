"""Counted loops and conditionals."""

from collections.abc import Sequence
from typing import Self

from pyopt.ir.constraints import I1, IntegerOrIndex
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import operand, optional_attribute, region, variadic_operand, variadic_result
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.interfaces.loops import CarryingLoop
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import (
    AllocationScope,
    HasParent,
    ImplicitTerminator,
    Pure,
    RecursiveEffects,
    SameTypes,
    Terminator,
)
from pyopt.ir.types import Type, index
from pyopt.syntax.attributes.constraints import UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader

EndsInYield = ImplicitTerminator("scf.yield")
_YIELDING = HasParent("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


class Yield(Op, name="scf.yield", traits=(Pure, Terminator, _YIELDING)):
    """Ends a region, and passes values to the next trip or to the op's results."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"


class For(
    CarryingLoop,
    name="scf.for",
    traits=(RecursiveEffects, AllocationScope, EndsInYield, SameTypes("lower", "upper", "step")),
):
    """Counts from `lower` up to `upper`, and carries values from one trip to the next."""

    lower = operand(IntegerOrIndex)
    upper = operand(IntegerOrIndex)
    step = operand(IntegerOrIndex)
    inits = variadic_operand()
    outputs = variadic_result()
    unsigned = optional_attribute(UnitKind, "unsignedCmp", default=False)
    body = region("one")

    @classmethod
    def build(cls, lower: Value, upper: Value, step: Value, inits: Sequence[Value] = ()) -> Self:
        """A loop whose body just yields what it was given."""
        body = Block([lower.type, *types_of(inits)])
        body.insert(Yield(body.arguments[1:]))
        return cls(lower, upper, step, inits, outputs=types_of(inits), body=Region(body))

    @property
    def induction_variable(self) -> Value:
        return self.body.blocks[0].arguments[0]

    @property
    def terminator(self) -> Op:
        return self.regions[0].blocks[0].terminator

    def verify(self) -> None:
        operands, arguments = self.operands, self.regions[0].blocks[0].arguments
        if len(operands) == 3 and len(arguments) == 1 and not self.results and arguments[0].type is operands[0].type:
            return  # it carries nothing, like most loops of a lowered model
        carried = types_of(self.results)
        expect_types(self, "the initial values", types_of(self.inits), carried)
        expect_types(self, "the body's arguments", types_of(arguments), (self.lower.type, *carried))

    def verify_regions(self) -> None:
        yielded = self.terminator.operands
        if yielded or self.results:
            expect_types(self, "the yielded values", types_of(yielded), types_of(self.results))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        unsigned = reader.accept("unsigned")
        variable = reader.read_definition()
        bounds = []
        for keyword in ("=", "to", "step"):
            reader.expect(keyword)
            bounds.append(reader.read_use())
        assignments = reader.read_assignments() if reader.accept("iter_args") else []
        types = reader.accept_arrow_types()
        inits = reader.resolve_all([init for _, init in assignments], types)
        counter = reader.read_type() if reader.accept(":") else index
        carried = [NamedArgument(name, type) for (name, _), type in zip(assignments, types, strict=True)]
        operands = reader.resolve_all(bounds, counter)
        body = reader.read_region([NamedArgument(variable, counter), *carried], final=True)
        return cls(*operands, inits, outputs=types, unsigned=unsigned, body=body, attributes=reader.accept_attributes())

    def write(self, printer: Printer) -> str:
        name, body = printer.name, self.body
        (counter, *carried), (lower, upper, step, *inits) = body.arguments, self.operands
        text = f"{' unsigned' * self.unsigned} {name(counter)} = {name(lower)} to {name(upper)} step {name(step)}"
        if inits:
            text += f" iter_args{printer.assignments(carried, inits)} -> ({printer.types(self.results)})"
        if lower.type is not index:
            text += f"  : {lower.type.text}"
        return f"{text} {printer.region(body, arguments=False)}{printer.attributes(self, ['unsignedCmp'])}"

    def is_speculatable(self) -> bool:
        """With a larger step, the counter may wrap around and never reach the bound."""
        return integer_of(self.step) == 1


class If(RegionBranch, name="scf.if", traits=(RecursiveEffects, EndsInYield)):
    """Runs one of two regions. The second may be empty if there are no results."""

    condition = operand(I1)
    outputs = variadic_result()
    then = region("one")
    otherwise = region("optional")
    syntax = "$condition `` custom<results>(type($outputs)) $then (`else` $otherwise^)? attr-dict"

    @classmethod
    def build(cls, condition: Value, types: Sequence[Type] = (), with_else: bool = False) -> Self:
        """A conditional whose blocks hold just a yield of nothing."""
        blocks = [Block() for _ in range(2 if types or with_else else 1)]
        for block in blocks:
            block.insert(Yield())
        return cls(condition, outputs=types, then=Region(blocks[0]), otherwise=Region(*blocks[1:]))

    @staticmethod
    def read_results(reader: Reader) -> list[Type]:
        return reader.accept_arrow_types()

    def write_results(self, printer: Printer) -> str:
        return f" -> ({printer.types(self.results)})" if self.results else ""

    def verify(self) -> None:
        if self.results and not self.otherwise.blocks:
            raise self.error("must have an else block if defining values")
        if self.then.arguments or self.otherwise.arguments:
            raise self.error("regions should have no arguments")

    def verify_regions(self) -> None:
        for block in self.then.blocks + self.otherwise.blocks:
            expect_types(self, "the yielded values", block.terminator.operand_types, self.result_types)
