"""Building vectors from lanes, reading and writing single lanes, and casts."""

from collections.abc import Sequence

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import spirv, ub, vector
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, Type
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_POISON_POSITION = -1


def lane(builder: Builder, source: Value, position: int) -> Value:
    """One lane of a converted value."""
    if not isinstance(source.type, VectorType):
        return source
    return builder.value(spirv.CompositeExtract.lane(source, position))


def all_lanes(builder: Builder, source: Value) -> list[Value]:
    return [lane(builder, source, position) for position in range(spirv.lane_count(source.type))]


def joined(lanes: Sequence[Value], type: Type) -> Op | Value:
    """The value of the converted type that has these lanes."""
    return spirv.CompositeConstruct(lanes, result=type) if isinstance(type, VectorType) else lanes[0]


@lowering
def poison(op: ub.Poison, rewriter: SpirvRewriter) -> Outcome:
    """Several vector ops fold to poison."""
    return spirv.Undef(result=rewriter.types.convert(op.result.type))


@lowering
def shape_cast(op: vector.ShapeCast, rewriter: SpirvRewriter) -> Outcome:
    """If both shapes convert, they convert to the same type."""
    rewriter.types.convert(op.result.type)
    return rewriter.converted(op.source)


@lowering
def bitcast(op: vector.BitCast, rewriter: SpirvRewriter) -> Outcome:
    source, type = rewriter.converted(op.source), rewriter.types.convert(op.result.type)
    if spirv.total_bits(source.type) != spirv.total_bits(type):
        return Refusal(f"the converted types '{source.type}' and '{type}' differ in size")
    for element in (op.source.type.element, op.result.type.element):
        if isinstance(element, FloatType) and not rewriter.types.is_legal(element):
            return Refusal(f"the target holds '{element}' as 'f32', which has other bits")
    return source if source.type is type else spirv.Bitcast(source, result=type)


@lowering
def broadcast(op: vector.Broadcast | vector.Splat, rewriter: SpirvRewriter) -> Outcome:
    """The source has one lane: a broadcast to its own type has folded, and no wider result converts."""
    type = rewriter.types.convert(op.result.type)
    return joined([rewriter.converted(op.source)] * spirv.lane_count(type), type)


@lowering
def from_elements(op: vector.FromElements, rewriter: SpirvRewriter) -> Outcome:
    return joined(rewriter.converted_all(op.elements), rewriter.types.convert(op.result.type))


@lowering
def to_elements(op: vector.ToElements, rewriter: SpirvRewriter) -> Outcome:
    source = rewriter.converted(op.source)
    for position, element in enumerate(op.elements):
        if element.users:
            rewriter.replace_uses(element, lane(rewriter, source, position))
    rewriter.erase(op)
    return True


@lowering
def step(op: vector.Step, rewriter: SpirvRewriter) -> Outcome:
    type = rewriter.types.convert(op.result.type)
    numbers = range(spirv.lane_count(type))
    return joined([rewriter.value(spirv.Constant.of(number, type.scalar)) for number in numbers], type)


@lowering
def extract(op: vector.Extract | vector.ExtractElement, rewriter: SpirvRewriter) -> Outcome:
    source = rewriter.converted(op.source)
    if not isinstance(source.type, VectorType):
        return source
    position = _position(op, source.type, rewriter)
    if position is None:
        return spirv.Undef(result=source.type.element)
    if isinstance(position, int):
        return spirv.CompositeExtract.lane(source, position)
    return spirv.VectorExtractDynamic(source, position)


@lowering
def insert(op: vector.Insert | vector.InsertElement, rewriter: SpirvRewriter) -> Outcome:
    if isinstance(op.value.type, VectorType):
        return Refusal("the inserted value is a vector")
    value, dest = rewriter.converted(op.value), rewriter.converted(op.dest)
    if not isinstance(dest.type, VectorType):
        return value
    position = _position(op, dest.type, rewriter)
    if position is None:
        return spirv.Undef(result=dest.type)
    if isinstance(position, int):
        return spirv.CompositeInsert.lane(value, dest, position)
    return spirv.VectorInsertDynamic(dest, value, position)


def _position(
    op: vector.Positioned | vector.ExtractElement | vector.InsertElement, type: VectorType, rewriter: SpirvRewriter
) -> int | Value | None:
    """The lane that the op names, or `None` if that is known to lie outside the vector."""
    length = type.shape[0]
    position = op.position[0] if isinstance(op, vector.Positioned) else op.position
    assert position is not None, "a vector of rank 0 has become a scalar"
    if (known := integer_of(position)) is not None:
        return known if 0 <= known < length else None
    index = rewriter.converted(op.operands[-1])
    return _without_poison(rewriter, index, length) if isinstance(op, vector.Positioned) else index


def _without_poison(builder: Builder, index: Value, length: int) -> Value:
    """The position -1 merely gives poison in the vector dialect, but is undefined behaviour in SPIR-V."""

    def constant(number: int) -> Value:
        return builder.value(spirv.Constant.of(number, index.type))

    if length.bit_count() == 1:
        return builder.value(spirv.BitwiseAnd(index, constant(length - 1)))
    is_poison = builder.value(spirv.IEqual(index, constant(_POISON_POSITION)))
    return builder.value(spirv.Select(is_poison, constant(0), index))
