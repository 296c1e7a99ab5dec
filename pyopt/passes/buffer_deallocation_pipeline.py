"""Frees all buffers that the functions of a bufferized module allocate and don't return.

    %m = memref.alloc() : memref<4xf32>
    ...
    return

becomes

    %m = memref.alloc() : memref<4xf32>
    ...
    memref.dealloc %m : memref<4xf32>
    return

`--dump-pass-pipeline` prints the passes. They may leave `bufferization.clone` in front of a return, which
`--convert-bufferization-to-memref` lowers.
"""

from pyopt.passes.ownership_based_buffer_deallocation import DynamicOwnership
from pyopt.rewrite.composites import Stage, define_pipeline, stage


@define_pipeline
def buffer_deallocation_pipeline(*, private_function_dynamic_ownership: DynamicOwnership = False) -> list[Stage]:
    return [
        stage("expand-realloc", emit_deallocs=False),
        stage("canonicalize"),
        stage(
            "ownership-based-buffer-deallocation", private_function_dynamic_ownership=private_function_dynamic_ownership
        ),
        stage("canonicalize"),
        stage("buffer-deallocation-simplification"),
        stage("bufferization-lower-deallocations"),
        stage("cse"),
        stage("canonicalize"),
    ]
