"""Lowers the affine dialect to arith, scf, memref and vector.

    affine.for %i = 0 to %n {
      %v = affine.load %m[%i + 1] : memref<?xf32>
    }

becomes

    scf.for %i = %c0 to %n step %c1 {
      %0 = arith.addi %i, %c1_0 : index
      %v = memref.load %m[%0] : memref<?xf32>
    }

Quotients and remainders stay right for negative dividends; divisors must be positive. Constants are not
merged, so follow this pass with `--canonicalize`. An `affine.parallel` that reduces by `assign`, or over
signed or unsigned integer types, is an error. `auto` is true wherever the input's edition can spell the ops and flags.
"""

from collections.abc import Sequence
from typing import Annotated

from pyopt.dialects import affine, arith, memref, vector
from pyopt.dialects.arith.ops import OVERFLOW_FLAGS
from pyopt.editions.history import ARITH_MIN_MAX
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op, OpT
from pyopt.passes.lower_affine import control
from pyopt.rewrite.folding import materialize, try_fold
from pyopt.rewrite.options import auto
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions import affine as indices


@define_pass(title="LowerAffinePass", parallel=True)
def lower_affine(
    root: Op,
    *,
    min_max: Annotated[bool, "Use arith.minsi and arith.maxsi, and not a comparison and a select."] = auto(
        ARITH_MIN_MAX, before=False, since=True
    ),
    nsw: Annotated[bool, "Flag the arithmetic that can't wrap around."] = auto(
        OVERFLOW_FLAGS, before=False, since=True
    ),
) -> None:
    builder = _Recorder()
    # Ops are replaced only at the end, so that each one is folded with its original operands.
    lowered: list[tuple[Op, Sequence[Value]]] = []
    dropped: set[Op] = set()
    for op in root.walk()[1:]:
        if op.dialect == "affine" and not isinstance(op, affine.Yield) and op not in dropped:
            builder.start_at(op)
            while (folded := try_fold(op)) == ():
                pass
            if folded:
                dropped.update(op.walk())
            lowered.append((op, materialize(builder, op, folded) if folded else _lower(builder, op)))
    for op, values in reversed(lowered):
        builder.replace(op, values)
    for op in list(builder.added):
        if isinstance(op, arith.MinSI | arith.MaxSI) and op.parent and not min_max:
            _choose_by_select(builder, op)
        elif isinstance(op, arith.AddI | arith.MulI) and not nsw:
            op.overflow = frozenset()


class _Recorder(Rewriter):
    def __init__(self) -> None:
        super().__init__()
        self.added: list[Op] = []

    def add(self, op: OpT) -> OpT:
        self.added.append(op)
        return super().add(op)


def _choose_by_select(rewriter: Rewriter, op: arith.MinSI | arith.MaxSI) -> None:
    rewriter.start_at(op)
    is_better = rewriter.value(arith.CmpI(op.lhs, op.rhs, predicate="sgt" if isinstance(op, arith.MaxSI) else "slt"))
    rewriter.replace(op, arith.Select(is_better, op.lhs, op.rhs))


def _lower(builder: Builder, op: Op) -> Sequence[Value]:
    match op:
        case affine.Apply():
            return indices.expand(builder, op.bound_map)
        case affine.Min() | affine.Max():
            return [indices.expand_extremum(builder, op.bound_map, is_max=isinstance(op, affine.Max))]
        case affine.DelinearizeIndex():
            return indices.expand_delinearize(builder, op)
        case affine.LinearizeIndex():
            return [indices.expand_linearize(builder, op)]
        case affine.For():
            return control.lower_for(builder, op).results
        case affine.If():
            return control.lower_if(builder, op).results
        case affine.Parallel():
            return control.lower_parallel(builder, op).results
        case affine.Access():
            return builder.add(_access(op, indices.expand(builder, op.subscripts))).results
    assert isinstance(op, affine.Dma), f"{op.name} has no lowering"
    return builder.add(_transfer(builder, op)).results


def _access(op: affine.Access, subscripts: Sequence[Value]) -> Op:
    match op:
        case affine.Store():
            return memref.Store(op.value, op.memref, subscripts)
        case affine.VectorLoad():
            return vector.Load(op.memref, subscripts, result=op.result.type)
        case affine.VectorStore():
            return vector.Store(op.value, op.memref, subscripts)
        case affine.Prefetch():
            return memref.Prefetch(
                op.memref, subscripts, is_write=op.is_write, locality=op.locality, is_data_cache=op.is_data
            )
    return memref.Load(op.memref, subscripts)


def _transfer(builder: Builder, op: affine.Dma) -> Op:
    *ends, tag = [(buffer, *indices.expand(builder, subscripts)) for buffer, subscripts in op.elements]
    count, *strides = op.counts
    if isinstance(op, affine.DmaWait):
        return memref.DmaWait.create([*tag, count])
    source, target = ends
    return memref.DmaStart.create([*source, *target, count, *tag, *strides])
