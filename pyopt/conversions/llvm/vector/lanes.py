"""Lowers the ops that make vectors, take them apart, and rearrange their lanes."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import blank, constant, index_value
from pyopt.conversions.llvm.elementwise import from_rows, has_rows, one_to_one, row_of, row_type, unroll
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm, vector
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, Type, i32, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern, pattern
from pyopt.transforms.vector_lowering.masks import narrowed_size
from pyopt.transforms.vector_lowering.rows import interleaving_mask

PATTERNS: list[Pattern] = [one_to_one({vector.Fma: llvm.FMulAdd})]
lowering = Decorator(PATTERNS)

_MOST_LANES = 1 << 16  # a shuffle's mask lists them all


def one_row(rewriter: LlvmRewriter, type: Type) -> VectorType:
    """What a vector of rank 0 or 1 becomes."""
    converted = rewriter.types.convert(type)
    if not isinstance(converted, VectorType):
        raise Refused(f"'{type}' has several rows; --convert-vector-to-llvm takes them apart first")
    return converted


def _length(type: VectorType) -> int:
    if type.element_count > _MOST_LANES:
        raise Refused(f"a vector may have at most {_MOST_LANES} lanes here")
    return type.element_count


@lowering
def broadcast(op: vector.Broadcast | vector.Splat, rewriter: LlvmRewriter) -> Op | Value:
    source, converted = rewriter.converted(op.source), rewriter.types.convert(op.result.type)
    if source.type is converted:
        return source
    type = row_type(converted)
    assert isinstance(type, VectorType)
    if isinstance(op.source.type, VectorType):
        if has_rows(op.result.type) or type.is_scalable:
            raise Refused("it repeats a vector; --convert-vector-to-llvm takes that apart first")
        return llvm.ShuffleVector(source, source, mask=(0,) * _length(type))
    unused = blank(rewriter, type)
    row = rewriter.value(llvm.InsertElement(unused, source, constant(rewriter, 0, i32)))
    if op.result.type.rank:
        row = rewriter.value(llvm.ShuffleVector(row, unused, mask=(0,) * _length(type)))
    return from_rows(rewriter, op.result.type, lambda _: row)


def _place(op: Op, whole: VectorType, part: Type) -> tuple[tuple[int, ...], StaticOrDynamic | None]:
    """The position among the arrays, and the lane, unless the part consists of whole rows."""
    if isinstance(op, vector.ExtractElement | vector.InsertElement):
        return (), op.position or 0
    assert isinstance(op, vector.Positioned)
    position = op.position
    if vector.POISON_INDEX in position:
        raise Refused("its position is poison")
    depth = max(whole.rank - 1, 0)
    rows, lanes = position[:depth], position[depth:]
    if not all(isinstance(index, int) for index in rows):
        raise Refused("it picks a row by a dynamic index; --convert-vector-to-scf lowers that")
    static = tuple(index for index in rows if isinstance(index, int))
    return static, lanes[0] if lanes else None if isinstance(part, VectorType) else 0


def _lane(rewriter: LlvmRewriter, lane: StaticOrDynamic) -> Value:
    return constant(rewriter, lane, i64) if isinstance(lane, int) else rewriter.converted(lane)


@lowering
def extract(op: vector.Extract | vector.ExtractElement, rewriter: LlvmRewriter) -> Op | Value:
    rows, lane = _place(op, op.source.type, op.result.type)
    part = row_of(rewriter, rewriter.converted(op.source), rows)
    if lane is not None:
        part = rewriter.value(llvm.ExtractElement(part, _lane(rewriter, lane)))
    if part.type is (type := rewriter.types.convert(op.result.type)):
        return part
    return llvm.InsertElement(blank(rewriter, type), part, _lane(rewriter, 0))  # one lane, asked for as a vector


@lowering
def insert(op: vector.Insert | vector.InsertElement, rewriter: LlvmRewriter) -> Op | Value:
    if isinstance(op, vector.Insert) and not op.fills_position:
        raise Refused("the value doesn't have the shape of the part that it replaces")
    rows, lane = _place(op, op.dest.type, op.value.type)
    part, whole = rewriter.converted(op.value), rewriter.converted(op.dest)
    if lane is not None:
        part = rewriter.value(llvm.InsertElement(row_of(rewriter, whole, rows), part, _lane(rewriter, lane)))
    return llvm.InsertValue(whole, part, position=rows) if rows else part


@lowering
def from_elements(op: vector.FromElements, rewriter: LlvmRewriter) -> Value:
    type, elements = row_type(rewriter.types.convert(op.result.type)), iter(rewriter.converted_all(op.elements))
    assert isinstance(type, VectorType)

    def make_row(_: object) -> Value:
        row = blank(rewriter, type)
        for lane in range(type.element_count):
            row = rewriter.value(llvm.InsertElement(row, next(elements), _lane(rewriter, lane)))
        return row

    return from_rows(rewriter, op.result.type, make_row)


@lowering
def to_elements(op: vector.ToElements, rewriter: LlvmRewriter) -> Sequence[Value]:
    """A lane that nothing uses isn't extracted. The vector stands in for it."""
    one_row(rewriter, op.source.type)
    source = rewriter.converted(op.source)
    return [
        rewriter.value(llvm.ExtractElement(source, _lane(rewriter, result.index))) if result.users else source
        for result in op.results
    ]


