"""What each op computes, in an index of any width. Folds and the interpreter share it."""

from pyopt.dialects import arith, index
from pyopt.dialects.arith.arithmetic import ScalarFunction, scalar_function
from pyopt.dialects.arith.arithmetic.rules import rule
from pyopt.ir.attributes import to_signed, to_unsigned, wrap
from pyopt.ir.graph import Block
from pyopt.ir.types import IntegerType, Type, i64


def function_in(op: index.Binary | index.Cmp, type: Type) -> ScalarFunction:
    """The op's function on a target whose `index` is the integer `type`."""
    operands = Block([type, type]).arguments
    twin = arith.CmpI(*operands, predicate=op.predicate) if isinstance(op, index.Cmp) else op.counterpart(*operands)
    function = scalar_function(twin)
    assert function
    return function


@rule(index.Cmp, *[kind for base in index.Binary.__subclasses__() for kind in base.__subclasses__()])
def _binary(op: index.Binary | index.Cmp) -> ScalarFunction:
    return function_in(op, i64)


@rule(index.CastS, index.CastU)
def _cast(op: index.Cast) -> ScalarFunction:
    source, target = (type if isinstance(type, IntegerType) else i64 for type in (op.source.type, op.result.type))
    read = to_signed if isinstance(op, index.CastS) else to_unsigned
    return lambda number: wrap(read(number, source.width), target)
