"""Writes `memref.reshape` as a cast with contiguous strides."""

from pyopt.dialects import arith, memref
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import index
from pyopt.rewrite.patterns import Rule, pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern
def reshape_as_cast(op: memref.Reshape, rewriter: Rewriter) -> Op:
    type = op.result.type
    assert isinstance(type, MemRefType)
    sizes: list[Value | int] = []
    strides: list[Value | int] = []
    stride: Value | int = 1
    for dim, extent in reversed(list(enumerate(type.shape))):
        size = _stated_size(op, rewriter, dim) if extent is None else extent
        sizes.insert(0, size)
        strides.insert(0, stride)
        if dim:
            stride = _product(rewriter, stride, size)
    cast = memref.ReinterpretCast.build(op.source, 0, sizes, strides)
    cast.set_result_types([type])
    return cast


def _stated_size(op: memref.Reshape, rewriter: Rewriter, dim: int) -> Value:
    size = rewriter.value(memref.Load(op.shape, [rewriter.index(dim)]))
    return size if size.type is index else rewriter.value(arith.IndexCast(size, result=index))


def _product(rewriter: Rewriter, stride: Value | int, size: Value | int) -> Value | int:
    factor = rewriter.index(size)  # mlir-opt makes this constant even if it is not needed
    if isinstance(stride, int) and isinstance(size, int):
        return stride * size
    return rewriter.value(arith.MulI(rewriter.index(stride), factor))


PATTERNS: list[Rule] = [reshape_as_cast]
