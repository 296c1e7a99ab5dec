"""Ops that make handles from handles: they go to an op's neighbours, or split, merge and count lists."""

from collections.abc import Sequence

from pyopt.dialects.transform.base import SIGNATURE, Query
from pyopt.dialects.transform.types import AnyHandle, OpHandle, Parameter, ValueHandle
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand, variadic_result
from pyopt.ir.graph import types_of
from pyopt.ir.traits import SameType
from pyopt.ir.types import Type, i64
from pyopt.syntax.attributes.constraints import (
    AnyKind,
    BoolKind,
    I64ArrayKind,
    I64Kind,
    IntegerKind,
    StringKind,
    UnitKind,
)
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class GetParentOp(Query, name="transform.get_parent_op"):
    """For each op, the `nth_parent` around it that has the name, or is isolated from above."""

    target = operand(OpHandle)
    isolated_from_above = optional_attribute(UnitKind, default=False)
    allow_empty_results = optional_attribute(UnitKind, default=False)
    op_name = optional_attribute(StringKind)
    deduplicate = optional_attribute(UnitKind, default=False)
    nth_parent = attribute(IntegerKind(i64, least=1), default=1)
    result = result(OpHandle)
    syntax = "$target" + SIGNATURE


class GetProducerOfOperand(Query, name="transform.get_producer_of_operand"):
    """For each op, the op that defines one of its operands."""

    target = operand(OpHandle)
    operand_number = attribute(I64Kind)
    result = result(OpHandle)
    syntax = "$target `[` $operand_number `]`" + SIGNATURE


class GetConsumersOfResult(Query, name="transform.get_consumers_of_result"):
    """The ops that use one result of an op."""

    target = operand(OpHandle)
    result_number = attribute(I64Kind)
    result = result(OpHandle)
    syntax = "$target `[` $result_number `]`" + SIGNATURE


class GetDefiningOp(Query, name="transform.get_defining_op"):
    """For each value, the op whose result it is."""

    target = operand(ValueHandle)
    result = result(OpHandle)
    syntax = "$target" + SIGNATURE


class AtPositions(Query):
    """Names some positions of a list: `all`, `0, -1`, or `except(0, -1)`. Negative ones count from the end."""

    positions = attribute(I64ArrayKind, "raw_position_list")
    is_inverted = optional_attribute(UnitKind, default=False)
    is_all = optional_attribute(UnitKind, default=False)

    @staticmethod
    def read_chosen(reader: Reader) -> tuple[tuple[int, ...], bool, bool]:
        if reader.accept("all"):
            return (), False, True
        if reader.accept("except"):
            return tuple(reader.read_list("(", reader.read_integer)), True, False
        return tuple(reader.read_separated(reader.read_integer)), False, False

    def write_chosen(self, printer: Printer) -> str:
        listed = ", ".join(map(str, self.positions))
        return "all" if self.is_all else f"except({listed})" if self.is_inverted else listed

    def verify(self) -> None:
        if self.is_all == bool(self.positions) or (self.is_all and self.is_inverted):
            raise self.error("needs either 'all' or a list of positions")

    def among(self, count: int) -> list[int]:
        """The positions in a list of that length."""
        if outside := [position for position in self.positions if not -count <= position < count]:
            raise self.error(f"names position {outside[0]} in a list of {count}")
        chosen = [position % count for position in self.positions]
        return [at for at in range(count) if at not in chosen] if self.is_all or self.is_inverted else chosen


POSITIONS = " `[` custom<chosen>($positions, $is_inverted, $is_all) `]`"


class GetOperand(AtPositions, name="transform.get_operand"):
    """Some operands of each op."""

    target = operand(OpHandle)
    result = result(ValueHandle)
    syntax = "$target" + POSITIONS + SIGNATURE


class GetResult(AtPositions, name="transform.get_result"):
    """Some results of each op."""

    target = operand(OpHandle)
    result = result(ValueHandle)
    syntax = "$target" + POSITIONS + SIGNATURE


class GetType(Query, name="transform.get_type"):
    """The type of each value or, if `elemental`, that of its elements."""

    value = operand(ValueHandle)
    elemental = optional_attribute(UnitKind, default=False)
    result = result(Parameter)
    syntax = "(`elemental` $elemental^)? $value" + SIGNATURE


class Cast(Query, name="transform.cast"):
    """The same ops under another type of handle. It fails if that type can't hold them."""

    input = operand(OpHandle)
    result = result(OpHandle)
    syntax = "$input attr-dict `:` type($input) `to` type($result)"


class Select(Query, name="transform.select"):
    """Those ops of a handle that have one name."""

    target = operand(OpHandle)
    op_name = attribute(StringKind)
    result = result(OpHandle)
    syntax = "$op_name `in` $target" + SIGNATURE


class MergeHandles(Query, name="transform.merge_handles", traits=(SameType,)):
    """The items of several handles, one after another."""

    handles = variadic_operand(AnyHandle)
    deduplicate = optional_attribute(UnitKind, default=False)
    result = result(AnyHandle)
    syntax = "(`deduplicate` $deduplicate^)? $handles attr-dict `:` type($result)"


class SplitHandle(Query, name="transform.split_handle"):
    """A handle for each item. Those that are left over go to the result `overflow_result`, if there is one."""

    handle = operand(AnyHandle)
    pass_through_empty_handle = attribute(BoolKind, default=True)
    fail_on_payload_too_small = attribute(BoolKind, default=True)
    overflow_result = optional_attribute(I64Kind)
    outputs = variadic_result(AnyHandle)
    syntax = "$handle" + SIGNATURE

    def verify(self) -> None:
        if self.overflow_result not in (None, *range(len(self.results))):
            raise self.error(f"has no result #{self.overflow_result} for the overflow")


class Replicate(Query, name="transform.replicate"):
    """Repeats the items of each handle as often as `pattern` has ops."""

    pattern = operand(OpHandle)
    handles = variadic_operand(AnyHandle)
    outputs = variadic_result(AnyHandle)
    syntax = (
        "`num` `(` $pattern `)` $handles attr-dict `:` type($pattern) `,` custom<types>(type($handles), type($outputs))"
    )

    @staticmethod
    def read_types(reader: Reader) -> tuple[Sequence[Type], Sequence[Type]]:
        types = reader.read_types()
        return types, types

    def write_types(self, printer: Printer) -> str:
        return printer.types(self.handles)

    def verify(self) -> None:
        expect_types(self, "the results", self.result_types, types_of(self.handles))


class NumAssociations(Query, name="transform.num_associations"):
    """How many items a handle has."""

    handle = operand(AnyHandle)
    result = result(Parameter)
    syntax = "$handle" + SIGNATURE


class ParamConstant(Query, name="transform.param.constant"):
    """A parameter that holds one attribute."""

    value = attribute(AnyKind)
    result = result(Parameter)
    syntax = "$value attr-dict `->` type($result)"
