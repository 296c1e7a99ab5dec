"""Ops that tile, split and fuse."""

from collections.abc import Sequence

from pyopt.dialects.transform.base import (
    SIGNATURE,
    FlagsKind,
    InPlace,
    PatternSetOp,
    Rewrite,
    TransformOp,
    check_gaps,
    consumed,
    read_scalable_sizes,
    spell_scalable_sizes,
)
from pyopt.dialects.transform.types import AnyHandle, OpHandle
from pyopt.ir.fields import (
    attribute,
    operand,
    optional_attribute,
    optional_operand,
    result,
    variadic_operand,
    variadic_result,
)
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.types import Type, i64
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import (
    DYNAMIC,
    AnyKind,
    I64ArrayKind,
    I64Kind,
    IntegerKind,
    ListKind,
    OffsetsKind,
    UnitKind,
)
from pyopt.syntax.index_lists import read_mixed, spell_mixed
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

_Positive, _Natural = IntegerKind(i64, least=1), IntegerKind(i64, least=0)
_MappingKind = ListKind(AnyKind)


def _check_loop_count(op: TransformOp, count: int) -> None:
    if len(op.results) != count + 1:
        raise op.error(f"makes {plural(count, 'loop')}, so it needs {count + 1} results: the tiled op, then each loop")


class TileUsingFor(TransformOp, name="transform.structured.tile_using_for"):
    """Tiles each op with an `scf.for` for each size that isn't 0. A size in brackets is multiplied by `vscale`."""

    target = consumed()
    dynamic_sizes = variadic_operand(AnyHandle)
    static_sizes = optional_attribute(OffsetsKind, default=())
    interchange = optional_attribute(I64ArrayKind, default=())
    scalable_sizes = optional_attribute(FlagsKind, default=())
    tiled = result(OpHandle)
    loops = variadic_result(OpHandle)
    syntax = (
        "$target `tile_sizes` custom<listed>($dynamic_sizes, $static_sizes, $scalable_sizes)"
        " (`interchange` `=` $interchange^)?" + SIGNATURE
    )
    read_listed = staticmethod(read_scalable_sizes)

    def write_listed(self, printer: Printer) -> str:
        return spell_scalable_sizes(printer, self.dynamic_sizes, self.static_sizes, self.scalable_sizes)

    @property
    def sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.static_sizes)

    def result_names(self) -> Sequence[str | None]:
        return ["tiled_linalg_op", "loops", *[None] * len(self.loops)][: len(self.results)]

    def verify(self) -> None:
        check_gaps(self, self.dynamic_sizes, self.static_sizes)
        _check_loop_count(self, len(self.static_sizes) - self.static_sizes.count(0))


def _read_packable(reader: Reader) -> tuple[Use | None, list[Use], tuple[int | None, ...] | None]:
    """`[4, %size]`, or `*(%sizes)` for one handle that holds them all."""
    if not reader.accept("*"):
        return None, *split_mixed(read_mixed(reader))
    reader.expect("(")
    packed = reader.read_use()
    reader.expect(")")
    return packed, [], None


class TileUsingForall(TransformOp, name="transform.structured.tile_using_forall"):
    """Tiles each op with one `scf.forall`, by the sizes of the tiles or by their numbers. 0 leaves a loop whole."""

    target = consumed()
    dynamic_threads = variadic_operand(AnyHandle)
    dynamic_sizes = variadic_operand(AnyHandle)
    packed_threads = optional_operand(AnyHandle)
    packed_sizes = optional_operand(AnyHandle)
    static_threads = optional_attribute(OffsetsKind, "static_num_threads", default=())
    static_sizes = optional_attribute(OffsetsKind, "static_tile_sizes", default=())
    mapping = optional_attribute(_MappingKind, default=())
    tiled = result(OpHandle)
    loop = result(OpHandle)
    syntax = (
        "$target (`num_threads` custom<threads>($packed_threads, $dynamic_threads, $static_threads)^)?"
        " (`tile_sizes` custom<listed>($packed_sizes, $dynamic_sizes, $static_sizes)^)?"
        " (`(` `mapping` `=` $mapping^ `)`)?" + SIGNATURE
    )
    read_threads = read_listed = staticmethod(_read_packable)

    def write_threads(self, printer: Printer) -> str:
        packed = self.packed_threads
        return (
            f"*({printer.name(packed)})" if packed else spell_mixed(printer, self.dynamic_threads, self.static_threads)
        )

    def write_listed(self, printer: Printer) -> str:
        packed = self.packed_sizes
        return f"*({printer.name(packed)})" if packed else spell_mixed(printer, self.dynamic_sizes, self.static_sizes)

    @property
    def num_threads(self) -> Value | list[StaticOrDynamic]:
        return self.packed_threads or join_mixed(self.dynamic_threads, self.static_threads)

    @property
    def sizes(self) -> Value | list[StaticOrDynamic]:
        return self.packed_sizes or join_mixed(self.dynamic_sizes, self.static_sizes)

    def result_names(self) -> Sequence[str]:
        return ["tiled_op", "forall_op"]

    def verify(self) -> None:
        check_gaps(self, self.dynamic_threads, self.static_threads)
        check_gaps(self, self.dynamic_sizes, self.static_sizes)
        if bool(self.num_threads) == bool(self.sizes):
            raise self.error("needs either 'num_threads' or 'tile_sizes'")


