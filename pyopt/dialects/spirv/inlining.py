"""Keeps the variables of an inlined SPIR-V function as fresh as a call would have made them."""

from pyopt.dialects import spirv
from pyopt.ir.graph import Region
from pyopt.ir.interfaces.calls import Frame, calling_conventions
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.rewriter import Rewriter


@calling_conventions.add
def prepare(call: spirv.FunctionCall, callee: spirv.Func, body: Region, symbols: Symbols) -> Frame:
    """A variable is initialized once, as its function starts. The call may run many times, so a store does it."""
    rewriter = Rewriter(call)
    for variable in body.walk():
        if isinstance(variable, spirv.Variable) and (initializer := variable.initializer):
            variable.initializer = None
            rewriter.move_to(variable.block, variable.next).add(spirv.Store(variable.result, initializer))
    return Frame()
