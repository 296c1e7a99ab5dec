"""Keeps one of several kernels that do the same, such as those of a model's layers, so that it is compiled once.

    gpu.launch_func @main_0::@main_0 ... args(%x : ..., %first_weights : ...)
    gpu.launch_func @main_1::@main_1 ... args(%y : ..., %second_weights : ...)

becomes, if the two differ only in their names,

    gpu.launch_func @main_0::@main_0 ... args(%x : ..., %first_weights : ...)
    gpu.launch_func @main_0::@main_0 ... args(%y : ..., %second_weights : ...)

It takes the kernels that `--generate-kernels` would, if they are alone in their `gpu.module` and only launches name
them. Kernels whose assertions stand at different places stay apart, so that a failure names the right one.
"""

from collections.abc import Hashable

from pyopt.dialects import builtin, cf, gpu
from pyopt.ir.attributes import SymbolRef
from pyopt.ir.graph import Value
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.kernels.generation import work_of
from pyopt.transforms.kernels.signatures import launches_by_kernel


@define_pass(title="MergeEqualKernelsPass")
def merge_equal_kernels(module: builtin.Module) -> bool:
    first: dict[Hashable, SymbolRef] = {}
    changed = False
    for kernel, launches in launches_by_kernel(module).items():
        if not (isinstance(kernel, gpu.Func) and kernel.prev is kernel.next is None and work_of(kernel)):
            continue
        holder = kernel.parent_op
        assert holder
        key = holder.parent, holder.attributes.without("sym_name"), _fingerprint(kernel)
        if (name := first.setdefault(key, launches[0].kernel)) is not launches[0].kernel:
            for op in launches:
                Rewriter().set_attribute(op, "kernel", name)
            Rewriter(holder).erase(holder)
            changed = True
    return changed


def _fingerprint(kernel: gpu.Func) -> Hashable:
    """Equal for kernels that differ only in names and locations."""
    numbers: dict[Value, int] = {}
    parts: list[object] = []
    for op in kernel.walk():
        blocks = [block for region in op.regions for block in region.blocks]
        defined = [*op.results, *[argument for block in blocks for argument in block.arguments]]
        numbers.update({value: len(numbers) + at for at, value in enumerate(defined)})
        attributes = op.attributes.without("sym_name") if op is kernel else op.attributes
        nesting = tuple(len(region.walk()) for region in op.regions)
        place = op.location if isinstance(op, cf.Assert) else None
        parts.append(
            (type(op), attributes, nesting, place, *map(numbers.get, op.operands), *[it.type for it in defined])
        )
    return tuple(parts)
