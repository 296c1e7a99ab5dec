"""Loads and stores of elements. A boolean is stored as a byte."""

from typing import Any

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.arith.casts import resized
from pyopt.conversions.spirv.terms import Term, is_widened
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.conversions.spirv.vectors.memory import aligned
from pyopt.dialects import arith, memref, spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i1, i8
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def load(op: memref.Load, rewriter: SpirvRewriter) -> Outcome:
    stored = rewriter.value(spirv.Load(_pointer(op, rewriter), **_memory_access(op, rewriter)))
    return Term(rewriter, stored).apply(spirv.INotEqual, 0).value if op.result.type.scalar is i1 else stored


@lowering
def store(op: memref.Store, rewriter: SpirvRewriter) -> Outcome:
    value = rewriter.converted(op.value)
    if value.type.scalar is i1:
        value = resized(Term(rewriter, value), i8, signed=False).value
    return spirv.Store(_pointer(op, rewriter), value, **_memory_access(op, rewriter))


def _pointer(op: memref.Load | memref.Store, rewriter: SpirvRewriter) -> Value:
    types, element = rewriter.types, op.memref.type.element
    stored, held = types.stored_element(op.memref.type), types.convert(element)
    if element.scalar is i1:
        held = held.with_element(i8)
    elif is_widened(element.scalar, rewriter) and spirv.total_bits(element.scalar) != spirv.total_bits(held.scalar):
        raise Refused(f"the target lacks '{element.scalar}', which can't be packed into '{stored.scalar}'")
    if stored is not held:
        raise Refused(f"the target stores '{element}' as '{stored}' in this memory, but computes in '{held}'")
    return Address(rewriter, op.memref, op.indices).pointer()


def _memory_access(op: memref.Load | memref.Store, rewriter: SpirvRewriter) -> dict[str, Any]:
    """An access through a physical pointer must state its alignment."""
    alignment = op.alignment
    if not alignment and storage_class_of(op.memref.type) == "PhysicalStorageBuffer":
        alignment = spirv.total_bits(rewriter.types.stored_element(op.memref.type).scalar) // 8
    fields = aligned(alignment)
    if op.nontemporal:
        fields["memory_access"] = "Aligned|Nontemporal" if alignment else "Nontemporal"
    return fields


@lowering
def load_booleans(op: vector.Load, rewriter: SpirvRewriter) -> Outcome:
    lanes = [rewriter.value(memref.Load(op.base, at)) for at in _lane_indices(op, op.result.type, rewriter)]
    return vector.FromElements(lanes, result=op.result.type)


@lowering
def store_booleans(op: vector.Store, rewriter: SpirvRewriter) -> Outcome:
    for lane, indices in enumerate(_lane_indices(op, op.value.type, rewriter)):
        rewriter.add(memref.Store(rewriter.value(vector.Extract.build(op.value, [lane])), op.base, indices))
    return ()


def _lane_indices(op: vector.Load | vector.Store, type: VectorType, rewriter: SpirvRewriter) -> list[list[Value]]:
    if op.base.type.element is not i1 or type.rank != 1 or not op.indices:
        raise Refused("it is no row of booleans")
    *outer, first = op.indices
    lanes = range(spirv.lane_count(rewriter.types.convert(type)))
    return [[*outer, rewriter.value(arith.AddI(first, rewriter.constant(lane)))] for lane in lanes]
