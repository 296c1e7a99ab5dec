"""Has a transform script compile some kernels, in place of `--generate-kernels`.

    gpu.launch_func @layer_0::@layer_0 blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(...)
    gpu.func @layer_0(%x: memref<16x8xf32>, ...) kernel {
      %product = linalg.matmul ins(...) outs(...) -> tensor<16x16xf32>

becomes, with a script that maps tiles to 2 by 2 blocks of 2 by 2 threads,

    gpu.launch_func @layer_0::@layer_0 blocks in (%c2, %c2, %c1) threads in (%c2, %c2, %c1) args(...)

The script gets a module with one `func.func`, which has the kernel's name, arguments and ops. It must bufferize that
function and give it a `gpu.launch`, or several. What the function then does takes the place of each launch of the
kernel. In a launch, linalg ops that are left become loops, and vectors are split into pieces of up to 4 lanes.
For SPIR-V, only the first dimension of a buffer may be dynamic.

A named sequence with the name of a kernel runs on that kernel, and `@__transform_main` on the others.
"""

from pathlib import Path

from pyopt.dialects import bufferization, builtin, func, gpu, linalg, memref
from pyopt.dialects.transform import NamedSequence
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.symbols import symbol_name
from pyopt.passes import find_steps, require_pass
from pyopt.rewrite.composites import Stage, stage
from pyopt.rewrite.manager import PassManager, step_of_pass
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.scheduling.interpreter import run_script
from pyopt.scheduling.linking import ENTRY_POINT, Script, read_library
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.kernels.shapes import Shapes
from pyopt.transforms.kernels.signatures import flatten_buffers, launches_by_kernel
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.workgroup_memory import declare_workgroup_memory, is_workgroup_memory
from pyopt.transforms.tile_options import Schedule, ScheduledKernels

_OUTLINING = [stage("canonicalize"), stage("gpu-launch-sink-index-computations"), stage("gpu-kernel-outlining")]
_LOWERING = [
    stage("convert-linalg-to-loops"),
    stage("promote-buffers-to-stack"),
    stage("lower-vector-products"),
    stage("unroll-vectors", moves=True),
    stage("lower-vector-transfers"),
    stage("fold-memref-alias-ops"),
    stage("canonicalize"),
]


@define_pass(title="ScheduleKernelsPass", reads_callers=True, reorders=True, in_steps=True)
def schedule_kernels(module: builtin.Module, *, schedule: Schedule = "", kernel: ScheduledKernels = ()) -> None:
    if not schedule:
        raise UsageError("option 'schedule' must name a file with a transform script")
    library = read_library(Path(schedule))
    sequences = {it.sym_name for it in library.walk(NamedSequence)}
    for chosen in _choose(module, kernel, sequences):
        function = _as_function(chosen)
        scratch = function.parent_op
        assert isinstance(scratch, builtin.Module)
        entry_point = chosen.sym_name if chosen.sym_name in sequences else ENTRY_POINT
        script = Script(scratch, [library], entry_point)
        run_script(script, scratch, [[scratch]], find_steps)
        with step_of_pass(require_pass("schedule-kernels"), module):
            _install(module, chosen, _compile(scratch, chosen, script.entry))


def _choose(module: builtin.Module, names: tuple[str, ...], sequences: set[str]) -> list[gpu.Func]:
    kernels = {it.sym_name: it for it in module.walk(gpu.Func) if it.is_kernel and not launch.workgroup_size(it)}
    listed = ", ".join(kernels) or "none"
    if unknown := [name for name in names if name not in kernels]:
        raise UsageError(f"there is no kernel '{unknown[0]}' to schedule; the program has: {listed}")
    chosen = [it for name, it in kernels.items() if name in (names or sequences)] or list(kernels.values())[:2]
    if not names and sequences.isdisjoint(kernels) and len(chosen) != 1:
        raise UsageError(f"say with kernel=NAME which kernel the schedule is for; the program has: {listed}")
    return chosen


def _as_function(kernel: gpu.Func) -> func.Func:
    """A copy, alone in a module. Its results are computed in the buffers that they end up in."""
    scratch = builtin.Module(body=Region(Block()))
    function = func.Func(sym_name=kernel.sym_name, function_type=kernel.signature, body=kernel.body.clone())
    function.arg_attrs = kernel.arg_attrs
    Builder(scratch.body.entry, None, kernel.location).add(function)
    for op in function.walk(gpu.Return):
        Rewriter(op).replace(op, func.Return(()))
    for store in function.walk(bufferization.MaterializeInDestination):
        store.restrict = store.restrict or len(store.dest.users) == 1
    _run([stage("eliminate-empty-tensors")], scratch)
    return function


