"""Instructions as words, and the part of a binary that declares its types and constants, each once."""

import struct
from collections.abc import Hashable, Sequence
from itertools import count

from pyopt.dialects import spirv
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import DenseAttr, raw_value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, FunctionType, IntegerType, Type, bf16, f16, f32, f64, i1, i32, none
from pyopt.support.source import to_bytes
from pyopt.targets.blame import Unwritable
from pyopt.targets.spirv_binary.opcodes import CORE

Instruction = list[int]  # the opcode and its operands

MOST_WORDS = 0xFFFF  # in one instruction
_BFLOAT16_ENCODING = 0
_BOUND_CLASSES = ("StorageBuffer", "Uniform", "PushConstant")


def instruction(name: str, *operands: int) -> Instruction:
    if len(operands) >= MOST_WORDS:
        raise Unwritable(f"needs an instruction of more than {MOST_WORDS} words")
    return [CORE[name], *[operand & 0xFFFFFFFF for operand in operands]]


def string(text: str) -> tuple[int, ...]:
    """The bytes and at least one zero, in whole words."""
    data = to_bytes(text)
    words = len(data) // 4 + 1
    return struct.unpack(f"<{words}I", data.ljust(4 * words, b"\0"))


def number_words(number: IntegerAttr | FloatAttr) -> list[int]:
    """Only a signed type has its sign extended to the whole word."""
    width, is_signed = spirv.total_bits(number.type), _is_signed(number.type)
    raw = raw_value(number) if is_signed else raw_value(number) % (1 << width)
    return [raw, raw >> 32] if width > 32 else [raw]


def _is_signed(type: Type) -> bool:
    return isinstance(type, IntegerType) and type.signedness == "s"


class Declarations:
    """Hands out ids. `instructions` has the types, constants and global variables, each after those that it uses."""

    def __init__(self) -> None:
        self.ids = count(1)
        self.instructions: list[Instruction] = []
        self.annotations: dict[tuple[int, ...], None] = {}
        self._declared: dict[Hashable, int] = {}
        self._types: dict[Type, int] = {}

    def decorate(self, target: int, decoration: str, *operands: int, member: int | None = None) -> None:
        head = ("Decorate", target) if member is None else ("MemberDecorate", target, member)
        self.annotations[tuple(instruction(*head, spirv.Decoration.number(decoration), *operands))] = None

    def type(self, type: Type) -> int:
        if type not in self._types:
            self._types[type] = self._declare_type(type)
        return self._types[type]

    def _declare_type(self, type: Type) -> int:
        match type:
            case _ if type is none:
                return self._once("TypeVoid")
            case _ if type is i1:
                return self._once("TypeBool")
            case IntegerType() if spirv.is_scalar(type):
                return self._once("TypeInt", type.width, _is_signed(type))
            case FloatType() if type in (f16, f32, f64):
                return self._once("TypeFloat", type.bit_width)
            case FloatType() if type is bf16:
                return self._once("TypeFloat", type.bit_width, _BFLOAT16_ENCODING)
            case spirv.CooperativeMatrixType():
                numbers = spirv.Scope.number(type.scope), type.rows, type.columns, spirv.MatrixUse.number(type.use)
                return self._once("TypeCooperativeMatrixKHR", self.type(type.element), *map(self.integer, numbers))
            case VectorType():
                return self._once("TypeVector", self.type(type.element), type.element_count)
            case spirv.MatrixType():
                return self._once("TypeMatrix", self.type(type.element), type.count)
            case FunctionType():
                return self._once("TypeFunction", *map(self.type, (*(type.results or (none,)), *type.inputs)))
            case spirv.ArrayType() | spirv.RuntimeArrayType():
                return self._declare_array(type)
            case spirv.StructType():
                return self._declare_struct(type)
            case spirv.PointerType():
                return self._once("TypePointer", spirv.StorageClass.number(type.storage_class), self.type(type.pointee))
        raise Unwritable(f"has the type '{type}', which can't be serialized")

    def _declare_array(self, type: spirv.ArrayType | spirv.RuntimeArrayType) -> int:
        if isinstance(type, spirv.RuntimeArrayType):
            id = self._once("TypeRuntimeArray", self.type(type.element), distinct=type)
        elif type.count < 1 << 32:
            id = self._once("TypeArray", self.type(type.element), self.integer(type.count), distinct=type)
        else:
            raise Unwritable(f"has the type '{type}', whose length doesn't fit in 32 bits")
        if type.stride:
            self.decorate(id, "ArrayStride", type.stride)
        return id

    def _declare_struct(self, type: spirv.StructType) -> int:
        id = self._once("TypeStruct", *map(self.type, type.members), distinct=type)
        for member, offset in enumerate(type.offsets):
            self.decorate(id, "Offset", offset, member=member)
        for place, decorations in [(None, type.decorations), *enumerate(type.member_decorations)]:
            for word, value in decorations:
                operands = [value.value] if isinstance(value, IntegerAttr) else []
                self.decorate(id, word, *operands, member=place)
        return id

    def variable(self, id: int, type: spirv.PointerType, initializer: Sequence[int]) -> None:
        """Declares a global variable. A struct that the host binds must be marked as a block."""
        storage_class = spirv.StorageClass.number(type.storage_class)
        self.instructions.append(instruction("Variable", self.type(type), id, storage_class, *initializer))
        if type.storage_class in _BOUND_CLASSES and isinstance(type.pointee, spirv.StructType):
            self.decorate(self.type(type.pointee), "Block")

    def integer(self, number: int) -> int:
        return self.constant(IntegerAttr(number, i32), i32)

    def constant(self, value: Attribute, type: Type) -> int:
        match value:
            case IntegerAttr() if type is i1:
                return self._once("ConstantTrue" if value.value else "ConstantFalse", type=type)
            case IntegerAttr() | FloatAttr():
                return self._once("Constant", *number_words(value), type=type)
            case DenseAttr():
                return self._dense(value, type, 0, value.type.element_count)
            case ArrayAttr(items=items):
                members = [self.constant(item, spirv.member_type(type, at)) for at, item in enumerate(items)]
                return self._once("ConstantComposite", *members, type=type)
        raise Unwritable("has a value that can't be serialized")

    def _dense(self, value: DenseAttr, type: Type, start: int, length: int) -> int:
        """The constant of `type` that holds the `length` elements from `start` on."""
        if not isinstance(type, VectorType | spirv.ArrayType | spirv.MatrixType):
            return self.constant(value.at(start), type)
        count = type.element_count if isinstance(type, VectorType) else type.count
        if count >= MOST_WORDS:
            raise Unwritable(f"has {count} members, which is too many for one instruction")
        step = length // count
        if value.is_splat:
            members = [self._dense(value, type.element, start, step)] * count
        else:
            members = [self._dense(value, type.element, at, step) for at in range(start, start + length, step)]
        return self._once("ConstantComposite", *members, type=type)

    def _once(self, name: str, *operands: int, type: Type | None = None, distinct: Hashable = None) -> int:
        """The id of a type, or of a constant of `type`. Aggregates with other decorations are `distinct`."""
        head = [self.type(type)] if type else []
        key = name, *head, *operands, distinct
        if key not in self._declared:
            self._declared[key] = next(self.ids)
            self.instructions.append(instruction(name, *head, self._declared[key], *operands))
        return self._declared[key]
