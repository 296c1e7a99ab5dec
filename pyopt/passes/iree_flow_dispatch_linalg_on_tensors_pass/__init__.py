"""Gives each linalg and linalg_ext op on tensors a dispatch, in which workgroups share out its tiles.

    %mirrored = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>)
        ins(%t : tensor<?xi32>) outs(%empty : tensor<?xi32>) : tensor<?xi32>

becomes, after `--canonicalize`,

    %mirrored = flow.dispatch.workgroups[%n, %c1, %c1](%t) : (tensor<?xi32>{%n}) -> tensor<?xi32>{%n} =
        (%in: !flow.dispatch.tensor<readonly:?xi32>, %out: !flow.dispatch.tensor<writeonly:?xi32>) {
      scf.for %i = %id_times_size to %length step %count_times_size {
        %tile = flow.dispatch.tensor.load %in, offsets = [%i], sizes = [%size], strides = [1] : ...
        %reversed = linalg_ext.reverse ... {__internal_linalg_transform__ = "workgroup"} ins(%tile : ...) ...
        flow.dispatch.tensor.store %reversed, %out, offsets = [%from_end], sizes = [%size], strides = [1] : ...
      }
      flow.return
    }

A *root* is a `linalg_ext` op, or a structured op other than `linalg.fill` whose subscripts are plain loop
indices or are implied by its name. Its last three parallel loops are tiled by `flow.dispatch.workgroup.size`,
and their bounds are the workload. Other linalg ops, slices and reshapes get a dispatch with no loops.

A dispatch recomputes the scalars, slices, reshapes and empty tensors that it needs. For a structured root, it
also recomputes each tile of an output that an elementwise op, such as a fill, initializes. Inputs aren't fused.
Any other output is tied to its result, and updated in place. A fill that nothing absorbs stays as it is.

Workgroups may run at the same time, and may have any size. That takes three departures from IREE:

- Two rows of a scatter may name one place, and each tile rewrites all places that it could reach. IREE still
  shares the rows out, and so loses updates. Here their loop and workload remain, but only the first
  workgroup along that axis has a trip, in which it takes all rows.
- A tile of the last dimension of an fft is a number of whole blocks, so that it cuts no butterfly.
- In a dispatch with no loops, one workgroup does the work, where IREE has each do all of it. The workload of a slice
  or a reshape is its result's shape, and all workgroups but the first are idle. Any other workload is [1, 1, 1].
"""

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import flow, func, linalg, tensor
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.ir.builder import Builder
from pyopt.ir.effects import is_dead
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.tiling import Tileable
from pyopt.passes.iree_flow_dispatch_linalg_on_tensors_pass.body import detach_sizes, emit_body, is_empty
from pyopt.passes.iree_flow_dispatch_linalg_on_tensors_pass.captures import isolate
from pyopt.passes.iree_flow_dispatch_linalg_on_tensors_pass.roots import Selection, is_root, partitioned_loops
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="DispatchLinalgOnTensors")
def iree_flow_dispatch_linalg_on_tensors_pass(function: func.Func, *, as_of: AsOf = AS_OF_THE_INPUT) -> None:
    # Users go first: an op that all of them have absorbed then needs no dispatch.
    for op in reversed([op for op in function.walk(ResultShapes) if _is_work(op)]):
        if all(isinstance(user, tensor.Dim) for result in op.results for user in result.users):
            detach_sizes(op)
        if is_dead(op):
            Rewriter().erase(op)
        elif not isinstance(op, linalg.Fill):
            _dispatch(op)
    with rules_as_of(as_of):
        apply_greedily(function)


def _is_work(op: Op) -> bool:
    """Whether the op computes tensors from tensors, and is in no device code yet."""
    if not (op.dialect in ("linalg", "linalg_ext") or isinstance(op, Selection | tensor.InsertSlice)):
        return False
    has_memrefs = any(isinstance(type, MemRefType) for type in op.operand_types)
    if has_memrefs or not op.results:
        return False
    return not any(isinstance(outer, Tileable) or outer.dialect in ("flow", "hal") for outer in op.ancestors())


def _dispatch(op: Any) -> None:
    builder = Rewriter(op)
    workload: list[StaticOrDynamic] = [1] * flow.GRID_RANK
    if is_root(op) and not is_empty(op):
        ranges = op.loop_ranges(builder)
        for axis, loop in enumerate(reversed(partitioned_loops(op))):
            workload[axis] = ranges[loop].upper
    elif isinstance(op, Selection):
        for axis, size in enumerate(op.reify_result_shape(builder, 0)[::-1][: flow.GRID_RANK]):
            workload[axis] = size
    body = emit_body(op)
    captures, ties = isolate(body)
    tensors = [capture for capture in captures if isinstance(capture.type, TensorType)]
    dispatch = flow.DispatchWorkgroups(
        list(map(builder.index, workload)),
        captures,
        _dynamic_sizes(builder, tensors, [sizes_of(builder, capture) for capture in tensors]),
        _dynamic_sizes(builder, op.results, [op.reify_result_shape(builder, result.index) for result in op.results]),
        tensors=op.result_types,
        ties=ties,
        body=body.region,
    )
    builder.replace(op, dispatch)


def _dynamic_sizes(
    builder: Builder, tensors: Sequence[Value[Any]], sizes: Sequence[Sequence[StaticOrDynamic]]
) -> list[Value]:
    return [
        builder.index(size)
        for value, own_sizes in zip(tensors, sizes, strict=True)
        for size, static in zip(own_sizes, value.type.shape, strict=True)
        if static is None
    ]
