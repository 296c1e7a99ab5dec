"""The offsets and strides of what the host reads and writes, by Vulkan's rules std430."""

from pyopt.dialects import spirv
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import ScalarType, Type


def laid_out(type: Type) -> Type:
    """The type with the offsets and strides that it doesn't state yet."""
    match type:
        case spirv.ArrayType() | spirv.RuntimeArrayType():
            element = laid_out(type.element)
            stride = type.stride or _rounded_up(_size(element), _alignment(element))
            return type.replace(element=element, stride=stride or None)
        case spirv.StructType(identifier=""):
            members, offsets, end = tuple(map(laid_out, type.members)), [], 0
            for member in members:
                offsets.append(_rounded_up(end, _alignment(member)))
                end = offsets[-1] + _size(member)
            return type.replace(members=members, offsets=type.offsets or tuple(offsets))
    return type


def _size(type: Type) -> int:
    """Of a type that is laid out, in bytes."""
    match type:
        case spirv.ArrayType():
            return type.count * (type.stride or 0)
        case spirv.MatrixType():
            return type.count * _alignment(type.element)
        case spirv.StructType(offsets=[*_, last]):
            return _rounded_up(last + _size(type.members[-1]), _alignment(type))
        case spirv.PointerType():
            return 8
    return -(-spirv.total_bits(type) // 8) if isinstance(type, ScalarType | VectorType) else 0


def _alignment(type: Type) -> int:
    match type:
        case spirv.ArrayType() | spirv.RuntimeArrayType() | spirv.MatrixType():
            return _alignment(type.element)
        case spirv.StructType():
            return max(map(_alignment, type.members), default=1)
    return 1 << max(_size(type) - 1, 0).bit_length()  # three lanes are aligned as four are


def _rounded_up(number: int, multiple: int) -> int:
    return number + -number % multiple
