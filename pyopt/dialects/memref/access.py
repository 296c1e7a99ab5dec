"""Ops that read and write the elements of a buffer."""

from collections.abc import Sequence

from pyopt.dialects._common import prefetch_hints
from pyopt.editions.history import ALIGNED_ACCESSES
from pyopt.ir.constraints import AnyMemRef, Index, RankedMemRef
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, compatible_shapes
from pyopt.ir.traits import element_of
from pyopt.syntax.attributes.constraints import AlignmentKind, BoolKind, I32Kind
from pyopt.syntax.printing.printer import Printer


def check_indices(op: Op, memref: Value[MemRefType], indices: Sequence[Value]) -> None:
    if len(indices) != memref.type.rank:
        raise op.error(f"incorrect number of indices, expected {memref.type.rank} but got {len(indices)}")


class Load(Op, name="memref.load", traits=(element_of("result", "memref"),)):
    """Reads one element."""

    memref = operand(RankedMemRef, "read")
    indices = variadic_operand(Index)
    nontemporal = optional_attribute(BoolKind, default=False)
    alignment = optional_attribute(AlignmentKind)
    newer_properties = {ALIGNED_ACCESSES: ("alignment",)}
    result = result()
    syntax = "$memref `[` $indices `]` attr-dict `:` type($memref)"
    iree_syntax = """
        $memref `[` $indices `]` (`alignment` `(` $alignment^ `)`)? (`nontemporal` `(` $nontemporal^ `)`)?
        attr-dict `:` type($memref)
    """

    def verify(self) -> None:
        check_indices(self, self.memref, self.indices)


class Store(Op, name="memref.store", traits=(element_of("value", "memref"),)):
    """Writes one element."""

    value = operand()
    memref = operand(RankedMemRef, "write")
    indices = variadic_operand(Index)
    nontemporal = optional_attribute(BoolKind, default=False)
    alignment = optional_attribute(AlignmentKind)
    newer_properties = {ALIGNED_ACCESSES: ("alignment",)}
    syntax = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"
    iree_syntax = """
        $value `,` $memref `[` $indices `]`
        (`alignment` `(` $alignment^ `)`)? (`nontemporal` `(` $nontemporal^ `)`)? attr-dict `:` type($memref)
    """

    def verify(self) -> None:
        check_indices(self, self.memref, self.indices)


class Copy(Op, name="memref.copy"):
    """Copies all elements to a buffer of the same shape. The two may be the same, but may not overlap otherwise."""

    source = operand(AnyMemRef, "read")
    target = operand(AnyMemRef, "write")
    syntax = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    def verify(self) -> None:
        source, target = self.source.type, self.target.type
        if source.element is not target.element:
            raise self.error("requires the same element type for all operands")
        ranked = [type.shape for type in (source, target) if isinstance(type, MemRefType)]
        if ranked and not compatible_shapes(ranked[0], ranked[-1]):
            raise self.error("requires the same shape for all operands")


class Prefetch(Op, name="memref.prefetch"):
    """Hints that an element will soon be read or written."""

    memref = operand(RankedMemRef, "write")
    indices = variadic_operand(Index)
    is_write = attribute(BoolKind, "isWrite")
    locality = attribute(I32Kind, "localityHint")
    is_data_cache = attribute(BoolKind, "isDataCache")
    syntax = """$memref `[` $indices `]` `,` custom<hints>($is_write, $locality, $is_data_cache)
                attr-dict `:` type($memref)"""

    read_hints = staticmethod(prefetch_hints.read_hints)

    def write_hints(self, printer: Printer) -> str:
        return prefetch_hints.spell_hints(self.is_write, self.locality, self.is_data_cache)

    def verify(self) -> None:
        check_indices(self, self.memref, self.indices)
        if not 0 <= self.locality <= prefetch_hints.MAX_LOCALITY:
            raise self.error(f"expected a locality from 0 to 3, but got {self.locality}")
