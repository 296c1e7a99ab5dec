"""Parallel loops whose trips write parts of shared tensors."""

from collections.abc import Sequence
from typing import Self

from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import attribute, optional_attribute, region, variadic_operand, variadic_result
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import (
    AllocationScope,
    GraphRegions,
    HasParent,
    ImplicitTerminator,
    NoTerminator,
    Pure,
    RecursiveEffects,
    Terminator,
)
from pyopt.ir.types import index
from pyopt.support.diagnostics import plural
from pyopt.support.source import Location
from pyopt.syntax.attributes.constraints import AnyKind, ListKind, OffsetsKind
from pyopt.syntax.index_lists import read_mixed, spell_mixed
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader

_STATIC_BOUNDS = ("staticLowerBound", "staticUpperBound", "staticStep")


class InParallel(
    Op,
    name="scf.forall.in_parallel",
    traits=(Pure, Terminator, GraphRegions, NoTerminator, HasParent("scf.forall")),
):
    """Ends an `scf.forall`, and holds the ops that write a trip's part of each shared tensor."""

    body = region("one")
    syntax = "$body attr-dict"

    def verify_regions(self) -> None:
        for op in self.body.entry:
            if op.name != "tensor.parallel_insert_slice":
                raise self.error(f"expected only 'tensor.parallel_insert_slice' ops, but found '{op.name}'")
            destination = op.operands[1]
            if destination.owner is not self.block:
                raise op.error("may only insert into an output block argument")


class _EndsInParallel(ImplicitTerminator):
    def ensure(self, block: Block, location: Location) -> None:
        if not (block.last and block.last.has(Terminator)):
            block.insert(InParallel(body=Region(Block()), location=location))


class Forall(
    LoopLike,
    DestinationStyle,
    name="scf.forall",
    traits=(RecursiveEffects, AllocationScope, _EndsInParallel(InParallel.name)),
):
    """Runs its body for each point of a grid at once; `mapping` names the processors of each dimension."""

    dynamic_lower = variadic_operand(Index)
    dynamic_upper = variadic_operand(Index)
    dynamic_step = variadic_operand(Index)
    inits = variadic_operand(RankedTensor)
    static_lower = attribute(OffsetsKind, "staticLowerBound")
    static_upper = attribute(OffsetsKind, "staticUpperBound")
    static_step = attribute(OffsetsKind, "staticStep")
    mapping = optional_attribute(ListKind(AnyKind))
    outputs = variadic_result()
    body = region("one")

    is_parallel = True

    @property
    def destination_positions(self) -> Sequence[int]:
        return range(len(self.operands) - len(self.results), len(self.operands))

    @classmethod
    def build(
        cls,
        lower: Sequence[StaticOrDynamic],
        upper: Sequence[StaticOrDynamic],
        step: Sequence[StaticOrDynamic],
        inits: Sequence[Value] = (),
    ) -> Self:
        """A loop whose body holds just an empty terminator."""
        body = Block([*[index] * len(step), *types_of(inits)])
        body.insert(InParallel(body=Region(Block())))
        loop = cls(inits=inits, outputs=types_of(inits), body=Region(body))
        loop.set_bounds(lower, upper, step)
        return loop

    def set_bounds(
        self, lower: Sequence[StaticOrDynamic], upper: Sequence[StaticOrDynamic], step: Sequence[StaticOrDynamic]
    ) -> None:
        dynamic_lower, self.static_lower = split_mixed(lower)
        dynamic_upper, self.static_upper = split_mixed(upper)
        dynamic_step, self.static_step = split_mixed(step)
        self.dynamic_lower, self.dynamic_upper = tuple(dynamic_lower), tuple(dynamic_upper)
        self.dynamic_step = tuple(dynamic_step)

    @property
    def lower(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_lower, self.static_lower)

    @property
    def upper(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_upper, self.static_upper)

    @property
    def step(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_step, self.static_step)

    @property
    def rank(self) -> int:
        return len(self.static_step)

    @property
    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments[: self.rank]

    @property
    def shared(self) -> Sequence[Value]:
        """The tensors that the trips write to, as the body sees them."""
        return self.body.arguments[self.rank :]

    @property
    def terminator(self) -> Op:
        return self.body.entry.terminator

    @property
    def writes(self) -> list[Op]:
        """The `tensor.parallel_insert_slice` ops in the terminator."""
        return self.terminator.regions[0].entry.ops

    def _bounds(self) -> list[tuple[tuple[Value, ...], tuple[int | None, ...]]]:
        return [
            (self.dynamic_lower, self.static_lower),
            (self.dynamic_upper, self.static_upper),
            (self.dynamic_step, self.static_step),
        ]

    def verify(self) -> None:
        for key, (values, numbers) in zip(_STATIC_BOUNDS, self._bounds(), strict=True):
            if len(numbers) != self.rank or len(values) != numbers.count(None):
                raise self.error(f"expects '{key}' to have {plural(self.rank, 'value')}, with an operand for each gap")
        expect_types(self, "the shared outputs", types_of(self.inits), self.result_types)
        expected = [*[index] * self.rank, *self.result_types]
        expect_types(self, "the body's arguments", self.body.entry.argument_types, expected)
        if self.mapping and sum(not _is_mask(entry) for entry in self.mapping) != self.rank:
            raise self.error("mapping attribute size must match op rank")
        if any(entry.is_builtin for entry in self.mapping or ()):
            raise self.error("attribute 'mapping' failed to satisfy constraint: device mapping array attribute")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        variables = reader.read_list("(", reader.read_definition)
        rank = len(variables)
        if reader.peek("in"):
            bounds: list[Sequence[StaticOrDynamic]] = [[0] * rank, _read_bounds(reader, "in"), [1] * rank]
        else:
            bounds = [_read_bounds(reader, keyword) for keyword in ("=", "to", "step")]
        assignments = reader.read_assignments() if reader.accept("shared_outs") else []
        types = reader.accept_arrow_types() if assignments else []
        inits = reader.resolve_all([init for _, init in assignments], types)
        arguments = [NamedArgument(variable, index) for variable in variables]
        arguments += [NamedArgument(name, type) for (name, _), type in zip(assignments, types, strict=True)]
        body = reader.read_region(arguments)
        loop = cls(inits=inits, outputs=types, body=body, attributes=reader.accept_attributes())
        loop.set_bounds(*bounds)
        return loop

    def write(self, printer: Printer) -> str:
        lower, upper, step = [spell_mixed(printer, values, numbers, "(") for values, numbers in self._bounds()]
        is_normalized = set(map(integer_of, self.lower)) <= {0} and set(map(integer_of, self.step)) <= {1}
        text = f" ({printer.names(self.induction_variables)})"
        text += f" in {upper}" if is_normalized else f" = {lower} to {upper} step {step}"
        if self.results:
            text += f" shared_outs{printer.assignments(self.shared, self.inits)} -> ({printer.types(self.results)})"
        body = printer.region(self.body, arguments=False, terminator=bool(self.results))
        return f"{text} {body}{printer.attributes(self, _STATIC_BOUNDS)}"


def _is_mask(entry: Attribute) -> bool:
    """Whether a mapping's entry says which processors take part, rather than standing for a dimension."""
    return str(entry).startswith("#gpu.mask")


def _read_bounds(reader: Reader, keyword: str) -> list[StaticOrDynamic]:
    reader.expect(keyword)
    return [item if isinstance(item, int) else reader.resolve(item, index) for item in read_mixed(reader, "(")]
