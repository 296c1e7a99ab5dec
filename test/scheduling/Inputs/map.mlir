!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %launch = transform.gpu.map_forall_to_blocks %root generate_gpu_launch : (!op) -> !op
    transform.gpu.map_nested_forall_to_threads %launch block_dims = [8, 2, 1] warp_size = 4 : (!op) -> !op
    transform.yield
  }
}
