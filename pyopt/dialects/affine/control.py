"""Loops with affine bounds, and conditionals on integer sets."""

from collections.abc import Iterable
from typing import Any, Self

from pyopt.dialects.affine.bound_map import BoundMap, check_operand_count, read_operand_lists, spell_operand_lists
from pyopt.dialects.affine.validity import check_operands
from pyopt.editions import Change, Edition
from pyopt.ir.affine_expr import AffineSymbol
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.ir.attributes import NO_ATTRIBUTES, Attribute, DenseArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.constraints import Index
from pyopt.ir.declared_checks import SEGMENT_SIZES, expect_types
from pyopt.ir.effects import has_no_effects
from pyopt.ir.fields import attribute, region, variadic_operand, variadic_result
from pyopt.ir.graph import Region, Value, types_of
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.loops import CarryingLoop
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import (
    AllocationScope,
    HasParent,
    ImplicitTerminator,
    NeedsAffineScope,
    Pure,
    RecursiveEffects,
    Terminator,
)
from pyopt.ir.types import Type, i32, index, spell_results
from pyopt.syntax.attributes.constraints import IntegerKind, MapKind, SetKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader

BOUND_FIELDS = Change("2023-09-27", "affine.for names its maps in camel case, and counts their operands")

EndsInYield = ImplicitTerminator("affine.yield")
_ONE_SYMBOL = AffineMap(0, 1, (AffineSymbol(0),))


