"""The type of a tensor as the workgroups of a dispatch see it."""

from typing import Self

from pyopt.editions import Change
from pyopt.ir.constraints import instance_of
from pyopt.ir.shaped import Shape, TensorType, spell_shape
from pyopt.ir.types import Type
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.attributes.enums import read_case
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.type_reader import read_shape

ACCESSES = ("readonly", "readwrite", "writeonly")
DISPATCH_TENSORS = Change("2021-03-12", "one type for the tensors of a dispatch")


class SharedTensorType(DialectType):
    """Storage that all workgroups of a dispatch reach."""

    tensor: TensorType

    @property
    def shape(self) -> Shape:
        return self.tensor.shape

    def spell_contents(self) -> str:
        return spell_shape(self.shape) + self.tensor.element.text

    @staticmethod
    def read_contents(parser: Parser) -> TensorType:
        return TensorType(read_shape(parser), parser.read_type())


class DispatchTensorType(SharedTensorType, name="flow.dispatch.tensor"):
    """`!flow.dispatch.tensor<readonly:?x4xf32>`."""

    access: str

    @classmethod
    def of(cls, tensor: TensorType, access: str) -> Self:
        return cls(tensor.replace(encoding=None), access)

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.saw(DISPATCH_TENSORS, True)
        parser.expect("<")
        access = read_case(parser, ACCESSES)
        parser.expect(":")
        tensor = cls.read_contents(parser)
        parser.expect(">")
        return cls(tensor, access)

    def spell_body(self) -> str:
        return f"<{self.access}:{self.spell_contents()}>"


def has_access(type: Type, access: str) -> bool:
    return isinstance(type, DispatchTensorType) and type.access == access


DispatchTensor = instance_of(DispatchTensorType, "dispatch tensor")
ReadableTensor = DispatchTensor.where("readonly or readwrite dispatch tensor", lambda type: type.access != "writeonly")
WritableTensor = DispatchTensor.where("writeonly or readwrite dispatch tensor", lambda type: type.access != "readonly")
