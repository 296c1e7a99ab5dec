"""Writes each `memref.reshape` to a known rank as a `memref.reinterpret_cast`.

    %r = memref.reshape %m(%shape) : (memref<*xf32>, memref<2xindex>) -> memref<?x8xf32>

becomes

    %rows = memref.load %shape[%c0] : memref<2xindex>
    %r = memref.reinterpret_cast %m to offset: [0], sizes: [%rows, 8], strides: [8, 1]
"""

from pyopt.dialects import memref
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.conversion import ConversionTarget, apply_partial_conversion
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.memrefs.reshapes import PATTERNS


@define_pass(title="ExpandOpsPass", parallel=True)
def memref_expand(op: Op) -> None:
    target = ConversionTarget().legal(Op)
    target.legal_if(memref.Reshape, lambda reshape: not isinstance(reshape.result.type, MemRefType))
    apply_partial_conversion(op, target, PATTERNS)
