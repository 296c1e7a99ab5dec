// RUN: pyopt %s --outline-dispatches --merge-equal-kernels | FileCheck %s

// The last op takes its buffers in another order, so it is another kernel.
//     CHECK: func.func @layers(%[[A:[^:]+]]: memref<4xf32>{{[^,]*}}, %[[B:[^:]+]]: memref<4xf32>
//     CHECK:   gpu.launch_func @layers_0::@layers_0 {{.*}} args(%[[A]] : memref<4xf32>, %[[B]] :
//     CHECK:   gpu.launch_func @layers_0::@layers_0 {{.*}} args(%[[B]] : memref<4xf32>, %[[A]] :
//     CHECK:   gpu.launch_func @layers_2::@layers_2
//     CHECK: gpu.module @layers_0
// CHECK-NOT: gpu.module @layers_1
//     CHECK: gpu.module @layers_2
func.func @layers(%a: memref<4xf32>, %b: memref<4xf32>) {
  linalg.sub ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%b : memref<4xf32>)
  linalg.sub ins(%b, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  linalg.sub ins(%a, %b : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