class Yield(
    Op, name="affine.yield", traits=(Pure, Terminator, HasParent("affine.for", "affine.if", "affine.parallel"))
):
    """Ends a region, and passes values to the next trip or to the op's results."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify_in_context(self) -> None:
        assert self.parent_op
        expect_types(self, "the yielded values", self.operand_types, self.parent_op.result_types)


class AffineHost(InliningHost):
    """The regions of affine ops take only the inlined code that affine analyses can still follow."""

    def accepts_inlined(self, body: Region) -> bool:
        return all(not op.regions and (op.has(NeedsAffineScope) or has_no_effects(op)) for op in body.entry)


class For(
    AffineHost,
    CarryingLoop,
    name="affine.for",
    traits=(NeedsAffineScope, RecursiveEffects, AllocationScope, EndsInYield),
):
    """Counts from the greatest result of one map up to the least of another, and carries values along."""

    lower_operands = variadic_operand(Index)
    upper_operands = variadic_operand(Index)
    inits = variadic_operand()
    lower_map = attribute(MapKind, "lowerBoundMap", was=(BOUND_FIELDS, "lower_bound"))
    upper_map = attribute(MapKind, "upperBoundMap", was=(BOUND_FIELDS, "upper_bound"))
    step = attribute(IntegerKind(index, least=1))
    outputs = variadic_result()
    body = region("one")

    @classmethod
    def create(
        cls,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attributes: DictAttr = NO_ATTRIBUTES,
        *rest: Any,
        **named: Any,
    ) -> Self:
        """Older generic text leaves it to the maps to say which operands are whose."""
        operands = tuple(operands)
        lower, upper = attributes.get("lowerBoundMap"), attributes.get("upperBoundMap")
        if SEGMENT_SIZES not in attributes and isinstance(lower, AffineMap) and isinstance(upper, AffineMap):
            sizes = lower.inputs, upper.inputs, len(operands) - lower.inputs - upper.inputs
            attributes = attributes.set(SEGMENT_SIZES, DenseArrayAttr(sizes, i32))
        return super().create(operands, result_types, attributes, *rest, **named)

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        if not edition.has(BOUND_FIELDS):
            attributes.pop(SEGMENT_SIZES, None)

    @property
    def lower(self) -> BoundMap:
        return BoundMap(self.lower_map, self.lower_operands)

    @property
    def upper(self) -> BoundMap:
        return BoundMap(self.upper_map, self.upper_operands)

    def set_bounds(self, lower: BoundMap, upper: BoundMap) -> None:
        self.lower_map, self.lower_operands = lower
        self.upper_map, self.upper_operands = upper

    @property
    def induction_variable(self) -> Value:
        return self.body.arguments[0]

    @property
    def trip_count(self) -> int | None:
        lower, upper = self.lower.constant, self.upper.constant
        return None if lower is None or upper is None else max(0, -((lower - upper) // self.step))

    def verify_regions(self) -> None:
        expect_types(self, "the initial values", types_of(self.inits), self.result_types)
        expect_types(self, "the body's arguments", self.body.entry.argument_types, [index, *self.result_types])
        for what, (map, operands) in (("lower bound", self.lower), ("upper bound", self.upper)):
            check_operand_count(self, operands, map.inputs, what)
            check_operands(self, operands, map.dims)
            if not map.results:
                raise self.error(f"expected {what} map to have at least one result")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        variable = NamedArgument(reader.read_definition(), index, location=reader.accept_location())
        reader.expect("=")
        lower = _read_bound(reader, "max")
        reader.expect("to")
        upper = _read_bound(reader, "min")
        step = reader.read_integer() if reader.accept("step") else 1
        assignments = reader.read_assignments() if reader.accept("iter_args") else []
        types = reader.accept_arrow_types()
        inits = reader.resolve_all([init for _, init in assignments], types)
        carried = [NamedArgument(name, type) for (name, _), type in zip(assignments, types, strict=True)]
        return cls(
            lower.operands,
            upper.operands,
            inits,
            lower_map=lower.map,
            upper_map=upper.map,
            step=step,
            outputs=types,
            body=reader.read_region([variable, *carried]),
            attributes=reader.accept_attributes(),
        )

    def write(self, printer: Printer) -> str:
        lower, upper = _spell_bound(printer, self.lower, "max"), _spell_bound(printer, self.upper, "min")
        variable = self.induction_variable
        text = f" {printer.name(variable)}{printer.argument_location(variable)} = {lower} to {upper}"
        if self.step != 1:
            text += f" step {self.step}"
        if self.results:
            text += f" iter_args{printer.assignments(self.carried, self.inits)} -> ({printer.types(self.results)})"
        attributes = printer.attributes(self, self.declaration.attribute_keys)
        return f"{text} {printer.region(self.body, arguments=False)}{attributes}"

    def is_speculatable(self) -> bool:
        return self.step == 1 and self.lower_map.is_always_defined and self.upper_map.is_always_defined


def _read_bound(reader: Reader, extremum: str) -> BoundMap:
    """A value, an integer, or a map with its operands. A map with several results follows the word `extremum`."""
    is_announced = reader.accept(extremum)
    if reader.peek("%"):
        return BoundMap(_ONE_SYMBOL, (reader.resolve(reader.read_use(), index),))
    start, bound = reader.pos, reader.read_attribute(index)
    if isinstance(bound, IntegerAttr):
        return BoundMap.of([bound.value])
    if not isinstance(bound, AffineMap):
        raise reader.error("expected a value, an integer or an affine map as a loop bound", start)
    if len(bound.results) > 1 and not is_announced:
        raise reader.error(f"a loop bound with multiple results requires the '{extremum}' prefix", start)
    return BoundMap(bound, read_operand_lists(reader, bound.dims))


def _spell_bound(printer: Printer, bound: BoundMap, extremum: str) -> str:
    if bound.constant is not None and not bound.operands:
        return str(bound.constant)
    if bound.map is _ONE_SYMBOL:
        return printer.name(bound.operands[0])
    prefix = f"{extremum} " if len(bound.map.results) > 1 else ""
    return prefix + bound.map.text + spell_operand_lists(printer, bound.operands, bound.map.dims)


class If(AffineHost, RegionBranch, name="affine.if", traits=(NeedsAffineScope, RecursiveEffects, EndsInYield)):
    """Runs its first region if its operands lie in an integer set, and otherwise the second, if any."""

    inputs = variadic_operand()
    condition = attribute(SetKind)
    outputs = variadic_result()
    then = region("one")
    otherwise = region("optional")
    newer_properties = {Change("2024-10-22", "the condition of affine.if as a property"): ("condition",)}

    @property
    def constraints(self) -> BoundMap:
        return BoundMap(self.condition.as_map, self.operands)

    def verify(self) -> None:
        if self.then.arguments or self.otherwise.arguments:
            raise self.error("regions should have no arguments")
        if self.results and not self.otherwise.blocks:
            raise self.error("must have an else block if defining values")
        check_operand_count(self, self.operands, self.condition.inputs, "integer set")

    def verify_in_context(self) -> None:
        check_operands(self, self.operands, self.condition.dims)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        condition = reader.read_attribute_of(IntegerSet, "an integer set")
        inputs = read_operand_lists(reader, condition.dims)
        types, then = reader.accept_arrow_types(), reader.read_region()
        otherwise = reader.read_region() if reader.accept("else") else Region()
        attributes = reader.accept_attributes()
        return cls(inputs, condition=condition, outputs=types, then=then, otherwise=otherwise, attributes=attributes)

    def write(self, printer: Printer) -> str:
        text = f" {self.condition.text}{spell_operand_lists(printer, self.operands, self.condition.dims)}"
        if self.results:
            text += f" -> {spell_results(self.result_types)}"
        text += f" {printer.region(self.then)}"
        if self.otherwise.blocks:
            text += f" else {printer.region(self.otherwise)}"
        return text + printer.attributes(self, ["condition"])

    def is_speculatable(self) -> bool:
        return self.condition.as_map.is_always_defined
