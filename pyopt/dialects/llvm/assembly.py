"""Ways to reach what the dialect has no op for."""

from collections.abc import Sequence

from pyopt.dialects.llvm.arithmetic import FastMathOp
from pyopt.dialects.llvm.attributes import OPERAND_BUNDLES, TailCall
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import LlvmValue
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, optional_attribute, optional_result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.syntax.attributes.constraints import AnyKind, I32ArrayKind, ListKind, StringKind, UnitKind
from pyopt.syntax.attributes.enums import IntegerEnum


class InlineAsm(LlvmOp, name="llvm.inline_asm"):
    """Runs assembly text, whose constraints say where the operands and the result are."""

    arguments = variadic_operand(LlvmValue)
    text = attribute(StringKind, "asm_string")
    constraints = attribute(StringKind)
    has_side_effects = optional_attribute(UnitKind, default=False)
    is_align_stack = optional_attribute(UnitKind, default=False)
    tail_call_kind = attribute(TailCall, default="none")
    asm_dialect = optional_attribute(IntegerEnum("att intel"))
    operand_attrs = optional_attribute(ListKind(AnyKind))
    output = optional_result(LlvmValue)
    syntax = """
        (`has_side_effects` $has_side_effects^)? (`is_align_stack` $is_align_stack^)?
        (`tail_call_kind` `=` $tail_call_kind^)? (`asm_dialect` `=` $asm_dialect^)?
        (`operand_attrs` `=` $operand_attrs^)? attr-dict $text `,` $constraints $arguments
        `:` functional-type(operands, results)
    """

    def verify(self) -> None:
        if self.tail_call_kind == "musttail":
            raise self.error("tail call kind 'musttail' is not supported by this operation")

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", None), ("read", None)] if self.has_side_effects else []


class CallIntrinsic(FastMathOp, name="llvm.call_intrinsic"):
    """Calls any of LLVM's intrinsics by its name."""

    arguments = variadic_operand(LlvmValue)
    bundle_operands = variadic_operand(LlvmValue)
    intrinsic = attribute(StringKind, "intrin")
    op_bundle_sizes = attribute(I32ArrayKind, default=(), since=OPERAND_BUNDLES)
    output = optional_result(LlvmValue)
    newer_operands = {OPERAND_BUNDLES: ("bundle_operands",)}
    syntax = "$intrinsic `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"

    def verify(self) -> None:
        if not self.intrinsic.startswith("llvm."):
            raise self.error("intrinsic name must start with 'llvm.'")
        if self.bundle_operands:
            raise self.error("has operand bundles, which pyopt doesn't support")
