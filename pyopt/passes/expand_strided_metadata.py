"""Spells out the offset, sizes and strides of subviews and reshapes as index arithmetic.

    %row = memref.subview %in[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>

becomes

    %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %in : memref<8x4xf32> -> ...
    %start = affine.apply affine_map<()[s0] -> (s0 * 4)>()[%i]
    %row = memref.reinterpret_cast %base to offset: [%start], sizes: [4], strides: [1] : memref<f32> to ...

`memref.extract_strided_metadata` then looks through views and casts, as far as the op that made the buffer.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.memrefs.strided_metadata import PATTERNS


@define_pass(title="ExpandStridedMetadataPass", parallel=True)
def expand_strided_metadata(op: Op) -> None:
    apply_greedily(op, PATTERNS)
