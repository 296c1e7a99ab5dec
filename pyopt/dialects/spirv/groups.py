"""Ops in which the active invocations of a subgroup or workgroup take part together."""

from collections.abc import Iterator
from typing import ClassVar

from pyopt.dialects.spirv.base import Bools, Floats, Integer, Integers, Scalar, SpirvOp, Unsigned, Vector
from pyopt.dialects.spirv.enums import GroupOperation, Scope
from pyopt.editions import Change
from pyopt.ir.constraints import I1
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import attribute, operand, optional_operand, result
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent, Pure, SameTypes
from pyopt.ir.types import i32
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

DECLARED_REDUCTIONS = Change("2024-11-15", "SPIR-V's non-uniform reductions spell all their types")

_KEEPS_TYPE = SameTypes("value", "result")


class GroupOp(SpirvOp, traits=(Convergent,)):
    execution_scope = attribute(Scope)
    scopes: ClassVar[tuple[str, ...]] = ("Workgroup", "Subgroup")

    def verify(self) -> None:
        if self.execution_scope not in self.scopes:
            raise self.error(f"execution scope must be {' or '.join(map(repr, self.scopes))}")


class GroupNonUniformElect(GroupOp, name="spirv.GroupNonUniformElect"):
    """True in the first active invocation alone."""

    result = result(I1)
    syntax = "$execution_scope attr-dict `:` type($result)"
    needs = ("v1.3", "GroupNonUniform")


class GroupExchange(GroupOp, traits=(Pure, _KEEPS_TYPE)):
    value = operand(Scalar | Vector)
    selector = operand(Integer)
    result = result()
    syntax = "$execution_scope $value `,` $selector attr-dict `:` type($value) `,` type($selector)"


class GroupNonUniformBroadcast(GroupExchange, name="spirv.GroupNonUniformBroadcast"):
    """The value of one invocation, which all must agree on."""

    needs = ("v1.3", "GroupNonUniformBallot")


class GroupNonUniformShuffle(GroupExchange, name="spirv.GroupNonUniformShuffle"):
    """The value of the invocation `selector`."""

    needs = ("v1.3", "GroupNonUniformShuffle")


class GroupNonUniformShuffleXor(GroupExchange, name="spirv.GroupNonUniformShuffleXor"):
    """The value of the invocation whose id differs in the bits of `selector`."""

    needs = ("v1.3", "GroupNonUniformShuffle")


class GroupNonUniformShuffleUp(GroupExchange, name="spirv.GroupNonUniformShuffleUp"):
    """The value of the invocation whose id is less by `selector`."""

    needs = ("v1.3", "GroupNonUniformShuffleRelative")


class GroupNonUniformShuffleDown(GroupExchange, name="spirv.GroupNonUniformShuffleDown"):
    """The value of the invocation whose id is greater by `selector`."""

    needs = ("v1.3", "GroupNonUniformShuffleRelative")


class GroupNonUniformQuadSwap(GroupOp, name="spirv.GroupNonUniformQuadSwap", traits=(_KEEPS_TYPE,)):
    """The value of the horizontal (0), vertical (1) or diagonal (2) neighbour among four invocations."""

    value = operand(Scalar | Vector)
    direction = operand(Unsigned)
    result = result()
    syntax = "$execution_scope $value $direction attr-dict `:` type($value) `,` type($direction)"
    needs = ("v1.3", "GroupNonUniformQuad")
    scopes = ("Subgroup",)

    def verify_in_context(self) -> None:
        if integer_of(self.direction) not in (0, 1, 2):
            raise self.error("direction must be one of the constants 0, 1 and 2")


def _check_cluster_size(op: Op, cluster_size: Value) -> None:
    size = integer_of(cluster_size)
    if size is None or size < 1 or size.bit_count() != 1:
        raise op.error("cluster size operand must be a constant power of two")


class GroupNonUniformRotate(GroupOp, name="spirv.GroupNonUniformRotateKHR", traits=(_KEEPS_TYPE,)):
    """The value of the invocation whose id is greater by `delta`, wrapping around in the group or the cluster."""

    value = operand(Scalar | Vector)
    delta = operand(Unsigned)
    cluster_size = optional_operand(Unsigned)
    result = result()
    syntax = """
        $execution_scope $value `,` $delta (`,` `cluster_size` `(` $cluster_size^ `)`)? attr-dict
        `:` type($value) `,` type($delta) (`,` type($cluster_size)^)? `->` type($result)
    """
    needs = ("v1.3", "GroupNonUniformRotateKHR")

    def verify_in_context(self) -> None:
        if self.cluster_size:
            _check_cluster_size(self, self.cluster_size)


