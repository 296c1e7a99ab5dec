"""The attribute through which one pass tells a later one what to do with an op."""

from pyopt.ir.attributes import StringAttr
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter

MARKER = "__internal_linalg_transform__"

WORKGROUP = "workgroup"  # a tile, to be shared out among the invocations of one workgroup
COPY_TO_WORKGROUP_MEMORY = "copy_to_workgroup_memory"
VECTORIZE = "vectorize"

# Beside the marker of a workgroup's tile: an invocation's part of it, and the loops that invocations share.
INVOCATION_TILE = "pyopt.invocation_tile"
INVOCATION_LOOPS = "pyopt.invocation_loops"


def marker_of(op: Op) -> str | None:
    marker = op.attributes.get(MARKER)
    return marker.value if isinstance(marker, StringAttr) else None


def set_marker(op: Op, marker: str | None) -> None:
    Rewriter().set_attribute(op, MARKER, None if marker is None else StringAttr(marker))
