"""What `expand_shape` and `collapse_shape` share, on tensors and on memrefs.

Both relate a collapsed shape to an expanded one. Their reassociation has, for each collapsed dimension,
the group of expanded dimensions that it stands for.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, Self

from pyopt.dialects._shaped.slice_ops import check_mixed
from pyopt.editions import Change, Edition, current_edition
from pyopt.ir.attributes import Attribute
from pyopt.ir.fields import attribute, optional_attribute
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.layouts import Extent, spell_extent
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, ShapedType
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import I64Kind, ListKind, SizesKind
from pyopt.syntax.index_lists import read_mixed, spell_mixed
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

OUTPUT_SHAPES = Change("2024-04-30", "expand_shape lists its output shape")

Groups = tuple[tuple[int, ...], ...]


def groups_of_sizes(sizes: Iterable[int]) -> Groups:
    """The reassociation whose groups have these numbers of dimensions."""
    sizes = list(sizes)
    return tuple(tuple(range(end - size, end)) for size, end in zip(sizes, accumulate(sizes), strict=True))


def extent_product(extents: Sequence[Extent]) -> Extent:
    known = [extent for extent in extents if extent is not None]
    return math.prod(known) if len(known) == len(extents) else None


def collapse(shape: Shape, groups: Groups) -> Shape:
    return tuple(extent_product([shape[dim] for dim in group]) for group in groups)


def implies_sizes(shape: Shape, groups: Groups) -> bool:
    """Whether the collapsed sizes tell all sizes of the expanded `shape`."""
    return all([shape[dim] for dim in group].count(None) < 2 for group in groups)


class Reassociating(Op):
    """A base for both directions. Each op declares `source` and `result`."""

    source: Value[Any]
    result: Value[Any]
    reassociation = attribute(ListKind(ListKind(I64Kind)))

    def verify_groups(self, collapsed: ShapedType, expanded: ShapedType) -> None:
        groups = self.reassociation
        if collapsed.element is not expanded.element:
            raise self.error(f"expected '{collapsed}' and '{expanded}' to have one element type")
        if len(groups) != collapsed.rank:
            raise self.error(f"expected {plural(collapsed.rank, 'reassociation group')}, but got {len(groups)}")
        if not groups:
            if any(size not in (1, None) for size in expanded.shape):
                raise self.error(f"expected all sizes of '{expanded}' to be 1, to match rank 0")
            return
        if not all(groups) or list(chain(*groups)) != list(range(expanded.rank)):
            raise self.error(
                f"expected non-empty reassociation groups that list each dimension of '{expanded}' in order"
            )
        for dim, size in enumerate(collapse(expanded.shape, groups)):
            if size != collapsed.shape[dim]:
                raise self.error(f"expected dimension {dim} of '{collapsed}' to be {spell_extent(size)}")


class Collapse(Reassociating):
    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"

    @classmethod
    def build(cls, source: Value, groups: Groups) -> Self:
        assert isinstance(source.type, ShapedType)
        return cls(source, reassociation=groups, result=source.type.replace(shape=collapse(source.type.shape, groups)))

    def verify(self) -> None:
        self.verify_groups(self.result.type, self.source.type)


class Expand(Reassociating):
    """In older text there is no output shape: a group then has at most one dynamic size, which is implied."""

    output_shape: tuple[Value, ...]
    static_output_shape = optional_attribute(SizesKind)
    syntax = """$source $reassociation `` custom<sizes>($output_shape, $static_output_shape)
                attr-dict `:` type($source) `into` type($result)"""

    @classmethod
    def build(
        cls, source: Value, groups: Groups, type: ShapedType, sizes: Sequence[StaticOrDynamic] | None = None
    ) -> Self:
        """`sizes` may be left out if `type` is static."""
        if not current_edition().has(OUTPUT_SHAPES) or (sizes is None and not type.is_static):
            return cls(source, reassociation=groups, result=type)
        dynamic, static = split_mixed(type.static_shape if sizes is None else sizes)
        return cls(source, dynamic, reassociation=groups, static_output_shape=static, result=type)

    @property
    def mixed_output_shape(self) -> list[StaticOrDynamic] | None:
        """The sizes of the result, unless some are only implied."""
        if self.static_output_shape is not None:
            return join_mixed(self.output_shape, self.static_output_shape)
        return list(self.result.type.shape) if self.result.type.is_static else None

    def modernize(self, reader: Reader) -> None:
        super().modernize(reader)
        reader.saw(OUTPUT_SHAPES, "static_output_shape" in self.attributes, reader.op_pos)

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        if not (edition.has(OUTPUT_SHAPES) or self.operands[1:]):
            attributes.pop("static_output_shape", None)

    @staticmethod
    def read_sizes(reader: Reader) -> tuple[list[Use], Shape | None]:
        reader.saw(OUTPUT_SHAPES, reader.peek("output_shape"))
        return split_mixed(read_mixed(reader)) if reader.accept("output_shape") else ([], None)

    def write_sizes(self, printer: Printer) -> str:
        sizes = self.mixed_output_shape
        if sizes is None or not (printer.edition.has(OUTPUT_SHAPES) or self.output_shape):
            return ""
        return f" output_shape {spell_mixed(printer, *split_mixed(sizes))}"

    def verify(self) -> None:
        shape, listed = self.result.type.shape, self.static_output_shape
        self.verify_groups(self.source.type, self.result.type)
        if listed is None:
            if self.output_shape or not implies_sizes(shape, self.reassociation):
                raise self.error("requires attribute 'static_output_shape'")
            return
        check_mixed(self, "output size", self.output_shape, listed, len(shape))
        for dim, (size, expected) in enumerate(zip(listed, shape, strict=True)):
            if None not in (size, expected) and size != expected:
                raise self.error(f"invalid output shape provided at pos {dim}")
