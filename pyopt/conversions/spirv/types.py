"""What builtin types become in SPIR-V, which depends on the target environment.

index                            i32
i8, i16, f16, bf16               themselves if the target has them, else i32 or f32
vector<4xT>                      a vector of what T becomes
vector<1xT>, vector<T>           what T becomes
memref<4x4xT, StorageBuffer>     !spirv.ptr<!spirv.struct<(!spirv.array<16 x T, stride=4> [0])>, StorageBuffer>
tensor<4x4xT>                    !spirv.array<16 x T>
complex<T>                       vector<2xT>
!gpu.mma_matrix                  !spirv.coopmatrix
"""

from typing import NamedTuple

from pyopt.dialects import gpu, spirv
from pyopt.ir.shaped import MemRefType, TensorType, VectorType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type, f32, i1, i8, i32, i64
from pyopt.rewrite.conversion import ConversionRewriter, Refused, TypeConverter
from pyopt.syntax.attributes.enums import EnumAttr

# The host reads and writes these, so a shader must spell out their strides and offsets.
_EXPLICITLY_LAID_OUT = ("StorageBuffer", "Uniform", "PushConstant", "PhysicalStorageBuffer")
_MATRIX_USES = {"AOp": "MatrixA", "BOp": "MatrixB", "COp": "MatrixAcc"}


class TypeOptions(NamedTuple):
    """Without `exact`, patterns give mlir-opt's output even where that changes a result."""

    exact: bool = True
    wide_index: bool = False
    emulates_narrow: bool = True
    emulates_floats: bool = True


