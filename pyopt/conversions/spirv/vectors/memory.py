"""Loads and stores: of the whole vector through a cast pointer, or lane by lane."""

from typing import Any

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.conversions.spirv.vectors.lanes import all_lanes, joined
from pyopt.dialects import spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.types import IndexType, Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

Access = vector.Load | vector.Store


@lowering
def load(op: vector.Load, rewriter: SpirvRewriter) -> Outcome:
    type = rewriter.types.convert(op.result.type)
    if _is_one_access(op, type, rewriter):
        return spirv.Load(pointer_to_all(op, type, rewriter), **_alignment_of_all(op, type, rewriter))
    address = Address(rewriter, op.base, op.indices)
    return joined([rewriter.value(spirv.Load(address.pointer(at))) for at in range(spirv.lane_count(type))], type)


@lowering
def store(op: vector.Store, rewriter: SpirvRewriter) -> Outcome:
    value = rewriter.converted(op.value)
    if _is_one_access(op, value.type, rewriter):
        pointer = pointer_to_all(op, value.type, rewriter)
        return spirv.Store(pointer, value, **_alignment_of_all(op, value.type, rewriter))
    address = Address(rewriter, op.base, op.indices)
    for position, lane in enumerate(all_lanes(rewriter, value)):
        rewriter.add(spirv.Store(address.pointer(position), lane))
    return ()


def _is_one_access(op: Access, type: Type, rewriter: SpirvRewriter) -> bool:
    """Only OpenCL may cast a pointer. Its vectors of three lanes take the room of four."""
    return _stored_element(op, type, rewriter) is type or (rewriter.types.is_opencl and spirv.lane_count(type) != 3)


def _alignment_of_all(op: Access, type: Type, rewriter: SpirvRewriter) -> dict[str, Any]:
    """Unless told otherwise, OpenCL takes a pointer to a vector to be aligned as that vector is."""
    element = _stored_element(op, type, rewriter)
    return aligned(op.alignment or (None if element is type else spirv.total_bits(element) // 8))


def pointer_to_all(op: Access, type: Type, rewriter: SpirvRewriter) -> Value:
    """A pointer to the whole vector, which takes a cast if the memref holds scalars."""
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


def aligned(alignment: int | None) -> dict[str, Any]:
    """The fields of a load or store that state an alignment."""
    if alignment is None:
        return {}
    if alignment >= 1 << 31:
        raise Refused(f"the alignment {alignment} is too large")
    return {"memory_access": "Aligned", "alignment": alignment}
