"""Turns ops on tensors into ops on memrefs, which reuse the buffers of their operands where nothing can tell.

    %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
    %1 = tensor.insert %y into %0[%j] : tensor<4xf32>
    %old = tensor.extract %t[%i] : tensor<4xf32>

becomes, with one copy because `%t` is read again,

    %alloc = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
    memref.copy %t, %alloc : memref<4xf32> to memref<4xf32>
    memref.store %x, %alloc[%i] : memref<4xf32>
    memref.store %y, %alloc[%j] : memref<4xf32>
    %old = memref.load %t[%i] : memref<4xf32>

`--explain` names the conflict behind each new buffer. The pass frees nothing: `--buffer-deallocation-pipeline` does.

With `bufferize-function-boundaries`, a function may overwrite its arguments, unless they are marked
`bufferization.writable = false`. Callers in the module know that; callers outside it must.
"""

from typing import Annotated, Literal

from pyopt.dialects.bufferization.interface import Layouts, Options
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.support.diagnostics import UsageError
from pyopt.transforms.bufferization.one_shot import bufferize

Heuristic = Literal["bottom-up", "top-down", "bottom-up-from-terminators"]


@define_pass(title="OneShotBufferizePass")
def one_shot_bufferize(
    op: Op,
    *,
    allow_return_allocs_from_loops: Annotated[bool, "Let a loop yield another buffer than it was given."] = False,
    allow_unknown_ops: Annotated[bool, "Leave ops that can't be bufferized on tensors."] = False,
    analysis_fuzzer_seed: Annotated[int, "If not 0, decide the ops in a random order."] = 0,
    analysis_heuristic: Annotated[Heuristic, "The order in which ops get to be in place."] = "bottom-up",
    buffer_alignment: Annotated[int, "The alignment of new buffers in bytes, or 0 for none."] = 64,
    bufferize_function_boundaries: Annotated[bool, "Also convert arguments, results and calls."] = False,
    check_parallel_regions: Annotated[bool, "Has no effect: parallel regions are always checked."] = True,
    copy_before_write: Annotated[bool, "Skip the analysis, and give each write a new buffer."] = False,
    dialect_filter: Annotated[tuple[str, ...], "Bufferize only the ops of these dialects."] = (),
    function_boundary_type_conversion: Annotated[Layouts, "The layouts in signatures."] = "infer-layout-map",
    must_infer_memory_space: Annotated[bool, "Fail where a memory space would be the default."] = False,
    no_analysis_func_filter: Annotated[tuple[str, ...], "Functions that copy before each write."] = (),
    test_analysis_only: Annotated[bool, "Only note on each op which operands are in place."] = False,
    unknown_type_conversion: Annotated[Layouts, "The layouts of tensors that stay."] = "fully-dynamic-layout-map",
    use_encoding_for_memory_space: Annotated[bool, "Take a tensor's encoding as its memory space."] = False,
) -> None:
    if must_infer_memory_space and use_encoding_for_memory_space:
        raise UsageError("'must-infer-memory-space' and 'use-encoding-for-memory-space' exclude each other")
    if unknown_type_conversion == "infer-layout-map":
        raise UsageError("'unknown-type-conversion' can't be 'infer-layout-map', since there is nothing to infer from")
    if buffer_alignment < 0 or buffer_alignment.bit_count() > 1 or buffer_alignment >= 2**63:
        raise UsageError(f"'buffer-alignment' must be 0 or a power of two, not {buffer_alignment}")
    options = Options(
        function_boundaries=bufferize_function_boundaries,
        boundary_layouts=function_boundary_type_conversion,
        unknown_layouts=unknown_type_conversion,
        allow_unknown_ops=allow_unknown_ops,
        allow_allocations_from_loops=allow_return_allocs_from_loops,
        dialects=dialect_filter,
        copy_before_write=copy_before_write,
        default_space="error" if must_infer_memory_space else "encoding" if use_encoding_for_memory_space else "none",
        alignment=buffer_alignment or None,
        heuristic=analysis_heuristic,
        seed=analysis_fuzzer_seed,
    )
    bufferize(op, options, no_analysis_func_filter, annotate_only=test_analysis_only)
