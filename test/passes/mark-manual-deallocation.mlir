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

// The program's own memrefs don't keep its tensors from being freed.
//       CHECK: func.func private @lend() {{.*}}pyopt.manual_results
// FREED-LABEL: func.func @mixes
//       FREED:   %[[LENT:.+]] = call @lend
//       FREED:   %[[OWN:.+]] = memref.alloc() {bufferization.manual_deallocation}
//       FREED:   %[[TENSOR:.+]] = call @only_tensors
//       FREED:   memref.dealloc %[[OWN]]
//   FREED-NOT:   memref.dealloc
//       FREED:   %[[BASE:[a-z_]+]], {{.*}} = memref.extract_strided_metadata %[[TENSOR]]
//       FREED:   memref.dealloc %[[BASE]]
//   FREED-NOT:   bufferization.clone
//       FREED:   return %[[LENT]]
func.func private @lend() -> memref<2xf32>
func.func @mixes(%x: f32) -> memref<2xf32> {
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %lent = call @lend() : () -> memref<2xf32>
  %own = memref.alloc(%c2) : memref<?xf32>
  %tensor = call @only_tensors(%x) : (f32) -> tensor<2xf32>
  %first = tensor.extract %tensor[%c0] : tensor<2xf32>
  memref.store %first, %own[%c0] : memref<?xf32>
  memref.copy %own, %lent : memref<?xf32> to memref<2xf32>
  memref.dealloc %own : memref<?xf32>
  return %lent : memref<2xf32>
}
