"""How the ops on tensors become ops on memrefs."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from pyopt.dialects import linalg, memref, tensor
from pyopt.dialects._shaped.reshape_ops import Groups
from pyopt.dialects._shaped.sizes import compute, known_dim, sizes_of
from pyopt.dialects._shaped.slice_ops import SliceOp, all_equal, with_constants
from pyopt.dialects.bufferization.families import insertion_tolerates
from pyopt.dialects.bufferization.interface import (
    INSPECT,
    Access,
    Bufferization,
    Clash,
    Context,
    Findings,
    TypeOf,
    Use,
    bufferizable,
    update,
    view,
)
from pyopt.dialects.bufferization.layouts import BufferType, contiguous_type, strided_type
from pyopt.dialects.bufferization.rewriter import BufferRewriter
from pyopt.ir.affine_expr import as_expr
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType

# Questions and single elements.


@bufferizable
def dim(op: tensor.Dim, context: Context) -> Bufferization:
    return Bufferization(lambda it: it.replace(op, memref.Dim(it.buffer(op.source), op.index)), {0: INSPECT})


@bufferizable
def rank(op: tensor.Rank, context: Context) -> Bufferization:
    return Bufferization(lambda it: it.replace(op, memref.Rank(it.buffer(op.tensor))), {0: INSPECT})


@bufferizable
def extract(op: tensor.Extract, context: Context) -> Bufferization:
    return Bufferization(lambda it: it.replace(op, memref.Load(it.buffer(op.tensor), op.indices)))


@bufferizable
def insert(op: tensor.Insert, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        buffer = rewriter.buffer(op.dest)
        rewriter.add(memref.Store(op.scalar, buffer, op.indices))
        rewriter.replace_by_buffers(op, [buffer])

    return Bufferization(rewrite, {1: update(op.result)})


# New tensors.


@bufferizable
def empty(op: tensor.Empty, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        rewriter.replace_by_buffers(op, [rewriter.allocate(rewriter.buffer_type(op.result), op.mixed_sizes)])

    return Bufferization(rewrite, contents="undefined")


@bufferizable
def from_elements(op: tensor.FromElements, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        shape = op.result.type.static_shape
        buffer = rewriter.allocate(rewriter.buffer_type(op.result), shape)
        numbers = [rewriter.constant(number) for number in range(max(shape, default=0) if op.elements else 0)]
        for element, indices in zip(op.elements, product(*[numbers[:size] for size in shape]), strict=True):
            rewriter.add(memref.Store(element, buffer, indices))
        rewriter.replace_by_buffers(op, [buffer])

    return Bufferization(rewrite)


@bufferizable
def computed(op: tensor.Generate | tensor.Splat, context: Context) -> Bufferization:
    return Bufferization(lambda rewriter: rewriter.replace(op, _compute_elements(rewriter, op, op.mixed_sizes)))


def _compute_elements(rewriter: BufferRewriter, op: Op, sizes: Sequence[StaticOrDynamic]) -> Value:
    """A `linalg.map` that fills a new tensor with what the op's body gives for each place, or with its operand."""
    type, payload = op.result.type, Block([op.result.type.scalar], op.location)
    output = rewriter.as_tensor(rewriter.allocate(rewriter.buffer_type(op.result), sizes), type)
    with rewriter.at(payload):
        element = op.operands[:1]
        if op.regions:
            indices = [rewriter.value(linalg.Index(dim=axis)) for axis in range(len(sizes))]
            element = rewriter.inline_body(op.regions[0].entry, indices)
        rewriter.add(linalg.Yield(element))
    return rewriter.add_bufferized(linalg.Map([], [output], result_tensors=[type], body=Region(payload)))


def _in_space_of_source(value: Value, type_of: TypeOf) -> BufferType:
    return contiguous_type(value.type, type_of(0).space)


