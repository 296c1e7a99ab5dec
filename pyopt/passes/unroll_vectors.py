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

With `moves`, it also splits `vector.insert`, `vector.extract`, broadcasts of vectors and what an `scf.for` carries.
After `--lower-vector-products`, and with `--canonicalize` behind it, no large vector is left.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Annotated, NamedTuple

from pyopt.dialects import arith, scf, vector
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
from pyopt.transforms.loops.common import with_carried
from pyopt.transforms.transfers import is_plain, reshaped

_MOST_LANES = 4096


class _Piece(NamedTuple):
    """Neighbouring lanes of one row."""

    offsets: tuple[int, ...]
    width: int


@define_pass(title="UnrollVectorsPass")
def unroll_vectors(
    function: FunctionLike,
    *,
    lanes: Annotated[int, "The most lanes in a piece."] = 4,
    moves: Annotated[bool, "Also split the ops and loops that only move lanes."] = False,
) -> bool:
    if lanes < 1:
        raise UsageError("option 'lanes' of pass 'unroll-vectors' must be positive")
    unroller = _Unroller(lanes)
    ops = []
    for op in function.walk():
        if type := _type_to_split(op, lanes, moves):
            unroller.unroll(op, type)
            ops.append(op)
        elif moves:
            unroller.follow(op)
    for op in reversed(ops):
        builder = Rewriter(op)
        builder.replace(op, [unroller.assemble(builder, result) if result.users else result for result in op.results])
    unroller.finish_loops()
    return bool(ops) or moves


def _type_to_split(op: Op, lanes: int, moves: bool) -> VectorType | None:
    type: Type | None
    if isinstance(op, vector.Transfer):
        type = op.vector_type if is_plain(op) else None
    elif isinstance(op, vector.Broadcast):
        type = op.result.type if moves or not isinstance(op.source.type, VectorType) else None
    elif isinstance(op, vector.Insert | vector.Extract):
        type = op.result.type if moves and _is_plain_move(op) else None
    else:
        type = op.result.type if op.has(Elementwise) and op.results and has_no_effects(op) else None
    return _if_large(type, lanes)


def _is_plain_move(op: vector.Insert | vector.Extract) -> bool:
    whole, part = (op.dest, op.value) if isinstance(op, vector.Insert) else (op.source, op.result)
    rank = part.type.rank if isinstance(part.type, VectorType) else None
    position = op.fixed_position
    return position is not None and rank != 0 and len(position) + (rank or 0) == whole.type.rank


