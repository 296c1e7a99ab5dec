// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm --verify-diagnostics

gpu.module @m {
  gpu.func @unknown_shape(%m: memref<16x16xf16>, %i: index) -> !gpu.mma_matrix<4x4xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{"AOp" must be one of 16x16xf16, 16x16xsi8, 16x16xui8, 32x16xf16}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<4x4xf16, "AOp">
    gpu.return %0 : !gpu.mma_matrix<4x4xf16, "AOp">
  }
}

// -----

gpu.module @m {
  gpu.func @bytes_as_accumulator(%m: memref<16x16xi8>, %i: index) -> !gpu.mma_matrix<16x16xsi8, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{"COp" must be one of 16x16xf16, 16x16xf32, 16x16xi32}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xi8> -> !gpu.mma_matrix<16x16xsi8, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xsi8, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @too_few_indices(%m: memref<16x16xf16>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{it needs one index for each dimension of 'memref<16x16xf16>', but has 1}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}

// -----

gpu.module @m {
  gpu.func @vast_leading_dimension(%m: memref<16x16xf16>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{leadDimension must lie between 0 and 2147483647}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 2147483648 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}

// -----

gpu.module @m {
  gpu.func @local_memory(%m: memref<16x16xf16, 5>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{must be in generic (0), global (1) or workgroup (3) memory}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16, 5> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}

// -----

gpu.module @m {
  gpu.func @named_memory_space(%m: memref<16x16xf16, "fast">, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_load_matrix' that was explicitly marked illegal}}
    // expected-note @+1 {{must be a number or a #gpu.address_space}}
    %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16, "fast"> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}

// -----

gpu.module @m {
  gpu.func @mixed_signs(%a: !gpu.mma_matrix<16x16xsi8, "AOp">, %b: !gpu.mma_matrix<16x16xui8, "BOp">, %c: !gpu.mma_matrix<16x16xi32, "COp">) -> !gpu.mma_matrix<16x16xi32, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_compute' that was explicitly marked illegal}}
    // expected-note @+1 {{tensor cores can't multiply 16x16xsi8 by 16x16xui8 into 16x16xi32; as m x n x k, they multiply f16 into f16 at 16x16x16, 32x8x16, 8x32x16;}}
    %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xsi8, "AOp">, !gpu.mma_matrix<16x16xui8, "BOp"> -> !gpu.mma_matrix<16x16xi32, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xi32, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @shapes_of_two_variants(%a: !gpu.mma_matrix<32x16xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<32x16xf16, "COp">) -> !gpu.mma_matrix<32x16xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_compute' that was explicitly marked illegal}}
    // expected-note @+1 {{"COp" must be one of}}
    %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<32x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<32x16xf16, "COp">
    gpu.return %0 : !gpu.mma_matrix<32x16xf16, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @one_operand_for_two(%a: !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_elementwise' that was explicitly marked illegal}}
    // expected-note @+1 {{'addf' takes 2 operands of the result's type}}
    %0 = gpu.subgroup_mma_elementwise addf %a : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @operands_of_two_roles(%a: !gpu.mma_matrix<16x16xf16, "COp">, %b: !gpu.mma_matrix<16x16xf16, "AOp">) -> !gpu.mma_matrix<16x16xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_elementwise' that was explicitly marked illegal}}
    // expected-note @+1 {{'addf' takes 2 operands of the result's type}}
    %0 = gpu.subgroup_mma_elementwise addf %a, %b : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "AOp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @float_op_on_integers(%a: !gpu.mma_matrix<16x16xi32, "COp">) -> !gpu.mma_matrix<16x16xi32, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_elementwise' that was explicitly marked illegal}}
    // expected-note @+1 {{'negatef' takes matrices of floats}}
    %0 = gpu.subgroup_mma_elementwise negatef %a : (!gpu.mma_matrix<16x16xi32, "COp">) -> !gpu.mma_matrix<16x16xi32, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xi32, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @integer_op_on_floats(%a: !gpu.mma_matrix<16x16xf16, "COp">, %b: !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_elementwise' that was explicitly marked illegal}}
    // expected-note @+1 {{'addi' takes matrices of integers}}
    %0 = gpu.subgroup_mma_elementwise addi %a, %b : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "COp">
  }
}

// -----

gpu.module @m {
  gpu.func @extension_to_the_same_type(%a: !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp"> {
    // expected-error @+2 {{failed to legalize operation 'gpu.subgroup_mma_elementwise' that was explicitly marked illegal}}
    // expected-note @+1 {{'extf' takes one "COp" matrix of f16, and gives the same matrix of f32}}
    %0 = gpu.subgroup_mma_elementwise extf %a : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.return %0 : !gpu.mma_matrix<16x16xf16, "COp">
  }
}

// -----

gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{'tensor<4xf32>' has no counterpart in LLVM}}
  gpu.func @tensor_argument(%t: tensor<4xf32>) {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{vectors must have one dimension, of fixed size}}
  gpu.func @vector_of_two_dimensions(%v: vector<2x2xf32>) {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{a layout must consist of strides and an offset}}
  gpu.func @tiled_layout(%m: memref<8xf32, affine_map<(i) -> (i mod 4)>>) {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{must have static sizes and the default layout}}
  gpu.func @dynamic_attribution() workgroup(%m : memref<?xf32, 3>) {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @+2 {{failed to legalize operation 'gpu.func'}}
  // expected-note @+1 {{its 'llvm.align' of 12 is no power of two}}
  gpu.func @odd_alignment() workgroup(%shared : memref<4xf32, 3> {llvm.align = 12}) kernel {
    gpu.return
  }
}
