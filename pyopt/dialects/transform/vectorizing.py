"""Ops that vectorize, and that move vector ops out of loops."""

from pyopt.dialects.transform.base import (
    FlagsKind,
    Rewrite,
    TransformOp,
    check_gaps,
    consumed,
    read_scalable_sizes,
    spell_scalable_sizes,
)
from pyopt.dialects.transform.types import AnyHandle
from pyopt.ir.fields import optional_attribute, variadic_operand
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.syntax.attributes.constraints import OffsetsKind, UnitKind
from pyopt.syntax.printing.printer import Printer


class Vectorize(TransformOp, name="transform.structured.vectorize"):
    """Rewrites each op to work on vectors, with a size for each loop. Lanes past the end of a loop are masked off."""

    target = consumed()
    dynamic_sizes = variadic_operand(AnyHandle)
    static_sizes = optional_attribute(OffsetsKind, "static_vector_sizes", default=())
    nd_extract = optional_attribute(UnitKind, "vectorize_nd_extract", default=False)
    assume_full = optional_attribute(UnitKind, "assume_dynamic_dims_match_vec_sizes", default=False)
    as_contraction = optional_attribute(UnitKind, "create_named_contraction", default=False)
    scalable_sizes = optional_attribute(FlagsKind, default=())
    syntax = (
        "$target (`vector_sizes` custom<listed>($dynamic_sizes, $static_sizes, $scalable_sizes)^)?"
        " attr-dict `:` type($target) (`,` type($dynamic_sizes)^)?"
    )
    reorders = True
    read_listed = staticmethod(read_scalable_sizes)

    def write_listed(self, printer: Printer) -> str:
        return spell_scalable_sizes(printer, self.dynamic_sizes, self.static_sizes, self.scalable_sizes)

    @property
    def sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.static_sizes)

    def verify(self) -> None:
        check_gaps(self, self.dynamic_sizes, self.static_sizes)
        if len(self.scalable_sizes) != len(self.static_sizes):
            raise self.error("expects 'scalable_sizes' to have a flag for each vector size")


class VectorizeChildren(Rewrite, name="transform.structured.vectorize_children_and_apply_patterns"):
    """Vectorizes all ops of static shape inside each op, and tidies the vector ops."""

    fold_extensions = optional_attribute(UnitKind, "fold_type_extensions_into_contract", default=False)
    padding = optional_attribute(UnitKind, "vectorize_padding", default=False)
    nd_extract = optional_attribute(UnitKind, "vectorize_nd_extract", default=False)
    flatten_depthwise = optional_attribute(UnitKind, "flatten_1d_depthwise_conv", default=False)
    keeps_sums = optional_attribute(UnitKind, "disable_multi_reduction_to_contract_patterns", default=False)
    keeps_permutations = optional_attribute(
        UnitKind, "disable_transfer_permutation_map_lowering_patterns", default=False
    )
    reorders = True


class HoistTransfers(Rewrite, name="transform.structured.hoist_redundant_vector_transfers"):
    """Moves transfers on memrefs out of the loops in each op. A loop that may not run gets a guard, or else stays."""

    verify_non_zero_trip = optional_attribute(UnitKind, default=False)


class HoistBroadcasts(Rewrite, name="transform.structured.hoist_redundant_vector_broadcasts"):
    """Lets the loops in each op carry a vector in place of its broadcast."""
