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

_CHEAP = ("memref.dim", "arith.select", "arith.cmpi")


@define_pass("GpuLaunchSinkIndexComputationsPass", local=True)
def run(op: Op) -> None:
    for launch in reversed(op.walk(gpu.Launch)):
        captured = dict.fromkeys(launch.body.captured_values())
        sunk: dict[Op, None] = {}
        for value in captured:
            _choose(value, captured, sunk)
        builder, inside = Builder(launch.body.entry, launch.body.entry.first), set(launch.body.walk())
        copies: dict[Value, Value] = {}
        for original in sunk:
            builder.add(original.clone(copies))
            for result in original.results:
                result.replace_uses(copies[result], where=inside.__contains__)


def _choose(value: Value, captured: dict[Value, None], sunk: dict[Op, None]) -> bool:
    """Adds the op behind `value` to `sunk`, after those that it needs, and says whether that could be done."""
    op = value.owner
    if not isinstance(op, Op) or not (op.has(ConstantLike) or op.name in _CHEAP):
        return False
    if op not in sunk:
        if not all(_choose(operand, captured, sunk) or operand in captured for operand in op.operands):
            return False
        sunk[op] = None
    return True
