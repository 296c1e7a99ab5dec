"""Ops that ask for a tensor's shape, or change what its type says."""

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import known_dim, only_forgets
from pyopt.ir.constraints import AnyFloat, AnyInteger, AnyTensor, Index
from pyopt.ir.fields import operand, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import NoEffects, Pure, same_container
from pyopt.ir.types import ScalarType, Type

_WithDimensions = AnyTensor.where(
    "unranked tensor or tensor of non-zero rank", lambda type: not isinstance(type, TensorType) or type.rank > 0
)


class Dim(Op, name="tensor.dim", traits=(NoEffects,)):
    """Gives the size of one dimension."""

    source = operand(_WithDimensions)
    index = operand(Index)
    result = result(Index)
    syntax = "attr-dict $source `,` $index `:` type($source)"
    result_names = named("dim")

    def is_speculatable(self) -> bool:
        return known_dim(self.source, self.index) is not None


class Rank(Op, name="tensor.rank", traits=(Pure,)):
    """Gives the number of dimensions."""

    tensor = operand(AnyTensor)
    result = result(Index)
    syntax = "$tensor attr-dict `:` type($tensor)"
    result_names = named("rank")


def can_cast(source: Type, target: Type) -> bool:
    are_tensors = AnyTensor.accepts(source) and AnyTensor.accepts(target)
    return are_tensors and source.scalar is target.scalar and same_container(source, target)


class Cast(Op, name="tensor.cast", traits=(NoEffects,)):
    """Forgets or asserts the rank or sizes of a tensor."""

    source = operand(AnyTensor)
    result = result(AnyTensor)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
    result_names = named("cast")

    def verify(self) -> None:
        if not can_cast(self.source.type, self.result.type):
            raise self.error(f"types '{self.source.type}' and '{self.result.type}' are cast incompatible")

    def is_speculatable(self) -> bool:
        return only_forgets(self.source.type, self.result.type)


class Bitcast(Op, name="tensor.bitcast", traits=(Pure,)):
    """Reads the bits of each element as another type of the same width."""

    source = operand(AnyTensor.of(AnyInteger | AnyFloat))
    result = result(AnyTensor.of(AnyInteger | AnyFloat))
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        widths = {type.scalar.bit_width for type in (source, result) if isinstance(type.scalar, ScalarType)}
        if len(widths) > 1 or not same_container(source, result):
            raise self.error(f"types '{source}' and '{result}' are cast incompatible")
