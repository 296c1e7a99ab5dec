// RUN: pyopt %s --split-input-file --convert-gpu-to-spirv --verify-diagnostics

gpu.module @m {
  // expected-error @below {{failed to legalize operation 'gpu.func'}}
  // expected-note @below {{it needs a workgroup size}}
  gpu.func @k() kernel {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @below {{failed to legalize operation 'gpu.func'}}
  // expected-note @below {{give different workgroup sizes}}
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>,
      spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>} {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @below {{failed to legalize operation 'gpu.func'}}
  // expected-note @below {{Vulkan has no arithmetic on 'bf16'}}
  gpu.func @k(%a: memref<4xbf16>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @below {{failed to legalize operation 'gpu.func'}}
  // expected-note @below {{Vulkan pads vectors of three lanes}}
  gpu.func @k(%a: memref<4xvector<3xf32>>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @m {
  // expected-error @below {{failed to legalize operation 'gpu.func'}}
  // expected-note @below {{a kernel takes scalars and buffers in global memory}}
  gpu.func @k(%a: vector<4xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}

// -----

gpu.module @m attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.func @k(%a: f32) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @below {{failed to legalize operation 'arith.truncf'}}
    // expected-note @below {{the target lacks Float16}}
    %0 = arith.truncf %a : f32 to f16
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%a: f64) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @below {{failed to legalize operation 'math.sin'}}
    // expected-note @below {{it is no function of GLSL with the flags afn, nnan and ninf}}
    // expected-note @below {{its formula is for scalars and vectors of f16, bf16, f32}}
    %0 = math.sin %a : f64
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k() kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @below {{failed to legalize operation 'memref.alloc'}}
    // expected-note @below {{only workgroup and private memory}}
    %0 = memref.alloc() : memref<4xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%c: i1, %a: memref<4xf32>, %b: memref<4xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @below {{failed to legalize operation 'arith.select'}}
    // expected-note @below {{can't choose between buffers}}
    %0 = arith.select %c, %a, %b : memref<4xf32>
    gpu.return
  }
}

// -----

gpu.module @m {
  gpu.func @k(%a: memref<4xf32>, %b: memref<4xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    // expected-error @below {{failed to legalize operation 'memref.copy'}}
    memref.copy %a, %b : memref<4xf32> to memref<4xf32>
    gpu.return
  }
}

// -----

// expected-error @below {{the name @__spv__m is taken}}
gpu.module @m {}
spirv.module @__spv__m Logical GLSL450 {}
