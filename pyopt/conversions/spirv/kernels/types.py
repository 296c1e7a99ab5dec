"""The types of a kernel: each number keeps its width, and each memref gets a storage class."""

from pyopt.conversions.spirv.kernels.index_width import first_wide_op
from pyopt.conversions.spirv.storage_classes import Api, storage_class_for
from pyopt.conversions.spirv.types import SpirvTypeConverter, TypeOptions
from pyopt.dialects import arith, gpu, memref, spirv
from pyopt.dialects.index import SizeOf
from pyopt.ir.attributes import Attribute, IntegerAttr, to_signed
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import IntegerType, Type, bf16, i32, i64, index
from pyopt.rewrite.conversion import ConversionRewriter, Refused

# Kernels that were written for NVIDIA or AMD number their global and private memory like this.
_USUAL_NUMBERS: dict[Attribute | None, Attribute] = {
    IntegerAttr(1, i64): gpu.AddressSpace.encode("global"),
    IntegerAttr(5, i64): gpu.AddressSpace.encode("private"),
}


class KernelTypes(SpirvTypeConverter):
    """With `push_constants`, a kernel for Vulkan takes its scalars as those, and not each in a buffer."""

    def __init__(self, env: spirv.TargetEnv, options: TypeOptions, push_constants: bool) -> None:
        super().__init__(env, options)
        self.push_constants = push_constants

    def lower(self, type: Type) -> Type:
        if isinstance(type, MemRefType) and 0 in type.shape:  # SPIR-V has no empty array
            type = type.replace(shape=(1,), layout=None)
        if isinstance(type, MemRefType) and spirv.lane_count(type.element) == 3 and self.exact:
            raise Refused(f"Vulkan pads vectors of three lanes in memory, so it can't hold '{type}'")
        return super().lower(type)

    def _scalar(self, type: Type, storage_class: str | None) -> Type:
        """A wider type in place of a missing one would round and wrap elsewhere."""
        converted = super()._scalar(type, storage_class)
        if converted is type or type is index or not self.exact:
            return converted
        if type is bf16 or not spirv.is_scalar(type):
            raise Refused(f"Vulkan has no arithmetic on '{type}'")
        raise Refused(f"the target lacks {self.env.lacks(spirv.requirements_of(type, storage_class))}, for '{type}'")


KernelRewriter = ConversionRewriter[KernelTypes]


def index_type_for(module: Op, env: spirv.TargetEnv, is_wide: bool) -> IntegerType:
    """32 bits are faster. All 64 are kept where an index is data, or where the bounds don't show that 32 will do."""
    if is_wide or any(map(_shows_wide_index, module.walk())):
        return i64
    wide = first_wide_op(module)
    if wide and (lacking := env.lacks(spirv.requirements_of(i64, None))):
        raise wide.error(
            f"may need an index of 64 bits, and the target lacks {lacking}; "
            "bound the ids with known_grid_size or upper_bound, or compute in i32"
        )
    return i64 if wide else i32


def _shows_wide_index(op: Op) -> bool:
    match op:
        case SizeOf():
            return True
        case gpu.Func():
            return any(_scalar_in(type) is index for type in op.signature.inputs)
        case arith.IndexCast() | arith.IndexCastUI():
            return i64 in (op.source.type.scalar, op.result.type.scalar)
        case arith.Constant(value=IntegerAttr() | DenseAttr() as value) if op.result.type.scalar is index:
            numbers = value.raw if isinstance(value, DenseAttr) else (value.value,)
            return any(number != to_signed(number, 32) for number in numbers)
    return False


def _scalar_in(type: Type) -> Type:
    return type.element.scalar if isinstance(type, MemRefType) else type.scalar


def assign_storage_classes(module: Op, api: Api) -> None:
    """Retypes the buffers in place. Those that a function declares for itself are placed by how it does so."""
    for op in module.walk():
        if isinstance(op, gpu.Func):
            for buffer in op.workgroup_attributions:
                _place(buffer, "Workgroup")
            for buffer in op.private_attributions:
                _place(buffer, "Function")
        elif isinstance(op, memref.Alloca) and op.result.type.space is None:
            _place(op.result, "Function")
        for value in (*op.results, *[argument for region in op.regions for argument in region.arguments]):
            if isinstance(type := value.type, MemRefType):
                space = storage_class_for(_USUAL_NUMBERS.get(type.space, type.space), api)
                value.type = type.replace(space=space or type.space)


def _place(buffer: Value, storage_class: str) -> None:
    assert isinstance(buffer.type, MemRefType)
    buffer.type = buffer.type.replace(space=spirv.StorageClass.encode(storage_class))
