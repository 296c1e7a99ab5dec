"""Builds the region of a dispatch: the op, or the loops over its tiles, and the stores of its results."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from pyopt.dialects import arith, flow, linalg, linalg_ext, scf, tensor
from pyopt.dialects._shaped.sizes import known_dim
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import is_dead
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tileable
from pyopt.passes.iree_flow_dispatch_linalg_on_tensors_pass.roots import (
    Selection,
    fusable_producer,
    is_root,
    partitioned_loops,
)
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.distribution import emit_guard, flow_workgroups
from pyopt.transforms.mapping.markers import WORKGROUP, set_marker
from pyopt.transforms.tiling import Distribution, Nest, tile
from pyopt.transforms.tiling.fusion import fuse_producer_of_slice


class Body(NamedTuple):
    """A region that has no arguments yet, and still uses values from outside."""

    region: Region
    targets: Sequence[Value]  # stand-ins for the arguments that the results are stored to
    outputs: Sequence[Value]  # the op's own
    tied: dict[Value, Value]  # for a target that starts with contents, the tensor that has them


def emit_body(op: Op) -> Body:
    outputs = op.outputs if isinstance(op, Tileable) else ()
    producers = [fusable_producer(op, output) for output in outputs]
    body = _empty_body(op, outputs, producers)
    builder = Builder(body.region.entry, location=op.location)
    starts = [_emit_start(builder, body, *each) for each in zip(outputs, body.targets, producers, strict=False)]
    copy = op.clone()
    if isinstance(copy, tensor.InsertSlice):
        copy.dest = cast(Value[TensorType], starts[0])
    elif isinstance(copy, linalg.Structured | linalg_ext.ExtOp):
        copy.outputs = tuple(starts)
    builder.add(copy)
    builder.add(flow.Return())
    _emit_work(copy, body.targets)
    for start in starts:
        if isinstance(start.owner, flow.DispatchTensorLoad) and start.owner.source in body.tied:
            _load_where_used(start.owner)
        elif isinstance(start.owner, linalg.Structured):
            _compute_where_used(start.owner)
    for inner in reversed(body.region.walk()):
        if inner.parent and is_dead(inner):
            Rewriter().erase(inner)
    return body


def _empty_body(op: Op, outputs: Sequence[Value], producers: Sequence[Op | None]) -> Body:
    """A result is tied to its output, unless the dispatch can compute that itself."""
    stand_ins = Block()
    tied: dict[Value, Value] = {}
    for result in op.results:
        is_tied = outputs and not (producers[result.index] or isinstance(outputs[result.index].owner, tensor.Empty))
        target = stand_ins.add_argument(flow.inner_type(result.type, "readwrite" if is_tied else "writeonly"))
        if is_tied:
            tied[target] = outputs[result.index]
    return Body(Region(Block()), stand_ins.arguments, outputs, tied)


def _emit_start(builder: Builder, body: Body, output: Value[Any], target: Value, producer: Op | None) -> Value:
    """What an output holds before the op updates it."""
    if target in body.tied:
        return builder.value(flow.DispatchTensorLoad.build(target, output.type))
    return builder.value(producer.clone()) if producer else output


def _emit_work(op: Op, targets: Sequence[Value]) -> None:
    if is_root(op) and op.iterator_types:
        set_marker(op, WORKGROUP)
        if (loops := partitioned_loops(op)) and not is_empty(op):
            nest = _distribute(op, loops)
            _bound_by_fused_output(nest, op, loops)
            _store_tiles(nest, targets)
            return
    if isinstance(op, Selection):
        _confine_to_first_workgroup(op)
    builder = Rewriter.after(op)
    for result, target in zip(op.results, targets, strict=True):
        builder.add(flow.DispatchTensorStore.build(result, target))


def _confine_to_first_workgroup(op: Selection) -> None:
    builder = Rewriter(op)
    shape = op.result.type.shape[::-1][: flow.GRID_RANK]
    ids = [builder.value(flow.DispatchWorkgroupId(dimension=axis)) for axis, size in enumerate(shape) if size != 1]
    if tests := [builder.value(arith.CmpI(id, builder.constant(0), predicate="eq")) for id in ids]:
        Rewriter(emit_guard(builder, tests).terminator).move(op)


def _bound_by_fused_output(nest: Nest, root: Tileable, loops: Sequence[int]) -> None:
    """The sizes of an output that the dispatch computes are among its operands, as in IREE, and bound the loops."""
    for position, output in zip(root.destination_positions, root.outputs, strict=True):
        if isinstance(output.owner, linalg.Structured):
            builder = Rewriter.after(output.owner)
            for level, loop in zip(nest.loops, loops, strict=True):
                if isinstance(level.upper.owner, tensor.Dim) and (axis := root.walked_axis(position, loop)) is not None:
                    builder.replace_uses(level.upper, builder.index(Dimension(output, axis).emit_size(builder)))
            return


def is_empty(root: Tileable) -> bool:
    """An op with a loop of no trips has no tiles."""
    return any(loop.upper == 0 for loop in root.loop_ranges(Rewriter(root)))


def _distribute(root: Tileable, loops: Sequence[int]) -> Nest:
    builder = Rewriter(root)
    ranges = root.loop_ranges(builder)
    sizes: list[StaticOrDynamic] = [0] * len(ranges)
    for axis, loop in enumerate(reversed(loops)):
        sizes[loop] = trips = builder.value(flow.DispatchWorkgroupSize(dimension=axis))
        if (step := ranges[loop].step) != 1:
            sizes[loop] = builder.value(arith.MulI(trips, builder.index(step)))
    distribution = Distribution(flow_workgroups, loops, ids_are_symbols=isinstance(root, linalg.Structured))
    dependent = [loop for loop in loops if not root.is_independent(loop)]
    nest = tile(root, sizes, distribution, static=False)
    for loop in dependent:
        _leave_to_first_workgroup(nest.loops[loops.index(loop)], nest.tile.sizes[loop])
    return nest


def _leave_to_first_workgroup(loop: scf.For, extent: StaticOrDynamic) -> None:
    """Only the first workgroup starts below 1. Its one tile grows to the whole loop."""
    assert isinstance(extent, Value)
    Rewriter().replace_uses(extent, loop.upper)
    Rewriter().set_operands(loop, [loop.lower, Rewriter(loop).constant(1), loop.step, *loop.inits])


def _store_tiles(nest: Nest, targets: Sequence[Value]) -> None:
    """No tile reads what another one wrote, so the loops need carry nothing once each tile is stored."""
    for updated, target in zip(nest.loops[-1].terminator.operands, targets, strict=True):
        insert = updated.owner
        assert isinstance(insert, tensor.InsertSlice)
        Rewriter(insert).add(flow.DispatchTensorStore.build(insert.source, target, _tile_of(insert, insert.dest)))
    for loop in nest.loops:
        for carried, init in zip(loop.carried, loop.inits, strict=True):
            Rewriter().replace_uses(carried, init)
        loop.body.entry.erase_arguments([carried.index for carried in loop.carried])
        loop.terminator.set_operands(())
        loop.inits = ()
        loop.set_result_types(())


def _tile_of(op: tensor.ExtractSlice | tensor.InsertSlice, whole: Value) -> Slice:
    return flow.WHOLE if op.part_type is whole.type and op.slice.covers(op.part_type.shape) else op.slice


def load_tile(load: flow.DispatchTensorLoad, extract: tensor.ExtractSlice) -> None:
    """Replaces a slice of a whole load with a load of just that slice."""
    tile_load = load.build(load.source, extract.part_type, _tile_of(extract, load.result))
    Rewriter(extract).replace(extract, tile_load)


def _load_where_used(load: flow.DispatchTensorLoad) -> None:
    """Other workgroups write to a tied tensor, so each may read only its own tiles of it."""
    detach_sizes(load)
    for user in list(load.result.users):
        if isinstance(user, tensor.ExtractSlice):
            load_tile(load, user)
        else:
            Rewriter(user).move(load)


def _compute_where_used(producer: linalg.Structured) -> None:
    """Replaces each slice of an elementwise op's result with that op's work on the slice."""
    detach_sizes(producer)
    for user in list(producer.result.users):
        if isinstance(user, tensor.ExtractSlice):
            fuse_producer_of_slice(Rewriter(), user)


def detach_sizes(op: ResultShapes) -> None:
    """Has each `tensor.dim` of a result ask the operands instead, so that it doesn't keep the op alive."""
    for result in op.results:
        for user in list(result.users):
            if isinstance(user, tensor.Dim) and not user.is_used:
                Rewriter().erase(user)  # or each would leave several more, on the operands
            elif isinstance(user, tensor.Dim) and (axis := known_dim(result, user.index)) is not None:
                builder = Rewriter(user)
                builder.replace(user, [builder.index(op.reify_result_shape(builder, result.index)[axis])])
