// RUN: pyopt %s --hoist-redundant-transfers | FileCheck %s

// CHECK-LABEL: func.func @transfers(
//       CHECK:   %[[FIRST:.+]] = vector.transfer_read
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[OLD:.+]] = %[[FIRST]])
//  CHECK-NEXT:     %[[NEW:.+]] = arith.negf %[[OLD]]
//  CHECK-NEXT:     scf.yield %[[NEW]]
//       CHECK:   vector.transfer_write %[[LAST]]
func.func @transfers(%sums: memref<6xf32>, %padding: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %old = vector.transfer_read %sums[%c0], %padding : memref<6xf32>, vector<4xf32>
    %new = arith.negf %old : vector<4xf32>
    vector.transfer_write %new, %sums[%c0] : vector<4xf32>, memref<6xf32>
  }
  return
}

// CHECK-LABEL: func.func @scalars_beside_another_element(
//       CHECK:   %[[FIRST:.+]] = memref.load
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} iter_args(%{{.+}} = %[[FIRST]])
//       CHECK:     memref.store %{{.+}}[%c1]
//       CHECK:   memref.store %[[LAST]], %{{.+}}[%c0]
func.func @scalars_beside_another_element(%sums: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %old = memref.load %sums[%c0] : memref<8xf32>
    %new = arith.negf %old : f32
    memref.store %new, %sums[%c0] : memref<8xf32>
    memref.store %new, %sums[%c1] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @overlapping_write(
//   CHECK-NOT:   iter_args
func.func @overlapping_write(%sums: memref<6xf32>, %padding: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %old = vector.transfer_read %sums[%c0], %padding : memref<6xf32>, vector<4xf32>
    %new = arith.negf %old : vector<4xf32>
    vector.transfer_write %new, %sums[%c0] : vector<4xf32>, memref<6xf32>
    vector.transfer_write %new, %sums[%c1] : vector<4xf32>, memref<6xf32>
  }
  return
}

// CHECK-LABEL: func.func @moving_place(
//   CHECK-NOT:   iter_args
func.func @moving_place(%sums: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %old = memref.load %sums[%k] : memref<8xf32>
    %new = arith.negf %old : f32
    memref.store %new, %sums[%k] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @loop_may_not_run(
//   CHECK-NOT:   iter_args
func.func @loop_may_not_run(%sums: memref<8xf32>, %trips: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %trips step %c1 {
    %old = memref.load %sums[%c0] : memref<8xf32>
    %new = arith.negf %old : f32
    memref.store %new, %sums[%c0] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @barrier(
//   CHECK-NOT:   iter_args
func.func @barrier(%sums: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %old = memref.load %sums[%c0] : memref<8xf32>
    %new = arith.negf %old : f32
    memref.store %new, %sums[%c0] : memref<8xf32>
    gpu.barrier
  }
  return
}

// CHECK-LABEL: func.func @read_through_a_view(
//   CHECK-NOT:   iter_args
func.func @read_through_a_view(%sums: memref<8xf32>, %out: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %head = memref.subview %sums[0] [1] [1] : memref<8xf32> to memref<1xf32, strided<[1]>>
  scf.for %k = %c0 to %c8 step %c1 {
    %old = memref.load %sums[%c0] : memref<8xf32>
    %new = arith.negf %old : f32
    memref.store %new, %sums[%c0] : memref<8xf32>
    memref.copy %head, %out : memref<1xf32, strided<[1]>> to memref<1xf32>
  }
  return
}

// The last lanes are padding again in each trip, and the shuffle moves them into bounds.
// CHECK-LABEL: func.func @padding_is_seen(
//   CHECK-NOT:   iter_args
func.func @padding_is_seen(%sums: memref<6xf32>, %padding: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c4 = arith.constant 4 : index
  scf.for %k = %c0 to %c8 step %c1 {
    %old = vector.transfer_read %sums[%c4], %padding : memref<6xf32>, vector<4xf32>
    %new = vector.shuffle %old, %old [3, 2, 1, 0] : vector<4xf32>, vector<4xf32>
    vector.transfer_write %new, %sums[%c4] : vector<4xf32>, memref<6xf32>
  }
  return
}

// Each result of memref.distinct_objects is the buffer of its own operand, not of the first.
// CHECK-LABEL: func.func @second_distinct_object
//       CHECK:   scf.for
//  CHECK-NEXT:     memref.load
func.func @second_distinct_object(%first: memref<f32>, %second: memref<f32>, %out: memref<4xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %same:2 = memref.distinct_objects %first, %second : memref<f32>, memref<f32>
  scf.for %i = %c0 to %c4 step %c1 {
    %old = memref.load %same#1[] : memref<f32>
    %new = arith.addf %old, %old : f32
    memref.store %new, %same#1[] : memref<f32>
    %seen = memref.load %second[] : memref<f32>
    memref.store %seen, %out[%i] : memref<4xf32>
  }
  return
}
