// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm=index-bitwidth=32 --verify-diagnostics

// The shapes of B and C count, and not only that of A.
gpu.module @m {
  func @narrow_b_and_c(%a: !gpu.mma_matrix<16x16xf16, "AOp">, %b: !gpu.mma_matrix<16x8xf16, "BOp">, %c: !gpu.mma_matrix<16x8xf16, "COp">) -> !gpu.mma_matrix<16x8xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_compute' that was explicitly marked illegal}}
    // expected-note @+1 {{"COp" must be one of}}
    %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x8xf16, "BOp"> -> !gpu.mma_matrix<16x8xf16, "COp">
    return %0 : !gpu.mma_matrix<16x8xf16, "COp">
  }
}

// -----

gpu.module @m {
  func @later_shape(%a: !gpu.mma_matrix<32x16xf16, "AOp">, %b: !gpu.mma_matrix<16x8xf16, "BOp">, %c: !gpu.mma_matrix<32x8xf16, "COp">) -> !gpu.mma_matrix<32x8xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_compute' that was explicitly marked illegal}}
    // expected-note @+1 {{the WMMA ops of 2021 multiply only 16x16 matrices of f16, into f16 or f32; today's, which --edition=22 selects, have no such limit}}
    %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<32x16xf16, "AOp">, !gpu.mma_matrix<16x8xf16, "BOp"> -> !gpu.mma_matrix<32x8xf16, "COp">
    return %0 : !gpu.mma_matrix<32x8xf16, "COp">
  }
}

// -----

gpu.module @m {
  func @transposed(%m: memref<16x16xf16>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{take only row-major matrices}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    return %0 : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}

// -----

gpu.module @m {
  func @three_dimensions(%m: memref<2x16x16xf16>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{need a memref of two dimensions}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i, %i] {leadDimension = 16 : index} : memref<2x16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    return %0 : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}
