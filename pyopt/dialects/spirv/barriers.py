"""Barriers."""

from pyopt.dialects.spirv.base import SpirvOp
from pyopt.dialects.spirv.enums import MemorySemantics, Scope
from pyopt.ir.fields import attribute
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent

_ORDERINGS = ("Acquire", "Release", "AcquireRelease", "SequentiallyConsistent")


def check_semantics(op: Op, semantics: str) -> None:
    if sum(word in _ORDERINGS for word in semantics.split("|")) > 1:
        raise op.error(f"expected at most one of these four memory constraints to be set: {', '.join(_ORDERINGS)}")


class ControlBarrier(SpirvOp, name="spirv.ControlBarrier", traits=(Convergent,)):
    """Waits for the other invocations of a scope, and orders memory accesses as `MemoryBarrier` does."""

    execution_scope = attribute(Scope)
    memory_scope = attribute(Scope)
    memory_semantics = attribute(MemorySemantics)
    syntax = "$execution_scope `,` $memory_scope `,` $memory_semantics attr-dict"

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class MemoryBarrier(SpirvOp, name="spirv.MemoryBarrier"):
    """Keeps the memory accesses before it and after it in order, as seen from a scope."""

    memory_scope = attribute(Scope)
    memory_semantics = attribute(MemorySemantics)
    syntax = "$memory_scope `,` $memory_semantics attr-dict"

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class _SplitBarrier(SpirvOp, traits=(Convergent,)):
    execution_scope = attribute(Scope)
    memory_scope = attribute(Scope)
    memory_semantics = attribute(MemorySemantics)
    syntax = "$execution_scope $memory_scope $memory_semantics attr-dict"
    needs = ("SplitBarrierINTEL", "SPV_INTEL_split_barrier")

    def verify(self) -> None:
        check_semantics(self, self.memory_semantics)


class ControlBarrierArrive(_SplitBarrier, name="spirv.INTEL.ControlBarrierArrive"):
    """The first half of a barrier: tells the others that this invocation has come, and goes on."""


class ControlBarrierWait(_SplitBarrier, name="spirv.INTEL.ControlBarrierWait"):
    """The second half of a barrier: waits until all invocations of the scope have arrived."""
