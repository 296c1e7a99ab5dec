"""Folds and patterns of `vector.extract`, which mostly look through the op that made its source."""

from collections.abc import Sequence

from pyopt.dialects import ub
from pyopt.dialects.vector import (
    POISON_INDEX,
    POISON_POSITIONS,
    Broadcast,
    Extract,
    ExtractElement,
    ExtractStridedSlice,
    FromElements,
    Insert,
    InsertStridedSlice,
    ShapeCast,
    Shuffle,
    Splat,
    Transpose,
)
from pyopt.dialects.vector.canonicalize.facts import can_reshape, chain_of, dense_of, filled_with, respread, splat_maker
from pyopt.dialects.vector.canonicalize.row_major import lane_at, position_of
from pyopt.dialects.vector.shapes import UNIT_DIM, broadcasts_to, dims_of, rank_of
from pyopt.editions import current_edition
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import integer_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization

_LONGEST_CHAIN = 512  # keeps the time linear, and ends a cycle in a graph region


def _place(op: Extract) -> tuple[int, ...] | None:
    return op.fixed_position if op.is_exact else None


def _redirect(op: Extract, source: Value, position: Sequence[StaticOrDynamic]) -> Folded:
    """Makes the op extract from another vector, or gives that if it is all that is wanted."""
    if source.type is op.result.type and not position:
        return source
    op.set_operand(0, source)
    op.set_position(position)
    return op


@fold
def extract_of_everything(op: Extract) -> Value | None:
    return op.source if not op.static_position and op.source.type is op.result.type else None


@fold
def constant_position(op: Extract | Insert) -> Op | None:
    """An index that is out of bounds stays an operand, as a number it would be invalid."""
    if not op.dynamic_position:
        return None
    whole = op.source.type if isinstance(op, Extract) else op.dest.type
    least = POISON_INDEX if current_edition().has(POISON_POSITIONS) else 0
    position = op.position
    for axis, number in enumerate(map(integer_of, position)):
        if number is not None and least <= number < whole.shape[axis]:
            position[axis] = number
    if position == op.position:
        return None
    op.set_position(position)
    return op


@fold
def poison_position(op: Extract | Insert) -> Attribute | None:
    return ub.POISON if POISON_INDEX in op.static_position else None


@fold
def extract_of_constant(op: Extract) -> Attribute | None:
    if ub.is_poison(op.source):
        return ub.POISON
    if not (dense := dense_of(op.source)):
        return None
    position, part = _place(op), op.result.type
    if dense.splat_value:
        return filled_with(part, dense.splat_value)
    if position is None or op.source.type.is_scalable:
        return None
    start = lane_at(op.source.type.shape, position)
    if isinstance(part, VectorType):
        return DenseAttr(part, dense.raw[start : start + part.element_count])
    return dense.at(start)


@fold
def extract_of_extract(op: Extract) -> Folded:
    inner = op.source.owner
    if not isinstance(inner, Extract) or (outer := _place(inner)) is None or (position := _place(op)) is None:
        return None
    return _redirect(op, inner.source, outer + position)


@fold
def extract_through_inserts(op: Extract) -> Folded:
    """Follows the extracted part back through transposes, and past the inserts that miss it."""
    source: Value = op.source
    if not isinstance(source.owner, Insert | Transpose) or (position := _place(op)) is None:
        return None
    # Negative numbers stand for the dimensions of the result, so that transposes can move them too.
    free = list(range(-rank_of(op.result.type), 0))
    indices = [*position, *free]
    steps = 0
    while isinstance(maker := source.owner, Insert | Transpose):
        if (steps := steps + 1) > _LONGEST_CHAIN:
            return None
        if isinstance(maker, Transpose):
            source, indices = maker.source, [indices[maker.permutation.index(axis)] for axis in range(len(indices))]
            continue
        written = maker.static_position
        if _misses(written, indices):
            source = maker.dest
        elif maker.fixed_position == tuple(indices[: len(written)]) and maker.fills_position:
            source, indices = maker.value, indices[len(written) :]
            break
        else:
            return None
    depth = len(indices) - len(free)
    return _redirect(op, source, indices[:depth]) if indices[depth:] == free and source is not op.source else None


def _misses(written: Sequence[int | None], indices: Sequence[int]) -> bool:
    for axis, at in enumerate(written):  # noqa: SIM110 (hot: a generator would double the time)
        if at is not None and 0 <= indices[axis] != at:
            return True
    return False


def _spread_by(value: Value) -> Broadcast | Splat | ShapeCast | None:
    """The broadcast that made a value, or the shape cast that did the same by adding leading unit dimensions."""
    maker = value.owner
    if isinstance(maker, ShapeCast):
        before, after = dims_of(maker.source.type), dims_of(maker.result.type)
        return maker if (UNIT_DIM,) * (len(after) - len(before)) + before == after else None
    return maker if isinstance(maker, Broadcast | Splat) else None


