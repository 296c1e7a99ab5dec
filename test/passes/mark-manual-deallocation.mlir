// RUN: pyopt %s --mark-manual-deallocation | FileCheck %s
// RUN: pyopt %s --mark-manual-deallocation --one-shot-bufferize=bufferize-function-boundaries \
// RUN:   --buffer-deallocation-pipeline | FileCheck %s --check-prefix=FREED

// CHECK: func.func @only_tensors({{.*}}) -> tensor<2xf32> {
func.func @only_tensors(%x: f32) -> tensor<2xf32> {
  %0 = tensor.splat %x : tensor<2xf32>
  return %0 : tensor<2xf32>
}

//       CHECK: func.func @frees({{.*}}) attributes {pyopt.manual_deallocation}
// FREED-LABEL: func.func @frees
//  FREED-NEXT:   memref.dealloc
func.func @frees(%t: tensor<2xf32>) {
  bufferization.dealloc_tensor %t : tensor<2xf32>
  return
}

// It would free the tensor a second time.
//       CHECK: func.func @hands_over({{.*}}) attributes {pyopt.manual_deallocation}
// FREED-LABEL: func.func @hands_over
//   FREED-NOT:   memref.dealloc
//       FREED:   return
func.func @hands_over(%x: f32) {
  %0 = call @only_tensors(%x) : (f32) -> tensor<2xf32>
  call @frees(%0) : (tensor<2xf32>) -> ()
  return
}

// No tensor passes between it and the marked function.
//       CHECK: func.func @just_calls(%{{.*}}: f32) {
// FREED-LABEL: func.func @just_calls
//       FREED:   memref.dealloc
func.func @just_calls(%x: f32) {
  %0 = call @only_tensors(%x) : (f32) -> tensor<2xf32>
  call @hands_over(%x) : (f32) -> ()
  return
}

// CHECK: func.func @borrows() attributes {pyopt.manual_deallocation}
func.func private @lend() -> memref<2xf32>
func.func @borrows() {
  %0 = call @lend() : () -> memref<2xf32>
  return
}
