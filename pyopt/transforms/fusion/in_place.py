"""Lets a chain of ops that starts from an empty tensor work in the output of the op that it feeds."""

from pyopt.dialects import linalg, tensor
from pyopt.ir.dominance import Dominance
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import destination_of
from pyopt.rewrite.rewriter import Rewriter


def compute_inputs_in_outputs(op: linalg.Generic) -> None:
    """Each such input takes the place of an output that the payload doesn't read, and its chain starts from that."""
    if not op.is_on_tensors or set(op.iterator_types) - {"parallel"}:
        return
    rewriter, maps, elements = Rewriter(), op.indexing_maps, op.element_arguments
    for position, input in enumerate(op.inputs):
        if not (isinstance(empty := _first_version(input).owner, tensor.Empty) and maps[position].is_permutation):
            continue
        for at in op.destination_positions:
            output = op.operands[at]
            is_free = not elements[at].users and output is not empty.result and Dominance().dominates(output, empty)
            if is_free and (output.type, maps[at]) == (input.type, maps[position]):
                rewriter.replace(empty, output)
                Rewriter().set_operand(op, at, op.operands[position])
                rewriter.replace_uses(elements[position], elements[at])
                break


def _first_version(value: Value) -> Value:
    while earlier := destination_of(value):
        value = earlier
    return value
