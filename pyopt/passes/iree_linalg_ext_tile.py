"""Tiles the ops whose marker asks for it, with the sizes of IREE's tests.

    linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) {__internal_linalg_transform__ = "tiling_input"}
        ins(%in : memref<?xi32>) outs(%out : memref<?xi32>)

becomes

    scf.for %i = %c0 to %length step %c10 {
      %size = affine.min affine_map<(d0)[s0, s1] -> (10, -d0 + s1)>(%i)[%c10, %length]
      %from = memref.subview %in[%i] [%size] [1]
      %mirrored = affine.apply affine_map<()[s0, s1, s2] -> (s0 - s1 - s2)>()[%length, %i, %size]
      %to = memref.subview %out[%mirrored] [%size] [1]
      linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) {__internal_linalg_transform__ = "tiling_output"}
          ins(%from : ...) outs(%to : ...)
    }

A `linalg_ext` op or `tensor.insert_slice` marked `NAME_input` is tiled, and its tile is marked `NAME_output`:

    tiling                 10, 20
    no_tiling              0
    outer_reduce           0, 20
    inner_reduce           10, 0, 0
    distribute             10, 0, 30, shared out by `flow.dispatch.workgroup.id`
    tiling_1d_stage5_fft   32
    tiling_2d_stage5_fft   10, 32

The pass also folds ops and removes unused ones. To choose the sizes yourself, use `--tile`.
"""

from pyopt.dialects import linalg
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.transforms.mapping.distribution import flow_workgroups
from pyopt.transforms.mapping.markers import marker_of, set_marker
from pyopt.transforms.tiling import Distribution, tile

_SIZES = {
    "tiling_input": (10, 20),
    "no_tiling_input": (0,),
    "outer_reduce_input": (0, 20),
    "inner_reduce_input": (10, 0, 0),
    "distribute_input": (10, 0, 30),
    "tiling_1d_stage5_fft_input": (32,),
    "tiling_2d_stage5_fft_input": (10, 32),
}


@define_pass(title="TiledOpInterfaceTilingPass")
def iree_linalg_ext_tile(function: FunctionLike, *, as_of: AsOf = AS_OF_THE_INPUT) -> None:
    for op in reversed(function.walk(Tileable)):
        marker = marker_of(op)
        if marker in _SIZES and not isinstance(op, linalg.Structured):
            distribution = Distribution(flow_workgroups) if marker == "distribute_input" else None
            nest = tile(op, _SIZES[marker], distribution, static=False)
            set_marker(nest.op, marker.replace("_input", "_output"))
    with rules_as_of(as_of):
        apply_greedily(function)
