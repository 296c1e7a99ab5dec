"""Ops that every invocation of a subgroup or workgroup must reach together."""

from typing import Self

from pyopt.dialects.spirv.base import Floats, Integers, Pointer, SpirvOp, SpirvValue
from pyopt.dialects.spirv.enums import GroupOperation, StorageClass
from pyopt.dialects.spirv.groups import GroupOp
from pyopt.dialects.spirv.types import PointerType, lane_count
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.graph import Value
from pyopt.ir.traits import Convergent, SameTypes
from pyopt.ir.types import Type
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

_KEEPS_TYPE = SameTypes("value", "result")


class GroupBroadcast(GroupOp, name="spirv.GroupBroadcast", traits=(_KEEPS_TYPE,)):
    """The value of the invocation that has a local id, in one to three dimensions."""

    value = operand(SpirvValue)
    local_id = operand(Integers.where("one to three integers", lambda type: lane_count(type) <= 3))
    result = result()
    syntax = "$execution_scope $value `,` $local_id attr-dict `:` type($value) `,` type($local_id)"
    needs = ("Groups",)


class UniformReduction(GroupOp, traits=(_KEEPS_TYPE,)):
    group_operation = attribute(GroupOperation)
    value = operand()
    result = result()
    syntax = "$execution_scope $group_operation $value attr-dict `:` type($value)"
    needs = ("Groups",)


class _OfIntegers(UniformReduction):
    value = operand(Integers)


class _OfFloats(UniformReduction):
    value = operand(Floats)


class GroupIAdd(_OfIntegers, name="spirv.GroupIAdd"):
    """The sum of integers."""


class GroupSMax(_OfIntegers, name="spirv.GroupSMax"):
    """The greatest signed integer."""


class GroupSMin(_OfIntegers, name="spirv.GroupSMin"):
    """The least signed integer."""


class GroupUMax(_OfIntegers, name="spirv.GroupUMax"):
    """The greatest unsigned integer."""


class GroupUMin(_OfIntegers, name="spirv.GroupUMin"):
    """The least unsigned integer."""


class GroupFAdd(_OfFloats, name="spirv.GroupFAdd"):
    """The sum of floats."""


class GroupFMax(_OfFloats, name="spirv.GroupFMax"):
    """The greatest float."""


class GroupFMin(_OfFloats, name="spirv.GroupFMin"):
    """The least float."""


class GroupIMul(_OfIntegers, name="spirv.KHR.GroupIMul"):
    """The product of integers."""

    needs = ("GroupUniformArithmeticKHR",)


class GroupFMul(_OfFloats, name="spirv.KHR.GroupFMul"):
    """The product of floats."""

    needs = ("GroupUniformArithmeticKHR",)


class _BlockAccess(SpirvOp, traits=(Convergent,)):
    pointer = operand(Pointer)
    needs = ("SubgroupBufferBlockIOINTEL", "SPV_INTEL_subgroups")

    def verify(self) -> None:
        block: Value[Type] = (*self.operands, *self.results)[1]
        if block.type.scalar is not self.pointer.type.pointee:
            raise self.error(f"expected a pointer to '{block.type.scalar}', but got '{self.pointer.type}'")


class SubgroupBlockRead(_BlockAccess, name="spirv.INTEL.SubgroupBlockRead"):
    """Each invocation reads the element at its own number, and for each further lane that of a subgroup later."""

    result = result(SpirvValue)
    syntax = "$pointer attr-dict `:` type($pointer) `->` type($result)"


class SubgroupBlockWrite(_BlockAccess, name="spirv.INTEL.SubgroupBlockWrite"):
    """Each invocation writes the element at its own number, and for each further lane that of a subgroup later."""

    value = operand(SpirvValue)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        storage_class, uses, type = StorageClass.read_value(reader), reader.read_uses(), reader.read_colon_type()
        pointer = reader.nested(lambda _: PointerType(type.scalar, storage_class))
        return cls(*reader.resolve_all(uses, [pointer, type]))

    def write(self, printer: Printer) -> str:
        return f' "{self.pointer.type.storage_class}" {printer.names(self.operands)} : {self.value.type.text}'
