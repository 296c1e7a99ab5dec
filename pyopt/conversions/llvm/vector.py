"""Lowers the ops on 1-D vectors that LLVM has a direct form for."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import bitcast, blank, constant, lane_of, vector_of
from pyopt.conversions.llvm.descriptors import Descriptor
from pyopt.conversions.llvm.elementwise import one_to_one
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm, vector
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import ScalarType, Type, i32, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_MOST_LANES = 1 << 16  # a shuffle's mask lists them all


@lowering
def load(op: vector.Load, rewriter: LlvmRewriter) -> Op:
    type = _accessed_type(op.result.type, rewriter)
    alignment = op.alignment or _element_alignment(type)
    return llvm.Load(_address(op, type, rewriter), result=type, alignment=alignment, nontemporal=op.nontemporal)


@lowering
def store(op: vector.Store, rewriter: LlvmRewriter) -> Op:
    type, value = _accessed_type(op.value.type, rewriter), rewriter.converted(op.value)
    alignment = op.alignment or _element_alignment(type)
    return llvm.Store(value, _address(op, type, rewriter), alignment=alignment, nontemporal=op.nontemporal)


def _element_alignment(type: Type) -> int:
    """In bytes. Without a promise from the op, a vector is only as aligned as its first element."""
    size = max(arith.element_width(type) // 8, 1)
    return size & -size  # the greatest power of two that divides it


def _accessed_type(type: Type, rewriter: LlvmRewriter) -> Type:
    if not isinstance(type.scalar, ScalarType):
        raise Refused(f"the elements must be numbers, but are '{type.scalar}'")
    return rewriter.types.convert(type)


def _address(op: vector.Load | vector.Store, type: Type, rewriter: LlvmRewriter) -> Value:
    memref = Descriptor(rewriter, op.base)
    if arith.element_width(type) not in (8, 16, 32, 64, 128) and memref.element is not type:
        raise Refused("the elements must have 8, 16, 32, 64 or 128 bits: a vector packs others, but a memref pads them")
    return bitcast(
        rewriter, memref.address(op.indices), rewriter.types.pointer(type, rewriter.types.address_space(memref.type))
    )


@lowering
def broadcast(op: vector.Broadcast | vector.Splat, rewriter: LlvmRewriter) -> Op | Value:
    source, type = rewriter.converted(op.source), rewriter.types.convert(op.result.type)
    if source.type is type:
        return source
    if op.result.type.element_count > _MOST_LANES:
        raise Refused(f"a vector may have at most {_MOST_LANES} lanes here")
    unused = source
    if not isinstance(source.type, VectorType):
        unused = blank(rewriter, type)
        source = rewriter.value(llvm.InsertElement(unused, source, constant(rewriter, 0, i32)))
    return llvm.ShuffleVector(source, unused, mask=(0,) * op.result.type.element_count)


@lowering
def extract(op: vector.Extract | vector.ExtractElement, rewriter: LlvmRewriter) -> Op | Value:
    source = rewriter.converted(op.source)
    if op.result.type is op.source.type:
        return source
    return llvm.ExtractElement(source, _lane(op, rewriter))


@lowering
def insert(op: vector.Insert | vector.InsertElement, rewriter: LlvmRewriter) -> Op | Value:
    value = rewriter.converted(op.value)
    if op.value.type is op.dest.type:
        return value
    return llvm.InsertElement(rewriter.converted(op.dest), value, _lane(op, rewriter))


def _lane(op: vector.Positioned | vector.ExtractElement | vector.InsertElement, rewriter: LlvmRewriter) -> Value:
    lane = op.position[0] if isinstance(op, vector.Positioned) else op.position
    assert lane is not None, "the type converter refuses vectors of rank 0"
    return constant(rewriter, lane, i64) if isinstance(lane, int) else rewriter.converted(lane)


@lowering
def from_elements(op: vector.FromElements, rewriter: LlvmRewriter) -> Value:
    type, elements = rewriter.types.convert(op.result.type), rewriter.converted_all(op.elements)
    assert isinstance(type, VectorType)
    return vector_of(rewriter, type, elements.__getitem__)


@lowering
def to_elements(op: vector.ToElements, rewriter: LlvmRewriter) -> Sequence[Value]:
    return [lane_of(rewriter, rewriter.converted(op.source), lane) for lane in range(len(op.results))]


@lowering
def shuffle(op: vector.Shuffle, rewriter: LlvmRewriter) -> Op:
    if op.lhs.type is not op.rhs.type:
        raise Refused("both vectors must have the same length")
    return llvm.ShuffleVector(*rewriter.converted_all(op.operands), mask=op.mask)


PATTERNS.append(one_to_one({vector.Fma: llvm.FMulAdd, vector.BitCast: llvm.Bitcast}))
