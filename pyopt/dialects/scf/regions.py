"""Ops that run one of their regions once: `scf.execute_region` and `scf.index_switch`."""

from typing import Self

from pyopt.dialects.scf.ops import EndsInYield, Yield
from pyopt.ir.constraints import Index
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.fields import attribute, operand, optional_attribute, region, variadic_region, variadic_result
from pyopt.ir.graph import Region
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.traits import RecursiveEffects
from pyopt.ir.types import index, spell_results
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import I64ArrayKind, UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class ExecuteRegion(RegionBranch, name="scf.execute_region", traits=(RecursiveEffects,)):
    """Runs a region of any number of blocks, once."""

    outputs = variadic_result()
    no_inline = optional_attribute(UnitKind, default=False)
    body = region()

    @property
    def yields(self) -> list[Yield]:
        return [block.last for block in self.body.blocks if isinstance(block.last, Yield)]

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("region needs to have at least one block")
        if self.body.arguments:
            raise self.error("region cannot have any arguments")
        for terminator in self.yields:
            expect_types(self, "the yielded values", terminator.operand_types, self.result_types)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        types, no_inline = reader.accept_arrow_types(), reader.accept("no_inline")
        return cls(outputs=types, no_inline=no_inline, body=reader.read_region(), attributes=reader.accept_attributes())

    def write(self, printer: Printer) -> str:
        text = f" -> {spell_results(self.result_types)}" if self.results else ""
        text += " no_inline" * self.no_inline
        return f"{text} {printer.region(self.body)}{printer.attributes(self, ['no_inline'])}"


class IndexSwitch(RegionBranch, name="scf.index_switch", traits=(RecursiveEffects, EndsInYield)):
    """Runs the region of the case that equals an index, or else the default region."""

    selector = operand(Index)
    cases = attribute(I64ArrayKind)
    outputs = variadic_result()
    default = region("one")
    branches = variadic_region("one")

    def region_for(self, number: int) -> Region:
        return self.branches[self.cases.index(number)] if number in self.cases else self.default

    def verify(self) -> None:
        if len(self.cases) != len(self.branches):
            found = f"{plural(len(self.branches), 'case region')} but {plural(len(self.cases), 'case value')}"
            raise self.error(f"has {found}")
        seen: set[int] = set()
        for case in self.cases:
            if case in seen:
                raise self.error(f"has duplicate case value: {case}")
            seen.add(case)
        for branch in self.regions:
            if branch.arguments:
                raise self.error("regions should have no arguments")
            if isinstance(terminator := branch.entry.last, Yield):
                expect_types(self, "the yielded values", terminator.operand_types, self.result_types)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        selector = reader.resolve(reader.read_use(), index)
        attributes = reader.accept_attributes()
        types = reader.read_types() if reader.accept("->") else []
        cases, branches = [], []
        while reader.accept("case"):
            cases.append(reader.read_integer())
            branches.append(reader.read_region())
        reader.expect("default")
        default = reader.read_region()
        return cls(selector, cases=cases, outputs=types, default=default, branches=branches, attributes=attributes)

    def write(self, printer: Printer) -> str:
        text = f" {printer.name(self.selector)}{printer.attributes(self, ['cases'])}"
        text += f" -> {printer.types(self.results)} " if self.results else " "
        for case, branch in zip(self.cases, self.branches, strict=True):
            text += f"{printer.newline()}case {case} {printer.region(branch, terminator=True)}"
        return f"{text}{printer.newline()}default {printer.region(self.default)}"
