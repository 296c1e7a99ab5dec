"""Lowers loads, stores, atomics, allocations and casts of memrefs to SPIR-V.

    %x = memref.load %buffer[%i] : memref<8xf32, #spirv.storage_class<StorageBuffer>>

becomes

    %address = spirv.AccessChain %0[%zero, %1]
    %x = spirv.Load "StorageBuffer" %address : f32

A memref needs a storage class, which `--map-memref-spirv-storage-class` gives it, and static strides. Integers that
the target lacks share words of 32 bits, so the host must pad such a buffer to whole words.
"""

from typing import Annotated

from pyopt.conversions.spirv import memref
from pyopt.conversions.spirv.conversion import Exact, WideIndex, convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError


@define_pass(title="ConvertMemRefToSPIRVPass")
def convert_memref_to_spirv(
    op: Op,
    *,
    exact: Exact = True,
    use_64bit_index: WideIndex = False,
    bool_num_bits: Annotated[int, "The bits that a boolean takes in memory, which must be 8."] = 8,
) -> None:
    if bool_num_bits != 8:
        raise UsageError(f"bool-num-bits must be 8, but is {bool_num_bits}")
    convert_to_spirv(op, ["memref"], memref.PATTERNS, TypeOptions(exact, use_64bit_index))
