"""Numbered barriers, barriers for clusters, and fences."""

from pyopt.dialects.llvm import LlvmOp
from pyopt.editions import Change
from pyopt.ir.constraints import I32
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, optional_result
from pyopt.syntax.attributes.constraints import UnitKind
from pyopt.syntax.attributes.enums import Enum

MemoryScope = Enum("nvvm.mem_scope", "cta cluster gpu sys")
BarrierReduction = Enum("nvvm.reduction", "popc and or")


class Barrier(LlvmOp, name="nvvm.barrier"):
    """Waits at one of the block's numbered barriers, and may combine a condition from each thread."""

    id = optional_operand(I32)
    threads = optional_operand(I32)
    condition = optional_operand(I32)
    reduction = optional_attribute(BarrierReduction, "reductionOp")
    output = optional_result(I32)
    newer_operands = {Change("2025-11-12", "reductions on nvvm.barrier"): ("condition",)}
    syntax = """
        (`id` `=` $id^)? (`number_of_threads` `=` $threads^)? (qualified($reduction)^ $condition)?
        (`->` type($output)^)? attr-dict
    """

    def verify(self) -> None:
        if self.threads and not self.id:
            raise self.error("barrier id is missing, it should be set between 0 to 15")
        if self.id and self.reduction:
            raise self.error("reductions are only available when id is 0")
        if bool(self.reduction) != bool(self.condition):
            raise self.error("reduction predicate and reduction operation must be specified together")


class BarrierArrive(LlvmOp, name="nvvm.barrier.arrive"):
    """Counts as arrived at a numbered barrier, without waiting."""

    id = optional_operand(I32)
    threads = operand(I32)
    syntax = "(`id` `=` $id^)? `number_of_threads` `=` $threads attr-dict"


class _ClusterBarrier(LlvmOp):
    aligned = optional_attribute(UnitKind, default=False)
    syntax = "attr-dict"


class ClusterArrive(_ClusterBarrier, name="nvvm.cluster.arrive"):
    """Counts as arrived at the cluster's barrier, and makes this thread's writes visible."""


class ClusterArriveRelaxed(_ClusterBarrier, name="nvvm.cluster.arrive.relaxed"):
    """Counts as arrived at the cluster's barrier, and orders no accesses."""


class ClusterWait(_ClusterBarrier, name="nvvm.cluster.wait"):
    """Waits until all threads of the cluster have arrived."""


class MemoryBarrier(LlvmOp, name="nvvm.memory.barrier"):
    """Orders this thread's accesses, as the threads of a scope see them."""

    scope = attribute(MemoryScope)
    syntax = "$scope attr-dict"


class Exit(LlvmOp, name="nvvm.exit"):
    """Ends the thread."""

    syntax = "attr-dict"
