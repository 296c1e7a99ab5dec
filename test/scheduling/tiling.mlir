// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip --transform-interpreter --cse | FileCheck %s

!op = !transform.any_op
!t = tensor<6x4xf32>

// Both producers move into the loop. The exponential is also returned, so the loop puts it together.
// CHECK-LABEL: func.func @fuse_into
//  CHECK-NEXT:   %[[R:.+]]:2 = scf.forall (%{{.*}}) in (3) shared_outs(%[[OUT:.+]] = %arg1, %[[EXP:.+]] = %arg0)
//       CHECK:     linalg.abs
//       CHECK:     %[[TILE:.+]] = linalg.exp {{.*}} -> tensor<2x4xf32>
//       CHECK:     linalg.negf ins(%[[TILE]]
//       CHECK:     tensor.parallel_insert_slice %[[TILE]] into %[[EXP]]
//       CHECK:   } {mapping = [#gpu.block<x>]}
//       CHECK:   return %[[R]]#0, %[[R]]#1
func.func @fuse_into(%a: !t, %b: !t) -> (!t, !t) {
  %0 = linalg.abs ins(%a : !t) outs(%a : !t) -> !t
  %1 = linalg.exp ins(%0 : !t) outs(%a : !t) -> !t
  %2 = linalg.negf ins(%1 : !t) outs(%b : !t) -> !t
  return %2, %1 : !t, !t
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %producers = transform.structured.match ops{["linalg.abs", "linalg.exp"]} in %root : (!op) -> !op
    %last = transform.structured.match ops{["linalg.negf"]} in %root : (!op) -> !op
    %size = transform.param.constant 2 -> !transform.any_param
    %tiled, %loop = transform.structured.tile_using_forall %last tile_sizes *(%size) (mapping = [#gpu.block<x>])
        : (!op, !transform.any_param) -> (!op, !op)
    transform.structured.fuse_into_containing_op %producers into %loop : (!op, !op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
!size = !transform.param<i64>

// 13 rows are three tiles of 3 and one of 4.
// CHECK-LABEL: func.func @no_partial_tiles
//       CHECK:   scf.for %{{.*}} = %c0 to %c9 step %c3
//       CHECK:     linalg.fill {{.*}} memref<3xf32
//       CHECK:   scf.for %{{.*}} = %c0 to %c4 step %c4
//       CHECK:     linalg.fill {{.*}} memref<4xf32
func.func @no_partial_tiles(%a: memref<13xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%a : memref<13xf32>)
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %fill = transform.structured.match interface{TilingInterface} in %root : (!op) -> !op
    %low, %high, %point = transform.structured.multitile_sizes %fill {dimension = 0, target_size = 4} : (!op) -> !size
    %parts = transform.structured.split %fill after %point {dimension = 0} : !op, !size
    %sizes = transform.merge_handles %low, %high : !size
    transform.structured.tile_using_for %parts tile_sizes [%sizes] : (!op, !size) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op

// CHECK-LABEL: func.func @falling_sizes
//       CHECK:   linalg.fill {{.*}} tensor<12xf32>
//       CHECK:   linalg.fill {{.*}} tensor<4xf32>
//       CHECK:   linalg.fill {{.*}} tensor<1xf32>
func.func @falling_sizes(%a: tensor<17xf32>, %x: f32) -> tensor<17xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%a : tensor<17xf32>) -> tensor<17xf32>
  return %0 : tensor<17xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %fill = transform.structured.match ops{["linalg.fill"]} in %root : (!op) -> !op
    %sizes, %chunks = transform.structured.continuous_tile_sizes %fill {dimension = 0, target_size = 6} : (!op) -> !op
    transform.structured.split %fill after %chunks {dimension = 0, multiway} : !op, !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

// CHECK-LABEL: func.func @copy
//       CHECK:   scf.forall (%{{.*}}, %{{.*}}) in (4, 2)
//       CHECK:     linalg.copy {{.*}} -> tensor<2x4xf32>
//       CHECK:   {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
func.func @copy(%a: tensor<8x8xf32>, %b: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %0 = linalg.copy ins(%a : tensor<8x8xf32>) outs(%b : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %0 : tensor<8x8xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!op) -> !op
    transform.structured.gpu.map_copy_to_threads %copy total_num_threads = 8 desired_bit_alignment = 128
        : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
!t = tensor<4x4xf32>

// The first alternative would race, so the second is taken.
// CHECK-LABEL: func.func @reduction
//       CHECK:   linalg.fill {{.*}} -> tensor<4x4x2xf32>
//       CHECK:   scf.forall
//       CHECK:   linalg.reduce
func.func @reduction(%a: !t) -> !t {
  %0 = linalg.matmul ins(%a, %a : !t, !t) outs(%a : !t) -> !t
  return %0 : !t
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.alternatives %function : !op {
    ^bb0(%f: !op):
      %matmul = transform.structured.match ops{["linalg.matmul"]} in %f : (!op) -> !op
      transform.structured.tile_using_forall %matmul num_threads [0, 0, 2] : (!op) -> (!op, !op)
    }, {
    ^bb0(%f: !op):
      %matmul = transform.structured.match ops{["linalg.matmul"]} in %f : (!op) -> !op
      transform.structured.tile_reduction_using_forall %matmul by num_threads = [0, 0, 2] : (!op) -> (!op, !op, !op, !op)
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op
!t = tensor<4x4xf32>

func.func @softmax(%a: !t) -> !t {
  // expected-note @below {{in the payload}}
  %0 = linalg.softmax dimension(1) ins(%a : !t) outs(%a : !t) -> !t
  return %0 : !t
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root : (!op) -> !op
    %rows, %loop = transform.structured.tile_using_for %softmax tile_sizes [2] : (!op) -> (!op, !op)
    // expected-error @below {{can't be tiled along loop #1, which is a reduction}}
    transform.structured.tile_using_for %rows tile_sizes [0, 2] : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    // expected-error @below {{makes 2 loops, so it needs 3 results}}
    transform.structured.tile_using_for %root tile_sizes [2, 0, [4]] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
