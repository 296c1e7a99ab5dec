"""The types of a script's values. Each value is a list: of payload ops, of payload values, or of attributes."""

from typing import Self

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, IntegerAttr, TypeAttr, quote
from pyopt.ir.constraints import Constraint, exactly, instance_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, Type
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.reading.parser import Parser

Payload = Op | Value | Attribute


class HandleType(DialectType):
    def holds(self, item: Payload) -> bool:
        raise NotImplementedError


class OpHandleType(HandleType):
    pass


class ParameterType(HandleType):
    pass


class AnyOpType(OpHandleType, name="transform.any_op"):
    def holds(self, item: Payload) -> bool:
        return isinstance(item, Op)


class NamedOpType(OpHandleType, name="transform.op"):
    """Holds only ops of one name."""

    op_name: str

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        name = parser.read_string()
        parser.expect(">")
        return cls(name)

    def spell_body(self) -> str:
        return f"<{quote(self.op_name)}>"

    def holds(self, item: Payload) -> bool:
        return isinstance(item, Op) and item.name == self.op_name


class AnyValueType(HandleType, name="transform.any_value"):
    def holds(self, item: Payload) -> bool:
        return isinstance(item, Value)


class AnyParamType(ParameterType, name="transform.any_param"):
    def holds(self, item: Payload) -> bool:
        return isinstance(item, Attribute)


class IntegerParamType(ParameterType, name="transform.param"):
    """Holds integers of one type."""

    integer: IntegerType

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        integer = parser.read_type_of(IntegerType, "an integer type")
        parser.expect(">")
        return cls(integer)

    def spell_body(self) -> str:
        return f"<{self.integer.text}>"

    def holds(self, item: Payload) -> bool:
        return isinstance(item, IntegerAttr) and item.type is self.integer


class TypeParamType(ParameterType, name="transform.type"):
    def holds(self, item: Payload) -> bool:
        return isinstance(item, TypeAttr)


class AffineMapParamType(ParameterType, name="transform.affine_map"):
    def holds(self, item: Payload) -> bool:
        return isinstance(item, AffineMap)


AnyHandle = instance_of(HandleType, "transform handle or parameter")
OpHandle = instance_of(OpHandleType, "transform handle to ops")
ValueHandle = instance_of(AnyValueType, "transform handle to values")
Parameter = instance_of(ParameterType, "transform parameter")


def handle_to(op_name: str) -> Constraint[Type]:
    """Only `!transform.op<"op_name">`. The syntax still spells it."""
    only = exactly(NamedOpType(op_name))
    return Constraint(only.summary, only.accepts)
