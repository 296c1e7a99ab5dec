"""Ops that pad and pack."""

from pyopt.dialects.transform.base import SIGNATURE, Rewrite, TransformOp, check_gaps, consumed
from pyopt.dialects.transform.types import AnyHandle, OpHandle
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.syntax.attributes.constraints import (
    AnyKind,
    BoolKind,
    I64ArrayKind,
    I64Kind,
    ListKind,
    OffsetsKind,
    StringKind,
    UnitKind,
)

_Numbers, _Values = ListKind(I64Kind), ListKind(AnyKind)
_TRANSPOSE = "(`,` `transpose` `by` $transpose^)?"
_COPIES = ("bufferization.materialize_in_destination", "linalg.copy", "none")


class Pad(TransformOp, name="transform.structured.pad"):
    """Pads the operands of each op so that these loops have a static number of trips, and copies the results back."""

    target = consumed()
    dynamic_multiples = variadic_operand(AnyHandle)
    padding_values = attribute(_Values, default=())
    padding_dimensions = attribute(_Numbers, default=())
    static_multiples = optional_attribute(OffsetsKind, "static_pad_to_multiple_of", default=())
    nofold_flags = attribute(_Numbers, default=())
    transpose_paddings = attribute(ListKind(_Numbers), default=())
    copy_back_op = attribute(StringKind, default=_COPIES[0])
    dynamic = optional_attribute(UnitKind, "use_prescribed_tensor_shapes", default=False)
    padded = result(OpHandle)
    pads = result(OpHandle)
    copies = result(OpHandle)
    syntax = (
        "$target (`pad_to_multiple_of` mixed($dynamic_multiples, $static_multiples)^)?"
        " (`use_prescribed_tensor_shapes` $dynamic^)?" + SIGNATURE
    )
    reorders = True  # a sum that is -0 becomes +0

    @property
    def multiples(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_multiples, self.static_multiples)

    def result_names(self) -> list[str]:
        return ["padded", "pad", "copy"]

    def verify(self) -> None:
        check_gaps(self, self.dynamic_multiples, self.static_multiples)
        if self.static_multiples and len(self.static_multiples) != len(self.padding_dimensions):
            raise self.error("expects a multiple for each of its 'padding_dimensions'")
        if self.copy_back_op not in _COPIES:
            raise self.error(f"expects 'copy_back_op' to be one of: {', '.join(_COPIES)}")


class PadLoops(TransformOp, name="transform.structured.pad_tiling_interface"):
    """Pads the operands of each op so that each loop has that many trips, or a multiple. 0 leaves a loop as it is."""

    target = consumed()
    dynamic_sizes = variadic_operand(AnyHandle)
    padding_values = attribute(_Values, default=())
    static_sizes = optional_attribute(OffsetsKind, "static_padding_sizes", default=())
    to_multiple = optional_attribute(UnitKind, "pad_to_multiple_of", default=False)
    padded = result(OpHandle)
    pads = result(OpHandle)
    syntax = (
        "$target `to` (`padding_sizes` mixed($dynamic_sizes, $static_sizes)^)? (`pad_to_multiple_of` $to_multiple^)?"
        + SIGNATURE
    )
    reorders = True

    @property
    def sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.static_sizes)

    def result_names(self) -> list[str]:
        return ["padded", "pad"]

    def verify(self) -> None:
        check_gaps(self, self.dynamic_sizes, self.static_sizes)


class HoistPad(Rewrite, name="transform.structured.hoist_pad"):
    """Moves each `tensor.pad` in front of that many loops, where it pads all tiles into one tensor."""

    num_loops = attribute(I64Kind)
    transpose = attribute(I64ArrayKind, default=())
    syntax = "$target `by` $num_loops `loops` " + _TRANSPOSE + SIGNATURE


class BuildPackingNest(TransformOp, name="transform.structured.hoist_pad.build_packing_loop_nest"):
    """Builds the nest that `hoist_pad` would, in front of a loop, and leaves the `tensor.pad` where it is."""

    target = operand(OpHandle)
    loop = operand(OpHandle)
    transpose = attribute(I64ArrayKind, default=())
    nest = result(OpHandle)
    syntax = "$target `above` $loop " + _TRANSPOSE + SIGNATURE


