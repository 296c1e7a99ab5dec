"""Ops that show the same lanes, or copies of them, in another type."""

from collections.abc import Sequence

from pyopt.dialects.vector.shapes import SameElements, broadcasts_to, dense_since, dims_of, rank_of, vector_of
from pyopt.editions import Change
from pyopt.ir.constraints import AnyVector, RankedMemRef
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.interfaces.views import ViewLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.traits import Pure
from pyopt.ir.types import ScalarType, Type
from pyopt.syntax.attributes.constraints import I64ArrayKind

TRANSPOSE_PERMUTATION = Change("2023-11-20", "the permutation of vector.transpose as a dense array")
FREE_SHAPE_CASTS = Change("2025-04-29", "vector.shape_cast between any shapes of one size")

_CONVERSION = "$source attr-dict `:` type($source) `to` type($result)"


class Broadcast(Op, name="vector.broadcast", traits=(Pure, SameElements("source", "result"))):
    """Repeats a scalar or a vector along new leading dimensions, and along its dimensions of size 1."""

    source = operand()
    result = result(AnyVector)
    syntax = _CONVERSION

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if rank_of(source) > target.rank:
            raise self.error("source rank higher than destination rank")
        if not broadcasts_to(source, target):
            raise self.error(f"dimension mismatch: '{source}' can't be stretched to '{target}'")


class ShapeCast(Op, name="vector.shape_cast", traits=(Pure, SameElements("source", "result"))):
    """Gives the lanes another shape, in the same row-major order."""

    source = operand(AnyVector)
    result = result(AnyVector)
    syntax = _CONVERSION

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if source.element_count != target.element_count:
            counts = f"source ({source.element_count}) and result ({target.element_count})"
            raise self.error(f"has different number of elements at {counts}")
        if sum(source.scalable) != sum(target.scalable):
            raise self.error("has different number of scalable dims at source and result")


class BitCast(Op, name="vector.bitcast", traits=(Pure,)):
    """Reads the bits of each innermost row as lanes of another type."""

    source = operand(AnyVector)
    result = result(AnyVector)
    syntax = _CONVERSION

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if source.rank != target.rank:
            raise self.error("failed to verify that all of {source, result} have same rank")
        if source.shape[:-1] != target.shape[:-1]:
            raise self.error("only the size of the last dimension may change")
        if row_bits(source) != row_bits(target):
            raise self.error("source/result bitwidth of the minor 1-D vectors must be equal")


def lane_bits(type: Type) -> int:
    """The width of a scalar, or of a vector's elements. Pointers count as 64 bits."""
    element = type.scalar
    return element.bit_width if isinstance(element, ScalarType) else 64


def row_bits(type: Type) -> int:
    """The width of a vector's innermost row, or of a scalar."""
    return lane_bits(type) * (type.shape[-1] if isinstance(type, VectorType) and type.shape else 1)


class Transpose(Op, name="vector.transpose", traits=(Pure, SameElements("source", "result"))):
    """Reorders dimensions: dimension `i` of the result is dimension `permutation[i]` of the source."""

    source = operand(AnyVector)
    permutation = attribute(dense_since(TRANSPOSE_PERMUTATION, I64ArrayKind), was=(TRANSPOSE_PERMUTATION, "transp"))
    result = result(AnyVector)
    syntax = "$source `,` $permutation attr-dict `:` type($source) `to` type($result)"

    def infer_result_types(self) -> Sequence[Type]:
        dims = dims_of(self.source.type)
        if sorted(self.permutation) != list(range(len(dims))):
            raise self.error(f"expected a permutation of {len(dims)} dimensions, but got {list(self.permutation)}")
        return [vector_of([dims[axis] for axis in self.permutation], self.source.type.element)]


class TypeCast(ViewLike, name="vector.type_cast", traits=(Pure,)):
    """Views the trailing dimensions of a contiguous memref as one vector element."""

    source = operand(RankedMemRef.where("statically shaped memref", lambda type: type.is_static))
    result = result(RankedMemRef)
    syntax = _CONVERSION

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if source.strided is not MemRefType(source.shape, source.element).strided:
            raise self.error("expects operand to be a memref with identity layout")
        if target.layout:
            raise self.error("expects result to be a memref with identity layout")
        if source.space is not target.space:
            raise self.error("expects result in same memory space")
        if source.element.scalar is not target.element.scalar:
            raise self.error("expects result and operand with same underlying scalar type")
        if _shape_in_scalars(source) != _shape_in_scalars(target):
            raise self.error("expects concatenated result and operand shapes to be equal")


def _shape_in_scalars(type: MemRefType) -> tuple[int | None, ...]:
    return type.shape + tuple(dim.size for dim in dims_of(type.element))
