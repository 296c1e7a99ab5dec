"""PTX needs a matrix to start at a multiple of 32 bytes."""

from pyopt.dialects import llvm, nvvm
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter

MATRIX_ALIGNMENT = 32

_Transfer = nvvm.WmmaLoad | nvvm.WmmaStore | nvvm.FixedLoad | nvvm.FixedStore


def align_for_matrices(module: Op) -> None:
    """Aligns all buffers that a lowered module declares, if it has matrices in memory.

    A view or a call may hide which of them hold one, and aligning the others costs only a few bytes each.
    """
    if not any(isinstance(op, _Transfer) for op in module.walk()):
        return
    for buffer in module.walk(llvm.Global):
        if (buffer.alignment or 0) < MATRIX_ALIGNMENT:
            buffer.alignment = MATRIX_ALIGNMENT
            Rewriter(buffer).changed(buffer)