class Pack(TransformOp, name="transform.structured.pack"):
    """Packs the operands of each op by a size for each loop. 0 leaves a loop as it is."""

    target = consumed()
    dynamic_sizes = variadic_operand(OpHandle)
    static_sizes = attribute(OffsetsKind, "static_packed_sizes", default=())
    packed = result(OpHandle)
    syntax = "$target `packed_sizes` `=` mixed($dynamic_sizes, $static_sizes)" + SIGNATURE
    reorders = True

    @property
    def sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.static_sizes)

    def verify(self) -> None:
        check_gaps(self, self.dynamic_sizes, self.static_sizes)


class PackGreedily(TransformOp, name="transform.structured.pack_greedily"):
    """Packs the loops m, n and k of the matrix product in each op. Ops without one stay, and leave the handle."""

    target = consumed()
    dynamic_sizes = variadic_operand(OpHandle)
    static_sizes = attribute(OffsetsKind, "static_matmul_packed_sizes", default=())
    multiples = attribute(I64ArrayKind, "matmul_padded_sizes_next_multiple_of", default=())
    order = attribute(I64ArrayKind, "matmul_inner_dims_order", default=())
    packed = result(OpHandle)
    syntax = (
        "$target `matmul_packed_sizes` `=` mixed($dynamic_sizes, $static_sizes)"
        " (`matmul_padded_sizes_next_multiple_of` `=` $multiples^)? `matmul_inner_dims_order` `=` $order" + SIGNATURE
    )
    reorders = True

    @property
    def sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.static_sizes)

    def verify(self) -> None:
        check_gaps(self, self.dynamic_sizes, self.static_sizes)
        if len(self.static_sizes) != 3 or len(self.multiples) not in (0, 3) or sorted(self.order) != [0, 1, 2]:
            raise self.error("expects three sizes, none or three multiples, and a permutation of three loops")
        if any(
            multiple < 0 or (multiple and size != 0)
            for size, multiple in zip(self.static_sizes, self.multiples, strict=False)
        ):
            raise self.error("expects each loop to have either a size or a positive multiple")


class PackTranspose(TransformOp, name="transform.structured.pack_transpose"):
    """Permutes the outer and inner dimensions of one packed operand, given the op that packs or unpacks it."""

    relayout = consumed()
    target = consumed()
    outer_perm = optional_attribute(I64ArrayKind, default=())
    inner_perm = optional_attribute(I64ArrayKind, default=())
    packed = result(OpHandle)
    pack = result(OpHandle)
    unpack = result(OpHandle)
    syntax = (
        "$relayout `with_compute_op` `(` $target `)` (`outer_perm` `=` $outer_perm^)? (`inner_perm` `=` $inner_perm^)?"
        + SIGNATURE
    )

    def result_names(self) -> list[str]:
        return ["packed_op", "pack_op", "un_pack_op"]


class LowerPack(TransformOp, name="transform.structured.lower_pack"):
    """Writes each `linalg.pack` as padding, a reshape and a transpose."""

    target = consumed()
    as_insertion = attribute(BoolKind, "lowerPadLikeWithInsertSlice", default=True)
    pad = result(OpHandle)
    expansion = result(OpHandle)
    transpose = result(OpHandle)
    syntax = "$target" + SIGNATURE

    def result_names(self) -> list[str]:
        return ["pad_op", "expand_shape_op", "transpose_op"]


class LowerUnpack(TransformOp, name="transform.structured.lower_unpack"):
    """Writes each `linalg.unpack` as a transpose, a reshape and a slice."""

    target = consumed()
    as_extraction = attribute(BoolKind, "lowerUnpadLikeWithExtractSlice", default=True)
    empty = result(OpHandle)
    transpose = result(OpHandle)
    collapse = result(OpHandle)
    slice = result(OpHandle)
    syntax = "$target" + SIGNATURE

    def result_names(self) -> list[str]:
        return ["empty_op", "transpose_op", "collapse_shape_op", "extract_slice_op"]
