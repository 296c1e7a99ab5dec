"""Ops that map parallel loops to a GPU."""

from pyopt.dialects.transform.base import SIGNATURE, Rewrite
from pyopt.ir.fields import attribute, optional_attribute
from pyopt.syntax.attributes.constraints import BoolKind, I64ArrayKind, I64Kind, UnitKind


class MapForallToBlocks(Rewrite, name="transform.gpu.map_forall_to_blocks"):
    """Gives the trips of the one `scf.forall` for blocks to the blocks of a launch, and gives the launch."""

    grid_dims = optional_attribute(I64ArrayKind, default=())
    generate_gpu_launch = optional_attribute(UnitKind, default=False)
    syntax = "$target (`generate_gpu_launch` $generate_gpu_launch^)? (`grid_dims` `=` $grid_dims^)?" + SIGNATURE


class MapNestedForallToThreads(Rewrite, name="transform.gpu.map_nested_forall_to_threads"):
    """Gives the trips of each `scf.forall` in a launch to its threads, warps or lanes, with a barrier behind it."""

    block_dims = attribute(I64ArrayKind)
    sync_after_distribute = attribute(BoolKind, default=True)
    warp_size = attribute(I64Kind, default=32)
    syntax = (
        "$target `block_dims` `=` $block_dims (`sync_after_distribute` `=` $sync_after_distribute^)?"
        " (`warp_size` `=` $warp_size^)?" + SIGNATURE
    )
