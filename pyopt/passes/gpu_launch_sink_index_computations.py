"""Repeats cheap computations inside each `gpu.launch` that uses them, so that its kernel needs fewer arguments.

    %c1 = arith.constant 1 : index
    gpu.launch ... { "use"(%c1) }

becomes

    %c1 = arith.constant 1 : index
    gpu.launch ... {
      %c1_0 = arith.constant 1 : index
      "use"(%c1_0)
    }

Constants, `memref.dim`, `arith.select` and `arith.cmpi` are copied, if that brings no new value into the region.
"""

from pyopt.dialects import gpu
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter

_CHEAP = ("memref.dim", "arith.select", "arith.cmpi")


@define_pass(title="GpuLaunchSinkIndexComputationsPass", parallel=True)
def gpu_launch_sink_index_computations(op: Op) -> None:
    for launch in reversed(op.walk(gpu.Launch)):
        builder, inside = Builder(launch.body.entry, launch.body.entry.first), set(launch.body.walk())
        copies: dict[Value, Value] = {}
        for original in _ops_to_sink(launch):
            builder.add(original.clone(copies))
            for result in original.results:
                Rewriter().replace_uses_in(result, copies[result], where=inside.__contains__)


def _ops_to_sink(launch: gpu.Launch) -> list[Op]:
    """Each comes after those that it needs."""
    captured = dict.fromkeys(launch.body.captured_values())
    verdicts: dict[Op, bool] = {}
    sunk: list[Op] = []

    def sink(value: Value) -> bool:
        """Whether the value can be computed inside."""
        op = value.owner
        if not isinstance(op, Op) or not (op.has(ConstantLike) or op.name in _CHEAP):
            return False
        if op not in verdicts:
            verdicts[op] = False  # for now, since ops in a graph region may form a ring
            if all(sink(operand) or operand in captured for operand in op.operands):
                verdicts[op] = True
                sunk.append(op)
        return verdicts[op]

    for value in captured:
        sink(value)
    return sunk
