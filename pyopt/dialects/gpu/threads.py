"""Where a thread is in the grid, and how it waits for the others."""

from collections.abc import Sequence

from pyopt.editions import Change, current_edition
from pyopt.editions.history import AFTER_MLIR_22
from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, optional_attribute, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent, Pure, UsesGrid
from pyopt.syntax.attributes.constraints import AnyKind, IndexKind, ListKind
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.reading.reader import Reader

GPU_ENUMS = Change("2022-01-18", "enum attributes in place of strings in the gpu dialect")
NAMED_IDS = Change("2024-04-17", "ids and sizes of the grid named after their op, as in %thread_id_x")

DIMENSIONS = ("x", "y", "z")
Dimension = Enum("gpu.dim", " ".join(DIMENSIONS), bracketed=False, strings_until=GPU_ENUMS)
_BarrierScope = Enum("gpu.barrier_scope", "workgroup")  # the only one of IREE's scopes that has a meaning here


class GridQuery(Op, traits=(Pure,)):
    """An id or a size along one dimension. An id is below `upper_bound`, and a size is at most that."""

    dimension = attribute(Dimension)
    upper_bound = optional_attribute(IndexKind)
    result = result(Index)
    syntax = "$dimension (`upper_bound` $upper_bound^)? attr-dict"
    older_syntax = {GPU_ENUMS: None}

    def result_names(self) -> Sequence[str]:
        return [f"{self.name.removeprefix('gpu.')}_{self.dimension}"] if current_edition().has(NAMED_IDS) else []


class ThreadId(GridQuery, name="gpu.thread_id", traits=(UsesGrid,)):
    """The position of the thread in its block."""


class BlockDim(GridQuery, name="gpu.block_dim"):
    """The number of threads in a block."""


class BlockId(GridQuery, name="gpu.block_id", traits=(UsesGrid,)):
    """The position of the block in the grid."""


class GridDim(GridQuery, name="gpu.grid_dim"):
    """The number of blocks in the grid."""


class GlobalId(GridQuery, name="gpu.global_id", traits=(UsesGrid,)):
    """The position of the thread in the whole grid."""


class ClusterId(GridQuery, name="gpu.cluster_id"):
    """The position of the cluster in the grid."""


class ClusterDim(GridQuery, name="gpu.cluster_dim"):
    """The number of clusters in the grid."""


class ClusterBlockId(GridQuery, name="gpu.cluster_block_id"):
    """The position of the block in its cluster."""


class ClusterDimBlocks(GridQuery, name="gpu.cluster_dim_blocks"):
    """The number of blocks in a cluster."""


class SubgroupQuery(Op, traits=(Pure,)):
    """An id or a size that concerns subgroups: the threads of a block that run in lockstep."""

    upper_bound = optional_attribute(IndexKind)
    result = result(Index)
    syntax = "(`upper_bound` $upper_bound^)? attr-dict `:` type($result)"


class LaneId(SubgroupQuery, name="gpu.lane_id", traits=(UsesGrid,)):
    """The position of the thread in its subgroup."""

    syntax = "(`upper_bound` $upper_bound^)? attr-dict"


class SubgroupId(SubgroupQuery, name="gpu.subgroup_id", traits=(UsesGrid,)):
    """The position of the subgroup in its block."""


class SubgroupSize(SubgroupQuery, name="gpu.subgroup_size"):
    """The number of threads in a subgroup."""


class NumSubgroups(SubgroupQuery, name="gpu.num_subgroups"):
    """The number of subgroups in a block."""


class Barrier(Op, name="gpu.barrier", traits=(Convergent,)):
    """Waits until all threads of the block are here, and makes their writes visible to each other.

    Today's IREE may list the only address spaces that need this. pyopt keeps the list, and fences all.
    """

    address_spaces = optional_attribute(ListKind(AnyKind))
    syntax = "attr-dict"
    iree_syntax = "(`memfence` $address_spaces^)? attr-dict"
    newer_properties = {AFTER_MLIR_22: ("address_spaces",)}

    @classmethod
    def read(cls, reader: Reader) -> Op:
        if not reader.accept("memfence"):
            return super().read(reader)
        reader.saw(AFTER_MLIR_22, True, reader.op_pos)
        return cls(address_spaces=reader.read_list("[", reader.read_attribute), attributes=reader.accept_attributes())

    def modernize(self, reader: Reader) -> None:
        if self.attributes.get("scope") is _BarrierScope.encode("workgroup"):
            reader.saw(AFTER_MLIR_22, True, reader.op_pos)
            self.set_attribute("scope", None)
