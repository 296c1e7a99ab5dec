"""Makes loads and stores go straight to the buffer behind a subview, an expansion or a collapse.

    %tile = memref.subview %buffer[%row, 8] [4, 4] [1, 1] : memref<16x16xf32> to ...
    %element = memref.load %tile[%i, %j] : ...

becomes

    %0 = affine.apply affine_map<()[s0, s1] -> (s0 + s1)>()[%row, %i]
    %1 = affine.apply affine_map<()[s0] -> (s0 + 8)>()[%j]
    %element = memref.load %buffer[%0, %1] : memref<16x16xf32>

It handles the loads and stores of memref and affine, the plain, masked and transfer ones of vector, and gpu's
matrix loads and stores. It also merges a subview of a subview, if all steps are 1.

An access stays as it is if its elements would not be neighbours in the buffer, if it is a transfer that may
leave the view's bounds, or if it is affine and the new subscripts would not be.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.transforms.memrefs.alias_folding import PATTERNS


@define_pass(title="FoldMemRefAliasOpsPass", parallel=True)
def fold_memref_alias_ops(op: Op, *, as_of: AsOf = AS_OF_THE_INPUT) -> None:
    with rules_as_of(as_of):
        apply_greedily(op, PATTERNS)