def _compile(scratch: builtin.Module, kernel: gpu.Func, script: Op) -> func.Func:
    """Gives the host's part. The kernels that it launches stand beside it."""
    hosts = [op for op in scratch.body.entry if isinstance(op, func.Func)]
    if len(hosts) != 1 or hosts[0].signature is not kernel.signature or len(hosts[0].body.blocks) != 1:
        raise script.error(f"must leave @{kernel.sym_name} as one function of one block, with the same arguments")
    for op in scratch.walk():
        if any(isinstance(type, TensorType) for type in op.result_types):
            raise script.error(f"must bufferize @{kernel.sym_name}").note(op.location, f"'{op.name}' still has tensors")
    if not (grids := scratch.walk(gpu.Launch)):
        raise script.error(f"must give @{kernel.sym_name} a gpu.launch, as 'transform.gpu.map_forall_to_blocks' does")
    host = hosts[0]
    host.sym_name, grids[0].module, grids[0].function = f"{kernel.sym_name}_rest", kernel.sym_name, kernel.sym_name
    _free_temporaries(host)
    _run(_OUTLINING, scratch)
    for copy in scratch.walk(memref.Copy):
        if copy.enclosing(gpu.Func):
            Rewriter(copy).replace(copy, linalg.Copy.build(copy.operands[:1], copy.operands[1:]))
    for made, launches in launches_by_kernel(scratch).items():
        assert isinstance(made, gpu.Func)
        launch.state_distinct_buffers(made)
        if any(isinstance(it, MemRefType) and (it.layout or not it.is_static) for it in made.signature.inputs):
            flatten_buffers(made, launches, Shapes())
        _hoist_workgroup_buffers(made)
        declare_workgroup_memory(made)
        _run(_LOWERING, made.parent_op or made)
        _pass_sizes(made)
    if all(isinstance(op, linalg.Structured) for op in host.body.entry if op.regions):
        _run([stage("outline-dispatches")], scratch)
    return host


def _hoist_workgroup_buffers(kernel: gpu.Func) -> None:
    """A device sets their room aside for as long as the kernel runs."""
    for op in kernel.walk():
        if isinstance(op, memref.Alloc | memref.Alloca) and is_workgroup_memory(op.result) and not op.operands:
            for user in [user for user in op.result.users if isinstance(user, memref.Dealloc)]:
                Rewriter().erase(user)
            start = Builder(kernel.body.entry, kernel.body.entry.first, op.location)
            Rewriter(op).replace(op, start.value(memref.Alloc((), (), result=op.result.type)))


def _pass_sizes(kernel: gpu.Func) -> None:
    """SPIR-V can't ask a buffer for its sizes, but `flatten_buffers` has made arguments of them."""
    for op in kernel.walk(memref.Dim):
        if isinstance(view := op.source.owner, memref.ReinterpretCast) and (axis := integer_of(op.index)) is not None:
            rewriter = Rewriter(op)
            rewriter.replace(op, rewriter.index(view.mixed_sizes[axis]))


def _free_temporaries(host: func.Func) -> None:
    if not host.walk(memref.Dealloc):
        for op in [op for op in host.body.entry if isinstance(op, memref.Alloc)]:
            Rewriter(host.body.entry.terminator).add(memref.Dealloc(op.result))


def _install(module: builtin.Module, kernel: gpu.Func, host: func.Func) -> None:
    home, scratch = kernel.parent_op, host.parent_op
    assert isinstance(home, gpu.Module) and scratch
    for op in launches_by_kernel(module)[kernel]:
        rewriter = Rewriter(op)
        values: dict[Value, Value] = dict(zip(host.body.arguments, op.arguments, strict=True))
        for step in host.body.entry.ops[:-1]:
            rewriter.add(step.clone(values))
        rewriter.erase(op)
    symbols, place = home.block, home.next
    Rewriter().erase(home if len(home.walk(gpu.Func)) == 1 else kernel)
    for device_code in scratch.walk(gpu.Module):
        if any(symbol_name(op) == device_code.sym_name for op in symbols):
            raise kernel.error(f"can't be scheduled, since the name @{device_code.sym_name} is taken")
        Builder(symbols, place).add(device_code.clone())
    Rewriter().changed(module)


def _run(stages: list[Stage], root: Op) -> None:
    PassManager(verify_each=False).run([step for it in stages for step in find_steps(*it)], root)
