"""Lowers kernels with their buffers, the ids of threads, and barriers."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import gpu, llvm, nvvm
from pyopt.ir.attributes import UNIT, DenseArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import i32, i64
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import pattern
from pyopt.syntax.functions import FunctionLike
from pyopt.transforms.llvm.building import (
    add_symbol,
    constant,
    first_element,
    fresh_name,
    index_value,
    move_to_space,
    resize,
)
from pyopt.transforms.llvm.descriptors import static_descriptor
from pyopt.transforms.llvm.func import signature_fields
from pyopt.transforms.llvm.types import Lowering

# Functions.


@pattern
def function(op: gpu.Func, rewriter: Lowering) -> Op:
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


def _shared_buffer(op: gpu.Func, rewriter: Lowering, type: MemRefType, alignment: int | None) -> Value:
    name, space = fresh_name(op, f"__wg_{op.sym_name}"), nvvm.SHARED_SPACE
    array = llvm.ArrayType(type.element_count, rewriter.types.convert(type.element))
    storage = llvm.Global(sym_name=name, global_type=array, linkage="internal", addr_space=space, alignment=alignment)
    add_symbol(rewriter, op, storage)
    return _describe(rewriter, type, first_element(rewriter, name, array, space))


def _private_buffer(rewriter: Lowering, type: MemRefType, alignment: int | None) -> Value:
    element, count = rewriter.types.convert(type.element), constant(rewriter, type.element_count, i64)
    start = rewriter.value(llvm.Alloca.of(count, element, rewriter.types.pointer(element), alignment=alignment))
    return _describe(rewriter, type, start)


def _describe(rewriter: Lowering, type: MemRefType, start: Value) -> Value:
    """The type of an attribution needn't name the space that the buffer is in."""
    return static_descriptor(rewriter, type, move_to_space(rewriter, start, rewriter.types.pointer_into(type)))


# Ids and sizes.


class _Register(NamedTuple):
    """`limit` is the function's attribute that bounds it. A size may reach the bound, and an id stays below."""

    name: str
    is_size: bool
    limit: str = ""


_REGISTERS: dict[type[Op], _Register] = {
    gpu.ThreadId: _Register("tid", False, "gpu.known_block_size"),
    gpu.BlockDim: _Register("ntid", True, "gpu.known_block_size"),
    gpu.BlockId: _Register("ctaid", False, "gpu.known_grid_size"),
    gpu.GridDim: _Register("nctaid", True, "gpu.known_grid_size"),
    gpu.ClusterBlockId: _Register("cluster.ctaid", False, "gpu.known_cluster_size"),
    gpu.ClusterDimBlocks: _Register("cluster.nctaid", True, "gpu.known_cluster_size"),
    gpu.ClusterId: _Register("clusterid", False),
    gpu.ClusterDim: _Register("nclusterid", True),
}


@pattern
def grid_query(op: gpu.GridQuery, rewriter: Lowering) -> Value:
    if isinstance(op, gpu.GlobalId):
        kinds = (gpu.BlockId, gpu.BlockDim, gpu.ThreadId)
        block, size, thread = (_query(op, rewriter, kind, op.dimension) for kind in kinds)
        return rewriter.value(llvm.Add(thread, rewriter.value(llvm.Mul(block, size))))
    return _query(op, rewriter, type(op), op.dimension, op.upper_bound)


def _query(op: Op, rewriter: Lowering, kind: type[Op], dimension: str, bound: int | None = None) -> Value:
    register, function = _REGISTERS[kind], op.enclosing(FunctionLike)
    known = function.attributes.get(register.limit) if function else None
    if bound is None and isinstance(known, DenseArrayAttr) and len(known.values) == len(gpu.DIMENSIONS):
        bound = known.values[gpu.DIMENSIONS.index(dimension)]
    return _read(rewriter, f"{register.name}.{dimension}", int(register.is_size), bound)


def _read(rewriter: Lowering, register: str, least: int, count: int | None) -> Value:
    """Reads a register as an index. It holds one of `count` numbers from `least` on."""
    range = None
    if count and 0 < count < (1 << 31) - 1 and not rewriter.types.is_2021:
        range = llvm.ConstantRange(i32, least, least + count)
    return resize(rewriter, rewriter.value(nvvm.REGISTERS[register](range=range, result=i32)), rewriter.types.index)


@pattern
def lane_id(op: gpu.LaneId, rewriter: Lowering) -> Value:
    return _read(rewriter, "laneid", 0, op.upper_bound or nvvm.WARP_SIZE)


@pattern
def subgroup_size(op: gpu.SubgroupSize, rewriter: Lowering) -> Value:
    return _read(rewriter, "warpsize", nvvm.WARP_SIZE, 1)


@pattern
def subgroup_id(op: gpu.SubgroupId, rewriter: Lowering) -> Op:
    """Threads fill the warps in the order of their ids, with x changing fastest."""
    thread = _query(op, rewriter, gpu.ThreadId, "z")
    for dimension in "yx":
        thread = rewriter.value(llvm.Mul(thread, _query(op, rewriter, gpu.BlockDim, dimension)))
        thread = rewriter.value(llvm.Add(thread, _query(op, rewriter, gpu.ThreadId, dimension)))
    return llvm.UDiv(thread, index_value(rewriter, nvvm.WARP_SIZE))


@pattern
def num_subgroups(op: gpu.NumSubgroups, rewriter: Lowering) -> Op:
    width, height, depth = (_query(op, rewriter, gpu.BlockDim, dimension) for dimension in gpu.DIMENSIONS)
    threads = rewriter.value(llvm.Mul(rewriter.value(llvm.Mul(width, height)), depth))
    rounded_up = rewriter.value(llvm.Add(threads, index_value(rewriter, nvvm.WARP_SIZE - 1)))
    return llvm.UDiv(rounded_up, index_value(rewriter, nvvm.WARP_SIZE))


@pattern
def barrier(op: gpu.Barrier) -> Op:
    return nvvm.Barrier0()


PATTERNS = [function, grid_query, lane_id, subgroup_size, subgroup_id, num_subgroups, barrier]
