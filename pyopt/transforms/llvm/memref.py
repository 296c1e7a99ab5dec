"""Lowers stack and global memrefs, access to their elements, and views of them."""

from collections.abc import Sequence

from pyopt.dialects import llvm, memref
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import integer_of
from pyopt.ir.elements import DenseAttr, ElementsAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.layouts import multiply_extents
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import pattern
from pyopt.transforms.llvm.building import Quantity, add, bitcast, first_element, index_value, move_to_space, multiply
from pyopt.transforms.llvm.descriptors import ALIGNED, Descriptor, build_descriptor, layout_of, static_descriptor
from pyopt.transforms.llvm.types import LlvmTypes, Lowering, address_space

# Access.


@pattern
def load(op: memref.Load, rewriter: Lowering) -> Op:
    source = Descriptor(rewriter, op.memref)
    address = source.address(op.indices, in_bounds=True)
    return llvm.Load(address, result=source.element, alignment=op.alignment, nontemporal=op.nontemporal)


@pattern
def store(op: memref.Store, rewriter: Lowering) -> Op:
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


@pattern
def atomic_update(op: memref.AtomicRmw, rewriter: Lowering) -> Op:
    if op.kind not in _ATOMIC_OPERATIONS:
        raise Refused(f"LLVM has no atomic '{op.kind}', but has {', '.join(_ATOMIC_OPERATIONS)}")
    address = Descriptor(rewriter, op.memref).address(op.indices)
    return llvm.AtomicRmw(address, rewriter.converted(op.value), bin_op=_ATOMIC_OPERATIONS[op.kind], ordering="acq_rel")


@pattern
def dim(op: memref.Dim, rewriter: Lowering) -> Value:
    source, dim = Descriptor(rewriter, op.source), integer_of(op.index)
    if dim is not None and 0 <= dim < source.type.rank:
        return index_value(rewriter, source.size(dim))
    size = index_value(rewriter, source.size(0))
    for other in range(1, source.type.rank):
        is_other = rewriter.value(llvm.ICmp(rewriter.converted(op.index), index_value(rewriter, other), predicate="eq"))
        size = rewriter.value(llvm.Select(is_other, index_value(rewriter, source.size(other)), size))
    return size


# Allocation.


@pattern
def alloca(op: memref.Alloca, rewriter: Lowering) -> Value:
    type = op.result.type
    _check_contiguous(type)
    element, pointer = rewriter.types.convert(type.element), rewriter.types.pointer_into(type)
    sizes = [index_value(rewriter, size) for size in _converted(rewriter, op.mixed_sizes)]
    count, *strides = _running_products(rewriter, type, sizes)
    if rewriter.types.is_2021:  # MLIR 13 reserves an element for each byte, and its output is matched op for op
        end = rewriter.value(llvm.GetElementPtr.of(rewriter.value(llvm.Null(result=pointer)), element, [count]))
        count = rewriter.value(llvm.PtrToInt(end, result=rewriter.types.index))
    start = rewriter.value(llvm.Alloca.of(count, element, pointer, alignment=op.alignment))
    return build_descriptor(rewriter, type, (start, start), 0, sizes, strides)


def _running_products(rewriter: Lowering, type: MemRefType, sizes: Sequence[Value]) -> list[Value]:
    """The number of elements of a contiguous memref, and then its strides."""
    products = [index_value(rewriter, 1)]
    known: int | None = 1
    for size, extent in zip(reversed(sizes), reversed(type.shape), strict=True):
        is_first, known = known == 1, multiply_extents(known, extent)
        product = size if is_first else multiply(rewriter, products[-1], size) if known is None else known
        products.append(index_value(rewriter, product))
    return products[::-1]


def _check_contiguous(type: MemRefType) -> None:
    if type.layout:
        raise Refused(f"'{type}' must have the default layout")


@pattern
def global_(op: memref.Global, rewriter: Lowering) -> Op:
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
        addr_space=address_space(op.type),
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


@pattern
def get_global(op: memref.GetGlobal, rewriter: Lowering) -> Value:
    type = op.result.type
    _check_contiguous(type)
    start = first_element(rewriter, op.symbol, _array_type(rewriter.types, type), address_space(type))
    return static_descriptor(rewriter, type, start)


# Views.


def _converted(rewriter: Lowering, quantities: Sequence[Quantity]) -> list[Quantity]:
    return [quantity if isinstance(quantity, int) else rewriter.converted(quantity) for quantity in quantities]


@pattern
def subview(op: memref.SubView, rewriter: Lowering) -> Value:
    source, dropped = Descriptor(rewriter, op.source), op.dropped_dims
    offset = add(rewriter, source.offset(), source.distance(_converted(rewriter, op.mixed_offsets)))
    sizes, steps = _converted(rewriter, op.mixed_sizes), _converted(rewriter, op.mixed_strides)
    kept = [dim for dim in range(source.type.rank) if dim not in dropped]
    strides = [multiply(rewriter, source.stride(dim), steps[dim]) for dim in kept]
    return build_descriptor(rewriter, op.result.type, source.pointers(), offset, [sizes[dim] for dim in kept], strides)


@pattern
def reinterpret_cast(op: memref.ReinterpretCast, rewriter: Lowering) -> Value:
    pointers, (offset,) = Descriptor(rewriter, op.source).pointers(), _converted(rewriter, op.mixed_offsets)
    sizes, strides = _converted(rewriter, op.mixed_sizes), _converted(rewriter, op.mixed_strides)
    return build_descriptor(rewriter, op.result.type, pointers, offset, sizes, strides)


@pattern
def static_reshape(op: memref.ExpandShape | memref.CollapseShape, rewriter: Lowering) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    strides = [stride for stride in layout_of(type).strides if stride is not None]
    if not type.is_static or len(strides) != type.rank:
        raise Refused("the result's sizes and strides must be static")
    return build_descriptor(rewriter, type, source.pointers(), source.offset(), type.static_shape, strides)


@pattern
def view(op: memref.View, rewriter: Lowering) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    first_byte = source.step(source.member(ALIGNED), rewriter.converted(op.byte_shift))
    start = bitcast(rewriter, first_byte, rewriter.types.pointer_into(type))
    sizes = [index_value(rewriter, size) for size in _converted(rewriter, op.mixed_sizes)]
    _, *strides = _running_products(rewriter, type, sizes)
    return build_descriptor(rewriter, type, (start, start), 0, sizes, strides)


@pattern
def cast(op: memref.Cast, rewriter: Lowering) -> Value:
    """A descriptor holds even what the type says, so it suits both types."""
    rewriter.types.convert(op.result.type)
    return rewriter.converted(op.source)


@pattern
def memory_space_cast(op: memref.MemorySpaceCast, rewriter: Lowering) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    assert isinstance(type, MemRefType)
    allocated, aligned = (move_to_space(rewriter, it, rewriter.types.pointer_into(type)) for it in source.pointers())
    return build_descriptor(rewriter, type, (allocated, aligned), source.offset(), source.sizes(), source.strides())


@pattern
def assume_alignment(op: memref.AssumeAlignment, rewriter: Lowering) -> Sequence[Value]:
    """The promise is dropped. Older text has no result."""
    return [rewriter.converted(op.memref) for _ in op.results]


PATTERNS = [
    load,
    store,
    atomic_update,
    dim,
    alloca,
    global_,
    get_global,
    subview,
    reinterpret_cast,
    static_reshape,
    view,
    cast,
    memory_space_cast,
    assume_alignment,
]
