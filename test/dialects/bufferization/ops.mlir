// RUN: pyopt %s --split-input-file --verify-diagnostics | pyopt --split-input-file | FileCheck %s

// CHECK-LABEL: func @round_trip
//       CHECK:   bufferization.alloc_tensor(%{{.+}}) size_hint=%{{.+}} {memory_space = 1 : i64} : tensor<?xf32>
//       CHECK:   bufferization.alloc_tensor() copy(%{{.+}}) : tensor<?xf32>
//       CHECK:   bufferization.materialize_in_destination %{{.+}} in restrict writable %{{.+}} : (tensor<?xf32>, memref<?xf32>) -> ()
//       CHECK:   bufferization.dealloc_tensor %{{.+}} : tensor<?xf32>
//       CHECK:   bufferization.to_tensor %{{.+}} : memref<?xf32> to tensor<?xf32, 3 : i64>
//       CHECK:   bufferization.dealloc (%{{.+}} : memref<?xf32>) if (%{{.+}}) retain (%{{.+}} : memref<?xf32>)
func.func @round_trip(%n: index, %m: memref<?xf32>, %c: i1) -> i1 {
  %0 = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?xf32>
  %1 = bufferization.alloc_tensor() copy(%0) : tensor<?xf32>
  bufferization.materialize_in_destination %1 in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.dealloc_tensor %1 : tensor<?xf32>
  %2 = bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32, 3>
  %3 = bufferization.dealloc (%m : memref<?xf32>) if (%c) retain (%m : memref<?xf32>)
  return %3 : i1
}

// -----

func.func @missing_size() {
  // expected-error @+1 {{expected 1 dynamic size for 'tensor<?xf32>'}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @buffer_is_not_writable(%t: tensor<2xf32>, %m: memref<2xf32>) {
  // expected-error @+1 {{expected 'writable' if and only if the destination is a memref}}
  bufferization.materialize_in_destination %t in %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

// -----

func.func @too_many_conditions(%m: memref<2xf32>, %c: i1) {
  // expected-error @+1 {{expected a condition for each memref}}
  bufferization.dealloc (%m : memref<2xf32>) if (%c, %c)
  return
}
