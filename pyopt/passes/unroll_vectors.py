"""Splits elementwise ops, broadcasts and transfers on large vectors into ops on rows of at most 4 lanes.

    %tile = vector.transfer_read %in[%c0, %c0], %zero : memref<2x8xf32>, vector<2x8xf32>
    %negated = arith.negf %tile : vector<2x8xf32>

becomes, four times over,

    %piece = vector.transfer_read %in[%c1, %c4], %zero : memref<2x8xf32>, vector<1x4xf32>
    %row = vector.shape_cast %piece : vector<1x4xf32> to vector<4xf32>
    %negated = arith.negf %row : vector<4xf32>

A transfer keeps its rank, since each of its dimensions may leave the bounds. Any other op keeps its large
vectors, which are put together for it and taken apart after it. So do masked transfers, those on tensors, and
ops on scalable vectors, on vectors of pointers, or on vectors of more than 4,096 lanes.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, NamedTuple

from pyopt.dialects import arith, vector
from pyopt.ir.builder import Builder
from pyopt.ir.effects import constant_of, has_no_effects
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Elementwise
from pyopt.ir.types import ScalarType, Type
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.transfers import is_plain, reshaped

_MOST_LANES = 4096


class _Piece(NamedTuple):
    """Neighbouring lanes of one row."""

    offsets: tuple[int, ...]
    width: int


@define_pass(title="UnrollVectorsPass")
def unroll_vectors(function: FunctionLike, *, lanes: Annotated[int, "The most lanes in a piece."] = 4) -> bool:
    if lanes < 1:
        raise UsageError("option 'lanes' of pass 'unroll-vectors' must be positive")
    unroller = _Unroller(lanes)
    ops = [(op, type) for op in function.walk() if (type := _type_to_split(op, lanes))]
    for op, type in ops:
        unroller.unroll(op, type)
    for op, _ in reversed(ops):
        Rewriter(op).replace(op, [unroller.assemble(op, result) if result.users else result for result in op.results])
    return bool(ops)


def _type_to_split(op: Op, lanes: int) -> VectorType | None:
    type: Type | None
    if isinstance(op, vector.Transfer):
        type = op.vector_type if is_plain(op) else None
    elif isinstance(op, vector.Broadcast):
        type = None if isinstance(op.source.type, VectorType) else op.result.type
    else:
        type = op.result.type if op.has(Elementwise) and op.results and has_no_effects(op) else None
    if not isinstance(type, VectorType) or type.is_scalable or not type.rank or type.element_count > _MOST_LANES:
        return None
    if not isinstance(type.element, ScalarType):
        return None
    return type if type.rank > 1 or type.element_count > lanes else None


class _Unroller:
    """Builds the pieces of each op beside it. `rows` has those of the results, for the ops that follow."""

    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        self.rows: dict[Value, dict[_Piece, Value]] = {}

    def pieces(self, type: VectorType) -> Iterator[_Piece]:
        *outer, length = type.shape
        for offsets in product(*map(range, outer), range(0, length, self.lanes)):
            yield _Piece(offsets, min(self.lanes, length - offsets[-1]))

    def unroll(self, op: Op, type: VectorType) -> None:
        builder = Rewriter(op)
        made = {piece: self._emit_piece(builder, op, piece) for piece in self.pieces(type)}
        for result in op.results:
            self.rows[result] = {piece: rows[result.index] for piece, rows in made.items()}

    def _emit_piece(self, builder: Builder, op: Op, piece: _Piece) -> Sequence[Value]:
        if not isinstance(op, vector.Transfer):
            types = [VectorType((piece.width,), type.scalar) for type in op.result_types]
            operands = [self._row(builder, operand, piece) for operand in op.operands]
            return builder.add(op.create(operands, types, op.attributes)).results
        indices = list(op.indices)
        for axis, offset in zip(op.axes, piece.offsets, strict=True):
            if axis is not None and offset:
                indices[axis] = add_folded(builder, arith.AddI(indices[axis], builder.constant(offset)))
        shape = (*[1] * (op.vector_type.rank - 1), piece.width)
        if isinstance(op, vector.TransferWrite):
            part = reshaped(builder, self._row(builder, op.value, piece), shape)
            return builder.add(vector.TransferWrite(part, op.base, indices, attributes=op.attributes)).results
        assert isinstance(op, vector.TransferRead)
        type = VectorType(shape, op.vector_type.element)
        read = vector.TransferRead(op.base, indices, op.padding, result=type, attributes=op.attributes)
        return [reshaped(builder, builder.value(read), (piece.width,))]

    def _row(self, builder: Builder, whole: Value, piece: _Piece) -> Value:
        if not isinstance(whole.type, VectorType):
            return whole
        if whole in self.rows:
            return self.rows[whole][piece]
        type = VectorType((piece.width,), whole.type.element)
        if isinstance(constant := constant_of(whole), DenseAttr) and constant.is_splat:
            return builder.constant(DenseAttr(type, constant.raw))
        *outer, start = piece.offsets
        row = builder.value(vector.Extract.build(whole, outer)) if outer else whole
        if row.type is type:
            return row
        return builder.value(vector.ExtractStridedSlice(row, offsets=(start,), sizes=(piece.width,), strides=(1,)))

    def assemble(self, op: Op, result: Value) -> Value:
        builder = Rewriter(op)
        whole = builder.constant(0, result.type)
        for piece, row in self.rows[result].items():
            whole = builder.value(vector.InsertStridedSlice(row, whole, offsets=piece.offsets, strides=(1,)))
        return whole
