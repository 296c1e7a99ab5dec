"""Moves an op into a function of its own."""

from pyopt.dialects import func, scf
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.operation import Op
from pyopt.ir.symbols import FreshNames
from pyopt.ir.traits import DependsOnParent, StackAllocation, Terminator, TiedToFunction
from pyopt.ir.types import FunctionType
from pyopt.rewrite.rewriter import Rewriter


def outline(op: Op, name: str) -> tuple[func.Func, func.Call]:
    """Gives the function, whose name gets a number if it is taken, and its call in an `scf.execute_region`."""
    if not (host := op.enclosing(func.Func)) or any(map(op.has, (Terminator, StackAllocation, DependsOnParent))):
        raise op.error("can't be outlined: it isn't in a func.func, or is bound to its place there")
    if tied := [inner for inner in op.walk() if inner.has(TiedToFunction)]:
        raise tied[0].error("is bound to its function, so it can't be outlined")
    used = dict.fromkeys([*(value for region in op.regions for value in region.captured_values()), *op.operands])
    constants = [value.owner for value in used if isinstance(value.owner, Op) and integer_of(value) is not None]
    arguments = [value for value in used if value.owner not in constants]
    body, rewriter = Block(types_of(arguments), op.location), Rewriter(op)
    copies: dict[Value, Value] = dict(zip(arguments, body.arguments, strict=True))
    with rewriter.at(body):
        for constant in constants:
            rewriter.add(constant.clone(copies))
        rewriter.add(func.Return(rewriter.add(op.clone(copies)).results))
    name, type = FreshNames(host.block).like(name), FunctionType(body.argument_types, op.result_types)
    with rewriter.at(host.block, host):
        function = rewriter.add(func.Func(sym_name=name, function_type=type, body=Region(body)))
    wrapper = rewriter.add(scf.ExecuteRegion(outputs=op.result_types, body=Region(Block())))
    with rewriter.at(wrapper.body.entry):
        call = rewriter.add(func.Call(arguments, callee=name, outputs=op.result_types))
        rewriter.add(scf.Yield(call.results))
    rewriter.replace(op, wrapper.results)
    return function, call
