"""The ops that tie a kernel's sizes to the number of workgroups that IREE later works out for it."""

from collections.abc import Sequence

from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure
from pyopt.syntax.attributes.constraints import IndexKind


class DispatchWorkloadOrdinal(Op, name="iree_tensor_ext.dispatch.workload.ordinal", traits=(Pure,)):
    """Gives its operand back, and says which entry of the workload that is."""

    value = operand(Index)
    ordinal = attribute(IndexKind)
    result = result(Index)
    syntax = "attr-dict $value `,` $ordinal `:` type($value)"


class WorkgroupCount(Op, traits=(Pure,)):
    """A placeholder that IREE replaces once it has tiled the kernel. Until then it has no value."""

    x = result(Index)
    y = result(Index)
    z = result(Index)


class DispatchWorkgroupCountFromSlice(WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_from_slice"):
    """Stands for the number of workgroups that a workload will need."""

    workload = variadic_operand(Index)
    syntax = "attr-dict `(` $workload `)`"

    def result_names(self) -> Sequence[str]:
        return ["x", "y", "z"]


class DispatchWorkgroupCountSplitReductionModifier(
    WorkgroupCount, name="iree_tensor_ext.dispatch.workgroup_count_split_reduction_modifier"
):
    """Stands for a number of workgroups, grown by the parts into which a reduction will be split."""

    source_x = operand(Index)
    source_y = operand(Index)
    source_z = operand(Index)
    workload = variadic_operand(Index)
    syntax = "attr-dict `workgroups` `(` $source_x `,` $source_y `,` $source_z `)` `workload` `(` $workload `)`"

    def result_names(self) -> Sequence[str]:
        return ["result_x", "result_y", "result_z"]
