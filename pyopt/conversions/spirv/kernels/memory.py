"""Buffers, and loads and stores of their elements. A boolean is stored as a byte."""

from pyopt.conversions.spirv.addressing import Address
from pyopt.conversions.spirv.kernels.casts import resized
from pyopt.conversions.spirv.kernels.terms import Term
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import arith, memref, spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import Type, i1, i8
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


def current_function(rewriter: SpirvRewriter) -> spirv.Func:
    """The function that holds the insertion point."""
    holder = rewriter.block.parent_op
    if isinstance(holder, spirv.Func):
        return holder
    if not (holder and (function := holder.enclosing(spirv.Func))):
        raise Refused("it stands outside a function")
    return function


def declare_global(rewriter: SpirvRewriter, name: str, type: Type, built_in: str | None = None) -> Value:
    """A pointer to a new variable of the module. One for a built-in is shared."""
    function = current_function(rewriter)
    declared = (op for op in function.block if isinstance(op, spirv.GlobalVariable))
    variable = next((op for op in declared if op.built_in == built_in), None) if built_in else None
    if not variable:
        name = rewriter.fresh_names(function.block).like(name)
        with rewriter.at(function.block, function.block.first):
            variable = rewriter.add(spirv.GlobalVariable(sym_name=name, pointer_type=type, built_in=built_in))
    return rewriter.value(spirv.AddressOf(variable=variable.sym_name, result=type))


def declare_buffer(rewriter: SpirvRewriter, buffer: Value) -> Value:
    """Memory of the workgroup or of the invocation."""
    assert isinstance(buffer.type, MemRefType)
    storage_class, type = storage_class_of(buffer.type), rewriter.types.convert(buffer.type)
    if storage_class not in ("Workgroup", "Function") or not buffer.type.is_static:
        raise Refused("a kernel can allocate only workgroup and private memory, of a static size")
    if storage_class == "Workgroup":
        return declare_global(rewriter, "__workgroup_mem__", type)
    entry = current_function(rewriter).body.entry
    with rewriter.at(entry, entry.first):
        return rewriter.value(spirv.Variable(storage_class="Function", result=type))


@lowering
def allocation(op: memref.Alloc | memref.Alloca, rewriter: SpirvRewriter) -> Outcome:
    return declare_buffer(rewriter, op.result)


@lowering
def deallocation(op: memref.Dealloc) -> Outcome:
    return ()


@lowering
def load(op: memref.Load, rewriter: SpirvRewriter) -> Outcome:
    stored = rewriter.value(spirv.Load(Address(rewriter, op.memref, op.indices).pointer()))
    return Term(rewriter, stored).apply(spirv.INotEqual, 0).value if op.result.type.scalar is i1 else stored


@lowering
def store(op: memref.Store, rewriter: SpirvRewriter) -> Outcome:
    value = rewriter.converted(op.value)
    if value.type.scalar is i1:
        value = resized(Term(rewriter, value), i8, signed=False).value
    return spirv.Store(Address(rewriter, op.memref, op.indices).pointer(), value)


@lowering
def load_booleans(op: vector.Load, rewriter: SpirvRewriter) -> Outcome:
    lanes = [rewriter.value(memref.Load(op.base, at)) for at in _lane_indices(op, op.result.type, rewriter)]
    return vector.FromElements(lanes, result=op.result.type)


@lowering
def store_booleans(op: vector.Store, rewriter: SpirvRewriter) -> Outcome:
    for lane, indices in enumerate(_lane_indices(op, op.value.type, rewriter)):
        rewriter.add(memref.Store(rewriter.value(vector.Extract.build(op.value, [lane])), op.base, indices))
    return ()


def _lane_indices(op: vector.Load | vector.Store, type: VectorType, rewriter: SpirvRewriter) -> list[list[Value]]:
    if op.base.type.element is not i1 or type.rank != 1 or not op.indices:
        raise Refused("it is no row of booleans")
    *outer, first = op.indices
    lanes = range(spirv.lane_count(rewriter.types.convert(type)))
    return [[*outer, rewriter.value(arith.AddI(first, rewriter.constant(lane)))] for lane in lanes]
