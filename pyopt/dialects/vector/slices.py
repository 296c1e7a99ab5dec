"""Ops on rectangular parts of a vector."""

from collections.abc import Sequence

from pyopt.dialects.vector.shapes import Dim, FlatVector, ProperVector, SameElements, dims_of, vector_of
from pyopt.editions import Change
from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure, SameTypes
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import I64Kind, ListKind

SCALABLE_SLICES = Change("2022-11-08", "vector.scalable.extract and vector.scalable.insert")

_Numbers = ListKind(I64Kind)
_ScalableRow = FlatVector.where("scalable vector of rank 1", lambda type: type.is_scalable)


def _verify_slice(op: Op, whole: Sequence[Dim], offsets: Sequence[int], sizes: Sequence[int]) -> None:
    for axis, (dim, offset, size) in enumerate(zip(whole, offsets, sizes, strict=False)):
        if offset < 0 or size < 1 or offset + size > dim.size:
            found = f"{size} of {dim} from {offset}"
            raise op.error(f"expected the slice to lie within dimension {axis}, but it has {found}")
        if dim.scalable and size != dim.size:
            raise op.error(f"expected the slice to span all of the scalable dimension {axis}")


class ExtractStridedSlice(Op, name="vector.extract_strided_slice", traits=(Pure, SameElements("source", "result"))):
    """A block of a vector. Dimensions that the lists don't reach are taken whole."""

    source = operand(ProperVector)
    offsets = attribute(_Numbers)
    sizes = attribute(_Numbers)
    strides = attribute(_Numbers)
    result = result(ProperVector)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
    iree_syntax = """
        $source `offsets` `=` $offsets `,` `sizes` `=` $sizes `,` `strides` `=` $strides attr-dict
        `:` type($source) `to` type($result)
    """

    @property
    def all_offsets(self) -> tuple[int, ...]:
        """An offset for each dimension."""
        return self.offsets + (0,) * (self.source.type.rank - len(self.offsets))

    def infer_result_types(self) -> Sequence[Type]:
        dims = dims_of(self.source.type)
        cut = [dim._replace(size=size) for dim, size in zip(dims, self.sizes, strict=False)]
        return [vector_of([*cut, *dims[len(cut) :]], self.source.type.element)]

    def verify(self) -> None:
        if not len(self.offsets) == len(self.sizes) == len(self.strides):
            raise self.error("expected offsets, sizes and strides attributes of same size")
        if len(self.offsets) > self.source.type.rank:
            raise self.error("expected offsets attribute of rank no greater than vector rank")
        if any(stride != 1 for stride in self.strides):
            raise self.error("expected all strides to be 1")
        _verify_slice(self, dims_of(self.source.type), self.offsets, self.sizes)


class InsertStridedSlice(
    Op, name="vector.insert_strided_slice", traits=(Pure, SameElements("value", "dest"), SameTypes("dest", "result"))
):
    """A vector with a block replaced. The block lies along the trailing dimensions."""

    value = operand(ProperVector)
    dest = operand(ProperVector)
    offsets = attribute(_Numbers)
    strides = attribute(_Numbers)
    result = result(ProperVector)
    syntax = "$value `,` $dest attr-dict `:` type($value) `into` type($dest)"
    iree_syntax = """
        $value `,` $dest `offsets` `=` $offsets `,` `strides` `=` $strides attr-dict
        `:` type($value) `into` type($dest)
    """

    @property
    def sizes(self) -> tuple[int, ...]:
        """The size of the block along each dimension of the destination."""
        return (1,) * (self.dest.type.rank - self.value.type.rank) + self.value.type.shape

    def verify(self) -> None:
        part, whole = self.value.type, self.dest.type
        if len(self.offsets) != whole.rank:
            raise self.error("expected offsets of same size as destination vector rank")
        if len(self.strides) != part.rank:
            raise self.error("expected strides of same size as source vector rank")
        if part.rank > whole.rank:
            raise self.error("expected source rank to be no greater than destination rank")
        if any(stride != 1 for stride in self.strides):
            raise self.error("expected all strides to be 1")
        if part.scalable != whole.scalable[-part.rank :]:
            raise self.error("mismatching scalable flags")
        dims, leading = dims_of(whole), whole.rank - part.rank
        _verify_slice(self, [*map(Dim, whole.shape[:leading]), *dims[leading:]], self.offsets, self.sizes)


class ScalableExtract(
    Op, name="vector.scalable.extract", traits=(Pure, SameElements("source", "result")), since=SCALABLE_SLICES
):
    """A run of lanes of a scalable vector."""

    source = operand(_ScalableRow)
    position = attribute(I64Kind, "pos")
    result = result(FlatVector)
    syntax = "$source `[` $position `]` attr-dict `:` type($result) `from` type($source)"

    def verify(self) -> None:
        if self.position % self.result.type.element_count:
            raise self.error("failed to verify that position is a multiple of the result length")


class ScalableInsert(
    Op,
    name="vector.scalable.insert",
    traits=(Pure, SameElements("value", "dest"), SameTypes("dest", "result")),
    since=SCALABLE_SLICES,
):
    """A scalable vector with a run of lanes replaced."""

    value = operand(FlatVector)
    dest = operand(_ScalableRow)
    position = attribute(I64Kind, "pos")
    result = result(_ScalableRow)
    syntax = "$value `,` $dest `[` $position `]` attr-dict `:` type($value) `into` type($dest)"

    def verify(self) -> None:
        if self.position % self.value.type.element_count:
            raise self.error("failed to verify that position is a multiple of the source length")


class VScale(Op, name="vector.vscale", traits=(Pure,), since=Change("2021-12-15", "scalable vectors")):
    """The machine's factor on the size of scalable dimensions."""

    result = result(Index)
    syntax = "attr-dict"

    def result_names(self) -> Sequence[str]:
        return ["vscale"]
