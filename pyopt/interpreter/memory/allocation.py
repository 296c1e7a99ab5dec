"""Makes the buffer behind a new memref. One in workgroup memory is shared by all of a workgroup."""

from collections.abc import Iterable, Sequence

from pyopt.interpreter.machine import Invocation
from pyopt.interpreter.memory.buffers import View
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory


def resolve_shape(shape: Shape, dynamic_sizes: Iterable[int]) -> tuple[int, ...]:
    remaining = iter(dynamic_sizes)
    return tuple(next(remaining) if size is None else size for size in shape)


def allocate(op: Op, memref: Value, dynamic_sizes: Sequence[int], invocation: Invocation) -> View:
    type = memref.type
    assert isinstance(type, MemRefType)

    def make() -> View:
        return View.allocate(op, resolve_shape(type.shape, dynamic_sizes), type.element, type.strided)

    return invocation.shared(memref, make, each_time=True) if is_workgroup_memory(memref) else make()