class GroupReduction(GroupOp, traits=(_KEEPS_TYPE,)):
    """Reduces or scans, over the whole group or over each cluster of it."""

    group_operation = attribute(GroupOperation)
    value = operand()
    cluster_size = optional_operand(Integer)
    result = result()
    syntax = """
        $execution_scope $group_operation $value (`cluster_size` `(` $cluster_size^ `)`)? attr-dict
        `:` type($value) (`,` type($cluster_size)^)? `->` type($result)
    """
    needs = ("v1.3",)

    def requirements(self) -> Iterator[str]:
        if self.group_operation == "ClusteredReduce":
            yield "GroupNonUniformClustered"
        else:
            yield "GroupNonUniformArithmetic|GroupNonUniformPartitionedNV"
        yield from super().requirements()

    @classmethod
    def read(cls, reader: Reader) -> Op:
        reader.saw(DECLARED_REDUCTIONS, not reader.peek('"'))
        if not reader.peek('"'):
            return super().read(reader)
        scope, operation, use = Scope.read_value(reader), GroupOperation.read_value(reader), reader.read_use()
        size = None
        if reader.accept("cluster_size"):
            reader.expect("(")
            size = reader.resolve(reader.read_use(), i32)
            reader.expect(")")
        attributes, value = reader.accept_attributes(), reader.resolve(use, reader.read_colon_type())
        return cls(value, size, execution_scope=scope, group_operation=operation, attributes=attributes)

    def write(self, printer: Printer) -> str | None:
        if printer.edition.has(DECLARED_REDUCTIONS):
            return super().write(printer)
        if self.cluster_size and self.cluster_size.type is not i32:
            return None
        text = f' "{self.execution_scope}" "{self.group_operation}" {printer.name(self.value)}'
        text += f" cluster_size({printer.name(self.cluster_size)})" if self.cluster_size else ""
        return f"{text}{printer.attributes(self, self.declaration.attribute_keys)} : {self.value.type.text}"

    def verify_in_context(self) -> None:
        if self.cluster_size:
            _check_cluster_size(self, self.cluster_size)
        elif self.group_operation == "ClusteredReduce":
            raise self.error("cluster size operand must be provided for 'ClusteredReduce' group operation")


class _IntegerReduction(GroupReduction):
    value = operand(Integers)


class _FloatReduction(GroupReduction):
    value = operand(Floats)


class _LogicalReduction(GroupReduction):
    value = operand(Bools)


class GroupNonUniformIAdd(_IntegerReduction, name="spirv.GroupNonUniformIAdd"):
    """The sum of integers."""


class GroupNonUniformIMul(_IntegerReduction, name="spirv.GroupNonUniformIMul"):
    """The product of integers."""


class GroupNonUniformSMax(_IntegerReduction, name="spirv.GroupNonUniformSMax"):
    """The greatest signed integer."""


class GroupNonUniformSMin(_IntegerReduction, name="spirv.GroupNonUniformSMin"):
    """The least signed integer."""


class GroupNonUniformUMax(_IntegerReduction, name="spirv.GroupNonUniformUMax"):
    """The greatest unsigned integer."""


class GroupNonUniformUMin(_IntegerReduction, name="spirv.GroupNonUniformUMin"):
    """The least unsigned integer."""


class GroupNonUniformBitwiseAnd(_IntegerReduction, name="spirv.GroupNonUniformBitwiseAnd"):
    """The bits that all have."""


class GroupNonUniformBitwiseOr(_IntegerReduction, name="spirv.GroupNonUniformBitwiseOr"):
    """The bits that any has."""


class GroupNonUniformBitwiseXor(_IntegerReduction, name="spirv.GroupNonUniformBitwiseXor"):
    """The bits that an odd number have."""


class GroupNonUniformFAdd(_FloatReduction, name="spirv.GroupNonUniformFAdd"):
    """The sum of floats."""


class GroupNonUniformFMul(_FloatReduction, name="spirv.GroupNonUniformFMul"):
    """The product of floats."""


class GroupNonUniformFMax(_FloatReduction, name="spirv.GroupNonUniformFMax"):
    """The greatest float."""


class GroupNonUniformFMin(_FloatReduction, name="spirv.GroupNonUniformFMin"):
    """The least float."""


class GroupNonUniformLogicalAnd(_LogicalReduction, name="spirv.GroupNonUniformLogicalAnd"):
    """Whether all are true."""


class GroupNonUniformLogicalOr(_LogicalReduction, name="spirv.GroupNonUniformLogicalOr"):
    """Whether any is true."""


class GroupNonUniformLogicalXor(_LogicalReduction, name="spirv.GroupNonUniformLogicalXor"):
    """Whether an odd number are true."""
