"""Moves what typed pointers point to into the ops that need to know. The pass then makes all pointers opaque."""

from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.upgrading import upgrade


@upgrade
def null(op: llvm.Null) -> Op:
    return llvm.Zero(result=op.result.type, attributes=op.attributes)


@upgrade
def typed_alloca(op: llvm.Alloca) -> bool:
    if op.elem_type:
        return False
    op.elem_type = op.result.type.pointee
    return True


@upgrade
def typed_address(op: llvm.GetElementPtr) -> Op | None:
    """The index of a struct's member was an operand too, and must now be a number."""
    pointer = op.base.type.scalar
    if op.elem_type or not (isinstance(pointer, llvm.PointerType) and pointer.pointee):
        return None
    indices, inner = op.indices, pointer.pointee
    for position in range(1, len(indices)):
        if not isinstance(inner, llvm.StructType):
            inner = inner.element if isinstance(inner, llvm.ArrayType) else inner.scalar
            continue
        member = _member_number(indices[position])
        if member is None or not 0 <= member < len(inner.members or ()):
            raise op.error(f"index {position} indexes a struct, so it must be a constant within its bounds")
        indices[position], inner = member, (inner.members or ())[member]
    return llvm.GetElementPtr(
        op.base,
        **llvm.GetElementPtr.index_fields(indices),
        elem_type=pointer.pointee,
        result=op.result.type,
        attributes=op.extra_attributes,
    )


def _member_number(index: Value | int) -> int | None:
    if isinstance(index, int):
        return index
    constant = constant_of(index)
    return constant.value if isinstance(constant, IntegerAttr) else None
