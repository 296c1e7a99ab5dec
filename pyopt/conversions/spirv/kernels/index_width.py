"""Proves that the kernels of a module compute the same if an `index` has only 32 bits.

Each index then holds the low half of its true value. Sums, products and subscripts that are in bounds need no more.
Any other op, such as a comparison or a division, sees the whole number, so the bounds must show that it fits.
"""

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Range
from pyopt.conversions.spirv.abi import ENTRY_POINT_ABI
from pyopt.dialects import arith, gpu, memref, scf, spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import Terminator
from pyopt.ir.types import IntegerType, index

_WIDTH = 32
_SIGNED = Range.signed(_WIDTH)
_NATURAL = Range(0, _SIGNED.most)

_ONLY_LOW_HALF = (
    *(arith.Constant, arith.AndI, arith.OrI, arith.XOrI, arith.Select, scf.If, scf.While, CallLike),
    *(memref.Load, memref.Store, vector.Load, vector.Store, vector.Broadcast, vector.Extract, vector.Insert),
    *(gpu.GridQuery, gpu.SubgroupQuery),
)
_SIGNED_OPS = (arith.DivSI, arith.RemSI, arith.FloorDivSI, arith.CeilDivSI, arith.MinSI, arith.MaxSI, arith.IndexCast)


def first_wide_op(module: Op) -> Op | None:
    """An op that may need more than 32 bits of an index, if there is one."""
    bounds = Bounds()
    for kernel in module.walk(gpu.Func):
        _assume_workgroup_size(kernel, bounds)
    for op in module.walk():
        indices = [value for value in (*op.operands, *op.results) if _is_index(value)]
        ranges = [bounds[value].range for value in indices]  # in order, so that no question has to look far back
        if not (_fits_loop(op, bounds) if isinstance(op, scf.For) else not indices or _fits(op, ranges, bounds)):
            return op
    return None


def _is_index(value: Value) -> bool:
    return not isinstance(value.type, MemRefType) and value.type.scalar is index


def _fits(op: Op, ranges: list[Range], bounds: Bounds) -> bool:
    if isinstance(op, arith.ShLI | arith.ShRSI | arith.ShRUI) and not Range(0, _WIDTH - 1).covers(bounds[op.rhs].range):
        return False
    if isinstance(op, arith.Wrapping):  # its flags would promise that 32 bits don't wrap
        return not op.overflow or all(map((_NATURAL if "nuw" in op.overflow else _SIGNED).covers, ranges))
    if isinstance(op, _ONLY_LOW_HALF) or op.has(Terminator):
        return True
    if isinstance(op, arith.IndexConversion):
        target = op.result.type.scalar
        if not isinstance(target, IntegerType) or target.width <= _WIDTH:
            return True
    is_signed = isinstance(op, _SIGNED_OPS) or (isinstance(op, arith.CmpI) and not op.predicate.startswith("u"))
    return all(map((_SIGNED if is_signed or isinstance(op, arith.ShRSI) else _NATURAL).covers, ranges))


def _fits_loop(loop: scf.For, bounds: Bounds) -> bool:
    """The counter takes one step past its last trip."""
    lower, upper, step = bounds[loop.lower], bounds[loop.upper], bounds[loop.step]
    allowed = _NATURAL if loop.unsigned else _SIGNED
    return loop.lower.type is not index or all(allowed.covers(it.range) for it in (lower, upper, step, upper + step))


def _assume_workgroup_size(kernel: gpu.Func, bounds: Bounds) -> None:
    abi = kernel.attributes.get(ENTRY_POINT_ABI)
    sizes = abi.workgroup_size if isinstance(abi, spirv.EntryPointAbi) else None
    for op in kernel.walk(gpu.GridQuery) if sizes and len(sizes) == len(gpu.DIMENSIONS) else ():
        size = (sizes or ())[gpu.DIMENSIONS.index(op.dimension)]
        if isinstance(op, gpu.ThreadId | gpu.BlockDim):
            bounds.assume(op.result, Range(0, size - 1) if isinstance(op, gpu.ThreadId) else Range(size, size))
