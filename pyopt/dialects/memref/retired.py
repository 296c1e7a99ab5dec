"""Ops between tensors and buffers, which upstream moved to a dialect for bufferization or removed."""

from pyopt.editions import Change
from pyopt.ir.constraints import AnyMemRef, AnyTensor
from pyopt.ir.fields import operand, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType
from pyopt.ir.traits import Derived, Pure
from pyopt.ir.types import Type

BUFFERIZATION_DIALECT = Change("2021-11-25", "the bufferization dialect")
NO_TENSOR_STORE = Change("2023-11-02", "memref.tensor_store is gone")


def _as_tensor(type: MemRefType | UnrankedMemRefType) -> Type:
    return TensorType(type.shape, type.element) if isinstance(type, MemRefType) else UnrankedTensorType(type.element)


def tensor_of(tensor: str, memref: str) -> Derived:
    return Derived(tensor, memref, _as_tensor, f"'{tensor}' has the shape and element type of '{memref}'")


class BufferCast(
    Op, name="memref.buffer_cast", traits=(Pure, tensor_of("tensor", "result")), until=BUFFERIZATION_DIALECT
):
    """Gives a buffer that holds a tensor, and that must not be written."""

    tensor = operand(AnyTensor)
    result = result(AnyMemRef)
    syntax = "$tensor attr-dict `:` type($result)"


class TensorLoad(Op, name="memref.tensor_load", traits=(tensor_of("result", "memref"),), until=BUFFERIZATION_DIALECT):
    """Reads a whole buffer as a tensor."""

    memref = operand(AnyMemRef, "read")
    result = result(AnyTensor)
    syntax = "$memref attr-dict `:` type($memref)"


class TensorStore(Op, name="memref.tensor_store", traits=(tensor_of("tensor", "memref"),), until=NO_TENSOR_STORE):
    """Writes a whole tensor to a buffer."""

    tensor = operand(AnyTensor)
    memref = operand(AnyMemRef, "write")
    syntax = "$tensor `,` $memref attr-dict `:` type($memref)"


class Clone(Op, name="memref.clone", until=BUFFERIZATION_DIALECT):
    """Makes a new buffer with the contents of another."""

    source = operand(AnyMemRef, "read")
    result = result(AnyMemRef, "allocate")
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
