// RUN: pyopt %s --gpu-map-parallel-loops --convert-parallel-loops-to-gpu --check-semantics | FileCheck %s

// A launch without blocks would be an error on a device.
// CHECK-LABEL: func @may_be_empty
//       CHECK:   scf.if
//  CHECK-NEXT:     gpu.launch
//   CHECK-NOT:       scf.parallel
//       CHECK:       memref.store
func.func @may_be_empty(%a: memref<?x?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %rows = memref.dim %a, %c0 : memref<?x?xf32>
  %columns = memref.dim %a, %c1 : memref<?x?xf32>
  scf.parallel (%i, %j) = (%c2, %c0) to (%rows, %columns) step (%c1, %c2) {
    memref.store %x, %a[%i, %j] : memref<?x?xf32>
  }
  return
}

// The last tile is shorter, and a third level is sequential.
// CHECK-LABEL: func @tiles
//   CHECK-NOT:   scf.if
//       CHECK:   gpu.launch
//       CHECK:     %[[SIZE:.+]] = affine.min
//       CHECK:     %[[INSIDE:.+]] = arith.cmpi slt, %{{.+}}, %[[SIZE]]
//       CHECK:     scf.if %[[INSIDE]]
//       CHECK:       scf.for
func.func @tiles(%a: memref<10x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  scf.parallel (%start) = (%c0) to (%c10) step (%c4) {
    %size = affine.min affine_map<(d0) -> (4, 10 - d0)>(%start)
    scf.parallel (%offset) = (%c0) to (%size) step (%c1) {
      %i = arith.addi %start, %offset : index
      scf.parallel (%j) = (%c0) to (%c4) step (%c1) {
        %old = memref.load %a[%i, %j] : memref<10x4xi32>
        %new = arith.muli %old, %old : i32
        memref.store %new, %a[%i, %j] : memref<10x4xi32>
      }
    }
  }
  return
}

// The initial value counts once, and one thread stores the sum.
// CHECK-LABEL: func @sums
//       CHECK:   gpu.launch
//       CHECK:     %[[ALL:.+]] = gpu.all_reduce
//       CHECK:     %[[SUM:.+]] = arith.addi %arg2, %[[ALL]]
//       CHECK:     scf.if
//  CHECK-NEXT:       memref.store %[[SUM]]
func.func @sums(%a: memref<3x5xi32>, %sums: memref<3xi32>, %init: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  scf.parallel (%i) = (%c0) to (%c3) step (%c1) {
    %sum = scf.parallel (%j) = (%c0) to (%c5) step (%c1) init (%init) -> i32 {
      %x = memref.load %a[%i, %j] : memref<3x5xi32>
      scf.reduce(%x : i32) {
      ^bb0(%lhs: i32, %rhs: i32):
        %both = arith.addi %lhs, %rhs : i32
        scf.reduce.return %both : i32
      }
    }
    memref.store %sum, %sums[%i] : memref<3xi32>
  }
  return
}

// Every thread would repeat the update that stands before the inner loop.
// CHECK-LABEL: func @write_between_the_levels
//   CHECK-NOT:   gpu.launch
//       CHECK:   scf.parallel
//       CHECK:   processor = thread_x
//       CHECK:   processor = block_x
func.func @write_between_the_levels(%a: memref<2x2xi32>, %counts: memref<2xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %old = memref.atomic_rmw addi %x, %counts[%i] : (i32, memref<2xi32>) -> i32
    scf.parallel (%j) = (%c0) to (%c2) step (%c1) {
      memref.store %old, %a[%i, %j] : memref<2x2xi32>
    }
  }
  return
}