class SpirvTypeConverter(TypeConverter):
    def __init__(self, env: spirv.TargetEnv, options: TypeOptions) -> None:
        super().__init__()
        self.env, self.options, self.exact = env, options, options.exact
        self.index_type = i64 if options.wide_index else i32
        self.is_opencl = env.allows("Kernel")
        self.passes_pointers = self.is_opencl or env.allows("VariablePointersStorageBuffer") or not options.exact
        self._chosen: dict[tuple[type[spirv.SpirvOp], ...], type[spirv.SpirvOp]] = {}

    def choose(self, *kinds: type[spirv.SpirvOp]) -> type[spirv.SpirvOp]:
        """The first of several equivalent ops that the target has: `choose(spirv.CLFma, spirv.GLFma)`."""
        if kinds not in self._chosen:
            lacking = [self.env.lacks(kind.needs) for kind in kinds]
            if None not in lacking and not self.exact:
                return kinds[0]  # as mlir-opt does; the conversion's target may still refuse it
            if None not in lacking:
                raise Refused(f"the target lacks {' and '.join(filter(None, lacking))}")
            self._chosen[kinds] = kinds[lacking.index(None)]
        return self._chosen[kinds]

    def lower(self, type: Type) -> Type:
        match type:
            case spirv.SpirvType():
                return type
            case MemRefType():
                return self._pointer_to(type)
            case TensorType():
                if not (type.is_static and 0 < type.element_count < 1 << 32):
                    raise Refused(f"SPIR-V has no array for '{type}'")
                return spirv.ArrayType(self._scalar(type.element, None), type.element_count)
            case gpu.MmaMatrixType():
                return spirv.CooperativeMatrixType(type.element, *type.shape, "Subgroup", _MATRIX_USES[type.role])
        return self._numbers(type)

    def _numbers(self, type: Type, storage_class: str | None = None) -> Type:
        """A scalar or vector, as a value or in memory of that class."""
        if isinstance(type, ComplexType):
            if self._scalar(type.element, storage_class) is not type.element:
                raise Refused(f"the target lacks the parts of '{type}'")
            return VectorType((2,), type.element)
        if not isinstance(type, VectorType):
            return self._scalar(type, storage_class)
        if type.is_scalable or type.rank > 1:
            raise Refused(f"SPIR-V has no '{type}': its vectors have one dimension, of a fixed length")
        element, length = self._scalar(type.element, storage_class), type.element_count
        if length == 1:
            return element
        if length not in spirv.VECTOR_LENGTHS:
            raise Refused(f"SPIR-V has no '{type}': its vectors have 2, 3, 4, 8 or 16 lanes")
        if length > 4 and not self.env.allows("Vector16"):
            raise Refused(f"the target lacks Vector16, for '{type}'")
        return type.with_element(element)

    def _scalar(self, type: Type, storage_class: str | None) -> Type:
        if isinstance(type, IndexType):
            return self.index_type
        if isinstance(type, IntegerType) and type.width in (2, 4):
            return IntegerType(32, type.signedness)
        if isinstance(type, FloatType) and type.bit_width == 8 and self.options.emulates_floats:
            type = i8
        if not spirv.is_scalar(type):
            raise Refused(f"SPIR-V has no '{type}'")
        lacking = self.env.lacks(spirv.requirements_of(type, storage_class))
        if not lacking:
            return type
        if spirv.total_bits(type) > 32 or not self.options.emulates_narrow:
            raise Refused(f"the target lacks {lacking}, for '{type}'")
        return IntegerType(32, type.signedness) if isinstance(type, IntegerType) else f32

    def _pointer_to(self, memref: MemRefType) -> spirv.PointerType:
        """A memref is a flat array. In a shader, a struct around it makes it fit to be bound as a buffer."""
        storage_class = storage_class_of(memref)
        element = self.stored_element(memref)
        is_explicit = storage_class in _EXPLICITLY_LAID_OUT
        stride = spirv.total_bits(element) // 8 if is_explicit else None
        array: Type
        if memref.is_static:
            bits = _span(memref) * self._element_bits(memref)
            if (length := -(-bits // spirv.total_bits(element))) >= 1 << 32:
                raise Refused(f"'{memref}' has too many elements for a SPIR-V array")
            array = spirv.ArrayType(element, length, stride)
        else:
            array = element if self.is_opencl else spirv.RuntimeArrayType(element, stride)
        pointee = array if self.is_opencl else spirv.StructType((array,), offsets=(0,) if is_explicit else ())
        return spirv.PointerType(pointee, storage_class)

    def stored_element(self, memref: MemRefType) -> Type:
        """The type of the array's elements. Each holds several of the memref's if the target lacks those."""
        element = memref.element.with_element(i8) if memref.element.scalar is i1 else memref.element
        return self._numbers(element, storage_class_of(memref))

    def _element_bits(self, memref: MemRefType) -> int:
        """The room that an element takes, even where several share one of the array's."""
        if isinstance(memref.element, ComplexType):
            return 2 * spirv.total_bits(memref.element.element)
        scalar = memref.element.scalar
        if scalar is i1:
            scalar = i8
        elif isinstance(scalar, IndexType):
            scalar = self.index_type
        return spirv.lane_count(memref.element) * spirv.total_bits(scalar)


def storage_class_of(memref: MemRefType) -> str:
    if not (isinstance(memref.space, EnumAttr) and spirv.StorageClass.accepts(memref.space)):
        raise Refused(f"the memory space of '{memref}' is no #spirv.storage_class")
    return spirv.StorageClass.decode(memref.space)


def static_layout(memref: MemRefType) -> tuple[int, list[int]]:
    """The offset and the strides."""
    layout = memref.strided
    if not layout or layout.offset is None or None in layout.strides:
        raise Refused(f"the offset or a stride of '{memref}' is dynamic")
    return layout.offset, [stride or 0 for stride in layout.strides]


def _span(memref: MemRefType) -> int:
    """How many elements the array must have, with those that the offset and the strides skip."""
    offset, strides = static_layout(memref)
    if min([offset, *strides]) < 0 or not memref.element_count:
        raise Refused(f"'{memref}' is empty, or has a negative offset or stride")
    dimensions = list(zip(memref.static_shape, strides, strict=True))
    last = sum((size - 1) * stride for size, stride in dimensions)
    return offset + max([last + 1, *[size * stride for size, stride in dimensions]])


SpirvRewriter = ConversionRewriter[SpirvTypeConverter]
