"""Lowers transfers to loops over their leading dimensions, with a test of the bounds in each trip.

A vector can't be indexed by a loop's counter beyond its last dimension. So it passes through a buffer on the stack,
which `vector.type_cast` shows as rows. Unrolled, the loops need no buffer.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyopt.dialects import arith, memref, scf, vector
from pyopt.dialects._shaped.sizes import size_of
from pyopt.dialects.affine import index_math
from pyopt.dialects.vector.shapes import Dim, dims_of, rank_of
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.loops import CarryingLoop
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.traits import AllocationScope, IsolatedFromAbove
from pyopt.rewrite.patterns import Outcome, Pattern, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import broadcast, cannot_unroll, extract, insert, part_type
from pyopt.transforms.vector_lowering.transfers import layout, moves_scalars, reordered

Carried = Sequence[Value]  # the tensor or vector that is being updated, if there is one


def emit_size(builder: Builder, dim: Dim) -> Value:
    size = builder.constant(dim.size)
    return builder.value(arith.MulI(size, builder.value(vector.VScale()))) if dim.scalable else size


def emit_loop(builder: Builder, dim: Dim, carried: Carried, body: Callable[[Value, Carried], Carried]) -> Carried:
    loop = builder.add(scf.For.build(builder.constant(0), emit_size(builder, dim), builder.constant(1), carried))
    counter, *arguments = loop.body.arguments
    _fill(builder, loop.body.entry, lambda: body(counter, arguments))
    return loop.results


def _fill(builder: Builder, block: Block, make: Callable[[], Carried]) -> None:
    with builder.at(block, block.terminator):
        block.terminator.set_operands(make())


def _emit_if(
    builder: Builder, condition: Value | None, carried: Carried, then: Callable[[], Carried], pad: Callable[[], object]
) -> Carried:
    if not condition:
        return then()
    branch = builder.add(scf.If.build(condition, [value.type for value in carried], with_else=True))
    _fill(builder, branch.then.entry, then)
    _fill(builder, branch.otherwise.entry, lambda: (pad(), carried)[1])
    return branch.results


class _Part(NamedTuple):
    """The part of a transfer at a position in its leading dimensions."""

    op: vector.Transfer
    indices: tuple[Value, ...]
    position: tuple[StaticOrDynamic, ...] = ()
    mask: Value | None = None

    @property
    def type(self) -> VectorType:
        return part_type(self.op.vector_type, len(self.position))

    @property
    def axis(self) -> int | None:
        return self.op.axes[len(self.position)]

    @property
    def splits_mask(self) -> bool:
        """Whether the next dimension is the first of several that the mask has."""
        return self.mask is not None and self.axis is not None and rank_of(self.mask.type) > 1

    def emit_test(self, builder: Builder, step: StaticOrDynamic) -> Value | None:
        """Whether anything is moved at a step along the next dimension, unless that is sure."""
        if self.axis is None:
            return None
        test = None
        if not self.op.in_bounds[len(self.position)]:
            size = builder.index(size_of(builder, self.op.base, self.axis))
            test = builder.value(arith.CmpI(size, _emit_sum(builder, self.indices[self.axis], step), predicate="sgt"))
        if self.mask and not self.splits_mask:
            is_set = extract(builder, self.mask, step)
            test = builder.value(arith.AndI(test, is_set)) if test else is_set
        return test

    def at(self, builder: Builder, step: StaticOrDynamic) -> "_Part":
        """The part one dimension further in. Where that `splits_mask`, the caller gives it its mask."""
        if self.axis is None:
            return self._replace(position=(*self.position, step))
        indices = list(self.indices)
        indices[self.axis] = _emit_sum(builder, indices[self.axis], step)
        return _Part(self.op, tuple(indices), (*self.position, step))

    def read(self, builder: Builder) -> Value:
        assert isinstance(self.op, vector.TransferRead)
        read = vector.TransferRead(
            self.op.base, self.indices, self.op.padding, self.mask, result=self.type, **self._layout()
        )
        return builder.value(read)

    def write(self, builder: Builder, value: Value, tensors: Carried) -> Carried:
        base = tensors[0] if tensors else self.op.base
        return builder.add(vector.TransferWrite(value, base, self.indices, self.mask, **self._layout())).results

    def _layout(self) -> dict[str, Any]:
        depth = len(self.position)
        return layout(self.op, self.op.axes[depth:], self.op.in_bounds[depth:])


def _emit_sum(builder: Builder, start: Value, step: StaticOrDynamic) -> Value:
    first, second = affine_dims(2)
    return builder.index(index_math.apply(builder, first + second, [start, step]))


def to_loops(target_rank: int = 1, unroll: bool = False, tensors: bool = False) -> list[Pattern]:
    """Leaves transfers of at most `target_rank` dimensions. Those on tensors are lowered only with `tensors`."""

    @pattern
    def transfer_as_loops(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
        depth = op.vector_type.rank - target_rank
        if depth <= 0 or not moves_scalars(op) or not (tensors or isinstance(op.base.type, MemRefType)):
            return Refusal("it has no leading dimensions to loop over")
        if op.mask and not target_rank and not any(axis is not None for axis in op.axes):
            return Refusal("a transfer of rank 0 takes no mask")
        is_unrolled, leading = unroll or not target_rank, dims_of(op.vector_type)[:depth]
        if any(dim.scalable for dim in leading):
            return Refusal("a scalable dimension can't be taken apart")
        if is_unrolled and (refusal := cannot_unroll(leading)) is not None:
            return refusal
        used = [axis for axis in op.axes if axis is not None]
        if op.mask and used != sorted(used):  # the mask has the order of memory
            return reordered(rewriter, op, sorted(range(len(op.axes)), key=lambda dim: (op.axes[dim] or 0, dim)))
        whole = _Part(op, op.indices, mask=op.mask)
        return _unroll(rewriter, whole, depth) if is_unrolled else _loop(rewriter, whole, depth)

    return [transfer_as_loops, *[strided_row_as_loop] * (target_rank == 1)]


def _unroll(builder: Builder, whole: _Part, depth: int) -> Carried:
    op = whole.op

    def move(part: _Part, carried: Carried) -> Carried:
        if len(part.position) < depth:
            for step in range(part.type.shape[0]):
                carried = move_if_inside(part, step, carried)
            return carried
        if isinstance(op, vector.TransferWrite):
            return part.write(
                builder, broadcast(builder, extract(builder, op.value, *part.position), part.type), carried
            )
        lanes = part.read(builder)
        return [insert(builder, lanes if part.type.rank else extract(builder, lanes), carried[0], *part.position)]

    def move_if_inside(part: _Part, step: int, carried: Carried) -> Carried:
        def then() -> Carried:
            inner = part.at(builder, step)
            if part.mask and part.splits_mask:
                inner = inner._replace(mask=extract(builder, part.mask, step))
            return move(inner, carried)

        return _emit_if(builder, part.emit_test(builder, step), carried, then, lambda: None)

    if isinstance(op, vector.TransferRead):
        return move(whole, [broadcast(builder, op.padding, op.vector_type)])
    return move(whole, [op.base] * len(op.results))


def _loop(builder: Builder, whole: _Part, depth: int) -> Carried:
    op = whole.op
    buffer = _stack_slot(builder, op, op.vector_type)
    mask_buffer = op.mask and _stack_slot(builder, op, op.mask.type)
    if op.mask and mask_buffer:
        builder.add(memref.Store(op.mask, mask_buffer, ()))
        whole = whole._replace(mask=builder.value(memref.Load(mask_buffer, ())))

    def move(
        part: _Part, lanes: Value, masks: Value | None, mask_position: Sequence[Value], carried: Carried
    ) -> Carried:
        position = [builder.index(step) for step in part.position]
        if len(position) == depth and isinstance(op, vector.TransferWrite):
            return part.write(builder, builder.value(memref.Load(lanes, position)), carried)
        if len(position) == depth:
            return builder.add(memref.Store(part.read(builder), lanes, position)).results
        rows = _as_rows(builder, lanes)
        mask_rows = _as_rows(builder, masks) if masks and part.splits_mask else masks

        def trip(step: Value, carried: Carried) -> Carried:
            def then() -> Carried:
                inner, place = part.at(builder, step), [*mask_position, *[step] * part.splits_mask]
                if mask_rows and (part.splits_mask or inner.mask):
                    inner = inner._replace(mask=builder.value(memref.Load(mask_rows, place)))
                return move(inner, rows, mask_rows, place, carried)

            def pad() -> None:
                if isinstance(op, vector.TransferRead):
                    builder.add(
                        memref.Store(broadcast(builder, op.padding, part_type(part.type)), rows, [*position, step])
                    )

            return _emit_if(builder, part.emit_test(builder, step), carried, then, pad)

        return emit_loop(builder, dims_of(part.type)[0], carried, trip)

    if isinstance(op, vector.TransferWrite):
        builder.add(memref.Store(op.value, buffer, ()))
        return move(whole, buffer, mask_buffer, (), [op.base] * len(op.results))
    move(whole, buffer, mask_buffer, (), ())
    return [builder.value(memref.Load(buffer, ()))]


def _stack_slot(builder: Builder, op: Op, type: VectorType) -> Value:
    """It is made outside of sequential loops: once those are branches, each trip would take more of the stack."""
    inner = op
    for outer in op.ancestors():
        if outer.has(IsolatedFromAbove) or (outer.has(AllocationScope) and not isinstance(outer, CarryingLoop)):
            break
        inner = outer
    entry = inner.block.region.entry
    anchor = next(it for it in entry if not isinstance(it, memref.Alloca) or it.operands)
    with builder.at(entry, anchor):
        return builder.value(memref.Alloca(result=MemRefType((), type)))


def _as_rows(builder: Builder, buffer: Value) -> Value:
    """Shows the first dimension of the buffer's vectors as the last of the buffer."""
    assert isinstance(buffer.type, MemRefType) and isinstance(buffer.type.element, VectorType)
    shape, element = buffer.type.shape, buffer.type.element
    return builder.value(vector.TypeCast(buffer, result=MemRefType((*shape, element.shape[0]), part_type(element))))


