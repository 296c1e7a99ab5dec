"""Ops that read and replace single elements."""

from collections.abc import Sequence

from pyopt.dialects._common.result_names import named
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.speculation import are_in_bounds
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import NoEffects, SameTypes, element_of


def _check_indices(op: Op, type: TensorType, indices: Sequence[Value]) -> None:
    if len(indices) != type.rank:
        raise op.error(f"incorrect number of indices, expected {type.rank} but got {len(indices)}")


class Extract(Op, name="tensor.extract", traits=(NoEffects, element_of("result", "tensor"))):
    """Gives one element."""

    tensor = operand(RankedTensor)
    indices = variadic_operand(Index)
    result = result()
    syntax = "$tensor `[` $indices `]` attr-dict `:` type($tensor)"
    result_names = named("extracted")

    def verify(self) -> None:
        _check_indices(self, self.tensor.type, self.indices)

    def is_speculatable(self) -> bool:
        return are_in_bounds(self.indices, self.tensor.type.shape)


class Insert(
    DestinationStyle,
    name="tensor.insert",
    traits=(NoEffects, element_of("scalar", "dest"), SameTypes("dest", "result")),
):
    """Gives a copy of a tensor with one element replaced."""

    scalar = operand()
    dest = operand(RankedTensor)
    indices = variadic_operand(Index)
    result = result(RankedTensor)
    syntax = "$scalar `into` $dest `[` $indices `]` attr-dict `:` type($dest)"
    result_names = named("inserted")

    def verify(self) -> None:
        _check_indices(self, self.dest.type, self.indices)

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)

    def is_speculatable(self) -> bool:
        return are_in_bounds(self.indices, self.dest.type.shape)
