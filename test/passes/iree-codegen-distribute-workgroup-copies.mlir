// RUN: pyopt %s --split-input-file --iree-codegen-distribute-workgroup-copies --canonicalize --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @eight_halves_at_a_time
//       CHECK:   scf.for %[[PIECE:.+]] = %{{.+}} to %c8 step
//  CHECK-NEXT:     %[[ROW:.+]] = arith.divsi %[[PIECE]], %c2
//  CHECK-NEXT:     %[[WITHIN:.+]] = arith.remsi %[[PIECE]], %c2
//  CHECK-NEXT:     %[[COLUMN:.+]] = arith.muli %[[WITHIN]], %c8
//  CHECK-NEXT:     %[[FROM:.+]] = memref.subview %arg0[%[[ROW]], %[[COLUMN]]] [1, 8] [1, 1]
//  CHECK-NEXT:     %[[TO:.+]] = memref.subview %arg1[%[[ROW]], %[[COLUMN]]] [1, 8] [1, 1]
//  CHECK-NEXT:     linalg.copy {__internal_linalg_transform__ = "vectorize"} ins(%[[FROM]] : {{.*}}) outs(%[[TO]] :
//  CHECK-NEXT:   }
//  CHECK-NEXT:   gpu.barrier
func.func @eight_halves_at_a_time(%tile: memref<4x16xf16>, %shared: memref<4x16xf16, 3>) {
  linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
      ins(%tile : memref<4x16xf16>) outs(%shared : memref<4x16xf16, 3>)
  return
}

// -----

// A row of 6 floats is two pieces, the second of them short.
// CHECK-LABEL: func.func @partial_last_piece
//       CHECK:   arith.cmpi slt, %{{.+}}, %c6
//  CHECK-NEXT:   scf.if
//       CHECK:     %[[LENGTH:.+]] = affine.min
//  CHECK-NEXT:     memref.subview %arg0[{{.*}}] [1, %[[LENGTH]]] [1, 1]
func.func @partial_last_piece(%tile: memref<3x6xf32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
  %buffer = memref.alloc() : memref<4x8xf32, 3>
  %shared = memref.subview %buffer[0, 0] [3, 6] [1, 1] : memref<4x8xf32, 3> to memref<3x6xf32, strided<[8, 1]>, 3>
  linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
      ins(%tile : memref<3x6xf32>) outs(%shared : memref<3x6xf32, strided<[8, 1]>, 3>)
  return
}

// -----

// CHECK-LABEL: func.func @unmarked
//  CHECK-NEXT:   linalg.copy ins
func.func @unmarked(%tile: memref<8xf32>, %shared: memref<8xf32, 3>) {
  linalg.copy ins(%tile : memref<8xf32>) outs(%shared : memref<8xf32, 3>)
  return
}

// -----

!blocked = memref<8xf32, affine_map<(i) -> (i floordiv 2, i mod 2)>>
func.func @not_strided(%tile: !blocked, %shared: memref<8xf32, 3>) {
  // expected-error @below {{only if both operands are strided memrefs}}
  linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"} ins(%tile : !blocked) outs(%shared : memref<8xf32, 3>)
  return
}
