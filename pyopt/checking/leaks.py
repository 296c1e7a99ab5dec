"""Finds the buffers that a run has allocated, and has neither freed nor handed to its caller.

Bufferization frees nothing, so a leak is a fault only in code that has been deallocated.
"""

from collections.abc import Iterable, Sequence

from pyopt.dialects import bufferization, gpu, llvm, memref
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import Buffer, View
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, UnrankedTensorType
from pyopt.ir.traits import HeapAllocation
from pyopt.transforms.bufferization.ownership import MANUAL, MANUAL_FUNCTION
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory


def leaked(machine: Machine, results: Iterable[Datum]) -> list[Op]:
    """The ops that allocated them."""
    unfreed = {buffer: op for buffer, op in (machine.allocations or {}).items() if not buffer.is_freed}
    reached = _reachable([*results, *machine.globals.values()]) if unfreed else set()
    return [op for buffer, op in unfreed.items() if buffer not in reached]


def _reachable(values: list[Datum]) -> set[Buffer]:
    reached: set[Buffer] = set()
    for value in values:
        if isinstance(value, View | Pointer):
            if (buffer := value.buffer.allocation) not in reached:
                reached.add(buffer)
                values += (
                    [it for it in buffer.data.flat if isinstance(it, Pointer)] if buffer.data.dtype == object else []
                )
        elif isinstance(value, tuple):
            values += value
    return reached


def is_freed_by_deallocation(allocator: Op) -> bool:
    """Whether a pass that deallocates is responsible for the op's buffer.

    Not so beside a function that the pass leaves alone, since any buffer may have been handed to that one.
    """
    if any(MANUAL_FUNCTION in op.attributes for op in allocator.top_level_op.walk(FunctionLike)):
        return False
    return (allocator.has(HeapAllocation) or isinstance(allocator, CallLike)) and MANUAL not in allocator.attributes


def must_not_start_to_leak(before: Sequence[Op], after: Sequence[Op]) -> bool:
    """Whether the changed version has been deallocated, to judge by the text of the two.

    Where the original frees some buffers itself, those for its tensors and reallocations may still be left for later.
    """
    old, new = ([op for root in roots for op in root.walk()] for roots in (before, after))
    return not any(map(_needs_buffers, old)) if any(map(_frees, old)) else any(map(_frees, new))


def _frees(op: Op) -> bool:
    if isinstance(op, memref.Dealloc | gpu.Dealloc):
        return not is_workgroup_memory(op.memref)
    if isinstance(op, llvm.Call):
        return op.callee == "free"
    return isinstance(op, bufferization.Dealloc | bufferization.DeallocTensor)


def _needs_buffers(op: Op) -> bool:
    has_tensor = any(isinstance(type, TensorType | UnrankedTensorType) for type in op.result_types)
    return has_tensor or isinstance(op, memref.Realloc)
