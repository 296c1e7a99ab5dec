"""Adds functions and globals to the module that is being lowered.

A function and its replacement share a name until the conversion ends, so no table of symbols can be kept.
"""

from collections.abc import Sequence

from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import llvm
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import SymbolTable
from pyopt.ir.types import FunctionType, Type
from pyopt.rewrite.conversion import Refused


def _top_level(op: Op) -> Op:
    """The op in the nearest symbol table that is or holds `op`."""
    return next(outer for outer in (op, *op.ancestors()) if outer.parent_op and outer.parent_op.has(SymbolTable))


def _find_symbol(near: Op, name: str) -> Op | None:
    return next((op for op in _top_level(near).block if symbol_name(op) == name), None)


def fresh_name(rewriter: LlvmRewriter, near: Op, stem: str) -> str:
    return rewriter.fresh_names(_top_level(near).block).numbered(stem)


def add_symbol(rewriter: LlvmRewriter, near: Op, symbol: Op) -> None:
    """Puts a function or a global in front of the function that is or holds `near`."""
    anchor = _top_level(near)
    with rewriter.at(anchor.block, anchor):
        rewriter.add(symbol)


def call_external(rewriter: LlvmRewriter, near: Op, name: str, arguments: Sequence[Value], result: Type) -> llvm.Call:
    """Calls a function that is linked in later, and declares it unless the module does."""
    type = llvm.FuncType(result, tuple(argument.type for argument in arguments))
    known = _find_symbol(near, name)
    if not known:
        add_symbol(rewriter, near, llvm.Func(sym_name=name, function_type=type))
    elif not (isinstance(known, FunctionLike) and known.signature is FunctionType(type.inputs, type.results)):
        raise Refused(f"it needs @{name} as a function of type '{type}', but the module has something else there")
    return rewriter.add(llvm.Call(arguments, callee=name, output=result if type.results else None))
