"""What the branch that closes a loop tells LLVM's loop optimizations. A `followup` is for a loop that one makes."""

from pyopt.dialects.llvm.metadata import Node, NodeKind, NodesKind
from pyopt.ir.attributes import Attribute


class LoopVectorize(Node, name="llvm.loop_vectorize"):
    """Whether to vectorize, and how widely."""

    disable: Attribute | None = None
    predicateEnable: Attribute | None = None
    scalableEnable: Attribute | None = None
    width: Attribute | None = None
    followupVectorized: Attribute | None = None
    followupEpilogue: Attribute | None = None
    followupAll: Attribute | None = None


class LoopInterleave(Node, name="llvm.loop_interleave"):
    """How many iterations to interleave."""

    count: Attribute


class LoopUnroll(Node, name="llvm.loop_unroll"):
    """Whether to unroll, and how often."""

    disable: Attribute | None = None
    count: Attribute | None = None
    runtimeDisable: Attribute | None = None
    full: Attribute | None = None
    followupUnrolled: Attribute | None = None
    followupRemainder: Attribute | None = None
    followupAll: Attribute | None = None


class LoopUnrollAndJam(Node, name="llvm.loop_unroll_and_jam"):
    """Whether to unroll a loop and fuse the copies of the loop inside it."""

    disable: Attribute | None = None
    count: Attribute | None = None
    followupOuter: Attribute | None = None
    followupInner: Attribute | None = None
    followupRemainderOuter: Attribute | None = None
    followupRemainderInner: Attribute | None = None
    followupAll: Attribute | None = None


class LoopLicm(Node, name="llvm.loop_licm"):
    """Whether to hoist invariant code."""

    disable: Attribute | None = None
    versioningDisable: Attribute | None = None


class LoopDistribute(Node, name="llvm.loop_distribute"):
    """Whether to split the body over several loops."""

    disable: Attribute | None = None
    followupCoincident: Attribute | None = None
    followupSequential: Attribute | None = None
    followupFallback: Attribute | None = None
    followupAll: Attribute | None = None


class LoopPipeline(Node, name="llvm.loop_pipeline"):
    """Whether to overlap iterations, and at which interval."""

    disable: Attribute | None = None
    initiationinterval: Attribute | None = None


class LoopPeeled(Node, name="llvm.loop_peeled"):
    """How many iterations have been peeled off."""

    count: Attribute | None = None


class LoopUnswitch(Node, name="llvm.loop_unswitch"):
    """Whether to move conditions out of the loop."""

    partialDisable: Attribute | None = None


class LoopAnnotation(Node, name="llvm.loop_annotation"):
    """All the hints for one loop."""

    disableNonforced: Attribute | None = None
    vectorize: Attribute | None = None
    interleave: Attribute | None = None
    unroll: Attribute | None = None
    unrollAndJam: Attribute | None = None
    licm: Attribute | None = None
    distribute: Attribute | None = None
    pipeline: Attribute | None = None
    peeled: Attribute | None = None
    unswitch: Attribute | None = None
    mustProgress: Attribute | None = None
    isVectorized: Attribute | None = None
    startLoc: Attribute | None = None
    endLoc: Attribute | None = None
    parallelAccesses: Attribute | None = None

    kinds = {
        "vectorize": NodeKind(LoopVectorize),
        "interleave": NodeKind(LoopInterleave),
        "unroll": NodeKind(LoopUnroll),
        "unrollAndJam": NodeKind(LoopUnrollAndJam),
        "licm": NodeKind(LoopLicm),
        "distribute": NodeKind(LoopDistribute),
        "pipeline": NodeKind(LoopPipeline),
        "peeled": NodeKind(LoopPeeled),
        "unswitch": NodeKind(LoopUnswitch),
        "parallelAccesses": NodesKind(),
    }
