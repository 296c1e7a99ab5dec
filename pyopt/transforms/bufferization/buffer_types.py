"""Finds the memref type of each tensor before any op is rewritten, since a loop needs it ahead of its body.

Where control flow brings buffers of different layouts together, the layout becomes fully dynamic.
"""

from functools import partial

from pyopt.dialects.bufferization.interface import Use, is_tensor
from pyopt.dialects.bufferization.layouts import BufferType, contiguous_type, strided_type
from pyopt.dialects.bufferization.rewriter import Copies
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.transforms.bufferization.flow import Flow, values_of


def infer_buffer_types(flow: Flow, copies: Copies) -> dict[Value, BufferType]:
    """Only for the tensors of ops that will be rewritten."""
    types: dict[Value, BufferType] = {}
    received = {value for access in flow.accesses.values() for value in access.receivers}

    def type_of(op: Op, position: int) -> BufferType:
        value = op.operands[position]
        type = types.get(value) or flow.context.unknown_type(value)
        return contiguous_type(value.type, type.space) if Use(op, position) in copies.operands else type

    def made_type(op: Op, value: Value) -> BufferType:
        if buffer_type := flow.bufferizations[op].buffer_type:
            type = buffer_type(value, partial(type_of, op))
        elif origins := flow.origins.get(value):
            type = type_of(*origins[0])
        else:
            type = flow.context.new_type(value)
        return contiguous_type(value.type, type.space) if value in copies.results else type

    def receive(op: Op, value: Value, type: BufferType) -> bool:
        """Says whether that changes the type that the value had."""
        known = types.setdefault(value, type)
        if known.space is not type.space:
            raise op.error(f"brings together buffers in different memory spaces: '{known}' and '{type}'")
        if known is not type:
            types[value] = strided_type(value.type, type.space)
        return types[value] is not known

    has_changed = True
    while has_changed:
        has_changed = False
        for op, bufferization in flow.bufferizations.items():
            for position, access in bufferization.accesses.items():
                for value in access.receivers:
                    has_changed |= receive(op, value, type_of(op, position))
            for value in values_of(op):
                if is_tensor(value) and value not in received and (value.owner is op or value.block.is_entry):
                    types[value] = made_type(op, value)
    return types
