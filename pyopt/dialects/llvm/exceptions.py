"""Calls that may unwind, and the blocks where they land."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.cf.ops import read_edge, spell_edge
from pyopt.dialects.llvm.attributes import OPERAND_BUNDLES, CallingConvention
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.casts import Bitcast
from pyopt.dialects.llvm.constants import Zero
from pyopt.dialects.llvm.functions import CALL_CONVENTIONS, Func, spell_keywords
from pyopt.dialects.llvm.globals import AddressOf
from pyopt.dialects.llvm.types import ArrayType, LlvmValue
from pyopt.ir.attributes import spell_symbol
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_result, result, successor, variadic_operand
from pyopt.ir.graph import Value, types_of
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.traits import Terminator
from pyopt.ir.types import spell_signature
from pyopt.syntax.attributes.constraints import FlatRefKind, I32ArrayKind, UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Invoke(LlvmOp, CallLike, name="llvm.invoke", traits=(Terminator,)):
    """Calls a function by name, and goes on in one block if it returns and in another if it throws."""

    arguments = variadic_operand(LlvmValue)
    normal_arguments = variadic_operand(LlvmValue)
    unwind_arguments = variadic_operand(LlvmValue)
    bundle_operands = variadic_operand(LlvmValue)
    callee = attribute(FlatRefKind)
    convention = attribute(CallingConvention, "CConv", default="ccc", since=CALL_CONVENTIONS)
    op_bundle_sizes = attribute(I32ArrayKind, default=(), since=OPERAND_BUNDLES)
    output = optional_result(LlvmValue)
    normal = successor("normal_arguments")
    unwind = successor("unwind_arguments")
    newer_operands = {OPERAND_BUNDLES: ("bundle_operands",)}

    def verify(self) -> None:
        if self.bundle_operands:
            raise self.error("has operand bundles, which pyopt doesn't support")
        if not isinstance(self.unwind.first, LandingPad):
            raise self.error("first operation in unwind destination should be a llvm.landingpad operation")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        convention, callee = reader.accept_one_of(*CallingConvention.cases), reader.read_symbol_name()
        uses = reader.read_list("(", reader.read_use)
        reader.expect("to")
        normal = read_edge(reader)
        reader.expect("unwind")
        unwind, attributes = read_edge(reader), reader.accept_attributes()
        reader.expect(":")
        start, signature = reader.pos, reader.read_function_type()
        if len(signature.results) > 1:
            raise reader.error("expected function with 0 or 1 result", start)
        return cls(
            reader.resolve_all(uses, signature.inputs),
            normal.arguments,
            unwind.arguments,
            callee=callee,
            convention=convention,
            output=signature.results[0] if signature.results else None,
            normal=normal.target,
            unwind=unwind.target,
            attributes=attributes,
        )

    def write(self, printer: Printer) -> str:
        return (
            f"{spell_keywords(self.convention)} {spell_symbol(self.callee)}({printer.names(self.arguments)})"
            f" to {spell_edge(printer, self.normal, self.normal_arguments)}"
            f" unwind {spell_edge(printer, self.unwind, self.unwind_arguments)}"
            f"{printer.attributes(self, ('callee', 'CConv'))}"
            f" : {spell_signature(types_of(self.arguments), self.result_types)}"
        )

    @property
    def called(self) -> str | None:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.arguments


class LandingPad(LlvmOp, name="llvm.landingpad"):
    """Receives an exception that one of its clauses matches: an array filters, and anything else catches."""

    clauses = variadic_operand(LlvmValue)
    cleanup = optional_attribute(UnitKind, default=False)
    result = result(LlvmValue)

    def verify_in_context(self) -> None:
        if (function := self.enclosing(Func)) and function.personality is None:
            raise self.error("needs to be in a function with a personality")
        if not (self.cleanup or self.clauses):
            raise self.error("expects at least one clause or cleanup attribute")
        for position, clause in enumerate(self.clauses):
            if not (isinstance(clause.type, ArrayType) or isinstance(clause.owner, Zero | AddressOf | Bitcast)):
                raise self.error(f"clause #{position} is not a known constant - null, addressof, bitcast")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        cleanup, clauses = reader.accept("cleanup"), list[Value]()
        while reader.accept("("):
            if not reader.accept_one_of("filter", "catch"):
                raise reader.expected("'filter' or 'catch'")
            clauses.append(reader.resolve(reader.read_use(), reader.read_colon_type()))
            reader.expect(")")
        return cls(clauses, cleanup=cleanup, attributes=reader.accept_attributes(), result=reader.read_colon_type())

    def write(self, printer: Printer) -> str:
        text = " cleanup " if self.cleanup else " "
        for clause in self.clauses:
            text += f"({'filter' if isinstance(clause.type, ArrayType) else 'catch'} {printer.typed([clause])}) "
        return f"{text}{printer.attributes(self, ['cleanup'])}: {self.result.type.text}"


class Resume(LlvmOp, name="llvm.resume", traits=(Terminator,)):
    """Lets an exception go on unwinding."""

    exception = operand(LlvmValue)
    syntax = "$exception attr-dict `:` type($exception)"
