"""The ops that take tensors into and out of buffers."""

from pyopt.dialects.util.extents import check_extents
from pyopt.ir.constraints import Index, RankedTensor, instance_of
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoEffects
from pyopt.syntax.attributes.constraints import SymbolRefKind
from pyopt.syntax.attributes.dialect_values import DialectType


class BufferViewType(DialectType, name="hal.buffer_view"):
    """A buffer with a shape and an element type, as a program's caller has it."""


_TensorOrView = RankedTensor | instance_of(BufferViewType, "buffer view")


class TensorCast(Op, name="hal.tensor.cast", traits=(NoEffects,)):
    """Turns a tensor into a buffer view, or back."""

    source = operand(_TensorOrView)
    source_dims = variadic_operand(Index)
    target_dims = variadic_operand(Index)
    result = result(_TensorOrView)
    syntax = """
        $source `:` type($source) (`{` $source_dims^ `}`)? `->` type($result) (`{` $target_dims^ `}`)?
        attr-dict-with-keyword
    """

    def verify(self) -> None:
        check_extents(self, "operand", [self.source], self.source_dims)
        check_extents(self, "result", [self.result], self.target_dims)


class InterfaceLoadTensor(Op, name="hal.interface.load.tensor"):
    """Reads a tensor from a bound buffer, from a byte offset on."""

    binding = attribute(SymbolRefKind)
    offset = operand(Index)
    result = result(RankedTensor)
    syntax = "$binding `,` `offset` `=` $offset attr-dict `:` type($result)"


class InterfaceStoreTensor(Op, name="hal.interface.store.tensor"):
    """Writes a tensor to a bound buffer, from a byte offset on."""

    value = operand(RankedTensor)
    binding = attribute(SymbolRefKind)
    offset = operand(Index)
    syntax = "$value `,` $binding `,` `offset` `=` $offset attr-dict `:` type($value)"
