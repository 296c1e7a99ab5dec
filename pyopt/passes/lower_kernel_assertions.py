"""Has the host check the assertions of its kernels, since a device can't stop at one.

    gpu.launch_func @m::@k ... args(%ids : memref<8xi64>)
    gpu.func @k(%ids: memref<8xi64>) kernel {
      cf.assert %is_valid, "no such token"

becomes

    gpu.launch_func @m::@k ... args(%ids : memref<8xi64>, %failures : memref<1xi32>)
    ...
    %failed = memref.load %failures[%c0] : memref<1xi32>
    cf.assert %has_not_failed, "no such token"
    gpu.func @k(%ids: memref<8xi64>, %failures: memref<1xi32>) kernel {
      scf.if %is_not_valid { memref.store %one, %failures[%c0] : memref<1xi32> }

The host's assertion has the location of the kernel's. It stands at the end of the launch's block, so that the launches
in between needn't wait. The kernel goes on after a failure, and its subscripts are clamped where it might then leave a
static buffer.
"""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Range
from pyopt.dialects import arith, builtin, cf, gpu, memref, scf
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import i32
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.kernels.signatures import add_parameter, launches_by_kernel
from pyopt.transforms.mapping import launch


@define_pass(title="LowerKernelAssertionsPass")
def lower_kernel_assertions(module: builtin.Module) -> bool:
    changed = False
    for kernel, launches in launches_by_kernel(module).items():
        if isinstance(kernel, gpu.Func) and (assertions := kernel.walk(cf.Assert)):
            _clamp_subscripts(kernel)
            _lower(kernel, assertions, launches)
            changed = True
    return changed


def _clamp_subscripts(kernel: gpu.Func) -> None:
    bounds = Bounds()
    for op in kernel.walk():
        if isinstance(op, memref.Load | memref.Store):
            rewriter, indices = Rewriter(op), list(op.indices)
            for axis, size in enumerate(op.memref.type.shape):
                if size and not Range(0, size - 1).covers(bounds[indices[axis]].range):
                    indices[axis] = rewriter.value(arith.MinUI(indices[axis], rewriter.constant(size - 1)))
            op.indices = tuple(indices)


def _lower(kernel: gpu.Func, assertions: Sequence[cf.Assert], launches: Sequence[gpu.LaunchFunc]) -> None:
    """The copies that unrolling has made of an assertion share a flag."""
    distinct = {(op.location, op.msg): op for op in assertions}
    type = MemRefType((len(distinct),), i32)
    failures = add_parameter(
        kernel, type, launches, [_check_after(op, type, list(distinct.values())) for op in launches]
    )
    launch.demand_distinct(kernel, [failures])
    for op in assertions:
        rewriter = Rewriter(op)
        otherwise = rewriter.add(scf.If.build(op.condition, with_else=True)).otherwise.entry
        rewriter.move_to(otherwise, otherwise.terminator)
        position = rewriter.constant(list(distinct).index((op.location, op.msg)))
        rewriter.add(memref.Store(rewriter.constant(1, i32), failures, [position]))
        rewriter.erase(op)


def _check_after(op: Op, type: MemRefType, assertions: Sequence[cf.Assert]) -> Value:
    """Gives the flags, which are clear when the launch starts."""
    before, after = Rewriter(op), Rewriter(op.block.terminator)
    failures, zero = before.value(memref.Alloc((), (), result=type)), before.constant(0, i32)
    for number, assertion in enumerate(assertions):
        position, after.location = before.constant(number), assertion.location
        before.add(memref.Store(zero, failures, [position]))
        flag = after.value(memref.Load(failures, [position]))
        after.add(cf.Assert(after.value(arith.CmpI(flag, zero, predicate="eq")), msg=assertion.msg))
    after.add(memref.Dealloc(failures))
    return failures
