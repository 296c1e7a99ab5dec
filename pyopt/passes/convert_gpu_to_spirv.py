"""Lowers each `gpu.module`, with all that is in it, to a `spirv.module` for Vulkan or OpenCL.

    gpu.module @kernels {
      gpu.func @scale(%buffer: memref<64xf32>, %factor: f32) kernel attributes {known_block_size = ...} {
        %i = gpu.thread_id x
        %x = memref.load %buffer[%i] : memref<64xf32>
        ...

gains a neighbour, and stays for the sake of the launches that name it:

    spirv.module @__spv__kernels Logical GLSL450 {
      spirv.func @scale(%buffer: !spirv.ptr<..., StorageBuffer> {spirv.interface_var_abi = ...}, %factor: f32 {...})
        %address = spirv.AccessChain %buffer[%zero, %i]
        %x = spirv.Load "StorageBuffer" %address : f32
        ...

It takes func, arith, math, index, ub, `scf.for`, `scf.while`, `scf.if`, loads, stores, atomics and static allocations,
vectors of up to 4 lanes, ids, shuffles, reductions, barriers, the `subgroup_mma` ops, and for OpenCL `printf`. Any
other op is an error. Run `--lower-affine` before it, and `--spirv-lower-abi-attrs` and `--spirv-update-vce` after it.
Buffers that may overlap are marked to become `Aliased`, and those whose writes a barrier orders to become `Coherent`.

The environment is the nearest `spirv.target_env`; with none, it is Vulkan 1.1 with numbers of all widths. One with
the capability Kernel is OpenCL. The `spirv.module` then stands inside the `gpu.module`, whose kernels become empty.

Unless `exact=false`, the pass never widens a type that the target lacks, casts no pointers for Vulkan, keeps NaN and
the sign of zero in minima and maxima, forbids the driver to fuse float ops, and orders global memory at a barrier.

An index has 32 bits in a module whose bounds prove that enough for each comparison, division and loop. It has 64
in any other, and in one whose kernels take an index or a buffer of them, or cast one to or from i64.
With `exact=false` it has 32 unless `use-64bit-index` is set.
"""

from typing import Annotated

from pyopt.conversions.spirv.abi import lowered_name
from pyopt.conversions.spirv.conversion import Exact
from pyopt.conversions.spirv.kernels import lower_gpu_module
from pyopt.conversions.spirv.kernels.sharing import buffer_decorations, decorate_buffers
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.dialects import builtin, func, gpu
from pyopt.ir.attributes import UNIT
from pyopt.ir.graph import Block, Region
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="ConvertGPUToSPIRV")
def convert_gpu_to_spirv(
    module: builtin.Module,
    *,
    exact: Exact = True,
    use_64bit_index: Annotated[bool, "Give every index 64 bits."] = False,
    push_constants: Annotated[bool, "Pass a kernel's scalars as push constants, and not each in a buffer."] = False,
) -> None:
    symbols, decorations = Symbols(), buffer_decorations(module) if exact else {}
    for kernels in module.walk(gpu.Module):
        name = lowered_name(kernels)
        if symbols.lookup(kernels, name) or symbols.lookup_in(kernels, name):
            raise kernels.error(f"can't be converted, since the name @{name} is taken")
        lowered = lower_gpu_module(kernels, TypeOptions(exact, use_64bit_index), push_constants)
        decorate_buffers(kernels, lowered, decorations)
        if lowered.memory_model == "OpenCL":
            _nest(lowered, kernels)


def _nest(lowered: Op, kernels: gpu.Module) -> None:
    """The module then holds just its SPIR-V, and an empty function for each kernel, which launches can name."""
    for op in kernels.body.entry.ops:
        if isinstance(op, gpu.Func) and op.is_kernel:
            entry = Block(op.signature.inputs, op.location)
            entry.insert(func.Return())
            stub = func.Func(sym_name=op.sym_name, function_type=op.signature, body=Region(entry))
            Rewriter(op).add(stub).set_attribute("gpu.kernel", UNIT)
        Rewriter().erase(op)
    kernels.body.entry.insert(lowered, kernels.body.entry.first)
