"""Lowers each gpu.module to the llvm and nvvm dialects, with matrix ops on tensor cores.

    %a = gpu.subgroup_mma_load_matrix %m[%i, %j] {leadDimension = 32 : index}
        : memref<32x32xf16, 3> -> !gpu.mma_matrix<16x16xf16, "AOp">

becomes

    %start = llvm.extractvalue %m[1] : !llvm.struct<(ptr<3>, ptr<3>, i64, array<2 x i64>, array<2 x i64>)>
    ...
    %address = llvm.getelementptr %start[%distance] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, f16
    %stride = llvm.mlir.constant(32 : index) : i32
    %a = nvvm.wmma.load %address, %stride {eltype = #nvvm.mma_type<f16>, frag = #nvvm.mma_frag<a>, ...}
        : (!llvm.ptr<3>) -> !llvm.struct<(vector<2xf16>, ...)>

The pass also lowers the rest of a kernel: functions, ids, barriers, shuffles, reductions, printf, dynamic shared
memory, cf, arith, index, math, memref and 1-D vectors.
Run --lower-affine and --convert-scf-to-cf first. A gpu op, function or branch that can't be lowered is an error.
Unless `complete` is set, any other op stays, behind casts, and --explain says why.

With `exact=false`, `maxf` and `minf` on matrices become the comparisons that mlir-opt emits. These don't tell -0 from
+0, and for f16 they hold a constant that mlir-translate 22 rejects.

Text from before `func.func` gets the output of 2021: typed pointers and ops such as
`nvvm.wmma.m16n16k16.load.a.f16.row.stride`. These take only row-major 16x16 matrices, and index-bitwidth=32.
"""

from collections.abc import Sequence
from typing import Annotated

from pyopt.conversions.llvm.conversion import convertible_dialects
from pyopt.conversions.nvvm.kernels import KERNEL_PATTERNS
from pyopt.conversions.nvvm.math import magnitude_from_libdevice
from pyopt.conversions.nvvm.reductions import expand_all_reduces, redux
from pyopt.conversions.nvvm.types import NvvmTypes
from pyopt.conversions.nvvm.wmma import matrix_patterns
from pyopt.conversions.nvvm.wmma.alignment import align_for_matrices
from pyopt.dialects import builtin, cf, dlti, func, gpu
from pyopt.dialects.llvm.types import OPAQUE_POINTERS
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.conversion import ConversionTarget, apply_full_conversion, apply_partial_conversion, reconcile_casts
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import Pattern
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, follows, rules_as_of
from pyopt.support.diagnostics import UsageError


@define_pass(title="ConvertGpuOpsToNVVMOps")
def convert_gpu_to_nvvm(
    module: gpu.Module,
    *,
    as_of: AsOf = AS_OF_THE_INPUT,
    exact: Annotated[bool, "Lower maxf and minf on matrices to LLVM's maximum and minimum."] = True,
    complete: Annotated[bool, "Make any op that can't be lowered an error."] = False,
    index_bitwidth: Annotated[int, "Bits in an index: 16, 32 or 64. With 0, the data layout says, or else 64."] = 0,
    has_redux: Annotated[bool, "Reduce 32-bit integers with redux.sync, which needs sm_80."] = False,
    allowed_dialects: Annotated[tuple[str, ...], "Besides gpu and math, lower only these dialects."] = (),
    use_bare_ptr_memref_call_conv: Annotated[
        bool, "Pass each memref, which must be static, as one pointer and not as its descriptor's members."
    ] = False,
    bare_ptr_where_static: Annotated[bool, "Do that in each module whose functions take only static memrefs."] = False,
) -> None:
    index_bitwidth = index_bitwidth or dlti.index_width(module) or 64
    if index_bitwidth not in (16, 32, 64):
        raise UsageError(f"index-bitwidth must be 16, 32 or 64, but is {index_bitwidth}")
    is_bare = use_bare_ptr_memref_call_conv or (bare_ptr_where_static and _takes_static_memrefs(module))
    kept = _ops_to_keep(module, allowed_dialects)
    patterns = [*KERNEL_PATTERNS, *[redux] * has_redux, *[magnitude_from_libdevice] * (not exact)]
    with rules_as_of(as_of):
        types = NvvmTypes(index_bitwidth, is_bare, not follows(OPAQUE_POINTERS))
        expand_all_reduces(module)
        apply_greedily(module)
        _lower_matrix_ops(module, matrix_patterns(exact), types)
        _lower_the_rest(module, patterns, types, kept, complete)
    reconcile_casts(module.walk(builtin.UnrealizedConversionCast))
    align_for_matrices(module)


def _ops_to_keep(module: Op, allowed: Sequence[str]) -> set[Op]:
    """What the pass itself makes is lowered in any case."""
    if unknown := [name for name in allowed if name not in convertible_dialects()]:
        raise UsageError(
            f"the dialect '{unknown[0]}' has no lowering to LLVM; choose from {', '.join(convertible_dialects())}"
        )
    return {op for op in module.walk() if op.dialect not in (*allowed, "gpu", "math")} if allowed else set()


def _takes_static_memrefs(module: Op) -> bool:
    types = [type for function in module.walk(FunctionLike) for type in function.signature.inputs]
    return all(type.is_static for type in types if isinstance(type, MemRefType))


def _lower_matrix_ops(module: Op, patterns: list[Pattern], types: NvvmTypes) -> None:
    """These go first, so that an unsupported matrix is reported at its op and not at a function that takes it."""
    matrix_ops = [kind for pattern in patterns for kind in pattern.kinds]
    apply_partial_conversion(module, ConversionTarget().legal(Op).illegal(*matrix_ops), patterns, types)


def _lower_the_rest(module: Op, patterns: list[Pattern], types: NvvmTypes, kept: set[Op], complete: bool) -> None:
    illegal = func.Func, func.Call, func.Constant, func.Return, cf.Br, cf.CondBr, cf.Switch
    target = ConversionTarget().legal("llvm", "nvvm").illegal("gpu", *illegal)
    for kind in dict.fromkeys(map(type, kept)):
        target.legal_if(kind, lambda op: op in kept or op.dialect in ("llvm", "nvvm") or None)
    apply_conversion = apply_full_conversion if complete else apply_partial_conversion
    apply_conversion(module, target, patterns, types)