@lowering
def shuffle(op: vector.Shuffle, rewriter: LlvmRewriter) -> Op | Value:
    sources = rewriter.converted_all(op.operands)
    if op.lhs.type is op.rhs.type and not has_rows(op.result.type):
        return llvm.ShuffleVector(*sources, mask=op.mask)
    result, length = blank(rewriter, rewriter.types.convert(op.result.type)), op.lengths[0]
    for place, picked in enumerate(op.mask):
        if picked == vector.POISON_INDEX:
            continue
        source, origin = (sources[0], picked) if picked < length else (sources[1], picked - length)
        if has_rows(op.result.type):
            result = rewriter.value(llvm.InsertValue(result, row_of(rewriter, source, [origin]), position=(place,)))
        else:
            lane = rewriter.value(llvm.ExtractElement(source, index_value(rewriter, origin)))
            result = rewriter.value(llvm.InsertElement(result, lane, index_value(rewriter, place)))
    return result


@lowering
def bitcast(op: vector.BitCast, rewriter: LlvmRewriter) -> Value:
    source, target = (row_type(rewriter.types.convert(type)) for type in (op.source.type, op.result.type))
    if vector.row_bits(source) != vector.row_bits(target):
        raise Refused("an index must have 64 bits to be read as another type")
    return unroll(op, rewriter, lambda type, row: llvm.Bitcast(row, result=type))


@lowering
def interleave(op: vector.Interleave, rewriter: LlvmRewriter) -> Op:
    type, operands = one_row(rewriter, op.lhs.type), rewriter.converted_all(op.operands)
    if type.is_scalable:
        return llvm.Interleave(*operands)
    return llvm.ShuffleVector(*operands, mask=interleaving_mask(_length(type)))


@lowering
def deinterleave(op: vector.Deinterleave, rewriter: LlvmRewriter) -> Sequence[Value]:
    type, source = one_row(rewriter, op.source.type), rewriter.converted(op.source)
    if type.is_scalable:
        pair = rewriter.value(llvm.Deinterleave(source))
        return [rewriter.value(llvm.ExtractValue(pair, position=(half,))) for half in range(2)]
    unused, lanes = blank(rewriter, type), range(_length(type))
    return [rewriter.value(llvm.ShuffleVector(source, unused, mask=tuple(lanes[first::2]))) for first in range(2)]


@lowering
def scalable_extract(op: vector.ScalableExtract, rewriter: LlvmRewriter) -> Op:
    type = one_row(rewriter, op.result.type)
    return llvm.ExtractVector(rewriter.converted(op.source), position=op.position, result=type)


@lowering
def scalable_insert(op: vector.ScalableInsert, rewriter: LlvmRewriter) -> Op:
    return llvm.InsertVector(*rewriter.converted_all([op.dest, op.value]), position=op.position)


@lowering
def vscale(op: vector.VScale, rewriter: LlvmRewriter) -> Op:
    return llvm.VScale(result=rewriter.types.index)


@lowering
def step(op: vector.Step, rewriter: LlvmRewriter) -> Op:
    return llvm.StepVector(result=one_row(rewriter, op.result.type))


def masks(width: int) -> list[Pattern]:
    """The lanes of a scalable mask are numbered with integers of `width` bits."""

    @pattern
    def scalable_mask(op: vector.CreateMask, rewriter: LlvmRewriter) -> Op:
        if [dim.scalable for dim in dims_of(op.result.type)] != [True]:
            raise Refused("it isn't one scalable row; --convert-vector-to-llvm turns the others into comparisons")
        type = op.result.type.with_element(IntegerType(width))
        lanes = rewriter.value(llvm.StepVector(result=type))
        sizes = rewriter.value(vector.Broadcast(narrowed_size(rewriter, op.sizes[0], width), result=type))
        return arith.CmpI(lanes, sizes, predicate="slt")

    return [scalable_mask]
