"""Moves each linalg op of a public function to a GPU kernel of its own, which one invocation runs.

    func.func @clear(%out: memref<100xf32>) {
      %zero = arith.constant 0.0 : f32
      linalg.fill ins(%zero : f32) outs(%out : memref<100xf32>)

becomes

    func.func @clear(%out: memref<100xf32>) {
      gpu.launch_func @clear_0::@clear_0 blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%out : ...)
    }
    gpu.module @clear_0 {
      gpu.func @clear_0(%out: memref<100xf32>) kernel {
        %zero = arith.constant 0.0 : f32
        linalg.fill ins(%zero : f32) outs(%out : memref<100xf32>)

It takes structured ops, the `linalg_ext` ops and `memref.copy`. Constants, scalar arithmetic, subviews and reshapes are
copied into the kernels that use them, so a kernel's arguments are whole buffers and scalars. Allocations, assertions,
and loads and stores of scalars stay with the host.

Buffers may have dynamic shapes and any strided layout, but no memory space. An argument that a kernel writes while it
uses another gets `llvm.noalias`. An op may read what it writes only element by element. Ops on tensors, control flow
and other ops with effects are errors.
"""

from collections.abc import Sequence

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.views import is_buffer
from pyopt.dialects import builtin, func, linalg, memref
from pyopt.dialects import gpu as gpu
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.attributes import UNIT as UNIT
from pyopt.ir.attributes import SymbolRef as SymbolRef
from pyopt.ir.effects import has_no_effects, is_dead
from pyopt.ir.graph import Block, Value
from pyopt.ir.graph import Region as Region
from pyopt.ir.operation import Op
from pyopt.ir.symbols import FreshNames
from pyopt.ir.types import FunctionType as FunctionType
from pyopt.passes.outline_dispatches.checks import Dispatch, check_host, check_operands
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.kernels.outlining import Kernels
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.markers import set_marker
from pyopt.transforms.memrefs.view_indices import View


@define_pass(title="OutlineDispatchesPass")
def outline_dispatches(module: builtin.Module) -> None:
    for container in module.walk(builtin.Module):
        names = FreshNames(container.body.entry)
        for host in container.regions[0].entry.ops:
            if isinstance(host, func.Func) and host.is_public:
                _split(host, Kernels(host, container, names))


def _split(host: func.Func, kernels: Kernels) -> None:
    for copy in host.walk(memref.Copy):
        check_operands(copy)
        Rewriter(copy).replace(copy, linalg.Copy.build([copy.source], [copy.target]))
    for generic in host.walk(linalg.SpelledOut):
        _order_colliding_loops(generic)
    check_host(host)
    dispatches = [op for op in host.body.entry if isinstance(op, Dispatch) and _has_work(op)]
    _demand_distinct_arguments(host, dispatches)
    for op in dispatches:
        _outline(op, kernels)
    for unused in reversed(host.body.entry.ops):
        if isinstance(unused, Dispatch) or is_dead(unused):
            Rewriter(unused).erase(unused)


def _order_colliding_loops(op: linalg.SpelledOut) -> None:
    """A loop whose trips all write the same elements is a reduction, whatever it is called."""
    written = [{loop for it in map.results for loop in loops_in(it)} for map in op.indexing_maps[len(op.inputs) :]]
    op.iterator_types = tuple(
        kind if trips == 1 or all(loop in moving for moving in written) else "reduction"
        for loop, (kind, trips) in enumerate(zip(op.iterator_types, op.static_loop_ranges, strict=True))
    )


def _demand_distinct_arguments(host: func.Func, dispatches: Sequence[Dispatch]) -> None:
    """A kernel's output may overlap none of its other buffers, and so the caller must see to that."""
    aliasing, written = Aliasing(host), set()
    for op in dispatches:
        buffers = {it for value in filter(is_buffer, _dependencies(op)[1]) for it in aliasing.buffers(value)}
        for output in (it for value in op.outputs for it in aliasing.buffers(value)):
            if any(other is not output and aliasing.may_share_buffer(output, other) for other in buffers):
                written.add(output)
    launch.demand_distinct(host, written)


def _has_work(op: Dispatch) -> bool:
    is_empty = 0 in (op.static_loop_ranges if isinstance(op, linalg.Structured) else linalg.shape_of(op.outputs[0]))
    return bool(op.outputs) and not is_empty


def _outline(op: Dispatch, kernels: Kernels) -> None:
    """Launches the kernel ahead of `op`."""
    copied, arguments = _dependencies(op)
    body = Block([argument.type for argument in arguments], op.location)
    mapping = dict(zip(arguments, body.arguments, strict=True))
    inside = Rewriter(op).move_to(body)
    for original in copied:
        set_marker(inside.add(original.clone(mapping)), None)
    kernels.launch(Rewriter(op), body, arguments)


def _is_copied(op: Op) -> bool:
    is_view = isinstance(op, View | memref.Cast | memref.Transpose)
    return is_view or (has_no_effects(op) and not any(map(linalg.is_array, op.operands + op.results)))


def _dependencies(dispatch: Op) -> tuple[list[Op], list[Value]]:
    """The ops to copy, in order, and the values that they need from the host."""
    copied: dict[Op, None] = {}
    arguments: dict[Value, None] = {}
    pending = [dispatch]
    while pending:
        if (op := pending.pop()) in copied:
            continue
        copied[op] = None
        for value in [*op.operands, *[value for region in op.regions for value in region.captured_values()]]:
            if isinstance(value.owner, Op) and _is_copied(value.owner):
                pending.append(value.owner)
            else:
                arguments[value] = None
    return sorted(copied, key=dispatch.block.order), list(arguments)
