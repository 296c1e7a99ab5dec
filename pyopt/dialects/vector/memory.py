"""Loads and stores of whole vectors, of masked lanes, and of scattered lanes."""

from collections.abc import Sequence

from pyopt.dialects.vector.shapes import MaskVector, ProperVector
from pyopt.editions import Change
from pyopt.editions.history import ALIGNED_ACCESSES
from pyopt.ir.constraints import AnyInteger, AnyVector, Index, RankedMemRef, RankedTensor
from pyopt.ir.fields import operand, optional_attribute, optional_result, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, VectorType
from pyopt.syntax.attributes.constraints import AlignmentKind, BoolKind

LOAD_AND_STORE = Change("2021-02-12", "vector.load and vector.store")


_FixedMask = MaskVector.where("fixed-length vector of i1 values", lambda type: not type.is_scalable)
_IndexVector = ProperVector.of(AnyInteger | Index)


def has_contiguous_rows(memory: MemRefType) -> bool:
    return not memory.layout or (memory.strided is not None and memory.strided.strides[-1:] in ((), (1,)))


def _with_keywords(syntax: str, *more: str) -> str:
    """Today's IREE takes the alignment, and such, out of the dictionary."""
    keywords = " ".join(f"(`{key}` `=` ${key}^)?" for key in ("alignment", *more))
    return syntax.replace("attr-dict", f"{keywords} attr-dict")


class Access(Op):
    """An op that moves a vector from or to `base`, starting at `indices`. The alignment is in bytes."""

    base: Value[ShapedType]
    indices: tuple[Value, ...]
    alignment = optional_attribute(AlignmentKind)
    newer_properties = {ALIGNED_ACCESSES: ("alignment",)}

    def verify_access(self, vector: VectorType) -> None:
        if self.base.type.element is not vector.element:
            raise self.error("base and vector element types should match")
        self.verify_indices()

    def verify_indices(self) -> None:
        if len(self.indices) != self.base.type.rank:
            raise self.error(f"requires {self.base.type.rank} indices")


class _Contiguous(Access):
    nontemporal = optional_attribute(BoolKind, default=False)

    def verify_contiguous(self, memory: MemRefType, vector: VectorType) -> None:
        has_one_lane = vector.element_count == 1 and not vector.is_scalable
        if not has_one_lane and not has_contiguous_rows(memory):
            raise self.error("most minor memref dim must have unit stride")
        if memory.rank < vector.rank:
            raise self.error("the memref has a lower rank than the vector")
        if isinstance(memory.element, VectorType):
            if memory.element is not vector:
                raise self.error("base memref and vector types should match")
            self.verify_indices()
        else:
            self.verify_access(vector)


class Load(_Contiguous, name="vector.load"):
    """Reads a block of a memref whose rows are contiguous."""

    base = operand(RankedMemRef, "read")
    indices = variadic_operand(Index)
    result = result(AnyVector)
    syntax = "$base `[` $indices `]` attr-dict `:` type($base) `,` type($result)"
    iree_syntax = _with_keywords(syntax, "nontemporal")

    def verify(self) -> None:
        self.verify_contiguous(self.base.type, self.result.type)


class Store(_Contiguous, name="vector.store"):
    """Writes a block of a memref whose rows are contiguous."""

    value = operand(AnyVector)
    base = operand(RankedMemRef, "write")
    indices = variadic_operand(Index)
    syntax = "$value `,` $base `[` $indices `]` attr-dict `:` type($base) `,` type($value)"
    iree_syntax = _with_keywords(syntax, "nontemporal")

    def verify(self) -> None:
        self.verify_contiguous(self.base.type, self.value.type)


class MaskedAccess(Access):
    """An access to the lanes at which `mask` is set. A read takes the others from `pass_thru`."""

    mask: Value[VectorType]

    def verify_masked(self, vector: VectorType, pass_thru: Value | None = None) -> None:
        self.verify_access(vector)
        if self.mask.type.shape != vector.shape:
            raise self.error("expected the mask to have the vector's shape")
        if pass_thru and pass_thru.type is not vector:
            raise self.error("expected pass_thru of same type as result type")


class _MaskedRead(MaskedAccess):
    base = operand(RankedMemRef, "read")
    indices = variadic_operand(Index)
    mask = operand(MaskVector)
    pass_thru = operand(ProperVector)
    result = result(ProperVector)
    syntax = (
        "$base `[` $indices `]` `,` $mask `,` $pass_thru attr-dict `:`"
        " type($base) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )
    iree_syntax = _with_keywords(syntax)

    def verify(self) -> None:
        self.verify_masked(self.result.type, self.pass_thru)


class MaskedLoad(_MaskedRead, name="vector.maskedload"):
    """Reads each lane whose mask is set from its own place in memory."""


class ExpandLoad(_MaskedRead, name="vector.expandload"):
    """Reads consecutive elements into the lanes whose mask is set."""

    mask = operand(_FixedMask)


class _MaskedWrite(MaskedAccess):
    base = operand(RankedMemRef, "write")
    indices = variadic_operand(Index)
    mask = operand(MaskVector)
    value = operand(ProperVector)
    syntax = "$base `[` $indices `]` `,` $mask `,` $value attr-dict `:` type($base) `,` type($mask) `,` type($value)"
    iree_syntax = _with_keywords(syntax)

    def verify(self) -> None:
        self.verify_masked(self.value.type)


class MaskedStore(_MaskedWrite, name="vector.maskedstore"):
    """Writes each lane whose mask is set to its own place in memory."""


class CompressStore(_MaskedWrite, name="vector.compressstore"):
    """Writes the lanes whose mask is set to consecutive elements."""

    mask = operand(_FixedMask)


class Gather(MaskedAccess, name="vector.gather"):
    """Reads each lane whose mask is set at its own offset from a starting element."""

    base = operand(RankedMemRef | RankedTensor, "read")
    indices = variadic_operand(Index)
    offsets = operand(_IndexVector)
    mask = operand(MaskVector)
    pass_thru = operand(ProperVector)
    result = result(ProperVector)
    syntax = (
        "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $pass_thru attr-dict `:`"
        " type($base) `,` type($offsets) `,` type($mask) `,` type($pass_thru) `into` type($result)"
    )
    iree_syntax = _with_keywords(syntax)

    def verify(self) -> None:
        self.verify_masked(self.result.type, self.pass_thru)
        if self.offsets.type.shape != self.result.type.shape:
            raise self.error("expected the offsets to have the vector's shape")


class Scatter(MaskedAccess, DestinationStyle, name="vector.scatter"):
    """Writes each lane whose mask is set at its own offset from a starting element."""

    base = operand(RankedMemRef | RankedTensor, "write")
    indices = variadic_operand(Index)
    offsets = operand(_IndexVector)
    mask = operand(MaskVector)
    value = operand(ProperVector)
    updated = optional_result(RankedTensor)
    syntax = (
        "$base `[` $indices `]` `[` $offsets `]` `,` $mask `,` $value attr-dict `:`"
        " type($base) `,` type($offsets) `,` type($mask) `,` type($value) (`->` type($updated)^)?"
    )
    iree_syntax = _with_keywords(syntax)

    @property
    def destination_positions(self) -> Sequence[int]:
        return (0,)

    def verify(self) -> None:
        self.verify_masked(self.value.type)
        if self.offsets.type.shape != self.value.type.shape:
            raise self.error("expected the offsets to have the vector's shape")
