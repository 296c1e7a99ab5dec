"""Copies a kernel for one launch, whose block size and buffers then are static."""

from collections.abc import Mapping, Sequence

from pyopt.dialects import builtin, func, gpu, memref
from pyopt.ir.graph import Block, Region
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import FunctionType, i64, index
from pyopt.rewrite.rewriter import Rewriter


def specialize(kernel: gpu.Func, block_size: Sequence[int], layouts: Mapping[int, Sequence[int]]) -> builtin.Module:
    """A module whose one `gpu.module` has this kernel alone.

    `layouts` has the offset, the sizes and the strides of memref arguments, by their position.
    """
    original = kernel.parent_op
    assert isinstance(original, gpu.Module)
    outer = original.enclosing(builtin.Module)
    root = builtin.Module(body=Region(Block()), attributes=(outer or original).extra_attributes)
    kernels = original.clone()
    root.body.entry.insert(kernels)
    for function in kernels.walk(gpu.Func):
        if function.sym_name == kernel.sym_name:
            function.known_block_size = function.known_block_size or tuple(block_size)
            _make_static(function, layouts)
        elif function.is_kernel:
            Rewriter().erase(function)
    for helper in kernels.walk(func.Func):  # so that it goes once it is inlined
        helper.sym_visibility = "private"
    return root


def fix_launch(kernel: gpu.Func, grid: Sequence[int], integers: Mapping[int, int]) -> None:
    """Makes the grid constant, and the integer arguments at these positions. The kernel still takes them."""
    kernel.known_grid_size, rewriter = tuple(grid), Rewriter(kernel.body.entry.first)
    for position, number in integers.items():
        parameter = kernel.parameters[position]
        if parameter.type in (index, i64):
            rewriter.replace_uses(parameter, rewriter.constant(number, parameter.type))


def _make_static(kernel: gpu.Func, layouts: Mapping[int, Sequence[int]]) -> None:
    """The body gets casts to the former types, which fold into their users."""
    rewriter = Rewriter(kernel.body.entry.first)
    for position, (offset, *extents) in layouts.items():
        parameter = kernel.parameters[position]
        declared = parameter.type
        assert isinstance(declared, MemRefType)
        shape, strides = tuple(extents[: declared.rank]), tuple(extents[declared.rank :])
        users = list(parameter.users)
        parameter.type = declared.replace(shape=shape, layout=declared.layout and StridedLayout(strides, offset))
        if parameter.type is not declared:
            Rewriter().replace_uses_in(
                parameter, rewriter.value(memref.Cast(parameter, result=declared)), where=users.__contains__
            )
    kernel.function_type = FunctionType(tuple(parameter.type for parameter in kernel.parameters), ())
