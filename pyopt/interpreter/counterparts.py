"""Lets the ops of low-level dialects borrow the arithmetic of their counterparts in arith and math."""

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.dialects.arith.arithmetic import ScalarFunction, scalar_function
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import wrap
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, ScalarType, Type


def borrow(
    op: Op, kind: type[Op], operands: Sequence[Type] = (), result: Type | None = None, **fields: Any
) -> ScalarFunction:
    """What an op of that `kind` computes for one element. The types are those of `op`, unless they are given."""
    sources = [type.scalar for type in operands or op.operand_types]
    target = (result or op.results[0].type).scalar
    function = None
    if all(isinstance(type, ScalarType) for type in (*sources, target)):
        function = scalar_function(kind(*Block(sources, op.location).arguments, result=target, **fields))
    if not function:
        raise Unsupported(op, f"has no meaning yet on '{sources[0]}'")
    if isinstance(target, IntegerType) and target.signedness:
        return lambda *numbers: wrap(function(*numbers), target)
    return function


def like(op: Op, kind: type[Op], **fields: Any) -> Callable[..., Datum]:
    """The meaning of an op that is one of that `kind` in all but name."""
    return elementwise(op, borrow(op, kind, (), None, **fields))
