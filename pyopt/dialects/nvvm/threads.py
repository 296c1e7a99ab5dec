"""PTX's special registers, and the barrier."""

import types

from pyopt.dialects.llvm import ConstantRange, LlvmOp, LlvmValue
from pyopt.ir.fields import optional_attribute, result
from pyopt.ir.traits import Pure
from pyopt.syntax.kinds import InstanceKind


class ReadRegister(LlvmOp, traits=(Pure,)):
    """Reads a special register, whose value is known to lie in `range`."""

    range = optional_attribute(InstanceKind(ConstantRange, "constant range attribute"))
    result = result(LlvmValue)
    syntax = "(`range` $range^)? attr-dict `:` type($result)"

    def verify(self) -> None:
        if self.range and self.range.lower == self.range.upper and self.range.lower not in (0, -1):
            raise self.error("invalid range attribute: the bounds are equal, but neither the least nor the greatest")


def _declare_register(register: str, summary: str) -> type[ReadRegister]:
    keywords = {"name": f"nvvm.read.ptx.sreg.{register}"}
    body = {"__doc__": summary, "__module__": __name__}
    return types.new_class(register, (ReadRegister,), keywords, lambda namespace: namespace.update(body))


_PER_DIMENSION = {
    "tid": "The position of the thread in its block",
    "ntid": "The number of threads in a block",
    "ctaid": "The position of the block in the grid",
    "nctaid": "The number of blocks in the grid",
    "clusterid": "The position of the cluster in the grid",
    "nclusterid": "The number of clusters in the grid",
    "cluster.ctaid": "The position of the block in its cluster",
    "cluster.nctaid": "The number of blocks in a cluster",
}
_SUMMARIES = {
    **{f"{name}.{axis}": f"{summary}, along {axis}." for name, summary in _PER_DIMENSION.items() for axis in "xyz"},
    "laneid": "The position of the thread in its warp.",
    "warpsize": "The number of threads in a warp.",
}

# The op that reads each register, by PTX's name for it, such as `tid.x`.
REGISTERS = {register: _declare_register(register, summary) for register, summary in _SUMMARIES.items()}


class Barrier0(LlvmOp, name="nvvm.barrier0"):
    """Waits until all threads of the block are here."""

    syntax = "attr-dict"
