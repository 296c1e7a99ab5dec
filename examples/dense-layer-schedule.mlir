// Makes one GPU kernel of a fill, a matmul and the elementwise op behind it. See docs/transform-tutorial.md.
!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !op) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %module : (!op) -> !op
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %module : (!op) -> !op
    %relu = transform.structured.match ops{["linalg.generic"]} in %module : (!op) -> !op

    // A block computes 8 by 8 results.
    %block_relu, %blocks = transform.structured.tile_using_forall %relu tile_sizes [8, 8]
        (mapping = [#gpu.block<y>, #gpu.block<x>]) : (!op) -> (!op, !op)
    %producers = transform.merge_handles %matmul, %fill : !op
    %block_producers, %_0 = transform.structured.fuse_into_containing_op %producers into %blocks
        : (!op, !op) -> (!op, !op)

    // A thread computes 4 by 4 of those.
    %thread_relu, %threads = transform.structured.tile_using_forall %block_relu tile_sizes [4, 4]
        (mapping = [#gpu.thread<y>, #gpu.thread<x>]) : (!op) -> (!op, !op)
    %thread_producers, %_1 = transform.structured.fuse_into_containing_op %block_producers into %threads
        : (!op, !op) -> (!op, !op)

    // It goes along the sum 4 terms at a time.
    %thread_matmul, %thread_fill = transform.split_handle %thread_producers : (!op) -> (!op, !op)
    %step, %sum_loop = transform.structured.tile_using_for %thread_matmul tile_sizes [0, 0, 4] : (!op) -> (!op, !op)

    // Its tiles become vectors, and the sums stay in one of those through the loop.
    %function = transform.structured.match ops{["func.func"]} in %module : (!op) -> !op
    %vectors = transform.structured.vectorize_children_and_apply_patterns %function : (!op) -> !op
    %loop = transform.structured.match ops{["scf.for"]} in %vectors : (!op) -> !op
    transform.include @clean failures(propagate) (%vectors) : (!op) -> ()
    transform.loop.hoist_loop_invariant_subsets %loop : !op
    transform.include @clean failures(propagate) (%vectors) : (!op) -> ()

    // Tensors become buffers, and the two parallel loops a launch.
    %buffers = transform.bufferization.one_shot_bufferize layout{IdentityLayoutMap} %module
        {bufferize_function_boundaries = true} : (!op) -> !op
    %host = transform.structured.match ops{["func.func"]} in %buffers : (!op) -> !op
    transform.include @clean failures(propagate) (%host) : (!op) -> ()
    %launch = transform.gpu.map_forall_to_blocks %host generate_gpu_launch : (!op) -> !op
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [2, 2, 1] : (!op) -> !op
    transform.yield
  }

  transform.named_sequence @clean(%function: !op {transform.readonly}) {
    transform.apply_patterns to %function {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    transform.yield
  }
}