class Fuse(TransformOp, name="transform.structured.fuse"):
    """Tiles each op, and fuses all its producers into the loops. `apply_cleanup` looks through slices and reshapes."""

    target = consumed()
    dynamic_sizes = variadic_operand(AnyHandle)
    dynamic_interchange = variadic_operand(AnyHandle)
    static_sizes = optional_attribute(OffsetsKind, "static_tile_sizes", default=())
    static_interchange = optional_attribute(OffsetsKind, "static_tile_interchange", default=())
    apply_cleanup = optional_attribute(UnitKind, default=False)
    use_forall = optional_attribute(UnitKind, default=False)
    transformed = result(OpHandle)
    loops = variadic_result(OpHandle)
    syntax = (
        "$target (`tile_sizes` mixed($dynamic_sizes, $static_sizes)^)?"
        " (`interchange` mixed($dynamic_interchange, $static_interchange)^)?" + SIGNATURE
    )

    @property
    def sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.static_sizes)

    @property
    def interchange(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_interchange, self.static_interchange)

    def result_names(self) -> Sequence[str | None]:
        return ["transformed", "loops", *[None] * len(self.loops)][: len(self.results)]

    def verify(self) -> None:
        check_gaps(self, self.dynamic_sizes, self.static_sizes)
        check_gaps(self, self.dynamic_interchange, self.static_interchange)
        _check_loop_count(self, 1 if self.use_forall else len(self.static_sizes) - self.static_sizes.count(0))


class FuseIntoContainingOp(TransformOp, name="transform.structured.fuse_into_containing_op"):
    """Moves the work of the producers into a loop. Where that takes a slice of a result, only the slice is computed."""

    producers = consumed()
    container = operand(OpHandle)
    fused = result(OpHandle)
    new_container = result(OpHandle)
    syntax = "$producers `into` $container" + SIGNATURE

    def result_names(self) -> Sequence[str]:
        return ["fused_op", "new_containing_op"]


class Scalarize(Rewrite, name="transform.structured.scalarize"):
    """Tiles each loop whose bound is dynamic by 1."""


class ConvertToLoops(Rewrite, name="transform.structured.convert_to_loops"):
    """Spells out each op on memrefs as a nest of `scf.for`, and gives all those loops."""


class Split(TransformOp, name="transform.structured.split"):
    """Splits each op in two after some trips of one loop or, with `multiway`, one op at several points."""

    target = consumed()
    dimension = attribute(_Natural)
    dynamic_size = optional_operand(AnyHandle)
    static_size = attribute(I64Kind, "static_chunk_sizes")
    multiway = optional_attribute(UnitKind, default=False)
    parts = result(OpHandle)
    syntax = (
        "$target `after` custom<size>($dynamic_size, $static_size) attr-dict"
        " `:` custom<types>(type($target), type($dynamic_size), type($parts))"
    )

    @staticmethod
    def read_size(reader: Reader) -> tuple[Use | None, int]:
        return (reader.read_use(), DYNAMIC) if reader.peek("%") else (None, reader.read_integer())

    def write_size(self, printer: Printer) -> str:
        return printer.name(self.dynamic_size) if self.dynamic_size else str(self.static_size)

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type | None, Type]:
        type = reader.read_type()
        return type, reader.read_type() if reader.accept(",") else None, type

    def write_types(self, printer: Printer) -> str:
        return printer.types(self.operands)

    def verify(self) -> None:
        check_gaps(self, self.operands[1:], [None if self.static_size == DYNAMIC else self.static_size])


