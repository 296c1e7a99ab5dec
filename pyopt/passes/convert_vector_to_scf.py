"""Lowers transfers of n-D vectors, and the printing of vectors, to loops.

    %tile = vector.transfer_read %in[%i, %j], %zero : memref<?x?xf32>, vector<3x8xf32>

becomes

    %slot = memref.alloca() : memref<vector<3x8xf32>>
    %rows = vector.type_cast %slot : memref<vector<3x8xf32>> to memref<3xvector<8xf32>>
    scf.for %row = %c0 to %c3 step %c1 {
      scf.if %row_is_inside {
        %lanes = vector.transfer_read %in[%i_plus_row, %j], %zero : memref<?x?xf32>, vector<8xf32>
        memref.store %lanes, %rows[%row] : memref<3xvector<8xf32>>
      } else {
        memref.store %zeros, %rows[%row] : memref<3xvector<8xf32>>
      }
    }
    %tile = memref.load %slot[] : memref<vector<3x8xf32>>

A row whose lanes aren't neighbours in memory becomes a loop of scalar accesses. Scatters are split into rows, and
selections pick a row of a vector whose index is dynamic.
"""

from typing import Annotated

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.vector_lowering import accesses, dynamic_rows, masks, printing, transfer_loops, transfers


@define_pass(title="ConvertVectorToSCF", parallel=True)
def convert_vector_to_scf(
    op: Op,
    *,
    full_unroll: Annotated[bool, "Unroll the loops, so that no buffer is needed."] = False,
    target_rank: Annotated[int, "The rank of the transfers that are left. With 0 the loops are unrolled."] = 1,
    lower_tensors: Annotated[bool, "Lower transfers on tensors too."] = False,
    lower_scalable: Annotated[bool, "Write the transpose of a scalable matrix in a loop over its rows."] = False,
) -> None:
    if target_rank < 0:
        raise UsageError("option 'target-rank' of pass 'convert-vector-to-scf' must not be negative")
    apply_greedily(op, [*masks.MASKED_ACCESSES, *transfers.PERMUTATIONS])
    patterns = [
        *transfer_loops.to_loops(target_rank, full_unroll, lower_tensors),
        *printing.PATTERNS,
        *accesses.SCATTERS,
        *dynamic_rows.PATTERNS,
    ]
    apply_greedily(op, patterns + (transfer_loops.scalable_transposes(lower_tensors) if lower_scalable else []))
