"""Replaces an elementwise op by calls of a function on scalars."""

from collections.abc import Callable, Sequence
from itertools import product

from pyopt.dialects import func, vector
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.symbols import find_symbol
from pyopt.ir.traits import SymbolTable
from pyopt.ir.types import FunctionType, ScalarType
from pyopt.rewrite.rewriter import Rewriter

_MOST_LANES = 1 << 12  # each lane costs a call


def can_scalarize(op: Op) -> bool:
    type = op.result.type
    if isinstance(type, VectorType):
        return not type.is_scalable and type.element_count <= _MOST_LANES
    return isinstance(type, ScalarType)


def scalarize(op: Op, rewriter: Rewriter, compute: Callable[[Sequence[Value]], Value]) -> Value:
    """The result of the op, from what `compute` makes of the operands' scalars in each lane."""
    type = op.result.type
    if not isinstance(type, VectorType):
        return compute(op.operands)
    result = rewriter.constant(0, type)
    for position in product(*map(range, type.shape)):
        scalars = [rewriter.value(vector.Extract.build(operand, position)) for operand in op.operands]
        result = rewriter.value(vector.Insert.build(compute(scalars), result, position))
    return result


def module_around(op: Op) -> Block:
    """Where the functions that `op` calls must be."""
    for outer in op.ancestors():
        if outer.has(SymbolTable):
            return outer.regions[0].entry
    raise op.error("needs a function, and stands in no module")


def existing_function(user: Op, name: str, type: FunctionType) -> func.Func | None:
    """The function of that name, if the module has one. It is an error if the name stands for anything else."""
    found = find_symbol(user, name)
    if found and not (isinstance(found, func.Func) and found.signature is type):
        error = user.error(f"needs @{name} as a func.func of type '{type}'")
        raise error.note(found.location, "the name is taken here")
    return found if isinstance(found, func.Func) else None


def call(rewriter: Rewriter, callee: func.Func, arguments: Sequence[Value]) -> Value:
    return rewriter.value(func.Call(arguments, callee=callee.sym_name, outputs=callee.signature.results))
