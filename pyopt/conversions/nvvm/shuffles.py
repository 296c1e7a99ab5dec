"""Lowers `gpu.shuffle`. PTX moves 32 bits at a time, so a wider value takes several shuffles."""

from pyopt.conversions.llvm.building import bitcast, constant, lane_of, resize, vector_of
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, gpu, nvvm
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, ScalarType, f32, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions.shuffles import lane_number, rotate_by_shuffle, shuffle_is_valid

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_MOST_WORDS = 1024  # each costs a shuffle


@lowering
def shuffle(op: gpu.Shuffle, rewriter: LlvmRewriter) -> Outcome:
    if (width := integer_of(op.width)) is not None and not 0 < width <= nvvm.WARP_SIZE:
        return Refusal(f"its width of {width} must lie between 1 and {nvvm.WARP_SIZE}, the size of a warp")
    value, offset = rewriter.converted_all((op.value, op.offset))
    assert isinstance(value.type.scalar, ScalarType)
    bits = value.type.scalar.bit_width * (value.type.element_count if isinstance(value.type, VectorType) else 1)
    if (count := -(-bits // 32)) > _MOST_WORDS:
        return Refusal(f"its value has more than {_MOST_WORDS} words")
    mask, farthest = _members(op, rewriter), constant(rewriter, 0 if op.mode == "up" else nvvm.WARP_SIZE - 1, i32)

    def move(word: Value) -> Value:
        kind = "bfly" if op.mode == "xor" else op.mode
        return rewriter.value(nvvm.ShflSync(mask, word, offset, farthest, kind=kind, result=word.type))

    if value.type is f32:
        return move(value), shuffle_is_valid(op, rewriter)
    exact, padded = IntegerType(bits), IntegerType(32 * count)
    words = resize(rewriter, bitcast(rewriter, value, exact), padded, signed=False)
    if count == 1:
        moved = move(words)
    else:
        vector = bitcast(rewriter, words, type := VectorType((count,), i32))
        moved = bitcast(rewriter, vector_of(rewriter, type, lambda at: move(lane_of(rewriter, vector, at))), padded)
    return bitcast(rewriter, resize(rewriter, moved, exact), value.type), shuffle_is_valid(op, rewriter)


@lowering
def rotate(op: gpu.Rotate, rewriter: LlvmRewriter) -> Outcome:
    return rotate_by_shuffle(op, rewriter)


@lowering
def broadcast(op: gpu.SubgroupBroadcast, rewriter: LlvmRewriter) -> Outcome:
    value = rewriter.converted(op.value)
    if not (op.lane and isinstance(value.type.scalar, ScalarType)):
        return Refusal("it must take numbers from a specific lane")
    return rewriter.add(gpu.Shuffle(value, op.lane, constant(rewriter, nvvm.WARP_SIZE, i32), mode="idx")).received


def _members(op: gpu.Shuffle, rewriter: LlvmRewriter) -> Value:
    """The mask of the lanes to wait for. A lane must name itself, so those beyond the width form a group too."""
    if integer_of(op.width) == nvvm.WARP_SIZE:
        return constant(rewriter, -1, i32)
    lane = lane_number(rewriter)
    width = lane.term(op.width)
    first_lanes = lane.term(-1) >> (nvvm.WARP_SIZE - width & nvvm.WARP_SIZE - 1)
    return lane.apply(arith.CmpI, width, predicate="ult").select(first_lanes, ~first_lanes).value
