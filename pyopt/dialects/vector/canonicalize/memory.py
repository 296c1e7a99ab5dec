"""Folds and patterns of loads and stores."""

from pyopt.dialects import memref
from pyopt.dialects.vector import (
    LOAD_AND_STORE,
    CompressStore,
    ExpandLoad,
    Gather,
    Load,
    MaskedLoad,
    MaskedStore,
    Scatter,
    Step,
    Store,
    Transfer,
    has_contiguous_rows,
    is_masked,
)
from pyopt.dialects.vector.canonicalize.facts import dense_of, uniform_mask
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import Outcome, canonicalization


@fold
def access_through_cast(op: Load | Store | MaskedLoad | MaskedStore | Transfer) -> Op | None:
    cast = op.base.owner
    if not isinstance(cast, memref.Cast) or not isinstance(cast.source.type, MemRefType):
        return None
    if not isinstance(op, Transfer) and has_contiguous_rows(op.base.type) and not has_contiguous_rows(cast.source.type):
        return None
    op.set_operand(op.operands.index(op.base), cast.source)
    return op


@canonicalization
def read_of_no_lane(op: MaskedLoad | ExpandLoad | Gather) -> Value | None:
    return op.pass_thru if uniform_mask(op.mask) is False and not is_masked(op) else None


@canonicalization
def write_of_no_lane(op: MaskedStore | CompressStore | Scatter) -> Outcome:
    if uniform_mask(op.mask) is not False or op.result_types not in ((), (op.base.type,)):
        return None
    return [op.base] if op.results else []


def _holds_block(base: Type, vector: VectorType) -> bool:
    """Whether a plain load or store can move the vector."""
    return isinstance(base, MemRefType) and base.rank >= vector.rank and has_contiguous_rows(base)


@canonicalization(needs=LOAD_AND_STORE)
def read_of_all_lanes(op: MaskedLoad | ExpandLoad) -> Op | None:
    if uniform_mask(op.mask) and _holds_block(op.base.type, op.result.type):
        return Load(op.base, op.indices, result=op.result.type)
    return None


@canonicalization(needs=LOAD_AND_STORE)
def write_of_all_lanes(op: MaskedStore | CompressStore) -> Op | None:
    if uniform_mask(op.mask) and _holds_block(op.base.type, op.value.type):
        return Store(op.value, op.base, op.indices)
    return None


def _is_contiguous(op: Gather | Scatter) -> bool:
    offsets = op.offsets.type
    if offsets.rank != 1 or offsets.is_scalable or not _holds_block(op.base.type, offsets):
        return False
    if dense := dense_of(op.offsets):
        return len(dense.raw) == offsets.element_count and dense.raw == tuple(range(len(dense.raw)))
    return isinstance(op.offsets.owner, Step)


@canonicalization
def contiguous_gather(op: Gather) -> Op | None:
    if _is_contiguous(op) and not is_masked(op):
        return MaskedLoad(op.base, op.indices, op.mask, op.pass_thru, result=op.result.type)
    return None


@canonicalization
def contiguous_scatter(op: Scatter) -> Op | None:
    return MaskedStore(op.base, op.indices, op.mask, op.value) if _is_contiguous(op) and not op.results else None