@pattern
def strided_row_as_loop(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
    """Moves lanes that aren't neighbours in memory one by one."""
    base = op.base.type
    if op.vector_type.rank != 1 or not isinstance(base, MemRefType) or not moves_scalars(op):
        return Refusal("it isn't one row of a memref")
    if op.has_minor_identity and vector.has_contiguous_rows(base):
        return Refusal("its lanes are neighbours in memory")
    whole = _Part(op, op.indices, mask=op.mask)

    def trip(lane: Value, carried: Carried) -> Carried:
        indices = whole.at(rewriter, lane).indices

        def then() -> Carried:
            if isinstance(op, vector.TransferWrite):
                return rewriter.add(memref.Store(extract(rewriter, op.value, lane), op.base, indices)).results
            return [insert(rewriter, rewriter.value(memref.Load(op.base, indices)), carried[0], lane)]

        test = extract(rewriter, op.mask, 0) if op.mask and whole.axis is None else whole.emit_test(rewriter, lane)
        return _emit_if(rewriter, test, carried, then, lambda: None)

    start = [broadcast(rewriter, op.padding, op.vector_type)] if isinstance(op, vector.TransferRead) else []
    return emit_loop(rewriter, dims_of(op.vector_type)[0], start, trip)


def scalable_transposes(tensors: bool = False) -> list[Pattern]:
    """Writes the transpose of `vector<4x[4]xf32>`, which has no type in LLVM, in a loop over its rows."""

    @pattern
    def write_of_scalable_transpose(op: vector.TransferWrite, rewriter: Rewriter) -> Outcome:
        transpose, mask = op.value.owner, op.mask and op.mask.owner
        if not isinstance(transpose, vector.Transpose) or transpose.permutation != (1, 0):
            return Refusal("it doesn't write a transposed matrix")
        if op.vector_type.scalable != (True, False) or not (all(op.in_bounds) and op.has_minor_identity):
            return Refusal("it needs scalable rows that are in bounds")
        if not moves_scalars(op) or (op.results and not tensors) or (mask and not isinstance(mask, vector.CreateMask)):
            return Refusal("it needs a memref, and no mask but one of vector.create_mask")
        (rows, columns), whole = dims_of(op.vector_type), _Part(op, op.indices)
        sources = [extract(rewriter, transpose.source, column) for column in range(columns.size)]
        sizes = mask.sizes if isinstance(mask, vector.CreateMask) else ()
        row_mask = rewriter.value(vector.CreateMask(sizes[1:], result=part_type(op.mask_type))) if sizes else None

        def trip(row: Value, carried: Carried) -> Carried:
            def then() -> Carried:
                part = whole.at(rewriter, row)._replace(mask=row_mask)
                lanes = [extract(rewriter, source, row) for source in sources]
                return part.write(rewriter, rewriter.value(vector.FromElements(lanes, result=part.type)), carried)

            test = rewriter.value(arith.CmpI(row, sizes[0], predicate="slt")) if sizes else None
            return _emit_if(rewriter, test, carried, then, lambda: None)

        return emit_loop(rewriter, rows, [op.base] * len(op.results), trip)

    return [write_of_scalable_transpose]
