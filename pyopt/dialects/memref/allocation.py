"""Ops that make and free buffers."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import AnyMemRef, Index, RankedMemRef
from pyopt.ir.fields import (
    operand,
    optional_attribute,
    optional_operand,
    region,
    result,
    variadic_operand,
    variadic_result,
)
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import (
    AllocationScope,
    HasParent,
    HeapAllocation,
    ImplicitTerminator,
    Pure,
    RecursiveEffects,
    StackAllocation,
    Terminator,
)
from pyopt.ir.types import Type, spell_types
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import AlignmentKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


def symbol_count(type: MemRefType) -> int:
    """How many numbers of the layout are known only at run time."""
    if isinstance(type.layout, AffineMap):
        return type.layout.symbols
    return (type.layout.offset, *type.layout.strides).count(None) if type.layout else 0


class Allocation(ResultShapes):
    """A base for the ops that make a buffer from its dynamic sizes and the symbols of its layout."""

    dynamic_sizes = variadic_operand(Index)
    symbols = variadic_operand(Index)
    alignment = optional_attribute(AlignmentKind)
    result: Value[MemRefType] = result(RankedMemRef, "allocate")
    syntax = "`(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? attr-dict `:` type($result)"
    iree_syntax = """
        `(` $dynamic_sizes `)` (`` `[` $symbols^ `]`)? (`alignment` `=` $alignment^)? attr-dict
        `:` type($result)
    """

    @classmethod
    def build(cls, sizes: Sequence[StaticOrDynamic], element: Type, space: Attribute | None = None) -> Self:
        dynamic, shape = split_mixed(sizes)
        return cls(dynamic, result=MemRefType(shape, element, None, space))

    @property
    def mixed_sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.result.type.shape)

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return self.mixed_sizes

    def verify(self) -> None:
        type = self.result.type
        for what, expected, found in (
            ("dynamic size", type.shape.count(None), len(self.dynamic_sizes)),
            ("symbol operand", symbol_count(type), len(self.symbols)),
        ):
            if found != expected:
                raise self.error(f"expected {plural(expected, what)} for '{type}', but got {found}")


class Alloc(Allocation, name="memref.alloc", traits=(HeapAllocation,)):
    """Makes a buffer on the heap."""

    result_names = named("alloc")


class Alloca(Allocation, name="memref.alloca", traits=(StackAllocation,)):
    """Makes a buffer on the stack, which lasts as long as the enclosing allocation scope."""

    result_names = named("alloca")

    def verify_in_context(self) -> None:
        if not any(op.has(AllocationScope) or op.dialect != "builtin" for op in self.ancestors()):
            raise self.error("requires an ancestor op with AutomaticAllocationScope trait")


_Row = RankedMemRef.where("1-D memref with identity layout", lambda type: type.rank == 1 and not type.layout)


class Realloc(Op, name="memref.realloc"):
    """Changes the size of a one-dimensional buffer, and keeps the elements that fit."""

    source = operand(_Row, "free")
    size = optional_operand(Index)
    alignment = optional_attribute(AlignmentKind)
    result: Value[MemRefType] = result(_Row, "allocate")
    syntax = "$source (`(` $size^ `)`)? attr-dict `:` type($source) `to` type($result)"
    iree_syntax = """
        $source (`(` $size^ `)`)? (`alignment` `=` $alignment^)? attr-dict
        `:` type($source) `to` type($result)
    """

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if (source.element, source.space) != (result.element, result.space):
            raise self.error(f"different element types or memory spaces in '{source}' and '{result}'")
        if result.is_static == bool(self.size):
            raise self.error(f"{'unnecessary' if self.size else 'missing'} dimension operand for '{result}'")


class Dealloc(Op, name="memref.dealloc"):
    """Frees a buffer that `memref.alloc` made."""

    memref = operand(AnyMemRef, "free")
    syntax = "$memref attr-dict `:` type($memref)"


class AllocaScopeReturn(
    Op, name="memref.alloca_scope.return", traits=(Pure, Terminator, HasParent("memref.alloca_scope"))
):
    """Ends an allocation scope, and gives its results."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"


_EndsInReturn = ImplicitTerminator(AllocaScopeReturn.name)


class AllocaScope(RegionBranch, name="memref.alloca_scope", traits=(AllocationScope, RecursiveEffects, _EndsInReturn)):
    """Runs its body, and then frees what that allocated on the stack."""

    outputs = variadic_result()
    body = region("one")
    syntax = "custom<results>(type($outputs)) $body attr-dict"

    @staticmethod
    def read_results(reader: Reader) -> list[Type]:
        return reader.accept_arrow_types()

    def write_results(self, printer: Printer) -> str:
        return f" -> ({printer.types(self.results)})" if self.results else ""

    def verify(self) -> None:
        if self.body.arguments:
            raise self.error("region should have no arguments")

    def verify_regions(self) -> None:
        if (returned := self.body.entry.terminator.operand_types) != self.result_types:
            raise self.error(f"has results ({spell_types(self.result_types)}), but returns ({spell_types(returned)})")