@bufferizable
def pad(op: tensor.Pad, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        source = rewriter.buffer(op.source)
        inner = sizes_of(rewriter, source)
        parts = zip(op.result.type.shape, inner, op.mixed_low, op.mixed_high, strict=True)
        sizes = [_sum(rewriter, amounts) if size is None else size for size, *amounts in parts]
        padded = rewriter.buffer(_compute_elements(rewriter, op, sizes))
        _copy_into(rewriter, source, padded, op.mixed_low, inner)
        rewriter.replace_by_buffers(op, [padded])

    return Bufferization(rewrite, buffer_type=_in_space_of_source)


@bufferizable
def concat(op: tensor.Concat, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        parts = [rewriter.buffer(input) for input in op.inputs]
        shapes = [sizes_of(rewriter, part) for part in parts]
        sizes = list(shapes[0])
        if op.result.type.shape[op.dim] is None:
            sizes[op.dim] = _sum(rewriter, [shape[op.dim] for shape in shapes])
        joined = rewriter.allocate(rewriter.buffer_type(op.result), sizes)
        for axis, size in enumerate(op.result.type.shape):
            if size is None and axis != op.dim:
                common = rewriter.value(memref.Dim(joined, rewriter.constant(axis)))
                for shape in shapes:
                    shape[axis] = common if isinstance(shape[axis], Value) else shape[axis]
        offsets: list[StaticOrDynamic] = [0] * len(sizes)
        for number, (part, shape) in enumerate(zip(parts, shapes, strict=True)):
            if number:
                offsets[op.dim] = _sum(rewriter, [offsets[op.dim], shapes[number - 1][op.dim]])
            _copy_into(rewriter, part, joined, offsets, shape)
        rewriter.replace_by_buffers(op, [joined])

    return Bufferization(rewrite)


def _sum(rewriter: BufferRewriter, terms: Sequence[StaticOrDynamic]) -> StaticOrDynamic:
    return compute(rewriter, sum(affine_symbols(len(terms)), as_expr(0)), terms)


def _copy_into(
    rewriter: BufferRewriter,
    part: Value,
    whole: Value,
    offsets: Sequence[StaticOrDynamic],
    sizes: Sequence[StaticOrDynamic],
) -> None:
    assert isinstance(part.type, MemRefType)
    if 0 not in part.type.shape:
        rewriter.add(memref.Copy(part, rewriter.value(memref.SubView.build(whole, offsets, sizes, [1] * len(sizes)))))


# Slices.


def _subview(op: SliceOp, buffer: Value) -> Op:
    assert isinstance(buffer.type, MemRefType)
    if not buffer.type.strided:
        raise op.error(f"can't be bufferized, since the layout of '{buffer.type}' isn't strided")
    dropped, kept = [], list(op.part_type.shape)  # as in mlir-opt, the inner ones where there is a choice
    for axis, size in enumerate(op.static_sizes):
        if kept[:1] == [size]:
            del kept[0]
        elif size == 1:
            dropped.append(axis)
        else:  # older text could insert a tensor with more or fewer static sizes than the slice
            return memref.SubView.build(buffer, *op.slice, op.dropped_dims)
    return memref.SubView.build(buffer, *op.slice, dropped)


@bufferizable
def extract_slice(op: tensor.ExtractSlice, context: Context) -> Bufferization:
    def buffer_type(value: Value, type_of: TypeOf) -> BufferType:
        subview = _subview(op, Block([type_of(0)]).arguments[0])
        subview.erase()
        assert isinstance(subview.result.type, MemRefType)
        return subview.result.type

    def rewrite(rewriter: BufferRewriter) -> None:
        rewriter.replace_by_buffers(op, [rewriter.value(_subview(op, rewriter.buffer(op.source)))])

    return Bufferization(rewrite, {0: view(op.result, is_whole=False)}, buffer_type)


def _is_slot(op: tensor.SliceInsertion, value: Value) -> bool:
    extraction = value.owner
    if not (isinstance(extraction, tensor.ExtractSlice) and extraction.source is op.dest):
        return False
    return extraction.slice.with_constants() == op.slice.with_constants()


def _overwrites_all(op: tensor.SliceInsertion, wholes: Sequence[Value]) -> bool:
    """`wholes` are tensors with the sizes of the destination."""

    def is_full(axis: int, size: StaticOrDynamic) -> bool:
        match size:
            case Value(owner=tensor.Dim(source=source, index=index)):
                return source in wholes and known_dim(source, index) == axis
        return isinstance(size, int) and size == op.dest.type.shape[axis]

    is_dense = all_equal(op.mixed_offsets, 0) and all_equal(op.mixed_strides, 1)
    return is_dense and all(is_full(*entry) for entry in enumerate(with_constants(op.mixed_sizes)))


def _write_slice(op: tensor.SliceInsertion, rewriter: BufferRewriter) -> None:
    whole = rewriter.buffer(op.dest)
    part = rewriter.buffer(op.source)
    rewriter.add(memref.Copy(part, rewriter.value(_subview(op, whole))))
    rewriter.replace_by_buffers(op, [whole] * len(op.results))


@bufferizable
def insert_slice(op: tensor.InsertSlice, context: Context) -> Bufferization:
    return Bufferization(
        partial(_write_slice, op),
        {1: update(op.result, reads=not _overwrites_all(op, [op.dest]))},
        is_slot=partial(_is_slot, op),
        tolerates=partial(insertion_tolerates, op),
    )


@bufferizable
def parallel_insert_slice(op: tensor.ParallelInsertSlice, context: Context) -> Bufferization:
    """It goes with its loop, since only then the shared tensor has a buffer.

    A trip may write that buffer early only where it is going to insert, because the rest belongs to other trips.
    """
    loop = op.dest.block.parent_op
    assert isinstance(loop, DestinationStyle)
    if not context.allows(loop):
        return Bufferization(lambda rewriter: None)
    init = loop.destinations[op.dest.index - len(op.dest.block.arguments)]

    def tolerates(clash: Clash, findings: Findings) -> bool:
        siblings = [other for other in op.block if other.operands[1] is op.dest]
        is_insertion = clash.write.op in siblings
        if clash.read == Use(op, 1):
            return is_insertion or any(findings.lies_in_slot(clash.write.value, other) for other in siblings)
        is_in_place = findings.same_elements(op.source, op.dest) or findings.lies_in_slot(op.source, op)
        return clash.read == Use(op, 0) and is_insertion and is_in_place

    access = Access(not _overwrites_all(op, [op.dest, init]), writes=True, must_be_in_place=True)
    return Bufferization(partial(_write_slice, op), {1: access}, is_slot=partial(_is_slot, op), tolerates=tolerates)


# Other shapes for the same elements.


@bufferizable
def cast(op: tensor.Cast, context: Context) -> Bufferization:
    def cast_type(source: BufferType) -> BufferType:
        if not isinstance(op.result.type, ShapedType):
            return contiguous_type(op.result.type, source.space)
        if isinstance(source, MemRefType):
            return source.replace(shape=op.result.type.shape)
        return strided_type(op.result.type, source.space)

    def rewrite(rewriter: BufferRewriter) -> None:
        buffer = rewriter.buffer(op.source)
        rewriter.replace_by_buffers(op, [rewriter.cast(buffer, cast_type(rewriter.buffer_type(op.source)))])

    return Bufferization(rewrite, {0: view(op.result)}, lambda value, type_of: cast_type(type_of(0)))


@bufferizable
def expand_shape(op: tensor.ExpandShape, context: Context) -> Bufferization:
    def expanded(source: BufferType) -> MemRefType:
        assert isinstance(source, MemRefType)
        if not source.strided:
            raise op.error(f"can't be bufferized, since the layout of '{source}' isn't strided")
        return memref.expanded_type(source, op.reassociation, op.result.type.shape)

    def rewrite(rewriter: BufferRewriter) -> None:
        type = expanded(rewriter.buffer_type(op.source))
        new = memref.ExpandShape.build(rewriter.buffer(op.source), op.reassociation, type, op.mixed_output_shape)
        rewriter.replace_by_buffers(op, [rewriter.value(new)])

    return Bufferization(rewrite, {0: view(op.result)}, lambda value, type_of: expanded(type_of(0)))


def _always_collapsed(source: BufferType, groups: Groups) -> MemRefType | None:
    """The collapsed type, if the dimensions of each group are sure to lie back to back."""
    assert isinstance(source, MemRefType)
    if not source.strided:
        return None
    for group in groups if source.layout else ():
        axes = [axis for axis in group if source.shape[axis] != 1]
        needed = [*(source.strided.strides[axis] for axis in axes), *(source.shape[axis] for axis in axes[1:])]
        if len(axes) > 1 and None in needed:
            return None
    return memref.collapsed_type(source, groups)


@bufferizable
def collapse_shape(op: tensor.CollapseShape, context: Context) -> Bufferization:
    """It may have to copy its source, and so reads it."""

    def buffer_type(value: Value, type_of: TypeOf) -> BufferType:
        return _always_collapsed(type_of(0), op.reassociation) or _in_space_of_source(value, type_of)

    def rewrite(rewriter: BufferRewriter) -> None:
        buffer = rewriter.buffer(op.source)
        if not _always_collapsed(rewriter.buffer_type(op.source), op.reassociation):
            rewriter.explain_copy(f"the dimensions of '{buffer.type}' that are collapsed may not be contiguous")
            buffer = rewriter.duplicate(buffer)
        rewriter.replace_by_buffers(op, [rewriter.value(memref.CollapseShape.build(buffer, op.reassociation))])

    return Bufferization(rewrite, {0: view(op.result, reads=True)}, buffer_type)


@bufferizable
def reshape(op: tensor.Reshape, context: Context) -> Bufferization:
    def rewrite(rewriter: BufferRewriter) -> None:
        buffer, shape = rewriter.buffer(op.source), rewriter.buffer(op.shape)
        source = rewriter.buffer_type(op.source)
        if isinstance(source, MemRefType) and source.layout:
            rewriter.explain_copy(f"only a contiguous buffer can be reshaped, unlike '{source}'")
            buffer = rewriter.duplicate(buffer)
        new = memref.Reshape(buffer, shape, result=contiguous_type(op.result.type, source.space))
        rewriter.replace_by_buffers(op, [rewriter.value(new)])

    return Bufferization(rewrite, {0: view(op.result, reads=True)}, _in_space_of_source)
