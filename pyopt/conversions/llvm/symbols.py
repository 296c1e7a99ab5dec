"""Adds functions and globals to the module that is being lowered.

A function and its replacement share a name until the conversion ends, so no table of symbols can be kept.
"""

from collections.abc import Sequence

from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import llvm
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.locations import FileLocation, FusedLocation
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.symbols import symbol_name
from pyopt.ir.traits import SymbolTable
from pyopt.ir.types import FunctionType, Type, i8
from pyopt.rewrite.conversion import Refused
from pyopt.support.source import to_bytes

_VOID = llvm.VoidType()


def top_level(op: Op) -> Op:
    """The op in the nearest symbol table that is or holds `op`."""
    for outer in (op, *op.ancestors()):
        if outer.parent_op and outer.parent_op.has(SymbolTable):
            return outer
    raise Refused("it stands in no module")


def _find_symbol(rewriter: LlvmRewriter, near: Op, name: str) -> Op | None:
    """The last answer holds while that op stays, so the globals that pile up in front of it aren't searched."""
    block = top_level(near).block
    known = rewriter.symbols_found.get(name)
    if not known or known.parent is not block or known in rewriter.erased:
        known = rewriter.symbols_found[name] = next((op for op in block if symbol_name(op) == name), None)
    return known


def fresh_name(rewriter: LlvmRewriter, near: Op, stem: str) -> str:
    return rewriter.fresh_names(top_level(near).block).numbered(stem)


def add_symbol(rewriter: LlvmRewriter, near: Op, symbol: Op) -> None:
    """Puts a function or a global in front of the function that is or holds `near`."""
    anchor = top_level(near)
    if isinstance(rewriter.location, FusedLocation) and (place := rewriter.location.position()):
        symbol.location = symbol.location or FileLocation(*place)  # without the debug scope of a function
    with rewriter.at(anchor.block, anchor):
        rewriter.add(symbol)


def add_to_top(rewriter: LlvmRewriter, near: Op, symbol: Op) -> None:
    """Puts a function or a global first in the module around `near`."""
    add_symbol(rewriter, top_level(near).block.first or near, symbol)


def call_external(
    rewriter: LlvmRewriter, near: Op, name: str, arguments: Sequence[Value], result: Type, at_top: bool = False
) -> llvm.Call:
    """Calls a function that is linked in later, and declares it unless the module does."""
    type = llvm.FuncType(result, tuple(argument.type for argument in arguments))
    known, results = _find_symbol(rewriter, near, name), type.results
    if not known:
        (add_to_top if at_top else add_symbol)(rewriter, near, llvm.Func(sym_name=name, function_type=type))
    elif isinstance(known, llvm.Func) and known.signature.inputs == type.inputs and not results:
        results = known.signature.results  # as of `puts`, which the program may declare in full
    elif not (isinstance(known, FunctionLike) and known.signature is FunctionType(type.inputs, results)):
        raise Refused(f"it needs @{name} as a function of type '{type}', but the module has something else there")
    return rewriter.add(llvm.Call(arguments, callee=name, output=results[0] if results else None))


def call_runtime(rewriter: LlvmRewriter, near: Op, name: str, *arguments: Value, result: Type = _VOID) -> llvm.Call:
    """Calls a function of the C library, or of MLIR's runner utilities."""
    return call_external(rewriter, near, name, arguments, result, at_top=True)


def string_pointer(rewriter: LlvmRewriter, near: Op, stem: str, text: str) -> Value:
    """Points to a new global that holds `text` as C does."""
    data, name = to_bytes(text + "\0"), rewriter.fresh_names(top_level(near).block).like(stem)
    array = llvm.ArrayType(len(data), i8)
    value = DenseAttr.of(TensorType((len(data),), i8), [IntegerAttr(byte, i8) for byte in data])
    string = llvm.Global(sym_name=name, global_type=array, linkage="private", is_constant=True, value=value)
    add_to_top(rewriter, near, string)
    address = rewriter.value(llvm.AddressOf(global_name=name, result=llvm.PointerType()))
    return rewriter.value(llvm.GetElementPtr.of(address, array, [0]))
