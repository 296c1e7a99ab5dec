// RUN: pyopt %s --split-input-file --tile-to-workgroups --verify-diagnostics

gpu.module @dynamic {
  gpu.func @fill(%value: f32, %out: memref<?xf32>) kernel {
    // expected-error @+1 {{needs static shapes for default tile sizes}}
    linalg.fill ins(%value : f32) outs(%out : memref<?xf32>)
    gpu.return
  }
}

// -----

gpu.module @other_op {
  gpu.func @insert(%part: tensor<2xf32>, %whole: tensor<4xf32>) kernel {
    // expected-error @+1 {{has no default tile sizes}}
    %new = tensor.insert_slice %part into %whole[0] [2] [1] : tensor<2xf32> into tensor<4xf32>
    gpu.return
  }
}
