// RUN: pyopt %s --split-input-file --convert-gpu-to-spirv | FileCheck %s

// CHECK-LABEL: spirv.func @flags_select_the_drivers_function
//       CHECK:   %[[Y:.+]] = spirv.GL.Exp %arg0
//       CHECK:   spirv.Store "StorageBuffer" %{{.+}}, %[[Y]]
gpu.module @m {
  gpu.func @flags_select_the_drivers_function(%x: f32, %out: memref<f32>) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %y = math.exp %x fastmath<afn,nnan,ninf> : f32
    memref.store %y, %out[] : memref<f32>
    gpu.return
  }
}

// -----

// The target has no i64 for the bits of an f64.
// CHECK-LABEL: spirv.func @without_integers
//       CHECK:   %[[Y:.+]] = spirv.GL.Floor %arg0
//       CHECK:   spirv.Store "StorageBuffer" %{{.+}}, %[[Y]]
gpu.module @m attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float64], []>, #spirv.resource_limits<>>
} {
  gpu.func @without_integers(%x: f64, %out: memref<f64>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %y = math.floor %x : f64
    memref.store %y, %out[] : memref<f64>
    gpu.return
  }
}