class SizeChoice(InPlace):
    """Its results are parameters, or handles to new ops that compute the sizes at run time."""

    dimension = attribute(_Natural)
    target_size = attribute(_Positive)
    outputs = variadic_result(AnyHandle)
    syntax = "$target attr-dict `:` custom<types>(type($target), type($outputs))"
    result_count = 0

    @classmethod
    def read_types(cls, reader: Reader) -> tuple[Type, Sequence[Type]]:
        signature = reader.read_function_type()
        if (len(signature.inputs), len(signature.results)) != (1, 1):
            raise reader.error("expected one type for the target, and one for all results", reader.op_pos)
        return signature.inputs[0], signature.results * cls.result_count

    def write_types(self, printer: Printer) -> str:
        return f"({self.target.type.text}) -> {self.result.type.text}"

    def verify(self) -> None:
        if self.result_types != self.result_types[:1] * self.result_count or not self.results:
            raise self.error(f"needs {self.result_count} results of one type")


class MultiTileSizes(SizeChoice, name="transform.structured.multitile_sizes"):
    """Two sizes near `target_size`, a `divisor` apart, that make up a loop exactly, and where to split between them."""

    divisor = attribute(_Positive, default=1)
    result_count = 3


class ContinuousTileSizes(SizeChoice, name="transform.structured.continuous_tile_sizes"):
    """`target_size` and the powers of two below it that make up a loop exactly, and how much of it each covers."""

    result_count = 2


class TileReduction(TransformOp):
    """Its results are the fills, the tiled op, the ops that merge the partial results, and the loop."""

    target = consumed()
    reduction_dims = attribute(ListKind(I64Kind), default=())
    outputs = variadic_result(OpHandle)
    reorders = True


class TileReductionUsingFor(TileReduction, name="transform.structured.tile_reduction_using_for"):
    """Tiles reduction loops with `scf.for`, and keeps a partial result for each position in a tile."""

    tile_sizes = attribute(ListKind(I64Kind), default=())
    syntax = "$target (`reduction_dims` `=` $reduction_dims^)? `by` `tile_sizes` `=` $tile_sizes" + SIGNATURE


class TileReductionUsingForall(TileReduction, name="transform.structured.tile_reduction_using_forall"):
    """Tiles reduction loops with an `scf.forall`, and keeps a partial result for each tile."""

    num_threads = attribute(I64ArrayKind, default=())
    tile_sizes = attribute(I64ArrayKind, default=())
    mapping = optional_attribute(_MappingKind, default=())
    syntax = (
        "$target (`reduction_dims` `=` $reduction_dims^)? `by` (`num_threads` `=` $num_threads^)?"
        " (`tile_sizes` `=` $tile_sizes^)? (`mapping` `=` $mapping^)?" + SIGNATURE
    )


class SplitReduction(TransformOp, name="transform.structured.split_reduction"):
    """Splits a reduction loop into a parallel loop and a shorter reduction, and merges the partial results."""

    target = consumed()
    split_factor = attribute(I64Kind, default=0)
    insert_split_dimension = attribute(I64Kind, default=0)
    inner_parallel = optional_attribute(UnitKind, default=False)
    use_scaling_algorithm = optional_attribute(UnitKind, default=False)
    use_alloc = optional_attribute(UnitKind, default=False)
    room = result(OpHandle)
    fill = result(OpHandle)
    split = result(OpHandle)
    merge = result(OpHandle)
    syntax = "$target" + SIGNATURE
    reorders = True


class MapCopyToThreads(TransformOp, name="transform.structured.gpu.map_copy_to_threads"):
    """Tiles a copy or a padding among threads, so that neighbours move neighbouring, aligned vectors."""

    target = consumed()
    total_num_threads = attribute(_Positive)
    desired_bit_alignment = attribute(_Positive)
    loop = result(OpHandle)
    tiled = result(OpHandle)
    syntax = (
        "$target `total_num_threads` `=` $total_num_threads `desired_bit_alignment` `=` $desired_bit_alignment"
        + SIGNATURE
    )


class TilingCanonicalization(PatternSetOp, name="transform.apply_patterns.linalg.tiling_canonicalization"):
    """The canonicalizations of the ops that tiling makes."""
