"""Parallel loops with affine bounds."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._common.atomic_kinds import AtomicKind, date_by_kind, kind_as_meant
from pyopt.dialects.affine.bound_map import BoundMap, InlineReader, check_operand_count, concatenate
from pyopt.dialects.affine.control import AffineHost, EndsInYield
from pyopt.dialects.affine.validity import check_operands
from pyopt.editions import Change, current_edition
from pyopt.editions.history import ARITH_MAXIMUMF
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.constraints import Index
from pyopt.ir.elements import DenseAttr
from pyopt.ir.fields import attribute, region, variadic_operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import AllocationScope, NeedsAffineScope, RecursiveEffects
from pyopt.ir.types import FloatType, IntegerType, Type, i32, i64, index
from pyopt.syntax.attributes.constraints import InstanceKind, IntegerKind, ListKind, MapKind
from pyopt.syntax.attributes.enums import read_case
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader

CHECKED_REDUCTIONS = Change("2023-10-01", "the reductions of affine.parallel must suit its result types")

_OLD_NAMES = {"maximumf": "maxf", "minimumf": "minf"}
_Groups = InstanceKind(DenseAttr, "i32 elements attribute", lambda dense: dense.type.element is i32)


class Parallel(
    AffineHost,
    LoopLike,
    name="affine.parallel",
    traits=(NeedsAffineScope, RecursiveEffects, AllocationScope, EndsInYield),
):
    """Runs its body for each point of a grid, in any order, and combines what the trips yield."""

    inputs = variadic_operand(Index)
    reductions = attribute(ListKind(AtomicKind))
    lower_map = attribute(MapKind, "lowerBoundsMap")
    lower_groups = attribute(_Groups, "lowerBoundsGroups")  # how many of the map's results bound each axis
    upper_map = attribute(MapKind, "upperBoundsMap")
    upper_groups = attribute(_Groups, "upperBoundsGroups")
    steps = attribute(ListKind(IntegerKind(i64, least=1)))
    outputs = variadic_result()
    body = region("one")

    is_parallel = True

    @property
    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments

    @property
    def lower(self) -> BoundMap:
        return BoundMap(self.lower_map, self.operands[: self.lower_map.inputs])

    @property
    def upper(self) -> BoundMap:
        return BoundMap(self.upper_map, self.operands[self.lower_map.inputs :])

    def set_bounds(self, lower: BoundMap, upper: BoundMap) -> None:
        self.lower_map, self.upper_map, self.inputs = lower.map, upper.map, lower.operands + upper.operands

    @property
    def lower_by_axis(self) -> list[BoundMap]:
        return _split(self.lower, self.lower_groups)

    @property
    def upper_by_axis(self) -> list[BoundMap]:
        return _split(self.upper, self.upper_groups)

    def verify(self) -> None:
        counts = {len(self.body.arguments), self.lower_groups.type.element_count, self.upper_groups.type.element_count}
        if counts != {len(self.steps)}:
            raise self.error("needs as many induction variables, lower bounds and upper bounds as steps")
        if any(argument.type is not index for argument in self.body.arguments):
            raise self.error("expects its induction variables to be of type 'index'")
        for bound, groups in ((self.lower_map, self.lower_groups), (self.upper_map, self.upper_groups)):
            if sum(groups.expanded()) != len(bound.results) or any(size < 1 for size in groups.expanded()):
                raise self.error("expects the groups of each bound to divide up its map's results")
        check_operand_count(self, self.operands, self.lower_map.inputs + self.upper_map.inputs, "maps")
        if len(self.reductions) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        if current_edition().has(CHECKED_REDUCTIONS) and not all(map(can_reduce, self.reductions, self.result_types)):
            raise self.error("result type cannot match reduction attribute")

    def verify_in_context(self) -> None:
        for map, operands in (self.lower, self.upper):
            check_operands(self, operands, map.dims)

    def modernize(self, reader: Reader) -> None:
        if isinstance(written := self.attributes.get("reductions"), ArrayAttr):
            for kind, type in zip(written.items, self.result_types, strict=False):
                date_by_kind(reader, kind, type, can_reduce)
            self.set_attribute("reductions", ArrayAttr(tuple(kind_as_meant(reader, kind) for kind in written.items)))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        variables = reader.read_list("(", reader.read_definition)
        reader.expect("=")
        lower, lower_groups = _read_bounds(reader, "max")
        reader.expect("to")
        upper, upper_groups = _read_bounds(reader, "min")
        steps = _read_steps(reader) if reader.accept("step") else [1] * len(variables)
        reductions = reader.read_list("(", lambda: _read_reduction(reader)) if reader.accept("reduce") else []
        return cls(
            lower.operands + upper.operands,
            reductions=reductions,
            lower_map=lower.map,
            lower_groups=lower_groups,
            upper_map=upper.map,
            upper_groups=upper_groups,
            steps=steps,
            outputs=reader.accept_arrow_types(),
            body=reader.read_region([NamedArgument(variable, index) for variable in variables]),
            attributes=reader.accept_attributes(),
        )

    def write(self, printer: Printer) -> str:
        lower = _spell_bounds(printer, self.lower_by_axis, "max")
        upper = _spell_bounds(printer, self.upper_by_axis, "min")
        text = f" ({printer.names(self.body.arguments)}) = ({lower}) to ({upper})"
        if any(step != 1 for step in self.steps):
            text += f" step ({', '.join(map(str, self.steps))})"
        if self.results:
            renamed = {} if printer.edition.has(ARITH_MAXIMUMF) else _OLD_NAMES
            reductions = ", ".join(f'"{renamed.get(name, name)}"' for name in self.reductions)
            text += f" reduce ({reductions}) -> ({printer.types(self.results)})"
        attributes = printer.attributes(self, self.declaration.attribute_keys)
        return f"{text} {printer.region(self.body, arguments=False)}{attributes}"


def can_reduce(reduction: str, type: Type) -> bool:
    if reduction in ("addf", "mulf", "maximumf", "minimumf"):
        return isinstance(type, FloatType)
    if reduction in ("addi", "muli", "andi", "ori"):
        return isinstance(type, IntegerType)
    if reduction in ("maxs", "mins", "maxu", "minu"):
        return isinstance(type, IntegerType) and type.signedness == reduction[-1]
    return reduction == "assign"


def _split(bound: BoundMap, groups: DenseAttr) -> list[BoundMap]:
    results = iter(bound.map.results)
    return [bound.with_results([next(results) for _ in range(size)]) for size in groups.expanded()]


def _read_bounds(reader: Reader, extremum: str) -> tuple[BoundMap, DenseAttr]:
    """`(0, max(%i, 4))`, as one map and the number of its results for each axis."""

    def read_axis() -> BoundMap:
        inline = InlineReader(reader)
        return inline.bind(reader.read_list("(", inline.read) if reader.accept(extremum) else [inline.read()])

    axes = reader.read_list("(", read_axis)
    return concatenate(axes), DenseAttr(TensorType((len(axes),), i32), tuple(len(axis.map.results) for axis in axes))


def _spell_bounds(printer: Printer, axes: Sequence[BoundMap], extremum: str) -> str:
    spelled = [axis.spell_inline(printer) for axis in axes]
    return ", ".join(parts[0] if len(parts) == 1 else f"{extremum}({', '.join(parts)})" for parts in spelled)


def _read_steps(reader: Reader) -> list[int]:
    steps = [step.constant for step in reader.read_list("(", InlineReader(reader).read)]
    if None in steps:
        raise reader.error("steps must be constant integers", reader.op_pos)
    return [step for step in steps if step is not None]


def _read_reduction(reader: Reader) -> str:
    word = read_case(reader, [*AtomicKind.numbers, *_OLD_NAMES.values()])
    for name, old_name in _OLD_NAMES.items():
        if word in (name, old_name):
            reader.saw(ARITH_MAXIMUMF, word == name)
            return name
    return word
