"""Lowers kernels and device functions, with the buffers that they declare."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import constant, first_element, move_to_space
from pyopt.conversions.llvm.c_interface import C_INTERFACE
from pyopt.conversions.llvm.descriptors import build_descriptor, static_descriptor
from pyopt.conversions.llvm.func import lower_function, lower_return, signature_fields
from pyopt.conversions.llvm.symbols import add_symbol, fresh_name
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import func, gpu, llvm, memref, nvvm, vector
from pyopt.ir.attributes import UNIT, DictAttr, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import i8, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_IGNORE_SIZE = (memref.View, memref.SubView, memref.Load, memref.Store, vector.Load, vector.Store)


@lowering
def function(op: gpu.Func, rewriter: LlvmRewriter) -> Op:
    """Attributions stop being arguments: a workgroup's buffer becomes a global, and a private one goes on the stack."""
    parameters, workgroup, private = op.parameters, op.workgroup_attributions, op.private_attributions
    fields, attributes = signature_fields(op, rewriter.types), _function_attributes(op)
    lowered = llvm.Func(body=rewriter.take(op.body), attributes=attributes, **fields)
    entry = lowered.body.entry
    rewriter.retype_arguments(entry, lowered.signature.inputs)
    arguments = iter(entry.arguments)
    with rewriter.at(entry, entry.first):
        for parameter in parameters:
            parts = [next(arguments) for _ in rewriter.types.expand(parameter.type)]
            rewriter.replace_uses(parameter, rewriter.types.pack(rewriter, parts, parameter.type))
        for position, buffer in enumerate(workgroup):
            alignment = _alignment(op.workgroup_attrib_attrs, position)
            rewriter.replace_uses(buffer, _shared_buffer(op, rewriter, _buffer_type(buffer), alignment))
        for position, buffer in enumerate(private):
            alignment = _alignment(op.private_attrib_attrs, position)
            rewriter.replace_uses(buffer, _private_buffer(rewriter, _buffer_type(buffer), alignment))
    rewriter.add(lowered)
    for block in lowered.body.blocks[1:]:
        rewriter.convert_signature(block)
    return lowered


@lowering
def return_(op: gpu.Return, rewriter: LlvmRewriter) -> Op:
    return lower_return(op, rewriter, rewriter.types)


@lowering
def plain_function(op: func.Func, rewriter: LlvmRewriter) -> Op:
    """As in mlir-opt, each gets a wrapper for C, unless it takes bare pointers."""
    is_marked = not (rewriter.types.bare_pointers or rewriter.types.is_2021)
    attributes = op.extra_attributes.set(C_INTERFACE, UNIT) if is_marked else op.extra_attributes
    return lower_function(op, rewriter, attributes, has_wrapper=True)


@lowering
def dynamic_shared_memory(op: gpu.DynamicSharedMemory, rewriter: LlvmRewriter) -> Value:
    """An external array without elements starts where the launch's bytes do. The descriptor's size is 0."""
    if asking := next((user for user in op.result.users if not isinstance(user, _IGNORE_SIZE)), None):
        raise Refused(f"'{asking.written_name}' may need its size, which isn't kept; take a memref.view of it first")
    name, array, space = fresh_name(rewriter, op, "__dynamic_shmem_"), llvm.ArrayType(0, i8), nvvm.SHARED_SPACE
    storage = llvm.Global(sym_name=name, global_type=array, linkage="external", addr_space=space, alignment=16)
    add_symbol(rewriter, op, storage)
    start = first_element(rewriter, name, array, space)
    return build_descriptor(rewriter, op.result.type, (start, start), 0, [0], [1], interleave=True)


def _function_attributes(op: gpu.Func) -> DictAttr:
    attributes = op.extra_attributes.to_dict()
    for key in ("known_block_size", "known_grid_size", "known_cluster_size"):
        if sizes := op.attributes.get(key):
            attributes[f"gpu.{key}"] = sizes
    if op.is_kernel:
        attributes |= {"gpu.kernel": UNIT, "nvvm.kernel": UNIT}
        for key, directive in (("known_block_size", "nvvm.maxntid"), ("known_cluster_size", "nvvm.cluster_dim")):
            if sizes := op.attributes.get(key):
                attributes[directive] = sizes
    return DictAttr.of(attributes)


def _buffer_type(buffer: Value) -> MemRefType:
    type = buffer.type
    assert isinstance(type, MemRefType)
    if not type.is_static or type.layout:
        raise Refused(f"the attribution '{type}' must have static sizes and the default layout")
    return type


def _alignment(dicts: Sequence[DictAttr] | None, position: int) -> int | None:
    alignment = dicts[position].get("llvm.align") if dicts and position < len(dicts) else None
    if not isinstance(alignment, IntegerAttr):
        return None
    if alignment.value not in range(1 << 63) or alignment.value.bit_count() != 1:
        raise Refused(f"its 'llvm.align' of {alignment.value} is no power of two")
    return alignment.value


def _shared_buffer(op: gpu.Func, rewriter: LlvmRewriter, type: MemRefType, alignment: int | None) -> Value:
    name, space = fresh_name(rewriter, op, f"__wg_{op.sym_name}"), nvvm.SHARED_SPACE
    array = llvm.ArrayType(type.element_count, rewriter.types.convert(type.element))
    storage = llvm.Global(sym_name=name, global_type=array, linkage="internal", addr_space=space, alignment=alignment)
    add_symbol(rewriter, op, storage)
    return _describe(rewriter, type, first_element(rewriter, name, array, space))


def _private_buffer(rewriter: LlvmRewriter, type: MemRefType, alignment: int | None) -> Value:
    element, count = rewriter.types.convert(type.element), constant(rewriter, type.element_count, i64)
    start = rewriter.value(llvm.Alloca.of(count, element, rewriter.types.pointer(element), alignment=alignment))
    return _describe(rewriter, type, start)


def _describe(rewriter: LlvmRewriter, type: MemRefType, start: Value) -> Value:
    """The type of an attribution needn't name the space that the buffer is in."""
    return static_descriptor(rewriter, type, move_to_space(rewriter, start, rewriter.types.pointer_into(type)))
