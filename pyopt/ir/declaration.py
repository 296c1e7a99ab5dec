"""An op's fields gathered from its class: where each lies in the op, and how to build one from them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from pyopt.ir.attributes import NO_ATTRIBUTES, Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.declared_checks import SEGMENT_SIZES, check_inputs, check_types, spread
from pyopt.ir.field_properties import install_properties, listed, stored_form
from pyopt.ir.fields import AttributeField, Field, RegionField, SuccessorField, ValueField
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.traits import ImplicitTerminator, NoEffects, Pure, RecursiveEffects, SegmentedOperands, TypeRule
from pyopt.ir.types import Type, i32
from pyopt.support.diagnostics import CompileError

if TYPE_CHECKING:
    from pyopt.ir.effects import Effect
    from pyopt.ir.operation import Op
    from pyopt.support.source import Location

# What decides the result types of an op without regions: its attributes, and the types given for each field.
_Request = tuple[object, ...]


class Declaration:
    def __init__(self, kind: type[Op]) -> None:
        self.kind = kind
        self.fields: dict[str, Field] = {}
        for base in reversed(kind.__bases__):
            self.fields |= base.declaration.fields if hasattr(base, "declaration") else {}
        own = {name: field for name, field in vars(kind).items() if isinstance(field, Field)}
        self.fields |= own
        for name, field in own.items():
            field.name = name
        self.operands: list[ValueField] = []
        self.results: list[ValueField] = []
        self.attributes: list[AttributeField] = []
        self.regions: list[RegionField] = []
        self.successors: list[SuccessorField] = []
        for field in self.fields.values():
            if isinstance(field, ValueField):
                (self.results if field.is_result else self.operands).append(field)
            elif isinstance(field, AttributeField):
                self.attributes.append(field)
            elif isinstance(field, RegionField):
                self.regions.append(field)
            elif isinstance(field, SuccessorField):
                self.successors.append(field)
        self._built: dict[_Request, tuple[Type, ...]] = {}
        if own or (len(kind.__bases__) > 1 and not self._inherits_properties()):
            install_properties(self)

    def _inherits_properties(self) -> bool:
        """Whether the class shows just the fields of its first base, and through that one's properties."""
        first = self.kind.__bases__[0]
        if not hasattr(first, "declaration") or [*first.declaration.fields.items()] != [*self.fields.items()]:
            return False
        return all(getattr(self.kind, name) is getattr(first, name) for name in self.fields)

    @cached_property
    def has_segments(self) -> bool:
        """Whether `operand_segments` is needed to tell the operand fields apart."""
        return sum(field.arity != "one" for field in self.operands) > 1 or SegmentedOperands in self.kind.traits

    @cached_property
    def stores_segments(self) -> bool:
        return self.has_segments and not self.overrides("operand_segments")

    @cached_property
    def attribute_keys(self) -> dict[str, AttributeField | None]:
        keys: dict[str, AttributeField | None] = {field.key: field for field in self.attributes}
        return keys | {SEGMENT_SIZES: None} if self.stores_segments else keys

    @cached_property
    def type_rules(self) -> list[TypeRule]:
        return [trait for trait in self.kind.traits if isinstance(trait, TypeRule)]

    @cached_property
    def implicit_terminator(self) -> ImplicitTerminator | None:
        return next((trait for trait in self.kind.traits if isinstance(trait, ImplicitTerminator)), None)

    @cached_property
    def _overridden(self) -> set[str]:
        return {name for base in self.kind.__mro__[:-2] for name in vars(base)}  # below `Op` and `object`

    def overrides(self, method: str) -> bool:
        return method in self._overridden

    # Finding a field in an op.

    def stored_segments(self, op: Op) -> Sequence[int]:
        sizes = op.attributes.get(SEGMENT_SIZES) if self.has_segments else None
        return sizes.values if isinstance(sizes, DenseArrayAttr) else spread(self.operands, len(op.operands))

    def values(self, op: Op, field: ValueField) -> tuple[Value, ...]:
        """The operands or results of a field, as a tuple whatever its arity."""
        found = getattr(op, field.name)
        return tuple(found) if field.arity == "many" else (found,) if found else ()

    def effects(self, op: Op) -> Sequence[tuple[Effect, Value | None]] | None:
        if Pure in op.traits or NoEffects in op.traits or RecursiveEffects in op.traits:
            return ()
        found: list[tuple[Effect, Value | None]] = []
        for field, effect in self._fields_with_effects:
            for value in self.values(op, field):
                found.append((effect, value))
        return found if self._fields_with_effects else None

    @cached_property
    def fixed_effects(self) -> frozenset[Effect] | None:
        """The kinds of effect that every op of the class has by itself. `None` if each op must be asked."""
        if self.overrides("effects"):
            return None
        if not self.kind.traits.keys().isdisjoint((Pure, NoEffects, RecursiveEffects)):
            return frozenset()
        fields = self._fields_with_effects
        is_fixed = fields and all(field.arity == "one" for field, _ in fields)
        return frozenset(effect for _, effect in fields) if is_fixed else None

    @cached_property
    def _fields_with_effects(self) -> list[tuple[ValueField, Effect]]:
        return [(field, field.effect) for field in self.operands + self.results if field.effect]

    def takes_types_of(self, op: Op) -> bool:
        """Whether the operands and results meet the declared constraints."""
        try:
            check_types(op)
        except CompileError:
            return False
        return True

    def forwarding_field(self, successor: int) -> str | None:
        return self.successors[successor].operands if successor < len(self.successors) else None

    # Building.

    def build(
        self, op: Op, positional: Sequence[Any], given: dict[str, Any], extra: DictAttr, location: Location
    ) -> None:
        if len(positional) > len(self.operands) or not given.keys() <= self.fields.keys():
            raise TypeError(f"the fields of {op.name} are: {', '.join(self.fields)}")
        given.update(zip(self._operand_names, positional, strict=False))
        operands: list[Value] = []
        sizes = []
        for operand in self.operands:
            operands += (values := listed(operand, given.get(operand.name)))
            sizes.append(len(values))
        attributes = extra.to_dict()
        for field in self.attributes:
            value = given.get(field.name)
            if value is not None and (encoded := stored_form(field, value)):
                attributes[field.key] = encoded
        regions: list[Region] = []
        for declared in self.regions:
            regions += listed(declared, given.get(declared.name)) or [Region()] * (declared.arity == "one")
        successors: list[Block] = []
        for target in self.successors:
            successors += listed(target, given.get(target.name))
        try:
            self.assemble(op, operands, sizes, attributes, regions, successors, location)
        except AttributeError:  # looking only now keeps building free of cost
            if wrong := [value for value in operands if not isinstance(value, Value)]:
                hint = "a builder's value(op) or constant(number, type) gives one"
                raise TypeError(f"an operand of {op.name} must be a Value, unlike {wrong[0]!r}; {hint}") from None
            raise
        if self.results:
            self._build_results(op, given, sizes)

    @cached_property
    def _operand_names(self) -> list[str]:
        return [field.name for field in self.operands]

    def _build_results(self, op: Op, given: Mapping[str, Any], sizes: Sequence[int]) -> None:
        """Types that aren't given are inferred once for each kind of request."""
        types: dict[str, Sequence[Type]] = {}
        for field in self.results:
            if field.name in given:
                types[field.name] = listed(field, given[field.name])
        if len(types) == len(self.results):
            op.set_result_types(chain(*types.values()))
        elif (request := (op.attributes, *types.items(), *sizes, types_of(op.operands))) in self._built:
            op.set_result_types(self._built[request])
        else:
            operand_types = iter(op.operand_types)
            for name, size in zip(self._operand_names, sizes, strict=True):
                types[name] = tuple(islice(operand_types, size))
            self.complete_types(types, {}, op.location)
            self.add_results(op, types)
            if not (op.regions or op.successors):
                self._built[request] = op.result_types

    def assemble(
        self,
        op: Op,
        operands: Sequence[Value],
        sizes: Sequence[int],
        attributes: dict[str, Attribute],
        regions: Sequence[Region],
        successors: Sequence[Block],
        location: Location,
    ) -> None:
        """Fills in a blank op. `sizes` says how many of the operands each field has."""
        if self.stores_segments:
            attributes[SEGMENT_SIZES] = DenseArrayAttr(tuple(sizes), i32)
        kept = DictAttr.of(attributes) if attributes else NO_ATTRIBUTES
        op.assemble(tuple(operands), kept, tuple(regions), tuple(successors), location)

    def complete_types(self, types: dict[str, Sequence[Type]], counts: Mapping[str, int], location: Location) -> None:
        """Adds to `types` what the constraints and traits imply. `counts` has the sizes of operand fields."""
        for field in self._fields_of_one_type:
            if field.name not in types and field.constraint.only:
                types[field.name] = [field.constraint.only] * counts.get(field.name, field.arity == "one")
        known = -1
        while known < len(types) < len(self.operands) + len(self.results):
            known = len(types)
            for rule in self.type_rules:
                try:
                    rule.infer(self, types, counts)
                except ValueError as reason:
                    raise CompileError(location, f"'{self.kind.name}' op {reason}") from None

    @cached_property
    def _fields_of_one_type(self) -> list[ValueField]:
        return [field for field in self.operands + self.results if field.constraint.only]

    def add_results(self, op: Op, types: Mapping[str, Sequence[Type]]) -> None:
        missing = [field for field in self.results if field.name not in types]
        if missing and self.overrides("infer_result_types"):
            check_inputs(op)
            if (inferred := op.infer_result_types()) is not None:
                op.set_result_types(inferred)
                return
        if any(field.arity == "one" for field in missing):
            raise TypeError(f"{op.name} needs the type of its result '{missing[0].name}'")
        op.set_result_types([type for field in self.results for type in types.get(field.name, ())])
