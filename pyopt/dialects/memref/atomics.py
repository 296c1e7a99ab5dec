"""Ops that change one element without interference from other threads."""

from pyopt.dialects._common.atomic_kinds import AtomicKind, date_by_kind, kind_as_meant, suits
from pyopt.dialects.memref.access import check_indices
from pyopt.editions.history import ARITH_MAXIMUMF
from pyopt.ir.constraints import AnyFloat, Index, RankedMemRef, SignlessInteger
from pyopt.ir.effects import Effect, has_no_effects
from pyopt.ir.fields import attribute, operand, region, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import HasParent, ImplicitTerminator, Pure, Terminator, element_of
from pyopt.syntax.attributes.enums import read_case
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

_OLDER_KINDS = {"maxf": "maximumf", "minf": "minimumf"}
_Number = SignlessInteger | AnyFloat


class _Atomic(Op, traits=(element_of("result", "memref"),)):
    memref: Value

    def effects(self) -> list[tuple[Effect, Value | None]]:
        return [("read", self.memref), ("write", self.memref)]


class AtomicRmw(_Atomic, name="memref.atomic_rmw", traits=(element_of("value", "memref"),)):
    """Combines an element with a value, and gives what the element was before."""

    kind = attribute(AtomicKind)
    value = operand(_Number)
    memref: Value[MemRefType] = operand(RankedMemRef)
    indices = variadic_operand(Index)
    result = result(_Number)
    syntax = """custom<kind>($kind) $value `,` $memref `[` $indices `]` attr-dict
                `:` `(` type($value) `,` type($memref) `)` `->` type($result)"""

    def modernize(self, reader: Reader) -> None:
        if written := self.attributes.get("kind"):
            if self.operands:
                date_by_kind(reader, written, self.operands[0].type)
            self.set_attribute("kind", kind_as_meant(reader, written))

    @staticmethod
    def read_kind(reader: Reader) -> str:
        kind = read_case(reader, [*AtomicKind.numbers, *_OLDER_KINDS])
        if kind in _OLDER_KINDS:
            reader.saw(ARITH_MAXIMUMF, False)
        return _OLDER_KINDS.get(kind, kind)

    def write_kind(self, printer: Printer) -> str:
        older = {} if printer.edition.has(ARITH_MAXIMUMF) else {new: old for old, new in _OLDER_KINDS.items()}
        return older.get(self.kind, self.kind)

    def verify(self) -> None:
        check_indices(self, self.memref, self.indices)
        if not suits(self.kind, self.value.type):
            expected = "a floating-point" if self.kind.endswith("f") else "an integer"
            raise self.error(f"with kind '{self.kind}' expects {expected} type")


class AtomicYield(Op, name="memref.atomic_yield", traits=(Pure, Terminator, HasParent("memref.generic_atomic_rmw"))):
    """Gives the new value of the element."""

    value = operand()
    syntax = "$value attr-dict `:` type($value)"

    def verify_in_context(self) -> None:
        if self.parent_op and self.parent_op.result_types != self.operand_types:
            raise self.error(f"yields '{self.value.type}', which is not the type of the element")


class GenericAtomicRmw(
    _Atomic, InliningHost, name="memref.generic_atomic_rmw", traits=(ImplicitTerminator(AtomicYield.name),)
):
    """Replaces an element with what its body computes from it."""

    memref: Value[MemRefType] = operand(RankedMemRef)
    indices = variadic_operand(Index)
    result = result(_Number)
    body = region("one")
    syntax = "$memref `[` $indices `]` `:` type($memref) $body attr-dict"

    def verify(self) -> None:
        check_indices(self, self.memref, self.indices)
        if self.body.entry.argument_types != self.result_types:
            raise self.error(f"expected one block argument of the type '{self.result.type}'")

    def verify_regions(self) -> None:
        for op in self.body.entry:
            if not has_no_effects(op):
                raise op.error("has side effects, which the body of an atomic op may not have")
