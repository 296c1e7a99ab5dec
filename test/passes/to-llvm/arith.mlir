// RUN: pyopt %s --split-input-file --convert-arith-to-llvm --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @index_is_i64
//       CHECK:   %[[N:.+]] = builtin.unrealized_conversion_cast %arg0 : index to i64
//       CHECK:   %[[SUM:.+]] = llvm.add %[[N]], %[[N]] overflow<nsw> : i64
//       CHECK:   llvm.trunc %[[SUM]] : i64 to i32
func.func @index_is_i64(%n: index) -> i32 {
  %0 = arith.addi %n, %n overflow<nsw> : index
  %1 = arith.index_cast %0 : index to i32
  return %1 : i32
}

// -----

// A condition that is no vector serves each row.
// CHECK-LABEL: func.func @rows
//       CHECK:   %[[FIRST:.+]] = llvm.select %arg0, %{{.+}}, %{{.+}} : i1, vector<3xf32>
//       CHECK:   llvm.insertvalue %[[FIRST]], %{{.+}}[0] : !llvm.array<2 x vector<3xf32>>
//       CHECK:   %[[SECOND:.+]] = llvm.select %arg0
//       CHECK:   llvm.insertvalue %[[SECOND]], %{{.+}}[1]
func.func @rows(%c: i1, %a: vector<2x3xf32>, %b: vector<2x3xf32>) -> vector<2x3xf32> {
  %0 = arith.select %c, %a, %b : vector<2x3xf32>
  return %0 : vector<2x3xf32>
}

// -----

//   CHECK-LABEL: func.func @two_results
// CHECK-COUNT-2:   "llvm.intr.uadd.with.overflow"
//     CHECK-NOT:   arith.
func.func @two_results(%a: vector<2x2xi8>, %b: vector<2x2xi8>, %x: i8, %y: i8) -> (vector<2x2xi1>, i1, i8) {
  %sums, %carries = arith.addui_extended %a, %b : vector<2x2xi8>, vector<2x2xi1>
  %sum, %carry = arith.addui_extended %x, %y : i8, i1
  %low, %high = arith.mulsi_extended %x, %y : i8
  return %carries, %carry, %high : vector<2x2xi1>, i1, i8
}

// -----

// LLVM rounds only to the nearest, whatever its constrained intrinsic is told.
// CHECK-LABEL: func.func @directed_rounding
//   CHECK-NOT:   arith.
//   CHECK-NOT:   constrained
func.func @directed_rounding(%x: f32) -> (f16, f16, f16, f16) {
  %0 = arith.truncf %x downward : f32 to f16
  %1 = arith.truncf %x upward : f32 to f16
  %2 = arith.truncf %x toward_zero : f32 to f16
  %3 = arith.truncf %x to_nearest_away : f32 to f16
  return %0, %1, %2, %3 : f16, f16, f16, f16
}

// -----

// CHECK-LABEL: func.func @left_alone
//       CHECK:   arith.addf %arg0, %arg0 : f8E5M2
//       CHECK:   arith.addi %arg1, %arg1 : tensor<2xi32>
func.func @left_alone(%x: f8E5M2, %t: tensor<2xi32>) -> (f8E5M2, tensor<2xi32>) {
  %0 = arith.addf %x, %x : f8E5M2
  %1 = arith.addi %t, %t : tensor<2xi32>
  return %0, %1 : f8E5M2, tensor<2xi32>
}
