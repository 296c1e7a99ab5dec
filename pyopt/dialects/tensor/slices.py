"""Ops that take a slice out of a tensor, or put one in."""

from collections.abc import Collection, Sequence
from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects._shaped.slice_ops import SLICE_SYNTAX, Slice, SliceOp, all_equal, static_part
from pyopt.editions import current_edition
from pyopt.editions.history import FUNC_DIALECT
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.shaped import TensorType, compatible_shapes
from pyopt.ir.tiling import LoopRange, Tileable
from pyopt.ir.traits import HasParent, NoEffects, SameTypes


class ExtractSlice(SliceOp, ResultShapes, name="tensor.extract_slice", traits=(NoEffects,)):
    """Gives a slice of a tensor. The result may leave out dimensions of size 1."""

    source = operand(RankedTensor)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    result: Value[TensorType] = result(RankedTensor)
    syntax = f"$source `` {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($result)"
    result_names = named("extracted_slice")

    @classmethod
    def build(
        cls,
        source: Value,
        offsets: Sequence[StaticOrDynamic],
        sizes: Sequence[StaticOrDynamic],
        strides: Sequence[StaticOrDynamic],
        dropped: Collection[int] = (),
    ) -> Self:
        """A slice of the inferred type, less the `dropped` dimensions."""
        shape = static_part([size for dim, size in enumerate(sizes) if dim not in dropped])
        return cls(source, result=source.type.replace(shape=shape), **Slice(offsets, sizes, strides).fields())

    @property
    def part_type(self) -> TensorType:
        return self.result.type

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return self.part_sizes

    def verify(self) -> None:
        self.verify_slice_of(self.source.type)

    def is_speculatable(self) -> bool:
        return has_static_sizes(self) and not self.slice.overrun(self.source.type.shape)


class SliceInsertion(SliceOp):
    """A base for the ops that put `source` into a slice of `dest`."""

    source = operand(RankedTensor)
    dest = operand(RankedTensor)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    syntax = f"$source `into` $dest `` {SLICE_SYNTAX} attr-dict `:` type($source) `into` type($dest)"

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        offsets: Sequence[StaticOrDynamic],
        sizes: Sequence[StaticOrDynamic],
        strides: Sequence[StaticOrDynamic],
    ) -> Self:
        return cls(source, dest, **Slice(offsets, sizes, strides).fields())

    @property
    def part_type(self) -> TensorType:
        return self.source.type

    def verify(self) -> None:
        part, whole = self.part_type, self.dest.type
        could_fit = part.element is whole.element and compatible_shapes(part.shape, self.static_sizes)
        # That was enough until December 2021, but such text may show no more of its age than a bare `func`.
        if could_fit and not current_edition().has(FUNC_DIALECT):
            self.verify_lists(whole.rank)
        else:
            self.verify_slice_of(whole)


class InsertSlice(
    SliceInsertion, Tileable, ResultShapes, name="tensor.insert_slice", traits=(NoEffects, SameTypes("dest", "result"))
):
    """Gives a copy of a tensor with a slice replaced."""

    result: Value[TensorType] = result(RankedTensor)
    result_names = named("inserted_slice")

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return sizes_of(builder, self.dest)

    # Tiling. The loops run over the source.

    @property
    def outputs(self) -> tuple[Value, ...]:
        return (self.dest,)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * self.source.type.rank

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return [LoopRange(size) for size in sizes_of(builder, self.source)]

    def check_tile_size(self, loop: int, size: int | None) -> None:
        if not all_equal(self.mixed_strides, 1):
            raise self.error("can be tiled only if all its strides are 1")

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)

    def is_speculatable(self) -> bool:
        return has_static_sizes(self) and not self.slice.overrun(self.dest.type.shape)


class ParallelInsertSlice(
    SliceInsertion, name="tensor.parallel_insert_slice", traits=(HasParent("scf.forall.in_parallel"),)
):
    """Writes one thread's slice of a tensor that the threads of a parallel loop share."""
