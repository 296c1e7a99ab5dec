// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --upgrade | FileCheck %s --check-prefix=NEW

// CHECK: %[[M:.+]] = bufferization.to_memref %{{.+}} read_only : memref<4xf32>
// CHECK: bufferization.to_tensor %[[M]] restrict writable : memref<4xf32>{{$}}
// NEW: %[[M:.+]] = bufferization.to_buffer %{{.+}} read_only : tensor<4xf32> to memref<4xf32>
// NEW: bufferization.to_tensor %[[M]] restrict writable : memref<4xf32> to tensor<4xf32>
func.func @one_type_shown(%t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = bufferization.to_memref %t read_only : memref<4xf32>
  %1 = bufferization.to_tensor %0 restrict writable : memref<4xf32>
  return %1 : tensor<4xf32>
}
