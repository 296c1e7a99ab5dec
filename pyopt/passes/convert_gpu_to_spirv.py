"""Lowers each `gpu.module`, with all that is in it, to a `spirv.module` for Vulkan.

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

It takes func, arith, math, `scf.for`, `scf.while`, `scf.if`, loads, stores and static allocations, vectors of up
to 4 lanes, ids, shuffles and barriers. Any other op is an error. Run `--lower-affine` before it, and
`--spirv-lower-abi-attrs` and `--spirv-update-vce` after it. Buffers that may overlap are marked to become `Aliased`,
and those whose writes a barrier orders to become `Coherent`.

The environment is the nearest `spirv.target_env`; with none, it is Vulkan 1.1 with numbers of all widths.
Unlike mlir-opt's pass, this one never widens a type that the target lacks, casts no pointers, keeps NaN in minima
and maxima, forbids the driver to fuse float ops, and passes scalars as push constants.

An index has 32 bits in a module whose bounds prove that enough for each comparison, division and loop. It has 64
in any other, and in one whose kernels take an index or a buffer of them, or cast one to or from i64.
"""

from typing import Annotated

from pyopt.conversions.spirv.abi import lowered_name
from pyopt.conversions.spirv.kernels import lower_gpu_module
from pyopt.conversions.spirv.kernels.sharing import buffer_decorations, decorate_buffers
from pyopt.dialects import builtin, gpu
from pyopt.ir.symbols import Symbols
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertGPUToSPIRV")
def convert_gpu_to_spirv(
    module: builtin.Module, *, use_64bit_index: Annotated[bool, "Give every index 64 bits."] = False
) -> None:
    symbols, decorations = Symbols(), buffer_decorations(module)
    for kernels in module.walk(gpu.Module):
        if symbols.lookup(kernels, lowered_name(kernels)):
            raise kernels.error(f"can't be converted, since the name @{lowered_name(kernels)} is taken")
        decorate_buffers(kernels, lower_gpu_module(kernels, use_64bit_index), decorations)
