"""Unrolls loads, stores, gathers and scatters of n-D vectors into those of rows, and gathers into scalar loads."""

from typing import Any

from pyopt.dialects import arith, memref, scf, tensor, vector
from pyopt.dialects._shaped.sizes import size_of
from pyopt.dialects.affine import DelinearizeIndex, LinearizeIndex
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import index
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import cannot_unroll, extract, insert, part_type, poison, shifted


def _unroll(op: vector.Access, rewriter: Rewriter, type: VectorType, is_block: bool) -> Outcome:
    """The rows of a block lie one below the other. Those of a gather or scatter all start at the same indices."""
    if type.rank < 2 or isinstance(op.base.type.element, VectorType) or vector.is_masked(op):
        return Refusal("it has no rows of scalars to take apart")
    if is_block and op.base.type.rank < type.rank:
        return Refusal("the memref has fewer dimensions than the vector")
    if (refusal := cannot_unroll(dims_of(type)[:1])) is not None:
        return refusal
    reads = op.result_types == (type,)
    result: Value[Any] = poison(rewriter, type) if reads else op.base
    for row in range(type.shape[0]):
        operands = [extract(rewriter, it, row) if isinstance(it.type, VectorType) else it for it in op.operands]
        part = op.create(operands, [part_type(type)] if reads else op.result_types, op.attributes)
        if is_block and row:
            indices = list(op.indices)
            indices[-type.rank] = shifted(rewriter, indices[-type.rank], row)
            part.indices, part.alignment = tuple(indices), None
        if not reads:
            part.base = result
        rewriter.add(part)
        if part.results:
            result = insert(rewriter, part.result, result, row) if reads else part.results[0]
    return [result] * len(op.results)


@pattern
def unroll_load(op: vector.Load | vector.MaskedLoad, rewriter: Rewriter) -> Outcome:
    return _unroll(op, rewriter, op.result.type, is_block=True)


@pattern
def unroll_store(op: vector.Store | vector.MaskedStore, rewriter: Rewriter) -> Outcome:
    return _unroll(op, rewriter, op.value.type, is_block=True)


@pattern
def unroll_gather(op: vector.Gather, rewriter: Rewriter) -> Outcome:
    return _unroll(op, rewriter, op.result.type, is_block=False)


@pattern
def unroll_scatter(op: vector.Scatter, rewriter: Rewriter) -> Outcome:
    return _unroll(op, rewriter, op.value.type, is_block=False)


@pattern
def gather_as_loads(op: vector.Gather, rewriter: Rewriter) -> Outcome:
    """Each lane is loaded in an `scf.if` on its mask."""
    type = op.result.type
    if type.rank != 1 or vector.is_masked(op):
        return Refusal("it needs one row, and no vector.mask")
    if (refusal := cannot_unroll(dims_of(type))) is not None:
        return refusal
    offsets: Value = op.offsets
    result: Value = op.pass_thru
    if op.offsets.type.element is not index:
        offsets = rewriter.value(arith.IndexCast(offsets, result=type.with_element(index)))
    load = memref.Load if isinstance(op.base.type, MemRefType) else tensor.Extract
    for lane in range(type.shape[0]):
        is_set, indices = extract(rewriter, op.mask, lane), _indices(rewriter, op, extract(rewriter, offsets, lane))
        branch = rewriter.add(scf.If.build(is_set, [type]))
        then, otherwise = branch.then.entry, branch.otherwise.entry
        with rewriter.at(then, then.terminator):
            then.terminator.set_operands([insert(rewriter, rewriter.value(load(op.base, indices)), result, lane)])
        otherwise.terminator.set_operands([result])
        result = branch.result
    return result


def _indices(builder: Builder, op: vector.Gather, offset: Value) -> tuple[Value, ...]:
    """An offset counts along the last dimension, and carries over into the others."""
    if len(op.indices) < 2:
        return tuple(builder.value(arith.AddI(start, offset)) for start in op.indices)
    bounds = [None, *[size_of(builder, op.base, dim) for dim in range(1, len(op.indices))]]
    start = builder.value(LinearizeIndex.build(op.indices, bounds))
    return builder.add(DelinearizeIndex.build(builder.value(arith.AddI(start, offset)), bounds)).results


BLOCKS = [unroll_load, unroll_store]
GATHERS = [unroll_gather]
SCATTERS = [unroll_scatter]
GATHERS_AS_LOADS = [gather_as_loads]
