"""Simplifies `linalg.pack` and `linalg.unpack`."""

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.linalg.canonicalize.casts import before_tensor_cast, destination_of
from pyopt.ir.builder import Builder
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import DenseAttr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, split_mixed
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import CompileError


def _padding_of(op: linalg.Relayout) -> Value | None:
    return op.padding_value if isinstance(op, linalg.Pack) else None


def _tiling(op: linalg.Relayout) -> tuple[object, ...]:
    """Equal for ops that tile alike."""
    order = op.outer_dims_perm or tuple(range(op.plain_and_packed[0].rank))
    return order, op.inner_dims_pos, [integer_of(tile) or tile for tile in op.tiles]


def _fills_its_tiles(op: linalg.Relayout) -> bool:
    shape = op.plain_and_packed[0].shape
    pairs = zip([shape[axis] for axis in op.inner_dims_pos], op.static_inner_tiles, strict=True)
    return all(size is not None and tile and size % tile == 0 for size, tile in pairs)


def _rebuild(builder: Builder, op: linalg.Relayout, source: Value, dest: Value) -> Value:
    return cast_to(builder, builder.value(_between(op, source, dest)), op.result.type)


def _between(op: linalg.Relayout, source: Value, dest: Value) -> linalg.Relayout:
    """A copy of `op` between other tensors. Tile sizes that their types tell become static."""
    packed = linalg.shape_of(dest if isinstance(op, linalg.Pack) else source)
    inner = packed[len(packed) - len(op.tiles) :]
    tiles: list[StaticOrDynamic] = [tile if size is None else size for tile, size in zip(op.tiles, inner, strict=True)]
    copy = op.create([source, dest, *op.operands[2:]], [dest.type], op.attributes)
    copy.inner_tiles, copy.static_inner_tiles = split_mixed(tiles)
    return copy


@fold
def relayout_of_splat(op: linalg.Relayout) -> Folded:
    value, padding = splat_of(constant_of(op.source)), _padding_of(op)
    if not (value and op.dest.type.is_static) or (padding and constant_of(padding) is not value):
        return None
    return DenseAttr.splat(op.dest.type, value)


@canonicalization
def round_trip(op: linalg.Relayout) -> Value | None:
    """Packing and unpacking undo each other, unless padding was written."""
    inverse = op.source.owner
    if not isinstance(inverse, linalg.Relayout) or type(inverse) is type(op):
        return None
    if inverse.source.type is not op.result.type or _padding_of(op) or _padding_of(inverse):
        return None
    return inverse.source if _tiling(op) == _tiling(inverse) else None


@canonicalization
def needless_padding(op: linalg.Pack, rewriter: Rewriter) -> bool:
    if not (op.padding_value and _fills_its_tiles(op)):
        return False
    op.padding_value = None
    rewriter.changed(op)
    return True


@canonicalization
def overwritten_destination(op: linalg.Unpack, rewriter: Rewriter) -> bool:
    """Only the destination's shape matters."""
    if not (earlier := destination_of(op.dest)):
        return False
    op.set_operand(1, earlier)
    rewriter.changed(op)
    return True


@canonicalization
def share_untiled_sizes(op: linalg.Relayout, rewriter: Rewriter) -> Outcome:
    plain, packed = op.plain_and_packed
    plain_shape, packed_shape = list(plain.shape), list(packed.shape)
    for outer, axis in enumerate(op.outer_dims_perm or range(plain.rank)):
        if axis not in op.inner_dims_pos:
            size = packed_shape[outer] if plain_shape[axis] is None else plain_shape[axis]
            plain_shape[axis] = packed_shape[outer] = size
    types: list[TensorType] = [plain.replace(shape=tuple(plain_shape)), packed.replace(shape=tuple(packed_shape))]
    if types == [plain, packed]:
        return None
    source, dest = types if isinstance(op, linalg.Pack) else reversed(types)
    return _rebuild(rewriter, op, cast_to(rewriter, op.source, source), cast_to(rewriter, op.dest, dest))


@canonicalization
def absorb_relayout_casts(op: linalg.Relayout, rewriter: Rewriter) -> Outcome:
    source, dest = before_tensor_cast(op.source), before_tensor_cast(op.dest)
    if (source, dest) == (op.source, op.dest) or not _sizes_agree(op, source, dest):
        return None
    return _rebuild(rewriter, op, source, dest)


def _sizes_agree(op: linalg.Relayout, source: Value, dest: Value) -> bool:
    """Sizes that casts hid may contradict each other. That is undefined when it runs, but must stay valid IR."""
    trial = _between(op, source, dest)
    try:
        trial.verify()
    except CompileError:
        return False
    finally:
        trial.erase()
    return True


@canonicalization
def unpack_into_slice(op: tensor.ExtractSlice, rewriter: Rewriter) -> Outcome:
    """A slice that cuts off only part of the last tiles is what unpacking into a smaller tensor gives."""
    unpack = op.source.owner
    if not (isinstance(unpack, linalg.Unpack) and op.source.sole_user and op.result.type.rank == op.source.type.rank):
        return None
    if not (all_equal(op.mixed_offsets, 0) and all_equal(op.mixed_strides, 1)):
        return None
    tiles = dict(zip(unpack.inner_dims_pos, unpack.static_inner_tiles, strict=True))
    for axis, (whole, part) in enumerate(zip(op.source.type.shape, op.result.type.shape, strict=True)):
        tile = tiles.get(axis, 1)
        if whole is None or part is None or not tile or -(-whole // tile) != -(-part // tile):
            return None
    dest = rewriter.value(op.clone({op.source: unpack.dest}))
    return _between(unpack, unpack.source, dest)
