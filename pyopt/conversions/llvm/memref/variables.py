"""Lowers global memrefs."""

from pyopt.conversions.llvm.building import first_element, index_value
from pyopt.conversions.llvm.descriptors import build_descriptor, running_products
from pyopt.conversions.llvm.memref.allocation import check_contiguous
from pyopt.conversions.llvm.types import LlvmRewriter, LlvmTypes
from pyopt.dialects import llvm, memref
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseAttr, ElementsAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import ComplexType, FloatType, Type
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_NOT_ALLOCATED = 0xDEADBEEF  # stands for the allocated pointer, so that freeing a global is noticed


@lowering
def global_(op: memref.Global, rewriter: LlvmRewriter) -> Op:
    check_contiguous(op.type)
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
    if isinstance(value.type.element, ComplexType):
        return value
    element = types.convert(value.type.element)
    if element is not value.type.element and not isinstance(value.type.element, FloatType):
        value = DenseAttr(value.type.with_element(element), value.raw)
    return value if op.type.rank else value.at(0)


def _array_type(types: LlvmTypes, type: MemRefType) -> Type:
    array = types.convert(type.element)
    for size in reversed(type.static_shape):
        array = llvm.ArrayType(size, array)
    return array


@lowering
def get_global(op: memref.GetGlobal, rewriter: LlvmRewriter) -> Value:
    type = op.result.type
    check_contiguous(type)
    sizes = [index_value(rewriter, size) for size in type.static_shape]
    _, *strides = running_products(rewriter, type, sizes)
    start = first_element(rewriter, op.symbol, _array_type(rewriter.types, type), rewriter.types.address_space(type))
    allocated = rewriter.value(llvm.IntToPtr(index_value(rewriter, _NOT_ALLOCATED), result=start.type))
    return build_descriptor(rewriter, type, (allocated, start), 0, sizes, strides)
