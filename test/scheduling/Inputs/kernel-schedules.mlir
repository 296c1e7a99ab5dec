!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  // A block for each 2 rows and a thread for each row, with no vectors.
  transform.named_sequence @__transform_main(%module: !op) {
    %last = transform.structured.match interface{LinalgOp} in %module : (!op) -> !op
    %rows, %blocks = transform.structured.tile_using_forall %last tile_sizes [2] (mapping = [#gpu.block<x>])
        : (!op) -> (!op, !op)
    %row, %threads = transform.structured.tile_using_forall %rows num_threads [2] (mapping = [#gpu.thread<x>])
        : (!op) -> (!op, !op)
    %buffers = transform.bufferization.one_shot_bufferize %module : (!op) -> !op
    %host = transform.structured.match ops{["func.func"]} in %buffers : (!op) -> !op
    transform.apply_patterns to %host {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    %launch = transform.gpu.map_forall_to_blocks %host generate_gpu_launch : (!op) -> !op
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [2, 1, 1] : (!op) -> !op
    transform.yield
  }

  // The right factor is copied to workgroup memory.
  transform.named_sequence @staged_1(%module: !op) {
    %buffers = transform.bufferization.one_shot_bufferize %module : (!op) -> !op
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %buffers : (!op) -> !op
    %rows, %blocks = transform.structured.tile_using_forall %matmul tile_sizes [1] (mapping = [#gpu.block<x>])
        : (!op) -> (!op, !op)
    %staged = transform.structured.promote %rows
        {operands_to_promote = [1], mapping = [#gpu.memory_space<workgroup>]} : (!op) -> !op
    %one, %threads = transform.structured.tile_using_forall %staged num_threads [0, 2] (mapping = [#gpu.thread<x>])
        : (!op) -> (!op, !op)
    %launch = transform.gpu.map_forall_to_blocks %buffers generate_gpu_launch : (!op) -> !op
    %kernel = transform.gpu.map_nested_forall_to_threads %launch block_dims = [2, 1, 1] : (!op) -> !op
    transform.yield
  }

  transform.named_sequence @idle_0(%module: !op {transform.readonly}) {
    transform.yield
  }

  transform.named_sequence @serial_0(%module: !op {transform.consumed}) {
    %buffers = transform.bufferization.one_shot_bufferize %module : (!op) -> !op
    transform.yield
  }
}
