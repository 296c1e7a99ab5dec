"""Loads and stores: of the whole vector through a cast pointer, or lane by lane."""

from typing import Any

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.conversions.spirv.vectors.lanes import all_lanes, joined
from pyopt.dialects import spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.types import IndexType, Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Outcome, pattern

Access = vector.Load | vector.Store


@pattern
def load(op: vector.Load, rewriter: SpirvRewriter) -> Outcome:
    return spirv.Load(_pointer_to_all(op, op.result.type, rewriter), **_alignment(op))


@pattern
def store(op: vector.Store, rewriter: SpirvRewriter) -> Outcome:
    return spirv.Store(_pointer_to_all(op, op.value.type, rewriter), rewriter.converted(op.value), **_alignment(op))


@pattern
def load_lane_by_lane(op: vector.Load, rewriter: SpirvRewriter) -> Outcome:
    type = rewriter.types.convert(op.result.type)
    if _stored_element(op, type, rewriter) is type:
        return spirv.Load(_pointer_to_all(op, type, rewriter), **_alignment(op))
    address = Address(rewriter, op.base, op.indices)
    return joined([rewriter.value(spirv.Load(address.pointer(at))) for at in range(spirv.lane_count(type))], type)


@pattern
def store_lane_by_lane(op: vector.Store, rewriter: SpirvRewriter) -> Outcome:
    value = rewriter.converted(op.value)
    if _stored_element(op, value.type, rewriter) is value.type:
        return spirv.Store(_pointer_to_all(op, value.type, rewriter), value, **_alignment(op))
    address = Address(rewriter, op.base, op.indices)
    for position, lane in enumerate(all_lanes(rewriter, value)):
        rewriter.add(spirv.Store(address.pointer(position), lane))
    return ()


def _pointer_to_all(op: Access, type: Type, rewriter: SpirvRewriter) -> Value:
    """A pointer to the whole vector. Vulkan forbids the cast that it takes if the memref holds scalars."""
    type = rewriter.types.convert(type)
    element = _stored_element(op, type, rewriter)
    pointer = Address(rewriter, op.base, op.indices).pointer()
    if element is type:
        return pointer
    return rewriter.value(spirv.Bitcast(pointer, result=spirv.PointerType(type, storage_class_of(op.base.type))))


def _stored_element(op: Access, type: Type, rewriter: SpirvRewriter) -> Type:
    """The array's element type. Its numbers must be those of the memref, and those of the converted vector."""
    declared, stored = op.base.type.element.scalar, rewriter.types.stored_element(op.base.type)
    if stored.scalar is not declared and not isinstance(declared, IndexType):
        raise Refused(f"the target packs '{declared}' into '{stored.scalar}' in this memory")
    if stored.scalar is not type.scalar:
        raise Refused(f"the target stores '{declared}', but computes in '{type.scalar}'")
    return stored


def _alignment(op: Access) -> dict[str, Any]:
    if op.alignment is None:
        return {}
    if op.alignment >= 1 << 31:
        raise Refused(f"the alignment {op.alignment} is too large")
    return {"memory_access": "Aligned", "alignment": op.alignment}
