// RUN: pyopt %s --convert-vector-to-llvm | FileCheck %s --check-prefix=DOT
// RUN: pyopt %s --convert-vector-to-llvm=vector-contract-lowering=outerproduct | FileCheck %s --check-prefix=OUTER
// RUN: pyopt %s --convert-vector-to-llvm='vector-contract-lowering=llvmintr vector-transpose-lowering=llvmintr' \
// RUN:   | FileCheck %s --check-prefix=INTRINSIC

// DOT-COUNT-8: llvm.intr.vector.reduce.fadd
//     DOT-NOT: vector.transpose

// OUTER-COUNT-6: llvm.intr.fmuladd

// The intrinsic reads matrices column by column, so it is given the factors in the other order.
// INTRINSIC: llvm.intr.matrix.multiply {{.+}} {lhs_columns = 3 : i32, lhs_rows = 4 : i32, rhs_columns = 2 : i32}
// INTRINSIC: llvm.intr.matrix.transpose {{.+}} {columns = 2 : i32, rows = 4 : i32}
func.func @transposed_product(%a: vector<2x3xf32>, %b: vector<3x4xf32>, %c: vector<2x4xf32>) -> vector<4x2xf32> {
  %product = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %a, %b, %c : vector<2x3xf32>, vector<3x4xf32> into vector<2x4xf32>
  %transposed = vector.transpose %product, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  return %transposed : vector<4x2xf32>
}