def _if_large(type: Type | None, lanes: int) -> VectorType | None:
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
        self._yielded: dict[Op, list[int]] = {}  # for the terminator of a loop, where it yields large vectors

    def pieces(self, type: VectorType) -> Iterator[_Piece]:
        *outer, length = type.shape
        for offsets in product(*map(range, outer), range(0, length, self.lanes)):
            yield _Piece(offsets, min(self.lanes, length - offsets[-1]))

    def unroll(self, op: Op, type: VectorType) -> None:
        builder = Rewriter(op)
        made = {piece: self._emit_piece(builder, op, piece) for piece in self.pieces(type)}
        for result in op.results:
            self.rows[result] = {piece: rows[result.index] for piece, rows in made.items()}

    def follow(self, op: Op) -> None:
        """Takes an op that gives no large vector itself, but picks from one or passes one on."""
        rewriter = Rewriter(op)
        if isinstance(op, vector.Extract) and _is_plain_move(op) and _if_large(op.source.type, self.lanes):
            position = op.fixed_position or ()
            if not isinstance(op.result.type, VectorType):
                rewriter.replace(op, self._lane(rewriter, op.source, position))
            else:
                rewriter.replace(op, self._row(rewriter, op.source, _Piece((*position, 0), op.result.type.shape[0])))
        elif isinstance(op, scf.For) and (large := [it.index for it in op.results if _if_large(it.type, self.lanes)]):
            self._carry_pieces(rewriter, op, large)
        elif large := self._yielded.get(op, []):
            rows = [row for at in large for row in self._rows_of(rewriter, op.operands[at])]
            rewriter.set_operands(op, [*op.operands[: -len(rows)], *rows])

    def _carry_pieces(self, rewriter: Rewriter, loop: scf.For, large: list[int]) -> None:
        count = len(loop.results)
        loop = with_carried(rewriter, loop, [row for at in large for row in self._rows_of(rewriter, loop.inits[at])])
        for values in (loop.carried, loop.results):
            added = iter(values[count:])
            for whole in (values[at] for at in large):
                assert isinstance(whole.type, VectorType)
                self.rows[whole] = {piece: next(added) for piece in self.pieces(whole.type)}
        self._yielded[loop.terminator] = large

    def finish_loops(self) -> None:
        """The large vectors that a loop still carries lose their users, and go round unchanged."""
        for terminator, large in self._yielded.items():
            loop = terminator.parent_op
            assert isinstance(loop, scf.For) and loop.body.entry.first
            for at in large:
                inside, behind = Rewriter(loop.body.entry.first), Rewriter.after(loop)
                inside.replace_uses(loop.carried[at], self.assemble(inside, loop.carried[at]))
                behind.replace_uses(loop.results[at], self.assemble(behind, loop.results[at]))
                Rewriter().set_operand(terminator, at, loop.carried[at])

    def _rows_of(self, builder: Builder, whole: Value) -> list[Value]:
        assert isinstance(whole.type, VectorType)
        return [self._row(builder, whole, piece) for piece in self.pieces(whole.type)]

    def _piece_at(self, whole: Value, position: Sequence[int]) -> _Piece:
        assert isinstance(whole.type, VectorType)
        start = position[-1] - position[-1] % self.lanes
        return _Piece((*position[:-1], start), min(self.lanes, whole.type.shape[-1] - start))

    def _lane(self, builder: Builder, whole: Value, position: Sequence[int]) -> Value:
        row = self._row(builder, whole, self._piece_at(whole, position))
        return builder.value(vector.Extract.build(row, [position[-1] % self.lanes]))

    def _emit_moved(self, builder: Builder, op: vector.Insert | vector.Extract, piece: _Piece) -> Value:
        position, offsets = op.fixed_position or (), piece.offsets
        if isinstance(op, vector.Extract):
            return self._row(builder, op.source, piece._replace(offsets=(*position, *offsets)))
        if isinstance(op.value.type, VectorType) and offsets[: len(position)] == position:
            return self._row(builder, op.value, piece._replace(offsets=offsets[len(position) :]))
        row = self._row(builder, op.dest, piece)
        if len(position) == len(offsets) and self._piece_at(op.dest, position) == piece:
            return builder.value(vector.Insert.build(op.value, row, [position[-1] % self.lanes]))
        return row

    def _emit_broadcast(self, builder: Builder, source: Value, shape: Sequence[int], piece: _Piece) -> Value:
        """Of a vector, whose dimensions of size 1 stretch."""
        offsets = tuple(0 if size == 1 else at for size, at in zip(shape, piece.offsets[-len(shape) :], strict=False))
        if shape and shape[-1] > 1:
            return self._row(builder, source, piece._replace(offsets=offsets))
        lane = self._lane(builder, source, offsets) if shape else builder.value(vector.Extract.build(source, []))
        return builder.value(vector.Broadcast(lane, result=VectorType((piece.width,), lane.type)))

    def _emit_piece(self, builder: Builder, op: Op, piece: _Piece) -> Sequence[Value]:
        if isinstance(op, vector.Insert | vector.Extract):
            return [self._emit_moved(builder, op, piece)]
        if isinstance(op, vector.Broadcast) and isinstance(source := op.source.type, VectorType):
            return [self._emit_broadcast(builder, op.source, source.shape, piece)]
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

    def assemble(self, builder: Builder, result: Value) -> Value:
        whole = builder.constant(0, result.type)
        for piece, row in self.rows[result].items():
            whole = builder.value(vector.InsertStridedSlice(row, whole, offsets=piece.offsets, strides=(1,)))
        return whole
