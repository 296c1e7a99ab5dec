// RUN: pyopt %s --cse | FileCheck %s

// Other lanes are active under the condition, so only the two in one block are the same.
// CHECK-LABEL: func.func @subgroup_ops
//       CHECK:   %[[ALL:.+]] = gpu.subgroup_broadcast
//  CHECK-NEXT:   scf.if
//  CHECK-NEXT:     %[[SOME:.+]] = gpu.subgroup_broadcast
//  CHECK-NEXT:     scf.yield %[[SOME]]
//       CHECK:     scf.yield %[[ALL]]
func.func @subgroup_ops(%x: i32, %taken: i1) -> (i32, i32) {
  %a = gpu.subgroup_broadcast %x, first_active_lane : i32
  %b = gpu.subgroup_broadcast %x, first_active_lane : i32
  %c = scf.if %taken -> i32 {
    %d = gpu.subgroup_broadcast %x, first_active_lane : i32
    scf.yield %d : i32
  } else {
    scf.yield %b : i32
  }
  return %a, %c : i32, i32
}

// CHECK-LABEL: func.func @shape_changes_in_between
// CHECK-COUNT-2: memref.reshape
func.func @shape_changes_in_between(%data: memref<4xi8>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %shape = memref.alloca() : memref<2xindex>
  affine.store %c1, %shape[0] : memref<2xindex>
  affine.store %c4, %shape[1] : memref<2xindex>
  %row = memref.reshape %data(%shape) : (memref<4xi8>, memref<2xindex>) -> memref<?x?xi8>
  affine.store %c2, %shape[0] : memref<2xindex>
  affine.store %c2, %shape[1] : memref<2xindex>
  %square = memref.reshape %data(%shape) : (memref<4xi8>, memref<2xindex>) -> memref<?x?xi8>
  %one = memref.dim %row, %c0 : memref<?x?xi8>
  %two = memref.dim %square, %c0 : memref<?x?xi8>
  return %one, %two : index, index
}

// Each index belongs to its own op.
// CHECK-LABEL: func.func @nested_payloads
// CHECK-COUNT-2: linalg.index 0
func.func @nested_payloads(%outer: tensor<2xindex>, %inner: tensor<3xindex>) -> tensor<2xindex> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%outer : tensor<2xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %1 = linalg.generic {indexing_maps = [affine_map<(j) -> (j)>], iterator_types = ["parallel"]} outs(%inner : tensor<3xindex>) {
    ^bb0(%older: index):
      %j = linalg.index 0 : index
      %sum = arith.addi %j, %j : index
      linalg.yield %sum : index
    } -> tensor<3xindex>
    %picked = tensor.extract %1[%i] : tensor<3xindex>
    linalg.yield %picked : index
  } -> tensor<2xindex>
  return %0 : tensor<2xindex>
}
