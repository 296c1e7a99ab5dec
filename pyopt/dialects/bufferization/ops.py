"""Ops that turn a tensor into a buffer, a buffer into a tensor, or a buffer into a new one."""

from pyopt.dialects.memref import tensor_of
from pyopt.editions import Change
from pyopt.ir.constraints import AnyMemRef, AnyTensor
from pyopt.ir.fields import operand, optional_attribute, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure
from pyopt.syntax.attributes.constraints import UnitKind

BOTH_TYPES_SHOWN = Change("2024-11-26", "conversions between tensors and buffers spell both types")


class ToBuffer(Op, name="bufferization.to_buffer", traits=(Pure, tensor_of("tensor", "result"))):
    """Gives a buffer that holds a tensor."""

    tensor = operand(AnyTensor)
    read_only = optional_attribute(UnitKind, default=False)
    result = result(AnyMemRef)
    syntax = "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($result)"
    older_syntax = {BOTH_TYPES_SHOWN: "$tensor (`read_only` $read_only^)? attr-dict `:` type($result)"}


class ToTensor(Op, name="bufferization.to_tensor", traits=(tensor_of("result", "memref"),)):
    """Reads a whole buffer as a tensor."""

    memref = operand(AnyMemRef, "read")
    restrict = optional_attribute(UnitKind, default=False)
    writable = optional_attribute(UnitKind, default=False)
    result = result(AnyTensor)

    _HEAD = "$memref (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($memref)"
    syntax = f"{_HEAD} `to` type($result)"
    older_syntax = {BOTH_TYPES_SHOWN: _HEAD}


class Clone(Op, name="bufferization.clone"):
    """Makes a new buffer with the contents of another."""

    source = operand(AnyMemRef, "read")
    result = result(AnyMemRef, "allocate")
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
