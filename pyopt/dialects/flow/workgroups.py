"""Where a workgroup stands in the grid of its dispatch."""

from collections.abc import Sequence

from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure
from pyopt.syntax.attributes.constraints import IndexKind

GRID_RANK = 3


class WorkgroupQuery(Op, traits=(Pure,)):
    dimension = attribute(IndexKind)
    result = result(Index)
    syntax = "`[` $dimension `]` attr-dict `:` type($result)"

    def verify(self) -> None:
        if self.dimension not in range(GRID_RANK):
            raise self.error(f"expects dimension 0, 1 or 2, but got {self.dimension}")

    def result_names(self) -> Sequence[str]:
        return [f"workgroup_{self.name.rpartition('.')[2]}_{self.dimension}"]


class DispatchWorkgroupId(WorkgroupQuery, name="flow.dispatch.workgroup.id"):
    """This workgroup's position in the grid."""


class DispatchWorkgroupCount(WorkgroupQuery, name="flow.dispatch.workgroup.count"):
    """The number of workgroups along one dimension."""


class DispatchWorkgroupSize(WorkgroupQuery, name="flow.dispatch.workgroup.size"):
    """How much of the workload one workgroup takes at a time, along one dimension. The back end chooses it."""
