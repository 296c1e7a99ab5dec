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

It takes structured ops, `linalg_ext.reverse` and `memref.copy`. Constants, scalar arithmetic, subviews and
reshapes are copied into the kernels that use them, so a kernel's arguments are whole buffers and scalars.

Buffers must be arguments or come from `memref.alloc`, with static shapes and no layout or memory space.
Different arguments are taken not to overlap. An op may read what it writes only element by element. Tensors,
control flow and other ops with effects are errors.
"""

from collections.abc import Sequence
from itertools import combinations

from pyopt.dialects import builtin, func, gpu, linalg, linalg_ext, memref
from pyopt.dialects.gpu.launches import CONTAINER_MODULE
from pyopt.ir.attributes import SymbolRef, UnitAttr
from pyopt.ir.builder import Builder
from pyopt.ir.effects import all_effects, has_no_effects, integer_of, is_dead
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedTensorType, UnrankedType
from pyopt.ir.symbols import Symbols
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import FunctionType
from pyopt.rewrite.passes import define_pass
from pyopt.transforms import launch
from pyopt.transforms.buffers import may_overlap
from pyopt.transforms.markers import set_marker
from pyopt.transforms.view_indices import View

Dispatch = linalg.Structured | linalg_ext.Reverse


@define_pass("OutlineDispatchesPass", on=("builtin.module",))
def run(module: builtin.Module) -> None:
    symbols = Symbols()
    for host in launch.public_functions(module):
        if not isinstance(host, func.Func):
            continue
        for copy in host.walk(memref.Copy):
            Builder.before(copy).add(linalg.Copy.build([copy.source], [copy.target]))
            copy.erase()
        _check_host(host)
        dispatches = [op for op in host.body.entry if isinstance(op, Dispatch)]
        last: Op = host
        for number, op in enumerate(filter(_has_work, dispatches)):
            container = host.parent_op
            assert container
            name = symbols.fresh_name(container, f"{host.sym_name}_{number}")
            last = symbols.table(container)[name] = Builder.after(last).add(_outline(op, name))
            container.set_attribute(CONTAINER_MODULE, UnitAttr())
        for unused in reversed(host.body.entry.ops):
            if isinstance(unused, Dispatch) or is_dead(unused):
                unused.erase()


def _has_work(op: Dispatch) -> bool:
    loops = op.static_loop_ranges if isinstance(op, linalg.Structured) else linalg.shape_of(op.input)
    return bool(op.outputs) and 0 not in loops


def _outline(op: Dispatch, name: str) -> gpu.Module:
    """Launches the kernel ahead of `op`, and gives its detached module."""
    copied, arguments = _dependencies(op)
    body = Block([argument.type for argument in arguments], op.location)
    mapping = dict(zip(arguments, body.arguments, strict=True))
    inside = Builder(body, location=op.location)
    for original in copied:
        set_marker(inside.add(original.clone(mapping)), None)
    inside.add(gpu.Return())
    signature = FunctionType(body.argument_types, ())
    contents = Block()
    contents.insert(gpu.Func(sym_name=name, function_type=signature, is_kernel=True, body=Region(body)))
    builder = Builder.before(op)
    ones = [builder.constant(1)] * launch.DIMENSIONS
    builder.add(gpu.LaunchFunc.build(SymbolRef(name, (name,)), ones, ones, arguments))
    return gpu.Module(sym_name=name, body=Region(contents))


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
            if isinstance(value.owner, Op) and has_no_effects(value.owner):
                pending.append(value.owner)
            else:
                arguments[value] = None
    return sorted(copied, key=dispatch.block.order), list(arguments)


# What a host may hold.


def _check_host(host: func.Func) -> None:
    if len(host.body.blocks) > 1:
        raise host.error("has several blocks, and only straight-line code can be split into kernels")
    for op in host.body.entry:
        for value in op.operands:
            _check_operand(op, value)
        if isinstance(op, Dispatch):
            _check_dispatch(op)
        elif op.regions and not isinstance(op, Tileable):
            raise op.error("can't stand around or between kernels; only straight-line code can be split into them")
        elif not _is_host_op(op):
            raise op.error("can't become a kernel: only structured linalg ops, reversals and copies can")
    for argument in host.body.arguments:
        _check_operand(host, argument)


def _is_host_op(op: Op) -> bool:
    if isinstance(op, memref.Alloc | memref.Dealloc | gpu.LaunchFunc | func.Return | View):
        return True
    return has_no_effects(op) and not any(isinstance(type, MemRefType) for type in op.result_types)


def _check_operand(user: Op, value: Value) -> None:
    type = value.type
    if isinstance(type, TensorType | UnrankedTensorType):
        raise user.error(f"uses '{type}', and kernels take memrefs, not tensors")
    if isinstance(type, UnrankedType) or (isinstance(type, MemRefType) and not type.is_static):
        raise user.error(f"uses '{type}', and kernels need static shapes")
    if isinstance(type, MemRefType) and not isinstance(value.owner, View) and (type.layout or type.space):
        raise user.error(f"uses '{type}', and a kernel's buffers can't have a layout or a memory space")


def _check_dispatch(op: Dispatch) -> None:
    """The points of the op will run in no set order, so none may see what another writes."""
    for inner in [inner for region in op.regions for inner in region.walk()]:
        _check_payload(inner, op.outputs)
    first_output = len(op.inputs)
    for first, second in combinations(range(len(op.operands)), 2):
        if second < first_output or not _overlap(op.operands[first], op.operands[second]):
            continue
        if first >= first_output or not _is_in_place(op, first, second):
            raise op.error(f"can't run in parallel: it writes operand #{second}, which may overlap operand #{first}")


def _check_payload(op: Op, outputs: Sequence[Value]) -> None:
    effects = all_effects(op)
    if effects is None or any(effect != "read" for effect, _ in effects):
        raise op.error("may have effects, so the op around it can't run in parallel")
    for value in op.operands:
        _check_operand(op, value)
        if effects and any(_overlap(value, output) for output in outputs):
            raise op.error("reads a buffer that the op around it writes, so that op can't run in parallel")


def _is_in_place(op: Dispatch, read: int, written: int) -> bool:
    """Whether each point reads just the element that it alone writes."""
    if not isinstance(op, linalg.Structured) or op.operands[read] is not op.operands[written]:
        return False
    return op.indexing_maps[read] is op.indexing_maps[written] and op.indexing_maps[read].is_permutation


def _overlap(first: Value, second: Value) -> bool:
    if not (isinstance(first.type, MemRefType) and isinstance(second.type, MemRefType)):
        return False
    one, other = first.owner, second.owner
    if isinstance(one, memref.SubView) and isinstance(other, memref.SubView) and one.source is other.source:
        spans = zip(_spans(one), _spans(other), strict=True)
        return not any(mine and theirs and (mine[1] < theirs[0] or theirs[1] < mine[0]) for mine, theirs in spans)
    return may_overlap(first, second)


def _spans(view: memref.SubView) -> list[tuple[int, int] | None]:
    """Along each axis of the source, the least and the greatest index in the view, where these are constants."""
    spans: list[tuple[int, int] | None] = []
    for numbers in zip(view.mixed_offsets, view.mixed_sizes, view.mixed_strides, strict=True):
        match [integer_of(number) for number in numbers]:
            case [int(offset), int(size), int(stride)] if stride > 0:
                spans.append((offset, offset + (size - 1) * stride))
            case _:
                spans.append(None)
    return spans
