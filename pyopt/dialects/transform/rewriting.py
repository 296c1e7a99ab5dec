"""Ops that apply patterns and passes to any payload, and those that show it."""

from typing import Self

from pyopt.dialects.transform.base import SIGNATURE, Control, InPlace, PatternSetOp, Query, consumed
from pyopt.dialects.transform.types import AnyHandle, OpHandle, Parameter
from pyopt.ir.attributes import NO_ATTRIBUTES, ArrayAttr, Attribute, DictAttr, IntegerAttr, quote
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, region, result, variadic_operand
from pyopt.ir.traits import NoTerminator
from pyopt.syntax.attributes.constraints import DictKind, I64Kind, StringKind, UnitKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

_TO_TARGET = "`to` $target attr-dict `:` type($target)"


class ApplyPatterns(InPlace, name="transform.apply_patterns", traits=(NoTerminator,)):
    """Applies the sets of patterns in its region, and folds, inside each op until nothing changes."""

    apply_cse = optional_attribute(UnitKind, default=False)
    max_iterations = attribute(I64Kind, default=-1)
    max_num_rewrites = attribute(I64Kind, default=-1)
    patterns = region("optional")
    syntax = "`to` $target $patterns attr-dict `:` type($target)"

    def verify_regions(self) -> None:
        for op in self.patterns.walk():
            if not isinstance(op, PatternSetOp):
                raise self.error("may hold only sets of patterns").note(op.location, f"'{op.written_name}' is none")


class CanonicalizationPatterns(PatternSetOp, name="transform.apply_patterns.canonicalization"):
    """The patterns of `--canonicalize`."""


class ApplyCse(InPlace, name="transform.apply_cse"):
    """Merges equal ops inside each op."""

    syntax = _TO_TARGET


class ApplyDce(InPlace, name="transform.apply_dce"):
    """Removes dead ops inside each op."""

    syntax = _TO_TARGET


class ApplyLicm(InPlace, name="transform.apply_licm"):
    """Moves invariant ops in front of each loop."""

    syntax = _TO_TARGET


class ParamOperand(DialectAttr, name="transform.param_operand"):
    """Stands, among the options of a pass, for one of the op's parameters."""

    position: int

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<", "index", "=")
        position = parser.read_attribute_of(IntegerAttr, "an integer")
        parser.expect(">")
        return cls(position.value)

    def spell_body(self) -> str:
        return f"<index = {self.position} : i64>"


class ApplyRegisteredPass(Control, name="transform.apply_registered_pass"):
    """Runs a pass or a pipeline, which may be a plug-in's, on each op."""

    target = consumed()
    pass_name = attribute(StringKind)
    options = attribute(DictKind, default=NO_ATTRIBUTES)
    dynamic_options = variadic_operand(Parameter)
    result = result(OpHandle)
    syntax = "$pass_name (`with` `options` `=` custom<given>($options, $dynamic_options)^)? `to` $target" + SIGNATURE

    @staticmethod
    def read_given(reader: Reader) -> tuple[DictAttr, list[Use]]:
        uses: list[Use] = []

        def read_value() -> Attribute:
            if reader.peek("%"):
                uses.append(reader.read_use())
                return ParamOperand(len(uses) - 1)
            return reader.read_attribute()

        def read_option() -> tuple[str, Attribute]:
            key = reader.read_key()
            reader.expect("=")
            return key, ArrayAttr(tuple(reader.read_list("[", read_value))) if reader.peek("[") else read_value()

        return DictAttr.of(dict(reader.read_list("{", read_option))), uses

    def write_given(self, printer: Printer) -> str:
        def spell(value: Attribute) -> str:
            if isinstance(value, ArrayAttr):
                return f"[{', '.join(map(spell, value.items))}]"
            return printer.name(self.dynamic_options[value.position]) if isinstance(value, ParamOperand) else value.text

        return "{" + ", ".join(f"{quote(key)} = {spell(value)}" for key, value in self.options.entries) + "}"

    def verify(self) -> None:
        values = [value for _, value in self.options.entries]
        for value in values:
            values += value.items if isinstance(value, ArrayAttr) else ()
        positions = sorted(value.position for value in values if isinstance(value, ParamOperand))
        if positions != list(range(len(self.dynamic_options))):
            raise self.error("needs its options to refer to each parameter once")


class Annotate(InPlace, name="transform.annotate"):
    """Gives each op an attribute: that of the parameter, or a unit."""

    key = attribute(StringKind, "name")
    param = optional_operand(Parameter)
    syntax = "$target $key attr-dict (`=` $param^)? `:` type($target) (`,` type($param)^)?"


class Verify(Query, name="transform.verify"):
    """Fails for good if an op is invalid."""

    target = operand(OpHandle)
    syntax = "$target attr-dict `:` type($target)"


class Print(Query, name="transform.print"):
    """Writes the ops, or the whole payload, to standard output."""

    target = optional_operand(OpHandle)
    title = optional_attribute(StringKind, "name")
    assume_verified = optional_attribute(UnitKind, default=False)
    use_local_scope = optional_attribute(UnitKind, default=False)
    skip_regions = optional_attribute(UnitKind, default=False)
    syntax = "$target attr-dict (`:` type($target)^)?"


class EmitRemarkAt(Query, name="transform.debug.emit_remark_at"):
    """Reports a remark at each op or value."""

    at = operand(AnyHandle)
    message = attribute(StringKind)
    syntax = "$at `,` $message attr-dict `:` type($at)"


class EmitParamAsRemark(Query, name="transform.debug.emit_param_as_remark"):
    """Reports the attributes of a parameter, at each op of `anchor` or else here."""

    param = operand(Parameter)
    anchor = optional_operand(OpHandle)
    message = optional_attribute(StringKind)
    syntax = "$param (`,` $message^)? (`at` $anchor^)? attr-dict `:` type($param) (`,` type($anchor)^)?"
