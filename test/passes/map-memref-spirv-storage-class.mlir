// RUN: pyopt %s --split-input-file --verify-diagnostics --map-memref-spirv-storage-class | FileCheck %s

// CHECK-LABEL: func @vulkan
//  CHECK-SAME:   memref<4xf32, #spirv.storage_class<StorageBuffer>>
//  CHECK-SAME:   memref<?xf32, #spirv.storage_class<Workgroup>>
//  CHECK-SAME:   memref<*xf32, #spirv.storage_class<Workgroup>>
//       CHECK:   memref.load %{{.+}} : memref<4xf32, #spirv.storage_class<StorageBuffer>>
func.func @vulkan(%a: memref<4xf32>, %b: memref<?xf32, 3>, %c: memref<*xf32, #gpu.address_space<workgroup>>, %i: index) {
  %x = memref.load %a[%i] : memref<4xf32>
  return
}

// -----

// CHECK: func @opencl(%{{.+}}: memref<4xf32, #spirv.storage_class<CrossWorkgroup>>)
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func @opencl(%a: memref<4xf32>) {
    return
  }
}

// -----

// expected-error @below {{whose memory space is no storage class of vulkan}}
func.func private @unknown(memref<4xf32, 99>)
