"""What the mapping to a GPU builds, in the words of the input's edition."""

from collections.abc import Sequence

from pyopt.dialects import gpu, spirv
from pyopt.editions import Change, current_edition
from pyopt.editions.history import DENSE_ARRAYS, FUNC_DIALECT, SPIRV_PREFIX
from pyopt.ir.attributes import ArrayAttr, Attribute, DenseArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.elements import DenseAttr
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import i32

NAMED_ADDRESS_SPACES = Change("2023-01-13", "#gpu.address_space in place of numbered memory spaces")

WORKGROUP_SPACE = 3
ABI, OLD_ABI = "spirv.entry_point_abi", "spv.entry_point_abi"


def workgroup_space() -> Attribute | None:
    is_named = current_edition().has(NAMED_ADDRESS_SPACES)
    return gpu.AddressSpace.encode("workgroup") if is_named else IntegerAttr(WORKGROUP_SPACE)


def barrier() -> Op:
    """Waits for the whole workgroup. The text of 2021 said that in SPIR-V's words."""
    if current_edition().has(FUNC_DIALECT):
        return gpu.Barrier()
    return spirv.ControlBarrier(
        execution_scope="Workgroup", memory_scope="Workgroup", memory_semantics="AcquireRelease"
    )


def workgroup_size_attribute(size: Sequence[int]) -> tuple[str, Attribute]:
    """Its name and its value."""
    if current_edition().has(SPIRV_PREFIX):
        return ABI, spirv.EntryPointAbi(workgroup_size=tuple(size))
    return OLD_ABI, DictAttr.of({"local_size": DenseAttr(VectorType((len(size),), i32), tuple(size))})


def integer_array(numbers: tuple[int, ...]) -> Attribute:
    is_dense = current_edition().has(DENSE_ARRAYS)
    return DenseArrayAttr(numbers) if is_dense else ArrayAttr(tuple(map(IntegerAttr, numbers)))
