// RUN: pyopt %s --convert-gpu-to-spirv --check-semantics=strict | FileCheck %s

// The formula's last digit differs from the C library's, which a lowering is free to do.
// CHECK: spirv.func @k
// CHECK-NOT: spirv.GL.Exp
gpu.module @m {
  gpu.func @k(%x: f32, %out: memref<f32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %y = math.exp %x : f32
    memref.store %y, %out[] : memref<f32>
    gpu.return
  }
}
