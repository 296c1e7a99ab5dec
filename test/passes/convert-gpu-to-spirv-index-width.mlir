// RUN: pyopt %s --split-input-file --convert-gpu-to-spirv --verify-diagnostics | FileCheck %s

// The bounds show that the operands of the division fit.
// CHECK-LABEL: spirv.module @__spv__small
//       CHECK:   spirv.UDiv {{.*}} : i32
gpu.module @small {
  gpu.func @small(%out: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %large = arith.constant 1000000007 : index
    %r = arith.divui %id, %large : index
    %narrow = arith.index_cast %r : index to i32
    memref.store %narrow, %out[%id] : memref<8xi32>
    gpu.return
  }
}

// -----

// The product overflows 32 bits, but only its low half is used.
// CHECK-LABEL: spirv.module @__spv__low_half
//       CHECK:   spirv.IMul {{.*}} : i32
gpu.module @low_half {
  gpu.func @low_half(%out: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %large = arith.constant 1000000007 : index
    %r = arith.muli %id, %large : index
    %narrow = arith.index_cast %r : index to i32
    memref.store %narrow, %out[%id] : memref<8xi32>
    gpu.return
  }
}

// -----

// A division sees all of the product.
// CHECK-LABEL: spirv.module @__spv__whole
//       CHECK:   spirv.UDiv {{.*}} : i64
gpu.module @whole {
  gpu.func @whole(%out: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %large = arith.constant 1000000007 : index
    %product = arith.muli %id, %large : index
    %r = arith.divui %product, %large : index
    %narrow = arith.index_cast %r : index to i32
    memref.store %narrow, %out[%id] : memref<8xi32>
    gpu.return
  }
}

// -----

// Without a sign, a negative index is a number of 64 bits.
// CHECK-LABEL: spirv.module @__spv__negative
//       CHECK:   spirv.UDiv {{.*}} : i64
gpu.module @negative {
  gpu.func @negative(%out: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %large = arith.constant 1000000007 : index
    %below = arith.subi %id, %large : index
    %r = arith.divui %below, %large : index
    %narrow = arith.index_cast %r : index to i32
    memref.store %narrow, %out[%id] : memref<8xi32>
    gpu.return
  }
}

// -----

// A target without 64 bits can't run that.
gpu.module @no_long_integers attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  gpu.func @no_long_integers(%out: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %id = gpu.thread_id x
    %large = arith.constant 1000000007 : index
    %product = arith.muli %id, %large : index
    // expected-error @below {{may need an index of 64 bits, and the target lacks}}
    %r = arith.divui %product, %large : index
    %narrow = arith.index_cast %r : index to i32
    memref.store %narrow, %out[%id] : memref<8xi32>
    gpu.return
  }
}
