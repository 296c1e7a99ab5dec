"""Moves a `tensor.pad` out of loops. A nest in front of them pads all tiles, and packs them into one tensor."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, linalg, scf, tensor
from pyopt.dialects.affine.index_math import apply, maximum
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import plural
from pyopt.transforms.loops.common import surely_runs
from pyopt.transforms.transposition import emit_transpose, inverse

_D0, _D1, _D2 = affine_dims(3)


class PackingNest(NamedTuple):
    """`packed` has a leading dimension for each of the `loops` that the padding depends on."""

    packed: Value
    pad: Op
    loops: Sequence[scf.For]


def hoist_pad(op: tensor.Pad, loops: int, transpose: Sequence[int] = ()) -> Op:
    """Gives the pad in its new place, in front of that many loops. `transpose` permutes each packed tile."""
    around = list(takewhile(lambda outer: isinstance(outer, scf.For), op.ancestors()))
    if not 0 < loops <= len(around):
        raise op.error(f"can't leave {plural(loops, 'loop')}: it is directly inside {len(around)}")
    outermost = around[loops - 1]
    assert isinstance(outermost, scf.For)
    nest, rewriter = build_packing_nest(op, outermost, transpose), Rewriter(op)
    slot = _slot([_emit_trip(rewriter, loop) for loop in nest.loops], linalg.shape_of(nest.packed))
    tile = rewriter.value(tensor.ExtractSlice.build(nest.packed, *slot, range(len(nest.loops))))
    rewriter.replace(op, emit_transpose(rewriter, tile, inverse(transpose)).result if transpose else tile)
    return nest.pad


def build_packing_nest(op: tensor.Pad, outermost: scf.For, transpose: Sequence[int] = ()) -> PackingNest:
    """Leaves `op` as it is."""
    around = [*takewhile(lambda outer: outer is not outermost, op.ancestors()), outermost][::-1]
    loops = [loop for loop in around if isinstance(loop, scf.For) and loop.lower.type is index and not loop.unsigned]
    if len(loops) < len(around) or not outermost.contains(op):
        raise op.error("can leave only a nest of 'scf.for' on indices that it is directly inside")
    if not op.result.type.is_static or sorted(transpose) not in ([], list(range(op.result.type.rank))):
        raise op.error("needs a static shape to be hoisted, and the transpose must be a permutation of it")
    needed, varying = _dependencies(op, loops)
    builder, copies = Rewriter(outermost), dict[Value, Value]()
    packing = [loop for loop in loops if loop.induction_variable in varying]
    counts = [builder.index(_emit_most_trips(builder, op, loop, outermost)) for loop in packing]
    shape = [op.result.type.static_shape[axis] for axis in transpose or range(op.result.type.rank)]
    packed = builder.value(tensor.Empty.build([*counts, *shape], op.result.type.element))
    nest, trips = list[scf.For](), list[StaticOrDynamic]()
    for loop in loops:
        if loop in packing or not surely_runs(loop, Bounds()):
            lower, upper, step = (copies.get(it, it) for it in loop.operands[:3])
            if loop not in packing:  # one trip will do, but without any the slice may be out of bounds
                upper = builder.value(arith.MinSI(upper, builder.value(arith.AddI(lower, step))))
            nest.append(level := builder.add(scf.For.build(lower, upper, step, [packed])))
            builder.start_at(level.terminator)
            packed, copies[loop.induction_variable] = level.carried[0], level.induction_variable
            trips += [_emit_trip(builder, level)] if loop in packing else []
        for inner in loop.body.entry:
            if inner in needed:
                builder.add(inner.clone(copies))
    tile = emit_transpose(builder, copies[op.result], transpose).result if transpose else copies[op.result]
    packed = builder.value(tensor.InsertSlice.build(tile, packed, *_slot(trips, linalg.shape_of(packed))))
    for level in reversed(nest):
        level.terminator.set_operands([packed])
        packed = level.result
    hoisted = copies[op.result].owner
    assert isinstance(hoisted, Op)
    return PackingNest(packed, hoisted, packing)


def _dependencies(op: tensor.Pad, loops: Sequence[scf.For]) -> tuple[set[Op], set[Value]]:
    """The ops in the nest that the pad and the bounds of the loops need, and the induction variables they use."""
    needed, varying = set[Op](), set[Value]()
    pending = [op.result, *[bound for loop in loops for bound in loop.operands[:3]]]
    for value in filter(loops[0].body.defines, pending):
        if isinstance(owner := value.owner, Block):
            if value.index:
                raise op.error("can't be hoisted: it depends on a value that a loop carries")
            varying.add(value)
        elif owner not in needed:
            if not has_no_effects(owner):
                raise op.error("can't be hoisted: it depends on an op with effects").note(owner.location, "this one")
            needed.add(owner)
            pending += [*owner.operands, *[it for region in owner.regions for it in region.captured_values()]]
    return needed, varying


def _emit_most_trips(builder: Builder, op: Op, loop: scf.For, outermost: scf.For) -> StaticOrDynamic:
    if not any(map(outermost.body.defines, loop.operands[:3])):
        return maximum(builder, [(_D0 - _D1).ceildiv(_D2), 0], [loop.upper, loop.lower, loop.step])
    bounds = Bounds()
    span, step = (bounds[loop.upper] - bounds[loop.lower]).range.most, bounds[loop.step].range.least
    if step < 1 or bounds.upper_bound(loop.upper) is None or bounds[loop.lower].range.least < 0:
        raise op.error("can't be hoisted: the trips of a loop have no known bound").note(loop.location, "this loop")
    return max(-(-span // step), 0)


def _emit_trip(builder: Builder, loop: scf.For) -> StaticOrDynamic:
    return apply(builder, (_D0 - _D1) // _D2, [loop.induction_variable, loop.lower, loop.step])


def _slot(
    trips: Sequence[StaticOrDynamic], shape: Sequence[int | None]
) -> tuple[list[StaticOrDynamic], list[StaticOrDynamic], list[StaticOrDynamic]]:
    sizes = [size or 0 for size in shape[len(trips) :]]
    return [*trips, *[0] * len(sizes)], [*[1] * len(trips), *sizes], [1] * len(shape)
