"""Turns each transfer of one row into loads or stores.

    %row = vector.transfer_read %in[%i, %j], %zero {in_bounds = [true, true]} : memref<8x8xf32>, vector<1x4xf32>

becomes

    %lanes = vector.load %in[%i, %j] : memref<8x8xf32>, vector<4xf32>
    %row = vector.shape_cast %lanes : vector<4xf32> to vector<1x4xf32>

Lanes that aren't neighbours in the buffer move one by one, and a broadcast loads once. Whatever may be out of
bounds stands in an `scf.if`.

Transfers of several rows stay as they are; `--unroll-vectors` splits them. So do masked ones, those on tensors,
and those of scalable vectors or of rows longer than 64.
"""

from collections.abc import Sequence
from functools import reduce

from pyopt.dialects import arith, memref, scf, vector
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import FloatType, IntegerType
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.memrefs.view_indices import View, keeps_innermost
from pyopt.transforms.transfers import is_plain, reshaped

_LONGEST_ROW = 64


@define_pass(title="LowerVectorTransfersPass")
def lower_vector_transfers(function: FunctionLike) -> bool:
    ops = [op for op in function.walk(vector.Transfer) if is_plain(op) and _is_one_row(op.vector_type)]
    for op in ops:
        rewriter = Rewriter(op)
        if isinstance(op, vector.TransferRead):
            rewriter.replace(op, _lower_read(rewriter, op))
        elif isinstance(op, vector.TransferWrite):
            _lower_write(rewriter, op)
            rewriter.erase(op)
    return bool(ops)


def _is_one_row(type: VectorType) -> bool:
    return type.element_count == type.shape[-1] <= _LONGEST_ROW


def _lower_read(builder: Builder, op: vector.TransferRead) -> Value:
    type = VectorType(op.vector_type.shape[-1:], op.vector_type.element)

    def load_lane(indices: Sequence[Value]) -> Value:
        return _load_if_inside(builder, op, indices, memref.Load(op.base, indices), op.padding)

    if op.axes[-1] is None:
        row = builder.value(vector.Broadcast(load_lane(op.indices), result=type))
    elif _moves_at_once(op):
        padding = builder.value(vector.Broadcast(op.padding, result=type))
        row = _load_if_inside(builder, op, op.indices, vector.Load(op.base, op.indices, result=type), padding)
    else:
        row = builder.value(vector.FromElements(list(map(load_lane, _lane_indices(builder, op))), result=type))
    return reshaped(builder, row, op.vector_type.shape)


def _lower_write(builder: Builder, op: vector.TransferWrite) -> None:
    row = reshaped(builder, op.value, op.vector_type.shape[-1:])
    if _moves_at_once(op):
        _store_if_inside(builder, op, op.indices, vector.Store(row, op.base, op.indices))
        return
    for lane, indices in enumerate(_lane_indices(builder, op)):
        element = builder.value(vector.Extract.build(row, [lane]))
        _store_if_inside(builder, op, indices, memref.Store(element, op.base, indices))


def _moves_at_once(op: vector.Transfer) -> bool:
    """Elements narrower than a byte are packed in a vector, but not in a buffer."""
    element = op.vector_type.element
    is_packed = isinstance(element, IntegerType | FloatType) and element.bit_width % 8 != 0
    is_innermost = op.axes[-1] == op.base.type.rank - 1
    return is_innermost and op.in_bounds[-1] and _has_adjacent_columns(op.base) and not is_packed


def _has_adjacent_columns(buffer: Value) -> bool:
    """It must hold behind each view too, or `--fold-memref-alias-ops` couldn't remove that view."""
    assert isinstance(buffer.type, MemRefType)
    if not vector.has_contiguous_rows(buffer.type):
        return False
    view = buffer.owner
    return not isinstance(view, View) or (keeps_innermost(view, 1) and _has_adjacent_columns(view.source))


def _lane_indices(builder: Builder, op: vector.Transfer) -> list[list[Value]]:
    along = op.axes[-1]
    assert along is not None, "a broadcast has the same indices in all lanes"
    before, start, after = op.indices[:along], op.indices[along], op.indices[along + 1 :]
    lanes = range(op.vector_type.shape[-1])
    return [[*before, add_folded(builder, arith.AddI(start, builder.constant(lane))), *after] for lane in lanes]


def _load_if_inside(builder: Builder, op: vector.Transfer, indices: Sequence[Value], load: Op, padding: Value) -> Value:
    inside = _emit_bounds_test(builder, op, indices)
    if not inside:
        return builder.value(load)
    branch = scf.If.build(inside, [padding.type])
    branch.then.entry.insert(load, branch.then.entry.terminator)
    branch.then.entry.terminator.set_operands(load.results)
    branch.otherwise.entry.terminator.set_operands([padding])
    return builder.value(branch)


def _store_if_inside(builder: Builder, op: vector.Transfer, indices: Sequence[Value], store: Op) -> None:
    inside = _emit_bounds_test(builder, op, indices)
    builder.add(store)
    if inside:
        Rewriter(builder.add(scf.If.build(inside)).then.entry.terminator).move(store)


def _emit_bounds_test(builder: Builder, op: vector.Transfer, indices: Sequence[Value]) -> Value | None:
    tests = []
    for axis, is_inside in zip(op.axes, op.in_bounds, strict=True):
        if axis is not None and not is_inside:
            size = builder.index(Dimension(op.base, axis).emit_size(builder))
            tests.append(builder.value(arith.CmpI(indices[axis], size, predicate="slt")))
    return reduce(lambda both, test: builder.value(arith.AndI(both, test)), tests) if tests else None
