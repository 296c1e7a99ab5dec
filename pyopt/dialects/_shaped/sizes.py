"""Sizes of tensors and memrefs: as values, and moved from operands into types.

The ops import this module, but only passes build sizes. So folds and the affine dialect are imported where they
are used, and reading a file loads neither.
"""

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from pyopt.dialects._shaped.reshape_ops import Expand
from pyopt.ir import registry
from pyopt.ir.affine_expr import AffineExpr, AffineSymbol
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape, ShapedType, UnrankedMemRefType
from pyopt.ir.types import Type, index

if TYPE_CHECKING:
    from pyopt.rewrite.rewriter import Rewriter

_MANY_VERSIONS = 32


def as_folded(size: StaticOrDynamic) -> Value | Attribute:
    return IntegerAttr(size, index) if isinstance(size, int) else size


def known_dim(source: Value, position: Value) -> int | None:
    """The dimension that a `dim` op asks for, if that is a constant within the rank."""
    dim = integer_of(position)
    return dim if isinstance(source.type, ShapedType) and dim is not None and 0 <= dim < source.type.rank else None


def earliest_version(dim: Op, destination_of: Callable[[Value], Value | None], rewriter: "Rewriter") -> Value[Any]:
    """Looks back from the source of `dim` through the ops that give an updated copy, and so keep its sizes.

    If the way is long, the `dim` ops of all other versions are pointed there too, so that they need not walk it again.
    """
    tensor, seen = dim.operands[0], set()  # in a graph region, the versions may form a cycle
    while tensor not in seen and (earlier := destination_of(tensor)):
        seen.add(tensor)
        tensor = earlier
    if tensor in seen:
        return dim.operands[0]
    versions = [tensor] if len(seen) > _MANY_VERSIONS else []
    for version in versions:
        for user in list(version.users):
            versions += [result for result in user.results if destination_of(result) is version]
            if type(user) is type(dim) and user is not dim and version is not tensor:
                rewriter.set_operands(user, (tensor, *user.operands[1:]))
    return tensor


def keeps_static(extents: Sequence[int | None], of: Sequence[int | None]) -> bool:
    """Whether `extents` is static wherever `of` is."""
    return all(extent is not None or other is None for extent, other in zip(extents, of, strict=True))


def only_forgets(source: Type, target: Type) -> bool:
    """Whether a cast between the types asserts no rank, size, stride or offset that `source` leaves open."""
    if not (isinstance(source, ShapedType) and isinstance(target, ShapedType)):
        return not isinstance(target, ShapedType)
    if isinstance(source, MemRefType) and isinstance(target, MemRefType) and source.layout is not target.layout:
        known, stated = source.strided, target.strided
        if not (known and stated and keeps_static((known.offset, *known.strides), (stated.offset, *stated.strides))):
            return False
    return keeps_static(source.shape, target.shape)


def merge_shapes(first: Shape, second: Shape) -> Shape:
    """The sizes of `first`, and where these are dynamic those of `second`."""
    return tuple(other if size is None else size for size, other in zip(first, second, strict=True))


def has_constant_operand(op: Op) -> bool:
    return any(integer_of(operand) is not None for operand in op.operands)


def cast_to(builder: Builder, value: Value, type: Type) -> Value:
    """`value` as another tensor or memref type, through a cast if it doesn't have that already."""
    if value.type is type:
        return value
    return builder.value(_op_for(type, "cast")(value, result=type))


def cast_back(builder: Builder, new: Op, old: Op) -> Value:
    """Inserts `new`, and gives its result in the type that the users of `old` expect."""
    return cast_to(builder, builder.value(new), old.result.type)


def size_of(builder: Builder, source: Value, dim: int) -> StaticOrDynamic:
    """A static size, or else a `dim` op or what that folds to."""
    from pyopt.rewrite.folding import add_folded

    assert isinstance(source.type, ShapedType)
    if (size := source.type.shape[dim]) is not None:
        return size
    return add_folded(builder, _op_for(source.type, "dim")(source, builder.constant(dim)))


def sizes_of(builder: Builder, source: Value) -> list[StaticOrDynamic]:
    assert isinstance(source.type, ShapedType)
    return [size_of(builder, source, dim) for dim in range(source.type.rank)]


def compute(builder: Builder, formula: AffineExpr, sizes: Sequence[StaticOrDynamic]) -> StaticOrDynamic:
    """Arithmetic on sizes, as an `affine.apply` or what that folds to."""
    from pyopt.dialects.affine import index_math

    return index_math.apply(builder, formula, sizes)


def expanded_sizes(builder: Builder, op: Expand) -> list[StaticOrDynamic]:
    """The sizes of the result. Where older text lists none, they follow from those of the source."""
    shape = op.result.type.shape
    if (listed := op.mixed_output_shape) is not None:
        return [size if static is None else static for size, static in zip(listed, shape, strict=True)]
    sizes: list[StaticOrDynamic] = list(shape) if op.reassociation else [1] * len(shape)
    for source_dim, group in enumerate(op.reassociation):
        known = math.prod(shape[dim] or 1 for dim in group)
        for dim in group:
            if shape[dim] is None:
                sizes[dim] = compute(builder, AffineSymbol(0) // known, [size_of(builder, op.source, source_dim)])
    return sizes


def _op_for(shaped: Type, name: str) -> type[Op]:
    dialect = "memref" if isinstance(shaped, MemRefType | UnrankedMemRefType) else "tensor"
    return registry.op_class(f"{dialect}.{name}")
