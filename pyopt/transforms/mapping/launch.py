"""How a function is launched: the size of its workgroups, and their number. Both are in the order x, y, z.

The size is in the attribute that SPIR-V lowering reads. Inside a `hal.executable`, the number is the
region of the function's entry point. Anywhere else it is the attribute `pyopt.workgroup_count`: an
array, or an affine map whose symbols are the function's `parameters`.
"""

import math
from collections.abc import Callable, Collection, Sequence

from pyopt.analysis.aliasing import NO_ALIAS, Aliasing
from pyopt.analysis.aliasing import WORKGROUP_COUNT as WORKGROUP_COUNT
from pyopt.dialects import gpu, hal, spirv
from pyopt.dialects.gpu.spelling import ABI, OLD_ABI, integer_array, workgroup_size_attribute
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import NO_ATTRIBUTES, UNIT, ArrayAttr, Attribute, DenseArrayAttr, DictAttr, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import index
from pyopt.rewrite.passes import FUNCTIONS
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.parameters import parameters

DIMENSIONS = 3

_DEFAULT_SIZE = (32, 4, 1)  # along dimensions whose extent has no known bound
_LARGEST_SIZE = (1024, 1024, 64)  # what current devices allow
_MOST_INVOCATIONS = 1024


def public_functions(root: Op) -> list[FunctionLike]:
    """The functions that can be launched. Private ones are only ever called."""
    return [op for op in root.walk(FunctionLike) if op.name in FUNCTIONS and op.is_public and op.body.blocks]


def _integers(attribute: Attribute | None) -> tuple[int, ...]:
    match attribute:
        case DenseArrayAttr(values):
            return values
        case DenseAttr() if attribute.type.element_count <= DIMENSIONS:
            return attribute.expanded()
        case ArrayAttr(items):
            return tuple(item.value if isinstance(item, IntegerAttr) else 0 for item in items)
    return ()


def workgroup_size(function: FunctionLike) -> tuple[int, ...] | None:
    abi = function.attributes.get(ABI) or function.attributes.get(OLD_ABI)
    entry_point = entry_point_of(function)
    stated = function.attributes.get("known_block_size") or function.attributes.get("gpu.known_block_size")
    if isinstance(abi, spirv.EntryPointAbi) and abi.workgroup_size:
        size = abi.workgroup_size
    elif isinstance(abi, DictAttr):
        size = _integers(abi.get("local_size"))
    elif stated:
        size = _integers(stated)
    elif entry_point and "workgroup_size" in entry_point.attributes:
        size = _integers(entry_point.attributes.get("workgroup_size"))
    else:
        return None
    if len(size) != DIMENSIONS or min(size) < 1:
        raise function.error(f"needs three positive numbers as its workgroup size, but has {list(size)}")
    return size


