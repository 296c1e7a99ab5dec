"""What the rewrites need to know about vector values: constants, splats, masks and chains of ops."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from typing import TypeVar

from pyopt.dialects.vector import FREE_SHAPE_CASTS, Broadcast, ConstantMask, CreateMask, Splat
from pyopt.dialects.vector.canonicalize.row_major import block_lanes
from pyopt.editions import current_edition
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import DenseAttr, raw_value, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type

OpT = TypeVar("OpT", bound=Op)

MAX_COPIED_LANES = 256  # a longer constant is copied only where the copy is likely to replace it
MAX_SPELLED_LANES = 1 << 16  # no rewrite lists more lanes than this that the input didn't list


def dense_of(value: Value) -> DenseAttr | None:
    constant = constant_of(value)  # an LLVM constant may have another type than its value
    return constant if isinstance(constant, DenseAttr) and constant.type is value.type else None


def filled_with(type: Type, scalar: IntegerAttr | FloatAttr) -> Attribute:
    """The constant of a vector or scalar type that has `scalar` in every lane."""
    return DenseAttr.splat(type, scalar) if isinstance(type, VectorType) else scalar


def splat_maker(value: Value) -> Broadcast | Splat | None:
    """The op that made a vector by repeating one scalar."""
    maker = value.owner
    return maker if isinstance(maker, Broadcast | Splat) and not isinstance(maker.source.type, VectorType) else None


def common_splat(first: Value, second: Value) -> Broadcast | Splat | None:
    """The maker of `second`, if both vectors repeat the same scalar."""
    one, other = splat_maker(first), splat_maker(second)
    return other if one and other and one.source is other.source else None


def respread(maker: Broadcast | Splat, target: Type) -> Op:
    """The same op with another result type, so that older text keeps its `vector.splat`."""
    return type(maker)(maker.source, result=target)


def uniform_mask(mask: Value) -> bool | None:
    """The value that all lanes of a mask have, if that is known."""
    match maker := mask.owner:
        case ConstantMask(sizes=sizes) if sizes == tuple(dim.size for dim in maker.dims) or not any(sizes):
            return all(sizes)
        case CreateMask(sizes=sizes) if any(size is not None and size <= 0 for size in map(integer_of, sizes)):
            return False
    splat = splat_of(constant_of(mask))
    return bool(splat.value) if splat else None


def chain_of(kind: type[OpT], value: Value, field: str) -> Iterator[OpT]:
    """The op of that kind which makes `value`, then the one that makes its operand `field`, and so on."""
    seen: set[Op] = set()  # a graph region may hold a cycle
    while isinstance(maker := value.owner, kind) and maker not in seen:
        seen.add(maker)
        yield maker
        value = getattr(maker, field)


def can_reshape(source: Type, target: Type) -> bool:
    """Whether a `vector.shape_cast` of the current edition takes one type to the other."""
    if not isinstance(source, VectorType) or not isinstance(target, VectorType):
        return False
    if (source.element_count, sum(source.scalable)) != (target.element_count, sum(target.scalable)):
        return False
    if current_edition().has(FREE_SHAPE_CASTS) or source.rank == target.rank:
        return True
    # It used to merge or split neighbouring dimensions, but not both.
    coarse, fine = sorted((source.shape, target.shape), key=len)
    return set(itertools.accumulate(coarse, operator.mul)) <= set(itertools.accumulate(fine, operator.mul))


def with_block(
    whole: DenseAttr, part: Attribute | None, offsets: Sequence[int], sizes: Sequence[int]
) -> DenseAttr | None:
    """A constant with a block replaced by a constant vector or scalar, unless that spells out a huge splat."""
    return with_blocks(whole, [(part, offsets, sizes)])


def with_blocks(
    whole: DenseAttr, blocks: Sequence[tuple[Attribute | None, Sequence[int], Sequence[int]]]
) -> DenseAttr | None:
    """`with_block` for several in turn, without the constants in between."""
    if whole.is_splat and whole.type.element_count > MAX_SPELLED_LANES:
        return whole if all(part and splat_of(part) is whole.splat_value for part, _, _ in blocks) else None
    raw: list[int] = []
    for part, offsets, sizes in blocks:
        if not isinstance(part, DenseAttr | IntegerAttr | FloatAttr):
            return None
        raw = raw or list(whole.expanded())
        values = part.expanded() if isinstance(part, DenseAttr) else (raw_value(part),)
        for lane, value in zip(block_lanes(whole.type.static_shape, offsets, sizes), values, strict=True):
            raw[lane] = value
    return DenseAttr(whole.type, tuple(raw))
