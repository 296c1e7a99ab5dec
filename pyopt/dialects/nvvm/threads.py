"""PTX's special registers, and the barrier."""

from pyopt.dialects.llvm import ConstantRange, LlvmOp, LlvmValue, declare_family
from pyopt.ir.fields import optional_attribute, result
from pyopt.ir.traits import Pure
from pyopt.syntax.attributes.constraints import InstanceKind


class ReadRegister(LlvmOp, traits=(Pure,)):
    """Reads a special register, whose value is known to lie in `range`."""

    range = optional_attribute(InstanceKind(ConstantRange, "constant range attribute"))
    result = result(LlvmValue)
    syntax = "(`range` $range^)? attr-dict `:` type($result)"

    def verify(self) -> None:
        if self.range and self.range.lower == self.range.upper and self.range.lower not in (0, -1):
            raise self.error("invalid range attribute: the bounds are equal, but neither the least nor the greatest")


class ReadChangingRegister(LlvmOp):
    """Reads a special register anew each time."""

    result = result(LlvmValue)
    syntax = "attr-dict `:` type($result)"


_PREFIX = "nvvm.read.ptx.sreg."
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
    "warpid": "The position of the warp in its block.",
    "nwarpid": "The number of warp ids.",
    "smid": "The multiprocessor that runs the thread.",
    "nsmid": "The number of multiprocessor ids.",
    "gridid": "The number of the launch.",
    "cluster.ctarank": "The position of the block in its cluster, over all dimensions.",
    "cluster.nctarank": "The number of blocks in a cluster, over all dimensions.",
}

# The op that reads each register, by PTX's name for it, such as `tid.x`.
REGISTERS = declare_family(ReadRegister, _PREFIX, _SUMMARIES)

declare_family(
    ReadChangingRegister,
    _PREFIX,
    {
        "clock": "The low 32 bits of the multiprocessor's count of cycles.",
        "clock64": "The multiprocessor's count of cycles.",
        "globaltimer": "The device's time in nanoseconds.",
        **{
            f"lanemask.{it}": f"One bit for each lane that is `{it}` to this one."
            for it in ("eq", "le", "lt", "ge", "gt")
        },
    },
)


class Barrier0(LlvmOp, name="nvvm.barrier0"):
    """Waits until all threads of the block are here."""

    syntax = "attr-dict"
