"""Replaces each structured linalg op on memrefs by a nest of `affine.for` loops.

    linalg.fill ins(%value : f32) outs(%buffer : memref<8xf32>)

becomes

    affine.for %i = 0 to 8 {
      affine.store %value, %buffer[%i] : memref<8xf32>
    }

An op with a size that is no affine symbol, such as one that changes from trip to trip of an outer loop, becomes
`scf.for` loops. Ops on tensors stay as they are.
"""

from pyopt.dialects import affine, linalg, memref, tensor
from pyopt.dialects.affine import validity
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.ir.affine_expr import AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import CANONICALIZATIONS, Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.linalg_loops import lower_to_loops


@define_pass(title="ConvertLinalgToAffineLoopsPass", parallel=True)
def convert_linalg_to_affine_loops(op: Op) -> None:
    cleanups = [rule for kind in (memref.Dim, tensor.Dim, affine.Apply) for rule in CANONICALIZATIONS.for_op(kind)]
    apply_greedily(op, [lower, *cleanups])


@pattern
def lower(op: linalg.Structured, rewriter: Rewriter) -> Outcome:
    if not op.is_on_memrefs:
        return Refusal("it doesn't work on memrefs")
    sizes = [upper for upper, _ in op.loop_ranges(rewriter)]
    if not all(isinstance(size, int) or validity.is_symbol(size) for size in sizes):
        lower_to_loops(op, parallel=False, rewriter=rewriter)
        return True
    indices: list[Value] = []
    for size in sizes:
        body = rewriter.add(_loop(size)).body.entry
        indices += body.arguments
        rewriter.move_to(body, body.terminator)
    before = set(rewriter.block)
    op.emit_point(rewriter, indices)
    for emitted in rewriter.block.ops:
        if emitted not in before and (access := _as_affine(emitted)):
            rewriter.start_at(emitted)
            rewriter.replace(emitted, access)
    rewriter.erase(op)
    return True


def _loop(size: StaticOrDynamic) -> affine.For:
    number = integer_of(size)
    upper = BoundMap.of([AffineSymbol(0)], [], [size]) if isinstance(size, Value) and number is None else None
    upper = upper or BoundMap.of([number or 0])
    body = Block([index])
    body.insert(affine.Yield())
    return affine.For(
        (), upper.operands, (), lower_map=AffineMap.of(0, 0, [0]), upper_map=upper.map, step=1, body=Region(body)
    )


def _as_affine(op: Op) -> Op | None:
    if not isinstance(op, memref.Load | memref.Store) or not all(map(validity.is_dimension, op.indices)):
        return None
    identity = AffineMap.identity(len(op.indices))
    if isinstance(op, memref.Store):
        return affine.Store(op.value, op.memref, op.indices, map=identity)
    return affine.Load(op.memref, op.indices, map=identity)
