"""The interface of ops in destination-passing style."""

from collections.abc import Sequence

from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, UnrankedTensorType


class DestinationStyle(Op):
    """An op that updates some of its operands: a memref in place, and a tensor by giving an updated copy.

    It has one result for each destination that is a tensor, in their order, and with the same sizes.
    """

    @property
    def destination_positions(self) -> Sequence[int]:
        """Where the destinations stand among the operands."""
        raise NotImplementedError

    @property
    def destinations(self) -> list[Value]:
        return [self.operands[position] for position in self.destination_positions]

    def tied_position(self, result: int) -> int:
        """Where the operand stands of which a result is the updated copy."""
        operands, tensors = self.operands, (TensorType, UnrankedTensorType)
        return [at for at in self.destination_positions if isinstance(operands[at].type, tensors)][result]


def destination_of(value: Value) -> Value | None:
    """The tensor of which `value` is an updated copy, if it is one."""
    op = value.owner
    return op.operands[op.tied_position(value.index)] if isinstance(op, DestinationStyle) else None
