"""Lowers access to the elements of memrefs, and the memrefs on the stack and in globals."""

from pyopt.conversions.llvm.building import converted_quantities, first_element, index_value
from pyopt.conversions.llvm.descriptors import Descriptor, build_descriptor, running_products, static_descriptor
from pyopt.conversions.llvm.types import LlvmRewriter, LlvmTypes
from pyopt.dialects import llvm, memref
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import integer_of
from pyopt.ir.elements import DenseAttr, ElementsAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

# Access.


@lowering
def load(op: memref.Load, rewriter: LlvmRewriter) -> Op:
    source = Descriptor(rewriter, op.memref)
    address = source.address(op.indices, in_bounds=True)
    return llvm.Load(address, result=source.element, alignment=op.alignment, nontemporal=op.nontemporal)


@lowering
def store(op: memref.Store, rewriter: LlvmRewriter) -> Op:
    address = Descriptor(rewriter, op.memref).address(op.indices, in_bounds=True)
    return llvm.Store(rewriter.converted(op.value), address, alignment=op.alignment, nontemporal=op.nontemporal)


_ATOMIC_OPERATIONS = {
    "assign": "xchg",
    "addi": "add",
    "andi": "_and",
    "ori": "_or",
    "xori": "_xor",
    "maxs": "max",
    "mins": "min",
    "maxu": "umax",
    "minu": "umin",
    "addf": "fadd",
    "maxnumf": "fmax",
    "minnumf": "fmin",
    "maximumf": "fmaximum",
    "minimumf": "fminimum",
}


@lowering
def atomic_update(op: memref.AtomicRmw, rewriter: LlvmRewriter) -> Op:
    if op.kind not in _ATOMIC_OPERATIONS:
        raise Refused(f"LLVM has no atomic '{op.kind}', but has {', '.join(_ATOMIC_OPERATIONS)}")
    address = Descriptor(rewriter, op.memref).address(op.indices)
    return llvm.AtomicRmw(address, rewriter.converted(op.value), bin_op=_ATOMIC_OPERATIONS[op.kind], ordering="acq_rel")


@lowering
def dim(op: memref.Dim, rewriter: LlvmRewriter) -> Value:
    """If the dimension is known only at run time, a chain of selects picks its size."""
    source, known = Descriptor(rewriter, op.source), integer_of(op.index)
    if known is not None and 0 <= known < source.type.rank:
        return index_value(rewriter, source.size(known))
    size = index_value(rewriter, source.size(0))
    for other in range(1, source.type.rank):
        is_other = rewriter.value(llvm.ICmp(rewriter.converted(op.index), index_value(rewriter, other), predicate="eq"))
        size = rewriter.value(llvm.Select(is_other, index_value(rewriter, source.size(other)), size))
    return size


# Allocation.


@lowering
def alloca(op: memref.Alloca, rewriter: LlvmRewriter) -> Value:
    type = op.result.type
    _check_contiguous(type)
    element, pointer = rewriter.types.convert(type.element), rewriter.types.pointer_into(type)
    sizes = [index_value(rewriter, size) for size in converted_quantities(rewriter, op.mixed_sizes)]
    count, *strides = running_products(rewriter, type, sizes)
    if rewriter.types.is_2021:  # MLIR 13 reserves an element for each byte, and its output is matched op for op
        end = rewriter.value(llvm.GetElementPtr.of(rewriter.value(llvm.Null(result=pointer)), element, [count]))
        count = rewriter.value(llvm.PtrToInt(end, result=rewriter.types.index))
    start = rewriter.value(llvm.Alloca.of(count, element, pointer, alignment=op.alignment))
    return build_descriptor(rewriter, type, (start, start), 0, sizes, strides)


def _check_contiguous(type: MemRefType) -> None:
    if type.layout:
        raise Refused(f"'{type}' must have the default layout")


@lowering
def global_(op: memref.Global, rewriter: LlvmRewriter) -> Op:
    _check_contiguous(op.type)
    array, initializer = _array_type(rewriter.types, op.type), Region()
    if op.initial_value and not isinstance(op.initial_value, ElementsAttr):
        with rewriter.at(initializer.insert(Block())):
            rewriter.add(llvm.Return(rewriter.value(llvm.Undef(result=array))))
    return llvm.Global(
        sym_name=op.sym_name,
        global_type=array,
        linkage="private" if op.initial_value and op.sym_visibility not in (None, "public") else "external",
        is_constant=op.constant,
        value=_initial_value(op, rewriter.types),
        alignment=op.alignment,
        addr_space=rewriter.types.address_space(op.type),
        initializer=initializer,
    )


def _initial_value(op: memref.Global, types: LlvmTypes) -> Attribute | None:
    value = op.initial_value
    if not isinstance(value, DenseAttr):
        return value if isinstance(value, ElementsAttr) else None
    value = DenseAttr(value.type.with_element(types.convert(value.type.element)), value.raw)
    return value if op.type.rank else value.at(0)


def _array_type(types: LlvmTypes, type: MemRefType) -> Type:
    array = types.convert(type.element)
    for size in reversed(type.static_shape):
        array = llvm.ArrayType(size, array)
    return array


@lowering
def get_global(op: memref.GetGlobal, rewriter: LlvmRewriter) -> Value:
    type = op.result.type
    _check_contiguous(type)
    start = first_element(rewriter, op.symbol, _array_type(rewriter.types, type), rewriter.types.address_space(type))
    return static_descriptor(rewriter, type, start)