def covering_size(tiles: Sequence[Sequence[int | None]]) -> tuple[int, ...]:
    """A workgroup that covers every tile, given its extents along x, y and z, or as much as a device allows."""
    size = [1] * DIMENSIONS
    for tile in tiles:
        for axis, bound in enumerate(tile):
            size[axis] = min(max(size[axis], bound or _DEFAULT_SIZE[axis]), _LARGEST_SIZE[axis])
    while math.prod(size) > _MOST_INVOCATIONS:
        widest = size.index(max(size))
        size[widest] = -(-size[widest] // 2)
    return tuple(size)


def spanned_axes(sizes: Sequence[int | None]) -> int:
    """How many axes it takes, from x on, to include all whose size isn't known to be 1."""
    return max((axis + 1 for axis, size in enumerate(sizes) if size != 1), default=0)


def set_workgroup_size(function: FunctionLike, size: Sequence[int]) -> None:
    Rewriter().set_attribute(function, OLD_ABI, None)
    Rewriter().set_attribute(function, *workgroup_size_attribute(size))


def workgroup_count(function: FunctionLike) -> AffineMap | None:
    """The count that the function itself records, as a map of its parameters."""
    count, symbols = function.attributes.get(WORKGROUP_COUNT), len(parameters(function))
    if count is None:
        return None
    map = count if isinstance(count, AffineMap) else AffineMap.of(0, symbols, _integers(count))
    if (map.dims, map.symbols, len(map.results)) != (0, symbols, DIMENSIONS):
        raise function.error(f"needs three numbers in '{WORKGROUP_COUNT}', or a map to three from {symbols} symbols")
    return map


def set_workgroup_count(function: FunctionLike, count: Sequence[AffineExpr | int]) -> None:
    """Records the count on the function. Missing dimensions are 1."""
    map = AffineMap.of(0, len(parameters(function)), [*count, *[1] * (DIMENSIONS - len(count))])
    numbers = tuple(result.constant for result in map.results if result.constant is not None)
    Rewriter().set_attribute(function, WORKGROUP_COUNT, integer_array(numbers) if len(numbers) == DIMENSIONS else map)


def use_known_sizes(op: gpu.LaunchFunc, kernel: gpu.Func) -> None:
    """Gives a launch the grid and the workgroup size that its kernel states."""
    builder, sizes = Rewriter(op), [*(kernel.known_grid_size or ()), *(kernel.known_block_size or ())]
    values = [builder.constant(size, op.grid_x.type) for size in sizes]
    op.grid_x, op.grid_y, op.grid_z, op.block_x, op.block_y, op.block_z = values
    builder.changed(op)


def in_executable(function: FunctionLike) -> bool:
    return function.enclosing(hal.ExecutableCode) is not None


def entry_point_of(function: FunctionLike) -> hal.ExecutableEntryPoint | None:
    code = function.enclosing(hal.ExecutableCode)
    entry_points = [op for op in code.body.entry if isinstance(op, hal.ExecutableEntryPoint)] if code else []
    return next((op for op in entry_points if symbol_name(op) == function.sym_name), None)


def define_count_region(function: FunctionLike, count: Callable[[Builder, Sequence[Value]], Sequence[Value]]) -> None:
    """Fills the entry point's region with what `count` builds from the workload."""
    entry_point = entry_point_of(function)
    if not entry_point:
        raise function.error(f"has no hal.executable.entry_point named @{function.sym_name} for its workgroup count")
    if entry_point.workgroup_count.blocks:
        raise entry_point.error("already has a workgroup count, which mapping its function would replace")
    block = entry_point.workgroup_count.insert(Block([index] * DIMENSIONS, function.location))
    builder = Rewriter(function).move_to(block)
    builder.add(hal.Return(count(builder, block.arguments)))
    builder.changed(entry_point)


def uses_invocation_ids(function: FunctionLike) -> bool:
    """Whether the invocations of a workgroup can tell each other apart."""
    return any(isinstance(op, gpu.ThreadId | gpu.GlobalId | gpu.LaneId) for op in function.walk())


def uses_workgroup_ids(function: FunctionLike) -> bool:
    """Whether workgroups can tell each other apart."""
    return any(isinstance(op, gpu.BlockId | gpu.GlobalId | hal.InterfaceWorkgroupId) for op in function.walk())


def demand_distinct(function: FunctionLike, arguments: Collection[Value]) -> None:
    """Gives these arguments `llvm.noalias`, so that a launch checks that they overlap no other."""
    if arguments:
        stated = function.arg_attrs or [NO_ATTRIBUTES] * len(function.signature.inputs)
        pairs = zip(stated, function.body.arguments, strict=False)
        function.arg_attrs = tuple(own.set(NO_ALIAS, UNIT) if it in arguments else own for own, it in pairs)
        Rewriter().changed(function)


def state_distinct_buffers(function: FunctionLike) -> None:
    """Says on the arguments what a mapped function demands, unless its workgroup count says that."""
    aliasing = Aliasing(function, as_mapped=True)
    if WORKGROUP_COUNT not in function.attributes and aliasing.distinct_arguments(function):
        demand_distinct(function, aliasing.written_arguments(function))
