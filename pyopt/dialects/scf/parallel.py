"""Parallel loops and their reductions."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.scf.ops import Yield
from pyopt.editions import Change
from pyopt.editions.history import QUIET_ENTRY_BLOCKS
from pyopt.ir.attributes import Attribute, DictAttr
from pyopt.ir.constraints import Index
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import operand, region, variadic_operand, variadic_region, variadic_result
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import AllocationScope, HasParent, ImplicitTerminator, Pure, RecursiveEffects, Terminator
from pyopt.ir.types import index, spell_results
from pyopt.support.diagnostics import plural
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader
from pyopt.syntax.reading.scopes import Use

# Before this, each reduction was an op of its own anywhere in the body, which ended in `scf.yield`.
REDUCE_TERMINATOR = Change("2023-12-20", "scf.reduce ends an scf.parallel")

_EndsInReduce = ImplicitTerminator("scf.reduce")  # no trait of the loop, since it is always printed


class ReduceReturn(Op, name="scf.reduce.return", traits=(Pure, Terminator, HasParent("scf.reduce"))):
    """Gives the combination of a reduction's two arguments."""

    value = operand()
    syntax = "$value attr-dict `:` type($value)"

    def verify_in_context(self) -> None:
        if self.block.arguments and self.value.type is not (expected := self.block.arguments[0].type):
            raise self.error(f"must have type '{expected}' (the type of the reduction inputs)")


class Reduce(InliningHost, name="scf.reduce", traits=(Terminator, RecursiveEffects, HasParent("scf.parallel"))):
    """Ends a parallel loop's body, and says how each of its operands is combined with those of other trips."""

    values = variadic_operand()
    reductions = variadic_region("one")
    syntax = "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict"
    older_syntax = {REDUCE_TERMINATOR: "`(` $values `)` attr-dict `:` type($values) $reductions"}

    def verify(self) -> None:
        if len(self.reductions) != len(self.values):
            raise self.error(f"expects one region for each operand, but has {len(self.reductions)}")

    def verify_regions(self) -> None:
        for value, reduction in zip(self.values, self.reductions, strict=True):
            expect_types(self, "a reduction's arguments", reduction.entry.argument_types, [value.type] * 2)
            if not isinstance(reduction.entry.terminator, ReduceReturn):
                raise self.error("reduction bodies must be terminated with an 'scf.reduce.return' op")

    def write_as_other_ops(self, printer: Printer) -> str | None:
        if printer.edition.has(REDUCE_TERMINATOR):
            return None
        lines, gap = [], "" if printer.edition.has(QUIET_ENTRY_BLOCKS) else " "
        for value, reduction in zip(self.values, self.reductions, strict=True):
            name, type, body = printer.name(value), value.type.text, printer.region(reduction)
            if printer.options.generic:
                lines.append(f'"scf.reduce"({name}) ({gap}{body}){printer.attributes(self)} : ({type}) -> ()')
            else:
                lines.append(f"scf.reduce({name}){printer.attributes(self)}  : {type} {body}")
        lines.append('"scf.yield"() : () -> ()' if printer.options.generic else "scf.yield")
        return printer.newline().join(lines)


class Parallel(LoopLike, name="scf.parallel", traits=(RecursiveEffects, AllocationScope)):
    """Runs its body for each point of a grid, in any order or at once."""

    lower = variadic_operand(Index)
    upper = variadic_operand(Index)
    step = variadic_operand(Index)
    inits = variadic_operand()
    outputs = variadic_result()
    body = region("one")

    is_parallel = True

    @classmethod
    def build(cls, lower: Sequence[Value], upper: Sequence[Value], step: Sequence[Value]) -> Self:
        """A loop without reductions, whose body holds just its terminator."""
        body = Block([index] * len(step))
        body.insert(Reduce())
        return cls(lower, upper, step, body=Region(body))

    @property
    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments

    @property
    def terminator(self) -> Op:
        return self.body.entry.terminator

    def verify(self) -> None:
        if not self.step:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        if not len(self.lower) == len(self.upper) == len(self.step):
            raise self.error("expects as many lower bounds and upper bounds as steps")
        if any(step is not None and step <= 0 for step in map(integer_of, self.step)):
            raise self.error("constant step operand must be positive")
        expect_types(self, "the induction variables", self.body.entry.argument_types, types_of(self.step))
        reduce = self.body.entry.last
        if not isinstance(reduce, Reduce):
            raise self.error("expects body to terminate with 'scf.reduce'")
        if len(reduce.values) != len(self.results):
            results, reductions = plural(len(self.results), "result"), plural(len(reduce.values), "reduction")
            raise self.error(f"has {results}, but {reductions}")
        expect_types(reduce, "the reduced values", reduce.operand_types, self.result_types)
        expect_types(self, "the initial values", types_of(self.inits), self.result_types)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        variables = reader.read_list("(", reader.read_definition)
        bounds = [_read_bounds(reader, keyword, variables) for keyword in ("=", "to", "step")]
        init_uses = reader.read_list("(", reader.read_use) if reader.accept("init") else []
        types = reader.accept_arrow_types()
        inits = reader.resolve_all(init_uses, types)
        body = reader.read_region([NamedArgument(variable, index) for variable in variables])
        _EndsInReduce.ensure(body.blocks[-1] if body.blocks else body.insert(Block()), reader.location(reader.op_pos))
        loop = cls(*bounds, inits, outputs=types, body=body, attributes=reader.accept_attributes())
        loop.modernize(reader)
        return loop

    def modernize(self, reader: Reader) -> None:
        """Gathers the separate reductions and the `scf.yield` of older text into one terminator."""
        if len(self.regions) != 1 or len(self.body.blocks) != 1:
            return
        block = self.body.entry
        reductions = [op for op in block if isinstance(op, Reduce) and op.values]
        last = block.last
        if not isinstance(last, Yield | Reduce) or (isinstance(last, Yield) and last.operands):
            return
        if isinstance(last, Reduce) and reductions in ([], [last]):
            return
        reader.saw(REDUCE_TERMINATOR, False, reader.op_pos)
        values = [value for op in reductions for value in op.values]
        regions = [reduction.take() for op in reductions for reduction in op.reductions]
        merged = list(dict.fromkeys([*reductions, last]))
        attributes = _joint_attributes(merged)
        for op in merged:
            op.erase()
        block.insert(Reduce(values, reductions=regions, attributes=attributes, location=merged[0].location))

    def write(self, printer: Printer) -> str:
        names = printer.names
        text = f" ({names(self.induction_variables)}) = ({names(self.lower)})"
        text += f" to ({names(self.upper)}) step ({names(self.step)})"
        if self.results:
            text += f" init ({names(self.inits)}) -> {spell_results(self.result_types)}"
        return f"{text} {printer.region(self.body, arguments=False)}{printer.attributes(self)}"


def _joint_attributes(ops: Sequence[Op]) -> DictAttr:
    joint: dict[str, Attribute] = {}
    for op in ops:
        for key, value in op.attributes.entries:
            if joint.setdefault(key, value) is not value:
                raise op.error(f"has another '{key}' than an earlier reduction, but a loop's reductions are one op now")
    return DictAttr.of(joint)


def _read_bounds(reader: Reader, keyword: str, variables: Sequence[Use]) -> list[Value]:
    reader.expect(keyword)
    return reader.resolve_all(reader.read_list("(", reader.read_use), [index] * len(variables))
