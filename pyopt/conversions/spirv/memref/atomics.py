"""Atomic updates of an element."""

from typing import Any

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import memref, spirv
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_UPDATES: dict[str, type[Op]] = {
    "addf": spirv.AtomicFAdd,
    "addi": spirv.AtomicIAdd,
    "andi": spirv.AtomicAnd,
    "assign": spirv.AtomicExchange,
    "maxs": spirv.AtomicSMax,
    "maxu": spirv.AtomicUMax,
    "mins": spirv.AtomicSMin,
    "minu": spirv.AtomicUMin,
    "ori": spirv.AtomicOr,
    "xori": spirv.AtomicXor,
}
# For each storage class, who shares it, and its word among the memory semantics.
_SHARING = {
    "StorageBuffer": ("Device", "UniformMemory"),
    "CrossWorkgroup": ("Device", "CrossWorkgroupMemory"),
    "Workgroup": ("Workgroup", "WorkgroupMemory"),
}


@lowering
def update(op: memref.AtomicRmw, rewriter: SpirvRewriter) -> Outcome:
    value = rewriter.converted(op.value)
    if op.kind not in _UPDATES:
        return Refusal(f"SPIR-V has no atomic '{op.kind}'")
    if not rewriter.types.stored_element(op.memref.type) is op.value.type is value.type or value.type.bit_width < 32:
        return Refusal("atomic ops take numbers of 32 or 64 bits")
    pointer = Address(rewriter, op.memref, op.indices).pointer()
    return _UPDATES[op.kind](pointer, value, **ordering_of(op.memref.type, rewriter.types.exact))


def ordering_of(type: MemRefType, orders_memory: bool) -> dict[str, Any]:
    """The fields of an atomic op. Unless its semantics name a kind of memory, it orders no other access."""
    if (storage_class := storage_class_of(type)) not in _SHARING:
        raise Refused(f"SPIR-V has no atomic ops on the storage class {storage_class}")
    scope, memory = _SHARING[storage_class]
    return {"memory_scope": scope, "semantics": f"AcquireRelease|{memory}" if orders_memory else "AcquireRelease"}
