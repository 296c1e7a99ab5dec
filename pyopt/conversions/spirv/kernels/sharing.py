"""Finds the buffers of a kernel about which a driver must not make its usual assumptions.

Unless a buffer is `Aliased`, the driver takes it to overlap no other. Unless it is `Coherent`, a barrier needn't show
one invocation's writes to another.
"""

from collections import defaultdict
from itertools import combinations

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.call_graph import CallGraph
from pyopt.conversions.spirv.abi import BUFFER_DECORATIONS
from pyopt.dialects import gpu, spirv
from pyopt.ir.attributes import UNIT, DictAttr
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.rewriter import Rewriter

Decorations = dict[int, list[str]]  # by the position of an argument


def buffer_decorations(root: Op) -> dict[Op, Decorations]:
    """For each kernel inside `root`. One that is launched there counts as launched nowhere else."""
    symbols, launches = Symbols(), defaultdict(list)
    for launch in root.walk(gpu.LaunchFunc):
        launches[symbols.lookup(launch, launch.kernel)].append(launch)
    aliasing, calls = Aliasing.of(root), CallGraph.of(root)
    kernels = [function for function in root.walk(gpu.Func) if function.is_kernel]
    return {kernel: _decorations(kernel, launches[kernel], aliasing, calls) for kernel in kernels}


def _decorations(kernel: gpu.Func, launches: list[gpu.LaunchFunc], aliasing: Aliasing, calls: CallGraph) -> Decorations:
    buffers = [parameter for parameter in kernel.parameters if isinstance(parameter.type, MemRefType)]
    written = {buffer.index for buffer in aliasing.written_arguments(kernel)}
    aliased: set[int] = set()
    for first, second in combinations(buffers, 2):
        pair = {first.index, second.index}
        if pair & written and aliasing.may_share_buffer(first, second):
            passed = [(launch.arguments[first.index], launch.arguments[second.index]) for launch in launches]
            if not passed or any(aliasing.may_share_buffer(*arguments) for arguments in passed):
                aliased |= pair
    functions = kernel, *calls.reached_from(kernel)
    has_barrier = any(isinstance(op, gpu.Barrier | gpu.AllReduce) for function in functions for op in function.walk())
    marked = {"aliased": aliased, "coherent": written | aliased if has_barrier else set()}
    return {buffer.index: [name for name in marked if buffer.index in marked[name]] for buffer in buffers}


def decorate_buffers(source: gpu.Module, lowered: spirv.Module, decorations: dict[Op, Decorations]) -> None:
    """Marks the arguments of the lowered kernels. Lowering the ABI passes the marks on to the global variables."""
    functions = Symbols().table(lowered)
    for kernel in source.walk(gpu.Func):
        function, wanted = functions[kernel.sym_name], decorations.get(kernel, {})
        if isinstance(function, spirv.Func) and function.arg_attrs and any(wanted.values()):
            function.arg_attrs = tuple(
                DictAttr.of(stated.to_dict() | {BUFFER_DECORATIONS[name]: UNIT for name in wanted.get(position, ())})
                for position, stated in enumerate(function.arg_attrs)
            )
            Rewriter(function).changed(function)
