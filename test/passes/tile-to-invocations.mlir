// RUN: pyopt %s --split-input-file --tile-to-invocations --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @vectors(
//   CHECK-DAG:   %[[X:.+]] = gpu.thread_id x
//   CHECK-DAG:   %[[FIRST:.+]] = affine.apply #{{.+}}()[%[[X]]]
//       CHECK:   scf.for %[[I:.+]] = %[[FIRST]] to
//       CHECK:     %[[PART:.+]] = memref.subview %{{.+}}[%[[I]]] [4] [1]
//       CHECK:     linalg.fill {__internal_linalg_transform__ = "vectorize"} ins(%{{.+}} : f32) outs(%[[PART]] :
//   CHECK-NOT:   gpu.barrier
func.func @vectors(%value: f32, %out: memref<16xf32>) {
  linalg.fill {pyopt.invocation_loops = array<i64: 0>, pyopt.invocation_tile = array<i64: 4>}
      ins(%value : f32) outs(%out : memref<16xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @single_results_in_workgroup_memory(
//   CHECK-NOT:   linalg.fill
//       CHECK:   memref.store
//       CHECK:   gpu.barrier
//  CHECK-NEXT:   return
func.func @single_results_in_workgroup_memory(%value: f32, %out: memref<16xf32, 3>) {
  linalg.fill {pyopt.invocation_loops = array<i64: 0>, pyopt.invocation_tile = array<i64: 1>}
      ins(%value : f32) outs(%out : memref<16xf32, 3>)
  return
}

// -----

// The last tile of 16 has 8 elements, so each tile of 4 is whole.
// CHECK-LABEL: func.func @whole_tiles_of_a_partial_one(
//       CHECK:   affine.min
//   CHECK-NOT:   affine.min
//       CHECK:   linalg.fill
func.func @whole_tiles_of_a_partial_one(%value: f32, %out: memref<24xf32>) {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %c24 = arith.constant 24 : index
  scf.for %i = %c0 to %c24 step %c16 {
    %size = affine.min affine_map<(i) -> (16, 24 - i)>(%i)
    %part = memref.subview %out[%i] [%size] [1] : memref<24xf32> to memref<?xf32, strided<[1], offset: ?>>
    linalg.fill {pyopt.invocation_loops = array<i64: 0>, pyopt.invocation_tile = array<i64: 4>}
        ins(%value : f32) outs(%part : memref<?xf32, strided<[1], offset: ?>>)
  }
  return
}

// -----

func.func @no_loops(%value: f32, %out: memref<16xf32>) {
  // expected-error @+1 {{needs an array of integers as its 'pyopt.invocation_loops'}}
  linalg.fill {pyopt.invocation_tile = array<i64: 4>} ins(%value : f32) outs(%out : memref<16xf32>)
  return
}

// -----

func.func @shared_reduction(%a: memref<8xf32>, %sum: memref<f32>) {
  // expected-error @+1 {{with up to three tiled parallel loops in order}}
  linalg.dot {pyopt.invocation_loops = array<i64: 0>, pyopt.invocation_tile = array<i64: 4>}
      ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%sum : memref<f32>)
  return
}
