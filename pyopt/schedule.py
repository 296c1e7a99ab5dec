"""The steps of a transform script as functions on ops, and what a plug-in needs to add an op to such scripts.

    with module.edit():
        matmul = schedule.match_one(module.op, linalg.Matmul)
        grid = schedule.tile_using_forall(matmul, [32, 32], mapping=schedule.blocks("y", "x"))

A step that doesn't apply raises `CompileError`.
"""

from collections.abc import Mapping
from typing import Literal, TypeVar, cast

from pyopt.dialects import gpu
from pyopt.dialects.transform import (
    SIGNATURE,
    InPlace,
    OpHandle,
    Parameter,
    PatternSetOp,
    Query,
    Rewrite,
    TransformOp,
    ValueHandle,
    consumed,
)
from pyopt.ir.attributes import Attribute
from pyopt.ir.operation import Op
from pyopt.scheduling.definitions import Sizes, action, pattern_set
from pyopt.scheduling.searching import Search
from pyopt.support.diagnostics import CompileError
from pyopt.transforms.bufferization.allocation import Storage, bufferize_to_allocation
from pyopt.transforms.convolutions.img2col import convert_to_img2col
from pyopt.transforms.linalg_loops import lower_to_loops
from pyopt.transforms.loops.coalescing import coalesce
from pyopt.transforms.loops.invariants import hoist_invariants
from pyopt.transforms.loops.lowering import forall_to_for, forall_to_parallel
from pyopt.transforms.loops.peeling import peel_first, peel_last
from pyopt.transforms.loops.siblings import fuse_siblings
from pyopt.transforms.loops.subsets import hoist_subsets
from pyopt.transforms.loops.transfers import hoist_broadcasts, hoist_transfers
from pyopt.transforms.loops.unrolling import unroll, unroll_and_jam
from pyopt.transforms.mapping.forall import map_to_blocks, map_to_threads
from pyopt.transforms.memrefs.allocations import multibuffer
from pyopt.transforms.outlining import outline
from pyopt.transforms.packing.lowering import lower_pack, lower_unpack
from pyopt.transforms.packing.operands import pack, pack_greedily, pack_transpose
from pyopt.transforms.padding.hoisting import hoist_pad
from pyopt.transforms.padding.operands import pad
from pyopt.transforms.tiling.producers import fuse_all_producers, fuse_into
from pyopt.transforms.tiling.promotion import promote
from pyopt.transforms.tiling.reductions import split_reduction, tile_reduction_using_for, tile_reduction_using_forall
from pyopt.transforms.tiling.single import split, tile_using_for, tile_using_forall
from pyopt.transforms.transposition import interchange
from pyopt.transforms.vectorization import vectorize, vectorize_children

__all__ = [
    "SIGNATURE",
    "InPlace",
    "OpHandle",
    "Parameter",
    "PatternSetOp",
    "Query",
    "Rewrite",
    "Sizes",
    "Storage",
    "TransformOp",
    "ValueHandle",
    "action",
    "blocks",
    "bufferize_to_allocation",
    "coalesce",
    "consumed",
    "convert_to_img2col",
    "forall_to_for",
    "forall_to_parallel",
    "fuse_all_producers",
    "fuse_into",
    "fuse_siblings",
    "hoist_broadcasts",
    "hoist_invariants",
    "hoist_pad",
    "hoist_subsets",
    "hoist_transfers",
    "interchange",
    "lower_pack",
    "lower_to_loops",
    "lower_unpack",
    "map_to_blocks",
    "map_to_threads",
    "match",
    "match_one",
    "multibuffer",
    "outline",
    "pack",
    "pack_greedily",
    "pack_transpose",
    "pad",
    "pattern_set",
    "peel_first",
    "peel_last",
    "promote",
    "split",
    "split_reduction",
    "threads",
    "tile_reduction_using_for",
    "tile_reduction_using_forall",
    "tile_using_for",
    "tile_using_forall",
    "unroll",
    "unroll_and_jam",
    "vectorize",
    "vectorize_children",
]  # fmt: skip

_OpT = TypeVar("_OpT", bound=Op)
_Axis = Literal["x", "y", "z"]


def match(root: Op, kind: type[_OpT], attributes: Mapping[str, Attribute] | None = None) -> list[_OpT]:
    """The ops of a class in `root` that have these attributes, inner ones first. To find none is an error."""
    search = Search([kind.name] if kind.name else None, Op if kind.name else kind, attributes or {})
    if found := search.find(root):
        return cast(list[_OpT], found)
    miss = search.explain(root, root.location)
    error = CompileError(root.location, miss.message.removeprefix("this "))
    error.diagnostic.notes += miss.notes
    raise error


def match_one(root: Op, kind: type[_OpT], attributes: Mapping[str, Attribute] | None = None) -> _OpT:
    """Like `match`, where there must be just one."""
    first, *others = match(root, kind, attributes)
    if others:
        raise others[0].error("is a second match").note(first.location, "this is the first")
    return first


def blocks(*axes: _Axis) -> list[Attribute]:
    """A `mapping` that gives each tiled loop, outermost first, to the blocks along an axis."""
    return list(map(gpu.BlockMapping.encode, axes))


def threads(*axes: _Axis) -> list[Attribute]:
    """A `mapping` that gives each tiled loop, outermost first, to the threads along an axis."""
    return list(map(gpu.ThreadMapping.encode, axes))
