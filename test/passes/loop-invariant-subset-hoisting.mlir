// RUN: pyopt %s --loop-invariant-subset-hoisting | FileCheck %s

// CHECK-LABEL: func.func @out_of_both_loops
//       CHECK:   %[[FIRST:.+]] = vector.transfer_read %arg0[%c4]
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} iter_args(%{{.*}} = %[[FIRST]]) -> (vector<4xf32>)
//  CHECK-NEXT:     scf.for {{.*}} -> (vector<4xf32>)
//  CHECK-NEXT:       arith.addf
//       CHECK:   %[[R:.+]] = vector.transfer_write %[[LAST]], %arg0[%c4]
//  CHECK-NEXT:   return %[[R]]
func.func @out_of_both_loops(%t: tensor<8xf32>, %x: f32, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%a = %t) -> tensor<8xf32> {
    %s = scf.for %j = %c0 to %n step %c4 iter_args(%b = %a) -> tensor<8xf32> {
      %v = vector.transfer_read %b[%c4], %x {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
      %w = arith.addf %v, %v : vector<4xf32>
      %c = vector.transfer_write %w, %b[%c4] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
      scf.yield %c : tensor<8xf32>
    }
    scf.yield %s : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// The first slice is hoisted. The second overlaps another read, and stays.
// CHECK-LABEL: func.func @one_of_two
//       CHECK:   tensor.extract_slice %arg0[0] [2]
//  CHECK-NEXT:   scf.for
//  CHECK-NEXT:     tensor.extract_slice %{{.*}}[4] [2]
//  CHECK-NEXT:     tensor.extract_slice %{{.*}}[5] [2]
//       CHECK:     tensor.insert_slice %{{.*}}[4] [2]
//       CHECK:   tensor.insert_slice %{{.*}}[0] [2]
func.func @one_of_two(%t: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<8xf32> {
    %0 = tensor.extract_slice %a[0] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %1 = tensor.extract_slice %a[4] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %2 = tensor.extract_slice %a[5] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %3 = arith.addf %0, %1 : tensor<2xf32>
    %b = tensor.insert_slice %3 into %a[0] [2] [1] : tensor<2xf32> into tensor<8xf32>
    %c = tensor.insert_slice %2 into %b[4] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %c : tensor<8xf32>
  }
  return %r : tensor<8xf32>
}

// Without trips, the slice may lie outside the tensor.
// CHECK-LABEL: func.func @may_not_run
//       CHECK:   scf.for
//  CHECK-NEXT:     tensor.extract_slice
func.func @may_not_run(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<?xf32> {
    %0 = tensor.extract_slice %a[0] [2] [1] : tensor<?xf32> to tensor<2xf32>
    %1 = arith.negf %0 : tensor<2xf32>
    %b = tensor.insert_slice %1 into %a[0] [2] [1] : tensor<2xf32> into tensor<?xf32>
    scf.yield %b : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