@fold
def extract_of_broadcast(op: Extract) -> Folded:
    if not (maker := _spread_by(op.source)):
        return None
    if maker.source.type is op.result.type:
        return maker.source
    dims, wanted = dims_of(maker.source.type), dims_of(op.result.type)
    depth = len(dims) - len(wanted)
    if depth < 0 or dims[depth:] != wanted or not op.is_exact:
        return None
    indices = op.position[op.source.type.rank - len(dims) :]
    return _redirect(op, maker.source, [0 if dim == UNIT_DIM else at for dim, at in zip(dims, indices, strict=False)])


@fold
def extract_of_shuffle(op: Extract) -> Folded:
    shuffle = op.source.owner
    if not isinstance(shuffle, Shuffle) or shuffle.lhs.type.rank != 1 or not (position := _place(op)):
        return None
    picked, length = shuffle.mask[position[0]], shuffle.lengths[0]
    if picked == POISON_INDEX:
        return ub.POISON
    return _redirect(op, shuffle.lhs, [picked]) if picked < length else _redirect(op, shuffle.rhs, [picked - length])


@fold
def extract_of_shape_cast(op: Extract) -> Folded:
    """A part whose dimensions the cast leaves alone can be found in the cast's source."""
    cast = op.source.owner
    if not isinstance(cast, ShapeCast) or (position := _place(op)) is None:
        return None
    before, wanted = cast.source.type, dims_of(op.result.type)
    depth = before.rank - len(wanted)
    if depth < 0 or dims_of(before)[depth:] != wanted or any(before.scalable[1:depth]):
        return None
    if any(op.source.type.scalable[1 : len(position)]):  # the part's place would depend on the machine
        return None
    return _redirect(op, cast.source, position_of(before.shape, lane_at(op.source.type.shape, position))[:depth])


@fold
def extract_of_slice(op: Extract) -> Folded:
    cut = op.source.owner
    if not isinstance(cut, ExtractStridedSlice) or (position := _place(op)) is None:
        return None
    if cut.source.type.shape[len(position) :] != cut.result.type.shape[len(position) :]:
        return None
    return _redirect(op, cut.source, [at + offset for at, offset in zip(position, cut.all_offsets, strict=False)])


@fold
def extract_of_inserted_slice(op: Extract) -> Folded:
    if not isinstance(op.source.owner, InsertStridedSlice) or (position := _place(op)) is None:
        return None
    for insert in chain_of(InsertStridedSlice, op.source, "dest"):
        leading = insert.dest.type.rank - insert.value.type.rank
        if leading > len(position):
            return None
        within = [at - offset for at, offset in zip(position, insert.offsets, strict=False)]
        if all(0 <= at < size for at, size in zip(within, insert.sizes, strict=False)):
            covers = insert.sizes[len(position) :] == insert.dest.type.shape[len(position) :]
            return _redirect(op, insert.value, within[leading:]) if covers else None
    return None


@fold
def lane_of_from_elements(op: Extract) -> Value | None:
    maker = op.source.owner
    if not isinstance(maker, FromElements) or (position := _place(op)) is None or rank_of(op.result.type):
        return None
    return maker.elements[lane_at(op.source.type.shape, position)]


@canonicalization
def smaller_broadcast(op: Extract) -> Op | None:
    maker = _spread_by(op.source)
    if not maker or not broadcasts_to(maker.source.type, op.result.type) or not op.is_exact:
        return None
    if isinstance(maker, ShapeCast):
        return Broadcast(maker.source, result=op.result.type)
    return respread(maker, op.result.type)


@canonicalization
def extract_of_all_reshaped_lanes(op: Extract) -> Op | None:
    cast = op.source.owner
    if isinstance(cast, ShapeCast) and can_reshape(cast.source.type, op.result.type):
        return ShapeCast(cast.source, result=op.result.type)
    return None


@canonicalization
def part_of_from_elements(op: Extract) -> Op | None:
    maker, part = op.source.owner, op.result.type
    if not isinstance(maker, FromElements) or not isinstance(part, VectorType) or (position := _place(op)) is None:
        return None
    start = lane_at(op.source.type.shape, position)
    return FromElements(maker.elements[start : start + part.element_count], result=part)


@fold
def known_element(op: ExtractElement) -> Folded:
    if maker := splat_maker(op.source):
        return maker.source
    dense, lane = dense_of(op.source), integer_of(op.position or 0)
    return dense.at(lane) if dense and lane is not None and 0 <= lane < op.source.type.element_count else None
