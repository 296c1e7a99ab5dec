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


def twin(op: Op, kind: type[Op], operands: Sequence[Type] = (), result: Type | None = None, **fields: Any) -> Op:
    """A detached op of that `kind` on one element. The types are those of `op`, unless they are given."""
    sources = [type.scalar for type in operands or op.operand_types]
    target = (result or op.results[0].type).scalar
    if not all(isinstance(type, ScalarType) for type in (*sources, target)):
        raise Unsupported(op, f"has no meaning yet on '{sources[0]}'")
    return kind(*Block(sources, op.location).arguments, result=target, **fields)


def borrow(
    op: Op, kind: type[Op], operands: Sequence[Type] = (), result: Type | None = None, **fields: Any
) -> ScalarFunction:
    """What the `twin` computes."""
    return function_of_twin(op, twin(op, kind, operands, result, **fields))


def function_of_twin(op: Op, twin: Op) -> ScalarFunction:
    function, target = scalar_function(twin), twin.result.type
    if not function:
        raise Unsupported(op, f"has no meaning yet on '{twin.operands[0].type}'")
    if isinstance(target, IntegerType) and target.signedness:
        return lambda *numbers: wrap(function(*numbers), target)
    return function


def like(op: Op, kind: type[Op], **fields: Any) -> Callable[..., Datum]:
    """The meaning of an op that is one of that `kind` in all but name."""
    return elementwise(op, borrow(op, kind, (), None, **fields))
