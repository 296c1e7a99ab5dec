"""Buffers of a workgroup and of an invocation, and the global variables that a function declares."""

from collections.abc import Iterator
from itertools import takewhile

from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import memref, spirv
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_STEM = "__workgroup_mem__"


def current_function(rewriter: SpirvRewriter) -> FunctionLike:
    """The function that holds the insertion point."""
    holder = rewriter.block.parent_op
    if isinstance(holder, FunctionLike):
        return holder
    if not (holder and (function := holder.enclosing(FunctionLike))):
        raise Refused("it stands outside a function")
    return function


def declared_globals(rewriter: SpirvRewriter) -> Iterator[spirv.GlobalVariable]:
    """Those that `declare_global` has made, which stand before all functions."""
    head = takewhile(lambda op: not isinstance(op, FunctionLike), current_function(rewriter).block)
    return (op for op in head if isinstance(op, spirv.GlobalVariable))


def declare_global(rewriter: SpirvRewriter, name: str, type: Type, built_in: str | None = None) -> Value:
    """A pointer to a new variable of the module. One for a built-in is shared."""
    module = current_function(rewriter).block
    variable = next((op for op in declared_globals(rewriter) if op.built_in == built_in), None) if built_in else None
    if not variable:
        name = rewriter.fresh_names(module).like(name)
        with rewriter.at(module, module.first):
            variable = rewriter.add(spirv.GlobalVariable(sym_name=name, pointer_type=type, built_in=built_in))
    return rewriter.value(spirv.AddressOf(variable=variable.sym_name, result=type))


def declare_buffer(rewriter: SpirvRewriter, buffer: Value) -> Value:
    """Memory of the workgroup or of the invocation."""
    storage_class, type = _class_to_allocate(buffer), rewriter.types.convert(buffer.type)
    if storage_class == "Workgroup":
        newest = next((op.sym_name for op in declared_globals(rewriter) if op.sym_name.startswith(_STEM)), "")
        number = int(digits) + 1 if (digits := newest.removeprefix(_STEM)).isdecimal() else 0
        return declare_global(rewriter, f"{_STEM}{number}", type)
    entry = current_function(rewriter).body.entry
    with rewriter.at(entry, entry.first):
        return rewriter.value(spirv.Variable(storage_class="Function", result=type))


def _class_to_allocate(buffer: Value) -> str:
    type = buffer.type
    if not (isinstance(type, MemRefType) and type.is_static and storage_class_of(type) in ("Workgroup", "Function")):
        raise Refused("a kernel can allocate only workgroup and private memory, of a static size")
    return storage_class_of(type)


@lowering
def allocation(op: memref.Alloc | memref.Alloca, rewriter: SpirvRewriter) -> Outcome:
    return declare_buffer(rewriter, op.result)


@lowering
def deallocation(op: memref.Dealloc) -> Outcome:
    _class_to_allocate(op.memref)
    return ()
