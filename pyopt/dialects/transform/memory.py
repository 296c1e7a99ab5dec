"""Ops that give operands buffers of their own, and that move, multiply or erase buffers."""

from pyopt.dialects.gpu.mapping import MemorySpaceMapping
from pyopt.dialects.transform.base import SIGNATURE, InPlace, Rewrite, TransformOp, consumed
from pyopt.dialects.transform.types import AnyOpType, AnyValueType, OpHandle, ValueHandle
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.graph import Value
from pyopt.ir.traits import SameTypes
from pyopt.ir.types import Type, i64
from pyopt.syntax.attributes.constraints import (
    AlignmentKind,
    AnyKind,
    BoolKind,
    I64Kind,
    IntegerKind,
    ListKind,
    StringKind,
    UnitKind,
)

_COPIES = ("bufferization.materialize_in_destination", "memref.copy", "linalg.copy")


class Promote(Rewrite, name="transform.structured.promote"):
    """Lets each op work on copies of these operands, by default of those that are subviews."""

    operands_to_promote = attribute(ListKind(I64Kind), default=())
    use_full_tile_buffers = attribute(ListKind(BoolKind), default=())
    use_full_tiles_by_default = optional_attribute(UnitKind, default=False)
    use_original_subview_size = optional_attribute(UnitKind, default=False)
    use_alloca = optional_attribute(UnitKind, default=False)
    memory_space = optional_attribute(AnyKind)
    mapping = optional_attribute(ListKind(MemorySpaceMapping), default=())
    alignment = optional_attribute(AlignmentKind)
    reorders = True  # on full tiles, a sum that is -0 becomes +0

    def verify(self) -> None:
        if self.mapping not in ((), ("workgroup",), ("private",)):
            raise self.error("expects its mapping to be one memory space: workgroup or private")


class PromoteTensor(TransformOp, name="transform.structured.promote_tensor", traits=(SameTypes("tensor", "promoted"),)):
    """Gives the users of each tensor a copy, which bufferization will put in that memory space."""

    tensor = operand(ValueHandle)
    memory_space = optional_attribute(AnyKind)
    promoted = result(ValueHandle)
    syntax = "(`to` $memory_space^)? $tensor attr-dict `:` type($tensor)"


class BufferizeToAllocation(TransformOp, name="transform.structured.bufferize_to_allocation"):
    """Gives the result of each op a new buffer, and bufferizes just that op. Gives the buffers and the new ops."""

    target = consumed()
    memory_space = optional_attribute(AnyKind)
    memcpy_op = attribute(StringKind, default=_COPIES[0])
    alloc_op = attribute(StringKind, default="memref.alloc")
    destination_only = optional_attribute(UnitKind, "bufferize_destination_only", default=False)
    emit_dealloc = optional_attribute(UnitKind, default=False)
    buffers = result(ValueHandle)
    new_ops = result(OpHandle)
    syntax = "$target attr-dict `:` type($target)"

    @property
    def consumed_handles(self) -> list[Value]:
        return [] if self.destination_only else [self.target]

    def infer_result_types(self) -> list[Type]:
        return [AnyValueType(), AnyOpType()]

    def result_names(self) -> list[str]:
        return ["allocated_buffer", "new_ops"]

    def verify(self) -> None:
        if self.memcpy_op not in _COPIES:
            raise self.error(f"expects 'memcpy_op' to be one of: {', '.join(_COPIES)}")
        if self.alloc_op not in ("memref.alloc", "memref.alloca"):
            raise self.error("expects 'alloc_op' to be memref.alloc or memref.alloca")


class AllocaToGlobal(TransformOp, name="transform.memref.alloca_to_global"):
    """Makes a global of each `memref.alloca`. Gives the ops that fetch the globals, and the globals."""

    target = consumed()
    fetches = result(OpHandle)
    definitions = result(OpHandle)
    syntax = "$target" + SIGNATURE

    def result_names(self) -> list[str]:
        return ["getGlobal", "global"]


class MultiBuffer(Rewrite, name="transform.memref.multibuffer"):
    """Gives each `memref.alloc` that many copies, which the trips of the loop around its users take in turn."""

    factor = attribute(IntegerKind(i64, least=1))
    skip_analysis = optional_attribute(UnitKind, default=False)


class EraseDeadBuffers(InPlace, name="transform.memref.erase_dead_alloc_and_stores"):
    """Forwards written vectors to the transfers that read them, and erases the buffers that nothing reads."""

    syntax = "$target" + SIGNATURE


class MakeBufferIndependent(Rewrite, name="transform.memref.make_loop_independent"):
    """Grows each `memref.alloca` to a size that is the same in all trips of that many loops."""

    num_loops = attribute(I64Kind)


class MakeTensorIndependent(Rewrite, name="transform.tensor.make_loop_independent"):
    """Grows each `tensor.pad` or `tensor.empty` to a size that is the same in all trips of that many loops."""

    num_loops = attribute(I64Kind)
